"""What `run_code` keeps out of the model's context, and what it costs.

The model's turns are scripted, so this measures the runtime and not Claude's skill at using it.
"""

import csv
import gzip
import json
import re
import resource
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import shapely
from pyproj import Transformer
from smolagents.local_python_executor import LocalPythonExecutor

from bench._data import SHARED_DATA
from bench._tracker import Issues, invented_issues, serving_mcp, tracker
from functions import _aws
from infra.aws.template import Function
from infra.local.router import run_in_process
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.scene import load_scene
from infra.local.scripted_claude import ScriptedClaude, environment, reply, tool_results, use
from infra.local.server import serving
from infra.local.stack import LocalStack
from layers_store.features import Features
from trailtext.clock import Deadline, real_now
from trailtext.maps import layer_types
from trailtext.sandbox.interpreter import Output, interpreter
from trailtext.sandbox.limits import Limits
from trailtext.state.large_results import unwrap
from trailtext.tools.call import Call, Outcome
from trailtext.trails.catalogue import DEFAULT_TRAIL

RUNS = 7

SORT_ISSUES = """
issues = (await mcp_tracker_list_issues())["issues"]
[[one["number"], one["title"]] for one in sorted(issues, key=lambda one: -one["reactions"])]
"""
RANK_FIRES = """
found = await hazards_near(location="United States", radiusMiles=3000)
fires = sorted(found["fires"], key=lambda fire: -(fire["acres"] or 0))
await tell([{"name": fire["name"], "acres": fire["acres"]} for fire in fires[:5]])
{"count": len(fires)}
"""
JOIN_HOTSPOTS = """
await sql("SELECT section, count(*) AS hotspots FROM near GROUP BY section",
          near=await add_trail_mile("hotspots-0", "PCT", withinMiles=5))
"""
WAIT_FOR_TOOLS = """
import asyncio
len(await asyncio.gather(*[locate(location="here") for _ in range({count})]))
"""
FILTER_SORT_GROUP = """
large = [row for row in rows if row["acres"] > 100 and row["contained"] < 80]
large = sorted(large, key=lambda row: -row["acres"])
totals = {}
for row in large:
    totals[row["state"]] = totals.get(row["state"], 0) + row["acres"]
[totals, [row["name"] for row in large[:5]]]
"""


def sorting_issues() -> None:
    issues = invented_issues(50, thread_bytes=70_000)
    model = _model_that_runs(SORT_ISSUES)
    with serving_mcp(tracker(issues)) as mcp_url, serving(model) as model_url:
        servers = json.dumps({"tracker": {"url": mcp_url, "tools": ["list_issues"]}})
        settings = {"TRAILTEXT_MCP_SERVERS": servers, **environment(model_url)}
        with LocalStack(demo_scene(), settings) as stack:
            stack.text("Sort the open issues by reactions")
    (result,) = tool_results(model.requests[1])
    ranked = sorted(issues, key=lambda issue: -issue.reactions)
    whole = result["value"] == [[issue.number, issue.title] for issue in ranked]
    # Called directly, the same two requests would carry the records in place of the result.
    sent = sum(map(_size, model.requests[:2]))
    direct = sent - _size(result) + _size(Issues(issues=issues).model_dump())
    print(f"Sorting 50 MCP records, all request bytes: {sent:,} by code, {direct:,} directly")
    print(f"  the result alone: {_size(result):,} bytes")
    _verdict(f"{sent / direct:.2%} of the bytes; target under 2%", sent < direct * 0.02)
    _verdict(f"{len(result['value'])} records, in order", whole)


