"""The demo's invented mountains, with the trail along their crest and the towns in the valleys."""

from collections.abc import Iterator

import numpy as np
import shapely
from numpy.random import Generator
from numpy.typing import ArrayLike
from PIL import Image

from infra.local.scenes.demo.erosion import Grid, Land, Warp, erode, noise, resized
from infra.local.scenes.demo.geography import LAKE_ACRES, PLACES, RIVERS, WAYPOINTS
from infra.local.scenes.demo.sketch import Feature, collection, feature
from layers_store.features import Floats
from trailtext.geo.trail import Trail

WEST, NORTH, DEGREES = -123, 49, 3
SIZE_KM = np.array([225.0, 333.0])
COARSEST = (181, 123)  # rows and columns of nearly square cells, 1.85 km across
PASSES = (1, 4, 2, 2)
POSTS_PER_DEGREE = 600
SMALLEST_STREAM_KM2 = 5
ACRES_PER_KM2 = 247.1
_CREST = [
    (-121.45, 46),
    (-121.47, 47.2),
    *(at[1:] for at in WAYPOINTS),
    (-121.1, 48.1),
    (-120.9, 49),
]


def relief_files(trail: Trail, rng: Generator) -> tuple[dict[str, bytes], Feature]:
    """The `.hgt` files by name, and the water."""
    land = erode(*_lie_of_the_land(rng), SIZE_KM[1] / (COARSEST[0] - 1), PASSES, rng)
    warp = Warp(land.metres.shape, rng)
    metres = _with_crags(warp.grid(land.metres), rng)
    lakes = list(_flood_lakes(metres, trail))
    return dict(_hgt_files(metres)), collection([*_streams(land, warp), *lakes])


def _km(lonlat: ArrayLike) -> Floats:
    """East and south of the north-west corner."""
    return np.asarray((np.asarray(lonlat) - (WEST, NORTH)) * (1, -1) / DEGREES * SIZE_KM)


def _lonlat(km: Floats) -> Floats:
    return np.asarray(km / SIZE_KM * DEGREES * (1, -1) + (WEST, NORTH))


def _cell_km(grid: Grid) -> Floats:
    return np.asarray(SIZE_KM / (np.array(grid.shape[::-1]) - 1))


def _lie_of_the_land(rng: Generator) -> tuple[Grid, Grid]:
    """A first surface that sends the rivers the right way, and how rugged each part is to be."""
    x, y = np.meshgrid(
        *(np.linspace(0, *axis) for axis in zip(SIZE_KM, COARSEST[::-1], strict=True))
    )
    cells = shapely.points(x, y)
    to_crest = shapely.distance(cells, shapely.LineString(_km(_CREST)))
    to_river = shapely.distance(cells, shapely.MultiLineString([_km(line) for line in RIVERS]))
    to_border = np.minimum(x, SIZE_KM[0] - x)
    start = 12 * to_border + 900 * np.exp(-to_crest / 6) + 70 * noise(COARSEST, 4, rng)
    start *= 0.3 + 0.7 * np.minimum(to_river / 9, 1)
    start += 500 * np.exp(-to_crest / 3)
    start[[0, -1]] = 300
    start[:, [0, -1]] = (20, 120)
    mountains = 1 / (1 + np.exp((to_crest - np.where(x < 130, 36, 50)) / 6))
    steepness = 0.04 + 0.6 * mountains * (1 + 0.16 * noise(COARSEST, 4, rng))
    for place in PLACES:
        away = np.hypot(*(np.array([x, y]).T - _km((place.longitude, place.latitude))).T)
        if place.kind == "summit":
            start += 500 * np.exp(-((away / 4) ** 2))
            steepness += 0.1 * np.exp(-((away / 6) ** 2))
        elif place.kind == "town":
            steepness *= 1 - 0.6 * np.exp(-((away / 2) ** 2))
    return np.maximum(start, np.where(x < 130, 20, 120)).astype(np.float32), steepness.astype(
        np.float32
    )


def _with_crags(metres: Grid, rng: Generator) -> Grid:
    """Rivers alone leave slopes too even. The higher the ground, the more it is broken."""
    crags = np.add.reduce([(0.7 - abs(noise(metres.shape, n, rng))) * n for n in (9, 4.5, 2.2)])
    return np.asarray(metres + crags * np.clip((metres - 400) / 130, 0, 10))


def _flood_lakes(metres: Grid, trail: Trail) -> Iterator[Feature]:
    """Each lake takes the lowest ground by its real position, and that ground is levelled."""
    cell_km, path, finer = _cell_km(metres), shapely.LineString(_km(trail.lonlat)), 3
    for place in PLACES:
        if place.kind != "lake":
            continue
        km2 = LAKE_ACRES.get(place.name, 35) / ACRES_PER_KM2
        center, reach_km = _km((place.longitude, place.latitude)), 0.8 + 2 * km2**0.5
        left, top = ((center - reach_km) / cell_km).astype(int)
        right, bottom = ((center + reach_km) / cell_km).astype(int) + 2
        ground = metres[top:bottom, left:right]
        fine = resized(ground, (ground.shape[0] * finer, ground.shape[1] * finer))
        spots = ((np.indices(fine.shape)[::-1].T + 0.5) / finer - 0.5 + (left, top)) * cell_km
        away = np.linalg.norm(spots - center, axis=-1).T / reach_km
        cost = fine + 900 * away**2
        cost[shapely.contains_xy(path.buffer(0.13), *spots.T)] = np.inf
        count = round(km2 / cell_km.prod() * finer**2)
        flooded = cost <= np.sort(cost, axis=None)[count]
        drops = shapely.multipoints(spots[flooded.T]).buffer(cell_km[0] / finer, quad_segs=2)
        lake = max(shapely.get_parts(drops), key=shapely.area).buffer(-0.03).simplify(0.025)
        wet = np.asarray(Image.fromarray(flooded.astype(np.float32)).reduce(finer))
        ground += (np.median(fine[flooded]) - ground) * np.minimum(2 * wet, 1)
        yield feature(shapely.transform(lake, _lonlat), {"name": place.name})


def _streams(land: Land, warp: Warp) -> Iterator[Feature]:
    """A line from each source or fork down to the next fork."""
    km2 = land.catchment_km2.ravel()
    wet = np.flatnonzero(km2 >= SMALLEST_STREAM_KM2)
    feeders = np.bincount(land.drains_to[wet], minlength=km2.size)[wet]
    onward = dict(zip(wet.tolist(), land.drains_to[wet].tolist(), strict=True))
    heads = set(wet[feeders != 1].tolist())
    beds = np.union1d(wet, land.drains_to[wet])
    lonlat = _lonlat(warp.cells(beds) * _cell_km(land.metres))
    for head in sorted(heads):
        cells = [head, onward[head]]
        while cells[-1] not in heads and cells[-1] in onward:
            cells.append(onward[cells[-1]])
        line = lonlat[beds.searchsorted(cells)]
        line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4
        geometry = {"type": "LineString", "coordinates": line.round(4).tolist()}
        yield feature(None, {"catchment_km2": int(km2[cells[-2]])}) | {"geometry": geometry}


def _hgt_files(metres: Grid) -> Iterator[tuple[str, bytes]]:
    side = POSTS_PER_DEGREE
    posts = np.maximum(resized(metres, (DEGREES * side + 1,) * 2), 5).round().astype(">i2")
    for row in range(DEGREES):
        for column in range(DEGREES):
            square = posts[row * side :, column * side :][: side + 1, : side + 1]
            yield f"N{NORTH - row - 1}W{-WEST - column}.hgt", square.tobytes()
