"""Work that is done once for each refresh saves time, and must never hide or invent heat."""

from dataclasses import replace
from datetime import timedelta

import pytest

from infra.local.server import HttpResponse
from tests.hazards.made import NOW, box, features, hotspots, polygon, ring
from trailtext.hazards import match as module
from trailtext.hazards.match import KEY, NO_MATCH, Match
from trailtext.sources.shapes import gathered

INSIDE, AT_THE_EDGE, OUTSIDE = (0, 7), (0, 5.8), (0, 4)
HEAT = hotspots(INSIDE, AT_THE_EDGE, OUTSIDE)
ELK, OTHER = box(-1, 6, 1, 8), box(9, 9, 12, 12)
QUESTION = ("hazards_near", {"location": "47.428, -121.4135"})


def finer(heat):
    return replace(heat, properties=[row | {"pixelMiles": 0.1} for row in heat.properties])


@pytest.mark.parametrize(
    ("heat", "outlines", "unexplained"),
    [
        (HEAT, [ELK, OTHER], [2]),
        (HEAT, [OTHER], [0, 1, 2]),
        (HEAT, [], [0, 1, 2]),
        (HEAT, [box(-1, 6.5, 1, 8), OTHER], [1, 2]),
        (HEAT, [box(-1, 3, 1, 8), OTHER], []),
        (HEAT, [polygon(ring(-1, 6, 1, 8), ring(-0.5, 6.5, 0.5, 7.5))], [0, 2]),
        (hotspots((0, 7.5), (0, 3), INSIDE), [ELK], [1]),
        (gathered([hotspots((0, 5.73)), finer(hotspots((0, 5.73)))]), [ELK], [1]),
    ],
    ids=["same", "dropped", "none", "shrunk", "grown", "holed", "newer heat", "smaller pixel"],
)
def test_an_earlier_match_gives_what_no_match_would(heat, outlines, unexplained):
    earlier = Match.of(gathered([HEAT, hotspots((0, 5.73))]), features(ELK, OTHER))
    for match in (Match.model_validate_json(earlier.model_dump_json()), NO_MATCH):
        assert match.beyond(heat, features(*outlines)).tolist() == unexplained


@pytest.fixture
def measured(monkeypatch):
    """How many outlines were measured, each time. The demo has too few hotspots to be matched."""
    counts, points_beside = [], module.points_beside

    def counting(polygons, *others):
        counts.append(len(polygons))
        return points_beside(polygons, *others)

    monkeypatch.setattr(module, "points_beside", counting)
    for reader in ("match", "readings"):
        monkeypatch.setattr(f"trailtext.hazards.{reader}.WORTH_STORING_FROM", 1)
    return counts


def heat_told(stack):
    return stack.call(QUESTION)[0].outcome.result["hotspots"]


def test_one_refresh_measures_for_every_question(demo, measured):
    unmatched = heat_told(demo)
    demo.router.invoke("refresh_feeds", {})
    assert len(measured) == 2
    module._held.clear()
    demo.set_now(NOW + timedelta(minutes=11))
    demo.router.invoke("refresh_feeds", {})
    watch = ("set_watch", {"kind": "fires", **QUESTION[1]})
    steps = demo.call(("retrieve_hotspot_layer", QUESTION[1]), watch)
    assert [step.outcome.status for step in steps] == ["queued", "ok"]
    assert (heat_told(demo), len(measured)) == (unmatched, 2)


@pytest.mark.parametrize("fault", ["garbled", "a later format", "refused"])
def test_a_match_that_cannot_be_read_changes_no_answer(demo, measured, fault):
    demo.router.invoke("refresh_feeds", {})
    expected = heat_told(demo)
    module._held.clear()
    if fault == "refused":
        demo.aws.intercept = lambda call, proceed: (
            HttpResponse(403) if call.request.path.endswith(KEY) else proceed()
        )
    else:
        demo.bucket.put(KEY, b'{"tri' if fault == "garbled" else b'{"version": 2}')
    assert (heat_told(demo), len(measured)) == (expected, 2)


def test_with_the_perimeters_down_the_heat_that_they_explained_is_told(demo, measured):
    def detections():
        return sum(cluster["count"] for cluster in heat_told(demo))

    demo.router.invoke("refresh_feeds", {})
    unexplained = detections()
    demo.bucket.delete_all("feeds/v1/perimeters")
    demo.upstreams.faults["perimeters"] = "garbage"
    demo.set_now(NOW + timedelta(minutes=11))
    assert detections() > unexplained
