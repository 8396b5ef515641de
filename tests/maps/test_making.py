"""`MapMaker` on real storage, with a loopback base map."""

from dataclasses import dataclass, replace
from datetime import timedelta
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from infra.local.server import HttpResponse
from layers_store.features import Features
from layers_store.geojson import from_geojson
from layers_store.store import LayerStore
from tests.maps.made import SPOT, at, fire, line
from trailtext.domain.extent import Bounds
from trailtext.errors import Empty, Invalid, NotFound
from trailtext.maps.base_maps import BaseMaps, BaseMapSettings
from trailtext.maps.layer_types import (
    SATELLITE,
    SMOKE,
    TRAIL,
    WILDFIRES,
    LayerType,
    queue_layer,
)
from trailtext.maps.making import MapMaker
from trailtext.maps.sheet import Cartographer
from trailtext.render.compositor import composite
from trailtext.settings import ReplaySettings
from trailtext.tools.call import Context, Hiker
from trailtext.tools.maps import MapRequest


@dataclass
class Desk:
    store: LayerStore
    cartographer: Cartographer
    context = Context(conversation_id="hiker", attempt_id="attempt", keep_for_s=0)

    def queue(self, layer_type, *features, subject=SPOT):
        context = self.context.model_copy(update={"layer_number": self.store.take_numbers(1)[0]})
        given = (
            features[0]
            if features and isinstance(features[0], Features)
            else from_geojson(features)
        )
        subject, now = subject and Bounds.of(subject), self.store.table.clock()
        return queue_layer(
            self.store, context, layer_type, given, subject=subject, as_of=now, credit="Us"
        )

    def make(self, call_id="", renderer=composite, **request):
        context = self.context.model_copy(update={"call_id": call_id})
        maker = MapMaker(self.store, context, self.cartographer, renderer, locate=None)
        return maker.make(MapRequest(**request))

    def jpeg(self, saved):
        return self.store.bucket.get(self.store.image_key(saved.id)).body

    def waiting(self):
        return self.store.queued("attempt")


@pytest.fixture
def desk(table, bucket, sources, clock):
    few_tiles = BaseMapSettings(topo_max_zoom=5, imagery_max_zoom=5)
    cartographer = Cartographer(BaseMaps(sources, few_tiles), ReplaySettings(), Hiker(), clock.now)
    return Desk(LayerStore(table, bucket, "hiker", timedelta(days=30)), cartographer)


def types_of(saved):
    return [layer.type for layer in saved.layers]


def test_the_same_layers_give_the_same_bytes(desk):
    desk.queue(WILDFIRES, fire(3, 3))
    first = desk.make()
    desk.queue(WILDFIRES, fire(3, 3))
    second = desk.make()
    assert first.id != second.id
    assert desk.jpeg(first) == desk.jpeg(second) == desk.jpeg(desk.make(from_map=first.id))


def test_a_failed_render_loses_nothing(desk):
    layer = desk.queue(WILDFIRES, fire(3, 3))
    with pytest.raises(ZeroDivisionError):
        desk.make("call", renderer=lambda *_: 1 / 0)
    assert (desk.waiting(), desk.store.last_map()) == ([layer], None)
    assert desk.make("call").layers == [layer]
    assert desk.waiting() == []


def test_a_retry_returns_the_same_map_and_finishes_draining(desk):
    _, dropped = desk.queue(WILDFIRES, fire(3, 3)), desk.queue(SMOKE)
    first = desk.make("call", without=["smoke"])
    desk.store.enqueue("attempt", dropped, b"")  # as if only part of its batch had been written
    later = desk.queue(TRAIL)
    assert desk.make("call", without=["smoke"]) == first
    assert desk.waiting() == [later]


def test_nothing_to_draw_is_said_plainly(desk):
    with pytest.raises(Empty, match="No layers are queued"):
        desk.make()
    with pytest.raises(NotFound, match="no earlier map"):
        desk.make(from_map="last")
    desk.queue(SATELLITE, subject=None)
    with pytest.raises(Empty, match="center"):
        desk.make()


def test_too_many_vertices_are_refused_before_any_is_read(desk):
    with pytest.raises(Invalid, match="5,000,000"):
        desk.queue(TRAIL, replace(from_geojson([]), xy=np.zeros((5_000_001, 2), np.uint32)))
    for _ in range(2):
        large = desk.queue(TRAIL).model_copy(update={"vertex_count": 3_000_000})
        desk.store.enqueue("attempt", large, b"unreadable")
    with pytest.raises(Invalid, match="6,000,000"):
        desk.make()


