"""Which differences between the feeds and what a hiker has been told are worth a text. Pure.

Everything is measured against what was last told, not against the last check. So a slow advance
adds up to an alert, and a figure that wobbles, or a fire that leaves a feed and returns, does not.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from functools import cached_property
from itertools import product, zip_longest
from typing import NamedTuple

import numpy as np

from layers_store.features import Features, GeometryKind, unproject
from trailtext.domain.hazards import Hazard, HotspotCluster
from trailtext.domain.thresholds import URGENT_MILES
from trailtext.geo.clusters import cluster_labels
from trailtext.geo.nearest import Target, joined
from trailtext.hazards.rows import CLUSTER_LINK_MILES, Sighting, Survey
from trailtext.sources.properties import EVACUATION, RedFlagProperties
from trailtext.state.watches import Box, Known, Span, Told
from trailtext.watches.feeds import Nearby

CLOSER_BY_SHARE = 0.3
CLOSER_BY_MILES = 1.0
MORE_TRAIL_MILES = 2.0  # a crossing has to reach this far past what was told
BESIDE_FIRE_MILES = 2.0  # heat this near is that fire's
BESIDE_TRAIL_MILES = 0.5  # heat this near is as good as on it
CELL_DEGREES = 0.03  # heat in a remembered cell, or next to one, is the same heat
MAX_OLD_CELLS = 2000
TOUCHING_MILES = 0.1
OUT_OF_RANGE_MILES = 10_000
FLAG_LONGER_BY = timedelta(hours=12)


class News(Enum):
    NEW = auto()
    CLOSER = auto()
    ON_THE_TRAIL = auto()


class Change(NamedTuple):
    news: News
    hazard: Hazard
    was_miles: float | None = None
    marks: frozenset[str | int] = frozenset()  # the ids, cells and miles that telling it records


class RedFlag(NamedTuple):
    starts: datetime | None  # if it has not begun
    ends: datetime


class Comparison(NamedTuple):
    changes: list[Change]
    red_flags: list[RedFlag]
    told: Told  # once the hiker has heard of these

    def told_without(self, unsaid: Iterable[Change], before: Told) -> Told:
        """Once they have heard of all but these, which are then found again."""
        marks = {mark for change in unsaid for mark in change.marks}

        def heard(now: Sequence[Known], earlier: Sequence[Known]) -> list[Known]:
            """A ledger only grows at its end, so an entry keeps its place."""
            each = (
                new if marks.isdisjoint(new.ids) else old for new, old in zip_longest(now, earlier)
            )
            return [one for one in each if one]

        told = self.told
        heat = {cell: miles for cell, miles in told.heat.items() if cell not in marks}
        return Told(
            fires=heard(told.fires, before.fires),
            closures=heard(told.closures, before.closures),
            heat={cell: miles for cell, miles in before.heat.items() if cell in marks} | heat,
            hot_miles=sorted(
                {*before.hot_miles, *(at for at in told.hot_miles if at not in marks)}
            ),
            red_flags=told.red_flags,
        )

    def news_of(self, change: Change, unsaid: Iterable[Change]) -> Told:
        """What telling one of the unsaid adds. A cluster's other parts are told by themselves."""
        marks = change.marks.difference(*(one.marks for one in unsaid if one.marks < change.marks))
        told = self.told
        return Told(
            fires=[one for one in told.fires if not marks.isdisjoint(one.ids)],
            closures=[one for one in told.closures if not marks.isdisjoint(one.ids)],
            heat={at: told.heat[at] for at in marks if isinstance(at, str) and at in told.heat},
            hot_miles=sorted(at for at in marks if isinstance(at, int)),
        )


def compare(
    told: Told, nearby: Nearby, survey: Survey, now: datetime, *, is_walking: bool = False
) -> Comparison:
    is_closer = is_closer_to_a_walker if is_walking else is_markedly_closer
    fire_ids = {key for row in nearby.fires.properties for key in row["ids"]}
    fires = _Ledger([*told.fires], fire_ids, is_closer)
    seen = survey.sightings(nearby.fires) if nearby.fires else []
    in_range = nearby.fires.take([each.from_place.feature for each in seen])
    last_heard = [
        fires.note(nearby.fires, [each], each.row["ids"], lambda own: survey.fires(own)[0][0])
        for each in seen
    ]
    orders: dict[str, list[Sighting]] = defaultdict(list)
    for part in survey.sightings(nearby.closures) if nearby.closures else ():
        orders[part.row["order"]].append(part)
    listed = {row["order"] for row in nearby.closures.properties}
    closures = _Ledger([_unless_lifted(one, orders) for one in told.closures], listed, is_closer)
    for order, parts in orders.items():
        closures.note(nearby.closures, parts, [order], lambda own: survey.closures(own)[0])

    heat = _Heat(told, survey, in_range, last_heard, fires.known, is_closer)
    heat.note(nearby.hotspots)
    flags, flagged = _red_flags(told.red_flags, nearby.red_flags, survey, now)
    return Comparison(
        [*fires.changes, *heat.changes, *closures.changes],
        flags,
        Told(
            fires=fires.known,
            closures=closures.known,
            heat=heat.remembered(),
            hot_miles=sorted({*told.hot_miles, *heat.hot_miles}),
            red_flags=flagged,
        ),
    )


