"""The stored form of the network: an index, and its tiles. `docs/storage.md` describes it."""

from datetime import date
from io import BytesIO
from typing import NamedTuple

import numpy as np
import orjson
import zstandard
from pydantic import AwareDatetime, Field

from layers_store.features import offsets
from trailtext.routing.network import Landmark, Network
from trailtext.storage import Record

FOLDER = "network/v1/"
INDEX_KEY = FOLDER + "index"
HEADER = b"TTN\x01"  # the last byte is the version
UNITS_PER_DEGREE = 10_000_000  # as in OpenStreetMap


class UnreadableTile(ValueError):
    """The bytes are damaged, or were written by a newer release."""


class TileEntry(NamedTuple):
    """The box holds all of the tile's edges and landmarks."""

    key: str
    edges: int
    west: float
    south: float
    east: float
    north: float


class NetworkIndex(Record):
    built_at: AwareDatetime
    extracts: dict[str, date] = Field(min_length=1)  # when each was mapped, by its file's name
    tiles: list[TileEntry] = Field(min_length=1)

    @property
    def mapped_on(self) -> date:
        return min(self.extracts.values())


def pack(tile: Network) -> bytes:
    units = np.round(tile.lonlat.T * UNITS_PER_DEGREE).astype("<i4")
    words = [tile.mapped_on, tile.names, [*map(tuple, tile.landmarks)]]
    file = BytesIO()
    np.savez(
        file,
        node_ids=tile.node_ids.astype("<i8"),
        node_tags=tile.node_tags,
        ends=tile.ends.astype("<u4"),
        miles=tile.miles.astype("<f4"),
        edge_tags=tile.edge_tags.astype("<u2"),
        edge_names=tile.edge_names.astype("<u4"),
        vertex_counts=np.diff(tile.vertex_offsets).astype("<u4"),
        steps=np.diff(units, prepend=np.int32(0)),  # small numbers pack better
        height_feet=tile.height_feet.astype("<f4"),
        climb_feet=tile.climb_feet.astype("<f4"),
        words=np.frombuffer(orjson.dumps(words), np.uint8),
    )
    return HEADER + zstandard.ZstdCompressor(write_checksum=True).compress(file.getvalue())


def unpack(blob: bytes) -> Network:
    if not blob.startswith(HEADER):
        raise UnreadableTile(f"not a tile of version {HEADER[-1]}")
    try:
        arrays = np.load(BytesIO(zstandard.decompress(blob[len(HEADER) :])))
    except zstandard.ZstdError as error:
        raise UnreadableTile(f"the tile is damaged: {error}") from error
    mapped_on, names, landmarks = orjson.loads(arrays["words"].data)
    return Network(
        node_ids=arrays["node_ids"],
        node_tags=arrays["node_tags"],
        ends=arrays["ends"].astype(np.int64),
        miles=arrays["miles"].astype(float),
        edge_tags=arrays["edge_tags"],
        edge_names=arrays["edge_names"].astype(np.int64),
        vertex_offsets=offsets(arrays["vertex_counts"]),
        lonlat=np.stack(list(arrays["steps"].cumsum(1, np.int32)), 1) / UNITS_PER_DEGREE,
        height_feet=arrays["height_feet"],
        climb_feet=arrays["climb_feet"],
        names=names,
        landmarks=[Landmark(*row) for row in landmarks],
        mapped_on=date.fromisoformat(mapped_on),
    )
