"""An `.osm.pbf` extract, streamed by osmium."""

import os
from collections.abc import Iterator
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any

import orjson
import osmium

from infra.network.extracts import CannotBuild, Element, Extract
from infra.network.spool import scratch_database
from infra.network.tags import KEYS

_DAMAGED = (RuntimeError, ValueError, osmium.InvalidLocationError)
_LOCATE = """
    SELECT x / 1e7, y / 1e7 FROM json_each(?) AS wanted
    LEFT JOIN nodes ON nodes.id = wanted.value AND abs(y) <= 90e7 ORDER BY wanted.key
"""


def pbf_extract(path: Path, otherwise_on: date) -> Extract:
    try:
        mapped_on = _mapped_on(path) or otherwise_on
    except _DAMAGED as error:
        raise _unreadable(path, error) from None
    return Extract(path.name, mapped_on, partial(_elements, path))


def _mapped_on(path: Path) -> date | None:
    if stamp := osmium.FileProcessor(path).header.get("osmosis_replication_timestamp"):
        return datetime.fromisoformat(stamp).date()
    edits = (way.timestamp.date() for way in _read(path, osmium.osm.WAY))
    return max((day for day in edits if day.year > 1970), default=None)


def _elements(path: Path) -> Iterator[Element]:
    # osmium's own stores of locations are all held in memory, or mapped into it.
    try:
        with scratch_database() as database:
            database.execute("CREATE TABLE nodes (id INTEGER PRIMARY KEY, x, y)")
            database.executemany("INSERT OR REPLACE INTO nodes VALUES (?, ?, ?)", _locations(path))
            wanted = osmium.filter.KeyFilter(*KEYS)
            for one in _read(path, osmium.osm.NODE | osmium.osm.WAY, wanted):
                is_way = one.is_way()
                node_ids = [node.ref for node in one.nodes] if is_way else [one.id]
                rows = database.execute(_LOCATE, [orjson.dumps(node_ids).decode()])
                lonlat = [None if row[0] is None else row for row in rows]
                yield Element("way" if is_way else "node", one.id, dict(one.tags), node_ids, lonlat)
    except _DAMAGED as error:
        raise _unreadable(path, error) from None


def _locations(path: Path) -> Iterator[tuple[int, int, int]]:
    for node in _read(path, osmium.osm.NODE):
        at = node.location
        yield node.id, at.x, at.y


def _read(path: Path, entities: Any, *filters: Any) -> Iterator[Any]:
    # It would decode 20 blocks ahead of us, which of long ways is over 100 MB.
    os.environ.setdefault("OSMIUM_MAX_OSMDATA_QUEUE_SIZE", "2")
    with osmium.io.Reader(path, entities) as reader:
        yield from osmium.OsmFileIterator(reader, *filters)


def _unreadable(path: Path, error: Exception) -> CannotBuild:
    return CannotBuild(f"{path}: not a whole OpenStreetMap extract ({error})")
