"""Records all that this release stores, on the demo: `python -m scripts.record_store RELEASE`.

`tests/formats/test_stored_release.py` restores each sample and carries its conversations on.
"""

import argparse
import hashlib
import json
import lzma
import os
import re
import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

import httpx2
from moto.kms.models import kms_backends

from infra.local import events
from infra.local.aws import AwsCall, Proceed
from infra.local.carrier import Rejection, Sent
from infra.local.cloud import ACCOUNT, REGION
from infra.local.environment import borrowed_environment
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, environment, reply
from infra.local.server import HttpRequest, HttpResponse, serving
from infra.local.stack import LocalStack
from trailtext.sms.inbound.tries import LONGEST_PAUSE_S

FOLDER = Path(__file__).parents[1] / "tests/formats"
QUEUES = ("Queue", "WatchQueue", "DeadLetters", "FailedEvents")
KEY_ALIASES = ("NumbersKeyAlias", "VariablesKeyAlias")
LOOPBACK = re.compile(r"http://127\.0\.0\.1:\d+")
CODE = r"\b\d[A-Z0-9]{7}\b"
OUTAGE = Rejection("InternalServerException")
TILES_KEPT = 1
QUIET = {"POWERTOOLS_LOG_LEVEL": "CRITICAL"}  # the failures are staged

ROLES = (
    *("asked", "topic", "map", "more", "split", "inreach", "admitted", "route", "stopped", "coder"),
    *("spot_watch", "pct_watch", "route_watch", "region_watch", "weather_watch", "code_watch"),
    *("queued", "unsent", "half_sent", "dead_letter", "failed_event", "emergency"),
    *("hiker", "follower"),
)
NUMBERS = {role: f"+1206555{100 + index:04}" for index, role in enumerate(ROLES)}

# It runs east, through the Alder Fire.
ROUTE = json.dumps({"type": "LineString", "coordinates": [[-121.4, 47.472], [-121.2, 47.472]]})

SAVED_CODE = """\
report = await hazards_near(location="47.428,-121.4135")
layer = await retrieve_wildfire_layer(location="PCT WA Section J")
table = await add_distance(layer["layerId"], "47.428,-121.4135")
entries = (await mcp_log_entries())["entries"]
def doubled(miles):
    return 2 * miles
await chart(["Fri", "Sat", "Sun"], [12, 17, 9], kind="bar", title="Miles a day")"""

WATCH_CODE = """\
runs = locals().get("runs", 40) + 1
report = await hazards_near(location="47.25,-121.66", radiusMiles=5)
f"{report['fires'][0]['name']} Fire is near camp. Check {runs}." """


