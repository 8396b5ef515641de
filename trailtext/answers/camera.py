"""What `center`, `zoom` and `zoomBy` do to a fitted or restored view."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from layers_store.extent import Bounds, Point
from layers_store.layer import SavedMap
from trailtext.answers.framing import (
    Loaded,
    Subject,
    bounds_of,
    fitted_view,
    shows_any_of,
    view_of,
    zoomed,
)
from trailtext.errors import Empty
from trailtext.geo.names import fold
from trailtext.render.view import View
from trailtext.tools.maps import MapRequest

Locate = Callable[[str], Subject]
_FILLER = re.compile(r"^(the )?(nearest |closest )?|(^| )(wild)?fire$")


class Camera(NamedTuple):
    view: View
    centered: bool = False  # the center was asked for
    pin: str = ""  # its name, if it is a spot that no layer marks


def aim(
    request: MapRequest,
    layers: Sequence[Loaded],
    earlier: SavedMap | None,
    hiker: Point | None,
    locate: Locate,
) -> Camera:
    camera = _restored(earlier, layers)
    if not camera and (view := fitted_view(layers, hiker)):
        camera = Camera(view)
    if request.center:
        camera = _centered(request.center, camera, layers, locate)
    if not camera and hiker:
        camera = Camera(view_of(Bounds.of(hiker)))
    if not camera:
        raise Empty("No layer is of any place. Retrieve one first, or give a center.")
    zoom = (camera.view.zoom if request.zoom is None else request.zoom) + (request.zoom_by or 0)
    if camera.centered:
        return camera._replace(view=View.at(camera.view.center, zoom))
    return camera._replace(view=zoomed(camera.view, zoom, layers))


def _restored(earlier: SavedMap | None, layers: Sequence[Loaded]) -> Camera | None:
    """The earlier view stands, unless a layer has been added about somewhere else."""
    if not earlier:
        return None
    view = View.at(earlier.center, earlier.zoom)
    known = {None, *(layer.subject for layer in earlier.layers)}
    added = [layer.subject for layer, _ in layers if layer.subject and layer.subject not in known]
    if all(shows_any_of(view, subject) for subject in added):
        return Camera(view, earlier.centered, earlier.pin)
    return None


def _centered(name: str, camera: Camera | None, layers: Sequence[Loaded], locate: Locate) -> Camera:
    """The scale is kept, unless the thing is too large for it."""
    bounds, pin = _on_the_map(name, layers), ""
    if not bounds:
        bounds, pin = locate(name)
    whole = view_of(bounds)
    is_spot = (bounds.west, bounds.south) == (bounds.east, bounds.north)
    zoom = camera.view.zoom if camera else whole.zoom
    if is_spot:
        return Camera(View.at(whole.center, zoom), centered=True, pin=pin)
    return Camera(View.at(whole.center, min(zoom, whole.zoom)), centered=True)


def _on_the_map(name: str, layers: Sequence[Loaded]) -> Bounds | None:
    """A feature, a layer or a layer's subject. "The fire" is the nearest one."""
    wanted = _bare(name)
    if not wanted and not fold(name).endswith("fire"):
        return None
    for layer, features in layers:
        if name == layer.id:
            return layer.subject or bounds_of(features)
        for index, row in enumerate(features.properties):
            is_named = isinstance(row.get("name"), str) and _bare(row["name"]) == wanted
            if layer.noun != "trail" and (is_named if wanted else layer.noun == "fires"):
                return bounds_of(features.take([index]))
    return next((layer.subject for layer, _ in layers if fold(layer.title) == fold(name)), None)


def _bare(name: str) -> str:
    return _FILLER.sub("", _FILLER.sub("", fold(name)))
