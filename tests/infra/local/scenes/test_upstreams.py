import gzip
import json
from codecs import BOM_UTF8
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest

from infra.local.scenes.upstreams import NOT_SERVED, addresses
from trailtext.sources.http import PASSING_FAULTS

ALL = {"f": "geojson", "where": "1=1", "outFields": "*"}
NOW_MS = 1_786_744_800_000
MODIS = (
    "latitude,longitude,brightness,acq_date,acq_time,satellite,confidence\n"
    "47.1,-121,300,2026-08-14,0005,T,55\n"
    "47.2,-121,300,2026-08-14,2300,A,55\n"  # an hour from now
    "47.3,-121,300,2026-08-10,1200,A,55\n"
    "-11.0,29.0,300,2026-08-14,1200,A,55\n"
)
BULK_MODIS = "/data/active_fire/modis-c6.1/csv/MODIS_C6_1_USA_contiguous_and_Hawaii_48h.csv"
BULK_VIIRS = "/data/active_fire/noaa-20-viirs-c2/csv/J1_VIIRS_C2_USA_contiguous_and_Hawaii_48h.csv"


def points(*rows):
    def at(index):
        return {"type": "Point", "coordinates": [-121 + index / 100, 47]}

    return {"features": [{"geometry": at(n), "properties": row} for n, row in enumerate(rows)]}


def values(response, field):
    return [feature["properties"][field] for feature in json.loads(response.body)["features"]]


def column(response, name):
    header, *rows = (line.split(",") for line in response.body.decode().splitlines())
    return [row[header.index(name)] for row in rows]


def test_every_address_points_at_the_server():
    assert all(
        url.startswith("http://127.0.0.1:1") for url in addresses("http://127.0.0.1:1").values()
    )


def test_a_layer_filters_sorts_and_names_its_fields(serve):
    rows = points({"IncidentName": "B"}, {"IncidentName": "O'Hara"}, {"IncidentName": "A"})
    get = serve({"a": gzip.compress(BOM_UTF8 + json.dumps(rows).encode())}, incidents="a")

    def names(**query):
        return values(get("incidents", "/query", **ALL | query), "IncidentName")

    assert names(orderByFields="IncidentName DESC") == ["O'Hara", "B", "A"]
    assert names(where="UPPER(IncidentName) LIKE 'O''H_R%'") == ["O'Hara"]
    assert names(where="IncidentName LIKE 'a'") == []
    assert names(geometry="-120.995,46,-120.985,48", inSR=4326) == ["O'Hara"]
    assert values(get("incidents", "/query", **ALL | {"outFields": "CpxID"}), "CpxID") == [None] * 3


@pytest.mark.parametrize(
    "query",
    [
        {"outFields": "IncidentName,Acres"},
        {"where": "Acres > 1"},
        {"where": "IncidentName = 'O'Hara'"},
        {"where": "hex(IncidentName) = ''"},
        {"where": ""},
        {"orderByFields": "Acres"},
        {"geometry": "1,2,3,4"},
        {"resultOffset": "-1"},
    ],
)
def test_a_bad_query_is_an_error_under_200(serve, query):
    response = serve({"a": points({})}, incidents="a")("incidents", "/query", **ALL | query)
    assert (response.status, json.loads(response.body)["error"]["code"]) == (200, 400)


def test_pages_are_capped_and_only_the_last_is_unflagged(serve):
    get = serve({"a": points(*[{}] * 2001)}, incidents="a")
    first, last = (
        json.loads(get("incidents", "/query", **ALL, resultRecordCount=9000, resultOffset=at).body)
        for at in (0, 2000)
    )
    assert (len(first["features"]), first["properties"]) == (2000, {"exceededTransferLimit": True})
    assert (len(last["features"]), "properties" in last) == (1, False)


def test_a_fire_is_hidden_until_it_is_discovered(serve, clock):
    times = [NOW_MS, None, NOW_MS + 1]
    get = serve({"a": points(*({"FireDiscoveryDateTime": at} for at in times))}, incidents="a")
    assert values(get("incidents", "/query", **ALL), "OBJECTID") == [1, 2]
    clock.now += timedelta(seconds=1)
    assert values(get("incidents", "/query", **ALL), "OBJECTID") == [1, 2, 3]


def test_closures_go_to_the_layer_of_their_geometry(serve):
    get = serve({"a": points({"FireName": "Alder"})}, closures="a")
    found = [values(get("closures", f"/{n}/query", **ALL), "FireName") for n in range(3)]
    assert found == [["Alder"], [], []]


def test_the_gazetteer_has_the_real_naming_habits(serve):
    rows = ["Index,town", "Hope Lake,lake", "Hart Pass,pass", "Icicle Creek,other"]
    csv = "name,kind,state,latitude,longitude\n" + "".join(f"{row},WA,47,-121\n" for row in rows)
    get = serve({"a": csv}, places="a")
    pages = {n: get("places", f"/{n}/query", **ALL | {"f": "json"}) for n in (1, 2, 3, 5, 6, 7)}
    names = {
        number: [one["attributes"]["gaz_name"] for one in json.loads(page.body)["features"]]
        for number, page in pages.items()
    }
    (legal,) = names.pop(1) + names.pop(2)
    assert legal in ("City of Index", "Town of Index", "Index Census Designated Place")
    assert names == {3: ["Index"], 5: ["Hart Pass"] * 2, 6: ["Icicle Creek"], 7: ["Hope Lake"]}


