"""Where a feed's silence means that there is nothing to report."""

from collections.abc import Collection
from typing import NamedTuple

from trailtext.domain.extent import Bounds
from trailtext.geo.states import STATE_NAMES

THE_US = "the US"


class Coverage(NamedTuple):
    """Some US states, or else a box."""

    name: str  # as in "covers only the US"
    states: frozenset[str] = frozenset()
    box: Bounds | None = None
    trail: str | None = None  # it is read within the box, but speaks only for a place on this
    outline: tuple[tuple[float, float], ...] = ()  # longitudes and latitudes, within the box
    neighbour: str | None = None  # its country in geo/borders.py. The US is then no part of it
    is_fallback: bool = False  # only where no other feed of its kind covers
    east_limit: float | None = None  # the longitude at which it stops short of its states' edge

    def across_the_border(self, states: Collection[str]) -> str | None:
        """Its country, if that is not the country of a place in these states, or in none."""
        if states:
            return self.neighbour
        return THE_US if self.states else None


def _in_canada(name: str, *outline: tuple[float, float]) -> Coverage:
    """The outlines are model-written. They run wide, into the sea and into the US."""
    longitudes, latitudes = zip(*outline, strict=True)
    box = Bounds(
        west=min(longitudes), south=min(latitudes), east=max(longitudes), north=max(latitudes)
    )
    return Coverage(name, box=box, outline=outline, neighbour="Canada")


NOWHERE = Coverage("nowhere")
UNITED_STATES = Coverage(THE_US, frozenset(STATE_NAMES))
NORTH_AMERICA = Coverage("North America", box=Bounds(west=-180, south=10, east=-50, north=75))
ELSEWHERE = Coverage(
    "the rest of the world", box=Bounds(west=-180, south=-90, east=180, north=90), is_fallback=True
)
# fmt: off
CANADA = _in_canada(
    "Canada",
    (-141.1, 71), (-141.1, 60), (-134, 54), (-131.5, 51.5), (-125, 48.1), (-95, 47.5), (-84, 41.3),
    (-71, 43.5), (-67, 44), (-66, 43), (-56.6, 43.5), (-56.6, 47.2), (-56.05, 47.2), (-56.05, 46.3),
    (-52, 46.3), (-52, 52), (-60, 62), (-59, 67), (-74, 76), (-74, 78.5), (-66, 80.9), (-60, 82.3),
    (-62, 83.5), (-95, 83.5), (-125, 77),
)
BRITISH_COLUMBIA = _in_canada(
    "British Columbia",
    (-139.3, 60.1), (-134, 54), (-131.5, 51.5), (-125, 48.1), (-113.8, 48.1), (-114.3, 50.4),
    (-116.3, 52), (-119.8, 54), (-119.8, 60.1),
)
# fmt: on
