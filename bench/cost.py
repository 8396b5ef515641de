"""What 1,000 texts from hikers cost. Counts and sizes are measured; prices and times are given."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from itertools import count
from math import ceil
from statistics import mean
from typing import Any, NamedTuple

from bench._in_a_row import DEMANDING, INREACH, ORDINARY, TARGET_TEXTS, replies_to
from infra.evals.meter import Usage, cost_usd
from infra.local.aws import AwsCall, Proceed
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import (
    BYTES_PER_TOKEN,
    ScriptedClaude,
    Turn,
    environment,
    reply,
    say,
    use,
)
from infra.local.server import HttpResponse, serving
from infra.local.stack import LocalStack, RoundTrip


class CostedText(NamedTuple):
    text: str
    calls: list[tuple[str, Any]]  # those that the system prompt asks the model for
    plan: dict[str, Any]


SECTION_J = "PCT Washington Section J"
MIX = {
    "Fires": CostedText(
        f"fires{INREACH}", [("hazards_near", {"location": "me"})], {"asked": ["fires"]}
    ),
    "Weather": CostedText(
        "weather at 47.428,-121.4135",
        [("get_weather", {"location": "47.428,-121.4135"})],
        {"asked": ["weather"]},
    ),
    "Map": CostedText(
        "Show me fires near PCT Washington section J",
        [
            ("hazards_along_trail", {"trailName": SECTION_J}),
            ("retrieve_wildfire_layer", {"location": SECTION_J}),
            ("retrieve_closure_layer", {"location": SECTION_J}),
            ("retrieve_trail_layer", {"trailName": SECTION_J}),
            ("generate_map", {}),
        ],
        {"asked": ["fires"]},
    ),
}
GENERAL = CostedText("how do I treat a blister", [], {"general": "how do I treat a blister"})
ADVICE = "Wash it, leave the skin on, and cover it with a padded dressing. Change that daily."
# USD for one, at list prices in us-east-1. docs/costs.md says which are verified.
PRICES = {
    "SMS in": 0.0075,
    "SMS out": 0.0083,
    "MMS out": 0.03,
    "Lambda invocations": 0.20e-6,
    "Lambda GB-seconds": 0.0000166667,
    "DynamoDB write units": 0.625e-6,
    "DynamoDB read units": 0.125e-6,
    "S3 writes and lists": 5e-6,
    "S3 reads": 0.4e-6,
    "SQS and SNS requests": 0.5e-6,
}
READ_UNIT_BYTES, WRITE_UNIT_BYTES = 4096, 1024
CARRIERS = ("SMS in", "SMS out", "MMS out")
# These cannot be measured without AWS and the model.
CONVERSE_S, OTHER_FUNCTION_S, FUNCTION_GB = 12, 1, 1769 / 1024
DELIVERY_EVENTS = 2  # for each message sent
OUTPUT_TOKENS = 300  # for each model call, thinking included


_senders = (f"+1206555{line:04}" for line in count(100))


def main() -> None:
    model = ScriptedClaude()
    with serving(model) as url, LocalStack(demo_scene(), environment(url)) as stack:
        columns = {kind: _column(stack, model, one) for kind, one in MIX.items()}
        columns["Mean"] = {
            row: mean(one[row] for one in columns.values()) for row in columns["Map"]
        }
        columns["General"] = _column(stack, model, GENERAL)
        os.environ["TRAILTEXT_BRAIN"] = "rules"
        ordinary, demanding = (
            mean(map(len, replies_to(stack, ten, next(_senders)))) for ten in (ORDINARY, DEMANDING)
        )
    print(f"{'For one text, with Claude':<42}", *(f"{kind:>9}" for kind in columns))
    for row in columns["Map"]:
        figures = (column[row] for column in columns.values())
        print(f"{row:<42}", *(f"{one:>9,.{2 if 'USD' in row else 1}f}" for one in figures))
    print("\nTexts sent for each of ten questions in a row from one inReach, by the rule brain")
    verdict = "met" if ordinary <= TARGET_TEXTS else "MISSED"
    print(f"  ordinary: {ordinary:.1f}; target {TARGET_TEXTS}: {verdict}")
    print(f"  demanding: {demanding:.1f}")


def _column(stack: LocalStack, model: ScriptedClaude, question: CostedText) -> dict[str, float]:
    """Each text comes from a new sender, who has been told nothing yet."""

    def by_claude(*turns: Turn) -> tuple[Counter[str], list[Any]]:
        model.requests.clear()
        model.turns.extend([*turns, *([say(ADVICE)] if "general" in question.plan else [])])
        exchange, used = _measure(stack, question.text, next(_senders))
        if exchange.brain != "claude" or model.turns or model.rejections:
            raise SystemExit(f"The model's script was not followed: {exchange.replies}")
        return used, list(model.requests)

    os.environ["TRAILTEXT_BRAIN"] = "rules"
    stack.text(question.text, next(_senders))  # warms the caches
    _, by_rules = _measure(stack, question.text, next(_senders))
    os.environ["TRAILTEXT_BRAIN"] = "claude"
    used, requests = by_claude(reply(*question.calls, **question.plan))
    reading_first = requests
    if question.calls:
        _, reading_first = by_claude(use(*question.calls), reply(**question.plan))
    carriers = _usd(used, CARRIERS)
    return {
        **{item: used[item] for item in PRICES},
        "Model calls": len(requests),
        "Input tokens": sum(map(_tokens, requests)),
        "USD per 1,000: carriers": carriers,
        "USD per 1,000: the rest of AWS": _usd(used, PRICES) - carriers,
        "USD per 1,000: Claude, warm cache": _model_usd(requests, is_warm=True),
        "USD per 1,000: Claude, cold cache": _model_usd(requests, is_warm=False),
        "USD per 1,000: added by a second round": (
            _model_usd(reading_first, is_warm=True) - _model_usd(requests, is_warm=True)
        ),
        "USD per 1,000: in all, by the rule brain": _usd(by_rules, PRICES),
    }


def _measure(stack: LocalStack, text: str, sender: str) -> tuple[RoundTrip, Counter[str]]:
    billed: list[tuple[str, int]] = []

    def watch(call: AwsCall, proceed: Proceed) -> HttpResponse:
        response = proceed()
        billed.append(_billed(call, response))
        return response

    usual, stack.aws.intercept = stack.aws.intercept, watch
    exchange = stack.text(text, sender)
    stack.aws.intercept = usual
    used = Counter({"SMS in": 1})
    for item, units in billed:
        used[item] += units
    # AWS's own part: the topics and the queue call sms_inbound, converse and sms_events.
    events = DELIVERY_EVENTS * (used["SMS out"] + used["MMS out"])
    used.update({"Lambda invocations": 2 + events, "SQS and SNS requests": 3 + events})
    seconds = CONVERSE_S + (used["Lambda invocations"] - 1) * OTHER_FUNCTION_S
    used["Lambda GB-seconds"] = ceil(seconds * FUNCTION_GB)
    return exchange, used


def _billed(call: AwsCall, response: HttpResponse) -> tuple[str, int]:
    """An item's size is taken to be its JSON's, which is a little more."""
    request = call.request
    match call.service, request.headers.get("x-amz-target", "").rpartition(".")[2]:
        case "dynamodb", "GetItem" | "Query":
            return "DynamoDB read units", ceil(len(response.body) / READ_UNIT_BYTES)
        case "dynamodb", "BatchGetItem":  # a key with no item costs a unit too
            [asked] = json.loads(request.body)["RequestItems"].values()
            [items] = json.loads(response.body)["Responses"].values()
            missing = len(asked["Keys"]) - len(items)
            return "DynamoDB read units", missing + _units(items, READ_UNIT_BYTES)
        case "dynamodb", "BatchWriteItem":
            [writes] = json.loads(request.body)["RequestItems"].values()
            return "DynamoDB write units", _units(writes, WRITE_UNIT_BYTES)
        case "dynamodb", _:
            return "DynamoDB write units", ceil(len(request.body) / WRITE_UNIT_BYTES)
        case "s3", _:
            dear = request.method == "PUT" or "list-type" in request.query
            return "S3 writes and lists" if dear else "S3 reads", 1
        case "sms-voice", operation:
            return "MMS out" if operation == "SendMediaMessage" else "SMS out", 1
        case "lambda", _:
            return "Lambda invocations", 1
        case "sqs" | "sns", _:
            return "SQS and SNS requests", 1
    raise LookupError(f"{call.service} has no price here")


def _units(items: Iterable[Any], unit_bytes: int) -> int:
    """Each item of a batch is rounded up by itself."""
    return sum(ceil(len(json.dumps(item)) / unit_bytes) for item in items)


def _usd(used: Counter[str], items: Iterable[str]) -> float:
    return sum(1000 * used[item] * PRICES[item] for item in items)


def _model_usd(requests: list[Any], is_warm: bool) -> float:
    """A warm cache holds the prompt and tools. A second round reads the first from the cache."""
    first = requests[0]
    cached = _tokens([first["tools"], first["system"]]) if is_warm else 0
    calls = []
    for request in requests:
        size = _tokens(request)
        read = cached if request["system"] == first["system"] else 0
        calls.append(Usage(request["model"], 0, size - read, read, OUTPUT_TOKENS))
        cached = size
    return 1000 * (cost_usd(calls) or float("nan"))


def _tokens(value: Any) -> int:
    return int(len(json.dumps(value, separators=(",", ":"))) / BYTES_PER_TOKEN)


if __name__ == "__main__":
    main()
