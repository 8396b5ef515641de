"""From a run of fetches to the `change` of a fire."""

import gzip
import json
from datetime import datetime, timedelta

import numpy as np
import pytest
import shapely

from infra.local.scenes.files import BadScene
from infra.local.scenes.scene import load_scene
from infra.local.server import HttpResponse
from tests.hazards.made import (
    NOW,
    along,
    at,
    box,
    north_trail,
    perimeter,
    point,
    polygon,
    ring,
    spot,
)
from trailtext.clock import Deadline
from trailtext.hazards.readings import Readings
from trailtext.hazards.search import report
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources import fire_history
from trailtext.sources.fire_history import FireHistory
from trailtext.sources.snapshots import Snapshot, history_key
from trailtext.sources.wfigs import PERIMETERS, read_fires

SMALL, LARGE, LARGER = box(1, 6, 3, 8), box(1, 5, 3, 8), box(1, 3, 3, 8)
QUESTION = ("hazards_near", {"location": "47.428, -121.4135"})


def elk(shape, **fields):
    return perimeter("Elk", shape, **fields)


def hours_ago(hours):
    return f"{NOW - timedelta(hours=hours):%Y-%m-%dT%H:%MZ}"


def fetched(feed_by_hours_ago, seconds_each=60):
    """The history, and the last snapshot's features."""
    history = FireHistory()
    for hours, records in feed_by_hours_ago.items():
        fires = read_fires("", records if isinstance(records, list) else [records]).features
        now_s = int(NOW.timestamp() - hours * 3600)
        history, fires = history.after(fires, now_s, Deadline.after(seconds_each))
        history = FireHistory.model_validate_json(history.model_dump_json())
    return history, fires


def fires_told(feed_by_hours_ago, area=None):
    readings = Readings({PERIMETERS: Snapshot(fetched(feed_by_hours_ago)[1], NOW, False)}, {}, NOW)
    around = Surroundings(area or spot(*at(2, 0)), 50)
    return {fire["name"]: fire for fire in report(readings, around, 8).to_json()["fires"]}


def change_of(feed_by_hours_ago, area=None, name="Elk"):
    return fires_told(feed_by_hours_ago, area)[name].get("change")


def test_growth_is_told_by_when_it_was_seen_whatever_date_the_publisher_gives():
    dated = {"poly_PolygonDateTime": 1_700_000_000_000}
    assert change_of({24: elk(SMALL, **dated), 0: elk(LARGE, **dated)}) == {
        "since": hours_ago(24),
        "until": hours_ago(0),
        "acres": pytest.approx(1280, rel=0.002),
        "closerMiles": pytest.approx(1, abs=0.01),
        "toward": "S",
    }


@pytest.mark.parametrize(
    ("feed", "since", "until", "closer_miles"),
    [
        ({50: SMALL, 20: LARGE, 0: LARGER}, 20, 0, 2),
        ({27: SMALL, 3: LARGE, 0: LARGER}, 27, 0, 3),
        ({90: SMALL, 2: SMALL, 1: LARGE, 0: LARGER}, 24, 0, 3),
        ({2: SMALL, 0: LARGE}, 2, 0, 1),
        ({54: SMALL, 30: LARGE, 0: LARGE}, 54, 30, 1),
        ({24: SMALL, 12: None, 0: LARGE}, 24, 0, 1),
        ({24: SMALL, 12: point(2, 7), 0: LARGE}, 24, 0, 1),
    ],
    ids=["later", "earlier", "held throughout", "young", "not since", "unlisted", "no outline"],
)
def test_it_is_against_the_outline_held_nearest_a_day_before(feed, since, until, closer_miles):
    change = change_of({hours: elk(shape) if shape else [] for hours, shape in feed.items()})
    assert (change["since"], change["until"]) == (hours_ago(since), hours_ago(until))
    assert change["closerMiles"] == pytest.approx(closer_miles, abs=0.01)


def test_closer_is_to_the_place_asked_about_and_is_never_negative():
    feed = {24: elk(box(4, 6, 6, 8)), 0: elk(box(2.5, 6, 6, 8))}
    assert change_of(feed, along(north_trail()))["closerMiles"] == pytest.approx(1.5, abs=0.01)
    assert change_of(feed, spot(*at(9, 7)))["closerMiles"] == 0
    shrunk = change_of({24: elk(LARGER), 0: elk(SMALL)})
    assert (shrunk["acres"], shrunk["closerMiles"], shrunk.get("toward")) == (0, 0, None)


