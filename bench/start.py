"""What the built functions cost to start, and to answer one map question once warm."""

import resource
import statistics
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from bench._data import SHARED_DATA
from infra.aws.build import size_bytes
from infra.aws.template import functions
from infra.local.runtime import PYTHON, artefact, built_functions
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.scene import Scene, load_scene
from infra.local.scripted_claude import API_KEY, ScriptedClaude, reply
from infra.local.server import serving
from infra.local.stack import LocalStack

ROUNDS = 7
WARM_TARGET_MS = 300
QUESTION = "Show me fires near PCT Washington section J"

BOTO3, WITH_SDK = "boto3", "anthropic, boto3"
# `converse` imports the SDK on its first call. That is part of its start, so it is counted.
CONVERSE = "functions.converse, trailtext.brains.claude.brain, anthropic"


def import_ms(function: str, modules: str) -> float:
    """Of the whole process, the interpreter's own start included."""
    folder = artefact(functions()[function])
    variables = {"PYTHONPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [PYTHON, "-S", "-B", "-c", f"import {modules}"], cwd=folder, env=variables, check=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def show_imports() -> None:
    drawing = [name for name in functions() if name.startswith(("retrieve_", "generate_"))]
    cases = [
        ("sms_inbound", "functions.sms_inbound", BOTO3, 2),
        *((name, f"functions.{name}", BOTO3, 3) for name in drawing),
        ("converse", CONVERSE, WITH_SDK, 1.2),
    ]
    print(f"Import CPU, the least of {ROUNDS} runs that alternate with the baseline's")
    print(f"{'function':25}{'MB':>4}{'ms':>7}{'base ms':>9}{'ratio':>7}{'target':>8}  baseline")
    for name, modules, baseline, target in cases:
        pairs = [(import_ms(name, modules), import_ms(name, baseline)) for _ in range(ROUNDS)]
        own_ms, base_ms = map(min, zip(*pairs, strict=True))
        size_mb, ratio = size_bytes(artefact(functions()[name])) / 1e6, own_ms / base_ms
        figures = f"{size_mb:4.0f}{own_ms:7.0f}{base_ms:9.0f}{ratio:7.2f}{target:8}"
        print(f"{name:25}{figures}  {baseline:18}{verdict(ratio <= target)}", flush=True)


def show_question(scene: Scene, brain: str) -> None:
    """Each function is its own process, so moto's and the model's CPU is not in the figures."""
    model, calls = ScriptedClaude(), Counter[str]()
    with (
        TemporaryDirectory() as logs,
        serving(model) as url,
        LocalStack(scene, {"ANTHROPIC_BASE_URL": url}) as stack,
        built_functions(stack, Path(logs)) as runtimes,
    ):
        by_rules = stack.text(QUESTION)  # which the scripted model then repeats
        if brain == "claude":
            runtimes.set_secret("ANTHROPIC_API_KEY", API_KEY)
            runtimes.go_cold()
        stack.aws.intercept = lambda call, proceed: calls.update([call.service]) or proceed()
        model.otherwise = reply(
            *((one.name, one.arguments) for one in by_rules.steps), asked=["fires"]
        )
        runs = []
        for number in range(2 + ROUNDS):
            calls.clear()
            before = runtimes.cpu_s()
            exchange = stack.text(QUESTION, sender=f"+1206555{number:04}")
            if exchange.brain != brain or exchange.jpeg is None:
                raise SystemExit(f"{brain} did not answer with a map: {exchange.replies}")
            runs.append({name: (s - before[name]) * 1000 for name, s in runtimes.cpu_s().items()})
    total_ms = statistics.median(sum(run.values()) for run in runs[2:])
    print(f"\nOne map question, warm, on {scene.label}, with brain {brain}; median of {ROUNDS}")
    for name in runs[-1]:
        print(f"{name:25}{statistics.median(run[name] for run in runs[2:]):7.0f} ms")
    met = verdict(total_ms < WARM_TARGET_MS)
    print(f"{'together':25}{total_ms:7.0f} ms, target {WARM_TARGET_MS}: {met}")
    print("The question is repeated by new senders, so generate_map holds its tiles.")
    print(f"{calls.total()} AWS calls: {', '.join(f'{n} {one}' for one, n in calls.most_common())}")


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> None:
    show_imports()
    if (path := SHARED_DATA / "scenes" / "cascades-2022.json").exists():
        scene = load_scene(path)
    else:
        print(f"\nNo real data at {SHARED_DATA} (TRAILTEXT_SHARED_DATA), so the demo stands in.")
        scene = demo_scene()
    for brain in ("rules", "claude"):
        show_question(scene, brain)


if __name__ == "__main__":
    main()
