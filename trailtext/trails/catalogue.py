"""The trails of trails.toml. Free of numpy, because the rule brain reads it."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from trailtext.domain.direction import Direction
from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import DataKind

LENGTH_TOLERANCE = 0.1  # open lines measure from 8% short of the published length to 2% over

_ONTO_IT = r"(?:(?<=\bon )|(?<=\bhiking )|(?<=\balong ))"
_NO_OTHER_KIND = (
    r"(?! (?:wilderness|mountains?|mtns?|range|lakes?|river|creek|pass|peak|park|ranch|fire(?!\w)"
    r"|highway|hwy|coast|border|scan|of rocks)\b)"
)
_ITS_MILE_FOLLOWS = (
    r"(?=[,:]? ?(?:#?\d{1,4}(?:\.\d)?(?![\d:]|[.,]\d)"
    r"|(?:miles?|mi|mm|mp|km|markers?|trail|loop|[nsew][oea]bo|\w+bound|\w*clockwise|c?cw)(?![a-z])))"
)


class Landmark(NamedTuple):
    name: str
    mile: float
    point: Point  # within a few miles: enough to tell which of two sections is meant
    aliases: list[str]


class RoadCrossing(NamedTuple):
    """Not every one is listed, and its mile may be out by one."""

    mile: float
    road: str
    near: str | None = None


class Section(NamedTuple):
    state: str
    letter: str
    start: Landmark
    end: Landmark

    def __str__(self) -> str:
        return f"{self.state} {self.letter}"


class Layer(NamedTuple):
    """Of an ArcGIS service."""

    url: str
    only: dict[str, str]  # the value that a field must have, where the layer holds other trails too


@dataclass(frozen=True, eq=False, kw_only=True)
class NamedTrail:
    key: str  # one word, for settings. In capitals it is the trail's initials
    name: str  # as results give it
    aliases: list[str] = field(default_factory=list)
    loose_names: list[str] = field(default_factory=list)  # which other things have too
    initials_are_a_word: bool = False
    in_sentences: bool = True  # otherwise its initials count only as a whole location

    @property
    def word(self) -> str:
        """One word that means this trail and nothing else."""
        is_loose = self.key in map(str.lower, self.loose_names)
        return "".join(self.name.lower().split()) if is_loose else self.key

    @property
    def pattern(self) -> str:
        """Any of its names, for a search that ignores case."""
        names = sorted({self.word, self.name, *self.aliases}, key=lambda one: (-len(one), one))
        return "|".join([*map(_as_typed, names), *map(self._as_a_trail, self.loose_names)])

    def _as_a_trail(self, name: str) -> str:
        """A loose name, where the words around it show that the trail is meant."""
        typed = _as_typed(name)
        after_the = rf"(?<=\bthe ){typed}{_NO_OTHER_KIND}"
        if self.initials_are_a_word and name.lower() == self.key:
            typed = rf"(?-i:(?<![A-Z] ){name}(?! [A-Z]{{4}}))"  # in capitals, among small letters
        return rf"{after_the}|{_ONTO_IT}{typed}{_NO_OTHER_KIND}|{typed}{_ITS_MILE_FOLLOWS}"


@dataclass(frozen=True, eq=False, kw_only=True)
class LongTrail(NamedTrail):
    """A trail whose line is kept as a feed."""

    short: str  # as a reply puts it before a mile
    credit: str
    centerline: Layer | None = None
    markers: Layer | None = None
    marker_fields: tuple[str, ...] = ("Mile",)  # then longitude and latitude, if they are fields
    osm_relation: int | None = None
    feed: str
    provides: DataKind
    corridor: Bounds
    rising: list[Direction] = field(default_factory=lambda: ["nobo"])  # the usual word first
    landmarks: list[Landmark]  # from mile 0 to the end, whose mile is the published length
    waypoints: list[Landmark]  # those, and any whose miles are too rough to be told
    is_abroad: bool = False
    ferries: list[tuple[Point, Point]] = field(default_factory=list)
    sections: list[Section]
    crossings: list[RoadCrossing] = field(default_factory=list)  # in order
    former_sections: dict[str, str] = field(default_factory=dict)
    states: dict[str, float] = field(default_factory=dict)  # the mile at which each starts
    also_in: list[str] = field(default_factory=list)  # states whose miles the line itself gives

    @property
    def has_official_miles(self) -> bool:
        return self.markers is not None

    @property
    def last_mile(self) -> float:
        return self.landmarks[-1].mile

    @property
    def runs_north(self) -> bool:
        return self.rising[0] == "nobo"

    @property
    def is_loop(self) -> bool:
        return self.rising[0].endswith("clockwise")

    def may_pass(self, point: Point) -> bool:
        """Whether its line is worth reading for this point."""
        box = self.corridor
        return box.west < point.longitude < box.east and box.south < point.latitude < box.north

    def miles_in(self, state: str) -> tuple[float, float]:
        spans = pairwise([*self.states.values(), self.last_mile])
        return dict(zip(self.states, spans, strict=True))[state]

    def section_at(self, mile: float) -> Section | None:
        return next((one for one in reversed(self.sections) if one.start.mile <= mile), None)

    def landmark_near(self, mile: float) -> Landmark:
        return min(self.waypoints, key=lambda landmark: abs(landmark.mile - mile))


def _as_typed(name: str) -> str:
    """Words may be joined by hyphens, and "P.C.T" may lose its dots or gain a last one."""
    words = r"(?:\s+|-)".join(map(re.escape, name.split()))
    return words.replace(r"\.", r"\.? ?") + (r"(?:(?<=\.\w)\.)?" if "." in name else "")


def _point(at: list[float]) -> Point:
    return Point(latitude=at[0], longitude=at[1])


def _landmark(row: dict[str, Any]) -> Landmark:
    return Landmark(row["name"], float(row["mile"]), _point(row["at"]), row.get("aliases", []))


def _read(key: str, entry: dict[str, Any]) -> NamedTrail:
    if "landmarks" not in entry:
        return NamedTrail(key=key, **entry)
    rows = entry["landmarks"]
    landmarks = [*map(_landmark, rows)]
    starts = [at for at, row in enumerate(rows) if "starts" in row]
    sections = []
    for start, end in pairwise([*starts, -1]):
        state, letter = rows[start]["starts"].split()
        sections.append(Section(state, letter, landmarks[start], landmarks[end]))
    entry = {"key": key, "short": entry["name"], "feed": f"trail-{key}"} | entry
    entry |= {"landmarks": landmarks, "sections": sections, "corridor": Bounds(**entry["corridor"])}
    waypoints = [*landmarks, *map(_landmark, entry.get("waypoints", []))]
    entry["waypoints"] = sorted(waypoints, key=lambda one: one.mile)
    for layer in ("centerline", "markers"):
        if url := entry.pop(f"{layer}_url", None):
            entry[layer] = Layer(url, entry.pop(f"{layer}_only", {}))
    entry["ferries"] = [(_point(one), _point(other)) for one, other in entry.get("ferries", [])]
    entry["crossings"] = [RoadCrossing(**row) for row in entry.get("crossings", [])]
    entry["provides"] = DataKind(entry.get("provides", DataKind.TRAIL))
    return LongTrail(**entry)


_ENTRIES = tomllib.loads(Path(__file__).with_name("trails.toml").read_text("utf-8"))
TRAILS = [_read(key, entry) for key, entry in _ENTRIES.items()]
LONG_TRAILS = {trail.name: trail for trail in TRAILS if isinstance(trail, LongTrail)}
DEFAULT_TRAIL = next(iter(LONG_TRAILS.values()))  # the one meant when a text names none

_ANY = "|".join(f"(?P<{trail.word}>{trail.pattern})" for trail in LONG_TRAILS.values())
MENTION = re.compile(rf"\b(?:{_ANY})(?!\w)(?:\s+(?:trail|loop)\b)?", re.IGNORECASE)


def trails_named_in(text: str) -> Iterator[LongTrail]:
    for found in MENTION.finditer(text):
        yield next(one for one in LONG_TRAILS.values() if found[one.word])


def trail_named_in(text: str) -> LongTrail | None:
    """The first long trail that the text names."""
    return next(trails_named_in(text), None)
