"""Lets check-ins fall overdue in the simulated stack while calls fail, and audits the texts.

Two in three hikers text OK while their followers are being told. For the first scheduled runs, any
call to the table, the queues, KMS, another function or the carrier may give an error or abandon its
function, before or after it takes effect.
"""

import json
import random
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from functions import _watches
from infra.local import events
from infra.local.router import InvocationFailed
from infra.local.scenes.demo import demo_scene
from infra.local.server import HttpResponse
from infra.local.simulation import CALL_S, simulated
from trailtext.check_ins import course
from trailtext.domain.extent import Point
from trailtext.state.check_ins import PARTITION, CheckInStore, Contact
from trailtext.state.follows import Follow, Follows
from trailtext.state.last_seen import LastSeen, LastSeenStore
from trailtext.state.watches import Recipient
from trailtext.tools.call import Hiker
from trailtext.tools.check_ins import GRACE, Terms
from trailtext.watches.batches import SENDING

STACKS, HIKERS = 8, 6
FAILING = {"dynamodb": 0.02, "sqs": 0.02, "kms": 0.1, "lambda": 0.3, "sms-voice": 0.12}
FAILING_RUNS, CALM_RUNS, EVERY_S = 3, 1, 600
# From the last reading of the check-in to the carrier having the part.
ON_ITS_WAY_S = CALL_S["pinpoint-sms-voice-v2"] + 0.01
WRONG = ("never told", "sent after an OK", "OK not passed on", "OK not confirmed", "doubles, other")
FIRST, LAST, PASSED_ON = "missed a check-in", "called nobody", "checked in OK"


@dataclass
class Trip:
    hiker: str
    followers: list[str]
    ok_after_texts: int | None  # to the three of them
    recorded_s: float | None = None  # when the table took the OK

    @property
    def numbers(self):
        return [self.hiker, *self.followers]


def fall_overdue(stack, trip):
    """As SHARE, FOLLOW and "check in by" would have left it, some hours ago."""
    now, hiker_id = stack.table.clock(), stack.conversation_id(trip.hiker)

    def recipient(number):
        sealed = _watches.seal_number(number, stack.conversation_id(number))
        return Recipient(sealed_number=sealed, device=None)

    set_at = now - timedelta(hours=5)
    seen = LastSeen(
        conversation_id=hiker_id,
        hiker=Hiker(position=Point(latitude=47.428, longitude=-121.4135), positioned_at=set_at),
        began_at=set_at,
        vouched_at=set_at,
        pooled=False,
        keep_for_s=7 * 86400,
    )
    LastSeenStore(stack.table).put(seen)
    hiker = Contact(conversation_id=hiker_id, recipient=recipient(trip.hiker))
    for number in trip.followers:
        follow = Follow(
            id=number,
            hiker_id=hiker_id,
            follower_id=stack.conversation_id(number),
            hiker=hiker.recipient,
            follower=recipient(number),
            hiker_name="Ann",
            follower_label=number[-4:],
            since=set_at,
            until=seen.trusted_until,
        )
        Follows(stack.table).add(follow)
    terms = Terms(due_at=now - GRACE, time_zone="America/Los_Angeles")
    CheckInStore(stack.table).change(hiker_id, lambda one: course.started(one, terms, hiker, seen))


