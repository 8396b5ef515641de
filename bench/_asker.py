"""Asks a checkout's built functions one map question for each line of its input: warm, or cold.

It is run from the root of this checkout or of a release's, so it uses only what both have.
Each function is its own process, so moto's and the model's CPU is not in the figures.
"""

import json
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from infra.local import scripted_claude
from infra.local.runtime import built_functions
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.scene import load_scene
from infra.local.server import serving
from infra.local.stack import LocalStack

QUESTION = "Show me fires near PCT Washington section J"
WARM_UPS = 2


def main(brain: str, scene_path: str = "") -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    scene = load_scene(Path(scene_path)) if scene_path else demo_scene()
    model, calls, runs = scripted_claude.ScriptedClaude(), Counter[str](), []
    senders = (f"+1206555{number:04}" for number in count(200))
    with (
        TemporaryDirectory() as logs,
        serving(model) as url,
        LocalStack(scene, {"ANTHROPIC_BASE_URL": url}) as stack,
        built_functions(stack, Path(logs)) as runtimes,
    ):

        def timed(function, payload):
            start_s = time.monotonic()
            reply = runtimes(function, payload)
            runs.append((start_s, time.monotonic(), function.name))
            return reply

        def ask() -> dict:
            calls.clear()
            runs.clear()
            before = runtimes.cpu_s()
            exchange = stack.text(QUESTION, sender=next(senders))
            if exchange.brain != brain or exchange.jpeg is None:
                raise SystemExit(f"{brain} did not answer with a map: {exchange.replies}")
            cpu_ms = {name: ms * 1000 for name, ms in (runtimes.cpu_s() - before).items()}
            return {"cpu_ms": cpu_ms, "calls": calls, "runs": sorted(runs)}

        steps = stack.text(QUESTION).steps  # the rules', which the scripted model then repeats
        if brain == "claude":
            made = ((one.name, one.arguments) for one in steps)
            model.otherwise = scripted_claude.reply(*made, asked=["fires"])
            runtimes.set_secret("ANTHROPIC_API_KEY", scripted_claude.API_KEY)
            runtimes.go_cold()
        stack.router.run = timed
        stack.aws.intercept = lambda call, proceed: calls.update([call.service]) or proceed()
        for _ in range(WARM_UPS):
            ask()
        for line in sys.stdin:
            if line.strip() == "cold":
                runtimes.go_cold()
            print(json.dumps(ask()), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
