import subprocess
import sys

import numpy as np
import orjson
import pytest
from PIL import Image

from bench.rendering.scenes import read_features
from layers_store.geojson import from_geojson
from tests.extras import NODE_MODULES, need_extra
from tests.render.helpers import (
    VIEW,
    box,
    draw,
    drawing,
    feature,
    inked,
    need_maplibre,
    style,
)
from trailtext.domain.extent import Point
from trailtext.errors import Unavailable
from trailtext.maps import descriptors
from trailtext.render.drawing import Drawing
from trailtext.render.maplibre import draw_with_maplibre, export_style
from trailtext.render.style import parse_descriptor
from trailtext.render.view import View

VALIDATOR = NODE_MODULES / ".bin/gl-style-validate"
EVERY_DESCRIPTOR = {
    name: value
    for name, value in vars(descriptors).items()
    if isinstance(value, list) and isinstance(value[0], dict)
}
INKLESS = ("SATELLITE", "FIRE_CASING", "FOOTPRINTS", "INSET_FIRES", "INSET_EXITS")  # on white
BLACK = Image.new("RGB", (1024, 1024))


def validate(document, folder):
    need_extra(VALIDATOR.exists(), "the MapLibre style validator", "install-node-tools")
    (folder / "style.json").write_bytes(orjson.dumps(document))
    return subprocess.run([VALIDATOR, folder / "style.json"], capture_output=True, text=True)


def test_every_descriptor_exports_as_a_valid_style(tmp_path):
    drawings = [
        drawing(one, feature("Point", (9, 9)), satellite=BLACK) for one in EVERY_DESCRIPTOR.values()
    ]
    document = export_style(drawings, tmp_path)
    assert len(document["layers"]) == sum(map(len, EVERY_DESCRIPTOR.values())) > 30
    result = validate(document, tmp_path)
    assert (result.returncode, result.stdout) == (0, "")

    document["layers"][0]["paint"] = {"fill-colour": "red"}
    assert "fill-colour" in validate(document, tmp_path).stdout


def assert_alike(*drawings):
    """MapLibre smooths a circle's edge inward, so ink may be a pixel from the other's."""
    need_maplibre()
    ours, theirs = draw(*drawings), draw(*drawings, renderer=draw_with_maplibre)
    one, other = inked(ours), inked(theirs)
    assert one.sum() > 500
    assert widened(one)[other].mean() > 0.95
    assert widened(other)[one].mean() > 0.95
    assert np.abs(ours[one].mean(0) - theirs[other].mean(0)).max() < 20


def widened(mask):
    return np.any([np.roll(mask, (x, y), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)], 0)


@pytest.mark.parametrize(
    ("name", "longitude"),
    [*((name, -121.3) for name in EVERY_DESCRIPTOR if name not in INKLESS), ("WILDFIRES", 180)],
)
def test_both_renderers_draw_each_descriptor_alike(name, longitude):
    view = View.at(Point(latitude=52, longitude=longitude), 13)
    # Dashes start where each renderer cuts the line, so they cannot be compared.
    solid = [one for one in EVERY_DESCRIPTOR[name] if "line-dasharray" not in one["paint"]]
    role = "way" if name == "WAY_OUT" else "burning"
    features = [
        feature(
            "Polygon", [box(300, 300, 700, 600), box(400, 400, 600, 500)], view, density="heavy"
        ),
        feature("LineString", [(100, 900), (500, 700), (900, 950)], view, role=role, first=True),
        *(
            feature("Point", (x, 150), view, name="", kind="town", ageHours=x / 20, frpMw=x)
            for x in range(100, 999, 50)
        ),
    ]
    assert_alike(drawing(solid, *features, view=view))


def test_both_renderers_blend_a_raster_alike():
    assert_alike(drawing([style("raster", {"raster-opacity": 0.4}, source="night")], night=BLACK))


@pytest.mark.parametrize(
    ("path", "descriptor", "latitude", "longitude", "zoom"),
    [
        ("fires/cascades_2022.geojson.gz", descriptors.WILDFIRES, 47.7, -121.2, 10.2),
        ("fires/cedar_creek_2022.geojson.gz", descriptors.WILDFIRES, 43.72, -122.1, 11.6),
        ("trails/pct_centerline.geojson.gz", descriptors.TRAIL, 47.7, -121.2, 10.2),
    ],
)
def test_both_renderers_cover_the_same_real_ground(
    shared_data, path, descriptor, latitude, longitude, zoom
):
    view = View.at(Point(latitude=latitude, longitude=longitude), zoom)
    assert_alike(Drawing(parse_descriptor(descriptor), from_geojson(read_features(path)), view))


def test_without_pymgl_the_renderer_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymgl", None)
    with pytest.raises(Unavailable, match="pymgl"):
        draw(drawing([style("fill")], view=VIEW), renderer=draw_with_maplibre)
