"""Seeded random country, checked against pyproj and a plain search of its ways."""

from functools import cache
from itertools import product
from math import inf

import numpy as np
import pytest
import shapely
from pyproj import Proj

from tests.hazards.made import HOME, MILE_M, at, box, hotspots, perimeter
from tests.routing.made import network_of
from tests.routing.walks import routed, trailhead, way

SIDE = 8
FORBIDDEN = [
    {"sac_scale": "alpine_hiking"},
    {"trail_visibility": "horrible"},
    {"foot": "no"},
    {"access": "private"},
    {"highway": "via_ferrata"},
    {"highway": "motorway"},
    {"name": "Old Trail (Abandoned)"},
    {"name": "Gully Climbers' Descent"},
]
AEQD = Proj(proj="aeqd", lon_0=HOME[0], lat_0=HOME[1], ellps="WGS84")


def flat(lonlat):
    return np.stack(AEQD(*np.asarray(lonlat).T), -1) / MILE_M


@cache
def country(seed):
    rng = np.random.default_rng(seed)
    nodes = {
        cell: tuple(1.5 * (cell + rng.uniform(-0.3, 0.3, 2)))
        for cell in product(*[range(SIDE)] * 2)
    }
    pairs = [((x, y), to) for x, y in nodes for to in ((x + 1, y), (x, y + 1)) if to in nodes]
    tags = {pair: rng.choice(FORBIDDEN) if rng.random() < 0.25 else {} for pair in pairs}
    heads = [(0, 0), (SIDE - 1, 0), (0, SIDE - 1), (SIDE - 1, 4)]
    elements = [way(nodes[a], nodes[b], **tags[a, b]) for a, b in pairs]
    elements += [trailhead(*nodes[cell], str(cell)) for cell in heads]
    lines = {(a, b): shapely.LineString(flat([at(*nodes[a]), at(*nodes[b])])) for a, b in pairs}
    return network_of(elements), nodes, {k: v for k, v in lines.items() if not tags[k]}, heads


def shortest_miles(lines, start, heads):
    miles = {start: 0}
    for _ in range(4 * SIDE):
        for pair, line in lines.items():
            for a, b in (pair, pair[::-1]):
                miles[b] = min(miles.get(b, inf), miles.get(a, inf) + line.length)
    return min(miles.get(cell, inf) for cell in heads)


@pytest.mark.parametrize("seed", range(4))
def test_no_way_comes_near_a_fire_or_is_forbidden_and_the_shortest_is_listed(seed):
    network, nodes, allowed, heads = country(seed)
    rng, checked = np.random.default_rng(seed), 0
    for _ in range(15):
        start = list(allowed)[rng.integers(len(allowed))][0]
        corners, heat = (
            rng.uniform(0, 10, (3, 2)),
            rng.uniform(-2, -1, 2) + np.array([0, rng.uniform(0, 12)]),
        )
        outlines = [box(*one, *(one + rng.uniform(0.2, 1.5, 2))) for one in corners]
        burning = shapely.union_all(
            [shapely.Polygon(flat(one["coordinates"][0])) for one in outlines]
            + [shapely.Point(flat(at(*heat)))]
        )
        fires = [perimeter(str(number), one) for number, one in enumerate(outlines)]
        found, escape = routed(network, at(*nodes[start]), fires=fires, heat=hotspots(heat))
        start_miles = burning.distance(shapely.Point(flat(at(*nodes[start]))))
        assert start_miles >= 0.5 or found.is_emergency
        walkable = shapely.union_all(list(allowed.values())).buffer(0.005)
        for one in escape.choice.exits if escape else ():
            walked = shapely.LineString(flat(one.way.lonlat))
            assert walked.distance(burning) >= min(0.5, start_miles - 0.06)
            assert walkable.contains(walked)
            checked += 1
        if start_miles > 0.53 and start not in heads:
            least, most = (
                shortest_miles(
                    {k: v for k, v in allowed.items() if v.distance(burning) > miles}, start, heads
                )
                for miles in (0.5, 0.53)
            )
            given = min((one.walk_miles for one in found.exits), default=inf)
            assert least - 0.02 <= given <= most + 0.02
    assert checked >= 10
