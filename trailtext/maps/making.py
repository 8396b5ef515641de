"""`generate_map`: draw the queue, alone or over an earlier map, and save the result."""

from dataclasses import dataclass

from layers_store.layer import Layer, SavedMap
from layers_store.packing import UnreadableGeometry, unpack
from layers_store.store import GeometryGone, LayerStore, new_link_id
from trailtext.domain.place import OWN_ROUTE, is_on_own_route
from trailtext.errors import Empty, Invalid, NotFound
from trailtext.geo.time_zones import time_zone_at
from trailtext.maps.camera import Locate, aim
from trailtext.maps.changes import changes_from
from trailtext.maps.framing import Loaded
from trailtext.maps.layer_types import refuse_if_too_large
from trailtext.maps.links import find_map
from trailtext.maps.sheet import Cartographer
from trailtext.maps.stacking import LayerStack, base_of, stack_layers
from trailtext.maps.wind import wind_for
from trailtext.render.compositor import Renderer
from trailtext.render.sheet import render
from trailtext.state.routes import RouteStore
from trailtext.tools.call import Context
from trailtext.tools.maps import MapRequest
from trailtext.wording import notes


@dataclass(frozen=True)
class MapMaker:
    store: LayerStore
    context: Context
    cartographer: Cartographer
    renderer: Renderer
    locate: Locate

    def make(self, request: MapRequest) -> SavedMap:
        """A retry gets the map that its first try made. A failure leaves the queue as it was."""
        attempt_id, call_id = self.context.attempt_id, self.context.call_id or new_link_id()
        queued = self.store.queued(attempt_id, call_id)
        may_be_made = request.from_map or any(layer.drawn_by for layer in queued)
        saved = self.store.map_made_by(call_id) if may_be_made else None
        if not saved:
            saved, jpeg = self._draw(request, queued)
            self.store.save_picture(saved.id, jpeg)
        taken = [layer for layer in queued if layer.number in saved.queue_numbers]
        self.store.save_map(call_id, saved, attempt_id, taken)  # a first try may have saved part
        return saved

    def _draw(self, request: MapRequest, queued: list[Layer]) -> tuple[SavedMap, bytes]:
        earlier = self._earlier_map(request, queued)
        stack = stack_layers(earlier, queued, request.without, request.style)
        refuse_if_too_large(sum(layer.vertex_count for layer in stack.layers))
        loaded = [self._load(layer, is_restored=layer not in queued) for layer in stack.layers]
        route_line_id = self._route_line_id(loaded, queued, earlier)
        camera = aim(request, loaded, earlier, self.context.hiker.position, self.locate)
        known = wind_for(camera.view, self.context.winds, earlier, self.cartographer.now)
        wind, wind_at = known or (None, None)
        sheet = self.cartographer.sheet(loaded, stack.base, camera, wind, stack.hidden)
        saved = SavedMap(
            id=new_link_id(),
            conversation_id=self.store.conversation_id,
            made_at=self.cartographer.now,
            kind="map",
            layers=stack.layers,
            center=camera.view.center,
            zoom=camera.view.zoom,
            centered_on=camera.centered_on,
            pinned=camera.pinned,
            style=stack.base,
            title=sheet.title,
            label=sheet.stamp,
            data_times=tuple(sheet.data_times),
            credits=tuple(sheet.credits),
            queue_numbers=tuple(layer.number for layer in queued),
            message=_message(stack, sheet.base_warning),
            lacks_base=bool(sheet.base_warning),
            has_base=sheet.has_base,
            time_zone=time_zone_at(camera.view.center).key,
            unmatched=tuple(stack.unmatched),
            hidden=tuple(stack.hidden),
            route_line_id=route_line_id,
            wind=wind,
            wind_at=wind_at,
        )
        if earlier:
            saved = saved.model_copy(update={"changes": changes_from(earlier, saved, loaded)})
        return saved, render(sheet, self.renderer)

    def _earlier_map(self, request: MapRequest, queued: list[Layer]) -> SavedMap | None:
        if request.from_map:
            earlier = find_map(self.store, request.from_map)
            if earlier.kind == "chart":
                raise Invalid("That picture is a chart, not a map. Retrieve layers for a new map.")
            return earlier
        if not queued:
            raise Empty('No layers are queued. Retrieve some first, or give fromMap "last".')
        if all(map(base_of, queued)) and not request.center:  # it can only mean the last map
            last = self.store.last_map()
            return last if last and last.kind == "map" else None
        return None

    def _route_line_id(
        self, loaded: list[Loaded], queued: list[Layer], earlier: SavedMap | None
    ) -> str:
        """Refuses to pass off a layer that was made for an earlier route as "Your route"."""
        of_route = [one.layer for one in loaded if _is_of_the_route(one)]
        if not of_route:
            return ""
        store = self.store
        line_id = RouteStore(store.table, store.bucket, store.conversation_id).line_id()
        is_restored = any(layer not in queued for layer in of_route)
        if earlier and is_restored and earlier.route_line_id != line_id:
            raise NotFound(notes.ROUTE_HAS_CHANGED)
        return line_id or ""

    def _load(self, layer: Layer, is_restored: bool) -> Loaded:
        try:
            packed = self.store.packed_geometry(layer)
            features = unpack(packed)
        except (GeometryGone, UnreadableGeometry):
            raise NotFound(f"Layer {layer.id} is gone. Retrieve it again, for a new map.") from None
        if is_restored:
            self.store.renew(layer, packed)
        return Loaded(layer, features)


def _is_of_the_route(one: Loaded) -> bool:
    """Code may have changed a layer's title, but a line keeps its name."""
    is_its_line = one.layer.type == "trail" and any(
        row.get("name") == OWN_ROUTE for row in one.features.properties
    )
    return is_its_line or is_on_own_route(one.layer.title)


def _message(stack: LayerStack, base_warning: str) -> str | None:
    unmatched = [f"The map had no {name[:30]} layer." for name in stack.unmatched[:3]]
    return " ".join([*unmatched, base_warning]).strip() or None