def ranking_fires() -> None:
    """18 of the 3,413 lie beyond the widest search, most of them on Guam."""
    scene = load_scene(SHARED_DATA / "scenes/all-fires.json")
    feed = json.loads(gzip.decompress(scene.perimeters.read_bytes()))
    print("Ranking fires:")
    sizes, arrived = [], []
    for count in (50, 500, 3413):
        model = _model_that_runs(RANK_FIRES)
        with TemporaryDirectory() as folder, serving(model) as model_url:
            path = Path(folder, "perimeters.geojson")
            path.write_text(json.dumps(feed | {"features": feed["features"][:count]}))
            fewer = scene.model_copy(update={"perimeters": path})
            with LocalStack(fewer, environment(model_url)) as stack:
                stack.upstreams.load("perimeters")
                stack.router.invoke("refresh_feeds", {})
                sent = " ".join(stack.text("Which are the five largest in the country?").replies)
                direct = _every_fire(stack)
        largest = sorted((fire["acres"] or 0 for fire in direct), reverse=True)[:5]
        told = re.findall(r"([\d,]+) acres", sent.partition("Computed")[2])[:5]
        figures = [int(one.replace(",", "")) for one in told]
        arrived.append(len(figures) == 5 and np.allclose(figures, largest, rtol=0.01))
        (result,) = tool_results(model.requests[1])
        sizes.append(_size(result))
        print(
            f"  {count:5,} in the feed, {result['value']['count']:5,} ranked: "
            f"{sizes[-1]} bytes by code, {_size(direct):,} as a list"
        )
    _verdict(f"largest over smallest {max(sizes) / min(sizes):.2f}", max(sizes) < 1.2 * min(sizes))
    _verdict("the five largest reach the phone, in order", all(arrived))


def joining_hotspots() -> None:
    with gzip.open(SHARED_DATA / "hotspots/modis_global_2022-10.csv.gz", "rt") as lines:
        rows = list(csv.DictReader(lines))
    lonlat = np.array([(row["longitude"], row["latitude"]) for row in rows], float)
    properties = [{"frpMw": float(row["frp"]), "confidence": row["confidence"]} for row in rows]
    with LocalStack(load_scene(SHARED_DATA / "scenes/cedar-creek-2022.json")) as stack:
        context = stack.toolbox().context
        features = Features.points(lonlat, properties)
        store, hotspots = _aws.layer_store(context), layer_types.HOTSPOTS
        layer_types.queue_layer(
            store, context, hotspots, features, subject=None, as_of=None, credit="NASA FIRMS"
        )
        found = {row["section"]: row["hotspots"] for row in _run(stack, JOIN_HOTSPOTS)}
        cpu_ms = _median_ms(lambda: _run(stack, JOIN_HOTSPOTS), _cpu_s)
    print(f"Joining {len(rows):,} hotspots to the PCT within 5 miles: {found}")
    _verdict(f"{cpu_ms:.0f} ms of CPU, local AWS and worker included; target 500", cpu_ms < 500)
    plain = _join_with_shapely(lonlat)
    _verdict(f"plain shapely gives {plain}", plain == found)


def gathering() -> None:
    def slow_locate(function: Function, payload: bytes) -> bytes:
        if function.name != "locate":
            return run_in_process(function, payload)
        time.sleep(0.2)
        place = {"status": "ok", "name": "here", "latitude": 47, "longitude": -121}
        return Outcome(result=place).model_dump_json().encode()

    with LocalStack(demo_scene()) as stack:
        stack.router.run = slow_locate
        one, ten = (
            _median_ms(lambda n=count: _run(stack, WAIT_FOR_TOOLS.format(count=n)), time.monotonic)
            for count in (1, 10)
        )
    print(f"200 ms tools under gather, whole run: one {one:.0f} ms, ten {ten:.0f} ms")
    _verdict(f"{ten / one:.2f} times; target under 2", ten < 2 * one)


def against_smolagents() -> None:
    rows = [
        {
            "name": f"Fire {n}",
            "state": f"S{n % 11}",
            "acres": n * 7919 % 5003,
            "contained": n * 31 % 101,
            "latitude": 32 + n % 17,
            "longitude": -124 + n % 13,
        }
        for n in range(5000)
    ]
    peer = LocalPythonExecutor([])
    peer.send_tools({})
    peer.send_variables({"rows": rows})

    def ours(repeats: int) -> Any:
        """Starts a worker and copies the rows in once. Its CPU time is known only when it ends."""
        sandbox = interpreter(Limits(), Deadline.after(600), real_now())
        with sandbox as monty, monty.session() as session:
            session.run("0", _NoHost(), Output(0), {"rows": rows})
            return [
                session.run(FILTER_SORT_GROUP, _NoHost(), Output(0), {}) for _ in range(repeats)
            ]

    agree = ours(1) == [peer(FILTER_SORT_GROUP).output]
    cold_ms = _median_ms(lambda: ours(1), _cpu_s)
    work_ms = (_median_ms(lambda: ours(21), _cpu_s) - cold_ms) / 20
    peer_ms = _median_ms(lambda: peer(FILTER_SORT_GROUP), _cpu_s)
    print(f"Filter, sort and group 5,000 rows, CPU: {work_ms:.1f} ms; smolagents {peer_ms:.0f} ms")
    print(f"  with a new worker and the rows copied in: {cold_ms:.0f} ms, {peer_ms / cold_ms:.1f}x")
    _verdict(f"{peer_ms / work_ms:.0f} times as fast; target 10", peer_ms > 10 * work_ms and agree)


