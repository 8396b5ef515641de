"""Sends many texts through the local stack while outside calls fail, and audits the replies.

Each text is dealt one fault: a kind of call, which call of that kind, and whether it fails before
the service acts on it or after. Some texts are delivered twice by SNS, and some by SQS.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, product
from threading import Lock

from infra.local import events, scripted_claude
from infra.local.router import run_in_process
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, reply, say
from infra.local.server import HttpResponse, serving
from infra.local.stack import LocalStack
from trailtext.wording import fixed

# About how many calls of each kind a text makes.
CALLS = {"dynamodb": 30, "s3": 4, "sqs": 1, "lambda": 3, "model": 2, "sms-voice": 2}
DUPLICATED = 0.2
TEXT_ID = re.compile(rb"\btext-\d+")  # and not the end of a stack's name, "trailtext-7c01fb"
EMERGENCY = "my partner fell and is not breathing"
BLISTER = "how do I treat a blister"
TWO_TEXTS = "Drain the blister with a clean needle and leave the skin in place. " * 2 + (
    "Then cover it with a padded dressing, and change that whenever it gets wet."
)


@dataclass
class Text:
    id: str
    sender: str
    body: str
    kind: str
    after: bool
    calls_to_go: int
    failed: bool = False
    failed_unrecorded: bool = False  # between the carrier taking a part and our noting it
    replies: list = field(default_factory=list)


@dataclass
class Audit:
    texts: int
    faults: Counter
    unanswered: int
    out_of_order: int
    doubles_unrecorded: int
    doubles_otherwise: int
    dead_letters: int


class Run:
    def __init__(self, texts, chance):
        self.texts = {text.id: text for text in texts}
        self.chance = chance
        self.current = None
        self.unrecorded = False
        self.order = defaultdict(list)
        self.lock = Lock()

    def run_function(self, stack, function, payload):
        """Notes which text is in hand. The stack handles one at a time."""
        if function.name not in ("sms_inbound", "converse"):
            return run_in_process(function, payload)
        text = self.current = self.texts[TEXT_ID.search(payload)[0].decode()]
        before, self.unrecorded = len(stack.carrier.sent), False
        try:
            answer = run_in_process(function, payload)
            finished = function.name == "converse" and not json.loads(answer)["batchItemFailures"]
            if finished and self.chance.random() < DUPLICATED:
                run_in_process(function, payload)
            return answer
        finally:
            sent = stack.carrier.sent[before:]
            text.replies += [(function.name, one.text or one.image) for one in sent]
            if sent and function.name == "converse":
                self.order[text.sender].append(int(text.id.removeprefix("text-")))

    def call(self, kind, request, proceed):
        text = self.current
        with self.lock:
            text.calls_to_go -= kind == text.kind
            failing = text.calls_to_go == 0 and not text.failed
            text.failed |= failing
        response = proceed() if text.after or not failing else None
        if response and kind == "sms-voice":
            self.unrecorded = True
        elif response and b'"reply#' in request.body and b'"Item"' in request.body:
            self.unrecorded = False
        if not failing:
            return response
        text.failed_unrecorded = self.unrecorded
        # The SDK would hide a 500 from storage by retrying. This has to reach our code.
        retried = kind in ("dynamodb", "s3", "sqs")
        return HttpResponse.json({"__type": "InjectedFault"}, 400 if retried else 500)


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
    faults = cycle(product(CALLS, (False, True)))
    for number in range(count):
        kind, after = next(faults)
        bodies = ["draw the trail", "which mile is this"]
        if kind not in ("s3", "lambda"):
            bodies += [BLISTER, BLISTER, EMERGENCY]
        body = f"{chance.choice(bodies)}, question {number}"
        sender = f"+1206555{number % senders:04}"
        yield Text(f"text-{number}", sender, body, kind, after, chance.randint(1, CALLS[kind]))


def measure(count, senders, seed=1):
    chance = random.Random(seed)
    texts = list(deal(count, senders, chance))
    run = Run(texts, chance)
    model = ScriptedClaude(otherwise=model_turn)
    with serving(lambda request: run.call("model", request, partial(model, request))) as url:
        settings = scripted_claude.environment(url) | {"POWERTOOLS_LOG_LEVEL": "CRITICAL"}
        with LocalStack(demo_scene(), settings) as stack:
            stack.router.invoke("refresh_feeds", {})
            stack.router.run = partial(run.run_function, stack)
            stack.aws.intercept = lambda call, proceed: run.call(
                call.service, call.request, proceed
            )
            for start in range(0, count, 2 * senders):  # so each sender has two texts waiting
                wave = texts[start : start + 2 * senders]
                late = [text for text in wave if chance.random() < DUPLICATED]
                for text in wave + late:
                    message = events.inbound_text(text.sender, text.body, text.id)
                    stack.aws.publish(stack.known["InboundTopic"], message)
                stack.aws.settle()
            dead = stack.aws.own_client("sqs").get_queue_attributes(
                QueueUrl=stack.known["DeadLetters"], AttributeNames=["ApproximateNumberOfMessages"]
            )
    doubled = [text for text in texts if len(set(text.replies)) < len(text.replies)]
    return Audit(
        texts=count,
        faults=Counter((text.kind, text.after) for text in texts if text.failed),
        unanswered=sum(not answered(text) for text in texts),
        out_of_order=sum(order != sorted(order) for order in run.order.values()),
        doubles_unrecorded=sum(text.failed_unrecorded for text in doubled),
        doubles_otherwise=sum(not text.failed_unrecorded for text in doubled),
        dead_letters=int(dead["Attributes"]["ApproximateNumberOfMessages"]),
    )


def answered(text):
    """With every numbered part, with no apology, and an emergency by `sms_inbound` too."""
    words = [
        one for function, one in text.replies if function == "converse" and isinstance(one, str)
    ]
    numbered = {found.groups() for one in words if (found := re.match(r"DEMO\W+(\d)/(\d)", one))}
    whole = all(len(numbered) == int(total) for _, total in numbered)
    urgent = EMERGENCY not in text.body or any(by == "sms_inbound" for by, _ in text.replies)
    return bool(words) and whole and urgent and not any(str(fixed.APOLOGY) in one for one in words)


def main():
    audit = measure(1000, 50)
    print(f"{audit.texts} texts from 50 senders, {audit.faults.total()} faults")
    for kind in CALLS:
        print(
            f"  {kind:10} {audit.faults[kind, False]:3} before, {audit.faults[kind, True]:3} after"
        )
    print(f"unanswered: {audit.unanswered}; dead letters: {audit.dead_letters}")
    print(f"senders answered out of order: {audit.out_of_order}")
    print(f"doubles from a fault between the carrier and our record: {audit.doubles_unrecorded}")
    print(f"other doubles: {audit.doubles_otherwise}")
    sys.exit(bool(audit.unanswered or audit.out_of_order or audit.doubles_otherwise))


if __name__ == "__main__":
    main()
