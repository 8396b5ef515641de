"""CPU time and memory of every function that reads or writes the feeds, at peak season.

Each case starts its functions in new processes, and runs twice: cold, and then warm. A function's
memory is its peak over both, as a share of its `MemorySize`. It needs Linux.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from bench._peak_feeds import IN_AFRICA, IN_CANADA, LARGEST_FIRE, REAL, peak_scene
from functions import _aws, _watches
from infra.aws.template import Function
from infra.local.stack import HIKER, LocalStack
from trailtext.domain.thresholds import DEFAULT_RADIUS_MILES
from trailtext.geo.shapes import grown
from trailtext.state.watches import Progress, Recipient, WatchStore
from trailtext.tools.call import Context, ToolRequest

DENSITIES = (1, 4)
TARGET_SHARE = 0.5
TARGET_CPU_S = 1.0  # of whole-PCT hazards, warm

PCT, CALIFORNIA = {"trailName": "PCT"}, {"location": "California"}
AT_A_PLACE = (
    *("hazards_near", "locate", "nearest_places"),
    *("get_weather", "get_air_quality", "get_avalanche"),
)
WHOLE_PCT = "whole PCT"
CODE = """
layer = await retrieve_hotspot_layer(location="PCT")
beside = await add_trail_mile(layer["layerId"])
await sql("SELECT section, count(*) FROM t GROUP BY section", t=beside)
"""


@dataclass
class Process:
    """A function's execution environment, and what it has used."""

    function: Function
    child: subprocess.Popen[str]
    cpu_s: float = 0  # of its last call
    peak_mb: float = 0
    busy: Lock = field(default_factory=Lock)

    @property
    def share(self) -> float:
        return self.peak_mb / self.function.properties["MemorySize"]

    def run(self, payload: bytes) -> bytes:
        with self.busy:
            call = [os.environ["TRAILTEXT_NOW"], json.loads(payload)]
            print(json.dumps(call), file=self.child.stdin, flush=True)
            result, self.cpu_s, self.peak_mb = json.loads(self.child.stdout.readline())
        return json.dumps(result).encode()


@contextmanager
def new_processes(stack: LocalStack) -> Iterator[dict[str, Process]]:
    """Has `stack` run each function in a process of its own."""
    processes: dict[str, Process] = {}
    starting: dict[str, Lock] = defaultdict(Lock)

    def run(function: Function, payload: bytes) -> bytes:
        with starting[function.name]:
            if function.name not in processes:
                command = [sys.executable, "-m", "bench._process", function.name]
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
                child = subprocess.Popen(command, **pipes)
                processes[function.name] = Process(function, running.enter_context(child))
        return processes[function.name].run(payload)

    in_process, stack.router.run = stack.router.run, run
    with ExitStack() as running:
        yield processes
    stack.router.run = in_process


def refresh(stack: LocalStack) -> None:
    """Every feed but the trail is due."""
    stack.set_now(_aws.now() + timedelta(minutes=55))
    feeds = stack.router.invoke("refresh_feeds", {})["feeds"]
    assert all(feed["status"] == "ok" for feed in feeds.values()), feeds


def check(result: dict[str, Any]) -> None:
    """A call that failed, or did without a feed, would look cheap."""
    assert result["status"] in ("ok", "queued", "empty", "not_covered"), result
    assert not {"unavailable", "stale"} & result.keys(), result


def call(stack: LocalStack, *calls: tuple[str, Any]) -> None:
    for step in stack.call(*calls):
        check(step.outcome.result)


def draw(stack: LocalStack, place: dict[str, str], *layers: str) -> None:
    retrieving = [(f"retrieve_{layer}_layer", place) for layer in layers]
    call(stack, *retrieving, ("retrieve_trail_layer", PCT), ("generate_map", {}))


def set_watch(stack: LocalStack) -> None:
    """A wider one is refused, since it would start with too many hazards to remember."""
    WatchStore(stack.table).end_all(stack.conversation_id())
    call(stack, ("set_watch", {"kind": "fires", "location": "PCT", "radiusMiles": 5}))