class _NoHost:
    names = ()

    def answer(self, calls: Any) -> list[Any]:
        raise AssertionError("this code calls nothing")


def _model_that_runs(code: str) -> ScriptedClaude:
    """It reads the result before it replies, which is the most that can reach it."""
    return ScriptedClaude(use(("run_code", {"code": code})), otherwise=reply())


def _every_fire(stack: LocalStack) -> list[Any]:
    toolbox = stack.toolbox()
    context = toolbox.context.model_copy(update={"max_rows": 5000})
    call = Call(name="hazards_near", arguments={"location": "United States", "radiusMiles": 3000})
    (step,) = replace(toolbox, context=context).run([call])
    return unwrap(step.outcome.result, stack.bucket, context.conversation_id)["fires"]


def _join_with_shapely(lonlat: np.ndarray) -> dict[str, int]:
    """From the source files. All that it shares with the product is the table of sections."""
    centerline = json.loads(
        gzip.decompress((SHARED_DATA / "trails/pct_centerline.geojson.gz").read_bytes())
    )
    with (SHARED_DATA / "trails/pct_mile_markers.csv").open() as lines:
        markers = np.array(
            [(row["mile"], row["lon"], row["lat"]) for row in csv.DictReader(lines)], float
        )
    plane = Transformer.from_crs(4326, "+proj=tmerc +lon_0=-121 +ellps=WGS84", always_xy=True)
    trail = shapely.line_merge(
        shapely.union_all(
            [shapely.geometry.shape(one["geometry"]) for one in centerline["features"]]
        )
    )
    trail = shapely.transform(trail, plane.transform, interleaved=False)
    west = lonlat[(abs(lonlat[:, 0] + 120) < 6) & (abs(lonlat[:, 1] - 41) < 10)]
    points = shapely.points(*plane.transform(*west.T))
    near = points[shapely.distance(points, trail) <= 5 * 1609.344]
    on_trail = shapely.get_point(shapely.shortest_line(near, trail), 1)
    posts = shapely.STRtree(shapely.points(*plane.transform(markers[:, 1], markers[:, 2])))
    miles = markers[posts.nearest(on_trail), 0]
    sections = (
        next(one for one in DEFAULT_TRAIL.sections if mile < one.end.mile) for mile in miles
    )
    return dict(sorted(Counter(f"{one.state} {one.letter}" for one in sections).items()))


def _run(stack: LocalStack, code: str) -> Any:
    (step,) = stack.call(("run_code", {"code": code}))
    if step.outcome.status != "ok":
        sys.exit(f"The code failed: {step.outcome.result}")
    return step.outcome.result["value"]


def _cpu_s() -> float:
    workers = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + workers.ru_utime + workers.ru_stime


def _median_ms(work: Callable[[], Any], clock_s: Callable[[], float]) -> float:
    times_ms = []
    for _ in range(RUNS):
        start = clock_s()
        work()
        times_ms.append((clock_s() - start) * 1000)
    return statistics.median(times_ms)


def _size(value: Any) -> int:
    return len(json.dumps(value, separators=(",", ":")))


def _verdict(figure: str, met: bool) -> None:
    print(f"  {figure}: {'met' if met else 'MISSED'}")


def main() -> None:
    sorting_issues()
    gathering()
    against_smolagents()
    if not SHARED_DATA.is_dir():
        sys.exit(f"The rest needs real data at {SHARED_DATA}. Set TRAILTEXT_SHARED_DATA.")
    joining_hotspots()
    ranking_fires()


if __name__ == "__main__":
    main()
