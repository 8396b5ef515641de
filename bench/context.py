"""How many bytes of a map question reach the model, against the layers' size as GeoJSON."""

import json
import sys

from bench._data import SHARED_DATA
from functions import _aws
from infra.local.scenes.scene import load_scene
from infra.local.scripted_claude import ScriptedClaude, environment, say, tool_results, use
from infra.local.server import serving
from infra.local.stack import LocalStack
from layers_store.geojson import to_geojson
from layers_store.packing import unpack

TARGET_BYTES = 450
SCENES = ("cascades-2022", "all-fires")
CALLS = (
    ("retrieve_wildfire_layer", {"location": "Cascades"}),
    ("retrieve_trail_layer", {"trailName": "PCT Washington Section J"}),
    ("generate_map", {}),
)


def measure(scene_name: str) -> dict[str, int]:
    """Sizes are read from what the SDK sent."""
    model = ScriptedClaude(
        use(*CALLS),
        lambda request: say(f"Map of {tool_results(request)[0]['featureCount']} fires."),
    )
    scene = load_scene(SHARED_DATA / f"scenes/{scene_name}.json")
    with serving(model) as url, LocalStack(scene, environment(url)) as stack:
        _fetch_perimeters(stack)
        exchange = stack.text("Map the fires in the Cascades and PCT Washington section J")
        if exchange.brain != "claude" or not exchange.jpeg:
            sys.exit(f"{scene_name}: Claude's map was not sent: {exchange.replies}")
        store = _aws.layer_store(stack.toolbox().context)
        layers = [unpack(store.packed_geometry(layer)) for layer in store.last_map().layers]
    last = model.requests[-1]
    return {
        "fires": tool_results(last)[0]["featureCount"],
        "model calls": len(model.requests),
        "results": sum(len(block["content"].encode()) for block in last["messages"][-1]["content"]),
        "whole request": _size(last),
        "GeoJSON": sum(_size(to_geojson(layer)) for layer in layers),
    }


def _fetch_perimeters(stack: LocalStack) -> None:
    """On a busy machine, a large scene's first page can come too late for the first try."""
    for _ in range(3):
        feed = stack.router.invoke("refresh_feeds", {})["feeds"]["perimeters"]
        if feed["status"] == "ok":
            return
    sys.exit(f"The scene's perimeters could not be fetched: {feed}")


def _size(value: object) -> int:
    return len(json.dumps(value, separators=(",", ":")))


def main() -> None:
    if not SHARED_DATA.is_dir():
        sys.exit(f"No real data at {SHARED_DATA}. Set TRAILTEXT_SHARED_DATA.")
    rows = {name: measure(name) for name in SCENES}
    print(f"Sizes in bytes. The three results may total {TARGET_BYTES}.")
    for name, row in rows.items():
        figures = ", ".join(f"{key} {value:,}" for key, value in row.items())
        print(f"{name}: {figures} ({row['GeoJSON'] // row['results']:,} times the results)")
    if any(row["results"] > TARGET_BYTES for row in rows.values()):
        sys.exit("Over the target.")


if __name__ == "__main__":
    main()
