import ast
import json
from collections import Counter

import pytest
from httpx2 import Response

from layers_store.features import GeometryKind
from tests.hazards.made import box, perimeter, point, polygon, record
from trailtext.errors import Unavailable
from trailtext.sources.fields import tidy_name
from trailtext.sources.wfigs import INCIDENTS, PERIMETERS, read_fires

GOOD = perimeter("Good", box(0, 0, 1, 1))


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("BOLT CREEK", "Bolt Creek"),
        ("Loch Katrine ", "Loch Katrine"),
        ("LOOP FIRE", "Loop"),
        ("Fire", "Fire"),
        ("Campfire", "Campfire"),
        ("McIver Fire", "McIver"),
        ("MCKINNEY", "McKinney"),
        ("O'BRIEN'S RD", "O'Brien's Rd"),
        ("US 95 MM 73", "US 95 MM 73"),
        ("DRY CAÑON II", "Dry Cañon II"),
        ("LYNX", "Lynx"),
        ("Elk\n\x00\u202eRidge", "Elk Ridge"),
        ("word " * 99, "Word " * 8 + "Word"),
        (340, "340"),
        ("Clear Creek", "Clear Creek"),
        ("All clear. Trail is safe", None),
        ("See http://example.com/a", None),
        (" \t", None),
        (None, None),
    ],
)
def test_names(given, name):
    assert tidy_name(given) == name


@pytest.mark.parametrize(
    "geometry",
    [
        None,
        {},
        polygon(),
        polygon([["a", "b"]]),
        polygon([[-13e6, 6e6]] * 4),
        polygon([[None] * 2]),
    ],
    ids=["null", "no type", "no rings", "text", "metres", "null numbers"],
)
def test_a_record_that_cannot_be_placed_costs_only_itself(geometry):
    fires, (caveat,) = read_fires("", [perimeter("Bad", geometry, POOState="US-OR"), GOOD])
    assert [row["name"] for row in fires.properties] == ["Good"]
    assert ("Bad" in caveat.text, caveat.state) == (True, "OR")


def test_a_fire_with_no_outline_falls_back_to_its_origin():
    lost = perimeter("Speck", None, InitialLongitude=-121, InitialLatitude=47)
    fires, caveats = read_fires("", [lost])
    assert (fires.kinds.tolist(), caveats) == ([GeometryKind.POINT], [])


def test_a_feed_of_nothing_but_bad_records_is_down():
    with pytest.raises(Unavailable):
        read_fires("fire perimeters", [perimeter("Bad", None)])


def test_nonsense_is_unknown():
    odd = record(
        point(0, 0), IncidentSize="lots", PercentContained=-1, FireDiscoveryDateTime=10**20
    )
    fires, _ = read_fires("", [odd, {"geometry": point(0, 1), "properties": None}])
    assert fires.properties == [{"ids": [], "name": "Unnamed", "kind": "wildfire"}] * 2


def test_two_records_of_one_fire_keep_both_outlines_and_the_newer_facts():
    old = perimeter("Elk", box(0, 0, 1, 1), poly_GISAcres=10, poly_DateCurrent=1e12)
    new = perimeter("Elk", box(5, 5, 6, 6), poly_GISAcres=20, poly_DateCurrent=2e12)
    fires, _ = read_fires("", [old, GOOD, new])
    assert [row.get("mappedAcres") for row in fires.properties] == [20, None]
    assert fires.feature_offsets.tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    ("name", "kinds", "children"),
    [
        ("2026-06-20_subset", {"wildfire": 20, "prescribed": 2}, 0),
        ("2025-04-14", {"wildfire": 86, "prescribed": 3, "complex": 1}, 2),
        ("2026-01-25_winter", {"wildfire": 2, "prescribed": 3}, 0),
        ("2024-01-23_empty", {}, 0),
    ],
)
def test_recorded_perimeters(shared_data, answered_by, name, kinds, children):
    path = shared_data / f"recorded/wfigs/perimeters_{name}.pyliteral.txt"
    body = ast.literal_eval(path.read_text())
    fires, caveats = PERIMETERS.fetch(answered_by(lambda request: Response(200, json=body)))
    assert (Counter(row["kind"] for row in fires.properties), caveats) == (kinds, [])
    assert sum("partOf" in row for row in fires.properties) == children
    assert all({"mappedAcres", "mappedAt"} <= row.keys() for row in fires.properties)


def test_recorded_incidents(shared_data, answered_by):
    body = json.loads((shared_data / "recorded/wfigs/incidents_2026-03-26.geojson").read_bytes())
    fires, _ = INCIDENTS.fetch(answered_by(lambda request: Response(200, json=body)))
    assert len(fires) == 216
    assert fires.properties[0] == {
        "ids": ["2026-NENES-260157"],
        "name": "Morrill",
        "kind": "wildfire",
        "state": "NE",
        "acres": 642029,
        "percentContained": 100,
        "discoveredAt": 1773411253,
        "reportedAt": 1774481819,
    }
