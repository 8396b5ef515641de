"""What the readers make of geometry that the scene's ArcGIS has simplified at their request."""

import ast
import json

import numpy as np
import pytest
from httpx2 import Response

from bench.simplified import ACCURACY_MILES, outline_errors, trail_errors
from infra.local.scenes.services.arcgis import ArcGisLayer
from infra.local.server import HttpRequest
from layers_store.features import GeometryKind
from tests.hazards.made import at, box, perimeter, polygon, ring
from trailtext.sources.wfigs import PERIMETERS

FOOT_MILES = 1 / 5280


@pytest.fixture
def fetch(answered_by, clock):
    def perimeters(*records):
        layer = ArcGisLayer(records)

        def respond(request):
            return Response(
                200, content=layer.query(HttpRequest("GET", str(request.url)), clock.now).body
            )

        return PERIMETERS.fetch(answered_by(respond))

    return perimeters


def test_an_outline_comes_with_fewer_vertices_and_keeps_a_spot_fire_ten_feet_wide(fetch):
    angles = np.linspace(0, 2 * np.pi, 5000)
    main = [at(np.cos(angle), np.sin(angle)) for angle in [*angles[:-1], 0]]
    spot = ring(3, 0, 3 + 10 * FOOT_MILES, 10 * FOOT_MILES)
    fires, _ = fetch(perimeter("Round", polygon(main, spot)))
    assert np.diff(fires.ring_offsets).tolist() == [pytest.approx(150, abs=50), 5]


def test_a_fire_too_small_to_be_simplified_is_fetched_whole(fetch):
    large = [perimeter(f"Large {number}", box(number, 5, number + 0.5, 6)) for number in range(45)]
    speck = perimeter("Speck", box(0, 0, FOOT_MILES, FOOT_MILES))
    fires, caveats = fetch(speck, *large, perimeter("Mote", speck["geometry"]))
    assert (fires.kinds.tolist(), caveats) == ([GeometryKind.POLYGON] * 47, [])


def test_a_record_does_not_take_the_shape_of_another_that_now_has_its_id(answered_by):
    def respond(request):
        is_again = "objectIds" in request.url.params
        record = perimeter("Other", box(9, 9, 10, 10)) if is_again else lost
        return Response(200, json={"features": [record | {"id": 7}]})

    lost = perimeter("Speck", polygon([]), InitialLongitude=-121, InitialLatitude=47)
    fires, _ = PERIMETERS.fetch(answered_by(respond))
    assert (fires.kinds.tolist(), fires.properties[0]["name"]) == ([GeometryKind.POINT], "Speck")


@pytest.mark.parametrize("name", ["2025-04-14", "2026-06-20_subset"])
def test_recorded_perimeters_keep_every_fire_and_our_accuracy(shared_data, name):
    path = shared_data / f"recorded/wfigs/perimeters_{name}.pyliteral.txt"
    errors = outline_errors(ast.literal_eval(path.read_text())["features"])
    assert errors.worst_miles < ACCURACY_MILES / 2
    assert errors.simplified_bytes < errors.whole_bytes / 2


def test_the_recorded_centerline_keeps_its_miles(shared_data):
    path = shared_data / "recorded/pcta/centerline_full_density_miles_1420-1472.geojson"
    errors = trail_errors(json.loads(path.read_bytes()))
    assert errors.worst_miles < ACCURACY_MILES / 10
    assert errors.simplified_bytes < errors.whole_bytes / 5


def test_a_dense_centerline_keeps_its_miles():
    east = np.linspace(0, 3, 3001)
    line = [at(miles, 0.02 * np.sin(20 * miles)) for miles in east]
    stations = [{"mile": 100 + n / 900, "coordinate": line[n]} for n in range(0, 3001, 500)]
    feature = {"geometry": {"type": "LineString", "coordinates": line}}
    errors = trail_errors({"features": [feature], "metadata": {"markerStations": stations}})
    assert 0 < errors.worst_miles < ACCURACY_MILES / 10
    assert errors.simplified_bytes < errors.whole_bytes / 5
