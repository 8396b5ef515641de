"""A new upload, and the watches and maps of the old route."""

from datetime import timedelta

import pytest

from tests.trails.made import gpx
from trailtext.state.watches import WatchStore
from trailtext.trails.route_files.course import read_course

pytestmark = pytest.mark.long

QUIET = [(-121.80, 47.55), (-121.80, 47.65)]  # over 5 miles from any of the demo's fires
THROUGH_ALDER = [(-121.30, 47.35), (-121.30, 47.55)]
BLACK_FOREST = [(8.0, 48.0), (8.1, 48.1)]


def upload(stack, points):
    stack.save_route(read_course(gpx(("", points)).encode()), stack.conversation_id())


def watch(stack, *locations, kind="fires"):
    radius = {"radiusMiles": 2} if kind == "fires" else {}
    for location in locations:
        (step,) = stack.call(("set_watch", {"kind": kind, "location": location, **radius}))
        assert step.outcome.status == "ok"


def alerts(stack, **later):
    stack.set_now(stack.table.clock() + timedelta(**later))
    return " ".join(one.text for one in stack.run_schedules())


def places(stack):
    return [one.task.place for one in WatchStore(stack.table).of(stack.conversation_id())]


def test_a_watch_moves_and_tells_once_what_is_near_the_new_line(demo):
    upload(demo, QUIET)
    demo.text("watch my route within 2 miles")
    assert alerts(demo, minutes=10) == ""
    upload(demo, THROUGH_ALDER)
    assert "Alder Fire crosses your route mi 7" in alerts(demo, minutes=10)
    upload(demo, THROUGH_ALDER)
    assert alerts(demo, minutes=10) == ""


def test_each_keeps_its_part_of_the_route_and_a_spot_beside_it_stays(demo):
    upload(demo, THROUGH_ALDER)
    watch(demo, "my route miles 1-3", "my route miles 10-13", "47.36, -121.301")
    watch(demo, "the end of my route", kind="weather")
    demo.text("watches")  # which lets them text
    upload(demo, QUIET)
    assert "your route mile 6.9" in alerts(demo, hours=16).replace(" mi ", " mile ")
    assert [(one.name, round(one.point.longitude, 1), one.trail) for one in places(demo)] == [
        ("your route miles 1-3", -121.8, "your route"),
        ("your route", -121.8, "your route"),
        ("47.3600, -121.3010", -121.3, None),
        ("your route mile 6.9", -121.8, None),
    ]


def test_one_that_cannot_move_ends_and_says_so(demo):
    upload(demo, QUIET)
    demo.text("watch my route")
    upload(demo, BLACK_FOREST)
    assert "Watch 1 cannot cover your new route and is now off" in alerts(demo, minutes=10)
    assert places(demo) == []


def test_a_map_of_the_old_route_is_not_redrawn(demo):
    upload(demo, QUIET)
    demo.text("map of my route")
    assert demo.text("zoom in").jpeg
    upload(demo, THROUGH_ALDER)
    refused = demo.text("zoom out")
    assert (refused.jpeg, "your old route" in refused.replies[0]) == (None, True)
    assert demo.text("MAP OF MY ROUTE").jpeg
    assert demo.text("zoom in").jpeg
