"""The avalanche center's own rating for a place. It is never guessed, nor kept past its expiry."""

import re
from datetime import datetime
from typing import get_args

from trailtext.conditions.forecast_spot import forecast_spot, gaps_of, local, sentences
from trailtext.errors import NotCovered
from trailtext.geo.countries import US, country_at
from trailtext.locate.area import Area
from trailtext.locate.feature_areas import middle_of
from trailtext.sources.avalanche import AVALANCHE, DANGER_NAMES, Zone, avalanche_zones
from trailtext.sources.canada_avalanche import bulletin_at
from trailtext.sources.served import served
from trailtext.sources.sources import Sources
from trailtext.tools.conditions import Avalanche, Band, Elevation
from trailtext.wording import notes
from trailtext.wording.voice import Voice

_NOT_RATED = "No rating does not mean no danger."
_REASSURING = re.compile(r"\bsafe", re.IGNORECASE)


def avalanche(sources: Sources, area: Area) -> Avalanche:
    country = _country_of(area)
    if served().region_of(country) == "canada":
        return _in_canada(sources, forecast_spot(area))
    if "us" in served().regions and (country == US or not area.point):
        return _in_the_us(sources, area)
    raise NotCovered(notes.NO_AVALANCHE_FORECAST(place=area.name))


def rated_part(area: Area) -> Area:
    """Canada's ratings are asked for one spot at a time."""
    return forecast_spot(area) if served().region_of(_country_of(area)) == "canada" else area


def _country_of(area: Area) -> str | None:
    return country_at(area.point or middle_of(area.shape))


def _in_canada(sources: Sources, spot: Area) -> Avalanche:
    """A bulletin is issued in the afternoon, and its first day's ratings hold from then."""
    assert spot.point
    now, fetched = sources.upstream.now, bulletin_at(sources, spot.point)
    if not (bulletin := fetched.report.bulletin):
        raise NotCovered(notes.NO_AVALANCHE_FORECAST(place=spot.name))
    day = next((one for one in bulletin.days if now < min(one.ends_at, bulletin.expires_at)), None)
    levels = day.levels if day else ()
    level = max(filter(None, levels), default=None)
    ends_at = local(min(day.ends_at, bulletin.expires_at), spot.point) if day and level else None
    return Avalanche(
        status="ok",
        place=spot.name,
        assumption=spot.assumption,
        as_of=bulletin.issued_at if level else None,
        zone=bulletin.zone,
        center=bulletin.center,
        danger=_danger(level),
        level=level,
        until=Voice(now).time(ends_at) if ends_at else None,
        ends_at=ends_at,
        bands=[
            Band(name=name, danger=_danger(its), level=its)
            for name, its in zip(get_args(Elevation), levels if level else (), strict=False)
        ],
        off_season=bool(day and day.off_season),
        advice=_advice(bulletin.advice, level),
        link=bulletin.link,
        gaps=gaps_of({AVALANCHE.name: fetched}),
        message=None if level else _NOT_RATED,
    )


def _in_the_us(sources: Sources, area: Area) -> Avalanche:
    """A trail or a region gets the worst of its zones, since its middle could be the mildest."""
    now, fetched = sources.upstream.now, avalanche_zones(sources)
    zones = [zone for zone in fetched.report.zones if zone.touches(area.shape)]
    if not zones:
        raise NotCovered(notes.NO_AVALANCHE_CENTER(place=area.name))
    levels = [_level(zone, now, fetched.stale) for zone in zones]
    zone, level = max(zip(zones, levels, strict=True), key=lambda at: (at[1] or 0, at[0].warning))
    ends_at = local(zone.expires_at, area.bounds.center)
    expiry = Voice(now).time(ends_at) if ends_at else None
    return Avalanche(
        status="ok",
        place=area.name,
        assumption=area.assumption,
        as_of=zone.issued_at if level else None,
        zone=zone.name,
        center=zone.center,
        danger=_danger(level),
        level=level,
        until=expiry if level else None,
        ends_at=ends_at if level else None,
        zones=len(zones),
        unrated_zones=levels.count(None),
        off_season=zone.off_season,
        warning=any(each.warning and not _expired(each, now) for each in zones),
        advice=_advice(zone.advice, level),
        link=zone.link,
        gaps=gaps_of({AVALANCHE.name: fetched}),
        message=_spread(levels) if level else _why_not_rated(zone, expiry, now),
    )


def _danger(level: int | None) -> str:
    return DANGER_NAMES[level] if level else "not rated"


def _advice(advice: str | None, level: int | None) -> str | None:
    return advice if level and not _REASSURING.search(advice or "") else None


def _expired(zone: Zone, now: datetime) -> bool:
    return zone.expires_at is not None and zone.expires_at <= now


def _level(zone: Zone, now: datetime, stale: bool) -> int | None:
    """A rating with no expiry is good only while its publisher is still serving it."""
    return None if _expired(zone, now) or (stale and not zone.expires_at) else zone.level


def _spread(levels: list[int | None]) -> str | None:
    unrated = f", {levels.count(None)} not rated" if None in levels else ""
    return f"Highest of {len(levels)} zones{unrated}." if len(levels) > 1 else None


def _why_not_rated(zone: Zone, expiry: str | None, now: datetime) -> str | None:
    return sentences(
        "It is the off season." if zone.off_season else None,
        f"The last rating expired {expiry}." if zone.level and _expired(zone, now) else None,
        _NOT_RATED,
    )