def _unless_lifted(known: Known, orders: Mapping[str, Sequence[Sighting]]) -> Known:
    """An evacuation is lifted and ordered again as its fire moves, and each return is news."""
    order = next((key for key in known.ids if key.startswith(EVACUATION)), None)
    parts = orders.get(order or "")
    miles = parts[0].from_place.distance_miles if parts else OUT_OF_RANGE_MILES
    if order is None or not is_markedly_closer(known.miles, round(miles, 2)):
        return known
    return known.model_copy(update={"miles": round(miles, 2), "crossings": []})


def is_markedly_closer(miles: float, was_miles: float) -> bool:
    has_arrived = miles == 0 < was_miles
    return has_arrived or was_miles - miles >= max(CLOSER_BY_MILES, was_miles * CLOSER_BY_SHARE)


def is_closer_to_a_walker(miles: float, was_miles: float) -> bool:
    return is_markedly_closer(miles, was_miles) or miles <= URGENT_MILES < was_miles


@dataclass
class _Ledger:
    """Hazards that have names: fires, or closures."""

    known: list[Known]
    listed_ids: set[str]
    is_closer: Callable[[float, float], bool]
    changes: list[Change] = field(default_factory=list)

    def note(
        self,
        features: Features,
        parts: Sequence[Sighting],
        ids: list[str],
        row_of: Callable[[Features], Hazard],
    ) -> Known:
        """Of one hazard, whose parts come nearest first. Returns it as the hiker will know it."""
        nearest, own = parts[0].from_place, [one.from_place.feature for one in parts]
        spans = joined(span for one in parts if one.from_trail for span in one.from_trail.crossings)
        present = Known(
            ids=sorted(ids),
            name=ids[0] if "evacuation" in parts[0].row else parts[0].row["name"],
            box=box_of(features, own),
            miles=round(nearest.distance_miles, 2),
            crossings=[(round(start, 1), round(end, 1)) for start, end in spans],
        )
        at = self._find(present)
        if at is None:
            self.changes.append(Change(News.NEW, row_of(features.take(own)), None, frozenset(ids)))
            self.known.append(present)
            return present
        before = self.known[at]
        update = present.model_dump(include={"name", "box"}) | {"ids": sorted({*before.ids, *ids})}
        if news := self._news(present, before):
            self.changes.append(
                Change(news, row_of(features.take(own)), before.miles, frozenset(ids))
            )
            update["miles"] = min(present.miles, before.miles)
            update["crossings"] = joined([*before.crossings, *present.crossings])
        self.known[at] = before.model_copy(update=update)
        return self.known[at]

    def _find(self, present: Known) -> int | None:
        for at, one in enumerate(self.known):
            if not set(one.ids).isdisjoint(present.ids):
                return at
        for at, one in enumerate(self.known):  # one that is still listed is not this one
            is_alike = one.name == present.name and self.listed_ids.isdisjoint(one.ids)
            if is_alike and adjoin(one.box, present.box):
                return at
        return None

    def _news(self, present: Known, before: Known) -> News | None:
        if any(_reaches_past(span, before.crossings) for span in present.crossings):
            return News.ON_THE_TRAIL
        return News.CLOSER if self.is_closer(present.miles, before.miles) else None


def _reaches_past(span: Span, told: Iterable[Span]) -> bool:
    margins = joined((start - MORE_TRAIL_MILES, end + MORE_TRAIL_MILES) for start, end in told)
    return not any(start <= span[0] and span[1] <= end for start, end in margins)


def box_of(features: Features, indices: Sequence[int] | slice = slice(None)) -> Box:
    corners = unproject(features.boxes[indices].reshape(-1, 2)).round(3)
    (west, south), (east, north) = corners.min(0).tolist(), corners.max(0).tolist()
    return west, south, east, north


def adjoin(one: Box, other: Box) -> bool:
    return all(
        max(one[low], other[low]) - min(one[high], other[high]) <= CELL_DEGREES
        for low, high in ((0, 2), (1, 3))
    )


