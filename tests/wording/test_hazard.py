from dataclasses import replace
from datetime import date

import pytest

from tests.wording.results import BOUNDS, NOW, VOICE, closure, crossing_fire, fire, heat, hiker
from trailtext.domain.place import Region, Stretch
from trailtext.tools.places import NearPlace
from trailtext.wording.hazard import HazardWording
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

STRETCH = Stretch(name="", bounds=BOUNDS, trail="PCT", from_mile=2380, to_mile=2440)


def worded(hazard, view=None, **options):
    return HazardWording(view or hiker(), "PCT", **options).fact(hazard)


@pytest.mark.parametrize(
    ("mile", "direction", "expected"),
    [(2396, "nobo", "12mi ahead"), (2396, "sobo", "12mi behind"), (2420, "sobo", "9mi ahead")],
)
def test_miles_along_the_trail_follow_the_direction(mile, direction, expected):
    fact = worded(crossing_fire(), hiker(mile, direction))
    assert fact.text == (
        f"Alder Fire 6mi NE of you, crosses PCT mi 2408-2411, {expected} "
        "(1,200 acres, 10% contained, mapped 9h ago)."
    )
    assert fact.footnotes == (f"You: PCT mi {mile} {direction}.",)


@pytest.mark.parametrize(
    ("direction", "way"), [(None, ""), ("sobo", ", ahead"), ("nobo", ", behind")]
)
def test_a_fire_off_the_trail_has_only_one_distance(direction, way):
    walker = replace(hiker(direction=direction), looks_along=True)
    birch = fire("Birch", 11, bearing=None, nearest_mile=2392)
    fact = worded(birch, Viewpoint(STRETCH, VOICE), walker=walker)
    assert fact.brief == f"Birch Fire 11mi from PCT mi 2392{way} (mapped 9h ago)."


def test_what_is_far_off_the_trail_is_not_ahead():
    view = hiker(direction="nobo")
    assert "8mi NE of you, ahead" in worded(fire(miles=8, nearest_mile=2436), view).text
    assert "ahead" not in worded(fire(miles=38, nearest_mile=2436), view).text


@pytest.mark.parametrize(
    ("percent", "expected"),
    [(None, " containment unknown"), (0, " 0% contained"), (99.6, " 99% contained")],
)
def test_unknown_containment_is_not_zero(percent, expected):
    assert expected in worded(fire(percent_contained=percent)).full


def test_a_prescribed_burn_is_not_called_a_fire():
    assert worded(fire("Cedar RX", kind="prescribed")).text.startswith("Cedar prescribed burn 6mi")


def test_metric_leaves_trail_markers_alone():
    text = worded(crossing_fire(), hiker(voice=Voice(NOW, metric=True))).text
    assert text.startswith("Alder Fire 9.7km NE of you, crosses PCT mi 2408-2411 (486 ha")


@pytest.mark.parametrize(
    ("town_miles", "expected"),
    [
        (4, "near Index"),
        (19, "NE of Index"),
        (130, "near 47.9, -121.3"),
        (None, "near 47.9, -121.3"),
    ],
)
def test_a_fire_in_a_region_is_placed(town_miles, expected):
    town = town_miles and NearPlace(name="Index", distance_miles=town_miles, bearing="SW")
    fact = worded(
        fire(miles=0, bearing=None, position="47.9, -121.3"),
        Viewpoint(Region(name="Cascades", bounds=BOUNDS), VOICE),
        towns={"47.9, -121.3": town} if town else {},
    )
    assert fact.text.startswith(f"Alder Fire {expected} (")


def test_an_outline_with_no_acreage_is_still_an_outline():
    assert worded(fire(miles=0, acres=None, mapped_acres=None)).text == (
        "You are inside the Alder Fire perimeter (size unknown, 10% contained, mapped 9h ago)."
    )


def test_a_wide_fire_with_no_outline_may_be_closer_even_in_brief():
    assert worded(fire(no_outline=True)).brief.endswith("(reported 9h ago, edge may be closer).")


def test_hotspots_give_their_age():
    assert worded(heat(1.4)).text == (
        "Hotspots 1.4mi W of you, possible unmapped fire, seen 2h ago."
    )


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        (
            {"agency": "USFS", "first_day": date(2026, 8, 12), "last_day": date(2026, 9, 30)},
            " (USFS order from Aug 12 to Sep 30, may be extended)",
        ),
        ({"agency": "NPS"}, " (NPS order)"),
        ({}, ""),
    ],
)
def test_a_closure_can_give_its_agency_start_and_end(order, expected):
    fact = worded(closure(**order))
    assert fact.text == "Closed: PCT mi 2402-2425."
    assert fact.full == f"Closed: PCT mi 2402-2425{expected}."
