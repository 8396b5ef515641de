"""An invented extract of any size: a ragged grid of trails round the demo's Alder Fire."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import osmium

from infra.local.scenes.demo.sketch import MILES_PER_DEGREE

MIDDLE = np.array([-121.33, 47.46])
BLOCK_MILES = 0.3
VERTICES_PER_EDGE = 10
EDGES_PER_WAY = 8
ROAD_EVERY = 64  # lines, so the middle is nearly 10 miles from a road
STREAM_EVERY = 8


def write_grid(path: Path, side: int, road: str = "secondary") -> Path:
    """`side` junctions each way, which makes about twice its square in edges."""
    text = path.with_suffix(".opl")
    with text.open("w") as file:
        file.writelines(_lines(side, road))
    header = osmium.io.Header()
    header.set("osmosis_replication_timestamp", "2026-08-01T00:00:00Z")
    with osmium.SimpleWriter(path, header=header) as writer:
        osmium.apply(text, writer)
    text.unlink()
    return path


def _lines(side: int, road: str) -> Iterator[str]:
    """In osmium's text format, nodes first."""
    rng = np.random.default_rng(side)
    junctions = np.indices((side, side)).T - side // 2 + rng.uniform(-0.3, 0.3, (side, side, 2))
    ids = np.arange(side * side).reshape(side, side) + 1
    yield from _nodes(1, junctions)
    count, ways = side * side, []
    shares = np.arange(1, VERTICES_PER_EDGE)[:, None] / VERTICES_PER_EDGE
    for places, numbers in ((junctions, ids), (junctions.swapaxes(0, 1), ids.T)):
        for row, (line, ends) in enumerate(zip(places, numbers, strict=True)):
            between = line[:-1, None] + np.diff(line, axis=0)[:, None] * shares
            yield from _nodes(count + 1, between + rng.normal(0, 0.02, between.shape))
            inner = np.arange(between.size // 2).reshape(side - 1, -1) + count + 1
            count += inner.size
            nodes = np.append(np.column_stack([ends[:-1], inner]), ends[-1])
            is_road = (row - side // 2) % ROAD_EVERY == ROAD_EVERY // 2
            ways.append((f"highway={road if is_road else 'path'},name=Way{row}", nodes))
            if row % STREAM_EVERY == 0:
                yield from _nodes(count + 1, line + 0.5)
                ways.append((f"waterway=stream,name=Creek{row}", np.arange(side) + count + 1))
                count += side
    step = EDGES_PER_WAY * VERTICES_PER_EDGE
    pieces = (
        (tags, nodes[at : at + step + 1])
        for tags, nodes in ways
        for at in range(0, len(nodes) - 1, step)
    )
    for number, (tags, nodes) in enumerate(pieces, 1):
        yield f"w{number} T{tags} N{','.join(f'n{node}' for node in nodes.tolist())}\n"


def _nodes(first_id: int, blocks: np.ndarray) -> Iterator[str]:
    lonlat = MIDDLE + blocks.reshape(-1, 2) * BLOCK_MILES / MILES_PER_DEGREE
    for number, (longitude, latitude) in enumerate(lonlat.tolist(), first_id):
        yield f"n{number} x{longitude:.7f} y{latitude:.7f}\n"