@dataclass
class _Heat:
    """Hotspots have no identity, so the ground that they were on is remembered instead.

    Heat inside a perimeter is remembered too, or it would all be new if the perimeter were dropped.
    """

    told: Told
    survey: Survey
    fires: Features
    last_heard: Sequence[Known]  # of each of those
    known: Sequence[Known]  # and of the fires that have left the feeds too
    is_closer: Callable[[float, float], bool]
    cells: dict[str, float] = field(default_factory=dict)
    hot_miles: set[int] = field(default_factory=set)
    changes: list[Change] = field(default_factory=list)

    def note(self, hotspots: Features) -> None:
        seen = self.survey.sightings(hotspots) if hotspots else []
        if not seen:
            return
        near = hotspots.take([each.from_place.feature for each in seen])
        outlines = self.fires.take(np.flatnonzero(self.fires.kinds == GeometryKind.POLYGON))
        is_loose = np.isin(np.arange(len(near)), self.survey.match.beyond(near, outlines))
        labels = cluster_labels(near, CLUSTER_LINK_MILES)
        for label in np.unique(labels):
            members = np.flatnonzero(labels == label)
            loose = members[is_loose[members]]
            self.hot_miles |= _trail_miles(seen[at] for at in members[~is_loose[members]])
            self._note_cluster(near.take(members), near.take(loose), [seen[at] for at in loose])

    def remembered(self) -> dict[str, float]:
        old = [pair for pair in self.told.heat.items() if pair[0] not in self.cells]
        return dict(old[-MAX_OLD_CELLS:]) | self.cells

    def _note_cluster(self, cluster: Features, loose: Features, seen: Sequence[Sighting]) -> None:
        """`loose` is the part that no outline explains, and `seen` the same, nearest first."""
        cells = {(x, y) for x, y in (unproject(cluster.xy) // CELL_DEGREES).astype(int).tolist()}
        around = {
            f"{x + east},{y + north}"
            for (x, y), east, north in product(cells, (-1, 0, 1), (-1, 0, 1))
        }
        heard = [self.told.heat[cell] for cell in around if cell in self.told.heat]
        heard += [fire.miles for fire in self._fires_beside(cluster)]
        if seen:
            miles, hot = round(seen[0].from_place.distance_miles, 2), _trail_miles(seen)
            if news := self._news(miles, min(heard, default=None), hot):
                rows = self.survey.hotspots(loose, loose.take([]))
                told = [row for row in rows[1:] if row.distance_miles <= BESIDE_TRAIL_MILES]
                ground = frozenset[str | int]({*hot, *(f"{x},{y}" for x, y in cells)})
                self.changes.append(Change(news, rows[0], None, ground))
                others = (Change(news, row, None, _beside(row, hot)) for row in told)
                heard_of = {*self.told.hot_miles}
                self.changes += [one for one in others if not (one.marks and one.marks <= heard_of)]
                self.hot_miles |= hot
                heard.append(miles)
        self.cells |= {f"{x},{y}": min(heard) for x, y in sorted(cells)}

    def _fires_beside(self, cluster: Features) -> Iterator[Known]:
        box = box_of(cluster)
        yield from (one for one in self._out_of_sight if adjoin(one.box, box))
        if self.fires:
            for each in Target.of_features(cluster).contacts(self.fires, BESIDE_FIRE_MILES):
                yield self.last_heard[each.feature]

    @cached_property
    def _out_of_sight(self) -> list[Known]:
        in_range = {*map(id, self.last_heard)}
        return [one for one in self.known if id(one) not in in_range]

    def _news(self, miles: float, was_miles: float | None, hot_miles: set[int]) -> News | None:
        if was_miles is None:
            return News.NEW
        told = [span for fire in self.known for span in fire.crossings]
        told += [(mile, mile) for mile in self.told.hot_miles]
        if any(_reaches_past((mile, mile), told) for mile in hot_miles):
            return News.ON_THE_TRAIL
        return News.CLOSER if self.is_closer(miles, was_miles) else None


def _beside(row: HotspotCluster, hot_miles: set[int]) -> frozenset[int]:
    start, end = row.from_mile or row.nearest_mile or 0, row.to_mile or row.nearest_mile or 0
    return frozenset(mile for mile in hot_miles if round(start) <= mile <= round(end))


def _trail_miles(seen: Iterable[Sighting]) -> set[int]:
    beside = (each.from_trail for each in seen if each.from_trail)
    return {
        round(one.mile)
        for one in beside
        if one.mile is not None and one.distance_miles <= BESIDE_TRAIL_MILES
    }


def _red_flags(
    told: dict[str, datetime], zones: Features[RedFlagProperties], survey: Survey, now: datetime
) -> tuple[list[RedFlag], dict[str, datetime]]:
    """A warning is reissued under a new id every few hours, so it is known by zone and time."""
    flags, flagged = [], dict(told)
    touching = survey.around.target.contacts(zones, TOUCHING_MILES) if zones else []
    for row in sorted(
        (zones.properties[one.feature] for one in touching), key=lambda r: r["endsAt"]
    ):
        starts, ends = (datetime.fromtimestamp(at, UTC) for at in (row["startsAt"], row["endsAt"]))
        until = flagged.get(row["zone"])
        if until is None or max(starts, now) >= until or ends >= until + FLAG_LONGER_BY:
            flags.append(RedFlag(starts if starts > now else None, ends))
            flagged[row["zone"]] = ends
    return list(dict.fromkeys(flags)), flagged
