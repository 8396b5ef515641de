"""Sends many texts through the simulated stack while outside calls fail, and audits the replies.

Each text is dealt one fault: a kind of call, which call of that kind, whether it comes before the
service acts or after, and whether the call gives an error or its function is abandoned there. Some
texts are delivered twice by SNS, and some by SQS. Retries wait as long as they would on AWS.
"""

import gc
import json
import random
import re
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, product
from threading import Lock
from typing import NamedTuple

from infra.local import events, scripted_claude
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, reply, say
from infra.local.server import HttpResponse, serving
from infra.local.simulation import simulated
from infra.local.stack import LOCAL_DEFAULTS
from trailtext.wording import fixed

TEXTS, SENDERS = 10_000, 50
TEXTS_PER_STACK = 200  # each stack has a process, and a seed, of its own
# About how many calls of each kind a text makes.
CALLS = {"dynamodb": 25, "s3": 4, "sqs": 2, "lambda": 2, "model": 2, "sms-voice": 2}
WRONG = ("unanswered", "dead letters", "out of order", "doubles, other")
DUPLICATED = 0.2
TEXT_ID = re.compile(rb"\btext-\d+")  # and not the end of a stack's name, "trailtext-7c01fb"
EMERGENCY = "my partner fell and is not breathing"
BLISTER = "how do I treat a blister"
TWO_TEXTS = "Drain the blister with a clean needle and leave the skin in place. " * 2 + (
    "Then cover it with a padded dressing, and change that whenever it gets wet."
)


class Fault(NamedTuple):
    kind: str
    is_after: bool
    abandons: bool


@dataclass
class Text:
    id: str
    sender: str
    body: str
    fault: Fault
    calls_to_go: int
    is_unrecorded: bool = False  # the carrier has taken a part, and we have yet to note it
    failed: bool = False
    failed_unrecorded: bool = False
    replies: list = field(default_factory=list)


class Run:
    def __init__(self, simulation, texts, chance):
        self.simulation, self.chance = simulation, chance
        self.texts = {text.id: text for text in texts}
        self.queued, self.answered = defaultdict(list), defaultdict(list)  # by sender
        self.lock = Lock()

    def run_function(self, function, payload):
        answer = self.simulation.run_function(function, payload)
        finished = function.name == "converse" and not json.loads(answer)["batchItemFailures"]
        if finished and self.chance.random() < DUPLICATED:
            return self.simulation.run_function(function, payload)
        return answer

    def call(self, kind, request, proceed):
        running = self.simulation.outermost
        text = self.texts[TEXT_ID.search(running.payload)[0].decode()]
        with self.lock:
            text.calls_to_go -= kind == text.fault.kind
            failing = text.calls_to_go == 0 and not text.failed
            text.failed |= failing
        response = proceed() if text.fault.is_after or not failing else None
        if response and response.status == 200:
            self._note(text, running.function, kind, request)
        if not failing:
            return response
        text.failed_unrecorded = text.is_unrecorded
        if text.fault.abandons:
            self.simulation.abandon()
        # The SDK would hide a 500 from storage by retrying. This has to reach our code.
        retried = kind in ("dynamodb", "s3", "sqs")
        return HttpResponse.json({"__type": "InjectedFault"}, 400 if retried else 500)

    def _note(self, text, function, kind, request):
        stack = self.simulation.stack
        if kind == "sms-voice":
            sent = stack.carrier.sent[-1]
            text.replies.append((function, sent.text or sent.image))
            text.is_unrecorded = True
            if function == "converse":
                self.answered[text.sender].append(text.id)
        elif b'"reply#' in request.body and b'"Item"' in request.body:
            text.is_unrecorded = False
        elif function == "sms_inbound" and stack.known["Queue"].encode() in request.body:
            self.queued[text.sender].append(text.id)

    def out_of_order(self):
        """SNS keeps no order, so a sender's is that in which their texts reached the queue."""
        return sum(
            ids != sorted(ids, key=self.queued[sender].index)
            for sender, ids in self.answered.items()
        )


def model_turn(request):
    if not request.get("tools"):  # the call that answers a general question
        return say(TWO_TEXTS)
    text = request["messages"][0]["content"].rpartition("<text")[2]  # after the earlier ones
    if "draw the trail" in text:
        layer = ("retrieve_trail_layer", {"trailName": "PCT Washington Section J"})
        return reply(layer, ("generate_map", {"style": "plain"}))
    if "which mile" in text:
        return reply(("locate", {"location": "47.428, -121.4135"}), asked=["position"])
    return reply(general=EMERGENCY if EMERGENCY in text else BLISTER)


