"""Rebuilds trailtext/geo/data/states.json from two public-domain sets of boundaries.

    python scripts/state_outlines.py STATES COUNTRIES

STATES is states-10m.json of the npm package us-atlas (US Census Bureau), and COUNTRIES is
countries-10m.json of world-atlas (Natural Earth).
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.geo.states import OUTLINES_FILE, STATE_NAMES, UNITS_PER_DEGREE

NEIGHBOURS = ("Canada", "Mexico", "Russia", "British Virgin Is.")
OFFSHORE_DEGREES = (0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25)
CENSUS_NAMES = {
    "United States Virgin Islands": "VI",
    "Commonwealth of the Northern Mariana Islands": "MP",
}


def read_topojson(path: str, collection: str, names: set[str]) -> dict[str, BaseGeometry]:
    """Longitudes come out west of Greenwich, so that the Aleutians are not cut in two."""
    topology = json.loads(Path(path).read_text())
    scale, translate = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, 0) * scale + translate for arc in topology["arcs"]]

    def ring(indices: list[int]) -> Any:
        lonlat = np.vstack([arcs[i] if i >= 0 else arcs[~i][::-1] for i in indices])
        lonlat[lonlat[:, 0] > 0, 0] -= 360
        return lonlat

    shapes = {}
    for member in topology["objects"][collection]["geometries"]:
        if member["properties"]["name"] in names:
            parts = member["arcs"] if member["type"] == "MultiPolygon" else [member["arcs"]]
            polygons = [shapely.Polygon(ring(part[0])).buffer(0) for part in parts]
            shapes[member["properties"]["name"]] = shapely.union_all(polygons)
    return shapes


def with_waters(states: BaseGeometry, countries: dict[str, BaseGeometry]) -> BaseGeometry:
    """The states, their small islands, and the water that is nearer to them than to a neighbour."""
    home = shapely.get_parts(countries["United States of America"])
    land = shapely.union_all([states, *(part for part in home if part.area < 0.05)])
    near = land.buffer(0.6, quad_segs=2)
    abroad = shapely.union_all([countries[name] for name in NEIGHBOURS]).intersection(near)
    abroad = abroad.difference(land)
    reaches = [
        land.buffer(reach, quad_segs=3).difference(abroad.buffer(reach, quad_segs=3))
        for reach in OFFSHORE_DEGREES
    ]
    return shapely.union_all([land, *reaches]).buffer(0.004).simplify(0.004)


def encode(shape: BaseGeometry) -> list[list[int]]:
    """Each outer ring as x, y and then the steps between its vertices."""
    rings = [shapely.get_coordinates(part.exterior) for part in shapely.get_parts(shape)]
    whole = [np.round(ring * UNITS_PER_DEGREE).astype(int) for ring in rings]
    return [np.diff(ring, axis=0, prepend=0).ravel().tolist() for ring in whole]


def main(states_path: str, countries_path: str) -> None:
    codes = {name: code for code, name in STATE_NAMES.items()} | CENSUS_NAMES
    states = read_topojson(states_path, "states", set(codes))
    countries = read_topojson(
        countries_path, "countries", {"United States of America", *NEIGHBOURS}
    )
    outlines = {
        "version": 1,
        "credit": "US Census Bureau (2017) and Natural Earth, both public domain",
        "nation": encode(with_waters(shapely.union_all(list(states.values())), countries)),
        "states": {codes[name]: encode(shape.simplify(0.002)) for name, shape in states.items()},
    }
    OUTLINES_FILE.write_text(json.dumps(outlines, separators=(",", ":"), sort_keys=True) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
