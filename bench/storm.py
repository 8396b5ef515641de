"""The worst day: one new fire sets off every watch, while hikers text and the network fails.

The real handlers run side by side on simulated time, at the deployed pace and default limits.
Everything is judged by what the carrier was given. The rule brain answers.
"""

import gc
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from math import cos, radians, sin, tau
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from bench._alarms import kept_metrics
from functions import _watches
from infra.local import events
from infra.local.aws import AwsCall, Proceed
from infra.local.carrier import Sent
from infra.local.router import InvocationFailed
from infra.local.scenes.demo import demo_scene
from infra.local.server import HttpResponse
from infra.local.simulation import NoAnswer, Simulation, simulated
from trailtext.state.watches import Recipient, WatchStore
from trailtext.watches.changes import Comparison
from trailtext.watches.fires import FireCheck

FIRE, FIRE_AT = "Dogwood Fire", (47.640, -121.205)
FIRE_REPORTED_AFTER = timedelta(hours=6)  # the demo's own time
CALM_S = 600  # between the setting of the watches and that, so that the feed is due again
WATCHED_MILES = 18  # the furthest watch from the fire; each reaches 20
SCHEDULES = {"refresh_feeds": (30, 300), "check_watches": (60, 600)}  # first, and every, in seconds
QUESTIONS = {  # each with what its answer must hold
    "fires near 47.428,-121.4135": "Alder Fire",
    "any fires near me inreachlink.com/gAb-12_cD  (47.6000, -121.1500)": FIRE,
    "fires near PCT Washington section J": "Alder Fire",
    "air quality at 47.428,-121.4135": "AQI",
}
EMERGENCY = "my partner fell and is not breathing inreachlink.com/gAb-12_cD  (47.6000, -121.1500)"
EMERGENCY_REPLY = "cannot send rescue"
LONGEST_EMERGENCY_WAIT_S = 3


@dataclass(frozen=True)
class Span:
    """In seconds since the fire was reported."""

    start_s: float
    end_s: float

    def holds(self, at_s: float) -> bool:
        return self.start_s <= at_s < self.end_s


class Storm(NamedTuple):
    watches: int = 5000
    places: int = 50  # each is set through the real tool, and then copied
    questions: int = 200
    emergencies: int = 50
    arriving: Span = Span(60, 5400)
    carrier_down: Span = Span(900, 1500)
    table_down: Span = Span(2400, 2700)  # it hangs for the first half, and then throttles
    longest_s: float = 4 * 3600


class Text(NamedTuple):
    sender: str
    at_s: float
    body: str
    wanted: str  # in the reply


@dataclass(frozen=True)
class Report:
    emergency_waits_s: list[float | None]  # None for one that got no reply
    held_emergencies_s: list[float | None]  # of those that met the carrier's outage, from its end
    question_waits_s: list[float | None]
    told_after_s: list[float | None]  # nearest watcher first
    messages: int
    doubles: int
    alarms: set[str]

    @property
    def figures(self) -> dict[str, float]:
        return {
            "emergenciesUnanswered": [*self.emergency_waits_s, *self.held_emergencies_s].count(
                None
            ),
            "emergencyWaitS": round(max(_known(self.emergency_waits_s), default=0), 2),
            "questionsUnanswered": self.question_waits_s.count(None),
            "hazardsUntold": self.told_after_s.count(None),
        }

    @property
    def is_weathered(self) -> bool:
        counts = self.figures
        return counts.pop("emergencyWaitS") <= LONGEST_EMERGENCY_WAIT_S and not any(counts.values())


