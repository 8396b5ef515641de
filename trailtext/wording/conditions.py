"""Weather, air and avalanche danger."""

from collections.abc import Sequence

from trailtext.tools.conditions import AirQuality, Alert, Avalanche, Period, Weather
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.passage import Draft, Passage
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, sentence

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PERIODS_WANTED = 2
SENSITIVE_AQI = 101  # where the EPA's advice to cut exertion begins


def alert_line(alert: Alert, voice: Voice) -> str:
    starts = voice.say("from {time}", time=alert.starts) if alert.starts else ""
    until = voice.say("until {time}", time=alert.until) if alert.until else ""
    return sentence(" ".join(filter(None, (alert.event, starts, until))))


def period_line(period: Period, voice: Voice) -> str:
    chance = f"{period.precipitation_percent}%" if period.precipitation_percent else ""
    sky = " ".join(filter(None, (period.summary.lower(), chance, period.timing)))
    temperature = wind = ""
    if period.temperature_f is not None:
        extreme = "high" if period.daytime else "low"
        temperature = f"{extreme} {voice.temperature(period.temperature_f)}"
    if period.wind_mph:
        wind = " ".join(filter(None, ("wind", period.wind_from, voice.speed(period.wind_mph))))
    gusts = f"gusts {voice.speed(period.gust_mph)}" if period.gust_mph else ""
    return sentence(f"{period.name}: {sky}", temperature, wind, gusts)


def weather_passage(
    weather: Weather, days: Sequence[str], view: Viewpoint, voice: Voice
) -> Passage:
    """`days` holds "today", "tonight", "tomorrow", "overmorrow", "week" or weekdays' names."""
    periods = [one for one in weather.periods if _is_on(one, days, weather.periods)]
    opening = [alert_line(alert, voice) for alert in weather.alerts]
    if weather.periods and not periods:
        opening.append(f"The forecast only reaches {weather.periods[-1].name}.")
    height = f"for {voice.height(weather.elevation_feet)}" if weather.elevation_feet else ""
    age = f"{voice.age(weather.as_of)} old" if weather.as_of else ""
    closing = [
        view.statement(voice),
        sentence(f"Forecast {height or age}", height and age)
        if periods and (height or age)
        else "",
        *feed_gaps(weather.unavailable, weather.stale, voice),
    ]
    lines = [period_line(period, voice) for period in periods]
    drafts = [
        Draft([*opening, *lines[:count], *closing], lines[count:])
        for count in range(min(1, len(lines)), len(lines) + 1)
    ]
    by_day = [count for count, period in enumerate(periods, 1) if period.daytime]
    is_overnight = "tonight" in days or not by_day
    wanted = PERIODS_WANTED if not days else len(periods) if is_overnight else by_day[-1]
    return Passage(drafts, max(1, min(len(drafts), wanted)) - 1)


def _is_on(period: Period, days: Sequence[str], forecast: Sequence[Period]) -> bool:
    if not days:
        return period in forecast[: PERIODS_WANTED + 1]
    names = {("today", "tomorrow", "overmorrow", "later")[min(max(period.days_ahead, 0), 3)]}
    if period is next((one for one in forecast if not one.daytime), None):
        names.add("tonight")
    if period.daytime:
        names.add("week")
    for other in forecast:  # today's periods and holidays are not named for their weekday
        if (weekday := other.name.lower().split(" ")[0]) in WEEKDAYS:
            offset = period.days_ahead - other.days_ahead
            names.add(WEEKDAYS[(WEEKDAYS.index(weekday) + offset) % 7])
    return not names.isdisjoint(days)


def air_passage(air: AirQuality, days: Sequence[str], view: Viewpoint, voice: Voice) -> Passage:
    lines = []
    if air.aqi is not None:
        lines.append(sentence(f"AQI {air.aqi}", (air.category or "").lower(), air.basis))
    if air.smoke_overhead:
        lines.append(sentence(f"{air.smoke_overhead} smoke overhead"))
    if air.aqi is not None and air.aqi >= SENSITIVE_AQI:
        lines.append("Cut exertion. Trouble breathing: use SOS.")
    outlook = [
        f"Tomorrow up to {day.max_aqi}, {day.category.lower()}."
        for day in air.days
        if day.days_ahead == 1
    ]
    age = f"Air data {voice.age(air.as_of)} old." if air.as_of else ""
    gaps = feed_gaps(air.unavailable, air.stale, voice)
    if "tomorrow" in days:
        return Passage.of(*outlook, *lines, view.statement(voice), age, *gaps)
    return Passage.of(*lines, view.statement(voice), age, *gaps, spare=outlook)


def avalanche_passage(avalanche: Avalanche, view: Viewpoint, voice: Voice) -> Passage:
    zone = f"{avalanche.zone} zone"
    if avalanche.level is None:
        lines = [f"No avalanche forecast available for {zone}.", "Unrated does not mean low."]
    else:
        danger = f"Avalanche danger {avalanche.danger} ({avalanche.level} of 5)"
        until = f"until {avalanche.until}" if avalanche.until else ""
        lines = [sentence(danger, zone, until), "That is its highest at any elevation."]
        lines.append(avalanche.message or "")
    return Passage.of(
        "Avalanche warning in effect." if avalanche.warning else "",
        *lines,
        view.statement(voice),
        *feed_gaps(avalanche.unavailable, avalanche.stale, voice),
        spare=[sentence(avalanche.advice)] if avalanche.advice and avalanche.level else [],
    )
