"""Lengths beside Valhalla's, the CPU of `ways_out` on a large network, and the cost of a build.

It needs Linux.
"""

import json
import statistics
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from bench._data import SHARED_DATA
from bench._grid import write_grid
from bench._valhalla import compare
from bench.peak_season import check, new_processes
from infra.local.scenes.demo import demo_scene
from infra.local.server import HttpResponse, serving
from infra.local.stack import LocalStack
from trailtext.routing.tiles import stored_index

NETWORKS = ("adirondack_high_peaks", "andorra")
PAIRS = 50  # of each
TARGET_ERROR = 0.01
SIDE, TENFOLD_SIDE = 213, 672  # junctions, for 90,000 edges and ten times that
TARGET_WARM_MS, TARGET_COLD_MS = 150, 1000
TARGET_GROWTH = 1.25  # of peak memory, for ten times the edges
WARM_RUNS = 7
STARTS = {  # on the demo
    "far from fire": "47.15,-121.05",
    "5 miles from a fire": "47.428,-121.4135",
    "in a closure": "PCT mile 2406",
}


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def lengths(folder: Path) -> None:
    print(f"{'network':23}{'pairs':>6}{'within 1%':>11}{'worst':>8}{'no way':>8}", end="")
    print(f"{'our ms':>8}{'Valhalla ms':>13}")
    for name in NETWORKS:
        tried = list(compare(SHARED_DATA / f"networks/{name}.json.gz", PAIRS, folder / name))
        pairs = [pair for pair in tried if any(one.miles is not None for one in pair)]
        errors = [abs(a.miles / b.miles - 1) if a.miles and b.miles else 1 for a, b in pairs]
        within = sum(error <= TARGET_ERROR for error in errors)
        ours, theirs = (statistics.median(pair[at].cpu_ms for pair in pairs) for at in (0, 1))
        print(f"{name:23}{len(pairs):6}{within:11}{max(errors):8.2%}{len(tried) - PAIRS:8}", end="")
        print(f"{ours:8.1f}{theirs:13.1f}  {verdict(within == PAIRS)}", flush=True)


def ways_out_ms(stack: LocalStack, location: str) -> tuple[float, float, str]:
    """The first call of a new process, the median of the next ones, and what was found."""
    times_ms = []
    with new_processes(stack) as processes:
        for _ in range(1 + WARM_RUNS):
            (step,) = stack.call(("ways_out", {"location": location}))
            check(result := step.outcome.result)
            assert result["basis"] == "network", result
            times_ms.append(processes["ways_out"].cpu_s * 1000)
    found = result.get("reason") or ", ".join(f"{it['walkMiles']:.1f}" for it in result["exits"])
    return times_ms[0], statistics.median(times_ms[1:]), found


def questions(grid: Path, starts: dict[str, str]) -> None:
    with LocalStack(demo_scene().model_copy(update={"network": (grid,), "terrain": ()})) as stack:
        stack.router.invoke("refresh_feeds", {})
        for case, location in starts.items():
            cold_ms, warm_ms, found = ways_out_ms(stack, location)
            edges = sum(tile.edges for tile in stored_index(stack.bucket).tiles)
            is_met = cold_ms < TARGET_COLD_MS and warm_ms < TARGET_WARM_MS
            figures = f"{edges:8,}{cold_ms:9.0f}{warm_ms:9.0f}"
            print(f"{case:23}{figures}  {verdict(is_met):8}{found}", flush=True)


def builds(*grids: Path) -> None:
    """Every terrain tile is the same rough ground."""
    pixels = np.random.default_rng(0).integers((130, 0, 0), (131, 40, 256), (256, 256, 3), np.uint8)
    Image.fromarray(pixels).save(png := BytesIO(), "PNG")
    print(f"{'edges':>9}{'extract MB':>12}{'CPU s':>8}{'peak MB':>9}{'stored MB':>11}")
    peaks_mb = []
    with serving(lambda _: HttpResponse(200, png.getvalue())) as url:
        for grid in grids:
            command = [sys.executable, "-m", "bench._build", grid, url + "/{z}/{x}/{y}"]
            edges, cpu_s, peak_mb, stored_mb = json.loads(subprocess.check_output(command))
            extract_mb = grid.stat().st_size / 1e6
            print(f"{edges:9,}{extract_mb:12.1f}{cpu_s:8.1f}{peak_mb:9.0f}{stored_mb:11.1f}")
            peaks_mb.append(peak_mb)
    growth = peaks_mb[-1] / peaks_mb[0]
    print(
        f"Growth of memory: {growth:.2f}. Under {TARGET_GROWTH}: {verdict(growth < TARGET_GROWTH)}"
    )


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        if SHARED_DATA.is_dir():
            lengths(folder)
        else:
            print(f"No real networks at {SHARED_DATA} to compare on. Set TRAILTEXT_SHARED_DATA.")
        grid = write_grid(folder / "grid.osm.pbf", SIDE)
        print(f"\n{'ways_out':23}{'edges':>8}{'cold ms':>9}{'warm ms':>9}{'':10}miles")
        questions(grid, STARTS)
        roadless = write_grid(folder / "roadless.osm.pbf", SIDE, road="track")
        questions(roadless, {"no exit anywhere": STARTS["5 miles from a fire"]})
        print()
        builds(grid, write_grid(folder / "tenfold.osm.pbf", TENFOLD_SIDE))


if __name__ == "__main__":
    main()
