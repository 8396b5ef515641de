"""When storms, rain or the like come in a forecast."""

from collections.abc import Sequence
from itertools import dropwhile

from trailtext.domain.phrase import Phrase
from trailtext.tools.conditions import Period
from trailtext.tools.reply import Sky

WINDY_MPH = 20
FREEZING_F = 32
WET_PERCENT = 15  # from which the weather service names a chance
_WORDS: dict[Sky, tuple[str, ...]] = {
    "storms": ("storm", "thunder"),
    "rain": ("rain", "shower", "drizzle", "storm", "thunder"),
    "snow": ("snow", "flurr", "sleet", "blizzard", "wintry"),
}
NONE_FORECAST: dict[Sky, Phrase] = {
    "storms": Phrase("No storms in the forecast for {place}, which reaches {day}."),
    "rain": Phrase("No rain in the forecast for {place}, which reaches {day}."),
    "snow": Phrase("No snow in the forecast for {place}, which reaches {day}."),
    "wind": Phrase("No wind of {speed} or more in the forecast for {place}, which reaches {day}."),
    "frost": Phrase("No freezing in the forecast for {place}, which reaches {day}."),
    "dry": Phrase("No dry spell in the forecast for {place}, which reaches {day}."),
}


def periods_with(sky: Sky, periods: Sequence[Period]) -> list[Period]:
    """For "dry", the first wet period and the dry ones after it, since they ask when it ends."""
    if sky != "dry":
        return [one for one in periods if _has(sky, one)]
    from_the_wet = list(dropwhile(lambda one: not _is_wet(one), periods))
    dry = [one for one in from_the_wet or periods if not _is_wet(one)]
    return dry and [*from_the_wet[:1], *dry]


def _has(sky: Sky, period: Period) -> bool:
    if sky == "wind":
        return max(period.wind_mph or 0, period.gust_mph or 0) >= WINDY_MPH
    if sky == "frost":
        return period.temperature_f is not None and period.temperature_f <= FREEZING_F
    # A summary such as "smoke" may hide what the chance is of, so it is shown whatever they ask.
    is_unnamed = _is_wet(period) and not any(_names(one, period) for one in _WORDS)
    return _names(sky, period) or is_unnamed


def _is_wet(period: Period) -> bool:
    has_chance = (period.precipitation_percent or 0) >= WET_PERCENT
    return has_chance or any(_names(one, period) for one in _WORDS)


def _names(sky: Sky, period: Period) -> bool:
    return any(word in period.summary.lower() for word in _WORDS[sky])
