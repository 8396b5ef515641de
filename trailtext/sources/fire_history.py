"""Each fire's earlier outlines, and how the present one differs from that of a day before.

Times are those of our own fetches, since a publisher may change an outline and not its date. Only
a fetch opens the history. What a question needs of it goes into the snapshot, with the fire.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from shapely.errors import GEOSException

from layers_store.features import Features, GeometryKind
from layers_store.packing import pack_as_text, unpack_text
from trailtext.clock import Deadline
from trailtext.domain.compass import compass_point
from trailtext.geo.digests import digests
from trailtext.geo.growth import Comparison, Growth
from trailtext.geo.simplifying import simplified
from trailtext.sources.properties import ChangeProperties, FireKind, FireProperties
from trailtext.sources.upstream import Upstream
from trailtext.storage import Bucket, Record

KEPT_FOR_S = timedelta(days=14).total_seconds()
COMPARED_OVER_S = 24 * 3600
ONE_KEPT_EVERY_S = 3600  # of a fire whose outline keeps changing
MAX_BYTES = 16_000_000  # of all the shapes; the outlines last seen longest ago go first
KEPT_TO_WITHIN_M = 15
REDRAWN_WITHIN_M = 75  # with the same published area, an edge that moves less was only simplified
SLIVER_RADIUS_M = 20
AREA_NOISE = 0.03  # how much of an outline's area simplifying it can add or take
SHARE_OF_TIME = 0.25  # of what the fetch has left. Fires that are not reached wait for the next

logger = logging.getLogger(__name__)


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Outline(_Part):
    first_seen_s: int
    last_seen_s: int
    mapped_acres: float | None  # as published
    box: tuple[int, int, int, int]  # as `Features.boxes`
    shape: str  # simplified and packed

    def time_nearest(self, moment_s: int) -> int:
        """Of those at which the feed held it."""
        return min(max(moment_s, self.first_seen_s), self.last_seen_s)

    def may_meet(self, other: Self) -> bool:
        own, its = self.box, other.box
        return all(own[axis] <= its[axis + 2] and its[axis] <= own[axis + 2] for axis in (0, 1))


class Timeline(_Part):
    """One fire, known by its ids and never by its name."""

    ids: list[str]
    kind: FireKind
    outlines: list[Outline]  # oldest first; the rest of the fields are of the last
    digest: str = ""
    change: ChangeProperties | None = None

    def held_nearest(self, moment_s: int) -> Outline:
        return min(self.outlines, key=lambda one: abs(one.time_nearest(moment_s) - moment_s))


class FireHistory(Record):
    fires: list[Timeline] = Field(default=[])

    def after(
        self, fetched: Features[FireProperties], now_s: int, deadline: Deadline
    ) -> tuple[Self, Features[FireProperties]]:
        """The history with this fetch in it, and the fetched fires with what it says of them."""
        before = _since(self.fires, now_s - KEPT_FOR_S)
        before.sort(key=lambda fire: fire.outlines[-1].last_seen_s)
        with_id = {key: at for at, fire in enumerate(before) for key in fire.ids}
        unclaimed, listed, rows = dict(enumerate(before)), [], list(fetched.properties)
        for index, (row, digest) in enumerate(zip(rows, digests(fetched), strict=True)):
            if fetched.kinds[index] != GeometryKind.POLYGON or not row["ids"]:
                continue
            at = next((with_id[key] for key in row["ids"] if with_id.get(key) in unclaimed), -1)
            known = unclaimed.get(at)
            if known and known.digest == digest:
                fire = _seen_again(known, now_s)
            elif deadline.passed:
                continue
            else:
                fire = _drawn(known, fetched.take([index]), now_s, before)
            unclaimed.pop(at, None)
            listed.append(fire.model_copy(update={"ids": row["ids"], "digest": digest}))
            rows[index] = row | {"firstSeenAt": fire.outlines[-1].first_seen_s}
            if fire.change:
                rows[index]["change"] = fire.change
        fires = _within_bounds([*unclaimed.values(), *listed])
        return type(self)(fires=fires), replace(fetched, properties=rows)


def with_history(
    fetched: Features[FireProperties],
    upstream: Upstream,
    bucket: Bucket,
    key: str,
    put: Callable[[str, bytes], object],
) -> Features[FireProperties]:
    """The fetched fires, whatever becomes of the history. One that is unreadable starts again."""
    deadline = Deadline.after(upstream.http.deadline.remaining_s * SHARE_OF_TIME)
    try:
        blob = bucket.get(key)
        history, fetched = _opened(blob and blob.body).after(
            fetched, int(upstream.now.timestamp()), deadline
        )
        put(key, history.model_dump_json().encode())
    except Exception:  # nothing that goes wrong here is worth a hiker's not hearing of a fire
        logger.warning("The history of outlines could not be kept", exc_info=True)
    return fetched


def _opened(body: bytes | None) -> FireHistory:
    try:
        return FireHistory.model_validate_json(body or b"{}")
    except ValidationError:
        logger.warning("The history of outlines is unreadable")
        return FireHistory()


def _seen_again(fire: Timeline, now_s: int) -> Timeline:
    *earlier, last = fire.outlines
    last = last.model_copy(update={"last_seen_s": now_s})
    return fire.model_copy(update={"outlines": [*earlier, last]})


def _drawn(
    known: Timeline | None, fire: Features[FireProperties], now_s: int, every: Sequence[Timeline]
) -> Timeline:
    """With vertices that are not those last seen."""
    (row,) = fire.properties
    shape: Features = simplified(fire, KEPT_TO_WITHIN_M)
    outline = Outline(
        first_seen_s=now_s,
        last_seen_s=now_s,
        mapped_acres=row.get("mappedAcres"),
        box=shape.boxes[0].tolist(),
        shape=pack_as_text(replace(shape, properties=[{}])),
    )
    try:
        if known:
            return _followed_by(outline, known, [one for one in every if one is not known])
    except (GEOSException, ValueError):
        logger.warning("An outline could not be compared", exc_info=True)
    return Timeline(ids=row["ids"], kind=row["kind"], outlines=[outline])


def _followed_by(outline: Outline, fire: Timeline, others: Sequence[Timeline]) -> Timeline:
    *older, last = fire.outlines
    now_s, shape = outline.first_seen_s, unpack_text(outline.shape)
    is_remeasured = outline.mapped_acres != last.mapped_acres
    if not is_remeasured and Comparison(unpack_text(last.shape), shape).is_same(REDRAWN_WITHIN_M):
        return _seen_again(fire, now_s)
    earlier = fire.held_nearest(now_s - COMPARED_OVER_S)
    since_s = earlier.time_nearest(now_s - COMPARED_OVER_S)
    neighbours = [*_held_then(others, since_s, outline)]
    growth = Comparison(unpack_text(earlier.shape), shape).growth(neighbours, SLIVER_RADIUS_M)
    degrees = growth.bearing_degrees
    change = ChangeProperties(
        since=since_s,
        earlier=earlier.shape,
        acres=round(_acres_gained(growth, earlier.mapped_acres, outline.mapped_acres)),
        newGround=pack_as_text(growth.new_ground) if growth.new_ground else None,
        toward=None if degrees is None else compass_point(degrees),
    )
    was_brief = older and now_s - older[-1].last_seen_s < ONE_KEPT_EVERY_S
    outlines = [*older, *([] if was_brief else [last]), outline]
    return fire.model_copy(update={"outlines": outlines, "change": change})


def _acres_gained(growth: Growth, was_acres: float | None, acres: float | None) -> float:
    """The publisher measured every vertex, so its figures are taken if the shapes bear them out."""
    if was_acres and acres and acres != was_acres:
        gained = max(acres - was_acres, 0)
        if abs(gained - growth.acres) <= AREA_NOISE * acres:
            return gained
    return growth.acres if growth.new_ground else 0


def _held_then(others: Sequence[Timeline], moment_s: int, near: Outline) -> Iterator[Features]:
    """A complex is left out, since its outline holds its members' own ground."""
    for fire in others:
        if fire.kind != "complex" and fire.outlines[0].first_seen_s <= moment_s:
            outline = fire.held_nearest(moment_s)
            if outline.may_meet(near):
                yield unpack_text(outline.shape)


def _since(fires: Sequence[Timeline], moment_s: float) -> list[Timeline]:
    """Without the outlines last seen by then, and the fires that have no other."""
    return [
        fire.model_copy(update={"outlines": outlines})
        for fire in fires
        if (outlines := [one for one in fire.outlines if one.last_seen_s > moment_s])
    ]


def _within_bounds(fires: list[Timeline]) -> list[Timeline]:
    changes = (fire.change for fire in fires if fire.change)
    size = sum(len(one["earlier"]) + len(one["newGround"] or "") for one in changes)
    outlines = (one for fire in fires for one in fire.outlines)
    for outline in sorted(outlines, key=lambda one: -one.last_seen_s):
        size += len(outline.shape)
        if size > MAX_BYTES:
            return _since(fires, outline.last_seen_s)
    return fires