def test_an_outline_that_is_moved_comes_closer_and_gains_nothing():
    change = change_of({24: elk(SMALL), 0: elk(box(1, 4.5, 3, 6.4))})
    assert (change["acres"], change["closerMiles"]) == (0, pytest.approx(1.5, abs=0.01))


def test_growth_on_every_side_has_no_direction():
    assert "toward" not in change_of({24: elk(SMALL), 0: elk(box(0, 5, 4, 9))})


@pytest.mark.parametrize(("published", "acres"), [(3850, 1290), (9000, 1280), (2560, 1280)])
def test_published_acres_are_taken_only_if_the_shapes_bear_them_out(published, acres):
    feed = {24: elk(SMALL, poly_GISAcres=2560), 0: elk(LARGE, poly_GISAcres=published)}
    assert change_of(feed)["acres"] == pytest.approx(acres, abs=3)


def test_one_outline_gives_no_change_and_says_how_long_it_has_stood():
    assert not {"change", "unchangedSince"} & fires_told({0: elk(SMALL)})["Elk"].keys()
    fire = fires_told({30: elk(SMALL), 0: elk(SMALL, poly_GISAcres=9)})["Elk"]
    assert (fire.get("change"), fire["unchangedSince"]) == (None, hours_ago(30))


def test_simplifying_an_outline_is_no_change():
    angles = np.linspace(0, 2 * np.pi, 900)
    radii = 0.02 + np.random.default_rng(1).normal(0, 0.0001, 900).cumsum()
    edge = np.stack([np.cos(angles), np.sin(angles)], 1) * radii[:, None] + at(2, 7)
    whole = shapely.Polygon(edge).buffer(0)
    fine, coarse = (elk(one.__geo_interface__) for one in (whole, whole.simplify(0.0005)))
    for first, second in ((fine, coarse), (coarse, fine)):
        assert fires_told({24: first, 0: second})["Elk"]["unchangedSince"] == hours_ago(24)


def test_a_fire_is_known_by_any_of_its_ids_and_never_by_its_name():
    before = elk(SMALL, UniqueFireIdentifier="2026-1")
    renamed = perimeter("Moose", LARGE, UniqueFireIdentifier="2026-1")
    assert change_of({24: before, 0: renamed}, name="Moose")["toward"] == "S"
    assert change_of({24: before, 0: elk(LARGE, IrwinID="other")}) is None


def test_a_fire_that_is_joined_is_not_growth_and_a_complex_hides_none():
    joined = {24: [elk(SMALL), perimeter("Fox", box(1, 3, 3, 5))], 0: elk(LARGER)}
    change = change_of(joined)
    assert (change["acres"], change["closerMiles"]) == pytest.approx((1280, 3), rel=0.005)
    both = perimeter("Both", LARGE, IncidentTypeCategory="CX")
    member = change_of({24: [elk(SMALL), both], 0: [elk(LARGE), both]})
    assert member["acres"] == pytest.approx(1280, rel=0.005)


@pytest.mark.parametrize(
    "earlier",
    [
        polygon([at(1, 6), at(3, 8), at(3, 6), at(1, 8), at(1, 6)]),
        polygon([at(2, 6)] * 4),
        {"type": "MultiPolygon", "coordinates": [[ring(1, 6, 3, 7.5)], [ring(1, 7, 3, 8)]]},
    ],
    ids=["crossed", "collapsed", "overlapping"],
)
def test_an_invalid_outline_is_compared_all_the_same(earlier):
    assert change_of({24: elk(earlier), 0: elk(LARGER)})["closerMiles"] == pytest.approx(3, 0.03)


def test_growth_across_the_antimeridian():
    origin = (179.99, 52.0)
    feed = {24: elk(box(-1, 0, 0, 1, origin=origin)), 0: elk(box(-1, 0, 2, 1, origin=origin))}
    change = fetched(feed)[1].properties[0]["change"]
    assert (change["acres"], change["toward"]) == (pytest.approx(1280, rel=0.005), "E")


def ages_kept(history):
    (fire,) = history.fires
    return [(NOW.timestamp() - one.last_seen_s) / 3600 for one in fire.outlines]


