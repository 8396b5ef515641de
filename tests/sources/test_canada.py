"""Canada's feeds, through the real readers: on small answers of our own, and on recordings."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from httpx2 import Response

from tests.hazards.made import NOW, box, ms, record
from trailtext.domain.gaps import DataKind
from trailtext.domain.units import HECTARES_PER_ACRE
from trailtext.errors import Unavailable
from trailtext.hazards.fires import known_fires
from trailtext.sources import british_columbia as bc
from trailtext.sources import cwfis
from trailtext.sources.canadian_fires import identity
from trailtext.sources.upstream import reading
from trailtext.sources.wfigs import read_fires

HERE = (-120.0, 51.0)
FEEDS = [cwfis.INCIDENTS, cwfis.ESTIMATES, bc.INCIDENTS, bc.PERIMETERS, bc.EVACUATIONS]


def national(number="K60001", stage="OC", hectares=500, at=HERE, **more):
    fields = {"agency_code": "BC", "agency_fire_id": f"2026-{number}", "fire_year": 2026}
    fields |= {"stage_of_control_status": stage, "fire_size": hectares, "percent_contained": -1}
    fields |= {"longitude": at[0], "latitude": at[1], "status_date": NOW.isoformat()}
    return record(None, **fields, **more)


def provincial(geometry=None, status="Being Held", name="Larch Creek", **more):
    geometry = geometry or {"type": "Point", "coordinates": HERE}
    fields = {"FIRE_NUMBER": "K60001", "FIRE_YEAR": 2026, "FIRE_STATUS": status}
    return record(geometry, **fields, INCIDENT_NAME=name, **more)


def estimate(*edges, origin=HERE, days_ago=1, hectares=1000):
    last = (NOW - timedelta(days=days_ago)).isoformat()
    return record(box(*edges, origin=origin), lastdate=last, area=hectares)


def listed(reports=(), estimates=(), own=(), surveys=(), us=()):
    relayed = cwfis.read_reports(reports).features
    perimeters = (
        read_fires("us", us).features,
        bc.read_fires(DataKind.PERIMETERS, surveys).features,
        cwfis.read_estimates(estimates, relayed, NOW).features,
    )
    return known_fires(perimeters, (bc.read_fires(DataKind.INCIDENTS, own).features, relayed))


def test_a_fire_in_all_four_lists_is_one_fire_with_its_survey_and_the_provinces_word():
    survey = provincial(box(-1, -1, 1, 1, origin=HERE), FIRE_SIZE_HECTARES=90, TRACK_DATE=ms(NOW))
    (fire,) = listed(
        [national()], [estimate(-2, -2, 2, 2)], [provincial(CURRENT_SIZE=100)], [survey]
    ).properties
    assert (fire["name"], fire["number"], fire["stage"]) == ("Larch Creek", "K60001", "being held")
    assert fire["acres"] * HECTARES_PER_ACRE == pytest.approx(100, abs=0.01)
    assert not {"isEstimated", "percentContained"} & fire.keys()


def test_the_national_list_gives_the_stage_of_a_fire_of_note():
    (fire,) = listed([national()], own=[provincial(status="Fire of Note")]).properties
    assert (fire["name"], fire["stage"]) == ("Larch Creek", "out of control")


def test_fires_that_are_out_and_estimates_that_are_cold_or_in_the_us_are_left_out():
    far = [estimate(0, 0, 1, 1, days_ago=8), estimate(0, 0, 1, 1, origin=(-120, 48))]
    assert not listed([national(stage="EX")], far, [provincial(status="Out")])


def test_an_estimate_is_the_outline_of_the_largest_fire_in_it():
    fires = listed([national("K60002", hectares=2), national()], [estimate(-2, -2, 2, 2)])
    told = [(row["name"], "isEstimated" in row) for row in fires.properties]
    assert told == [("K60001", True), ("K60002", False)]


def test_a_large_estimate_is_never_called_under_control_for_a_small_fire_in_it():
    fires = listed([national(stage="UC", hectares=1)], [estimate(-2, -2, 2, 2)])
    told = [(row["name"], row.get("stage")) for row in fires.properties]
    assert told == [("Unnamed", None), ("K60001", "under control")]


def test_an_estimate_of_no_reported_fire_is_told_unless_it_touches_a_survey():
    survey = provincial(box(1, 1, 3, 3, origin=HERE))
    fires = listed(estimates=[estimate(0, 0, 2, 2), estimate(9, 9, 10, 10)], surveys=[survey])
    assert [row["name"] for row in fires.properties] == ["K60001", "Unnamed"]


@pytest.mark.parametrize(("is_mapped_in_canada", "parts"), [(True, 2), (False, 1)])
def test_a_fire_that_both_countries_list_is_told_once(is_mapped_in_canada, parts):
    line, just_north = (-120, 49), (-120, 49.005)
    south = record(box(0, -2, 1, 0, origin=line), IncidentName="Larch Creek", PercentContained=90)
    fires = listed(
        [national(at=just_north)],
        own=[provincial({"type": "Point", "coordinates": just_north}, "Out of Control")],
        surveys=[provincial(box(0, 0, 1, 2, origin=line))] * is_mapped_in_canada,
        us=[south],
    )
    (fire,) = fires.properties
    assert (fire["name"], len(fires.part_offsets) - 1) == ("Larch Creek", parts)
    assert (fire["stage"], fire.get("percentContained")) == ("out of control", None)


@pytest.mark.parametrize(
    ("agency", "given", "name"),
    [
        ("BC", "2026-V10742", "V10742"),
        ("AB", "HWF-012-2026", "HWF-012"),
        ("ON", "2026_RED_FIRE_012", "RED-012"),
        ("QC", "345", "QC 345"),
        ("QC", "call 1 800 555 0100. Now", '"CALL 1"'),
        ("NT", None, "Unnamed"),
    ],
)
def test_a_number_serves_as_a_name(agency, given, name):
    assert identity(agency, 2026, given)["name"] == name


@pytest.mark.parametrize(
    ("status", "levels"),
    [
        ("Order", ["order"]),
        ("Alert", ["alert"]),
        ("Tactical Evacuation", ["order"]),
        ("Something New", ["order"]),
        ("All Clear", []),
    ],
)
def test_an_evacuations_level(status, levels):
    zones = bc.read_evacuations([record(box(0, 0, 1, 1), ORDER_ALERT_STATUS=status)]).features
    assert [row["evacuation"] for row in zones.properties] == levels


def test_every_page_is_read_whatever_size_the_server_allows(answered_by):
    def respond(request):
        at = int(request.url.params["startIndex"])
        return Response(200, json={"features": [national(f"K6000{at}")], "numberMatched": 3})

    assert len(cwfis.INCIDENTS.fetch(answered_by(respond)).features) == 3


@pytest.mark.parametrize("feed", FEEDS, ids=lambda feed: feed.key)
@pytest.mark.parametrize(
    "answer",
    [
        {"features": [], "numberMatched": 5, "exceededTransferLimit": True},
        {"features": [record(None, renamed=1)], "numberMatched": 1},
        {"features": None, "numberMatched": 0},
    ],
    ids=["cut short", "renamed fields", "no list"],
)
def test_an_answer_that_only_looks_good_is_unavailable(answered_by, feed, answer):
    with pytest.raises(Unavailable), reading(feed.provides):
        feed.fetch(answered_by(lambda _: Response(200, json=answer)))


@pytest.fixture
def recorded(shared_data):
    return lambda name: json.loads((shared_data / "recorded" / name).read_bytes())


def test_the_recorded_lists_agree_on_which_fire_is_which(recorded):
    fires = listed(
        recorded("cwfis/activefires_2026-08-13.json")["features"],
        own=recorded("bc/fire_points_wfs_2026-08-14.json")["features"],
    )
    assert {row["name"]: row["stage"] for row in fires.properties} == {
        "C31543": "out of control",
        "C41588": "under control",
        "Brunswick Creek": "out of control",
    }


def test_the_recorded_first_page_is_not_taken_for_all_of_canada(recorded, answered_by):
    page = recorded("cwfis/activefires_2026-08-13.json")
    with pytest.raises(Unavailable, match="incomplete"):
        cwfis.INCIDENTS.fetch(answered_by(lambda _: Response(200, json=page)))


def test_the_recorded_estimate(recorded, answered_by, clock):
    def respond(request):
        if request.url.params["typeNames"] == cwfis.ESTIMATES_LAYER:
            return Response(200, json=recorded("cwfis/perimeter_m3_2026-10-29.json"))
        return Response(200, json={"features": [], "numberMatched": 0})

    clock.now = datetime(2026, 10, 29, 22, tzinfo=UTC)
    (row,) = cwfis.ESTIMATES.fetch(answered_by(respond)).features.properties
    assert (row["isEstimated"], round(row["mappedAcres"] * HECTARES_PER_ACRE)) == (True, 3592)


def test_the_recorded_evacuations(recorded, answered_by):
    page = recorded("bc/evacuations_2026-08-17.geojson")
    zones = bc.EVACUATIONS.fetch(answered_by(lambda _: Response(200, json=page))).features
    assert [(row["evacuation"], row["agency"]) for row in zones.properties] == [
        ("alert", "Boothroyd Indian Band"),
        ("order", "Regional District of Okanagan-Similkameen"),
    ]
