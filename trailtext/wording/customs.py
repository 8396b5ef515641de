"""The units and the emergency number that go with where a hiker is, or asks about."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import cache

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Language
from trailtext.geo.countries import US, country_at
from trailtext.tools.call import Hiker
from trailtext.wording.voice import Voice

IN_THE_COUNTRY_FOR = timedelta(days=2)  # after giving a position; later they may have flown


def is_metric(hiker: Hiker, about: Sequence[Point]) -> bool:
    """As they chose. Or else if all that is asked about is abroad, or with no place, they are."""
    if hiker.has_chosen_units or hiker.units == "metric":
        return hiker.units == "metric"
    points = about or ([hiker.position] if hiker.position else [])
    return bool(points) and all(country_at(point) not in (US, None) for point in points)


def present_country(hiker: Hiker, now: datetime) -> str | None:
    is_recent = now - (hiker.positioned_at or now) <= IN_THE_COUNTRY_FOR
    return country_at(hiker.position) if hiker.position and is_recent else None


def voice_for(
    hiker: Hiker,
    about: Sequence[Point],
    now: datetime,
    language: Language = "en",
    likely_country: Callable[[], str | None] = lambda: None,
) -> Voice:
    @cache
    def country() -> str | None:
        asked_about = next(filter(None, map(country_at, about)), None)
        return present_country(hiker, now) or asked_about or likely_country()

    return Voice(now, is_metric(hiker, about), language, country)