def test_outlines_are_kept_for_two_weeks_one_an_hour_and_within_a_size(monkeypatch):
    def growing(*ages):
        return {hours: elk(box(1, 6 - step, 3, 8)) for step, hours in enumerate(ages)}

    assert ages_kept(fetched(growing(340, 330, 0))[0]) == [330, 0]
    assert fetched({340: elk(SMALL), 0: []})[0].fires == []
    assert ages_kept(fetched(growing(2, 1.75, 1.5, 1.25, 1, 0.75, 0))[0]) == [2, 1.25, 0.75, 0]
    monkeypatch.setattr(fire_history, "MAX_BYTES", 500)
    assert ages_kept(fetched(growing(96, 72, 48, 24, 0))[0]) == [24, 0]


def test_a_fetch_with_no_time_to_spare_leaves_the_comparison_to_the_next():
    history, _ = fetched({24: elk(SMALL)})
    fires, now_s = read_fires("", [elk(LARGE)]).features, int(NOW.timestamp())
    hurried, told = history.after(fires, now_s, Deadline.after(0))
    assert (hurried, told.properties) == (history, fires.properties)
    assert "change" in hurried.after(fires, now_s + 600, Deadline.after(60))[1].properties[0]


@pytest.mark.parametrize(
    ("fire", "acres"), [("flat_2023", [3475, 2508, 4551]), ("davis_2023", [806, 3938])]
)
def test_real_fires_day_by_day(shared_data, fire, acres):
    history, gains = FireHistory(), []
    for path in sorted((shared_data / "fires" / fire).iterdir()):
        fires = read_fires("", json.loads(gzip.decompress(path.read_bytes()))["features"]).features
        read_at = datetime.fromisoformat(path.name.partition(".")[0])
        history, fires = history.after(fires, int(read_at.timestamp()), Deadline.after(60))
        gains += [row["change"]["acres"] for row in fires.properties if "change" in row]
    assert gains == acres


def alder(stack):
    return stack.call(QUESTION)[0].outcome.result["fires"][0]


def test_the_demos_history_goes_through_the_refresh_and_a_question_never_reads_it(demo):
    change = alder(demo)["change"]
    assert (change["since"], change["until"]) == (hours_ago(32), hours_ago(8))
    assert (change["toward"], change["closerMiles"] > 0.25) == ("SW", True)
    paths = []
    demo.aws.intercept = lambda call, proceed: paths.append(call.request.path) or proceed()
    assert alder(demo)["change"] == change
    assert paths
    assert not [path for path in paths if "history" in path]


@pytest.mark.parametrize(
    ("fault", "has_change"), [("garbled", False), ("GET", False), ("PUT", True)]
)
def test_a_history_that_fails_harms_nothing_else(demo, fault, has_change):
    key = history_key(PERIMETERS)
    if fault == "garbled":
        demo.bucket.put(key, b'{"fir')
    demo.aws.intercept = lambda call, proceed: (
        HttpResponse(403)
        if call.request.path.endswith(key) and call.request.method == fault
        else proceed()
    )
    fire = alder(demo)
    assert (fire["name"], "change" in fire) == ("Alder", has_change)
    demo.aws.intercept = lambda call, proceed: proceed()
    demo.set_now(NOW + timedelta(minutes=21))
    assert ("change" in alder(demo)) == (fault != "garbled")


def write_scene(folder, now, history):
    for name, shape in {"small": SMALL, "large": LARGE, "bad": point(999, 0) | {"type": 1}}.items():
        (folder / name).write_text(json.dumps({"features": [elk(shape)]}))
    scene = {"label": "T", "now": now, "perimeters": "large", "perimeterHistory": history}
    (folder / "scene.json").write_text(json.dumps(scene))
    return folder / "scene.json"


def test_a_scenes_history_is_taken_in_order_of_time_past_a_day_that_failed(tmp_path, open_stack):
    history = {hours_ago(2): "large", hours_ago(12): "bad", hours_ago(25): "small"}
    stack = open_stack(load_scene(write_scene(tmp_path, hours_ago(0), history)))
    (step,) = stack.call(("hazards_near", {"location": "47, -121"}))
    change = step.outcome.result["fires"][0]["change"]
    assert (change["since"], change["until"]) == (hours_ago(25), hours_ago(2))


def test_a_scenes_history_cannot_lie_in_its_future(tmp_path):
    with pytest.raises(BadScene, match="perimeterHistory: should have no time after"):
        load_scene(write_scene(tmp_path, hours_ago(1), {hours_ago(0): "small"}))
