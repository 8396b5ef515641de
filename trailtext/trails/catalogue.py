"""The trails of trails.toml. Free of numpy, because the rule brain reads it."""

import re
import tomllib
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import DataKind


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


@dataclass(frozen=True, eq=False, kw_only=True)
class NamedTrail:
    key: str  # one word that means this trail and nothing else
    name: str  # as a reply puts it before a mile
    initials: str
    aliases: list[str] = field(default_factory=list)
    initials_are_a_word: bool = False
    in_sentences: bool = True  # otherwise its initials count only as a whole location

    @property
    def pattern(self) -> str:
        """Any of its names, for a search that ignores case."""
        names = {self.key.upper(), self.name, *self.aliases}
        initials = self.initials
        if self.initials_are_a_word:  # so only in capitals, and not where every word is
            initials = rf"(?-i:(?<![A-Z] ){initials}(?! [A-Z]{{4}}))"
        return "|".join([*map(_as_typed, sorted(names, key=len, reverse=True)), initials])


@dataclass(frozen=True, eq=False, kw_only=True)
class LongTrail(NamedTrail):
    """A trail whose line is kept as a feed."""

    credit: str
    centerline_url: str
    markers_url: str | None = None
    marker_fields: tuple[str, str, str] = ("Mile", "lon", "lat")
    feed: str
    provides: DataKind
    corridor: Bounds
    landmarks: list[Landmark]  # from mile 0 to the end
    sections: list[Section]
    crossings: list[RoadCrossing] = field(default_factory=list)  # in order
    former_sections: dict[str, str] = field(default_factory=dict)
    states: dict[str, float] = field(default_factory=dict)  # the mile at which each starts

    @property
    def has_official_miles(self) -> bool:
        return self.markers_url is not None

    @property
    def last_mile(self) -> float:
        return self.landmarks[-1].mile

    @property
    def runs_north(self) -> bool:
        start, end = self.landmarks[0].point, self.landmarks[-1].point
        return end.latitude - start.latitude > abs(end.longitude - start.longitude)

    def miles_in(self, state: str) -> tuple[float, float]:
        spans = pairwise([*self.states.values(), self.last_mile])
        return dict(zip(self.states, spans, strict=True))[state]

    def section_at(self, mile: float) -> Section | None:
        return next((one for one in reversed(self.sections) if one.start.mile <= mile), None)

    def landmark_near(self, mile: float) -> Landmark:
        return min(self.landmarks, key=lambda landmark: abs(landmark.mile - mile))


def _as_typed(name: str) -> str:
    """Words may be joined by hyphens, and "P.C.T" may lose its dots or gain a last one."""
    words = r"(?:\s+|-)".join(map(re.escape, name.split()))
    return words.replace(r"\.", r"\.? ?") + (r"(?:(?<=\.\w)\.)?" if "." in name else "")


def _read(key: str, entry: dict[str, Any]) -> NamedTrail:
    entry = {"key": key, "initials": key.upper()} | entry
    if "centerline_url" not in entry:
        return NamedTrail(**entry)
    rows = entry["landmarks"]
    landmarks = [
        Landmark(
            row["name"],
            float(row["mile"]),
            Point(latitude=row["at"][0], longitude=row["at"][1]),
            row.get("aliases", []),
        )
        for row in rows
    ]
    starts = [at for at, row in enumerate(rows) if "starts" in row]
    sections = []
    for start, end in pairwise([*starts, -1]):
        state, letter = rows[start]["starts"].split()
        sections.append(Section(state, letter, landmarks[start], landmarks[end]))
    entry |= {"landmarks": landmarks, "sections": sections, "corridor": Bounds(**entry["corridor"])}
    entry["crossings"] = [RoadCrossing(**row) for row in entry.get("crossings", [])]
    entry["provides"] = DataKind(entry.get("provides", DataKind.TRAIL))
    entry.setdefault("feed", f"trail-{key}")
    return LongTrail(**entry)


_ENTRIES = tomllib.loads(Path(__file__).with_name("trails.toml").read_text("utf-8"))
TRAILS = [_read(key, entry) for key, entry in _ENTRIES.items()]
LONG_TRAILS = {trail.name: trail for trail in TRAILS if isinstance(trail, LongTrail)}
DEFAULT_TRAIL = next(iter(LONG_TRAILS.values()))  # the one meant when a text names none

_ANY = "|".join(f"(?P<{trail.key}>{trail.pattern})" for trail in LONG_TRAILS.values())
MENTION = re.compile(rf"\b(?:{_ANY})(?!\w)(?:\s+trail\b)?", re.IGNORECASE)


def trail_named_in(text: str) -> LongTrail | None:
    """The first long trail that the text names."""
    found = MENTION.search(text)
    return next(one for one in LONG_TRAILS.values() if found[one.key]) if found else None
