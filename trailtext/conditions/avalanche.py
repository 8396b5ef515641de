"""The avalanche center's own rating for a place. It is never guessed, nor kept past its expiry."""

import re
from datetime import datetime

from trailtext.conditions.forecast_spot import gaps_of, local, sentences
from trailtext.errors import NotCovered
from trailtext.locate.area import Area
from trailtext.sources.avalanche import AVALANCHE, DANGER_NAMES, Zone, avalanche_zones
from trailtext.sources.sources import Sources
from trailtext.tools.conditions import Avalanche
from trailtext.wording import notes
from trailtext.wording.voice import Voice

_REASSURING = re.compile(r"\bsafe", re.IGNORECASE)


def avalanche(sources: Sources, area: Area) -> Avalanche:
    """A trail or a region gets the worst of its zones, since its middle could be the mildest."""
    now, fetched = sources.upstream.now, avalanche_zones(sources)
    zones = [zone for zone in fetched.report.zones if zone.touches(area.shape)]
    if not zones:
        raise NotCovered(notes.NO_AVALANCHE_CENTER(place=area.name))
    levels = [_level(zone, now, fetched.stale) for zone in zones]
    zone, level = max(zip(zones, levels, strict=True), key=lambda at: (at[1] or 0, at[0].warning))
    ends_at = local(zone.expires_at, area.bounds.center)
    expiry = Voice(now).time(ends_at) if ends_at else None
    advice = zone.advice if level and not _REASSURING.search(zone.advice or "") else None
    return Avalanche(
        status="ok",
        place=area.name,
        assumption=area.assumption,
        as_of=zone.issued_at if level else None,
        zone=zone.name,
        center=zone.center,
        danger=DANGER_NAMES[level] if level else "not rated",
        level=level,
        until=expiry if level else None,
        ends_at=ends_at if level else None,
        zones=len(zones),
        unrated_zones=levels.count(None),
        off_season=zone.off_season,
        warning=any(each.warning and not _expired(each, now) for each in zones),
        advice=advice,
        link=zone.link,
        gaps=gaps_of({AVALANCHE.name: fetched}),
        message=_spread(levels) if level else _why_not_rated(zone, expiry, now),
    )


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
        "No rating does not mean no danger.",
    )
