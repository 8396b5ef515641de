"""Waiting for a closure's order to end."""

from datetime import date

import pytest

from infra.aws.notices import NoticeBoard
from tests.hazards.made import box, record
from trailtext.sources import notices

pytestmark = pytest.mark.long

ENDED = "is no longer listed as in force, but the area may still be closed or dangerous"


def order(name, number, south=10, north=20):
    fields = {"ClosureOrderName": name, "ClosureOrderNumber": number, "ClosureStatus": "Active"}
    return record(box(-2, south, 2, north), **fields)


ELM, FAR = order("Elm Closure", "1"), order("Fir Closure", "2", 55, 58)


def test_only_a_sound_feed_that_goes_on_lacking_it_ends_an_order(open_country):
    country = open_country(closures=[ELM, FAR])
    assert "no closure order" in country.text("text me when the closure at 47.0, -122.0 ends")
    confirmation = country.text("text me when the closure at PCT mile 2315 is lifted")
    assert "waiting for Elm Closure to end" in confirmation

    country.closures = [FAR]
    assert country.check(1) == ""
    country.faults = {"closures": "http-500"}
    assert country.check(3) == ""
    assert country.check(6).startswith("Closures unavailable. Until that data is back")

    country.faults, country.closures = {}, [order("Elm Closure", "1a"), FAR]  # reissued
    assert country.check(7) == ""
    country.closures = [order("Elm Area Closure", "3", 12, 16), FAR]
    assert country.check(8) == ""
    replaced = country.check(9)
    assert f"Elm Closure {ENDED}" in replaced
    assert "is inside a closure: PCT mi 2312-2316 (USFS order). Watch 1 is still on." in replaced

    country.closures = [FAR]
    assert country.check(10) == ""
    last = country.check(11)
    assert f"Elm Area Closure {ENDED}" in last
    assert last.endswith("Watch 1 is off.")
    assert "open" not in confirmation + replaced + last
    assert "no watches" in country.text("watches")


def test_an_operators_notice_ends_when_it_is_taken_down_and_not_when_the_list_is_lost(open_country):
    country = open_country(closures=[FAR])
    stack = country.stack
    board = NoticeBoard(stack.table, stack.bucket, country.now)
    ground = board.ground_at("PCT miles 2310-2312", None)
    posted = board.add(ground, title="Slide Closure", source="RD", last_day=date(2026, 9, 1))
    assert "Slide Closure to end" in country.text("text me when PCT mile 2311 reopens")
    stored = stack.bucket.get(notices.KEY)
    stack.bucket.delete(notices.KEY)
    assert country.check(1) + country.check(2.5) == ""
    stack.bucket.put(notices.KEY, stored.body)
    board.end(posted.number)
    assert country.check(3) == ""
    assert f"Slide Closure {ENDED}" in country.check(4)
