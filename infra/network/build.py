"""From extracts to tiles."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from infra.network.cells import network_in
from infra.network.climb import Heights
from infra.network.extracts import CannotBuild, Extract
from infra.network.spool import Spool, scratch_database
from trailtext.routing.network import Network
from trailtext.routing.tile_format import FOLDER, INDEX_KEY, NetworkIndex, TileEntry, pack

# Yields the items and shows how far it has come, given what is being done and their number.
Track = Callable[[Iterable[Any], str, int | None], Iterable[Any]]


class Built(NamedTuple):
    key: str
    body: bytes


def build(
    extracts: Sequence[Extract],
    heights: Heights,
    now: datetime,
    track: Track = lambda items, *_: items,
) -> Iterator[Built]:
    """The objects to store. The index comes last, and no tile has the key of another build's."""
    folder = f"{FOLDER}{now:%Y%m%d}-{uuid4().hex[:8]}/"
    dates = {extract.name: extract.mapped_on for extract in extracts}
    mapped_on = min(extract.mapped_on for extract in extracts)
    entries = []
    try:
        with scratch_database() as database:
            spool = Spool(database)
            for extract in sorted(extracts, key=lambda extract: extract.mapped_on, reverse=True):
                for element in track(extract.elements(), f"Reading {extract.name}", None):
                    spool.add(element)
            cells = spool.cells()
            for cell in track(cells, "Building tiles", len(cells)):
                tile = network_in(cell, spool.parts_around(cell), heights, mapped_on)
                if len(tile.ends) or tile.landmarks:
                    entries.append(_entry(f"{folder}{cell[0]}_{cell[1]}", tile))
                    yield Built(entries[-1].key, pack(tile))
    except sqlite3.OperationalError as error:
        cause = f"Cannot write temporary files ({error})."
        raise CannotBuild(f"{cause} Set TMPDIR to a disk with more room.") from None
    if not any(entry.edges for entry in entries):
        raise CannotBuild(f"{', '.join(dates)}: no trail or road that may be used")
    index = NetworkIndex(built_at=now, extracts=dates, tiles=entries)
    yield Built(INDEX_KEY, index.model_dump_json().encode())


def _entry(key: str, tile: Network) -> TileEntry:
    lonlat = np.vstack([tile.lonlat, *((one.longitude, one.latitude) for one in tile.landmarks)])
    (west, south), (east, north) = lonlat.min(axis=0).tolist(), lonlat.max(axis=0).tolist()
    return TileEntry(key, len(tile.ends), west, south, east, north)
