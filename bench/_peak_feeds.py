"""The feeds of a peak season, as a scene: 1,500 perimeters, 5,000 incidents, 150,000 hotspots.

The outlines are the largest of five years' real ones, and the trail is the PCT. Where that data
is absent, both are invented at the same size. Incidents and hotspots are always invented. Canada
has copies of some outlines, moved north, and the rest of the world 400,000 hotspots. The other
upstreams are the demo's.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from bench._data import SHARED_DATA
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.files import read_features
from infra.local.scenes.scene import Scene, load_scene
from layers_store.features import Floats
from trailtext.geo.shapes import MILES_PER_DEGREE, miles_along

PERIMETERS, INCIDENTS, HOTSPOTS = 1_500, 5_000, 150_000
CANADIAN_OUTLINES, CANADIAN_HOTSPOTS, WORLD_HOTSPOTS = 600, 50_000, 400_000
IN_CANADA, IN_AFRICA = "56.0123, -121.0123", "-9.0123, 22.0123"
LARGEST_FIRE = "Benchmark Fire"
REAL = SHARED_DATA / "scenes/all-fires.json"
SCATTER_MILES = 1.5  # of hotspots about an outline's edge, where they are slowest to match

_WEST = (-124, 32.8), (-104, 48.8)
_TRAIL_CORNERS = [(-116.47, 32.59), (-118.3, 36.5), (-122.3, 41.2), (-120.8, 49.0)]

Polygons = list[list[Floats]]
Fire = tuple[dict[str, Any], Polygons]


def peak_scene(folder: Path, density: int) -> Scene:
    """Each outline has `density` times its vertices. Nothing else changes with that."""
    random = np.random.default_rng(14)
    demo, real = demo_scene(), load_scene(REAL) if REAL.exists() else None
    fires = _largest(real.perimeters) if real and real.perimeters else list(_invented(random))
    max(fires, key=lambda fire: len(_vertices(fire)))[0]["attr_IncidentName"] = LARGEST_FIRE
    northern = [*map(_moved_north, [one for one in fires if _is_western(one)][:CANADIAN_OUTLINES])]
    heat = np.concatenate(
        [
            _beside(fires, HOTSPOTS, random),
            _beside(northern, CANADIAN_HOTSPOTS, random),
            random.normal((22, -9), (6, 4), (WORLD_HOTSPOTS * 3 // 4, 2)),  # the savanna's season
            random.uniform((-45, -40), (170, 65), (WORLD_HOTSPOTS // 4, 2)),
        ]
    )
    files = {
        "hotspots": "\n".join(_hotspots(heat, demo.now, random)).encode(),
        "incidents": _collection(_incidents(fires, random)),
        "perimeters": _collection(_perimeter(fire, density, random) for fire in fires),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    own: dict[str, Any] = {name: folder / name for name in files}
    own["canada"] = _canada(northern, demo, folder)
    ground = {"trail": real.trail, "places": real.places} if real else {}
    return Scene.model_validate(
        dict(demo) | own | (ground or {"trail": _invented_trail(folder, random)})
    )


def _largest(path: Path) -> list[Fire]:
    """By vertices, and in the file's order."""
    fires = []
    for record in read_features(path):
        kind, given = record["geometry"]["type"], record["geometry"]["coordinates"]
        parts = [given] if kind == "Polygon" else given
        fires.append((record["properties"], [[*map(np.array, part)] for part in parts]))
    by_size = np.argsort([-len(_vertices(fire)) for fire in fires], kind="stable")
    return [fires[index] for index in np.sort(by_size[:PERIMETERS])]


def _invented(random: np.random.Generator) -> Iterator[Fire]:
    for number in range(PERIMETERS):
        count = int(np.clip(random.lognormal(6.5, 1.4), 50, 60_000))
        angles = np.linspace(0, 2 * np.pi, count)
        lobes = sum(np.sin(n * angles + random.uniform(0, 7)) / n for n in (3, 5, 11, 29, 97))
        radius_miles = np.sqrt(count) / 20 * (1 + lobes / 2)
        ring = np.stack([np.cos(angles), np.sin(angles)], 1) * radius_miles[:, None]
        ring = np.vstack([ring[:-1], ring[:1]]) / MILES_PER_DEGREE + random.uniform(*_WEST)
        yield {"attr_IncidentName": f"Made {number}", "attr_IrwinID": str(number)}, [[ring]]


