"""Which layers a map has, in what order, and over which base."""

from collections.abc import Sequence
from typing import NamedTuple

from layers_store.layer import Layer, SavedMap
from trailtext.maps.layer_types import CLOSURES, HEATMAP, HOTSPOTS, SMOKE, TRAIL, WILDFIRES
from trailtext.render.style import parse_descriptor

DEFAULT_BASE = "topo"
# Each would hide those after it. Any other type comes last.
_BOTTOM_FIRST = [one.name for one in (SMOKE, HEATMAP, CLOSURES, WILDFIRES, HOTSPOTS, TRAIL)]


class LayerStack(NamedTuple):
    layers: list[Layer]  # from the bottom up
    base: str
    unmatched: list[str]  # names to drop that were not on the map
    hidden: list[str]  # the nouns of the hazards that were dropped, now or earlier


def stack_layers(
    earlier: SavedMap | None, queued: Sequence[Layer], without: Sequence[str], style: str | None
) -> LayerStack:
    """`style` outranks a queued base, which outranks the earlier map's."""
    layers = _merged(earlier.layers if earlier else [], queued)
    base = earlier.style if earlier else DEFAULT_BASE
    unmatched, hidden = [], [*earlier.hidden] if earlier else []
    for name in without:
        dropped = _named(layers, name)
        layers = [layer for layer in layers if layer not in dropped]
        hidden += [layer.noun for layer in dropped if layer.frames_nearest]
        if base in (name.casefold(), *map(base_of, dropped)):
            base = DEFAULT_BASE
        elif not dropped:
            unmatched.append(name)
    bases = [layer for layer in layers if base_of(layer)]
    newest = max(bases, key=lambda layer: layer.number, default=None)
    base = style or (newest and base_of(newest)) or base
    bottom = [newest] if newest and base_of(newest) == base else []
    layers = [*bottom, *(layer for layer in layers if layer not in bases)]
    shown = {layer.noun for layer in layers}
    hidden = [noun for noun in dict.fromkeys(hidden) if noun not in shown]
    return LayerStack(layers, base, unmatched, hidden)


def base_of(layer: Layer) -> str | None:
    """The base map that a layer is, if it is nothing but an opaque raster."""
    styles = parse_descriptor(layer.descriptor)
    if styles and all(style.is_opaque_raster for style in styles):
        return str(styles[-1].source["source"])
    return None


def _merged(restored: Sequence[Layer], queued: Sequence[Layer]) -> list[Layer]:
    """A newer layer of the same thing takes the old one's place in the order.

    Other new layers keep their call order, and go under any restored layer that they would hide.
    """
    layers, added = list(restored), []
    for new in queued:
        same = [
            index
            for index, old in enumerate(layers)
            if old in restored
            and old.subject
            and (old.type, old.subject) == (new.type, new.subject)
        ]
        if same:
            layers[same[0]] = new
        else:
            added.append(new)
    at = len(layers)
    for new in reversed(added):
        if not base_of(new):
            at = next((i for i, old in enumerate(layers[:at]) if _height(old) > _height(new)), at)
        layers.insert(at, new)
    return layers


def _height(layer: Layer) -> int:
    if base_of(layer):
        return -1
    return _BOTTOM_FIRST.index(layer.type) if layer.type in _BOTTOM_FIRST else len(_BOTTOM_FIRST)


def _named(layers: Sequence[Layer], name: str) -> list[Layer]:
    """By id or type, or else by what a hiker calls them."""
    word = name.casefold().removeprefix("the ").removesuffix("s")
    exact = [layer for layer in layers if word in (layer.id, layer.type.removesuffix("s"))]
    return exact or [layer for layer in layers if word == layer.noun.removesuffix("s")]
