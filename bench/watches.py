"""Cost of checking 10,000 fire watches against that of 1,000, from the schedule to the carrier.

The watches are spread along the PCT, among the real perimeters of one day. That day's other feeds
were not kept, so each fire is given invented hotspots, and the Sierra a Red Flag Warning. One watch
in ten has yet to hear of anything, so alerts are sent too.
"""

import gc
import json
import random
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import shapely
from botocore.config import Config

from bench._data import SHARED_DATA
from functions import _aws, _watches
from infra.local.aws import AwsCall, Proceed
from infra.local.scenes.files import read_features
from infra.local.scenes.scene import Scene, load_scene
from infra.local.server import HttpResponse
from infra.local.stack import LocalStack
from trailtext.state.watches import Progress, Recipient, Watch, WatchStore

SIZES = (1_000, 10_000)
PLACES = 100  # each is set through the real tool, and then copied; a check shares nothing by place
BEHIND_ONE_IN = 10
SCENE = "june-2026"


@dataclass
class Meter:
    """moto answers on the server's threads, so its CPU time can be told from the functions'."""

    aws_s: float = 0
    calls: Counter[str] = field(default_factory=Counter)

    def __call__(self, call: AwsCall, proceed: Proceed) -> HttpResponse:
        start = time.thread_time()
        response = proceed()
        self.aws_s += time.thread_time() - start
        self.calls[call.request.headers.get("x-amz-target", call.service).rpartition(".")[2]] += 1
        return response


def completed(folder: Path) -> Scene:
    scene = load_scene(SHARED_DATA / f"scenes/{SCENE}.json")
    assert scene.perimeters
    seen = f"{scene.now - timedelta(hours=2):%Y-%m-%d,%H%M}"
    outlines = [
        json.dumps(one["geometry"]) for one in read_features(scene.perimeters) if one["geometry"]
    ]
    rows = [
        f"{latitude},{longitude},{seen},N20,n"
        for outline in shapely.from_geojson(outlines)
        for longitude, latitude in shapely.get_coordinates(outline)[::50][:20]
    ]
    header = "latitude,longitude,acq_date,acq_time,satellite,confidence"
    (folder / "hotspots").write_text("\n".join([header, *rows]))
    fields = {"event": "Red Flag Warning", "ends": (scene.now + timedelta(hours=9)).isoformat()}
    warning = {"geometry": shapely.box(-120, 36, -118, 38).__geo_interface__, "properties": fields}
    for name, features in {"incidents": [], "closures": [], "alerts": [warning]}.items():
        (folder / name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    files = {name: folder / name for name in ("incidents", "closures", "alerts")}
    return scene.model_copy(update=files | {"hotspots": (folder / "hotspots",)})


def originals(stack: LocalStack) -> list[Watch]:
    """Four spots to each 50-mile stretch."""
    chance, store, watches = random.Random(8), WatchStore(stack.table), []
    for index in range(PLACES):
        mile = chance.randrange(2600)
        location = f"PCT mile {mile}" if index % 5 else f"PCT miles {mile}-{mile + 50}"
        stack.call(("set_watch", {"kind": "fires", "location": location}))
        (watch,) = store.of(stack.conversation_id())
        store.end(watch)
        watches.append(watch)
    return watches


def add_copies(stack: LocalStack, watches: list[Watch], size: int, stored: int) -> None:
    """Up to `size` in all. Those that the last run brought up to date are put behind again."""
    store = WatchStore(stack.table)
    for index in range(size):
        watch, number = watches[index % PLACES], f"+1206{index:07}"
        owner = stack.conversation_id(number)
        is_behind = index // PLACES % BEHIND_ONE_IN == 0 and watch.progress != Progress()
        sealed = _watches.seal_number(number, owner) if is_behind else "never opened"
        update = {
            "conversation_id": owner,
            "recipient": Recipient(sealed_number=sealed, device=None),
            "progress": Progress() if is_behind else watch.progress,
        }
        if is_behind or index >= stored:
            store.add(watch.model_copy(update=update))


def run(stack: LocalStack, size: int) -> tuple[float, float]:
    """Prints a row. Returns our CPU milliseconds, and AWS calls, for each watch."""
    meter = stack.aws.intercept = Meter()
    requests, sent = len(stack.upstreams.requests), len(stack.carrier.sent)
    gc.freeze()  # or the collector's walks over moto's table would be charged to the functions
    start = time.process_time()
    queued = stack.router.invoke("check_watches", {})
    stack.aws.settle()
    ours_ms = (time.process_time() - start - meter.aws_s) * 1000 / size
    assert queued["due"] == size
    alerted = len({one.to for one in stack.carrier.sent[sent:]})
    calls = meter.calls.total() / size
    print(
        f"{size:8,}{queued['batches']:9}{alerted:9}{len(stack.upstreams.requests) - requests:10}"
        f"{ours_ms:10.2f}{meter.aws_s * 1000 / size:10.2f}{calls:11.3f}{meter.calls['Scan']:7}"
    )
    return ours_ms, calls


def main() -> None:
    if not SHARED_DATA.is_dir():
        sys.exit(f"No real data at {SHARED_DATA}. Set TRAILTEXT_SHARED_DATA.")
    # moto reads its whole table for every query, which on a busy machine outlasts the timeout.
    _aws._CONFIGS["dynamodb"] = _aws._CONFIGS["dynamodb"].merge(Config(read_timeout=120))
    with TemporaryDirectory() as folder, LocalStack(completed(Path(folder))) as stack:
        watches = originals(stack)
        near = sum(watch.progress != Progress() for watch in watches)
        print(f"{SCENE}: {near} of {PLACES} places have a hazard in range. Figures are per watch.")
        add_copies(stack, watches, PLACES, 0)
        stack.run_schedules()  # so that neither size pays for imports
        print(" watches  batches  alerted  upstream   ours ms   moto ms  AWS calls  scans")
        costs = []
        for stored, size in pairwise((PLACES, *SIZES)):
            add_copies(stack, watches, size, stored)
            stack.set_now(_aws.now() + timedelta(minutes=11))
            stack.router.invoke("refresh_feeds", {})
            costs.append(run(stack, size))
    (few_ms, few_calls), (many_ms, many_calls) = costs
    verdict = "met" if many_ms <= few_ms and many_calls <= few_calls else "MISSED"
    ratios = f"CPU {many_ms / few_ms:.2f}x, AWS calls {many_calls / few_calls:.2f}x"
    print(f"At {SIZES[1]:,} against {SIZES[0]:,}: {ratios}. Target 1.00x or less: {verdict}")


if __name__ == "__main__":
    main()
