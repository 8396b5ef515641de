"""Air quality and avalanche danger."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import timedelta

from trailtext.domain.must_tell import MustTell
from trailtext.domain.phrase import Phrase
from trailtext.tools.conditions import AirQuality, Avalanche
from trailtext.tools.reply import Day
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, bracketed, sentence
from trailtext.wording.weather import days_meant

SENSITIVE_AQI = 101  # where the EPA's advice to cut exertion begins
# The EPA's bands, each with its highest AQI.
_AIR_BANDS = {
    50: Phrase("good"),
    100: Phrase("moderate"),
    150: Phrase("unhealthy for sensitive groups"),
    200: Phrase("unhealthy"),
    300: Phrase("very unhealthy"),
}
_SMOKE = {
    "light": Phrase("Light smoke overhead at {place}."),
    "medium": Phrase("Medium smoke overhead at {place}."),
    "heavy": Phrase("Heavy smoke overhead at {place}."),
}
_DANGER = {
    1: Phrase("Avalanche danger low"),
    2: Phrase("Avalanche danger moderate"),
    3: Phrase("Avalanche danger considerable"),
    4: Phrase("Avalanche danger high"),
    5: Phrase("Avalanche danger extreme"),
}
_BANDS = {
    "alpine": Phrase("alpine {rating}"),
    "treeline": Phrase("treeline {rating}"),
    "below treeline": Phrase("below treeline {rating}"),
}
_RATINGS = {
    None: Phrase("not rated"),
    1: Phrase("low ({level} of 5)"),
    2: Phrase("moderate ({level} of 5)"),
    3: Phrase("considerable ({level} of 5)"),
    4: Phrase("high ({level} of 5)"),
    5: Phrase("extreme ({level} of 5)"),
}


def air_category(aqi: int) -> Phrase:
    return next((name for top, name in _AIR_BANDS.items() if aqi <= top), Phrase("hazardous"))


def air_facts(air: AirQuality, view: Viewpoint, days: Collection[Day]) -> list[Fact]:
    voice, place = view.voice, view.name
    later = [day for day in days if day not in ("today", "tonight")]
    facts = list(_outlook(air, view, later))
    present = []
    if air.aqi is not None:
        text = voice.say(
            "AQI {aqi} now at {place}, {band}", aqi=air.aqi, place=place, band=air_category(air.aqi)
        )
        age = voice.say("{age} old", age=voice.age(air.as_of)) if air.as_of else ""
        advice = voice.say("Cut exertion. Trouble breathing: use SOS.")
        caveats = (advice,) if air.aqi >= SENSITIVE_AQI else ()
        present.append(Fact(bracketed(text, voice.say("modelled"), age), id="a", caveats=caveats))
    if air.smoke_overhead:
        present.append(Fact(voice.say(_SMOKE[air.smoke_overhead], place=place), id="s"))
    if later and len(later) == len(days):
        need = Need.WANTED if "week" in days else Need.SPARE
        facts += [replace(fact, need=need if fact.id == "a" else Need.SPARE) for fact in present]
    else:
        facts[:0] = present
    return [*map(view.placed, facts), *gap_facts(air.gaps, voice)]


def _outlook(air: AirQuality, view: Viewpoint, days: Collection[Day]) -> Iterator[Fact]:
    voice = view.voice
    coming = [one for one in air.days if one.days_ahead]
    dates = days_meant(days, coming[0].day - timedelta(coming[0].days_ahead)) if coming else set()
    if coming and days and dates.isdisjoint(one.day for one in coming):
        yield Fact(voice.say("The forecast only reaches {day}.", day=voice.weekday(coming[-1].day)))
    for one in coming:
        text = voice.say(
            "{day} at {place}: AQI up to {aqi}, {band}",
            day=voice.weekday(one.day),
            place=view.name,
            aqi=one.max_aqi,
            band=air_category(one.max_aqi),
        )
        need = (
            Need.ANSWER if one.day in dates else Need.SPARE if one.days_ahead == 1 else Need.LATER
        )
        yield Fact(bracketed(text, voice.say("modelled")), need, f"d{one.days_ahead}")


def avalanche_facts(avalanche: Avalanche, view: Viewpoint) -> list[Fact]:
    voice, facts = view.voice, []
    where = {"place": view.name, "zone": avalanche.zone}
    if avalanche.warning:
        text, told = (
            voice.say("Avalanche warning for {place}.", **where),
            f"avalanche at {view.key}",
        )
        facts.append(Fact(text, Need.REQUIRED, tells=(MustTell(about=told),)))
    if avalanche.level is None:
        unrated = voice.say("No avalanche forecast for {place} ({zone} zone)", **where)
        season = voice.say("off season") if avalanche.off_season else ""
        facts.append(
            Fact(
                sentence(unrated, season), caveats=(voice.say("Unrated does not mean no danger."),)
            )
        )
    elif avalanche.bands:
        facts += [_by_band(avalanche, view), *_advice(avalanche, voice)]
    else:
        rated = voice.say(
            "{danger} ({level} of 5) for {place}, {zone} zone",
            danger=_DANGER[avalanche.level],
            level=avalanche.level,
            **where,
        )
        highest = voice.say(
            "That is the highest of {count} zones, {unrated} of them not rated."
            if avalanche.unrated_zones
            else "That is its highest at any elevation.",
            count=avalanche.zones,
            unrated=avalanche.unrated_zones,
        )
        facts.append(Fact(sentence(rated, _until(avalanche, voice)), caveats=(highest,)))
        facts += _advice(avalanche, voice)
    return [*map(view.placed, facts), *gap_facts(avalanche.gaps, voice)]


def _by_band(avalanche: Avalanche, view: Viewpoint) -> Fact:
    voice = view.voice
    bands = (
        voice.say(_BANDS[one.name], rating=_RATINGS[one.level](level=one.level))
        for one in avalanche.bands
    )
    text = voice.say(
        "Avalanche danger at {place}: {bands}", place=view.name, bands=", ".join(bands)
    )
    return Fact(sentence(text, _until(avalanche, voice)))


def _until(avalanche: Avalanche, voice: Voice) -> str:
    ends_at = avalanche.ends_at
    return voice.say("until {time}", time=voice.time(ends_at)) if ends_at else ""


def _advice(avalanche: Avalanche, voice: Voice) -> list[Fact]:
    """In the center's own words, which are English."""
    if not avalanche.advice or voice.language != "en":
        return []
    advice = sentence(avalanche.advice.replace('"', "'"))
    return [Fact(f'Forecaster: "{advice}"', Need.SPARE, "a")]
