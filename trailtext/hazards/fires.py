"""One list of fires from every feed of outlines and of reports."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import cast

from layers_store.features import Features
from trailtext.geo.nearest import Target
from trailtext.sources.properties import UNNAMED, FireProperties
from trailtext.sources.shapes import gathered

SAME_FIRE_MILES = 1.0  # two dispatch centres may each report one fire, under one name
_REPORTED = ("name", "kind", "partOf", "acres", "percentContained", "discoveredAt", "reportedAt")


@lru_cache(maxsize=1)  # each entry keeps a snapshot of the nation's outlines alive
def known_fires(
    perimeters: tuple[Features[FireProperties], ...],
    incidents: tuple[Features[FireProperties], ...],
) -> Features[FireProperties]:
    """Each outline with its latest report, and a point for each fire that has no outline."""
    outlines, reports = gathered(perimeters), gathered(incidents)
    every = [*outlines.properties, *reports.properties]

    def shape(index: int) -> Features:
        in_reports = index - len(outlines)
        return outlines.take([index]) if in_reports < 0 else reports.take([in_reports])

    rows = list(every)
    with_id: dict[str, int] = {}
    named: dict[tuple[str, str], list[int]] = defaultdict(list)
    kept = []
    for index, row in enumerate(every):
        namesakes = named[row["name"].casefold(), row["kind"]]
        same = next((with_id[key] for key in row["ids"] if key in with_id), None)
        is_report = index >= len(outlines)
        may_repeat = is_report and namesakes and row["name"] != UNNAMED
        if is_report and same is not None:
            rows[same] = _updated(rows[same], row)
        elif not (may_repeat and _is_beside(shape(index), [*map(shape, namesakes)])):
            kept.append(index)
            with_id |= dict.fromkeys(row["ids"], index)
            namesakes.append(index)
    points = reports.take([index - len(outlines) for index in kept[len(outlines) :]])
    return replace(gathered([outlines, points]), properties=[rows[index] for index in kept])


def acres_of(fire: FireProperties) -> float | None:
    return fire.get("acres") or fire.get("mappedAcres")


def _updated(fire: FireProperties, report: FireProperties) -> FireProperties:
    """The newer of the two has the last word on whatever it knows."""
    known = {name: value for name, value in report.items() if value not in (None, UNNAMED)}
    facts = cast(FireProperties, {name: known[name] for name in _REPORTED if name in known})
    if report.get("reportedAt", 0) >= fire.get("reportedAt", 0):
        return fire | facts
    return facts | fire


def _is_beside(report: Features, namesakes: list[Features]) -> bool:
    """If so, a report with an id of its own is of a fire that is already listed."""
    return bool(Target.of_features(report).contacts(gathered(namesakes), SAME_FIRE_MILES))
