"""Which state a point is in. Plain Python, so that any function can ask without loading numpy."""

import json
import math
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from trailtext.domain.extent import Point

OUTLINES_FILE = Path(__file__).parent / "data" / "states.json"  # see scripts/state_outlines.py
UNITS_PER_DEGREE = 1000

# fmt: off
STATE_NAMES = {
    "AL": "Alabama", "AK": "Alaska", "AZ": "Arizona", "AR": "Arkansas", "CA": "California",
    "CO": "Colorado", "CT": "Connecticut", "DE": "Delaware", "DC": "District of Columbia",
    "FL": "Florida", "GA": "Georgia", "HI": "Hawaii", "ID": "Idaho", "IL": "Illinois",
    "IN": "Indiana", "IA": "Iowa", "KS": "Kansas", "KY": "Kentucky", "LA": "Louisiana",
    "ME": "Maine", "MD": "Maryland", "MA": "Massachusetts", "MI": "Michigan", "MN": "Minnesota",
    "MS": "Mississippi", "MO": "Missouri", "MT": "Montana", "NE": "Nebraska", "NV": "Nevada",
    "NH": "New Hampshire", "NJ": "New Jersey", "NM": "New Mexico", "NY": "New York",
    "NC": "North Carolina", "ND": "North Dakota", "OH": "Ohio", "OK": "Oklahoma", "OR": "Oregon",
    "PA": "Pennsylvania", "RI": "Rhode Island", "SC": "South Carolina", "SD": "South Dakota",
    "TN": "Tennessee", "TX": "Texas", "UT": "Utah", "VT": "Vermont", "VA": "Virginia",
    "WA": "Washington", "WV": "West Virginia", "WI": "Wisconsin", "WY": "Wyoming",
    "AS": "American Samoa", "GU": "Guam", "MP": "Northern Mariana Islands", "PR": "Puerto Rico",
    "VI": "Virgin Islands",
}
LOWER_48 = STATE_NAMES.keys() - {"AK", "HI", "AS", "GU", "MP", "PR", "VI"}
STATE_CODES = {
    **{code.lower(): code for code in STATE_NAMES},
    **{name.lower(): code for code, name in STATE_NAMES.items()},
    "calif": "CA", "cali": "CA", "ore": "OR", "wash": "WA", "washington dc": "DC",
}
# fmt: on


class Ring(NamedTuple):
    """Longitudes run from -360 to 0, which keeps Alaska in one piece."""

    vertices: list[tuple[float, float]]
    south: float
    north: float

    def holds(self, x: float, y: float) -> bool:
        if not self.south <= y <= self.north:
            return False
        crossings = sum(
            x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
            for (x0, y0), (x1, y1) in pairwise(self.vertices)
            if (y0 > y) != (y1 > y)
        )
        return crossings % 2 == 1

    def degrees_from(self, x: float, y: float) -> float:
        if not self.south - 5 <= y <= self.north + 5:
            return math.inf
        spot = complex(x, y)
        ends = pairwise(complex(*vertex) for vertex in self.vertices)
        return min(
            abs(
                start + (end - start) * min(1, max(0, ((spot - start) / (end - start)).real)) - spot
            )
            for start, end in ends
            if start != end
        )


class Outlines(NamedTuple):
    nation: list[Ring]  # with its coastal waters and its side of the Great Lakes
    states: dict[str, list[Ring]]


def state_code(words: str) -> str | None:
    """ "WA" for "wa", "washington" or "washington state"."""
    return STATE_CODES.get(words.removeprefix("state of ").removesuffix(" state"))


def in_united_states(point: Point) -> bool:
    return any(ring.holds(*_plane(point)) for ring in outlines().nation)


def state_at(point: Point) -> str | None:
    """The postal code. Coastal water and small islands go to the nearest state."""
    if not in_united_states(point):
        return None
    x, y = _plane(point)
    states = outlines().states
    for code, rings in states.items():
        if any(ring.holds(x, y) for ring in rings):
            return code
    return min(states, key=lambda code: min(ring.degrees_from(x, y) for ring in states[code]))


@cache
def outlines() -> Outlines:
    stored = json.loads(OUTLINES_FILE.read_bytes())
    states = {code: list(map(_ring, rings)) for code, rings in stored["states"].items()}
    return Outlines(list(map(_ring, stored["nation"])), states)


def _ring(steps: list[int]) -> Ring:
    xs, ys = ([unit / UNITS_PER_DEGREE for unit in accumulate(steps[i::2])] for i in (0, 1))
    return Ring(list(zip(xs, ys, strict=True)), min(ys), max(ys))


def _plane(point: Point) -> tuple[float, float]:
    return point.longitude - 360 * (point.longitude > 0), point.latitude
