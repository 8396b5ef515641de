"""Real fires, against answers that were worked out independently."""

import gzip
import json
from functools import reduce

import numpy as np
import pytest
import shapely
from pyproj import Proj

from bench.accuracy import crossing_error
from infra.local.scenes.scene import load_scene
from layers_store.geojson import to_geojson
from tests.hazards.made import GEOD, MILE_M
from trailtext.geo.nearest import Target
from trailtext.geo.trail import Trail
from trailtext.sources.wfigs import read_fires

SECTION_J = {"trailName": "PCT Washington Section J"}
CASCADES = {  # acres, miles to Section J, miles to the PCT, and at which mile
    "Bolt Creek": (14821, 9.98, 9.28, 2481.7),
    "White River": (11111, 9.75, 3.99, 2484.9),
    "Irving Peak": (3525, 9.86, 4.05, 2483.8),
    "Meander": (156, 11.97, 1.97, 2494.8),
    "Loch Katrine": (1918, 16.02, 16.02, 2403.4),
    "Minnow Ridge": (5130, 21.15, 18.66, 2500.1),
}


@pytest.fixture(scope="module")
def june(shared_data):
    path = shared_data / "fires/current_2026-06-20.geojson.gz"
    records = json.loads(gzip.decompress(path.read_bytes()))["features"]
    return records, read_fires("", records).features


def test_cascades_2022(open_stack, shared_data):
    stack = open_stack(load_scene(shared_data / "scenes/cascades-2022.json"))
    steps = stack.call(
        ("hazards_along_trail", SECTION_J),
        ("hazards_along_trail", {"trailName": "PCT"}),
        ("retrieve_wildfire_layer", {"location": "Cascades"}),
        ("retrieve_trail_layer", SECTION_J),
    )
    section, whole, fires, trail = (step.outcome.result for step in steps)
    to_section, to_trail = ({fire["name"]: fire for fire in r["fires"]} for r in (section, whole))
    for name, known in CASCADES.items():
        near, far = to_section[name], to_trail[name]
        found = (near["acres"], near["distanceMiles"], far["distanceMiles"], far["nearestMile"])
        assert found == pytest.approx(known, abs=0.1), name

    heat = section["hotspots"][0]
    assert (heat["count"], heat["asOf"]) == (2, "2022-10-19T21:33Z")
    assert 2454 <= heat["nearestMile"] <= 2457
    assert heat["distanceMiles"] < 1.4 < section["fires"][0]["distanceMiles"]
    assert fires["featureCount"] == 6
    assert len(json.dumps(fires)) + len(json.dumps(trail)) <= 250


def test_cedar_creek_crosses_the_trail(open_stack, shared_data):
    scene = load_scene(shared_data / "scenes/cedar-creek-2022.json")
    stack = open_stack(scene.model_copy(update={"hotspots": ()}))
    (step,) = stack.call(("hazards_along_trail", {"trailName": "PCT"}))
    (fire,) = step.outcome.result["fires"]
    assert (fire["name"], fire["acres"], fire["distanceMiles"]) == ("Cedar Creek", 127311, 0)
    assert fire["crossings"] == [pytest.approx({"fromMile": 1926.72, "toMile": 1932.20}, abs=0.1)]


def test_grapevine_keeps_its_area(june):
    _, fires = june
    index = [row["name"] for row in fires.properties].index("Grapevine")
    (feature,) = to_geojson(fires.take([index]))["features"]
    shape = shapely.orient_polygons(shapely.geometry.shape(feature["geometry"]))
    assert GEOD.geometry_area_perimeter(shape)[0] / 4046.8564224 == pytest.approx(5068, rel=0.001)


def rings_of(record):
    parts = record["geometry"]["coordinates"]
    is_single = record["geometry"]["type"] == "Polygon"
    return parts if is_single else [ring for part in parts for ring in part]


def test_a_trail_through_every_june_fire_against_counting_rings(june):
    records, fires = june
    for index, record in enumerate(records):
        rings = rings_of(record)
        middle = shapely.Polygon(max(rings, key=len)).buffer(0).representative_point().coords[0]
        ends = np.array([GEOD.fwd(*middle, way, 10 * MILE_M)[:2] for way in (40, 220)])
        trail = Trail("T", np.array([ends[0], middle, ends[1]]), np.array([0.0, 10, 20]), "")
        walked = np.arange(0, 20, 0.005)
        drawn = [shapely.Polygon(ring) for ring in rings]
        shapely.prepare(drawn)
        places = trail.lonlat_at(walked)
        inside = walked[reduce(np.logical_xor, [shapely.contains_xy(d, places) for d in drawn])]

        (contact,) = Target.of_trail(trail).contacts(fires.take([index]), 1)
        assert crossing_error(contact.crossings, inside) < 0.01, record["properties"]["OBJECTID"]


def test_every_june_fire_against_pyproj(june):
    records, fires = june
    random = np.random.default_rng(0)
    for index, record in enumerate(records):
        rings = rings_of(record)
        middle = np.mean(max(rings, key=len), 0)
        here = GEOD.fwd(*middle, random.uniform(0, 360), random.choice([0, 1, 45]) * MILE_M)[:2]
        flat = Proj(proj="aeqd", lon_0=here[0], lat_0=here[1], ellps="WGS84")
        drawn = [shapely.Polygon(np.transpose(flat(*np.transpose(ring)))) for ring in rings]
        inside = reduce(np.logical_xor, shapely.contains_xy(drawn, 0, 0))
        metres = (
            0 if inside else shapely.distance(shapely.boundary(drawn), shapely.Point(0, 0)).min()
        )

        target = Target.of_features(fires.points([here], [{}]))
        (contact,) = target.contacts(fires.take([index]), 100)
        assert contact.distance_miles == pytest.approx(metres / MILE_M, abs=0.005)
