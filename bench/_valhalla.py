"""Shortest walks between random junctions, by our search and by Valhalla's."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import osmium
import valhalla
from osmium.osm.mutable import Node, Way

from infra.network.build import build
from infra.network.climb import no_heights
from infra.network.extracts import Extract
from infra.network.files import open_extract
from infra.network.tags import edge_tags
from layers_store.features import Floats
from trailtext.clock import real_now
from trailtext.domain.extent import Point
from trailtext.domain.units import METRES_PER_MILE
from trailtext.geo.plane import Plane
from trailtext.routing.graph import Graph
from trailtext.routing.ground import Ground
from trailtext.routing.search import SHORTEST, walk
from trailtext.routing.tile_format import unpack
from trailtext.routing.tiles import joined

FARTHEST_MILES = 150  # Valhalla refuses a walk of over 250 km
NO_PATH = "No path could be found"


class Walked(NamedTuple):
    miles: float | None  # if there is a way
    cpu_ms: float


def compare(path: Path, pairs: int, folder: Path) -> Iterator[tuple[Walked, Walked]]:
    """Ours and Valhalla's, until `pairs` have had a way by either."""
    extract = open_extract(path)
    *tiles, _ = build([extract], no_heights, real_now())
    graph = Graph(joined([unpack(body) for _, body in tiles]))
    actor, lonlat = _actor(extract, folder), graph.network.node_lonlat
    is_walked = (graph.network.edge_tags & SHORTEST.shunned) == 0
    nodes, rng = np.unique(graph.network.ends[is_walked]), np.random.default_rng(0)
    while pairs:
        first, last = rng.choice(nodes, 2, replace=False)
        ours = _timed(_our_miles, graph, lonlat[first], last)
        theirs = _timed(_their_miles, actor, lonlat[[first, last]])
        pairs -= ours.miles is not None or theirs.miles is not None
        yield ours, theirs


def _timed(route: Callable[..., float | None], *arguments: object) -> Walked:
    start_s = time.process_time()
    return Walked(route(*arguments), (time.process_time() - start_s) * 1000)


def _our_miles(graph: Graph, start: Floats, last: int) -> float | None:
    plane = Plane(Point(longitude=start[0], latitude=start[1]))
    on_foot = (
        one for one in graph.starts(plane, 0.01) if not graph.tags[one.edge] & SHORTEST.shunned
    )
    for node, way in walk(Ground(graph, plane, next(on_foot)), FARTHEST_MILES, SHORTEST, set()):
        if node == last:
            return sum(piece.miles for piece in way.pieces)  # with its line, as Valhalla gives
    return None


def _their_miles(actor: valhalla.Actor, ends: Floats) -> float | None:
    exactly = {"minimum_reachability": 0, "radius": 0, "node_snap_tolerance": 0.2}
    request = {
        "locations": [{"lon": x, "lat": y, **exactly} for x, y in ends.tolist()],
        "costing": "pedestrian",
        "costing_options": {"pedestrian": {"shortest": True}},
        "directions_type": "none",
    }
    try:
        return actor.route(request)["trip"]["summary"]["length"] * 1000 / METRES_PER_MILE
    except RuntimeError as error:
        if NO_PATH not in str(error):
            raise
        return None


def _actor(extract: Extract, folder: Path) -> valhalla.Actor:
    (folder / "tiles").mkdir(parents=True)
    config = valhalla.get_config(tile_extract="", tile_dir=folder / "tiles")
    (folder / "config.json").write_text(json.dumps(config))
    _write_footways(extract, folder / "ways.osm.pbf")
    program = valhalla.PYVALHALLA_DIR / "bin/valhalla_build_tiles"
    command = [program, "-c", "config.json", "ways.osm.pbf"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return valhalla.Actor(folder / "config.json")


def _write_footways(extract: Extract, path: Path) -> None:
    """The ways that we may walk, as mapped, but with no tag that Valhalla has its own rule for."""
    kinds = ((one, edge_tags(one.tags)) for one in extract.elements() if one.type == "way")
    ways = [one for one, kind in kinds if kind is not None and not kind & SHORTEST.shunned]
    places = {node: at for way in ways for node, at in zip(way.node_ids, way.lonlat, strict=True)}
    numbers = {node: number for number, node in enumerate(places, 1)}  # some ids are negative
    with osmium.SimpleWriter(path) as writer:
        for node, at in places.items():
            writer.add(Node(id=numbers[node], location=at))
        for number, way in enumerate(ways, 1):
            nodes = [numbers[node] for node in way.node_ids]
            writer.add(Way(id=number, nodes=nodes, tags={"highway": "footway"}))