def test_a_new_layer_type_needs_only_a_descriptor(desk):
    paint = {"fill-color": ["match", ["get", "name"], "Deep", "#0000ff", "#00ff00"]}
    floods = LayerType("floods", "floods", [{"id": "water", "type": "fill", "paint": paint}])
    assert desk.queue(floods, fire(0, 0, 50, name="Deep")).id == "floods-0"
    picture = Image.open(BytesIO(desk.jpeg(desk.make())))
    assert picture.getpixel((200, 400)) == pytest.approx((0, 0, 255), abs=4)


def test_an_opaque_base_goes_to_the_bottom_and_stays_until_it_is_dropped(desk, base_server):
    desk.queue(WILDFIRES, fire(3, 3))
    desk.queue(SATELLITE, subject=None)
    assert types_of(desk.make()) == ["satellite", "wildfires"]
    assert {request.path.split("/")[1] for request in base_server.requests} == {"imagery"}
    assert desk.make(from_map="last", zoom_by=1).style == "satellite"
    assert desk.make(from_map="last", without=["satellite"]).style == "topo"
    desk.queue(SATELLITE, subject=None)
    assert types_of(desk.make()) == ["satellite", "wildfires"]
    assert types_of(desk.make(from_map="last", style="plain")) == ["wildfires"]
    assert desk.make(from_map="last").style == "plain"


def test_a_map_is_drawn_without_its_base_and_says_so(desk, base_server):
    base_server.instead["topo"] = HttpResponse(404)
    desk.queue(WILDFIRES, fire(3, 3))
    assert desk.make().message == "The topo base map is unavailable."


def test_a_refinement_keeps_the_view_and_replaces_like_with_like(desk, clock):
    desk.queue(WILDFIRES, fire(3, 3))
    trail = desk.queue(TRAIL, line((0, 0), (1, 1)))
    first = desk.make()
    clock.now += timedelta(hours=2)
    smoke, fires = desk.queue(SMOKE, fire(0, 0, 9)), desk.queue(WILDFIRES, fire(20, 20))
    second = desk.make(from_map="last")
    assert second.layers == [smoke, fires, trail]
    assert (second.center, second.zoom) == (first.center, first.zoom)
    assert [text[-12:] for text in second.data_times[:3]] == ["5:00 PM PDT."] * 2 + ["3:00 PM PDT."]

    third = desk.make(from_map="last", without=["the smoke", "Fire", "lava"])
    assert (third.layers, third.message) == ([trail], "The map had no lava layer.")


def test_a_layer_about_somewhere_else_moves_the_view(desk):
    desk.queue(WILDFIRES)
    first = desk.make()
    desk.queue(WILDFIRES, subject=at(0, 60))
    assert desk.make(from_map="last").zoom < first.zoom - 2


def test_a_chosen_center_is_kept_when_zooming(desk):
    desk.queue(WILDFIRES, fire(3, 3), fire(-9, 0, name="Birch"))
    centered = desk.make(center="birch")
    closer = desk.make(from_map="last", zoom_by=1.5)
    assert (closer.title, closer.center) == ("Birch", centered.center)
    assert closer.zoom == pytest.approx(centered.zoom + 1.5)


def test_restored_layers_last_as_long_as_the_new_map(desk, clock):
    layer = desk.queue(WILDFIRES, fire(3, 3))
    desk.make()
    clock.now += timedelta(days=20)
    desk.make(from_map="last")
    clock.now += timedelta(days=20)
    assert desk.store.layer(layer.id) == layer


def test_a_map_is_never_drawn_without_a_layer_that_has_gone(desk, bucket, monkeypatch):
    monkeypatch.setattr("layers_store.store.SMALL_BYTES", 0)
    desk.queue(WILDFIRES, fire(3, 3))
    desk.make()
    bucket.delete_all("conversations/hiker/layers/")
    with pytest.raises(NotFound, match="wildfires-0"):
        desk.make(from_map="last")


def test_a_replay_is_stamped_and_credited_and_the_hiker_is_marked(desk, clock):
    hiker = Hiker(position=at(2, 0), positioned_at=clock.now - timedelta(hours=5))
    replay = ReplaySettings(label="REPLAY", credit="Archive")
    desk.cartographer = replace(desk.cartographer, replay=replay, hiker=hiker)
    desk.queue(WILDFIRES, fire(3, 3))
    drawn = []
    saved = desk.make(renderer=lambda _, drawings: drawn.extend(drawings))
    assert (saved.label, saved.credits) == ("REPLAY", ("Archive",))
    assert drawn[-1].features.properties[0] == {"name": "You, 5h ago", "role": "hiker"}
