"""Every feed. Whatever needs one finds it here, by what it provides and where it covers."""

from trailtext.domain.gaps import DataKind
from trailtext.sources import (
    british_columbia,
    cdt_closures,
    closures,
    cwfis,
    firms,
    long_trails,
    red_flags,
    smoke,
    wfigs,
)
from trailtext.sources.snapshots import Feed

FEEDS = [
    wfigs.PERIMETERS,
    wfigs.INCIDENTS,
    british_columbia.PERIMETERS,
    british_columbia.INCIDENTS,
    cwfis.ESTIMATES,
    cwfis.INCIDENTS,
    firms.HOTSPOTS,
    firms.ALASKA_HOTSPOTS,
    firms.CANADA_HOTSPOTS,
    firms.WORLD_HOTSPOTS,
    british_columbia.EVACUATIONS,
    closures.CLOSURES,
    cdt_closures.CLOSURES,
    smoke.SMOKE,
    red_flags.RED_FLAGS,
    *long_trails.TRAIL_FEEDS.values(),
]


def providing(*kinds: DataKind) -> list[Feed]:
    return [feed for kind in kinds for feed in FEEDS if feed.provides is kind and feed.is_on]


def scheduled() -> list[Feed]:
    """Those that `refresh_feeds` keeps fresh, `doctor` checks and an alarm watches."""
    return [feed for feed in FEEDS if feed.on_schedule and feed.is_on]
