from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from httpx2 import ReadTimeout, Response

from trailtext.errors import Unavailable
from trailtext.sources.addresses import Addresses
from trailtext.sources.firms import (
    ALASKA_HOTSPOTS,
    HOTSPOTS,
    KEY_VARIABLE,
    MIRROR,
    as_hotspots,
    read_listing,
)

HEADER = "latitude,longitude,scan,track,acq_date,acq_time,confidence,frp\n"


def listing(*whens, confidence="n"):
    return HEADER + "".join(f"47.5,-121.2,0.4,0.5,{when},{confidence},3.5\n" for when in whens)


FRESH, FROZEN = listing("2026-08-14,2105"), listing("2026-07-01,1200")


def files(noaa_20, noaa_21, modis):
    def respond(request):
        path = request.url.path
        body = noaa_20 if "J1_" in path else noaa_21 if "J2_" in path else modis
        return Response(body) if isinstance(body, int) else Response(200, text=body)

    return respond


def test_the_window_is_48_hours_by_detection_time(answered_by):
    rows = listing("2026-08-12,2159", "2026-08-12,2200", "2026-08-14,1")
    found, caveats = HOTSPOTS.fetch(answered_by(files(rows, rows, HEADER)))
    times = [f"{datetime.fromtimestamp(row['seenAt'], UTC):%d %H:%M}" for row in found.properties]
    assert (times, caveats) == (["12 22:00", "14 00:01"], [])


@pytest.mark.parametrize(
    ("given", "band"),
    [("l", "low"), ("high", "high"), ("29", "low"), ("30", "nominal"), ("80", "high")],
)
def test_confidence(given, band):
    found = read_listing(listing("2026-08-14,0", confidence=given).encode())
    (row,) = as_hotspots(found.detections).properties
    assert row["confidence"] == band


@pytest.mark.parametrize(
    ("answers", "caveats"),
    [((FRESH, 404, FRESH), 0), ((404, 404, FRESH), 1), ((HEADER, FROZEN, FRESH), 1)],
)
def test_a_missing_or_silent_satellite_is_not_an_outage(answered_by, answers, caveats):
    fetched = HOTSPOTS.fetch(answered_by(files(*answers)))
    assert (len(fetched.features), len(fetched.caveats)) == (1, caveats)


@pytest.mark.parametrize(
    "answers",
    [
        (404, HEADER, HEADER),
        (HEADER,) * 3,
        (FROZEN,) * 3,
        ("Invalid MAP_KEY.",) * 3,
        (HEADER + "what,ever\n",) * 3,
    ],
    ids=["headers and a failure", "headers", "frozen", "error under 200", "bad rows"],
)
def test_a_nation_without_hotspots_is_an_outage(answered_by, answers):
    with pytest.raises(Unavailable):
        HOTSPOTS.fetch(answered_by(files(*answers)))


def test_alaska_may_be_quiet_but_only_if_every_satellite_says_so(answered_by):
    assert not ALASKA_HOTSPOTS.fetch(answered_by(files(HEADER, HEADER, HEADER))).features
    with pytest.raises(Unavailable):
        ALASKA_HOTSPOTS.fetch(answered_by(files(404, HEADER, HEADER)))


def test_alaska_does_not_depend_on_a_modis_file_that_nobody_has_seen(answered_by):
    assert not ALASKA_HOTSPOTS.fetch(answered_by(files(HEADER, HEADER, 404))).features
    with pytest.raises(Unavailable):
        ALASKA_HOTSPOTS.fetch(answered_by(files(HEADER, HEADER, 503)))


@pytest.mark.parametrize("main_host", [Response(404), Response(200, text=HEADER)])
def test_the_mirror_stands_in_for_the_main_host(answered_by, main_host):
    def respond(request):
        return Response(200, text=FRESH) if request.url.host == MIRROR else main_host

    found, caveats = HOTSPOTS.fetch(answered_by(respond))
    assert (len(found), caveats) == (1, [])


def test_only_the_schedule_waits_for_both_hosts(answered_by):
    def respond(request):
        if request.url.host != MIRROR:
            raise ReadTimeout("silent")
        return Response(200, text=FRESH)

    upstream = answered_by(respond)
    with pytest.raises(Unavailable, match="timed out"):
        HOTSPOTS.fetch(upstream)
    assert HOTSPOTS.fetch(replace(upstream, http=replace(upstream.http, is_patient=True))).features


def test_an_operators_own_address_has_no_mirror(answered_by):
    hosts = set()
    upstream = answered_by(lambda request: hosts.add(request.url.host) or Response(404))
    with pytest.raises(Unavailable):
        HOTSPOTS.fetch(replace(upstream, addresses=Addresses(firms_url="https://own.example")))
    assert hosts == {"own.example"}


def test_a_bad_row_is_counted(answered_by):
    found, (caveat,) = HOTSPOTS.fetch(answered_by(files(FRESH + "91,0\n", FRESH, HEADER)))
    assert (len(found), caveat.text[:2]) == (1, "1 ")


@pytest.mark.parametrize(("key", "bulk_requests"), [("GOOD", 0), ("BAD", 3)])
def test_a_key_selects_the_area_api_and_a_refused_one_falls_back(answered_by, key, bulk_requests):
    paths = []

    def respond(request):
        paths.append(path := request.url.path)
        return Response(200, text="Invalid MAP_KEY." if "/BAD/" in path else FRESH)

    assert HOTSPOTS.fetch(answered_by(respond, {KEY_VARIABLE: key})).features
    assert f"/api/area/csv/{key}/VIIRS_NOAA20_NRT/-161,18,-66,50/3" in paths
    assert sum(path.endswith("_48h.csv") for path in paths) == bulk_requests
    assert not any("SNPP" in path for path in paths)


def test_recordings(shared_data):
    for path in (shared_data / "recorded/firms").glob("*.csv"):
        detections, unreadable = read_listing(path.read_bytes())
        assert (len(detections), unreadable) == (len(path.read_text().splitlines()) - 1, 0)
        assert (
            Counter(row["confidence"] for row in as_hotspots(detections).properties).most_common(1)[
                0
            ][0]
            == "nominal"
        )
    area = shared_data / "recorded/firms/area_api_viirs_snpp_2026-09-06.csv"
    first = read_listing(area.read_bytes()).detections[0]
    assert first["seen_at"] == datetime(2026, 9, 6, 0, 1, tzinfo=UTC).timestamp()
