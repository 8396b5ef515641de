"""The files that a map's page offers, read back."""

from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest
import shapely

from layers_store.geojson import from_geojson
from layers_store.layer import Layer, SavedMap
from trailtext.web.downloads.geometry import portable_features
from trailtext.web.downloads.kml import kml_file

NOW = datetime(2026, 8, 14, 22, tzinfo=UTC)
KML = {"": "http://www.opengis.net/kml/2.2"}


def square(west, east, south=45, north=46):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def portable(kind, coordinates, **properties):
    feature = {"geometry": {"type": kind, "coordinates": coordinates}, "properties": properties}
    return portable_features(from_geojson([feature]))


def placemarks(layer_type, features, **fields):
    layer = Layer(type=layer_type, number=1, descriptor=[], feature_count=1, as_of=NOW, **fields)
    saved = SavedMap(
        id="a", conversation_id="b", made_at=NOW, layers=[layer], time_zone="America/Los_Angeles"
    )
    root = ElementTree.fromstring(kml_file(saved, {layer.id: features}, 0))
    return root, root.findall(".//Placemark", KML)


@pytest.mark.parametrize("outline_step", [1, -1])
@pytest.mark.parametrize("hole_step", [1, -1])
def test_outlines_run_counterclockwise_and_holes_clockwise(outline_step, hole_step):
    outline, hole = square(-122, -120), square(-121.5, -121, 45.2, 45.8)
    rings = [outline[::outline_step], hole[::hole_step], square(-119, -118)[::hole_step]]
    (fire,) = portable("Polygon", rings)
    assert fire["geometry"]["coordinates"] == [[outline, hole[::-1]], [square(-119, -118)]]


def test_shapes_are_cut_at_the_antimeridian():
    (plume,) = portable("Polygon", [square(179, -178)[::-1]])
    parts = shapely.geometry.shape(plume["geometry"]).geoms
    assert sorted(one.bounds for one in parts) == [(-180, 45, -178, 46), (179, 45, 180, 46)]
    assert all(one.exterior.is_ccw for one in parts)
    (trail,) = portable("LineString", [[179, 45], [-179, 45]])
    assert shapely.geometry.shape(trail["geometry"]).length == 2


def test_each_part_of_a_fire_is_a_dated_placemark():
    rings = [square(-122, -120), square(-121.5, -121, 45.2, 45.8), square(-119, -118)]
    fire = portable("Polygon", rings, name="Alder", acres=1200, mappedAt="2026-07-16T19:00Z")
    root, (first, second) = placemarks("wildfires", fire)
    assert second.findtext("name", namespaces=KML) == "Fire: Alder (2/2)"
    assert second.findtext("description", namespaces=KML) == (
        "1,200 acres. Outline mapped Jul 16, 2026, 12:00 PM PDT. As of Aug 14, 2026, 3:00 PM PDT."
    )
    hole = first.findtext("Polygon/innerBoundaryIs/LinearRing/coordinates", namespaces=KML)
    assert hole.startswith("-121.50000,45.20000 -121.50000,45.80000 ")
    style = root.find(f".//Style[@id='{first.findtext('styleUrl', namespaces=KML)[1:]}']", KML)
    assert style.findtext("LineStyle/color", namespaces=KML) == "ff1c42f0"  # red comes last


def test_a_trail_says_what_is_closed_and_what_was_not_checked():
    line = [[-121, 45], [-121, 46]]
    roles = ("trail", "context", "closed", "burning")
    rows = [one for role in roles for one in portable("LineString", line, role=role, name="PCT")]
    for mile, every in ((2400, 100), (2401, 1)):
        rows += portable("Point", line[0], role="mile", mile=mile, every=every)
    assert [one.findtext("name", namespaces=KML) for one in placemarks("trail", rows)[1]] == [
        "Trail: PCT",
        "Trail beyond, not checked: PCT",
        "Trail closed: PCT",
        "Trail in fire: PCT",
        "Mile 2400",
    ]


def test_names_stay_text():
    name, note = "</name><b>A & B]]>\x00\x1b", "<img src=x>"
    rows = portable("Point", [-121, 45], name=name, acres="many", mappedAt=7)
    _, (mark,) = placemarks("computed", rows, note=note)
    assert mark.findtext("name", namespaces=KML) == "Computed: </name><b>A & B]]>  "
    assert mark.findtext("description", namespaces=KML).endswith("PDT. &lt;img src=x&gt;")


def test_a_hotspot_is_dated_by_when_it_was_seen_and_not_by_its_feed():
    rows = portable("Point", [-121, 45], ageHours=5)
    _, (mark,) = placemarks("hotspots", rows, queued_at=NOW + timedelta(hours=3))
    assert mark.findtext("description", namespaces=KML).startswith(
        "Seen about Aug 14, 2026, 1:00 PM"
    )


def test_a_heatmap_does_not_double_the_hotspots():
    kinds = ("heatmap", "hotspots")
    layers = [Layer(type=one, number=1, descriptor=[], feature_count=1) for one in kinds]
    saved = SavedMap(id="a", conversation_id="b", made_at=NOW, layers=layers)
    by_layer = {one.id: portable("Point", [-121, 45]) for one in layers}
    assert kml_file(saved, by_layer, 0).count(b"<Placemark>") == 1
