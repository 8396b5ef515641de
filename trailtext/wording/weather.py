"""The forecast, weather warnings, and whether the wind blows from a fire."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from trailtext.domain.compass import same_way
from trailtext.domain.days import WEEKDAYS
from trailtext.domain.gaps import DataKind
from trailtext.domain.hazards import Closure
from trailtext.domain.must_tell import MustTell
from trailtext.domain.phrase import Phrase
from trailtext.tools.conditions import Alert, Period, Weather
from trailtext.tools.reply import Asked, Day, Sky
from trailtext.wording.fact import Fact, Need
from trailtext.wording.forecast_terms import event_name, sky, timing
from trailtext.wording.gaps import gap_facts
from trailtext.wording.hazard import hazard_name
from trailtext.wording.hazards import Search, identity
from trailtext.wording.skies import NONE_FORECAST, WINDY_MPH, periods_with
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, sentence

PERIODS_WANTED = 2
STRONG_WIND_MPH = 30  # is told of any period
WIND_MATTERS_MILES = 15
_GRAVE_EVENTS = ("warning", "fire", "evacuat", "smoke")  # the rest are told to those who ask


def days_meant(days: Collection[Day], today: date) -> set[date]:
    offsets = {"today": [0], "tonight": [0], "tomorrow": [1], "overmorrow": [2], "week": range(7)}
    is_until, days = (
        "and_before" in days,
        {*days} - {"nights", "and_before"} or ({"week"} if days else ()),
    )
    offsets |= {name: [(at - today.weekday()) % 7] for at, name in enumerate(WEEKDAYS)}
    meant = {offset for day in days for offset in offsets[day]}
    return {today + timedelta(one) for one in (range(max(meant) + 1) if is_until else meant)}


def weather_facts(
    weather: Weather,
    view: Viewpoint,
    asked: Collection[Asked],
    days: Collection[Day] = (),
    together: Sequence[tuple[Weather, Viewpoint]] = (),
    sure_days: Collection[Day] = (),
    when: Sky | None = None,
) -> list[Fact]:
    """A warning names every place of `together` that it covers, so that it is told once.

    One that ends before the `days` is left out only if the text is known to name a day.
    """
    voice, of_warnings = view.voice, Asked.WARNINGS in asked
    is_asked = of_warnings or Asked.WEATHER in asked
    warnings = [
        replace(
            warning_fact(alert, *_under(alert, view, together), names_place=is_asked),
            id=f"w{number}",
            is_asked=of_warnings,
        )
        for number, alert in enumerate(weather.alerts, 1)
        if is_asked or any(word in alert.event.lower() for word in _GRAVE_EVENTS)
        if of_warnings or not _ends_before(alert, {*days, *sure_days} if sure_days else (), voice)
    ]
    gaps = [gap for gap in weather.gaps if is_asked or gap.provides is DataKind.ALERTS]
    if (
        of_warnings
        and not weather.alerts
        and all(gap.provides is not DataKind.ALERTS for gap in gaps)
    ):
        text = voice.say("No weather alerts listed for {place}.", place=view.name)
        warnings = [Fact(text, Need.SPARE if Asked.FIRES in asked else Need.ANSWER)]
    periods = list(_period_facts(weather, view, days, when))
    if of_warnings and Asked.WEATHER not in asked:
        periods = [replace(fact, need=max(fact.need, Need.SPARE)) for fact in periods]
    elif not is_asked:
        periods = [replace(fact, is_asked=False) for fact in periods]
    missing = [replace(fact, is_asked=is_asked) for fact in gap_facts(gaps, voice)]
    if DataKind.ALERTS in weather.not_covered:
        text = voice.say("Weather warnings are not covered there, so there may be some.")
        if of_warnings:
            text = voice.say(
                "Weather warnings are not covered at {place}, so there may be some.",
                place=view.name,
            )
        told = (MustTell(about=f"weather alerts not covered at {view.key}"),)
        fact = Fact(text, Need.REQUIRED, tells=told, is_asked=is_asked)
        missing.append(view.placed(fact) if of_warnings else fact)
    return [*map(view.placed, (*warnings, *periods)), *missing]


def warning_fact(alert: Alert, *views: Viewpoint, names_place: bool = True) -> Fact:
    """One warning covers many places, so it is told of each only to someone who asks about it."""
    voice, places = views[0].voice, [one.name for one in views if not one.is_you]
    where = [voice.say("here")] if any(one.is_you for one in views) else []
    where += [voice.say("at {place}", place=voice.listing(places))] if places else []
    words = [
        event_name(alert.event, voice),
        voice.say("from {time}", time=voice.time(alert.starts_at)) if alert.starts_at else "",
        voice.say("until {time}", time=voice.time(alert.ends_at)) if alert.ends_at else "",
        voice.listing(where),
    ]
    about = f"{alert.event} {[at and at.timestamp() for at in (alert.starts_at, alert.ends_at)]}"
    tells = [about, *(f"{about} at {one.key}" for one in views if names_place or one.is_reader)]
    text = sentence(" ".join(filter(None, words)))
    told = tuple(MustTell(about=one) for one in tells)
    return Fact(text, Need.REQUIRED, tells=told, subject=Asked.WARNINGS)


def downwind_facts(
    search: Search, weather: Weather, need: Need, *, is_asked: bool = False
) -> list[Fact]:
    """Wind the other way is no comfort, since it turns, and so is not told."""
    view, voice = search.view, search.view.voice
    if not weather.periods or not (now := weather.periods[0]).wind_mph:
        return []
    for hazard, *_ in search.ranked:
        is_near = hazard.distance_miles <= WIND_MATTERS_MILES and not isinstance(hazard, Closure)
        if is_near and same_way(hazard.bearing, now.wind_from):
            downwind = voice.say(
                "You are downwind of {name}" if view.is_you else "{place} is downwind of {name}",
                place=view.name,
                name=hazard_name(hazard, voice),
            )
            speed = voice.speed(now.gust_mph or now.wind_mph)
            wind = voice.say("gusts {speed}" if now.gust_mph else "wind {speed}", speed=speed)
            told = MustTell(about=f"{view.key} downwind of {identity(hazard)}")
            fact = Fact(
                sentence(downwind), full=sentence(downwind, wind), tells=(told,), is_asked=is_asked
            )
            return [view.placed(replace(fact, need=need), says_you=True)]
    return []


def _under(
    alert: Alert, view: Viewpoint, together: Sequence[tuple[Weather, Viewpoint]]
) -> list[Viewpoint]:
    views = list({one.key: one for weather, one in together if alert in weather.alerts}.values())
    return views if view in views else [view]


def _ends_before(alert: Alert, days: Collection[Day], voice: Voice) -> bool:
    if not (days and alert.ends_at):
        return False
    today = voice.now.astimezone(alert.ends_at.tzinfo).date()
    return alert.ends_at.date() < min(days_meant(days, today))


def _period_facts(
    weather: Weather, view: Viewpoint, days: Collection[Day], when: Sky | None
) -> Iterator[Fact]:
    voice, periods = view.voice, weather.periods
    height = weather.elevation_feet and voice.say(
        "for {height}", height=voice.height(weather.elevation_feet)
    )
    age = weather.as_of and voice.say("{age} old", age=voice.age(weather.as_of))
    basis = weather.basis and voice.say("modelled")
    source = ", ".join(one for one in (height, age, basis) if one)
    footnotes = (voice.say("Forecast {source}.", source=source),) if source else ()
    is_a_search = bool(when) and ({*days} <= {"week"} or "and_before" in days)
    found = periods_with(when, periods) if when else []
    wanted = found[: 2 if when == "dry" else 1] if is_a_search else _wanted(periods, days)
    if periods and not wanted:
        words = (
            NONE_FORECAST[when]
            if when and is_a_search
            else Phrase("The forecast only reaches {day}.")
        )
        last, speed = _name(periods[-1], periods, voice), voice.speed(WINDY_MPH)
        yield Fact(voice.say(words, day=last, place=view.name, speed=speed), footnotes=footnotes)
    # Nobody should count on a morning free of lightning.
    is_the_first = (
        is_a_search and when not in ("dry", "storms") and wanted and wanted[0] is not periods[0]
    )
    caveats = (voice.say("None before then."),) if is_the_first else ()
    joined = _with_its_night(wanted)
    for number, period in enumerate(periods, 1):
        opening = voice.say("{day} at {place}", day=_name(period, periods, voice), place=view.name)
        usual, whole = (
            f"{opening}: {_outlook(period, voice, one)}" for one in (period in wanted[:1], True)
        )
        if joined and period is joined[0]:
            night = _name(joined[1], periods, voice)
            usual += f"; {night}: {_outlook(joined[1], voice, False)}"
            whole += f"; {night}: {_outlook(joined[1], voice, True)}"
        later = periods[periods.index(wanted[-1]) + 1 :] if wanted else []
        follows = period in [one for one in later if one in found or not found][:1]
        is_its_first = period in found[:1]  # "storms today?" is also told of tomorrow's
        need = (
            Need.WANTED
            if period in wanted or (is_its_first and follows)
            else Need.SPARE
            if follows
            else Need.LATER
        )
        yield Fact(
            sentence(usual),
            Need.ANSWER if period in wanted[:1] else Need.LATER if period in joined else need,
            f"p{number}",
            full=sentence(whole),
            caveats=caveats if period in wanted[:1] else (),
            footnotes=footnotes,
            series=f"forecast {view.key}",
        )


def period_fact(period: Period, weather: Weather, view: Viewpoint) -> Fact:
    """One day or night, by itself."""
    voice = view.voice
    day = _name(period, weather.periods, voice)
    opening = voice.say("{day} at {place}", day=day, place=view.name)
    return Fact(sentence(f"{opening}: {_outlook(period, voice, with_wind=False)}"))


def _with_its_night(wanted: Sequence[Period]) -> Sequence[Period]:
    """The first day and its night share a sentence, which then names the place only once."""
    is_a_pair = len(wanted) > 1 and wanted[0].daytime and wanted[0].day == wanted[1].day
    return wanted[:2] if is_a_pair else ()


def _outlook(period: Period, voice: Voice, with_wind: bool) -> str:
    is_windy = max(period.wind_mph or 0, period.gust_mph or 0) >= STRONG_WIND_MPH
    wind = _wind(period, voice) if with_wind or is_windy else ()
    return ", ".join(filter(None, (_sky(period, voice), _temperature(period, voice), *wind)))


def _wanted(periods: Sequence[Period], days: Collection[Day]) -> list[Period]:
    if not (days and periods):
        return list(periods[:PERIODS_WANTED])
    today = periods[0].day - timedelta(periods[0].days_ahead)
    tonight = [one for one in periods if not one.daytime][:1] if "tonight" in days else []
    dates = days_meant({*days} - {"tonight"}, today)
    on_those_days = [one for one in periods if one.day in dates]
    asked = [one for one in on_those_days if one.daytime != ("nights" in days)] or on_those_days
    return [one for one in periods if one in asked or one in tonight]


def _name(period: Period, forecast: Sequence[Period], voice: Voice) -> str:
    if period.daytime:
        return voice.weekday(period.day) if period.days_ahead else voice.say("Today")
    later = forecast[forecast.index(period) + 1 :]
    if any(one.daytime and one.day == period.day for one in later):
        return voice.say("Overnight")
    return voice.say(
        "{day} night" if period.days_ahead else "Tonight", day=voice.weekday(period.day)
    )


def _sky(period: Period, voice: Voice) -> str:
    chance = f"{period.precipitation_percent}%" if period.precipitation_percent else ""
    when = timing(period.timing, voice) if period.timing else ""
    return " ".join(filter(None, (sky(period.summary, voice), chance, when)))


def _temperature(period: Period, voice: Voice) -> str:
    if period.temperature_f is None:
        return ""
    degrees = voice.temperature(period.temperature_f)
    return voice.say("high {degrees}" if period.daytime else "low {degrees}", degrees=degrees)


def _wind(period: Period, voice: Voice) -> Iterator[str]:
    if period.wind_mph:
        speed = f"{voice.bearing(period.wind_from or '')} {voice.speed(period.wind_mph)}"
        yield voice.say("wind {speed}", speed=speed.strip())
    if period.gust_mph:
        yield voice.say(
            "gusts {speed}", speed=voice.speed(period.gust_mph, with_unit=not period.wind_mph)
        )