@dataclass
class Day:
    storm: Storm
    simulation: Simulation
    start_s: float
    chance: random.Random
    watchers: list[str] = field(default_factory=list)  # nearest first
    _untold: set[str] = field(default_factory=set)
    _seen: int = 0

    @property
    def now_s(self) -> float:
        return self.simulation.time.time() - self.start_s

    def set_watches(self) -> None:
        stack, storm = self.simulation.stack, self.storm
        store = WatchStore(stack.table)
        for place in range(storm.places):
            location = self._spot(WATCHED_MILES * (place + 1) / storm.places)
            stack.call(("set_watch", {"kind": "fires", "location": location}))
            (watch,) = store.of(stack.conversation_id())
            store.end(watch)
            for _ in range(storm.watches // storm.places):
                self.watchers.append(number := f"+1206{len(self.watchers):07}")
                owner = stack.conversation_id(number)
                sealed = _watches.seal_number(number, owner)
                recipient = Recipient(sealed_number=sealed, device=None)
                store.add(
                    watch.model_copy(update={"conversation_id": owner, "recipient": recipient})
                )
        self._untold = set(self.watchers)

    def plan_texts(self, bodies: Mapping[str, str], count: int, area_code: int) -> list[Text]:
        """At random times. Each has its own sender, whose replies can then be told apart."""
        texts = [
            Text(
                f"+1{area_code}{number:07}",
                self.chance.uniform(self.storm.arriving.start_s, self.storm.arriving.end_s),
                *self.chance.choice(list(bodies.items())),
            )
            for number in range(count)
        ]
        stack = self.simulation.stack
        for text in texts:
            message = events.inbound_text(text.sender, text.body)
            publish = partial(stack.aws.publish, stack.known["InboundTopic"], message)
            self.simulation.time.start(publish, text.at_s - self.now_s)
        return texts

    def run(self) -> None:
        self.simulation.stack.aws.intercept = self._network
        for name, (first_s, every_s) in SCHEDULES.items():
            self.simulation.time.start(partial(self._schedule, name, every_s), first_s - self.now_s)
        self.simulation.run(self._is_over)

    def _schedule(self, function: str, every_s: float) -> None:
        if not self._is_over():
            print(f"{self.now_s / 60:.0f} min: {len(self._untold):,} to tell", file=sys.stderr)
            self.simulation.time.start(partial(self._schedule, function, every_s), every_s)
            try:
                self.simulation.stack.router.invoke(function, {})
            except InvocationFailed:
                return  # the next run is the retry

    def _is_over(self) -> bool:
        sent = self.simulation.stack.carrier.sent[self._seen :]
        self._seen += len(sent)
        self._untold -= {one.to for one in sent if FIRE in (one.text or "")}
        is_quiet = not self._untold and self.now_s > self.storm.arriving.end_s
        return is_quiet or self.now_s > self.storm.longest_s

    def _network(self, call: AwsCall, proceed: Proceed) -> HttpResponse:
        table_down = self.storm.table_down
        if call.service == "sms-voice" and self.storm.carrier_down.holds(self.now_s):
            return HttpResponse.json({"__type": "InternalServerException"}, 500)
        if call.service == "dynamodb" and table_down.holds(self.now_s):
            if self.now_s < (table_down.start_s + table_down.end_s) / 2:
                raise NoAnswer
            return HttpResponse.json({"__type": "ThrottlingException"}, 400)
        return proceed()

    def _spot(self, miles: float) -> str:
        angle, (latitude, longitude) = self.chance.uniform(0, tau), FIRE_AT
        east = miles * sin(angle) / 69.1 / cos(radians(latitude))
        return f"{latitude + miles * cos(angle) / 69.1:.4f},{longitude + east:.4f}"


@contextmanager
def geometry_once_per_place() -> Iterator[None]:
    """Copies of a watch, against the same feeds, would each work out the same comparison.

    Computing takes no simulated time, so sparing them changes only how long this runs.
    """
    work_out, known = FireCheck._found.func, {}

    def found(check: FireCheck) -> Comparison:
        fetched = tuple(one.fetched_at for one in check.feeds_now.readings.snapshots.values())
        key = (check.watch.id, check.watch.progress.told.model_dump_json(), fetched)
        if key not in known:
            known[key] = work_out(check)
        return known[key]

    with patch.object(FireCheck._found, "func", found):
        yield


def measure(storm: Storm, seed: int = 1) -> Report:
    scene = demo_scene()
    reported = scene.now + FIRE_REPORTED_AFTER
    settings = {"POWERTOOLS_LOG_LEVEL": "CRITICAL", "TRAILTEXT_REGIONS": "all"}
    before = reported - timedelta(seconds=CALM_S + storm.places * 2 + storm.watches * 0.03)
    with (
        kept_metrics() as metrics,
        geometry_once_per_place(),
        simulated(scene, before, settings) as simulation,
    ):
        day = Day(storm, simulation, reported.timestamp(), random.Random(seed))
        day.set_watches()
        assert day.now_s < 0, "the watches must be set before the fire is reported"
        questions = day.plan_texts(QUESTIONS, storm.questions, 425)
        emergencies = day.plan_texts({EMERGENCY: EMERGENCY_REPLY}, storm.emergencies, 509)
        day.run()
        sent, alarms = simulation.stack.carrier.sent, metrics.raised(simulation.stack.known)
    received: dict[str, list[Sent]] = defaultdict(list)
    for one in sent:
        received[one.to].append(one)

    def wait_s(text: Text, since_s: float) -> float | None:
        replies = (one for one in received[text.sender] if text.wanted in (one.text or ""))
        return next((one.at_s - day.start_s - since_s for one in replies), None)

    down = Span(storm.carrier_down.start_s - LONGEST_EMERGENCY_WAIT_S, storm.carrier_down.end_s)
    return Report(
        emergency_waits_s=[
            wait_s(one, one.at_s) for one in emergencies if not down.holds(one.at_s)
        ],
        held_emergencies_s=[wait_s(one, down.end_s) for one in emergencies if down.holds(one.at_s)],
        question_waits_s=[wait_s(one, one.at_s) for one in questions],
        told_after_s=[wait_s(Text(number, 0, "", FIRE), 0) for number in day.watchers],
        messages=len(sent),
        doubles=len(sent) - len({(one.to, one.text or one.id) for one in sent}),
        alarms=alarms,
    )


def _known(waits_s: list[float | None]) -> list[float]:
    return [one for one in waits_s if one is not None]


def print_report(report: Report) -> None:
    tenth = len(report.told_after_s) // 10
    rows = {
        "Emergencies, with the carrier up": report.emergency_waits_s,
        "Emergencies in its outage, from the end": report.held_emergencies_s,
        "Questions": report.question_waits_s,
        "Watchers, from the fire's report": report.told_after_s,
        "  the nearest tenth": report.told_after_s[:tenth],
        "  the furthest tenth": report.told_after_s[-tenth:],
    }
    print(f"{'':40}{'count':>7}{'no reply':>10}{'median s':>10}{'longest s':>11}")
    for name, waits_s in rows.items():
        known = _known(waits_s) or [float("nan")]
        print(
            f"{name:40}{len(waits_s):7}{waits_s.count(None):10}"
            f"{median(known):10.1f}{max(known):11.1f}"
        )
    print(f"{report.messages:,} messages, {report.doubles} of them sent twice")
    print(f"Alarms on our own metrics: {', '.join(sorted(report.alarms)) or 'none'}\n")


def main() -> None:
    from bench.peak_season import peak_memory_share  # which needs the real data

    gc.set_threshold(200_000, 50, 1000)  # or walks over moto's table take much of the time
    report = measure(Storm())
    print_report(report)
    share = peak_memory_share()
    print(json.dumps(report.figures | {"peakMemoryShare": round(share, 3)}))
    sys.exit(not report.is_weathered or share >= 0.5)


if __name__ == "__main__":
    main()
