"""The answer, from feeds that are already read."""

from datetime import timedelta

import pytest
import shapely

from tests.hazards.made import (
    NOW,
    along,
    area_of,
    at,
    box,
    hotspots,
    incident,
    line,
    ms,
    north_trail,
    perimeter,
    point,
    record,
    spot,
)
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.hazards.readings import Readings
from trailtext.hazards.search import report
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources.closures import CLOSURES, read_closures
from trailtext.sources.firms import ALASKA_HOTSPOTS, HOTSPOTS
from trailtext.sources.snapshots import Snapshot
from trailtext.sources.wfigs import INCIDENTS, PERIMETERS, read_fires

HOUR = timedelta(hours=1)


def answer(area=None, *, fires=(), reports=(), heat=None, closed=(), down=(), max_rows=8):
    read = {
        PERIMETERS: read_fires("", fires),
        INCIDENTS: read_fires("", reports),
        HOTSPOTS: (heat or hotspots(), ()),
        CLOSURES: read_closures(closed),
    }
    readings = Readings(
        {
            f: Snapshot(found, NOW, False, tuple(c))
            for f, (found, c) in read.items()
            if f not in down
        },
        {feed: Unavailable(feed.provides, "HTTP 500") for feed in down},
        NOW,
    )
    return report(readings, Surroundings(area or spot(), 50), max_rows).to_json()


def names(result):
    return [fire["name"] for fire in result["fires"]]


def test_a_new_fire_with_no_outline_or_size_comes_first():
    result = answer(
        fires=[perimeter("OLD FIRE", box(-1, 6, 1, 8), poly_GISAcres=1200.4, PercentContained=0)],
        reports=[incident("New", point(-2, 0), FireDiscoveryDateTime=ms(NOW - HOUR))],
    )
    new, old = result["fires"]
    assert new == {
        "name": "New",
        "distanceMiles": 2,
        "bearing": "W",
        "acres": None,
        "noOutline": True,
        "percentContained": None,
        "asOf": "2026-08-14T21:00Z",
        "discovered": "2026-08-14T21:00Z",
    }
    assert (old["name"], old["acres"], old["percentContained"]) == ("Old", 1200, 0)


@pytest.mark.parametrize(("report_age", "acres"), [(1, 900), (9, 500)])
def test_the_newer_report_gives_the_size_and_the_outline_keeps_its_time(report_age, acres):
    outline = perimeter(
        "Elk",
        box(-1, 6, 1, 8),
        IrwinID="{AB-1}",
        IncidentSize=500,
        poly_GISAcres=450,
        PercentContained=20,
        ModifiedOnDateTime_dt=ms(NOW - 5 * HOUR),
        poly_PolygonDateTime=ms(NOW - 20 * HOUR),
    )
    reported = ms(NOW - report_age * HOUR)
    update = incident(
        None, point(0, 7), IrwinID="ab-1", IncidentSize=900, ModifiedOnDateTime_dt=reported
    )
    (fire,) = answer(fires=[outline], reports=[update])["fires"]
    assert (fire["name"], fire["acres"], fire["mappedAcres"]) == ("Elk", acres, 450)
    assert (fire["percentContained"], fire["asOf"]) == (20, "2026-08-14T02:00Z")


def test_one_fire_reported_twice_is_listed_once_but_a_distant_namesake_is_not_lost():
    reports = [
        incident("ELK", point(0, 7), IrwinID="b"),
        incident("Elk", point(0, 30), IrwinID="c"),
    ]
    result = answer(fires=[perimeter("Elk", box(-1, 6, 1, 8))], reports=reports)
    assert [fire["distanceMiles"] for fire in result["fires"]] == pytest.approx([6, 30], abs=0.02)


def test_in_a_region_the_largest_fire_comes_first():
    fires = [perimeter(f"F{n}", box(n, 0, n + 0.5, 1), IncidentSize=n) for n in (1, 3, 2)]
    region = area_of(shapely.geometry.shape(box(-20, -20, 20, 20)))
    assert names(answer(region, fires=fires)) == ["F3", "F2", "F1"]


def test_kinds_are_told_apart():
    result = answer(
        fires=[
            perimeter("Unit 4", box(0, 1, 1, 2), IncidentTypeCategory="RX"),
            perimeter("Kid", box(0, 3, 1, 4), IsCpxChild=1, CpxName="BIG COMPLEX"),
            perimeter("Big Complex", box(0, 5, 1, 6), IncidentTypeCategory="CX"),
        ]
    )
    kinds = [(fire.get("kind"), fire.get("partOf")) for fire in result["fires"]]
    assert kinds == [("prescribed", None), (None, "Big Complex"), ("complex", None)]


def test_only_heat_that_no_outline_explains_is_listed():
    heat = hotspots((0, 7), (0, 5.8), (0, 4), (1, 4), (-20, 0), (0, 80))
    result = answer(fires=[perimeter("Elk", box(-1, 6, 1, 8))], heat=heat)
    found = [(each["count"], each["distanceMiles"], each["bearing"]) for each in result["hotspots"]]
    assert found == [(2, 4, "N"), (1, 20, "W")]


