"""Invented lines for the catalogue's trails: the right ends and length, in zigzags."""

import json
import random
from itertools import pairwise

import numpy as np

from tests.locate.made import fire, relation, way, write_scene
from trailtext.geo.shapes import miles_along
from trailtext.trails.catalogue import LONG_TRAILS

TRAILS = {trail.key: trail for trail in LONG_TRAILS.values()}
STEPS = 400


def line_of(key):
    """From mile 0, and 98% of the published length."""
    trail = TRAILS[key]
    start, end = (np.array(one.point.lonlat) for one in (trail.landmarks[0], trail.landmarks[-1]))
    share = np.linspace(0, 1, STEPS + 1)[:, None]
    if trail.is_loop:  # clockwise, from its southernmost point
        base, bend = (
            start + 0 * share,
            np.hstack([-np.sin(share * 2 * np.pi), 1 - np.cos(share * 2 * np.pi)]),
        )
    else:
        base = start + share * (end - start)
        bend = (np.arange(STEPS + 1) % 2)[:, None] * (end - start)[::-1] * (1, -1)
    low, high = 0.0, 1.0
    for _ in range(30):
        size = (low + high) / 2
        is_short = miles_along(base + size * bend)[-1] < 0.98 * trail.last_mile
        low, high = (size, high) if is_short else (low, size)
    return (base + size * bend).round(7)


def at_mile(line, mile):
    return [float(np.interp(mile, miles_along(line), axis)) for axis in line.T]


def scrambled(line, seed=0, pieces=20):
    """In pieces, in any order and either way round."""
    chance, nodes = random.Random(seed), [*map(tuple, np.asarray(line).tolist())]
    cuts = sorted({0, len(nodes) - 1, *chance.sample(range(len(nodes)), pieces)})
    ways = [nodes[a : b + 1][:: chance.choice((1, -1))] for a, b in pairwise(cuts)]
    return chance.sample(ways, len(ways))


def route(key, ways):
    return relation(TRAILS[key].osm_relation, TRAILS[key].name, *(way(*one) for one in ways))


def feature(kind, coordinates, **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def write_trails_scene(folder):
    """The CDT follows the Colorado Trail for its miles 1000-1476, and holds no others."""

    def write(name, *features):
        (folder / name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))

    scene = write_scene(folder)
    lines = {key: line_of(key) for key in ("ct", "pnt", "wonderland", "gdt", "at")}
    routes = [route(key, scrambled(line)) for key, line in lines.items()]
    half = line_of("trt")[: STEPS // 2]  # which fails the check of length
    routes.append(route("trt", scrambled(half)))
    lines["trt"] = half
    (folder / "osm.json").write_text(json.dumps({"elements": routes}))

    def fire_at(name, key, mile):
        east, north = at_mile(lines[key], mile)
        return fire(name, east - 0.025, north - 0.025)

    write(
        "fires.json",
        fire_at("Aspen", "ct", 180),
        fire_at("Cedar", "wonderland", 6),
        fire_at("Larch", "pnt", 300),
        fire_at("Pinyon", "trt", 40),
    )
    cdt = lines["ct"][::-1]
    astray = feature("LineString", [[-107, 39], [-106, 39]], Label="Alternate")
    write("cdt.json", feature("LineString", cdt.tolist()), astray)
    rows = (f"{1000 + mile},{x},{y},\n" for mile, (x, y) in zip(miles_along(cdt), cdt, strict=True))
    (folder / "cdt.csv").write_text("".join(["mile,lon,lat,Label\n5,-107,39,Alternate\n", *rows]))
    write(
        "cdtc.json",
        feature("LineString", cdt[10:15].tolist(), Active="Yes", Type="Closure", Milepost=1012),
        feature("Point", cdt[40].tolist(), Active="Yes", Type="Closure"),
        feature("Point", cdt[50].tolist(), Active="Yes", Type="Closure"),
        feature("LineString", cdt[20:25].tolist(), Active="No", Type="Closure"),
        feature("LineString", cdt[30:35].tolist(), Active="Yes", Type="Alert"),
    )
    files = {"cdt": {"centerline": "cdt.json", "markers": "cdt.csv", "closures": "cdtc.json"}}
    scene.write_text(json.dumps(json.loads(scene.read_text()) | {"trails": files}))
    return scene
