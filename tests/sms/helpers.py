import json
from datetime import timedelta
from types import SimpleNamespace

from infra.local import events
from infra.local.scripted_claude import ScriptedClaude, reply, say
from infra.local.server import HttpResponse
from infra.local.stack import HIKER
from trailtext.clock import real_now

INREACH = " inreachlink.com/gAb-12_cD  (47.4280, -121.4135)"
TRAIL_MAP = (
    ("retrieve_trail_layer", {"trailName": "PCT Washington Section J"}),
    ("generate_map", {"style": "plain"}),
)
ADVICE = [
    f"{word} is advice about blisters that fills well over half of one text message by itself."
    for word in ("Alpha", "Bravo", "Charlie", "Delta", "Echo")
]


def saying(text):
    """A model that has no plan for any text, and gives this answer from general knowledge."""
    return ScriptedClaude(otherwise=lambda request: reply() if request.get("tools") else say(text))


def mapping():
    """A model that draws the trail for every text."""
    return ScriptedClaude(otherwise=reply(*TRAIL_MAP))


def turns(model):
    """The first request for each text, without the calls for general questions."""
    return [request for request in model.requests if request.get("tools")]


def arrive(stack, body, message_id, sender=HIKER):
    """Publish a text without running anything yet."""
    stack.aws.publish(stack.known["InboundTopic"], events.inbound_text(sender, body, message_id))


def fail_calls(stack, matches, times=1000):
    left = [times]

    def intercept(call, proceed):
        if left[0] and matches(call):
            left[0] -= 1
            return HttpResponse.json({"__type": "InjectedFault"}, 400)
        return proceed()

    stack.aws.intercept = intercept


def take_down(stack, service, seconds):
    until = real_now() + timedelta(seconds=seconds)
    stack.aws.intercept = lambda call, proceed: (
        HttpResponse.json({"__type": "InternalServerError"}, 500)
        if call.service == service and real_now() < until
        else proceed()
    )


def take_carrier_down_for_long(stack, seconds):
    """Meanwhile the queues hand a message back only every five minutes, as when Lambda is busy."""
    take_down(stack, "sms-voice", seconds)
    ends_s = stack.time.time() + seconds
    stack.aws.time = SimpleNamespace(
        skip=lambda idle_s: stack.time.skip(max(idle_s, min(300, ends_s - stack.time.time())))
    )


def spoil(table, key):
    """As a later release might have written it."""
    item = {"pk": {"S": key.partition}, "sk": {"S": key.sort}, "body": {"S": '{"version": 2}'}}
    table.client.put_item(TableName=table.name, Item=item | {"expiresAt": {"N": "4000000000"}})


def remembered(stack):
    """The sort keys of the hiker's conversation."""
    partition = f"conversation#{stack.conversation_id()}"
    return {item["sk"]["S"] for item in items(stack) if item["pk"]["S"] == partition}


def dead_letters(stack):
    received = stack.aws.own_client("sqs").receive_message(QueueUrl=stack.known["DeadLetters"])
    return [json.loads(one["Body"]) for one in received.get("Messages", [])]


def items(stack):
    return stack.table.client.scan(TableName=stack.table.name)["Items"]


def texts_sent(stack):
    return [one.text for one in stack.carrier.sent if one.text]