def test_heat_is_not_explained_by_a_fire_that_is_too_far_to_list():
    result = answer(fires=[perimeter("Elk", box(-1, 50.1, 1, 55))], heat=hotspots((0, 49.9)))
    assert (names(result), len(result["hotspots"])) == ([], 1)


def test_old_heat_is_dropped_and_doubtful_heat_is_marked():
    assert answer(heat=hotspots((0, 4), seen=NOW - 49 * HOUR))["hotspots"] == []
    assert answer(heat=hotspots((0, 4), confidence="low"))["hotspots"][0]["lowConfidence"]


def test_a_spot_on_a_trail_measures_from_the_hiker_and_gives_the_trails_miles():
    here = spot(*at(0, 30), trail=north_trail(), mile=1030)
    (fire,) = answer(here, fires=[perimeter("Elk", box(-1, 10, 1, 14))])["fires"]
    assert (fire["distanceMiles"], fire["bearing"], fire["nearestMile"]) == (16, "S", 1014)
    assert fire["crossings"] == [{"fromMile": 1010, "toMile": 1014}]


def test_the_cap_never_hides_a_crossing():
    near = [perimeter(f"Near {n}", box(n, 0, n + 0.5, 1)) for n in range(1, 6)]
    here = spot(trail=north_trail(), mile=1000)
    result = answer(here, fires=[*near, perimeter("Ahead", box(-1, 40, 1, 42))], max_rows=2)
    assert (names(result), result["moreFires"]) == (["Near 1", "Near 2", "Ahead"], 3)


def test_the_parts_of_one_order_are_one_closure():
    order = {"ClosureOrderName": "Elk Closure", "ClosureOrderNumber": "06-1"}
    parts = [box(-1, 10, 1, 12), line((0, 12), (0, 15)), point(4, 4)]
    closed = [record(part, **order) for part in parts]
    closed.append(record(point(3, 50), FireName="CAMP"))
    order, site = answer(along(north_trail()), closed=closed)["closures"]
    assert order["crossings"] == [{"fromMile": 1010, "toMile": 1015}]
    assert (site["name"], site["distanceMiles"], site["nearestMile"]) == ("Camp", 3, 1050)


def test_nothing_found_states_the_radius():
    result = answer()
    assert result["status"] == "empty"
    assert "within 50 mi" in result["message"]
    assert not {"unavailable", "notCovered", "stale", "caveats"} & result.keys()


@pytest.mark.parametrize("feed", [INCIDENTS, HOTSPOTS], ids=lambda feed: feed.key)
def test_nothing_found_with_a_lesser_feed_down_says_so(feed):
    result = answer(down=[feed])
    assert result["unavailable"] == [feed.provides]
    assert f"{feed.provides} unavailable" in result["message"]


def test_without_perimeters_an_answer_is_partial_or_unavailable_never_empty():
    assert answer(down=[PERIMETERS])["status"] == "unavailable"
    partial = answer(down=[PERIMETERS], reports=[incident("New", point(2, 0))])
    assert (partial["status"], partial["unavailable"]) == ("ok", ["fire perimeters"])
    assert "may be nearer" in partial["message"]


def test_with_every_fire_feed_down_a_closed_trail_is_still_told():
    closed = [record(box(-1, 10, 1, 12), FireName="Elk")]
    result = answer(along(north_trail()), closed=closed, down=[PERIMETERS, INCIDENTS, HOTSPOTS])
    assert result["status"] == "unavailable"
    assert "Closed: miles 1010-1012" in result["message"]
    assert "no fires" not in result["message"].lower()


def test_a_fire_that_cannot_be_placed_is_mentioned_in_its_own_state():
    fires = [perimeter("Far", box(0, 200, 1, 201)), perimeter("Lost", None, POOState="US-WA")]
    assert "Lost" in answer(fires=fires)["caveats"][0]
    assert "caveats" not in answer(spot(-105, 39), fires=fires)


@pytest.mark.parametrize(
    ("lonlat", "gaps"),
    [
        ((-120.8, 48.9), ["fires in Canada"]),
        ((-116.47, 32.6), ["fires in Mexico", "closures"]),
        ((-124.0, 44.0), None),
        ((-66.4, 18.2), ["closures"]),
        ((144.75, 13.45), ["hotspots", "closures"]),
    ],
    ids=["Pasayten", "Campo", "Oregon coast", "Puerto Rico", "Guam"],
)
def test_what_is_not_covered(lonlat, gaps):
    assert answer(spot(*lonlat)).get("notCovered") == gaps


@pytest.mark.parametrize(("regions", "is_covered"), [("us", False), ("us,world", True)])
def test_alaskas_files_do_not_speak_for_juneau(monkeypatch, regions, is_covered):
    monkeypatch.setenv("TRAILTEXT_REGIONS", regions)
    juneau = Surroundings(spot(-134.42, 58.3), 50)
    assert bool(juneau.not_covered(DataKind.HOTSPOTS)) != is_covered
    assert any(feed.covers.is_fallback for feed in juneau.feeds(DataKind.HOTSPOTS)) == is_covered


def test_alaska_has_its_own_hotspots():
    assert Surroundings(spot(-150, 63), 50).feeds(DataKind.HOTSPOTS) == [ALASKA_HOTSPOTS]
