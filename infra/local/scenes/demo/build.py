"""Writes the demo's files into the cache, once."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import orjson

from infra.local.scenes.files import BadScene, cache_folder, digest, write_whole
from infra.local.scenes.scene import Scene, load_scene

SEED = 2396
LOCAL_NOW = datetime(2026, 8, 14, 15, tzinfo=ZoneInfo("America/Los_Angeles"))


def demo_scene() -> Scene:
    # Named for the code that makes it, so that a new release never serves an old demo.
    folder = cache_folder() / f"demo-{digest(sorted(Path(__file__).parent.glob('*.py')))}"
    try:
        return load_scene(folder / "scene.json")
    except BadScene:
        try:
            for name, content in demo_files().items():  # the scene last, so processes may race
                write_whole(folder / name, content)
        except OSError as error:
            cause = f"cannot write the demo to {folder.parent}: {error.strerror}"
            raise BadScene(f"{cause}. Set XDG_CACHE_HOME to another folder.") from None
        return load_scene(folder / "scene.json")


def demo_files() -> dict[str, bytes]:
    # Most runs find the demo in the cache, and need not pay for these imports.
    from numpy.random import default_rng

    from infra.local.scenes.demo import (
        abroad,
        canada,
        conditions,
        fires,
        geography,
        network,
        relief,
    )

    now, trail = LOCAL_NOW.astimezone(UTC), geography.sketch_trail(default_rng(SEED))
    rng = default_rng(SEED + 1)
    burning = fires.invent_fires(trail, rng)
    terrain, water = relief.relief_files(trail, default_rng(SEED + 2))
    files: dict[str, bytes] = {}

    def add(name: str, content: Any) -> str:
        if not isinstance(content, bytes):
            content = content.encode() if isinstance(content, str) else orjson.dumps(content)
        files[name] = content
        return name

    perimeters = add("perimeters.geojson", fires.perimeters(burning, now))
    came_at, day = now - timedelta(hours=8), timedelta(days=1)  # an hour after it was mapped
    earlier = add("earlier.geojson", fires.perimeters(fires.a_day_before(burning), now - day))
    scene = {
        "label": "DEMO",
        "now": now,
        "credit": "Invented fires, weather and relief. Not for navigation.",
        "perimeters": perimeters,
        "perimeterHistory": {(came_at - day).isoformat(): earlier, came_at.isoformat(): perimeters},
        "incidents": add("incidents.geojson", fires.incidents(burning, now)),
        "closures": add("closures.geojson", fires.closures(trail, now)),
        "hotspots": add("hotspots.csv", fires.hotspots_csv(burning, now, rng)),
        "canada": {
            key: add(f"canada-{key}.geojson", layer)
            for key, layer in canada.canadian_layers(now).items()
        },
        "smoke": add("smoke.kml", fires.smoke_kml(now, rng)),
        "weather": add("forecast.json", conditions.forecast(LOCAL_NOW)),
        "alerts": add("alerts.json", conditions.alerts(LOCAL_NOW)),
        "airQuality": add("air.json", conditions.air_quality(LOCAL_NOW)),
        "avalanche": add("avalanche.geojson", conditions.avalanche()),
        "canadaAlerts": add("canada_alerts.geojson", abroad.canada_alerts(LOCAL_NOW)),
        "canadaAvalanche": add("canada_avalanche.json", abroad.canada_avalanche(LOCAL_NOW)),
        "worldWeather": add("world_forecast.json", abroad.forecast(LOCAL_NOW)),
        "trail": {
            "centerline": add("centerline.geojson", geography.centerline(trail)),
            "markers": add("markers.csv", geography.markers_csv(trail)),
        },
        "osmTrails": add("side_trail.json", side_trail := geography.side_trail(rng)),
        "network": [add("network.json", network.overpass_answer(trail, side_trail, now, rng))],
        "places": add("places.csv", geography.places_csv() + abroad.places_csv()),
        "terrain": [add(name, heights) for name, heights in terrain.items()],
        "water": add("water.geojson", water),
    }
    add("scene.json", scene)
    return files
