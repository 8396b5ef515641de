"""Texts from hikers on other long trails than the first, and the feeds behind them."""

from itertools import count

import pytest

from functions import _sources
from infra.local.scenes.scene import load_scene
from infra.local.stack import LocalStack
from tests.trails.lines import TRAILS, at_mile, line_of, write_trails_scene
from trailtext.brains.rules.understanding import understand
from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.locate.positions import find_trail_mile
from trailtext.sources import cdt_closures
from trailtext.sources.long_trails import TRAIL_FEEDS
from trailtext.sources.refresh import refresh_lines
from trailtext.tools.searches import stretch_ahead
from trailtext.trails.catalogue import trail_named_in

SENDERS = (f"+1206555{number}" for number in count(2000))
SHARED_TREAD = "{1:.4f}, {0:.4f}".format(*at_mile(line_of("ct"), 170))


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    scene = load_scene(write_trails_scene(tmp_path_factory.mktemp("trails")))
    with LocalStack(scene, {"TRAILTEXT_REGIONS": "us"}) as running:
        yield running


def last_reply(stack, *texts):
    sender = next(SENDERS)
    return [" ".join(stack.text(text, sender).replies) for text in texts][-1]


def asked_since(stack, before):
    return [one.path for one in stack.upstreams.requests[before:]]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("im hiking the at", "at"),
        ("AT mile 500", "at"),
        ("ct mm 170", "ct"),
        ("fires on wonderland", "wonderland"),
        ("the Great Divide Trail", "gdt"),
        ("fires AT stevens pass", None),
        ("IM AT 2440", None),
        ("weather in Kent CT 06757", None),
        ("Kent, CT 41.72,-73.47", None),
        ("fires in the John Muir Wilderness", None),
        ("the Appalachian Mountains", None),
        ("camped on Wonderland Lake", None),
    ],
)
def test_a_name_that_other_things_have_is_a_trails_only_where_it_must_be(text, key):
    assert trail_named_in(text) is TRAILS.get(key)


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("pnt webo mile 40", "westbound"),
        ("heading east on the PNT", "eastbound"),
        ("heading east from PCT mile 2400", None),
        ("TRT counter-clockwise", "counterclockwise"),
        ("wonderland cw mile 3", "clockwise"),
        ("im hiking the jmt sobo", "sobo"),
        ("im on the PNT westbound", "westbound"),
        ("met a CDT sobo hiker", None),
    ],
)
def test_directions_are_read(text, direction):
    assert understand(text).direction == direction


@pytest.mark.parametrize(
    ("key", "direction", "miles"),
    [
        ("jmt", "sobo", (40, 70)),
        ("jmt", "nobo", (10, 40)),
        ("ct", "westbound", (40, 70)),
        ("pnt", "eastbound", (10, 40)),
        ("pnt", "nobo", (10, 70)),
        ("trt", "counterclockwise", (10, 40)),
    ],
)
def test_ahead_is_the_way_that_the_trails_miles_run(key, direction, miles):
    assert stretch_ahead(TRAILS[key].name, 40, direction, 30) == miles


def test_a_text_before_the_schedule_does_not_ask_overpass_and_the_schedule_does(stack):
    before = len(stack.upstreams.requests)
    reply = last_reply(stack, "im hiking the colorado trail sobo", "mm 170 anything ahead")
    assert "Aspen Fire" in reply
    assert "crosses Colorado Trail about mi 17" in reply
    assert "mi ahead" in reply
    assert not [path for path in asked_since(stack, before) if "overpass" in path or "PCT" in path]

    before = len(stack.upstreams.requests)
    feeds = stack.router.invoke("refresh_feeds", {})["feeds"]
    assert {feeds[f"trail-{key}"]["status"] for key in ("cdt", "ct", "pnt", "gdt")} == {"ok"}
    asked = asked_since(stack, before)
    assert all("overpass" in path for path in asked[-3:])  # after every fire feed


