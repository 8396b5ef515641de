"""The event files, and what each should be answered with on the demo scene."""

import json

from infra.aws.template import functions
from infra.local.sam_local import EVENTS

SECRETS = {"TRAILTEXT_MCP_TOKEN": "example"}
MILE = '{"mile": 2402}'  # the model's part in ask_model.json


def event(name):
    return json.loads((EVENTS / f"{name}.json").read_text())


def succeeded(reply):
    return reply["result"]["status"] in ("ok", "queued")


ANSWERS = {
    "sms_inbound": lambda reply: reply == {},
    "sms_events": lambda reply: reply == {},
    "converse": lambda reply: reply == {"batchItemFailures": []},
    "web": lambda reply: reply["statusCode"] == 404 and "expired" in reply["body"],
    "refresh_feeds": lambda reply: {one["status"] for one in reply["feeds"].values()} == {"ok"},
    "check_watches": lambda reply: reply["due"] >= 0,
    "check_watch_batch": lambda reply: reply == {"batchItemFailures": []},
    "check_in": lambda reply: reply["result"]["status"] == "empty",
    "run_code": lambda reply: "Alder" in str(reply["result"]["value"]),
    "ask_model": lambda reply: reply["result"]["data"] == json.loads(MILE),
    "mcp_server": lambda reply: "generate_map" in reply["body"],
}


def wrong_answers(stack, before_each=lambda: None):
    """In the template's order, which makes a map before it is viewed."""
    wrong = {}
    for name in functions():
        before_each()
        reply = stack.router.invoke(name, event(name))
        if not ANSWERS.get(name, succeeded)(reply):
            wrong[name] = reply
    return wrong
