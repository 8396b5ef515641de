"""Every benchmark fire within 50 miles of the PCT, against a calculation that shares no code.

The reference projects each fire's raw rings and the nearby trail about the fire, with pyproj.
It finds crossings by walking the trail in steps of 0.01 mile and counting the rings around each.
"""

import gzip
import sys
from typing import Any

import numpy as np
import orjson
import shapely
from pyproj import Proj

from bench._data import SHARED_DATA
from functions import _sources
from infra.local.scenes.scene import load_scene
from infra.local.stack import LocalStack
from layers_store.features import Floats
from layers_store.geojson import from_geojson
from trailtext.clock import Deadline
from trailtext.geo.nearest import Span, Target
from trailtext.geo.trail import Trail
from trailtext.sources.long_trails import read_line
from trailtext.trails.catalogue import DEFAULT_TRAIL

RADIUS_MILES = 50
STEP_MILES = 0.01


def reference(geometry: dict[str, Any], trail: Trail) -> tuple[float, Floats]:
    """Miles to the trail, and the trail miles that lie inside the fire."""
    parts = [geometry["coordinates"]] if geometry["type"] == "Polygon" else geometry["coordinates"]
    rings = [np.array(ring)[:, :2] for part in parts for ring in part]
    longitude, latitude = max(rings, key=len).mean(0)
    if np.abs(trail.lonlat[::100] - (longitude, latitude)).max(1).min() > 3:
        return np.inf, np.empty(0)
    flat = Proj(proj="aeqd", lon_0=longitude, lat_0=latitude, ellps="WGS84", units="mi")
    drawn = [shapely.Polygon(np.transpose(flat(*ring.T))) for ring in rings]
    near = np.flatnonzero(np.abs(trail.lonlat[:, 1] - latitude) < 3)
    path = shapely.LineString(np.transpose(flat(*trail.lonlat[near[0] : near[-1] + 1].T)))
    edges = shapely.multilinestrings(shapely.get_exterior_ring(drawn))
    shapely.prepare(path)
    miles = float(shapely.length(shapely.shortest_line(path, edges)))
    if miles > 0:
        return miles, np.empty(0)
    walked = np.arange(trail.miles[near[0]], trail.miles[near[-1]], STEP_MILES)
    x, y = flat(*trail.lonlat_at(walked).T)
    shapely.prepare(drawn)
    return 0, walked[sum(shapely.contains_xy(ring, x, y).astype(int) for ring in drawn) % 2 == 1]


def crossing_error(spans: list[Span], inside: Floats) -> float:
    """How far a burning mile is from our spans, or the end of a span from a burning mile."""
    if not spans or not len(inside):
        return len(inside) * STEP_MILES + sum(end - start for start, end in spans)
    starts, ends = np.transpose(spans)
    missed = np.maximum(starts - inside[:, None], inside[:, None] - ends).min(1).max()
    long_enough = np.ravel([span for span in spans if span[1] - span[0] > STEP_MILES])
    invented = np.abs(long_enough[:, None] - inside).min(1).max(initial=0)
    return float(max(missed, invented))


def main() -> None:
    if not SHARED_DATA.is_dir():
        sys.exit(f"No real data at {SHARED_DATA}. Set TRAILTEXT_SHARED_DATA.")
    scene = load_scene(SHARED_DATA / "scenes/all-fires.json")
    with LocalStack(scene):
        trail = read_line(_sources.sources(Deadline.after(300)).snapshots, DEFAULT_TRAIL)
    assert scene.perimeters
    records = orjson.loads(gzip.decompress(scene.perimeters.read_bytes()))["features"]
    fires = from_geojson(records)
    ours = {each.feature: each for each in Target.of_trail(trail).contacts(fires, RADIUS_MILES)}

    disputed, distance_errors, crossing_errors = 0, [], []
    for index, record in enumerate(records):
        miles, inside = reference(record["geometry"], trail)
        disputed += (miles <= RADIUS_MILES) != (index in ours)
        if contact := ours.get(index):
            distance_errors.append(abs(contact.distance_miles - miles))
            if contact.crossings or len(inside):
                crossing_errors.append(crossing_error(contact.crossings, inside))
    print(f"{len(ours)} of {len(fires)} fires within {RADIUS_MILES} miles; {disputed} disputed")
    print(f"worst distance error: {max(distance_errors):.4f} mile")
    print(f"worst crossing error: {max(crossing_errors):.4f} mile, of {len(crossing_errors)} fires")


if __name__ == "__main__":
    main()
