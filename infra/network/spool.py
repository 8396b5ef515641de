"""Sorts the parts of any number of extracts into cells, on disk, so that memory holds one cell."""

import pickle
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import product
from math import floor
from pathlib import Path
from tempfile import TemporaryDirectory

from infra.network.extracts import Element
from infra.network.parts import Part, parts_of

CELL_DEGREES = 0.25
# A cell is also given what lies this near it. So it knows every junction, trailhead and stream
# on an edge that steps over its border, and agrees with its neighbour about that edge's end.
HALO_DEGREES = 0.01

Cell = tuple[int, int]  # its west and south, in cells


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    with (
        TemporaryDirectory(prefix="trailtext-") as folder,
        closing(sqlite3.connect(Path(folder) / "scratch")) as database,
    ):
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        yield database


class Spool:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript("""
            CREATE TABLE seen (type, id, PRIMARY KEY (type, id)) WITHOUT ROWID;
            CREATE TABLE parts (west, south, part);
            CREATE INDEX by_cell ON parts (west, south);
        """)

    def add(self, element: Element) -> None:
        """Of two copies of an element the first counts, even if it is forbidden."""
        run = self._database.execute
        if run("INSERT OR IGNORE INTO seen VALUES (?, ?)", (element.type, element.id)).rowcount:
            for part in parts_of(element):
                pickled = pickle.dumps(part)
                for cell in product(*map(_cells_over, zip(*part.lonlat, strict=True))):
                    run("INSERT INTO parts VALUES (?, ?, ?)", (*cell, pickled))

    def cells(self) -> list[Cell]:
        query = "SELECT DISTINCT west, south FROM parts ORDER BY west, south"
        return self._database.execute(query).fetchall()

    def parts_around(self, cell: Cell) -> list[Part]:
        query = "SELECT part FROM parts WHERE west = ? AND south = ? ORDER BY rowid"
        return [pickle.loads(part) for (part,) in self._database.execute(query, cell)]


def _cells_over(degrees: tuple[float, ...]) -> range:
    least, most = min(degrees) - HALO_DEGREES, max(degrees) + HALO_DEGREES
    return range(floor(least / CELL_DEGREES), floor(most / CELL_DEGREES) + 1)
