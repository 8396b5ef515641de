"""Where a feed's silence means that there is nothing to report."""

from typing import NamedTuple

from trailtext.domain.extent import Bounds
from trailtext.geo.states import STATE_NAMES


class Coverage(NamedTuple):
    """Some US states, or else a box."""

    name: str  # as in "covers only the US"
    states: frozenset[str] = frozenset()
    box: Bounds | None = None
    # The name is that of a neighbour in geo/borders.py, and the US is no part of the box.
    is_neighbour: bool = False


NOWHERE = Coverage("nowhere")
UNITED_STATES = Coverage("the US", frozenset(STATE_NAMES))
NORTH_AMERICA = Coverage("North America", box=Bounds(west=-180, south=10, east=-50, north=75))
