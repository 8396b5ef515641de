"""What the model is sent for a map question, against the layers' size as GeoJSON."""

import json
import sys

from bench._data import SHARED_DATA
from functions import _aws
from infra.local.scenes.scene import load_scene
from infra.local.scripted_claude import ScriptedClaude, environment, reply, tool_results, use
from infra.local.server import serving
from infra.local.stack import HIKER, LocalStack
from layers_store.geojson import to_geojson
from layers_store.packing import unpack

PROMPT_TARGET_BYTES = 20_000
RESULTS_TARGET_BYTES = 450
QUESTION = "Map the fires in the Cascades and PCT Washington section J"
SCENES = ("cascades-2022", "all-fires")
CALLS = (
    ("retrieve_wildfire_layer", {"location": "Cascades"}),
    ("retrieve_trail_layer", {"trailName": "PCT Washington Section J"}),
    ("generate_map", {}),
)


def measure(scene_name: str) -> dict[str, int]:
    """Sizes are read from what the SDK sent. The second text's model reads its results first."""
    model = ScriptedClaude(reply(*CALLS, asked=["fires"]), otherwise=reply(asked=["fires"]))
    scene = load_scene(SHARED_DATA / f"scenes/{scene_name}.json")
    with serving(model) as url, LocalStack(scene, environment(url)) as stack:
        _fetch_perimeters(stack)
        _ask(stack, HIKER)
        model_calls, first = len(model.requests), model.requests[0]
        store = _aws.layer_store(stack.toolbox().context)
        layers = [unpack(store.packed_geometry(layer)) for layer in store.last_map().layers]
        model.turns.append(use(*CALLS))
        _ask(stack, "+12065550124")
    last = model.requests[-1]
    return {
        "fires": tool_results(last)[0]["featureCount"],
        "model calls": model_calls,
        "system prompt": _size(first["system"]),
        "tools": _size(first["tools"]),
        "whole request": _size(first),
        "results": sum(len(block["content"].encode()) for block in last["messages"][-1]["content"]),
        "GeoJSON": sum(_size(to_geojson(layer)) for layer in layers),
    }


def _ask(stack: LocalStack, sender: str) -> None:
    exchange = stack.text(QUESTION, sender)
    if exchange.brain != "claude" or not exchange.jpeg:
        sys.exit(f"Claude's map was not sent: {exchange.replies}")


def _fetch_perimeters(stack: LocalStack) -> None:
    """On a busy machine, a large scene's first page can come too late for the first try."""
    stack.upstreams.load("perimeters")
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
    print(f"{'Sizes in bytes':16}", *(f"{name:>14}" for name in rows))
    for key in rows[SCENES[0]]:
        print(f"{key:16}", *(f"{row[key]:>14,}" for row in rows.values()))
    print("The results reach the model only if it asks to read them before it replies.")
    worst = {
        "Model calls for a map question": (max(row["model calls"] for row in rows.values()), 1),
        "System prompt and tools": (
            max(row["system prompt"] + row["tools"] for row in rows.values()),
            PROMPT_TARGET_BYTES,
        ),
        "The three results": (max(row["results"] for row in rows.values()), RESULTS_TARGET_BYTES),
    }
    for name, (figure, target) in worst.items():
        print(f"{name}: {figure:,}; target {target:,}: {'met' if figure <= target else 'MISSED'}")
    sys.exit(any(figure > target for figure, target in worst.values()))


if __name__ == "__main__":
    main()
