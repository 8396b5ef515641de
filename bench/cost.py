"""What 1,000 texts from hikers cost. Counts and sizes are measured; prices and times are given."""

import json
import os
from collections import Counter
from math import ceil
from typing import Any

from infra.evals.meter import Usage, cost_usd
from infra.local.aws import AwsCall, Proceed
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import BYTES_PER_TOKEN, ScriptedClaude, environment, say, use
from infra.local.server import HttpResponse, serving
from infra.local.stack import Exchange, LocalStack

TEXTS = {
    "Fires": "fires inreachlink.com/gAb-12_cD  (47.4280, -121.4135)",
    "Weather": "weather at 47.428,-121.4135",
    "Map": "Show me fires near PCT Washington section J",
}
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
# These cannot be measured without AWS and the model.
CONVERSE_S, OTHER_FUNCTION_S, FUNCTION_GB = 12, 1, 1769 / 1024
DELIVERY_EVENTS = 2  # for each message sent
OUTPUT_TOKENS = 300  # for each model call, thinking included


def main() -> None:
    model = ScriptedClaude()
    columns = {}
    with serving(model) as url, LocalStack(demo_scene(), environment(url)) as stack:
        for index, (kind, text) in enumerate(TEXTS.items()):
            warm_up, by_rules, by_model = (f"+120655501{index}{n}" for n in range(3))
            os.environ["TRAILTEXT_BRAIN"] = "rules"
            stack.text(text, warm_up)
            exchange, used = _measure(stack, text, by_rules)
            os.environ["TRAILTEXT_BRAIN"] = "claude"
            columns[kind] = _column(used, _requests(stack, model, exchange, by_model))
    print(f"{'':<38}", *(f"{kind:>9}" for kind in columns))
    for row in columns["Map"]:
        figures = (column[row] for column in columns.values())
        print(f"{row:<38}", *(f"{one:>9,.{2 if 'USD' in row else 0}f}" for one in figures))


def _measure(stack: LocalStack, text: str, sender: str) -> tuple[Exchange, Counter[str]]:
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
            return "DynamoDB read units", ceil(len(response.body) / 4096)
        case "dynamodb", _:
            return "DynamoDB write units", ceil(len(request.body) / 1024)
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


def _requests(stack: LocalStack, model: ScriptedClaude, like: Exchange, sender: str) -> list[Any]:
    """The two that are sent when the model makes the rule brain's calls in one response."""
    model.requests.clear()
    model.turns.append(use(*((step.name, step.arguments) for step in like.steps)))
    model.otherwise = say(" ".join(like.replies))
    stack.text(like.text, sender)
    return model.requests[:2]


def _column(used: Counter[str], requests: list[Any]) -> dict[str, float]:
    def tokens(value: Any) -> int:
        return len(json.dumps(value, separators=(",", ":"))) // BYTES_PER_TOKEN

    def model_usd(cached: int) -> float:
        name = requests[0]["model"]
        calls = [
            Usage(name, 0, first - cached, cached, OUTPUT_TOKENS),
            Usage(name, 0, second - first, first, OUTPUT_TOKENS),
        ]
        return 1000 * (cost_usd(calls) or float("nan"))

    first, second = map(tokens, requests)
    usd = {item: 1000 * used[item] * price for item, price in PRICES.items()}
    carriers = sum(usd[item] for item in ("SMS in", "SMS out", "MMS out"))
    return {
        **{item: used[item] for item in PRICES},
        "Input tokens, both model calls": first + second,
        "USD per 1,000: carriers": carriers,
        "USD per 1,000: the rest of AWS": sum(usd.values()) - carriers,
        "USD per 1,000: Claude, cold cache": model_usd(0),
        "USD per 1,000: Claude, warm cache": model_usd(
            tokens([requests[0]["tools"], requests[0]["system"]])
        ),
    }


if __name__ == "__main__":
    main()