def deal(count, senders, chance):
    faults = cycle(Fault(*one) for one in product(CALLS, (False, True), (False, True)))
    for number, fault in zip(range(count), faults, strict=False):
        bodies = ["draw the trail", "which mile is this", "which mile is this"]
        if fault.kind not in ("s3", "lambda"):
            bodies += [BLISTER] * 5 + [EMERGENCY] * 2
        body = f"{chance.choice(bodies)}, question {number}"
        sender = f"+1206555{number % senders:04}"
        yield Text(f"text-{number}", sender, body, fault, chance.randint(1, CALLS[fault.kind]))


def measure(count, senders, seed=1):
    """Counts of each fault that was reached, and of each thing that went wrong."""
    chance = random.Random(seed)
    texts = list(deal(count, senders, chance))
    audit = send(texts, 2 * senders, chance)
    audit.update(text.fault for text in texts if text.failed)
    for text in texts:
        audit["unanswered"] += not answered(text)
        if doubled := {by for (by, _), times in Counter(text.replies).items() if times > 1}:
            audit[cause_of_double(text, doubled)] += 1
    return audit


def cause_of_double(text, functions):
    if text.failed_unrecorded:
        return "doubles, unrecorded"
    is_without_the_table = text.failed and text.fault.kind == "dynamodb" and not text.fault.abandons
    is_emergency_reply = functions == {"sms_inbound"}
    return "doubles, emergency" if is_emergency_reply and is_without_the_table else "doubles, other"


def send(texts, at_once, chance):
    """In waves, so that each sender has two texts waiting."""
    scene, model = demo_scene(), ScriptedClaude(otherwise=model_turn)
    with serving(lambda request: run.call("model", request, partial(model, request))) as url:
        settings = LOCAL_DEFAULTS | scripted_claude.environment(url)
        settings["POWERTOOLS_LOG_LEVEL"] = "CRITICAL"
        with simulated(scene, scene.now, settings) as simulation:
            stack, run = simulation.stack, Run(simulation, texts, chance)
            stack.router.invoke("refresh_feeds", {})
            stack.router.run = run.run_function
            stack.aws.intercept = lambda call, proceed: run.call(
                call.service, call.request, proceed
            )
            for start in range(0, len(texts), at_once):
                wave = texts[start : start + at_once]
                for text in wave + [text for text in wave if chance.random() < DUPLICATED]:
                    message = events.inbound_text(text.sender, text.body, text.id)
                    stack.aws.publish(stack.known["InboundTopic"], message)
                simulation.run()
            dead = sum(held(stack, queue) for queue in ("DeadLetters", "FailedEvents"))
    return Counter({"out of order": run.out_of_order(), "dead letters": dead})


def held(stack, queue):
    count = "ApproximateNumberOfMessages"
    sqs = stack.aws.own_client("sqs")
    found = sqs.get_queue_attributes(QueueUrl=stack.known[queue], AttributeNames=[count])
    return int(found["Attributes"][count])


def answered(text):
    """With every numbered part, with no apology, and an emergency by `sms_inbound` too."""
    words = [
        one for function, one in text.replies if function == "converse" and isinstance(one, str)
    ]
    numbered = {found.groups() for one in words if (found := re.match(r"DEMO\W+(\d)/(\d)", one))}
    whole = all(len(numbered) == int(total) for _, total in numbered)
    urgent = EMERGENCY not in text.body or any(by == "sms_inbound" for by, _ in text.replies)
    return bool(words) and whole and urgent and not any(str(fixed.APOLOGY) in one for one in words)


def measure_one_stack(seed):
    gc.set_threshold(200_000, 50, 1000)  # or walks over moto's table take much of the time
    return measure(TEXTS_PER_STACK, SENDERS, seed)


def main(workers=None):
    audit = Counter()
    with ProcessPoolExecutor(workers) as pool:
        for done, part in enumerate(
            pool.map(measure_one_stack, range(TEXTS // TEXTS_PER_STACK)), 1
        ):
            audit += part
            wrong = sum(audit[one] for one in WRONG)
            print(f"{done * TEXTS_PER_STACK:,} texts, {wrong} wrong", file=sys.stderr)
    reached = sum(count for fault, count in audit.items() if isinstance(fault, Fault))
    print(f"{TEXTS:,} texts; the fault was reached in {reached:,}")
    print(f"{'':12}{'an error':>16}{'abandoned':>16}\n{'':12}" + 2 * f"{'before':>8}{'after':>8}")
    for kind in CALLS:
        ways = (
            Fault(kind, after, abandons) for abandons, after in product((False, True), repeat=2)
        )
        print(f"  {kind:10}" + "".join(f"{audit[one]:8}" for one in ways))
    for outcome in WRONG:
        print(f"{outcome}: {audit[outcome]}")
    print(
        f"doubles from a fault between the carrier and our record: {audit['doubles, unrecorded']}"
    )
    print(f"emergency replies doubled by going without the table: {audit['doubles, emergency']}")
    sys.exit(any(audit[one] for one in WRONG))


if __name__ == "__main__":
    main()
