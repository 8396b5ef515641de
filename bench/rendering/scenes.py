"""A scene is a folder: fires and a trail as GeoJSON, a base picture, and the tile that it shows.

One XYZ tile drawn at 1024 px is a view that every peer can reproduce exactly.
"""

import gzip
from pathlib import Path

import numpy as np
import orjson
from PIL import Image

from bench._data import SHARED_DATA
from layers_store.features import WORLD_UNITS, project, unproject
from layers_store.geojson import from_geojson

REAL = {"northwest": (5, 5, 11), "oregon": (7, 20, 46)}
SYNTHETIC = {"s847": (847, 400_000, 6), "s2000": (2000, 2_000_000, 4)}  # count, vertices, radius
OUTLINE_AGE = "mapped 9h ago"  # the third line of a fire's label
SYNTHETIC_TILE = (7, 20, 44)
SIZE = 1024


def available() -> list[str]:
    return [*(REAL if SHARED_DATA.is_dir() else ()), *SYNTHETIC]


def write_scene(name: str, folder: Path) -> None:
    random = np.random.default_rng(4)
    tile = REAL.get(name, SYNTHETIC_TILE)
    layers = _real(tile) if name in REAL else _synthetic(random, *SYNTHETIC[name])
    folder.mkdir(parents=True, exist_ok=True)
    for layer, features in zip(("fires", "trail"), layers, strict=True):
        text = orjson.dumps({"type": "FeatureCollection", "features": features})
        (folder / f"{layer}.geojson").write_bytes(text)
    _relief(random).save(folder / "base.jpg", quality=90)
    corners = _lonlat(np.array([(0, 0), (SIZE, 0), (SIZE, SIZE), (0, SIZE)]), tile, 9)
    center = _lonlat(np.array([(SIZE / 2, SIZE / 2)]), tile, 9)[0]
    view = {"tile": tile, "center": center, "corners": corners}
    (folder / "view.json").write_bytes(orjson.dumps(view))


def read_features(path: str) -> list[dict]:
    return orjson.loads(gzip.decompress((SHARED_DATA / path).read_bytes()))["features"]


def _real(tile):
    """The fires that start in the tile, and the PCT where it crosses it."""

    def in_tile(lonlat):
        return (project(np.array(lonlat)[:, :2]) >> (32 - tile[0]) == tile[1:]).all(1)

    fires = []
    for feature in read_features("fires/benchmark_2021-2026.geojson.gz"):
        geometry, row = feature["geometry"], feature["properties"]
        rings = (
            geometry["coordinates"][0] if "Multi" in geometry["type"] else geometry["coordinates"]
        )
        if in_tile(rings[0][:1])[0]:
            fires.append(
                _feature(
                    geometry,
                    name=row["attr_IncidentName"].title(),
                    acres=row["poly_GISAcres"],
                    outline=OUTLINE_AGE,
                )
            )
    pct = from_geojson(read_features("trails/pct_centerline.geojson.gz"))
    lonlat = unproject(pct.xy).round(6)
    line = {"type": "LineString", "coordinates": lonlat[in_tile(lonlat)].tolist()}
    return fires, [_feature(line, name="PCT", role="trail")]


def _synthetic(random, count, vertices, median_radius_px):
    radii = np.clip(random.lognormal(np.log(median_radius_px), 0.7, count), 0.5, 90)
    fires = []
    for number, radius in enumerate(radii):
        center, share = random.uniform(30, SIZE - 30, 2), int(vertices * radius / radii.sum())
        rings = [(radius, share)]
        if radius > 1.5 * median_radius_px:
            rings = [(radius, share * 6 // 7), (radius / 5, share // 7)]
        polygon = [_lonlat(center + _ragged_ring(random, *ring), SYNTHETIC_TILE) for ring in rings]
        polygon[1:] = [hole[::-1] for hole in polygon[1:]]
        geometry = {"type": "Polygon", "coordinates": polygon}
        fires.append(
            _feature(
                geometry, name=f"Fire {number}", acres=round(90 * radius**2), outline=OUTLINE_AGE
            )
        )
    down = np.linspace(50, SIZE - 50, 20_000) + 15 * _wander(random, 20_000)
    line = _lonlat(np.stack([SIZE / 2 + 100 * _wander(random, 20_000), down], 1), SYNTHETIC_TILE)
    return fires, [_feature({"type": "LineString", "coordinates": line}, name="PCT", role="trail")]


def _wander(random, count):
    """Fractal noise that ends where it began."""
    waves = np.fft.rfft(random.normal(size=count))
    waves[0] = 0
    line = np.fft.irfft(waves / np.arange(len(waves)).clip(1) ** 1.35, count)
    return line / line.std()


def _ragged_ring(random, radius, count):
    count = max(count, 10)
    turn = np.exp(-2j * np.pi * np.arange(count) / count) * radius
    ring = (turn * np.exp(_wander(random, count) / 4)).view(float).reshape(-1, 2)
    return np.vstack([ring, ring[0]])


def _relief(random):
    """Shaded hills with contours, about as hard to compress as a topographic map."""
    frequency = np.hypot(np.fft.fftfreq(SIZE)[:, None], np.fft.rfftfreq(SIZE))
    height = np.fft.irfft2(
        np.fft.rfft2(random.normal(size=(SIZE, SIZE))) / (frequency + 0.005) ** 2
    )
    height /= height.std()
    slope = np.add(*np.gradient(height))
    light = 0.93 + 0.05 * slope / slope.std() - 0.1 * (np.diff(height // 0.4, prepend=0) != 0)
    tint = np.array([214, 220, 190]) + height[..., None] * np.array([12, 6, 14])
    return Image.fromarray((tint * light[..., None]).clip(0, 255).astype(np.uint8))


def _lonlat(pixels, tile, decimals=6):
    return unproject((pixels / SIZE + tile[1:]) * (WORLD_UNITS >> tile[0])).round(decimals).tolist()


def _feature(geometry, **properties):
    return {"type": "Feature", "properties": properties, "geometry": geometry}
