"""Shapes given in pixels, and pictures as arrays."""

import numpy as np

from layers_store.features import WORLD_UNITS
from layers_store.geojson import from_geojson
from tests.extras import need_extra
from trailtext.domain.extent import Point
from trailtext.render.canvas import Canvas
from trailtext.render.compositor import composite
from trailtext.render.drawing import Drawing
from trailtext.render.style import parse_descriptor
from trailtext.render.view import SIZE_PX, View, point_of, units_of

VIEW = View.at(Point(latitude=47.5, longitude=-121.3), 11)
WHITE, BLACK, RED, BLUE = (255, 255, 255), (0, 0, 0), (255, 0, 0), (0, 0, 255)


def pixel_of(view, point):
    """Across the antimeridian, if that is the shorter way."""
    x, y = np.subtract(units_of(point), view.center_units)
    x = (x + WORLD_UNITS // 2) % WORLD_UNITS - WORLD_UNITS // 2
    return x / view.units_per_px + SIZE_PX / 2, y / view.units_per_px + SIZE_PX / 2


def point_at(view, x_px, y_px):
    return point_of((np.array([x_px, y_px]) - SIZE_PX / 2) * view.units_per_px + view.center_units)


def style(kind, paint=None, **rest):
    return {"id": kind, "type": kind, "paint": paint or {}, **rest}


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def feature(geometry_type, pixels, view=VIEW, **properties):
    def degrees(nested):
        if np.isscalar(nested[0]):
            point = point_at(view, *nested)
            return [point.longitude, point.latitude]
        return [degrees(inner) for inner in nested]

    return {
        "geometry": {"type": geometry_type, "coordinates": degrees(pixels)},
        "properties": properties,
    }


def drawing(descriptor, *features, view=VIEW, **rasters):
    return Drawing(parse_descriptor(descriptor), from_geojson(features), view, rasters)


def draw(*drawings, renderer=composite):
    """Indexed by x and then y."""
    canvas = Canvas.blank(SIZE_PX, SIZE_PX)
    renderer(canvas, drawings)
    return canvas.pixels[..., :3].transpose(1, 0, 2)


def color_at(picture, x, y):
    return tuple(picture[x, y].tolist())


def inked(picture):
    return np.minimum(np.minimum(picture[..., 0], picture[..., 1]), picture[..., 2]) < 200


def need_maplibre():
    try:
        import pymgl
    except ImportError:
        pymgl = None
    need_extra(pymgl, "pymgl", "install-map-tools")
