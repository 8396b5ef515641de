"""One list of fires from every feed of outlines and of reports."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from typing import Literal

import numpy as np

from layers_store.features import Features, GeometryKind
from trailtext.geo.nearest import Target
from trailtext.sources.fire_lists import as_one_feature, known
from trailtext.sources.properties import UNNAMED, FireProperties
from trailtext.sources.shapes import gathered

SAME_FIRE_MILES = 1.0  # two dispatch centres may each report one fire, under one name
_REPORTED = (
    *("name", "kind", "partOf", "acres", "percentContained", "stage"),
    *("discoveredAt", "reportedAt"),
)


@lru_cache(maxsize=1)  # each entry keeps a snapshot of the nation's outlines alive
def known_fires(
    perimeters: tuple[Features[FireProperties], ...],
    incidents: tuple[Features[FireProperties], ...],
) -> Features[FireProperties]:
    """Each outline with its latest report, and a point for each fire that has no outline."""
    outlines, reports = gathered(_best(perimeters)), gathered(incidents)
    every = [*outlines.properties, *reports.properties]

    def shape(index: int) -> Features:
        in_reports = index - len(outlines)
        return outlines.take([index]) if in_reports < 0 else reports.take([in_reports])

    rows = list(every)
    with_id: dict[str, int] = {}
    named: dict[tuple[str, str, bool], list[int]] = defaultdict(list)
    kept = []
    for index, row in enumerate(every):
        namesakes = named[row["name"].casefold(), row["kind"], _is_canadian(row)]
        same = next((with_id[key] for key in row["ids"] if key in with_id), None)
        is_report = index >= len(outlines)
        may_repeat = is_report and namesakes and row["name"] != UNNAMED
        if is_report and same is not None:
            rows[same] = _updated(rows[same], row)
            continue
        with_id |= dict.fromkeys(row["ids"], index)
        if not (may_repeat and _is_beside(shape(index), [*map(shape, namesakes)])):
            kept.append(index)
            namesakes.append(index)
    points = reports.take([index - len(outlines) for index in kept[len(outlines) :]])
    fires = replace(gathered([outlines, points]), properties=[rows[index] for index in kept])
    return _joined_at_the_border(fires)


def acres_of(fire: FireProperties) -> float | None:
    return fire.get("acres") or fire.get("mappedAcres")


def _best(perimeters: Sequence[Features[FireProperties]]) -> list[Features[FireProperties]]:
    """An estimate gives way to a survey of its fire. Heat beyond that is still told as hotspots."""
    is_estimate = [bool(one and one.properties[0].get("isEstimated")) for one in perimeters]
    surveyed = [one for one, skip in zip(perimeters, is_estimate, strict=True) if not skip]
    ids = {key for one in surveyed for row in one.properties for key in row["ids"]}

    def is_wanted(estimate: Features[FireProperties]) -> bool:
        (row,) = estimate.properties
        if row["name"] != UNNAMED:
            return ids.isdisjoint(row["ids"])
        return not any(_touches(estimate, one) for one in surveyed)

    return surveyed + [
        one.take([at for at in range(len(one)) if is_wanted(one.take([at]))])
        for one in compress(perimeters, is_estimate)
    ]


def _touches(outline: Features, others: Features) -> bool:
    if not others:
        return False
    (box,), boxes = outline.boxes, others.boxes
    boxed = np.flatnonzero(((boxes[:, :2] <= box[2:]) & (boxes[:, 2:] >= box[:2])).all(1))
    return bool(len(boxed) and Target.of_features(outline).contacts(others.take(boxed), 0.01))


def _is_canadian(fire: FireProperties) -> bool:
    return "number" in fire


def _joined_at_the_border(fires: Features[FireProperties]) -> Features[FireProperties]:
    """Each country lists its own side of a fire that crosses, under the one name."""
    rows = fires.properties
    canadian = {row["name"].casefold(): at for at, row in enumerate(rows) if _is_canadian(row)}
    joined, gone = [], set[int]()
    for at, row in enumerate(rows if canadian else ()):
        twin = None if _is_canadian(row) else canadian.get(row["name"].casefold())
        if twin is None or twin in gone or not _is_beside(fires.take([at]), [fires.take([twin])]):
            continue
        gone |= {at, twin}
        outlines = [side for side in (at, twin) if fires.kinds[side] == GeometryKind.POLYGON]
        shape = as_one_feature(fires.take(outlines or [at]))
        joined.append(replace(shape, properties=[_of_both_sides(row, rows[twin])]))
    if not joined:
        return fires
    return gathered([fires.take([at for at in range(len(fires)) if at not in gone]), *joined])


def _of_both_sides(us: FireProperties, canada: FireProperties) -> FireProperties:
    """Neither side's containment or growth is the whole fire's, but out of control it may be."""

    def oldest(key: Literal["mappedAt", "reportedAt", "discoveredAt"]) -> int | None:
        return min((side[key] for side in (us, canada) if key in side), default=None)

    return known(
        {
            **{key: canada.get(key) for key in ("name", "kind", "number", "isEstimated")},
            "ids": [*us["ids"], *canada["ids"]],
            "acres": max(acres_of(us) or 0, acres_of(canada) or 0) or None,  # one may count both
            "stage": "out of control" if canada.get("stage") == "out of control" else None,
            "mappedAt": oldest("mappedAt"),
            "reportedAt": oldest("reportedAt"),
            "discoveredAt": oldest("discoveredAt"),
        }
    )


def _updated(fire: FireProperties, report: FireProperties) -> FireProperties:
    """The newer of the two has the last word on whatever it knows, unless it is second-hand."""
    facts = known({name: report.get(name) for name in _REPORTED if report.get(name) != UNNAMED})
    if not report.get("isRelayed") and report.get("reportedAt", 0) >= fire.get("reportedAt", 0):
        return fire | facts
    return facts | fire


def _is_beside(report: Features, namesakes: list[Features]) -> bool:
    """If so, a report with an id of its own is of a fire that is already listed."""
    return bool(Target.of_features(report).contacts(gathered(namesakes), SAME_FIRE_MILES))
