"""Large data on the host, behind ids: layers, and the tables that code makes from them.

A row's `shape` column names its geometry, as "wildfires-0#12". So a row can go through SQL or
Python and still be measured or drawn, and no table has to copy the geometry of its layer.
"""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np
import orjson
import zstandard

from layers_store.features import Features, GeometryKind, unproject
from layers_store.layer import Layer
from layers_store.packing import pack
from layers_store.store import LAYER_ID, GeometryGone, LayerStore
from trailtext.errors import Invalid, NotFound
from trailtext.maps.layer_types import plain_features
from trailtext.storage import conversation_folder
from trailtext.tools.code import MAX_ROWS

Row = dict[str, Any]
Data = str | list[Row]

TABLE_ID = re.compile(r"(table|shapes)_[0-9a-f]{10}")
MAX_GATHERED_VERTICES = 10_000_000
_SHAPE = re.compile(r"(.+)#(\d{1,9})")


@dataclass(frozen=True)
class Shapes:
    """Geometry, with one row for each feature."""

    features: Features
    id: str | None = None  # None if its rows already say where their geometry is
    layer: Layer | None = None

    def rows(self, indices: Sequence[int] | None = None) -> list[Row]:
        """New dicts, made only for the features that are asked for."""
        features = self.features
        chosen = np.arange(len(features)) if indices is None else np.asarray(indices, np.int64)
        rows = [dict(features.properties[index]) for index in chosen.tolist()]
        if self.id is None:
            return rows
        lonlats = unproject(features.xy[features.vertex_offsets[chosen]]).round(6).tolist()
        points = (features.kinds[chosen] == GeometryKind.POINT).tolist()
        for row, index, lonlat, point in zip(rows, chosen.tolist(), lonlats, points, strict=True):
            row["shape"] = f"{self.id}#{index}"
            row["longitude"], row["latitude"] = lonlat if point else (None, None)
        return rows


@dataclass
class Tables:
    """Ids are looked for in one conversation's folder, so none can name another's data."""

    store: LayerStore
    on_layer_read: Callable[[Layer, list[Row]], None]
    _shapes: dict[str, Shapes] = field(default_factory=dict)
    _rows: dict[str, list[Row]] = field(default_factory=dict)

    @property
    def layers_read(self) -> list[Layer]:
        return [shapes.layer for shapes in self._shapes.values() if shapes.layer]

    def rows(self, data: Data) -> list[Row]:
        if not isinstance(data, str):
            return data
        if not data.startswith("table_"):
            return self._stored_shapes(data).rows()
        if data not in self._rows:
            self._rows[data] = orjson.loads(zstandard.decompress(self._read(data)))
        return self._rows[data]

    def shapes(self, data: Data) -> Shapes:
        if isinstance(data, str) and not data.startswith("table_"):
            return self._stored_shapes(data)
        rows = self.rows(data)
        parts: list[Features] = []
        vertices = 0
        for source_id, run in groupby(rows, lambda row: _reference(row)[0]):
            room = MAX_GATHERED_VERTICES - vertices
            parts.append(self._gather(source_id, list(run), room))
            vertices += len(parts[-1].xy)
        return Shapes(Features.concatenate(Features.points([], []), *parts))

    def selection(self, data: Data) -> tuple[Shapes, list[int]] | None:
        """The layer and the features of it that `data` is, if it is no more than that."""
        references = [_reference(row) for row in self.rows(data)]
        sources = {source_id for source_id, _ in references}
        if len(sources) != 1 or not LAYER_ID.fullmatch(source_id := sources.pop()):
            return None
        return self._stored_shapes(source_id), list(dict.fromkeys(i for _, i in references))

    def add_rows(self, rows: list[Row]) -> str:
        table_id = self._write("table", zstandard.compress(orjson.dumps(rows), 1))
        self._rows[table_id] = rows
        return table_id

    def add_shapes(self, features: Features) -> str:
        table_id = self._write("shapes", pack(features))
        self._shapes[table_id] = Shapes(features, table_id)
        return table_id

    def with_ids(self, value: Any) -> Any:
        """`value`, with a table id in place of each list that is too long for the sandbox."""
        if isinstance(value, dict):
            return {key: self.with_ids(member) for key, member in value.items()}
        if isinstance(value, list) and len(value) > MAX_ROWS:
            return self.add_rows(
                [one if isinstance(one, dict) else {"value": one} for one in value]
            )
        return value

    def _gather(self, source_id: str, rows: list[Row], room: int) -> Features:
        if not source_id:
            return Features.points([_lonlat(row) for row in rows], rows)
        features = self._stored_shapes(source_id).features
        indices = np.array([_reference(row)[1] for row in rows])
        if indices.max() >= len(features):
            raise Invalid(f"{source_id} has no such shape. Keep `shape` as it was given.")
        if np.diff(features.vertex_offsets)[indices].sum() > room:
            raise Invalid("These rows have too much geometry. Select fewer.")
        return features.take(indices, rows)

    def _stored_shapes(self, data_id: str) -> Shapes:
        if data_id not in self._shapes:
            layer = self.store.layer(data_id)
            try:
                packed = self.store.packed_geometry(layer) if layer else self._read(data_id)
            except GeometryGone:
                raise _gone(data_id) from None
            self._shapes[data_id] = shapes = Shapes(plain_features(layer, packed), data_id, layer)
            if layer:
                self.on_layer_read(layer, shapes.features.properties)
        return self._shapes[data_id]

    def _read(self, table_id: str) -> bytes:
        blob = self.store.bucket.get(self._key(table_id)) if TABLE_ID.fullmatch(table_id) else None
        if blob is None or float(blob.metadata["expires"]) <= self.store.table.clock().timestamp():
            raise _gone(table_id)
        return blob.body

    def _write(self, kind: str, body: bytes) -> str:
        table_id = f"{kind}_{secrets.token_hex(5)}"
        expires = (self.store.table.clock() + self.store.keep_for).timestamp()
        self.store.bucket.put(self._key(table_id), body, metadata={"expires": str(expires)})
        return table_id

    def _key(self, table_id: str) -> str:
        return f"{conversation_folder(self.store.conversation_id)}tables/v1/{table_id}"


def is_id(text: str) -> bool:
    return bool(LAYER_ID.fullmatch(text) or TABLE_ID.fullmatch(text))


def _reference(row: Row) -> tuple[str, int]:
    found = _SHAPE.fullmatch(str(row.get("shape")))
    return (found[1], int(found[2])) if found and not found[1].startswith("table_") else ("", 0)


def _lonlat(row: Row) -> tuple[float, float]:
    match row:
        case {"longitude": int() | float() as longitude, "latitude": int() | float() as latitude}:
            if abs(longitude) <= 180 and abs(latitude) <= 90:
                return longitude, latitude
    raise Invalid(
        "Each row needs a layer's `shape` column, or latitude and longitude in degrees. "
        "For fires, start from retrieve_wildfire_layer."
    )


def _gone(data_id: str) -> NotFound:
    return NotFound(f"There is no layer or table {data_id[:40]!r}. It may have expired.")