def check_watch(stack: LocalStack) -> None:
    """That watch as if set in spring, at the default radius, so that every hazard is news."""
    store, owner = WatchStore(stack.table), stack.conversation_id()
    (watch,) = store.of(owner)
    reach = grown(watch.task.reach, DEFAULT_RADIUS_MILES - watch.task.radius_miles)
    update = {
        "task": watch.task.model_copy(
            update={"radius_miles": DEFAULT_RADIUS_MILES, "reach": reach}
        ),
        "recipient": Recipient(sealed_number=_watches.seal_number(HIKER, owner), device=None),
        "progress": Progress(),
    }
    store.add(watch.model_copy(update=update))
    sent = len(stack.carrier.sent)
    stack.set_now(_aws.now() + timedelta(minutes=1))
    stack.router.invoke("check_watches", {})
    stack.aws.settle()
    assert stack.carrier.sent[sent:], "the watch sent no alert"


def ask_with_no_schedule(stack: LocalStack) -> None:
    """The tool finds every feed too old, and fetches them itself."""
    stack.set_now(_aws.now() + timedelta(minutes=65))
    context = Context(conversation_id="bench", attempt_id="bench", keep_for_s=60)
    request = ToolRequest(arguments=PCT, context=context).model_dump(mode="json")
    check(stack.router.invoke("hazards_along_trail", request)["result"])


def cases(stack: LocalStack) -> dict[str, Callable[[], object]]:
    hazard_layers = ("smoke", "closure", "heatmap", "wildfire", "hotspot")
    return {
        "every feed": partial(refresh, stack),
        WHOLE_PCT: partial(call, stack, ("hazards_along_trail", PCT)),
        "the largest fire": partial(
            call, stack, *((tool, {"location": LARGEST_FIRE}) for tool in AT_A_PLACE)
        ),
        "California": partial(
            call, stack, ("hazards_near", CALIFORNIA), ("retrieve_hotspot_layer", CALIFORNIA)
        ),
        "northern BC": partial(call, stack, ("hazards_near", {"location": IN_CANADA})),
        "central Africa": partial(call, stack, ("hazards_near", {"location": IN_AFRICA})),
        "whole-PCT map": partial(draw, stack, {"location": "PCT"}, *hazard_layers),
        "hotspots by section": partial(call, stack, ("run_code", {"code": CODE})),
        "whole PCT, 5 miles": partial(set_watch, stack),
        "whole-PCT watch": partial(check_watch, stack),
        "schedule stopped": partial(ask_with_no_schedule, stack),
    }


def measure(density: int) -> Iterator[tuple[str, Process]]:
    with TemporaryDirectory() as folder, LocalStack(peak_scene(Path(folder), density)) as stack:
        for feed in ("perimeters", "incidents", "hotspots", "trail"):
            stack.upstreams.load(feed)
        for case, run in cases(stack).items():
            with new_processes(stack) as processes:
                run()
                run()
            yield from ((case, processes[name]) for name in sorted(processes))


def peak_memory_share() -> float:
    """Prints a table, and returns the largest share of its memory that any function used."""
    if not REAL.exists():
        print(f"No real data at {REAL}, so the outlines and the trail are invented.")
    print(f"{'density':9}{'case':21}{'function':25}{'warm CPU s':>11}{'peak MB':>9}{'share':>7}")
    share = cpu_s = 0.0
    for density in DENSITIES:
        for case, process in measure(density):
            used = f"{process.cpu_s:11.2f}{process.peak_mb:9.0f}{process.share:7.2f}"
            print(f"{density:<9}{case:21}{process.function.name:25}{used}", flush=True)
            share = max(share, process.share)
            cpu_s = max(cpu_s, process.cpu_s if case == WHOLE_PCT else 0)
    for what, figure, target in (
        ("Largest share of memory", share, TARGET_SHARE),
        ("Whole-PCT hazards, warm CPU s", cpu_s, TARGET_CPU_S),
    ):
        print(f"{what}: {figure:.2f}. Under {target:g}: {'met' if figure < target else 'MISSED'}")
    return share


if __name__ == "__main__":
    peak_memory_share()
