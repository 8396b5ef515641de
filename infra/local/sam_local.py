"""`sam local invoke`, with a running `trailtext serve` as AWS and as the scene's upstreams."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from infra.aws.template import functions, resolve

if TYPE_CHECKING:
    from infra.local.stack import LocalStack

PORT = 4566
FOLDER = Path(".aws-sam")
ENVIRONMENT = FOLDER / "env.json"
EVENTS = Path(__file__).parents[1] / "aws" / "events"
HOST = "host.docker.internal"  # this computer, from inside a container


def offer_to_sam(stack: LocalStack, path: Path = ENVIRONMENT) -> str:
    """Writes the environment file, and returns a hint to print. It holds no secret of yours."""
    from infra.local.scenes.upstreams import addresses

    endpoint = stack.aws.url.replace("127.0.0.1", HOST)
    shared = {name: value for name, value in stack.overrides.items() if value}
    shared = {name: value for name, value in shared.items() if not name.startswith("ANTHROPIC_")}
    shared["AWS_ENDPOINT_URL"] = endpoint
    if stack.scene:
        stack.aws.unsigned = stack.upstreams  # so that a container needs only the one port
        shared |= addresses(endpoint)
    variables = {
        function.logical_id: resolve(function.variables, stack.known) | shared
        for function in functions().values()
    }
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(variables, indent=2), encoding="utf-8")
    return f"Wrote {path}. With Docker, try: make invoke-retrieve_wildfire_layer"


def declaring(built: dict[str, Any], variables: dict[str, dict[str, str]]) -> dict[str, Any]:
    """SAM passes on only the variables that a template declares. Without AWS_ENDPOINT_URL, the
    function would call real AWS with the shell's credentials."""
    for logical_id, own in variables.items():
        built["Resources"][logical_id]["Properties"]["Environment"] = {"Variables": own}
    return built


def invoke(name: str, sam: str) -> None:
    built = FOLDER / "build" / "template.yaml"
    if name not in functions():
        sys.exit(f"There is no function {name}. Choose from: {', '.join(functions())}")
    if not built.exists():
        sys.exit("Run `make build` first.")
    if not ENVIRONMENT.exists():
        sys.exit(f"Start `trailtext serve --demo --aws-port {PORT}` in this folder first.")
    local = built.with_name("local.json")
    variables = json.loads(ENVIRONMENT.read_text(encoding="utf-8"))
    template = declaring(yaml.safe_load(built.read_text(encoding="utf-8")), variables)
    local.write_text(json.dumps(template), encoding="utf-8")
    options = {
        "--template": local,
        "--event": EVENTS / f"{name}.json",
        "--env-vars": ENVIRONMENT,
        "--region": variables[functions()[name].logical_id]["AWS_REGION"],
        "--add-host": f"{HOST}:host-gateway",
    }
    arguments = [str(part) for option in options.items() for part in option]
    os.execv(sam, [sam, "local", "invoke", functions()[name].logical_id, *arguments])


if __name__ == "__main__":
    invoke(*sys.argv[1:])
