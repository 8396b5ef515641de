"""One conversation's layers, the queue they wait in, and its saved maps."""

import re
import secrets
import string
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from layers_store.layer import Layer, SavedMap
from trailtext.storage import (
    Bucket,
    Key,
    Record,
    Table,
    conversation_folder,
    conversation_partition,
)

QUEUE_KEPT_FOR = timedelta(minutes=30)
SMALL_BYTES = 4000  # of packed geometry, which is then kept in the layer's own record
LAYER_ID = re.compile(r"[a-z]{1,30}-\d{1,9}")
MAP_ID = re.compile(r"[A-Za-z0-9]{14}")


class GeometryGone(LookupError):
    """The layer's geometry has expired or been erased."""


class MapPointer(Record):
    conversation_id: str
    map_id: str


def new_link_id() -> str:
    """83 random bits, in characters that every phone and satellite messenger carries."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(14))


@dataclass(frozen=True)
class LayerStore:
    """Every key starts with the conversation's id, so no id can reach another conversation."""

    table: Table
    bucket: Bucket
    conversation_id: str
    keep_for: timedelta

    def take_numbers(self, count: int) -> range:
        end = self.table.add(self._key("counter#layers"), count, self.keep_for)
        return range(end - count, end)

    def enqueue(self, attempt_id: str, layer: Layer, packed_geometry: bytes) -> Layer:
        """The layer as stored. A repeat writes the same keys, so nothing is queued twice."""
        small = packed_geometry if len(packed_geometry) <= SMALL_BYTES else b""
        layer = layer.model_copy(update={"small_geometry": b64encode(small).decode()})
        with self.table.batch() as table:
            self._put(table, layer, packed_geometry)
            table.put(self._queue_key(attempt_id, layer.number), layer, QUEUE_KEPT_FOR)
        return layer

    def renew(self, layer: Layer, packed_geometry: bytes) -> None:
        """Keep a layer for as long as a map made now. The bucket expires objects by their age."""
        self._put(self.table, layer, packed_geometry)
        self.take_numbers(0)  # a counter that expired first would give this number out again

    def queued(self, attempt_id: str, call_id: str = "") -> list[Layer]:
        """Those that no other call has drawn. So every try of one call sees the same."""
        layers = self.table.query(*self._key(f"queue#{attempt_id}#"), Layer)
        return [one for one in layers if one.drawn_by in ("", call_id)]

    def unqueue(self, attempt_id: str, numbers: Iterable[int]) -> None:
        with self.table.batch() as table:
            for number in numbers:
                table.delete(self._queue_key(attempt_id, number))

    def layer(self, layer_id: str) -> Layer | None:
        if not LAYER_ID.fullmatch(layer_id):
            return None
        return self.table.get(self._key(f"layer#{layer_id}"), Layer)

    def packed_geometry(self, layer: Layer) -> bytes:
        if layer.small_geometry:
            return b64decode(layer.small_geometry)
        blob = self.bucket.get(self._geometry_key(layer))
        if blob is None:
            raise GeometryGone(layer.id)
        return blob.body

    def save_picture(self, map_id: str, jpeg: bytes) -> None:
        self.bucket.put(self.image_key(map_id), jpeg, "image/jpeg")

    def save_map(
        self, call_id: str, saved: SavedMap, attempt_id: str = "", queued: Sequence[Layer] = ()
    ) -> None:
        """After its picture. It takes those layers from the attempt's queue."""
        pointer = MapPointer(conversation_id=self.conversation_id, map_id=saved.id)
        with self.table.batch() as table:
            table.put(self._key(f"map#{saved.id}"), saved, self.keep_for)
            table.put(_link_key(saved.id), pointer, self.keep_for)
            table.put(self._key("last-map"), pointer, self.keep_for)
            table.put(self._key(f"made#{call_id}"), pointer, QUEUE_KEPT_FOR)
            for layer in queued:
                drawn = layer.model_copy(update={"drawn_by": call_id})
                table.put(self._queue_key(attempt_id, layer.number), drawn, QUEUE_KEPT_FOR)

    def map_made_by(self, call_id: str) -> SavedMap | None:
        return self._follow(f"made#{call_id}")

    def last_map(self) -> SavedMap | None:
        return self._follow("last-map")

    def map(self, map_id: str) -> SavedMap | None:
        if not MAP_ID.fullmatch(map_id):
            return None
        return self.table.get(self._key(f"map#{map_id}"), SavedMap)

    def remove_links(self) -> None:
        """Links are the only items kept outside the conversation's partition."""
        for saved in self.table.forgiving.query(*self._key("map#"), SavedMap):
            self.table.delete(_link_key(saved.id))

    def erase(self, is_unwanted: Callable[[Layer], bool]) -> None:
        """Those layers, every map that has one of them, and the queues, which hold copies."""
        self.table.delete_all(*self._key("queue#"))
        for saved in self.table.query(*self._key("map#"), SavedMap):
            if any(map(is_unwanted, saved.layers)):
                self.table.delete(_link_key(saved.id))
                self.bucket.delete(self.image_key(saved.id))
                self.table.delete(self._key(f"map#{saved.id}"))
        for layer in filter(is_unwanted, self.table.query(*self._key("layer#"), Layer)):
            self.bucket.delete(self._geometry_key(layer))
            self.table.delete(self._key(f"layer#{layer.id}"))

    def image_key(self, map_id: str) -> str:
        return f"{conversation_folder(self.conversation_id)}maps/{map_id}.jpg"

    def _put(self, table: Table, layer: Layer, packed_geometry: bytes) -> None:
        if not layer.small_geometry:
            self.bucket.put(self._geometry_key(layer), packed_geometry)
        table.put(self._key(f"layer#{layer.id}"), layer, self.keep_for)

    def _follow(self, sort: str) -> SavedMap | None:
        pointer = self.table.get(self._key(sort), MapPointer)
        return self.map(pointer.map_id) if pointer else None

    def _geometry_key(self, layer: Layer) -> str:
        return f"{conversation_folder(self.conversation_id)}layers/{layer.id}"

    def _queue_key(self, attempt_id: str, number: int) -> Key:
        return self._key(f"queue#{attempt_id}#{number:09}")

    def _key(self, sort: str) -> Key:
        return Key(conversation_partition(self.conversation_id), sort)


def follow_link(table: Table, map_id: str) -> MapPointer | None:
    """Whose map a short link names. Knowing the id is the permission to see it."""
    return table.get(_link_key(map_id), MapPointer) if MAP_ID.fullmatch(map_id) else None


def _link_key(map_id: str) -> Key:
    return Key(f"link#{map_id}", "map")
