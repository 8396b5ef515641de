from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from infra.local.server import HttpResponse
from tests.maps.made import SPOT
from tests.render.helpers import pixel_of, point_at
from trailtext.domain.extent import Point
from trailtext.maps.base_maps import BaseMaps, BaseMapSettings
from trailtext.render.mosaic import PLAIN
from trailtext.render.view import View
from trailtext.sources.addresses import Addresses
from trailtext.sources.tiles import tile_url


def view_near(spot, zoom):
    """With `spot` well off center, where a wrong scale would show."""
    return View.at(point_at(View.at(spot, zoom), 212, 712), zoom)


def base(sources, view, name="topo", token=None):
    return BaseMaps(sources, BaseMapSettings(), token).get(name, view)


def dot_in(image):
    rows, columns = np.nonzero(np.asarray(image.convert("L")) < 128)
    return columns.mean() + 0.5, rows.mean() + 0.5


@pytest.mark.parametrize(
    ("spot", "zoom", "token"),
    [
        (SPOT, 10.678, None),
        (SPOT, 18, None),
        (Point(latitude=52, longitude=-179.9), 7.5, None),
        (Point(latitude=80, longitude=10), 0, None),
        (SPOT, 10.678, "good"),
        (SPOT, 0, "good"),
    ],
    ids=["tiles", "beyond their zoom", "antimeridian", "world's edge", "Mapbox", "Mapbox, far out"],
)
def test_the_base_lies_under_the_layers_to_the_pixel(sources, base_server, spot, zoom, token):
    base_server.spot, view = spot, view_near(spot, zoom)
    image, credit, warning, *_ = base(sources, view, token=token)
    assert dot_in(image) == pytest.approx(pixel_of(view, spot), abs=2.5 if zoom > 16 else 1)
    assert (("Mapbox" if token else "USGS") in credit, warning) == (True, "")


def test_tiles_are_cached_and_mapbox_is_not(sources, base_server):
    view = view_near(SPOT, 17.9)
    first, asked = base(sources, view), len(base_server.requests)
    assert base(sources, view).image == first.image
    assert len(base_server.requests) == asked
    base(sources, view, token="good"), base(sources, view, token="good")
    assert len(base_server.requests) == asked + 2


def test_when_mapbox_refuses_the_tiles_serve(sources):
    assert base(sources, view_near(SPOT, 18), token="bad")[1:4] == ("USGS The National Map", "", 0)


@pytest.mark.parametrize(
    "answer", [HttpResponse(410), HttpResponse(200, b"<html>"), HttpResponse(200, b"\xff\xd8\xff")]
)
def test_a_failed_base_is_plain_says_so_and_is_not_cached(sources, base_server, answer):
    base_server.instead["imagery"], view = answer, view_near(SPOT, 18)
    image, credit, warning, *_ = base(sources, view, "satellite")
    assert (credit, warning) == ("", "The satellite base map is unavailable.")
    assert image.getcolors() == [(1024 * 1024, PLAIN)]
    base_server.instead.clear()
    assert base(sources, view, "satellite").warning == ""


def test_a_missing_tile_leaves_a_gap_and_a_note(sources, base_server):
    base_server.instead[r"[02468]$"] = HttpResponse(404)
    image, _, warning, *_ = base(sources, view_near(SPOT, 17.5))
    assert warning == "Part of the topo base map is missing."
    assert {PLAIN, (255, 255, 255)} <= {color for _, color in image.getcolors(2**16)}


def test_an_address_that_is_no_template_is_never_asked(sources, base_server):
    addresses = sources.upstream.addresses.model_copy(update={"topo_tiles_url": base_server.url})
    sources = replace(sources, upstream=replace(sources.upstream, addresses=addresses))
    assert "unavailable" in base(sources, view_near(SPOT, 9)).warning
    assert base_server.requests == []


@pytest.mark.parametrize(
    ("template", "url"),
    [("/{z}/{y}/{x}", "/3/2/1"), ("{s}/{z}/{x}/{-y}{r}.png?k={key}", "a/3/1/5.png?k={key}")],
)
def test_templates_go_by_name_and_not_by_position(template, url):
    assert tile_url(template, (3, 1, 2)) == url


def test_a_map_across_the_border_has_each_sides_ground(sources, base_server, monkeypatch):
    def served_as(path, colour):
        Image.new("RGBA", (256, 256), colour).save(png := BytesIO(), "PNG")
        base_server.instead[path] = HttpResponse(200, png.getvalue())
        return base_server.url + path + "/{z}/{y}/{x}"

    def drawn(regions, center):
        monkeypatch.setenv("TRAILTEXT_REGIONS", regions)
        base_server.requests.clear()
        image, credit, warning, *_ = base(sources, View.at(center, 11.9))
        return image.getpixel((512, 100)), image.getpixel((512, 532)), credit, warning

    red, blue, border = (255, 0, 0), (0, 0, 255), Point(latitude=49, longitude=-120.8)
    addresses = Addresses(
        topo_tiles_url=served_as("/basemap.nationalmap.gov", red),
        canada_tiles_url=served_as("/canada", blue),
        canada_labels_url=served_as("/labels", (0, 0, 0, 0)),
    )
    sources = replace(sources, upstream=replace(sources.upstream, addresses=addresses))
    assert drawn("us", border) == (PLAIN, red, "USGS The National Map", "")
    assert all("nationalmap" in one.path for one in base_server.requests)
    base_server.instead["/canada"], up = HttpResponse(404), base_server.instead["/canada"]
    assert drawn("all", border)[::3] == (PLAIN, "Part of the topo base map is missing.")
    base_server.instead["/canada"] = up
    assert drawn("all", border) == (
        blue,
        red,
        "USGS The National Map, Natural Resources Canada",
        "",
    )
    assert drawn("all", Point(latitude=45.9, longitude=6.9)) == (PLAIN, PLAIN, "", "")
    assert not base_server.requests
