"""What the built functions cost to start, and to answer one map question, warm and cold.

The first release answers the same question in alternate rounds.
"""

import json
import os
import resource
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import median, median_low
from typing import NamedTuple

from bench._data import SHARED_DATA
from bench._release import built_release
from infra.aws.build import ROOT, size_bytes
from infra.aws.template import functions
from infra.local.runtime import PYTHON, artefact

ROUNDS, WARM_ROUNDS, COLD_ROUNDS = 7, 15, 3
RELEASE = "2ea450a"
MOST_AWS_CALLS, MOST_CPU_OVER_RELEASE = 40, 0.6
SCENE = SHARED_DATA / "scenes" / "cascades-2022.json"

BOTO3, WITH_SDK = "boto3", "anthropic, boto3"
# `converse` imports the SDK on its first call. That is part of its start, so it is counted.
CONVERSE = "functions.converse, trailtext.brains.claude.brain, anthropic"
SIDE_BY_SIDE = "the slowest of those side by side"
ASKERS = {"release": "rules", "rules": "rules", "claude": "claude"}  # and the brain of each


class Run(NamedTuple):
    start_s: float
    end_s: float
    function: str


class Asked(NamedTuple):
    cpu_ms: dict[str, float]  # by function
    calls: dict[str, int]  # by AWS service
    runs: list[Run]  # in the order of their starts

    def in_series(self) -> dict[str, float]:
        """The CPU that a first reply waits for. Of tools that ran side by side, the most."""
        stages: list[list[Run]] = []
        for run in map(Run._make, self.runs):
            beside = [one for one in (stages or [[]])[-1] if one.function != "converse"]
            if any(run.start_s < one.end_s for one in beside):
                stages[-1].append(run)
            elif run.function != "sms_events":  # which reports on the replies
                stages.append([run])
        each = [{run.function: self.cpu_ms[run.function] for run in stage} for stage in stages]
        return {(SIDE_BY_SIDE if len(one) > 1 else min(one)): max(one.values()) for one in each}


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


def ask_in_turn() -> dict[str, dict[str, list[Asked]]]:
    """By "warm" or "cold", and then by asker."""
    release = built_release(RELEASE)
    results = {heat: {who: [] for who in ASKERS} for heat in ("warm", "cold")}
    with ExitStack() as running:
        askers = {
            who: running.enter_context(start(release if who == "release" else ROOT, brain))
            for who, brain in ASKERS.items()
        }
        for heat in ["warm"] * (1 + WARM_ROUNDS) + ["cold"] * COLD_ROUNDS:
            for who, asker in askers.items():
                print(heat, file=asker.stdin, flush=True)
                line = asker.stdout.readline() or sys.exit(f"The {who} asker has stopped.")
                results[heat][who].append(Asked(**json.loads(line)))
    for asked in results["warm"].values():
        del asked[0]  # the others were still starting
    return results


def start(root: Path, brain: str) -> subprocess.Popen:
    asker = Path(__file__).with_name("_asker.py")
    command = [sys.executable, "-P", asker, brain, *([SCENE] if SCENE.exists() else [])]
    environment, pipe = os.environ | {"PYTHONPATH": str(root)}, subprocess.PIPE
    return subprocess.Popen(command, cwd=root, env=environment, stdin=pipe, stdout=pipe, text=True)


def show_medians(title: str, rounds: dict[str, list[dict[str, float]]]) -> dict[str, float]:
    """A column for each asker. Returns each one's total."""
    print(f"\n{title:42}", *(f"{who:>8}" for who in rounds))
    for name in dict.fromkeys(name for each in rounds.values() for name in each[0]):
        cells = (median(one.get(name, 0) for one in each) for each in rounds.values())
        print(f"  {name:40}", *(f"{cell:8.0f}" for cell in cells))
    totals = {who: median_low(Counter(one).total() for one in each) for who, each in rounds.items()}
    print(f"  {'together':40}", *(f"{total:8.0f}" for total in totals.values()))
    return totals


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> None:
    show_imports()
    if not SCENE.exists():
        print(f"\nNo real data at {SHARED_DATA} (TRAILTEXT_SHARED_DATA), so the demo stands in.")
    results = ask_in_turn()
    print(f"\nOne map question, from new senders. Release {RELEASE} answers by its rules.")
    warm_ms, calls, cold_ms = (
        show_medians(title, {who: [*map(figures, each)] for who, each in results[heat].items()})
        for title, heat, figures in (
            (f"Warm CPU ms, median of {WARM_ROUNDS}", "warm", lambda one: one.cpu_ms),
            ("Warm AWS calls", "warm", lambda one: one.calls),
            (f"Cold CPU ms in series, median of {COLD_ROUNDS}", "cold", Asked.in_series),
        )
    )
    over_release = warm_ms["rules"] / warm_ms["release"]
    print(f"\nAt most {MOST_AWS_CALLS} AWS calls: {verdict(calls['rules'] <= MOST_AWS_CALLS)}")
    met = verdict(over_release <= MOST_CPU_OVER_RELEASE)
    print(f"At most {MOST_CPU_OVER_RELEASE} of the release's CPU: {met}")
    figures = {
        "awsCalls": calls["rules"],
        "cpuOverRelease": round(over_release, 2),
        "coldMs": round(cold_ms["rules"]),
        "coldOverRelease": round(cold_ms["rules"] / cold_ms["release"], 2),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
