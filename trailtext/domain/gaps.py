"""What an answer lacks. A feed that is down, old or silent on a place has not found nothing."""

from enum import StrEnum
from typing import Literal

from pydantic import Field

from trailtext.domain.shape import Moment, Shape


class DataKind(StrEnum):
    """What a source provides. The values are public, and are stored with watches."""

    PERIMETERS = "fire perimeters"
    INCIDENTS = "fire incidents"
    HOTSPOTS = "hotspots"
    CLOSURES = "closures"
    EVACUATIONS = "evacuation zones"
    SMOKE = "smoke"
    FORECAST = "weather forecast"
    ALERTS = "weather alerts"
    RED_FLAGS = "Red Flag Warnings"
    AIR = "air quality"
    AVALANCHE = "avalanche forecast"
    PLACES = "place names"
    LINKS = "link lookup"
    PCT = "PCT trail data"
    TRAIL = "trail data"  # of any other long trail
    OSM_TRAILS = "OpenStreetMap trails"
    BASE_MAP = "base map"
    TERRAIN = "terrain"
    NETWORK = "trail network"


THE_LOWER_48 = "the lower 48"  # in `Gap.only_in`, where their codes would fill two texts
FIRE_LISTS = (DataKind.PERIMETERS, DataKind.INCIDENTS)  # named fires, the better kind first
FIRE_DATA = frozenset({*FIRE_LISTS, DataKind.HOTSPOTS})
HAZARD_DATA = (*FIRE_LISTS, DataKind.HOTSPOTS, DataKind.CLOSURES, DataKind.EVACUATIONS)


class Gap(Shape):
    provides: DataKind
    # "stale" is a feed that is down, served from a copy. "incomplete" had unreadable records.
    state: Literal["unavailable", "stale", "not_covered", "incomplete"]
    as_of: Moment | None = None  # of a stale feed's copy
    country: str | None = None  # it is only of the ground across the border, in this country
    only_in: list[str] = Field(default=[])  # not covered: the states or areas that are

    @property
    def name(self) -> str:
        """For programs, and as watches store it."""
        if not self.country:
            return str(self.provides)
        return f"{'fires' if self.provides in FIRE_DATA else self.provides} in {self.country}"

    @property
    def is_absent(self) -> bool:
        """Whether nothing at all is known of this kind at the place itself."""
        is_partly_covered = self.country or self.only_in
        return self.state in ("unavailable", "not_covered") and not is_partly_covered