def test_hotspots_go_to_their_own_instrument_region_and_days(serve):
    get = serve({"a": MODIS}, hotspots="a")
    assert column(get("firms", BULK_MODIS), "acq_time") == ["0005"]
    assert column(get("firms", BULK_VIIRS), "bright_ti4") == []


def test_the_area_api_has_its_own_spellings_and_limits(serve):
    get = serve({"a": MODIS}, hotspots="a")
    answer = get("firms", "/api/area/csv/key/MODIS_NRT/-122,47,-120,48/5")
    assert column(answer, "acq_time") == ["5", "1200"]
    assert column(answer, "satellite") == ["Terra", "Aqua"]
    assert get("firms", "/api/area/csv/key/MODIS_NRT/world/6").body.startswith(b"Invalid day range")


def test_rows_from_a_retired_satellite_are_not_lost(serve):
    csv = "latitude,longitude,bright_ti4,acq_date,acq_time,satellite,confidence\n"
    get = serve({"a": csv + "47,-121,330,2026-08-14,1,N,n\n"}, hotspots="a")
    assert column(get("firms", BULK_VIIRS), "confidence") == ["nominal"]


def test_smoke_is_published_for_the_scenes_day_alone(serve):
    get = serve({"a": "<kml/>"}, smoke="a")
    statuses = [get("smoke", f"/2026/08/hms_smoke202608{day}.kml").status for day in (13, 14, 15)]
    assert statuses == [404, 200, 404]


def test_the_weather_service_is_strict(serve):
    get = serve({"a": {"features": []}}, weather="a", alerts="a")
    assert get("weather", "/points/47.428,-121.4135").status == 200
    assert get("weather", "/points/47.42801,-121.4135").status == 301
    assert get("weather", "/points/50.1,-123").status == 404
    assert get("weather", "/points/47.428,-121.4135", agent="").status == 403
    assert get("weather", "/alerts/active", point="47,-121", radius=5).status == 400
    assert b"out of bounds" in get("weather", "/alerts/active", point="50.1,-123").body


def test_osm_finds_similar_names_and_descends_only_when_asked(serve):
    def relation(number, name, *children):
        members = [{"type": "relation", "ref": child} for child in children]
        return {"type": "relation", "id": number, "tags": {"name": name}, "members": members}

    elements = [relation(1, "Long Trail", 2), relation(2, "Long Trail 2"), relation(3, "Zigzag")]
    get = serve({"a": {"elements": elements}}, osmTrails="a")

    def ids(response, key="elements"):
        return [one["id"] for one in json.loads(response.body)[key]]

    assert ids(get("trail_search", "/list/search", query="long trail"), "results") == [1, 2]
    assert ids(get("overpass", data="[out:json];rel(1);out geom;")) == [1]
    assert ids(get("overpass", data="[out:json];rel(id:1);(._;>>;);out geom;")) == [1, 2]
    assert get("overpass", data="rel(1)").status == 400
    assert get("overpass", agent="python-httpx", data="[out:json];rel(1);out;").status == 406


def test_a_feed_that_the_scene_lacks_is_refused_for_good(serve):
    assert serve()("perimeters", "/query", **ALL).status == NOT_SERVED
    assert NOT_SERVED not in PASSING_FAULTS


@pytest.mark.parametrize(
    "content",
    [
        '{"features": [',
        {},
        {"features": None},
        {"features": ["fire"]},
        {"features": [{"attributes": {}}]},
        {"error": {"code": 500}, "features": []},
        {"features": [], "exceededTransferLimit": True},
    ],
)
def test_an_unreadable_file_is_never_an_empty_feed(serve, content):
    get = serve({"a": content}, perimeters="a")
    assert get("perimeters", "/query", **ALL).status == NOT_SERVED


@pytest.mark.parametrize("row", ["47,-121,300,2026-08-14", "north,-121,300,2026-08-14,0005,T,55"])
def test_an_unreadable_row_is_never_dropped(serve, row):
    assert serve({"a": MODIS + row}, hotspots="a")("firms", BULK_MODIS).status == NOT_SERVED


def test_a_fault_strikes_one_feed_and_can_be_lifted(serve):
    get = serve({"a": points({})}, perimeters="a", incidents="a", faults={"incidents": "error-200"})
    assert "error" in json.loads(get("incidents", "/query", **ALL).body)
    assert values(get("perimeters", "/query", **ALL), "OBJECTID") == [1]
    get.upstreams.faults.clear()
    assert values(get("incidents", "/query", **ALL), "OBJECTID") == [1]
    assert len(get.upstreams.requests) == 3


def test_a_timeout_stalls_until_the_server_closes(serve):
    get = serve(faults={"terrain": "timeout"})
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(get, "topo_tiles", "/0/0/0")
        stalled = wait([asked], timeout=0.1).not_done
        get.upstreams.close()
        assert stalled
        assert asked.result(timeout=10).status == 504
