"""Comparing a redrawn map with the earlier one, so that a reply claims only what happened."""

from collections.abc import Iterable, Sequence

from layers_store.layer import Layer, SavedMap
from trailtext.domain.map_changes import MapChanges
from trailtext.maps.framing import Loaded, place_out_of_view
from trailtext.render.drawing import Drawing
from trailtext.render.style import parse_descriptor
from trailtext.render.view import View


def changes_from(earlier: SavedMap, saved: SavedMap, loaded: Sequence[Loaded]) -> MapChanges:
    view = View.at(saved.center, saved.zoom)
    before = [layer for layer in earlier.layers if layer.feature_count]
    searched = [_search(layer) for layer in before]
    new = [one for one in loaded if one.layer.feature_count and one.layer not in before]
    added = [one for one in new if _search(one.layer) not in searched]
    in_view = _types(one.layer for one in added if _is_in(view, one))
    kept = [(layer.type, layer.subject) for layer in saved.layers]
    is_same_base = earlier.has_base and earlier.style == saved.style
    return MapChanges(
        from_map=earlier.id,
        from_made_at=earlier.made_at,
        zoom=saved.zoom,
        zoomed_by=round(saved.zoom - earlier.zoom, 2),
        moved=saved.center != earlier.center,
        leaves_place=not saved.centered_on and place_out_of_view(loaded, view) is not None,
        style=saved.style,
        base="missing" if not saved.has_base else "same" if is_same_base else "changed",
        added=in_view,
        added_out_of_view=_types(one.layer for one in added if one.layer.type not in in_view),
        dropped=_types(layer for layer in before if (layer.type, layer.subject) not in kept),
        fetched_again=_types(one.layer for one in new if _search(one.layer) in searched),
    )


def _search(layer: Layer) -> object:
    """Layers with no subject are never the same search."""
    return layer.type, layer.subject or layer.number, layer.radius_miles


def _is_in(view: View, one: Loaded) -> bool:
    drawing = Drawing(parse_descriptor(one.layer.descriptor), one.features, view)
    return bool(drawing.shapes.visible.any())


def _types(layers: Iterable[Layer]) -> list[str]:
    return list(dict.fromkeys(layer.type for layer in layers))
