"""Reads the tiles around a place from S3, and joins them into one network."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from layers_store.features import Floats, offsets
from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.geo.shapes import overlapping
from trailtext.routing.network import Network
from trailtext.routing.tile_format import INDEX_KEY, NetworkIndex, UnreadableTile, unpack
from trailtext.storage import AWS_ERRORS, Blob, Bucket

SOURCE = DataKind.NETWORK
CREDIT = "OpenStreetMap contributors"
SIDE_BY_SIDE = 10  # the connections that an AWS client keeps
MAX_HELD = 4
MAX_HELD_EDGES = 400_000  # in all, though the last network asked for is held whatever its size


@dataclass(frozen=True)
class _Build:
    blob: Blob
    index: NetworkIndex
    boxes: Floats
    networks: dict[tuple[str, ...], Network] = field(default_factory=dict)  # by tiles, oldest first


_held: dict[str, _Build] = {}  # of the last bucket that was asked
_reading = Lock()


def network_around(bucket: Bucket, bounds: Bounds) -> Network | None:
    """Every edge and landmark in the box, and others near it. None where nothing was built.

    While the build and the tiles that the box touches stay the same, so does the object.
    """
    with _reading, _as_unavailable():
        if (build := _current_build(bucket)) is None:
            return None
        entries = [build.index.tiles[at] for at in overlapping(build.boxes, bounds)]
        if not any(entry.edges for entry in entries):
            return None
        keys, held = tuple(entry.key for entry in entries), build.networks
        network = held.pop(keys, None)
        room = MAX_HELD_EDGES - sum(entry.edges for entry in entries)
        while held and (
            len(held) >= MAX_HELD or sum(len(one.ends) for one in held.values()) > room
        ):
            del held[next(iter(held))]
        if network is None:
            with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
                network = joined(list(pool.map(partial(_tile, bucket), keys)))
        held[keys] = network
        return network


def edges_around(bucket: Bucket, boxes: Sequence[Bounds]) -> list[int]:
    """How many `network_around` would give for each box."""
    with _reading, _as_unavailable():
        if (build := _current_build(bucket)) is None:
            return [0] * len(boxes)
        tiles = build.index.tiles
        return [sum(tiles[at].edges for at in overlapping(build.boxes, box)) for box in boxes]


def stored_index(bucket: Bucket) -> NetworkIndex | None:
    with _reading, _as_unavailable():
        build = _current_build(bucket)
        return build.index if build else None


def joined(tiles: Sequence[Network]) -> Network:
    """No edge is in two tiles. A node may be, and is known by its id."""

    def whole(name: str) -> NDArray[Any]:
        return np.concatenate([getattr(tile, name) for tile in tiles])

    node_ids, examples, nodes = np.unique(whole("node_ids"), return_index=True, return_inverse=True)
    first_nodes = offsets([len(tile.node_ids) for tile in tiles])
    ends = [nodes[tile.ends + first] for tile, first in zip(tiles, first_nodes, strict=False)]
    names = {"": 0}
    edge_names = [
        np.array([names.setdefault(name, len(names)) for name in tile.names])[tile.edge_names]
        for tile in tiles
    ]
    return Network(
        node_ids=node_ids,
        node_tags=whole("node_tags")[examples],
        ends=np.concatenate(ends),
        miles=whole("miles"),
        edge_tags=whole("edge_tags"),
        edge_names=np.concatenate(edge_names),
        vertex_offsets=offsets(np.concatenate([np.diff(tile.vertex_offsets) for tile in tiles])),
        lonlat=whole("lonlat"),
        height_feet=whole("height_feet"),
        climb_feet=whole("climb_feet"),
        names=list(names),
        landmarks=list(dict.fromkeys(one for tile in tiles for one in tile.landmarks)),
        mapped_on=min(tile.mapped_on for tile in tiles),
    )


def _current_build(bucket: Bucket) -> _Build | None:
    build = _held.get(bucket.name)
    blob = bucket.get(INDEX_KEY, build.blob if build else None)
    if blob is None:
        return None
    if build is None or blob is not build.blob:
        index = NetworkIndex.model_validate_json(blob.body)
        boxes = np.array([(one.west, one.north, one.east, one.south) for one in index.tiles]).T
        _held.clear()
        build = _held[bucket.name] = _Build(blob, index, boxes)
    return build


def _tile(bucket: Bucket, key: str) -> Network:
    if (blob := bucket.get(key)) is None:
        raise Unavailable(SOURCE, "a tile is missing")
    return unpack(blob.body)


@contextmanager
def _as_unavailable() -> Iterator[None]:
    try:
        yield
    except AWS_ERRORS as error:
        raise Unavailable(SOURCE, "storage failed") from error
    except (UnreadableTile, ValidationError) as error:
        raise Unavailable(SOURCE, "unreadable tiles") from error