class Run:
    def __init__(self, simulation, trips, chance):
        self.simulation, self.stack, self.chance = simulation, simulation.stack, chance
        self.trips = {self.stack.conversation_id(one.hiker): one for one in trips}
        self.is_failing, self.audit = True, Counter()
        self.unrecorded = {}  # by function at work, whom the carrier has just taken a part for
        self.may_double, self.fire_alerts = set(), set()

    def play(self):
        self.stack.aws.intercept, time = self._call, self.simulation.time
        for run in range(FAILING_RUNS + CALM_RUNS):
            self.is_failing, next_s, finished = run < FAILING_RUNS, time.time() + EVERY_S, []
            time.start(partial(self._schedule, finished))
            self.simulation.run(lambda done=finished: bool(done))
            time.skip(next_s - time.time())

    def _schedule(self, finished):
        with suppress(InvocationFailed):  # the next run is the retry
            self.stack.router.invoke("check_watches", {})
        finished.append(True)

    def _call(self, call, proceed):
        chance, running = self.chance, self.simulation.outermost
        is_own = running and (call.service != "dynamodb" or b"feed#" not in call.request.body)
        fails = self.is_failing and is_own and chance.random() < FAILING.get(call.service, 0)
        response = proceed() if not fails or chance.random() < 0.5 else None
        is_an_alert = running and SENDING.group.encode() in running.payload
        if response and response.status == 200 and is_an_alert and call.service == "sms-voice":
            self.fire_alerts.add(self.stack.carrier.sent[-1].id)
        elif response and response.status == 200:
            self._note(call, id(running))
        if not fails:
            return response
        self.audit["faults"] += 1
        self.may_double.add(self.unrecorded.get(id(running)))
        if chance.random() < 0.25:
            self.simulation.abandon()
        # The SDK would hide a 500 from storage by retrying. This has to reach our code.
        is_retried = call.service in ("dynamodb", "sqs", "kms")
        return HttpResponse.json({"__type": "InjectedFault"}, 400 if is_retried else 500)

    def _note(self, call, running):
        if call.service == "sms-voice":
            self.unrecorded[running] = number = self.stack.carrier.sent[-1].to
            self._text_ok_if_due(next(one for one in self.trips.values() if number in one.numbers))
        is_of_one = call.service == "dynamodb" and PARTITION.encode() in call.request.body
        if is_of_one and (item := json.loads(call.request.body).get("Item")):
            self.unrecorded.pop(running, None)
            trip = self.trips[item["sk"]["S"]]
            if json.loads(item["body"]["S"])["last_ok"] and trip.recorded_s is None:
                trip.recorded_s = self.simulation.time.time()

    def _text_ok_if_due(self, trip):
        if sum(len(self._to(one)) for one in trip.numbers) == trip.ok_after_texts:
            ok = events.inbound_text(trip.hiker, "OK", f"ok{trip.hiker}")
            publish = partial(self.stack.aws.publish, self.stack.known["InboundTopic"], ok)
            self.simulation.time.start(publish)

    def check(self, trip):
        if trip.ok_after_texts:
            self.audit["OK not confirmed"] += "OK received" not in _words(self._to(trip.hiker))
        for number in trip.followers:
            sent = self._to(number)
            notice, words = [one for one in sent if PASSED_ON not in one.text], _words(sent)
            is_whole = FIRST in words and LAST in words
            self.audit["whole notices"] += is_whole
            self.audit["without hazards"] += "could not check for fires" in words
            if len({one.text for one in sent}) < len(sent):
                self.audit[
                    "doubles, " + ("unrecorded" if number in self.may_double else "other")
                ] += 1
            if trip.recorded_s is None:
                self.audit["never told"] += not is_whole
                continue
            after_s = [one.at_s - trip.recorded_s for one in notice if one.at_s > trip.recorded_s]
            self.audit["overtaken by an OK"] += not is_whole
            self.audit["on their way"] += sum(one <= ON_ITS_WAY_S for one in after_s)
            self.audit["sent after an OK"] += sum(one > ON_ITS_WAY_S for one in after_s)
            self.audit["OK not passed on"] += bool(notice) and PASSED_ON not in sent[-1].text

    def _to(self, number):
        sent = self.stack.carrier.sent
        return [one for one in sent if one.to == number and one.id not in self.fire_alerts]


def _words(sent):
    return " ".join(one.text for one in sent)


def measure(hikers, seed):
    chance, scene = random.Random(seed), demo_scene()
    trips = [
        Trip(
            f"+1206555{at:03}0",
            [f"+1206555{at:03}{follower}" for follower in (1, 2)],
            chance.randint(1, 7) if at % 3 else None,
        )
        for at in range(hikers)
    ]
    with simulated(scene, scene.now, {"POWERTOOLS_LOG_LEVEL": "CRITICAL"}) as simulation:
        simulation.stack.router.invoke("refresh_feeds", {})
        for trip in trips:
            fall_overdue(simulation.stack, trip)
        run = Run(simulation, trips, chance)
        run.play()
        for trip in trips:
            run.check(trip)
    return run.audit


def main(stacks=STACKS):
    audit = Counter()
    for seed in range(stacks):
        audit.update(measure(HIKERS, seed))
    print(f"{stacks * HIKERS} check-ins, each with two followers")
    for outcome, count in sorted(audit.items()):
        print(f"{outcome}: {count}")
    sys.exit(any(audit[one] for one in WRONG))


if __name__ == "__main__":
    main()
