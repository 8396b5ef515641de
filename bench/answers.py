"""CPU time of a warm `hazards_along_trail` over the whole PCT, storage aside."""

import statistics
import sys
import time

from bench._data import SHARED_DATA
from functions import _sources
from functions._locator import locator
from infra.local.scenes.scene import load_scene
from infra.local.stack import LocalStack
from trailtext.clock import Deadline
from trailtext.domain.thresholds import DEFAULT_RADIUS_MILES
from trailtext.hazards.readings import Readings
from trailtext.hazards.search import report
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources.catalogue import scheduled
from trailtext.tools.call import Context

TARGETS_MS = {"june-2026": 50, "all-fires": 600}
RUNS = 7


def measure(scene_name: str) -> tuple[float, int, int]:
    """The median milliseconds, the fires in the feed and the fires found."""
    with LocalStack(load_scene(SHARED_DATA / f"scenes/{scene_name}.json")) as stack:
        stack.upstreams.load("perimeters")
        sources = _sources.sources(Deadline.after(300))
        context = Context(conversation_id="bench", attempt_id="bench", keep_for_s=60)
        area = locator(sources, context).trail("PCT")
        readings = Readings.take(sources, scheduled())
    times_ms = []
    for _ in range(1 + RUNS):
        start = time.process_time()
        around = Surroundings(area, DEFAULT_RADIUS_MILES)
        result = report(readings, around, context.max_rows, with_bearings=False).to_json()
        times_ms.append((time.process_time() - start) * 1000)
    found = len(result["fires"]) + result.get("moreFires", 0)
    return statistics.median(times_ms[1:]), len(readings.fires()), found


def main() -> None:
    if not SHARED_DATA.is_dir():
        sys.exit(f"No real data at {SHARED_DATA}. Set TRAILTEXT_SHARED_DATA.")
    print(f"{'scene':12}{'fires':>7}{'found':>7}{'CPU ms':>9}{'target':>8}")
    for scene_name, target_ms in TARGETS_MS.items():
        median_ms, fires, found = measure(scene_name)
        verdict = "met" if median_ms < target_ms else "MISSED"
        print(f"{scene_name:12}{fires:7}{found:7}{median_ms:9.1f}{target_ms:8}  {verdict}")


if __name__ == "__main__":
    main()