class Recorder:
    def __init__(self, stack: LocalStack) -> None:
        self.stack = stack
        self.now = stack.scene.now
        self.given: dict[str, str] = {}  # what hikers were sent, and will use later
        self.messages: list[dict[str, str]] = []

    def record(self) -> None:
        self.set_watches()
        self.stack.run_schedules()
        self.stack.upstreams.faults["hotspots"] = "http-500"
        self.wait(hours=3.5)
        self.stack.run_schedules()  # the outage is told, and the code watch runs
        self.wait(hours=6.25)  # the Dogwood Fire has appeared
        self.leave_an_alert_unsent()
        self.converse()
        self.use_links_and_codes()
        self.share()
        self.run_code()
        self.leave_leases()
        self.leave_texts_unfinished()
        self.wait(hours=6.5)  # the weather watch is due
        self.stack.router.invoke("check_watches", {})
        self.hold_messages()

    def set_watches(self) -> None:
        self.upload_route("route_watch")
        self.text("route_watch", "watch my route for fires within 5 miles")
        self.text("spot_watch", "text me if a fire starts within 10 miles of 47.428,-121.4135")
        self.text("pct_watch", "text me if a fire starts within 10 mi of PCT WA section J")
        self.text("weather_watch", "weather for Stevens Pass every day at 9:25pm")
        region = {"kind": "fires", "location": "Washington", "radiusMiles": 1}
        self.stack.call(("set_watch", region), sender=NUMBERS["region_watch"])
        self.text("region_watch", "watches")
        code = {"kind": "code", "code": WATCH_CODE, "every": "hour", "location": "47.25,-121.66"}
        with claude(("set_watch", {**code, "title": "Camp check"})):
            self.text("code_watch", "tell me each hour what burns near camp")

    def leave_an_alert_unsent(self) -> None:
        def refuse_the_pct_watch(call: AwsCall, proceed: Proceed) -> HttpResponse:
            is_theirs = NUMBERS["pct_watch"].encode() in call.request.body
            return refusal() if call.service == "sms-voice" and is_theirs else proceed()

        with patch.object(self.stack.aws, "intercept", refuse_the_pct_watch):
            self.stack.run_schedules()

    def converse(self) -> None:
        self.text("asked", "air quality")
        self.text("topic", "weather at Stevens Pass")
        self.text("more", "SHORT")
        self.text("more", "TEXT ONLY")
        self.text("more", "fires near PCT WA section J")
        self.text("split", "(1/2) what is the air quality at")
        self.text("stopped", "STOP")
        self.text("emergency", "SOS broken leg at 47.428,-121.4135")
        # Its layer waits in the queue of a turn that never drew a map.
        wanted = {"location": "PCT WA Section J"}
        self.stack.call(("retrieve_closure_layer", wanted), sender=NUMBERS["map"])

    def use_links_and_codes(self) -> None:
        self.text("map", "map of fires near Snoqualmie Pass")
        picture = self.picture_to("map")
        self.given["map"] = found(r"/m/\w+", picture.context["link"])
        self.stack.aws.publish(self.stack.known["DeliveryTopic"], picture.delivery_event("BLOCKED"))
        self.given["upload"] = self.upload_route("route")
        tail = "inreachlink.com/gAbCdEf (47.4280, -121.4135) - Sam Hiker"
        self.text("inreach", f"fires near me {tail}")
        self.given["pairing"] = found(CODE, self.text("inreach", "PAIR"))
        with borrowed_environment({"TRAILTEXT_ALLOWED_NUMBERS": NUMBERS["inreach"]}):
            self.text("admitted", f"PAIR {self.given['pairing']}")

    def share(self) -> None:
        self.text("hiker", "I'm at PCT mile 2440 nobo")
        code = found(CODE, self.text("hiker", "SHARE as Sam"))
        self.text("follower", f"FOLLOW {code}")
        self.given["report"] = found(r"/f/\w+", self.text("follower", "WHERE"))
        self.text("hiker", "check in by 9am tomorrow")

    def run_code(self) -> None:
        with serving(mcp_server) as url:
            servers = json.dumps({"log": {"url": f"{url}/mcp", "tools": ["entries"]}})
            with (
                borrowed_environment({"TRAILTEXT_MCP_SERVERS": servers}),
                claude(("run_code", {"code": SAVED_CODE})),
            ):
                self.text("coder", "chart my miles")
        self.given["chart"] = found(r"/m/\w+", self.picture_to("coder").context["link"])

    def leave_leases(self) -> None:
        self.stack.upstreams.faults["osmTrails"] = "http-500"
        self.stack.call(("hazards_along_trail", {"trailName": "Snow Lake Trail"}))
        with self.failing("dynamodb", b"sending#", "DeleteItem"):
            self.text("stopped", "HELP")

    def leave_texts_unfinished(self) -> None:
        aws = self.stack.aws
        with self.failing("dynamodb", b'"sk": {"S": "conversation"}', "BatchGetItem"):
            self.text("dead_letter", "fires near Snoqualmie Pass")
        with self.failing("sqs", b"", "SendMessage"):
            self.text("failed_event", "fires near Snoqualmie Pass")
        self.hold_messages()

        self.queue("unsent", "text me if a fire starts within 10 miles of 47.428,-121.4135")
        with patch.dict(self.stack.carrier.rejections, SendTextMessage=[OUTAGE] * 9):
            aws.deliver_message()
        self.hold_messages()

        self.queue("half_sent", "weather at Stevens Pass")
        before = len(self.stack.carrier.sent)

        def fail_after_one_part(call: AwsCall, proceed: Proceed) -> HttpResponse:
            if len(self.stack.carrier.sent) > before:
                self.stack.carrier.rejections["SendTextMessage"] = [OUTAGE]
            return proceed()

        with patch.object(aws, "intercept", fail_after_one_part):
            aws.deliver_message()
        self.hold_messages()

        self.queue("queued", "fires near Snoqualmie Pass")

    def upload_route(self, role: str) -> str:
        path = found(r"/r/\w+", self.text(role, "ROUTE"))
        httpx2.post(self.stack.web_url + path, content=ROUTE, timeout=60).raise_for_status()
        return path

    def text(self, role: str, body: str) -> str:
        answer = " ".join(self.stack.text(body, NUMBERS[role]).replies)
        print(f"{role}> {body}\n  {answer}")
        return answer

    def picture_to(self, role: str) -> Sent:
        (picture,) = (
            one for one in self.stack.carrier.sent if one.image and one.to == NUMBERS[role]
        )
        return picture

    def queue(self, role: str, body: str) -> None:
        text = events.inbound_text(NUMBERS[role], body)
        self.stack.aws.publish(self.stack.known["InboundTopic"], text)
        self.stack.aws.deliver_notification()

    def wait(self, hours: float) -> None:
        """Until so long after the start."""
        self.now = self.stack.scene.now + timedelta(hours=hours)
        self.stack.set_now(self.now)

    @contextmanager
    def failing(self, service: str, holding: bytes, operation: str) -> Iterator[None]:
        def intercept(call: AwsCall, proceed: Proceed) -> HttpResponse:
            is_operation = call.request.headers.get("x-amz-target", "").endswith(f".{operation}")
            fails = call.service == service and is_operation and holding in call.request.body
            return refusal() if fails else proceed()

        with patch.object(self.stack.aws, "intercept", intercept):
            yield

    def hold_messages(self) -> None:
        """Out of their queues, where the next text would have them delivered."""
        sqs = self.stack.aws.own_client("sqs")
        self.stack.time.skip(LONGEST_PAUSE_S)  # one that failed is hidden until its next try
        for queue in QUEUES:
            url = self.stack.known[queue]
            while got := sqs.receive_message(QueueUrl=url, AttributeNames=["All"]).get("Messages"):
                group = got[0]["Attributes"].get("MessageGroupId", "")
                self.messages.append({"queue": queue, "group": group, "body": got[0]["Body"]})
                sqs.delete_message(QueueUrl=url, ReceiptHandle=got[0]["ReceiptHandle"])

    def sample(self, hashed: dict[str, str]) -> dict[str, Any]:
        items, objects = self.items(), self.objects(hashed)
        names = " ".join([*(item["sk"]["S"] for item in items), *objects])
        return {
            "now": self.now.isoformat(),
            "numbers": NUMBERS,
            "given": self.given,
            "hashKey": os.environ["TRAILTEXT_HASH_KEY"],
            "kmsKeys": {alias: self.key(alias) for alias in KEY_ALIASES},
            "hashed": {digest: text for digest, text in hashed.items() if digest in names},
            "items": items,
            "objects": objects,
            "messages": self.messages,
        }

    def items(self) -> list[dict[str, Any]]:
        scan = self.stack.aws.own_client("dynamodb").get_paginator("scan")
        return list(scan.paginate(TableName=self.stack.known["Table"]).search("Items"))

    def objects(self, hashed: dict[str, str]) -> dict[str, Any]:
        s3, bucket = self.stack.aws.own_client("s3"), self.stack.known["Bucket"]
        tiles = [digest for digest, text in hashed.items() if text.startswith("tile ")]
        objects = {}
        pages = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket)
        for key in pages.search("Contents[].Key"):
            if key.rpartition("/")[2] not in tiles[TILES_KEPT:]:
                got = s3.get_object(Bucket=bucket, Key=key)
                body = b64encode(got["Body"].read()).decode()
                objects[key] = {"body": body, "type": got["ContentType"], "meta": got["Metadata"]}
        return objects

    def key(self, alias: str) -> dict[str, str]:
        """moto made it for this run. No KMS call gives a key's material."""
        described = self.stack.aws.own_client("kms").describe_key(KeyId=self.stack.known[alias])
        key = kms_backends[ACCOUNT][REGION].keys[described["KeyMetadata"]["KeyId"]]
        return {"id": key.id, "material": key.key_material.hex()}


