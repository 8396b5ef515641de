"""The thunderstorms that a watch tells of. Each fact's one name is what the watch remembers."""

from dataclasses import replace
from datetime import timedelta

from trailtext.tools.conditions import Period, Weather
from trailtext.wording.fact import Fact, Need
from trailtext.wording.skies import periods_with
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.weather import period_fact, warning_fact

PERIODS_WATCHED = 3  # days and nights, so 24 to 36 hours
LIKELY_PERCENT = 50
LIKELY = " likely"
_EVENTS = ("thunder", "tornado")


def storm_facts(weather: Weather, view: Viewpoint) -> list[Fact]:
    warnings = [
        replace(warning_fact(alert, view), names=(f"{alert.event} {alert.ends_at}",))
        for alert in weather.alerts
        if any(word in alert.event.lower() for word in _EVENTS)
    ]
    periods = [
        replace(period_fact(period, weather, view), need=Need.REQUIRED, names=(_key(period),))
        for period in periods_with("storms", weather.periods[:PERIODS_WATCHED])
    ]
    return [*map(view.placed, (*warnings, *periods))]


def _key(period: Period) -> str:
    """A night keeps its key after midnight. A chance that has become likely is news again."""
    day = period.day - timedelta(days=period.name == "Overnight")
    is_likely = (period.precipitation_percent or 0) >= LIKELY_PERCENT
    return f"{day} {'day' if period.daytime else 'night'}{LIKELY if is_likely else ''}"
