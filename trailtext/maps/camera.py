"""What `center`, `zoom` and `zoomBy` do to a fitted or restored view."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from layers_store.layer import SavedMap
from trailtext.domain.extent import Bounds, Point
from trailtext.errors import Empty
from trailtext.maps.approach import close_view, zoomed
from trailtext.maps.framing import Focus, Loaded, fitted_view, view_of
from trailtext.maps.plane import bounds_of, heart_of, shows_any_of
from trailtext.render.view import View
from trailtext.text.names import bare_fire_name, fold
from trailtext.tools.maps import MapRequest

Locate = Callable[[str], Focus]
_NEAREST = re.compile(r"^(the )?(nearest|closest) ")


class Camera(NamedTuple):
    view: View
    centered_on: str = ""  # if the center was asked for, its name
    pinned: bool = False  # it is a spot that no layer marks
    fitted: View | None = None  # to all the layers, wherever `view` has gone


def aim(
    request: MapRequest,
    layers: Sequence[Loaded],
    earlier: SavedMap | None,
    hiker: Point | None,
    locate: Locate,
) -> Camera:
    camera = restored = _restored(earlier, layers)
    fitted = fitted_view(layers, hiker)
    if not camera and fitted:
        close = close_view(layers)
        camera = Camera(close if close and close.zoom > fitted.zoom else fitted)
    if request.center:
        camera = _centered(request.center, camera, layers, locate)
    if not camera and hiker:
        camera = Camera(view_of(Bounds.of(hiker)))
    if not camera:
        raise Empty("No layer is of any place. Retrieve one first, or give a center.")
    zoom = (camera.view.zoom if request.zoom is None else request.zoom) + (request.zoom_by or 0)
    if camera.centered_on:
        return camera._replace(view=View.at(camera.view.center, zoom), fitted=fitted)
    # A new map with a zoom is a close look at the place that it names.
    view = zoomed(camera.view, zoom, layers, hiker, follows_hazard=bool(restored))
    return camera._replace(view=view, fitted=fitted)


def _restored(earlier: SavedMap | None, layers: Sequence[Loaded]) -> Camera | None:
    """The earlier view stands, unless a layer has been added about somewhere else."""
    if not earlier:
        return None
    view = View.at(earlier.center, earlier.zoom)
    known = {None, *(layer.subject for layer in earlier.layers)}
    added = [layer.subject for layer, _ in layers if layer.subject and layer.subject not in known]
    if all(shows_any_of(view, subject) for subject in added):
        return Camera(view, earlier.centered_on, earlier.pinned)
    return None


def _centered(name: str, camera: Camera | None, layers: Sequence[Loaded], locate: Locate) -> Camera:
    """The scale is kept, unless the thing is too large for it."""
    drawn = _on_the_map(name, layers)
    bounds, title, heart = drawn or locate(name)
    whole = view_of(bounds, heart)
    zoom = camera.view.zoom if camera else whole.zoom
    if bounds.is_point:
        return Camera(View.at(whole.center, zoom), title or name, pinned=not drawn)
    return Camera(View.at(whole.center, min(zoom, whole.zoom)), title or name)


def _on_the_map(name: str, layers: Sequence[Loaded]) -> Focus | None:
    """A layer, a layer's subject or a feature. "The fire" is the nearest one."""
    for layer, features in layers:
        is_named = name == layer.id or fold(name) == (fold(layer.title) or None)
        if is_named and (bounds := layer.subject or bounds_of(features)):
            return Focus(bounds, layer.title)
    wanted = bare_fire_name(_NEAREST.sub("", fold(name)))
    # A fire comes before a closure that is named for it. A trail's pieces all have its name.
    for layer, features in sorted(layers, key=lambda one: one.layer.noun != "fires"):
        rows = features.properties
        names = ["" if row.get("role") == "context" else str(row.get("name") or "") for row in rows]
        if wanted:
            found = [
                index
                for index, other in enumerate(names)
                if other and bare_fire_name(other) == wanted
            ]
        else:
            found = [0] if names and layer.noun == "fires" and "fire" in fold(name) else []
        named = features.take(found[:1] if layer.frames_nearest else found)
        if bounds := bounds_of(named):
            return Focus(bounds, names[found[0]], heart_of(named))
    return None