def found(pattern: str, text: str) -> str:
    if match := re.search(pattern, text):
        return match[0]
    raise LookupError(f"No {pattern} in: {text}")


def refusal() -> HttpResponse:
    """One that no client retries."""
    return HttpResponse.json({"__type": "AccessDeniedException", "Message": "Refused"}, 400)


@contextmanager
def claude(call: tuple[str, Any]) -> Iterator[None]:
    model = ScriptedClaude(reply(call))
    with serving(model) as url, borrowed_environment(environment(url)):
        yield


def mcp_server(request: HttpRequest) -> HttpResponse:
    """Its one tool gives too many rows for an invoke."""
    asked = json.loads(request.body or "{}")
    if "id" not in asked:
        return HttpResponse(202 if asked else 405)
    results = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "log", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "entries", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [], "structuredContent": {"entries": [{"mile": 1}] * 5001}},
    }
    result = results.get(asked["method"])
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "Unknown"}}
    return HttpResponse.json({"jsonrpc": "2.0", "id": asked["id"], **answer})


@contextmanager
def noting_hashes() -> Iterator[dict[str, str]]:
    """A cache key is the hash of a text that names a port. A restore must hash it again."""
    real, hashed = hashlib.sha256, {}

    def sha256(data: bytes = b"", **options: Any) -> Any:
        made = real(data, **options)
        if LOOPBACK.search(text := bytes(data).decode(errors="replace")):
            hashed[made.hexdigest()] = text
        return made

    with ExitStack() as patches:
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("sha256") is real:
                patches.enter_context(patch.object(module, "sha256", sha256))
        yield hashed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("release", help="its tag or short commit id")
    path = FOLDER / f"store-{parser.parse_args().release}.json.xz"
    if path.exists():
        parser.exit(1, f"{path.name} exists, and a sample is never replaced.\n")
    inherited = {name: None for name in os.environ if name.startswith(("ANTHROPIC_", "TRAILTEXT_"))}
    with (
        borrowed_environment(inherited | QUIET),
        noting_hashes() as hashed,
        LocalStack(demo_scene()) as stack,
    ):
        recorder = Recorder(stack)
        recorder.record()
        sample = recorder.sample(hashed)
    path.write_bytes(lzma.compress(json.dumps(sample, indent=1).encode()))
    print(f"{path.name}: {path.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
