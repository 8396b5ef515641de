"""Our renderer against its peers, on the same picture: CPU time, interleaved, medians.

The peers are installed into `.bench_cache/` on the first run. They need Node, and the libraries
that `.ci/install-map-tools` installs.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from bench.rendering import scenes
from layers_store.geojson import from_geojson
from layers_store.packing import pack

ROOT = Path(__file__).resolve().parents[1]
PARTS = ROOT / "bench/rendering"
CACHE = ROOT / ".bench_cache/render"
PEERS = ("canvas", "geopandas", "pymgl", "staticmap")
RUNS = [
    ("floor", "ready"),
    ("ours", "ready"),
    ("finished", "ready"),
    ("product", "ready"),
    ("ours", "text"),
    ("pymgl", "text"),  # it has no other form
    *((peer, form) for peer in PEERS if peer != "pymgl" for form in ("ready", "text")),
]
DENSE_SCENE = "s2000"
LEAST_LIKENESS = 0.3  # staticmap has no holes and moves vertices; a blank picture scores 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--scenes", nargs="+", choices=scenes.available(), default=scenes.available()
    )
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    install_peers()
    ratios = {name: compare(name, options.rounds) for name in options.scenes}
    if "northwest" in scenes.available():
        print_footprint()
    else:
        print("The real scenes need TRAILTEXT_SHARED_DATA.")
    scene = "northwest" if "northwest" in ratios else options.scenes[0]
    dense = {"dense": ratios[DENSE_SCENE]["floor"]} if DENSE_SCENE in ratios else {}
    print(json.dumps(ratios[scene] | dense | {"scene": scene}))


def install_peers() -> None:
    if not shutil.which("npm"):
        sys.exit("The canvas peer needs Node and npm.")
    pins = b"".join((PARTS / name).read_bytes() for name in ("requirements.txt", "package.json"))
    CACHE.mkdir(parents=True, exist_ok=True)
    for name in ("package.json", "canvas.mjs"):  # Node looks for packages beside the script
        shutil.copy(PARTS / name, CACHE)
    if (CACHE / "installed").exists() and (CACHE / "installed").read_bytes() == pins:
        return
    print(f"Installing the peers into {CACHE}", flush=True)
    for command in (
        [sys.executable, "-m", "venv", "venv"],
        [CACHE / "venv/bin/pip", "install", "--quiet", "-r", PARTS / "requirements.txt"],
        ["npm", "install", "--silent", "--no-package-lock"],
    ):
        subprocess.run(command, cwd=CACHE, check=True, stdout=sys.stderr)
    (CACHE / "installed").write_bytes(pins)


def compare(name: str, rounds: int) -> dict[str, float]:
    folder = CACHE / name
    scenes.write_scene(name, folder)
    samples, labels = {run: [] for run in RUNS}, {}
    with ExitStack() as running:
        workers = {who: running.enter_context(start(who)) for who in dict(RUNS)}
        for _ in range(rounds + 1):
            for who, form in RUNS:
                print(json.dumps([str(folder), form]), file=workers[who].stdin, flush=True)
                cpu_ms, *labels[who] = (workers[who].stdout.readline() or fail(who)).split()
                samples[who, form].append(float(cpu_ms))
    ms = {run: median(taken[1:]) for run, taken in samples.items()}  # the first round warms up

    print(f"\n{name}: CPU ms, median of {rounds}\n{'':12}{'ready':>8}{'text':>8}")
    for who in workers:
        times = "".join(
            f"{ms[who, f]:8.1f}" if (who, f) in ms else " " * 8 for f in ("ready", "text")
        )
        notes = [f"likeness {likeness(folder, who):.2f}"] if who in PEERS else []
        print(f"{who:12}{times} ", *notes, *(f"{count} labels" for count in labels[who]))
    ours = ms["ours", "ready"]
    ratios = {
        "stored": min(taken for (who, _), taken in ms.items() if who in PEERS) / ours,
        "text": min(ms[peer, "text"] for peer in PEERS) / ms["ours", "text"],
        "floor": ours / ms["floor", "ready"],
        "canvas": ms["canvas", "ready"] / ours,
        "finished": ms["finished", "ready"] / ours,
        "product": ms["product", "ready"] / ours,
    }
    print(", ".join(f"{key} {value:.2f}" for key, value in ratios.items()), flush=True)
    return {key: round(value, 2) for key, value in ratios.items()}


def start(who: str) -> subprocess.Popen:
    command = [sys.executable, "-m", "bench.rendering.worker", who]
    if who == "canvas":
        command = ["node", "--expose-gc", CACHE / "canvas.mjs"]
    elif who in PEERS:
        command = [CACHE / "venv/bin/python", PARTS / "worker.py", who]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=ROOT, env=environment, stdin=pipe, stdout=pipe, text=True)


def likeness(folder: Path, peer: str) -> float:
    """Of the pixels that either of us drew on, the share that both did."""
    base, ours, theirs = (
        np.asarray(Image.open(folder / f"{name}.jpg"), int) for name in ("base", "ours", peer)
    )
    one, other = (np.abs(picture - base).max(2) > 40 for picture in (ours, theirs))
    share = (one & other).sum() / (one | other).sum()
    return share if share >= LEAST_LIKENESS else fail(peer)


def fail(who: str) -> None:
    sys.exit(f"{who} did not draw the picture.")


def print_footprint() -> None:
    fires = from_geojson(scenes.read_features("fires/benchmark_2021-2026.geojson.gz"))
    (CACHE / "all-fires").write_bytes(pack(fires))
    command = [sys.executable, "-m", "bench.rendering.footprint", CACHE / "all-fires"]
    peak_mb = int(subprocess.check_output(command, cwd=ROOT))
    print(f"\nAll {len(fires):,} fires ({len(fires.xy):,} vertices) draw in {peak_mb} MB.")


if __name__ == "__main__":
    main()
