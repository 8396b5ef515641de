"""`sam local invoke`, with a running `trailtext serve` as AWS and as the scene's upstreams."""

from __future__ import annotations

import json
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from infra.aws.template import functions, resolve
from infra.local.cloud import OFFLINE_AWS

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
    shared["AWS_SESSION_TOKEN"] = ""  # SAM hands the container the shell's credentials
    variables = {}
    for function in functions().values():
        declared = function.variables.keys()
        rest = [f"{name}={value}" for name, value in shared.items() if name not in declared]
        variables[function.logical_id] = {
            **resolve(function.variables, stack.known),
            **{name: value for name, value in shared.items() if name in declared},
            "LOCAL_OVERRIDES": shlex.join(rest),  # which `functions/__init__.py` unpacks
        }
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(variables, indent=2), encoding="utf-8")
    return f"Wrote {path}. With Docker, try: make invoke-retrieve_wildfire_layer"


def invoke(name: str, sam: str) -> None:
    """`sam local invoke` with the function's sample event. `samconfig.toml` has the rest."""
    if name not in functions():
        sys.exit(f"There is no function {name}. Choose from: {', '.join(functions())}")
    if not (FOLDER / "build" / "template.yaml").exists():
        sys.exit("Run `make build` first.")
    if not ENVIRONMENT.exists():
        sys.exit(f"Start `trailtext serve --demo --aws-port {PORT}` in this folder first.")
    event = str(EVENTS / f"{name}.json")
    command = [sam, "local", "invoke", functions()[name].logical_id, "--event", event]
    # SAM itself asks STS whose account this is.
    shell = os.environ | OFFLINE_AWS | {"AWS_ENDPOINT_URL_STS": f"http://127.0.0.1:{PORT}"}
    os.execve(sam, command, {name: value for name, value in shell.items() if value is not None})


if __name__ == "__main__":
    invoke(*sys.argv[1:])