def test_a_line_waits_for_the_next_run_when_time_is_short(stack, monkeypatch):
    monkeypatch.setenv("TRAILTEXT_TRAILS", "azt")
    before = len(stack.upstreams.requests)
    (status,) = refresh_lines(_sources.sources(Deadline.after(60)).snapshots).values()
    assert (status.reason, asked_since(stack, before)) == ("left for the next run", [])


def test_on_shared_tread_the_hikers_own_trail_gives_the_mile(stack):
    assert "CDT mi 1306" in last_reply(stack, f"{SHARED_TREAD} where am i")
    assert "Colorado Trail about mi 170" in last_reply(
        stack, "im on the CT", f"{SHARED_TREAD} where am i"
    )


def test_a_loop_wraps_at_mile_0(stack):
    reply = last_reply(stack, "wonderland clockwise mile 85 anything ahead")
    assert "crosses Wonderland about mi 5-8, 11mi ahead" in reply
    (step,) = stack.call(("trail_ahead", {"location": "Wonderland mile 85", "to": "mile 4"}))
    assert (step.result.places[0].direction, round(step.result.places[0].trail_miles)) == (
        "clockwise",
        10,
    )


def test_a_mile_on_a_trail_with_no_line_is_not_the_pcts(stack):
    reply = last_reply(stack, "im hiking the arizona trail", "mm 170 anything ahead")
    assert "Trail data unavailable" in reply
    assert "PCT" not in reply


def test_a_line_that_fails_its_checks_has_hazards_but_no_miles(stack):
    sender = next(SENDERS)
    whole, mile = (
        " ".join(stack.text(text, sender).replies)
        for text in ("fires along the tahoe rim trail", "mile 40 fires")
    )
    assert "Pinyon Fire crosses Tahoe Rim Trail" in whole
    assert "its miles are unknown" in whole
    assert " mi " not in whole
    assert "Trail data unavailable" in mile
    (step,) = stack.call(("hazards_along_trail", {"trailName": "TRT", "fromMile": 30}))
    assert step.outcome.status == "unavailable"


def test_a_kilometre_is_a_place_on_the_trail():
    (place,) = understand("great divide trail km 100 fires").places
    assert find_trail_mile(place.location).mile == pytest.approx(62.14, abs=0.01)


def test_a_trail_that_is_off_is_looked_up_with_its_miles_the_right_way(stack):
    (step,) = stack.call(("locate", {"location": "AT mile 20"}))
    assert step.place.point.lonlat == pytest.approx(at_mile(line_of("at"), 20), abs=1e-3)
    assert step.result.assumption == "Miles are unofficial, from Springer Mountain."


def test_a_trail_in_a_region_that_is_off_is_not_covered(stack):
    (step,) = stack.call(("hazards_along_trail", {"trailName": "GDT"}))
    assert step.outcome.status == "not_covered"


def test_the_cdts_closures_are_told_and_speak_for_no_other_trail(stack):
    cdt, other = stack.call(
        ("hazards_along_trail", {"trailName": "CDT", "fromMile": 1000, "toMile": 1100}),
        ("hazards_along_trail", {"trailName": "CT", "fromMile": 400}),
    )
    closure = next(one for one in cdt.result.closures if one.crossings)
    assert [(round(one.from_mile), round(one.to_mile)) for one in closure.crossings] == [
        (1012, 1017)
    ]
    assert closure.name == "CDT mile 1012"
    assert "closures" not in cdt.result.not_covered
    assert len({one.name for one in other.result.closures}) == 3
    assert "closures" in other.result.not_covered


@pytest.mark.parametrize("fault", ["http-500", "error-200", "garbage", "timeout"])
def test_a_source_that_fails_is_unavailable(stack, monkeypatch, fault):
    feeds = [TRAIL_FEEDS[TRAILS["ct"]], TRAIL_FEEDS[TRAILS["cdt"]], cdt_closures.CLOSURES]
    monkeypatch.setattr(
        stack.upstreams, "faults", dict.fromkeys(("osmTrails", "trail-cdt", "closures-cdt"), fault)
    )
    for feed in feeds:
        with pytest.raises(Unavailable):
            feed.fetch(_sources.sources(Deadline.after(0.3), is_patient=True).upstream)
