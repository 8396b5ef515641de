"""States, ranges and parks by name, as outlines."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Ambiguous
from trailtext.geo import shapes
from trailtext.geo.states import STATE_NAMES, outlines, state_code
from trailtext.text.names import fold
from trailtext.wording import notes

REGIONS_FILE = Path(__file__).with_name("regions.toml")

_KIND = re.compile(r" (mountain range|mountains|range|np|wilderness|area|region)$")
_PART = re.compile(r"(central|(?:north|south)?(?:east|west)?)(?:ern)? (.+)")
_SHORT_PARTS = {"ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest"}
_SIDES = ("north", "south", "east", "west")
_PART_SHARE = 0.6  # halves overlap, because nobody agrees where "northern" starts
_SLIVER = 0.01
_WHOLE_COUNTRY = {"us", "usa", "u s", "u s a", "united states", "america", "country", "nationwide"}
_NOT_CONTIGUOUS = {"AK", "HI", "AS", "GU", "MP", "PR", "VI"}


class RegionOutline(NamedTuple):
    name: str
    shape: BaseGeometry


def find_region(text: str) -> RegionOutline | None:
    """The region that the whole of `text` names: "WA", "the Sierra", "Oregon Cascades"."""
    words = _plain(text)
    if choices := _shared_names().get(words):
        raise Ambiguous(notes.OPTIONS(options=notes.either(choices)), choices)
    return _named(words) or _part_of(words) or _in_state(words)


def states_in(shape: BaseGeometry) -> set[str]:
    """The postal codes of the states that `shape` touches, coastal waters included."""
    touched = {code for code in STATE_NAMES if state_shape(code).intersects(shape)}
    if touched or shape.is_empty or not _nation().intersects(shape):
        return touched
    return {min(STATE_NAMES, key=lambda code: state_shape(code).distance(shape))}


@cache
def state_shape(code: str) -> BaseGeometry:
    return _shape_of([ring.vertices for ring in outlines().states[code]])


@cache
def _nation() -> BaseGeometry:
    return _shape_of([ring.vertices for ring in outlines().nation])


def _shape_of(rings: list[list[tuple[float, float]]]) -> BaseGeometry:
    parts = shapely.MultiPolygon([shapely.Polygon(ring) for ring in rings])
    shape = shapes.on_the_globe(parts if parts.is_valid else parts.buffer(0))
    shapely.prepare(shape)
    return shape


def _plain(text: str) -> str:
    return re.sub(r"\bnational parks?\b", "np", fold(text)).removeprefix("the ")


def _named(words: str) -> RegionOutline | None:
    if code := state_code(words):
        return RegionOutline(STATE_NAMES[code], state_shape(code))
    if words in _WHOLE_COUNTRY:
        return RegionOutline("the US", _states(set(STATE_NAMES) - _NOT_CONTIGUOUS | {"AK", "HI"}))
    if words in ("lower 48", "contiguous us"):
        return RegionOutline("the lower 48", _states(set(STATE_NAMES) - _NOT_CONTIGUOUS))
    while words not in _names():
        words, shortened = _KIND.subn("", words)
        if not shortened:
            return None
    return RegionOutline(_names()[words], _outline(_names()[words]))


def _in_state(words: str) -> RegionOutline | None:
    """ "Washington Cascades", "Cascades in WA"."""
    each = words.split()
    for cut in range(1, min(len(each), 8)):
        head, tail = " ".join(each[:cut]), " ".join(each[cut:])
        after = (re.sub(r" (in|of)$", "", head), tail)
        for name, state in (after, (tail, head)):
            code = state_code(state)
            region = _named(name) if code and not state_code(name) else None
            if not code or not region:
                continue
            part = region.shape & state_shape(code)
            if part.area > _SLIVER * min(region.shape.area, state_shape(code).area):
                whole = part.area > 0.9 * region.shape.area
                return region if whole else RegionOutline(f"{code} {region.name}", part)
    return None


def _part_of(words: str) -> RegionOutline | None:
    """ "Eastern Oregon", "the southern Sierra"."""
    first, _, rest = words.partition(" ")
    match = _PART.fullmatch(f"{_SHORT_PARTS.get(first, first)} {rest}")
    region = match and match[1] and (_named(match[2]) or _in_state(match[2]))
    if not match or not region:
        return None
    if first in _SIDES and region.name not in STATE_NAMES.values():
        return None  # South Lake Tahoe and West Yellowstone are towns
    side, whole = match[1], shapes.bounds_of(region.shape)
    spare_x = (whole.east - whole.west) * (1 - _PART_SHARE)
    spare_y = (whole.north - whole.south) * (1 - _PART_SHARE)
    central = 0.5 * (side == "central")
    part = whole.model_copy(
        update={
            "west": whole.west + spare_x * ("east" in side or central),
            "east": whole.east - spare_x * ("west" in side or central),
            "south": whole.south + spare_y * ("north" in side or central),
            "north": whole.north - spare_y * ("south" in side or central),
        }
    )
    shape = region.shape & shapes.box(part)
    name = f"{side.title()}{'' if central else 'ern'} {region.name}"
    return RegionOutline(name, shape) if shape.area else None


@cache
def _outline(name: str) -> BaseGeometry:
    entry = _file()["regions"][name]
    codes = set(entry.get("states", "").split())
    if "spine" not in entry:
        return _states(codes)
    spine = [(longitude, latitude) for latitude, longitude in entry["spine"]]
    shape = shapes.widened(shapely.LineString([*spine, spine[-1]]), entry["miles"])
    return shape & _states(codes) if codes else shape


def _states(codes: set[str]) -> BaseGeometry:
    """Each state was simplified alone, so the slivers between them are filled."""
    joined = shapely.union_all([state_shape(code) for code in sorted(codes)])
    closed = joined.buffer(0.005, join_style="mitre").buffer(-0.005, join_style="mitre")
    return closed if len(codes) > 1 else joined


@cache
def _names() -> dict[str, str]:
    regions = _file()["regions"].items()
    return {_plain(one): name for name, entry in regions for one in (name, *entry.get("also", ()))}


@cache
def _shared_names() -> dict[str, list[str]]:
    return {_plain(name): choices for name, choices in _file()["shared"].items()}


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(REGIONS_FILE.read_text())
