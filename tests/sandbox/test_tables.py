"""Data behind ids: measuring, cutting, mapping and charting it."""

from datetime import timedelta
from io import BytesIO

import httpx2
import pytest
import shapely
from PIL import Image
from pyproj import Geod

from layers_store.features import Features, unproject
from layers_store.geojson import from_geojson
from trailtext.clock import Deadline
from trailtext.sandbox import geometry, tables
from trailtext.sandbox.tables import Shapes
from trailtext.state import large_results

GEOD = Geod(ellps="WGS84")
MILE_M = 1609.344
ACRE_M2 = 4046.8564224
FIRES = 'fires = (await retrieve_wildfire_layer(location="PCT WA Section J"))["layerId"]\n'


def features(*shapes):
    return from_geojson({"geometry": shape.__geo_interface__} for shape in shapes)


def test_distances_and_trail_miles_agree_with_the_hazard_tools(coder):
    code = """near = await hazards_near(location="47.70, -121.36")
along = await hazards_along_trail(trailName="PCT")
[
    [[f["name"], f["distanceMiles"]] for f in near["fires"]],
    await sql("SELECT name, distanceMiles FROM t", t=await add_distance(fires, "47.70, -121.36")),
    await sql("SELECT name FROM t", t=await keep_within(fires, 20, of="47.70, -121.36")),
    [[f["name"], f["nearestMile"]] for f in along["fires"]],
    await sql("SELECT name, mile, section FROM t", t=await add_trail_mile(fires)),
]"""
    near, measured, within, along, miles = coder.value(FIRES + code)
    assert [[row["name"], row["distanceMiles"]] for row in measured] == near
    assert within == [{"name": name} for name, miles_off in near if miles_off <= 20]
    assert 0 < len(within) < len(near)
    assert [[row["name"], row["mile"]] for row in miles] == along
    assert [row["section"] for row in miles] == ["WA J", "WA I", "WA J"]


def test_rows_with_coordinates_are_measured_on_the_ellipsoid(coder):
    code = """camps = [{"latitude": 47.9, "longitude": -120.2}]
(await sql("SELECT * FROM t", t=await add_distance(camps, "47.0, -121.0")))[0]["distanceMiles"]"""
    expected = GEOD.inv(-120.2, 47.9, -121, 47)[2] / MILE_M
    assert coder.value(code) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("lonlat", [(-121, 47), (-150, 68), (179.99, 52)])
def test_a_buffer_is_as_wide_in_every_direction(lonlat):
    ring = geometry.buffered(Shapes(Features.points([lonlat], [{}])), 30, Deadline.after(60))
    for vertex in unproject(ring.xy):
        assert GEOD.inv(*lonlat, *vertex)[2] / MILE_M == pytest.approx(30, abs=0.01)


def test_an_overlap_is_measured_and_rows_outside_are_dropped():
    bow_tie = shapely.Polygon([(-121, 47), (-120.9, 47.1), (-120.9, 47), (-121, 47.1)])
    line = shapely.LineString([(-120.98, 46), (-120.98, 48)])
    shapes = Shapes(features(bow_tie, line, shapely.Point(-100, 40)))
    west_half = features(shapely.box(-121.2, 46.9, -120.95, 47.2))
    area, length = geometry.intersected(shapes, west_half, Deadline.after(60)).properties
    square_metres = GEOD.polygon_area_perimeter([-121, -120.95, -121], [47, 47.05, 47.1])[0]
    assert area["overlapAcres"] == pytest.approx(square_metres / ACRE_M2, rel=0.001)
    metres = GEOD.inv(-120.98, 46.9, -120.98, 47.2)[2]
    assert length["overlapMiles"] == pytest.approx(metres / MILE_M, abs=0.01)


def test_a_list_over_the_limit_becomes_a_table_that_outlives_the_run(coder, stack):
    count = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ?) SELECT i FROM n"
    )
    code = f"many = await sql({count!r}, [5001])\nlen(await sql({count!r}, [5000])), many"
    whole, table_id = coder.value(code)
    assert whole == 5000
    assert coder.value("await sql('SELECT sum(i) AS s FROM t', t=many)") == [{"s": 2501 * 5001}]
    assert "no layer or table" in coder.stranger().failure(f"await sql('SELECT 1', t={table_id!r})")
    stack.set_now(stack.scene.now + timedelta(days=31))
    assert "may have expired" in coder.failure(f"await sql('SELECT 1', t={table_id!r})")


def test_a_tools_long_list_travels_as_an_id_and_arrives_as_a_table(coder, stack, monkeypatch):
    monkeypatch.setattr(large_results, "MAX_ROWS", 2)
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    code = """r = await hazards_near(location="Snoqualmie Pass")
await sql("SELECT name FROM f WHERE kind = 'wildfire'", f=r["fires"])"""
    assert coder.value(code) == [{"name": "Alder"}, {"name": "Birch"}]
    assert len(stack.bucket.keys(f"conversations/{coder.conversation_id}/parcels/")) == 1


def test_only_a_layers_own_features_are_drawn_as_fires(coder, stack):
    code = """rows = await sql("SELECT shape, 'Ghost' AS name FROM f WHERE acres > 1000", f=fires)
ids = [(await queue_layer(data))["layerId"] for data in (rows, await buffer_shapes(rows, 2))]
await generate_map(style="plain", without=[fires])
[[one, await sql("SELECT name FROM t", t=one)] for one in ids]"""
    step = coder.step(FIRES + code)
    assert step.outcome.result["value"] == [
        ["wildfires-1", [{"name": "Alder"}]],
        ["computed-2", [{"name": "Ghost"}]],
    ]
    assert "Ghost" not in str([one.outcome for one in step.outcome.inner_steps])
    assert Image.open(BytesIO(stack.picture(step))).format == "JPEG"


def test_a_chart_is_sent_like_a_map(coder, stack):
    step = coder.step('await chart(["Sat", "Sun"], [40, 160], kind="bar", yLabel="AQI")')
    assert step.outcome.picture.url == step.outcome.result["value"]["mapUrl"]
    page = httpx2.get(step.outcome.picture.url, follow_redirects=True)
    assert page.status_code == 200
    assert Image.open(BytesIO(stack.picture(step))).size == (1024, 768)
    (zoomed,) = stack.call(
        ("generate_map", {"fromMap": step.outcome.result["value"]["mapId"]}), sender=coder.sender
    )
    assert "is a chart" in zoomed.outcome.result["message"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("await add_distance([{'name': 'x'}], 'Skykomish')", "latitude and longitude"),
        ("await queue_layer([{'latitude': -121, 'longitude': 47}])", "latitude and longitude"),
        (FIRES + "await queue_layer([{'shape': fires + '#99'}])", "no such shape"),
        ("await queue_layer([])", "no rows"),
        ("await sql('SELECT 1', t='../feeds/v1/perimeters')", "no layer or table"),
        ("await buffer_shapes([], -1)", "greater than 0"),
        ("await chart([1, 2], [1])", "same length"),
    ],
)
def test_bad_data_is_refused_in_words(coder, code, expected):
    assert expected in coder.failure(code)