def _invented_trail(folder: Path, random: np.random.Generator) -> dict[str, Path]:
    along = np.linspace(0, len(_TRAIL_CORNERS) - 1, 100_000)
    corners = np.transpose(_TRAIL_CORNERS)
    line = np.stack([np.interp(along, range(len(axis)), axis) for axis in corners], 1)
    line += np.cumsum(random.normal(0, 3e-4, line.shape), 0)
    miles = miles_along(line)
    markers = np.column_stack([miles * 2655 / miles[-1], line])[::20]
    files = {"centerline": folder / "centerline", "markers": folder / "markers"}
    files["centerline"].write_bytes(_collection([_record("LineString", line, {})]))
    np.savetxt(files["markers"], markers, "%.6f", ",", header="mile,lon,lat", comments="")
    return files


def _perimeter(fire: Fire, density: int, random: np.random.Generator) -> bytes:
    def denser(ring: Floats) -> Floats:
        """The new vertices stray by about a metre, so that none is redundant."""
        along = np.arange((len(ring) - 1) * density + 1) / density
        added = np.stack([np.interp(along, range(len(ring)), ring[:, axis]) for axis in (0, 1)], 1)
        return added + random.normal(0, 1e-5, added.shape) * (along % 1 > 0)[:, None]

    fields, parts = fire
    return _record("MultiPolygon", [[*map(denser, part)] for part in parts], fields)


def _incidents(fires: list[Fire], random: np.random.Generator) -> Iterator[bytes]:
    """A report of each fire that has an outline, and the rest scattered over the West."""
    for fire in fires:
        fields = {name.removeprefix("attr_"): value for name, value in fire[0].items()}
        yield _record("Point", _vertices(fire)[0].tolist(), fields)
    for number in range(INCIDENTS - len(fires)):
        fields = {"IncidentName": f"Start {number}", "IrwinID": f"start-{number}"}
        yield _record("Point", random.uniform(*_WEST).tolist(), fields)


def _is_western(fire: Fire) -> bool:
    longitude, latitude = _vertices(fire)[0]
    return bool(-125 < longitude < -100 and 36 < latitude < 49)


def _moved_north(fire: Fire) -> Fire:
    return {}, [[ring[:, :2] + (0, 14) for ring in part] for part in fire[1]]


def _canada(fires: list[Fire], demo: Scene, folder: Path) -> dict[str, Any]:
    """Every fire is in the national list and has an estimate. Every other one is surveyed too."""
    files = dict(demo.canada)
    like = {key: read_features(path)[0]["properties"] for key, path in files.items()}
    layers: dict[str, list[bytes]] = defaultdict(list)
    for number, fire in enumerate(fires):
        longitude, latitude = origin = _vertices(fire)[0].tolist()
        own = {"FIRE_NUMBER": f"G{number:05}", "INCIDENT_NAME": f"Northern {number}"}
        report = {"id": number, "agency_code": "BC", "agency_fire_id": own["FIRE_NUMBER"]}
        report |= {"longitude": longitude, "latitude": latitude}
        layers["incidents"].append(_record("Point", origin, like["incidents"] | report))
        layers["estimates"].append(_record("MultiPolygon", fire[1], like["estimates"]))
        if number % 2:
            layers["bc_incidents"].append(_record("Point", origin, like["bc_incidents"] | own))
            survey = like["bc_perimeters"] | own
            layers["bc_perimeters"].append(_record("MultiPolygon", fire[1], survey))
    for key, records in layers.items():
        files[key] = folder / f"canada-{key}"
        files[key].write_bytes(_collection(records))
    return files


def _beside(fires: list[Fire], count: int, random: np.random.Generator) -> Floats:
    edges = np.concatenate([_vertices(fire) for fire in fires if _vertices(fire)[0, 0] > -130])
    scatter = random.normal(0, SCATTER_MILES / MILES_PER_DEGREE, (count, 2))
    return random.choice(edges, count) + scatter


def _hotspots(lonlat: Floats, now: datetime, random: np.random.Generator) -> Iterator[str]:
    yield "latitude,longitude,scan,track,acq_date,acq_time,satellite,confidence,frp"
    for longitude, latitude in lonlat.tolist():
        seen = now.astimezone(UTC) - timedelta(minutes=int(random.integers(60, 40 * 60)))
        yield (
            f"{latitude:.5f},{longitude:.5f},{random.uniform(0.32, 0.8):.2f},0.4,"
            f"{seen:%Y-%m-%d,%H%M},N2{random.integers(2)},n,{random.lognormal(2):.1f}"
        )


def _vertices(fire: Fire) -> Floats:
    return np.concatenate([ring[:, :2] for part in fire[1] for ring in part])


def _record(kind: str, coordinates: Any, fields: dict[str, Any]) -> bytes:
    geometry = {"type": kind, "coordinates": coordinates}
    record = {"type": "Feature", "geometry": geometry, "properties": fields}
    return orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY)


def _collection(records: Iterable[bytes]) -> bytes:
    return b'{"type":"FeatureCollection","features":[%b]}' % b",".join(records)
