import json
from dataclasses import replace
from datetime import timedelta

import pytest

from layers_store.layer import Layer, SavedMap
from layers_store.store import SMALL_BYTES, GeometryGone, LayerStore, follow_link, new_link_id

LARGE = b"x" * (SMALL_BYTES + 1)


@pytest.fixture
def store(table, bucket):
    return LayerStore(table, bucket, "hiker", timedelta(days=30))


def layer(number, kind="wildfires"):
    return Layer(type=kind, number=number, descriptor=[], feature_count=1)


def new_map(store, *layers):
    made_at = store.table.clock()
    return SavedMap(id=new_link_id(), conversation_id="hiker", made_at=made_at, layers=list(layers))


def test_the_queue_is_in_call_order_whichever_finishes_first(store):
    for number in (10, 2, 9):
        store.enqueue("attempt", layer(number), b"")
    assert [one.number for one in store.queued("attempt")] == [2, 9, 10]


def test_a_retried_call_queues_nothing_twice(store):
    store.enqueue("attempt", layer(0), LARGE)
    store.enqueue("attempt", layer(0), LARGE)
    assert store.queued("attempt") == [layer(0)]


def test_a_queue_belongs_to_one_attempt(store):
    store.enqueue("attempt-10", layer(0), b"")
    assert store.queued("attempt-1") == []


def test_the_queue_lasts_half_an_hour_and_the_layer_longer(store, clock):
    store.enqueue("attempt", layer(0), b"")
    clock.now += timedelta(minutes=29)
    assert store.queued("attempt") == [layer(0)]
    clock.now += timedelta(minutes=1)
    assert store.queued("attempt") == []
    assert store.layer("wildfires-0") == layer(0)


def test_draining_leaves_what_was_queued_since(store):
    store.enqueue("attempt", layer(0), b"")
    store.enqueue("attempt", layer(1), b"")
    store.unqueue("attempt", [0])
    assert store.queued("attempt") == [layer(1)]


def test_numbers_are_never_given_out_twice(store):
    assert [*store.take_numbers(2), *store.take_numbers(3)] == [0, 1, 2, 3, 4]


def test_another_conversation_can_read_nothing(store):
    store.enqueue("attempt", layer(0), LARGE)
    store.save_map("call", saved := new_map(store, layer(0)))
    other = replace(store, conversation_id="other")
    assert other.queued("attempt") == []
    assert other.layer("wildfires-0") is other.layer("../hiker/layers/wildfires-0") is None
    assert other.map(saved.id) is other.last_map() is other.map_made_by("call") is None
    with pytest.raises(GeometryGone):
        other.packed_geometry(layer(0))


def test_a_drawn_layer_stays_queued_only_for_the_call_that_drew_it(store):
    drawn = store.enqueue("attempt", layer(0), b"")
    store.save_map("call", new_map(store, drawn), "attempt", [drawn])
    assert store.queued("attempt") == store.queued("attempt", "next call") == []
    assert [one.id for one in store.queued("attempt", "call")] == [drawn.id]


@pytest.mark.parametrize(("geometry", "objects"), [(b"small", 0), (LARGE, 1)])
def test_only_large_geometry_goes_to_the_bucket(store, bucket, geometry, objects):
    copied = store.enqueue("attempt", layer(0), b"another layer's")
    store.enqueue("attempt", copied, geometry)
    assert store.packed_geometry(store.layer("wildfires-0")) == geometry
    assert len(bucket.keys("")) == objects
    store.erase(lambda _: True)
    assert bucket.keys("") == store.table.keys("conversation#hiker", "") == []


def test_a_link_expires_with_its_map(store, table, clock):
    store.save_map("call", saved := new_map(store))
    assert follow_link(table, saved.id).conversation_id == "hiker"
    clock.now += timedelta(days=30)
    assert follow_link(table, saved.id) is store.last_map() is None


def test_a_renewed_layer_and_its_number_outlive_the_first_keeping(store, bucket, clock):
    store.enqueue("attempt", layer(*store.take_numbers(1)), LARGE)
    clock.now += timedelta(days=29)
    bucket.delete_all("")  # so that only a new object can be read
    store.renew(layer(0), LARGE)
    clock.now += timedelta(days=29)
    assert store.packed_geometry(store.layer("wildfires-0")) == LARGE
    assert [*store.table.totals([store._key("counter#layers")]).values()] == [1]


@pytest.mark.parametrize(
    ("stored", "kind"),
    [({"zoom": 0}, "chart"), ({"zoom": 9.5}, "map"), ({"zoom": 0, "kind": "map"}, "map")],
)
def test_a_picture_stored_with_no_kind_is_a_chart_if_it_has_no_zoom(stored, kind):
    picture = {"id": "a", "conversation_id": "b", "made_at": "2026-08-14T22:00Z", "layers": []}
    assert SavedMap.model_validate_json(json.dumps(picture | stored)).kind == kind
