"""A whole store that an earlier release wrote is restored, and each conversation goes on.

`scripts/record_store.py` says what each sender had done. Wording may change, so only facts count.
"""

import json
import lzma
import re
import uuid
from base64 import b64decode
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from hashlib import sha256
from pathlib import Path

import httpx2
import pytest
from moto.kms.models import kms_backends

from infra.local.cloud import ACCOUNT, REGION
from infra.local.environment import borrowed_environment
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, environment, say
from infra.local.server import serving
from infra.local.stack import LocalStack
from trailtext.clock import real_now

pytestmark = pytest.mark.long

SAMPLES = sorted(Path(__file__).parent.glob("store-*.json.xz"))
STORAGE_PAGE = Path(__file__).parents[2] / "docs/storage.md"
LOOPBACK = re.compile(r"http://127\.0\.0\.1:\d+")
TEXT_SENT_AT = re.compile(r'("(?:at|Timestamp)": ?")[^"]+')
REAL_TIMES = re.compile(r'("(?:stale_at|first_at)": ?")[^"]+')
JPEG = b"\xff\xd8\xff"
NEWCOMER = "+12065550199"

# The start of each sort key, by partition. Every sample holds them all.
ITEMS = {
    "conversation#": "admitted conversation counter#layers last-map layer# made# map# map-answer# "
    "pairing part# queue# reply# route run# sender upload-link variables#conversation "
    "variables#watch-",
    "standing#": "opt-out reply# sending# spent#texts spent#tokens",
    "service": "spent#texts spent#tokens",
}
# And where they differ, by release.
OWN_ITEMS = {
    "2ea450a": {
        "conversation#": "reply#alert# reply#emergency# reply#link#",
        "standing#": "spent#keywords",
    },
    "8f1db37": {
        "standing#": "reply#emergency# reply#link# spent#alerts spent#notices tries#",
        "trip#": "follower# follows# last-seen may-follow paired-to report# share-code#",
    },
}
LEFT_FOR_MORE = {"2ea450a": "Dogwood", "8f1db37": "Hotspots 12mi from PCT mi 2463"}
# Each has its own pinned sample.
SINCE_THE_LAST_SAMPLE = ("network/", "notices/")
QUEUES = {"Queue", "WatchQueue", "DeadLetters", "FailedEvents"}


def release_of(path):
    return path.name.removeprefix("store-").removesuffix(".json.xz")


@cache
def load(path):
    return json.loads(lzma.decompress(path.read_bytes()))


class Restored:
    """A fresh stack that holds a sample, at the moment of its recording."""

    def __init__(self, stack, sample):
        self.stack, self.sample = stack, sample
        self.numbers, self.given = sample["numbers"], sample["given"]
        self.now = datetime.fromisoformat(sample["now"])
        self.upstreams_url = LOOPBACK.match(stack.overrides["TRAILTEXT_WEATHER_URL"])[0]
        stack.set_now(self.now)
        stack.upstreams.faults["hotspots"] = "http-500"  # as it had been for hours
        self._restore_keys()
        dynamodb, s3 = stack.aws.own_client("dynamodb"), stack.aws.own_client("s3")
        soon = rf"\g<1>{(real_now() + timedelta(minutes=5)).isoformat()}"
        for item in sample["items"]:
            moved = item | {"sk": {"S": self._rehashed(item["sk"]["S"])}}
            if "body" in item:  # a reply goes stale in real time, which has moved on
                moved["body"] = {"S": REAL_TIMES.sub(soon, item["body"]["S"])}
            dynamodb.put_item(TableName=stack.known["Table"], Item=moved)
        for key, stored in sample["objects"].items():
            s3.put_object(
                Bucket=stack.known["Bucket"],
                Key=self._rehashed(key),
                Body=b64decode(stored["body"]),
                ContentType=stored["type"],
                Metadata=stored["meta"],
            )

    def _restore_keys(self):
        kms, keys = self.stack.aws.own_client("kms"), kms_backends[ACCOUNT][REGION].keys
        for alias, recorded in self.sample["kmsKeys"].items():
            key = keys[kms.describe_key(KeyId=self.stack.known[alias])["KeyMetadata"]["KeyId"]]
            key.id, key.key_material = recorded["id"], bytes.fromhex(recorded["material"])
            keys[key.id] = key  # a sealed number names its key's id

    def _rehashed(self, key):
        """Some keys are the hash of an upstream's address, and its port is new."""
        for digest, text in self.sample["hashed"].items():
            now_text = LOOPBACK.sub(self.upstreams_url, text)
            key = key.replace(digest, sha256(now_text.encode()).hexdigest())
        return key

    def messages(self, queue):
        """A text is dated in real time, which has moved on since the recording."""
        now = rf"\g<1>{real_now().isoformat()}"
        return [
            one if queue == "WatchQueue" else one | {"body": TEXT_SENT_AT.sub(now, one["body"])}
            for one in self.sample["messages"]
            if one["queue"] == queue
        ]

    def deliver(self, queue, into=None):
        for message in self.messages(queue):
            self.stack.aws.own_client("sqs").send_message(
                QueueUrl=self.stack.known[into or queue],
                MessageBody=message["body"],
                MessageGroupId=message["group"],
                MessageDeduplicationId=uuid.uuid4().hex,
            )
        self.stack.aws.settle()

    def send(self, role, body):
        return self.stack.text(body, self.numbers.get(role, role))

    def text(self, role, body):
        return " ".join(self.send(role, body).replies)

    def texts_to(self, role, among=None):
        sent = self.stack.carrier.sent if among is None else among
        return [one.text for one in sent if one.text and one.to == self.numbers[role]]

    def code(self, code):
        (step,) = self.stack.call(("run_code", {"code": code}), sender=self.numbers["coder"])
        assert step.outcome.status == "ok", step.outcome.result
        return step.outcome.result["value"]

    def get(self, path):
        return httpx2.get(self.stack.web_url + path, timeout=60).raise_for_status()

    def recorded(self, role, sort):
        partition = f"conversation#{self.stack.conversation_id(self.numbers[role])}"
        return [
            json.loads(item["body"]["S"])
            for item in self.sample["items"]
            if item["pk"]["S"] == partition and item["sk"]["S"].startswith(sort)
        ]

    def tally(self, partition, sort):
        key = {"pk": {"S": partition}, "sk": {"S": sort}}
        got = self.stack.aws.own_client("dynamodb").get_item(
            TableName=self.stack.known["Table"], Key=key
        )
        return int(got["Item"]["tally"]["N"])


@contextmanager
def restored(path, scene):
    sample = load(path)
    with LocalStack(scene, {"TRAILTEXT_HASH_KEY": sample["hashKey"]}) as stack:
        yield Restored(stack, sample)
        if stack.router.crashes:
            raise stack.router.crashes[0]


def holds(text, *facts):
    return all(re.search(rf"(?<!\d){re.escape(fact)}(?!\d)", text) for fact in facts)


def names_watch(text, number):
    return re.search(rf"watch\W+{number}\b", text, re.IGNORECASE)


@pytest.fixture(scope="module", params=SAMPLES, ids=lambda path: path.name.partition(".json")[0])
def path(request):
    return request.param


@pytest.fixture(scope="class")
def old(path):
    """Every feed is down, so whatever is said of a fire comes from the stored snapshots."""
    with restored(path, demo_scene()) as store:
        feeds = ("perimeters", "incidents", "closures", "smoke", "trail")
        store.stack.upstreams.faults |= dict.fromkeys(feeds, "http-500")
        store.deliver("Queue")
        yield store


def documented(heading):
    """The keys in the first column of a section's table."""
    section = STORAGE_PAGE.read_text("utf-8").partition(f"## {heading}\n")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return {key for cell in cells for key in re.findall(r"`([^`]+)`", cell)}


def test_some_sample_holds_each_documented_kind_of_key():
    samples = [load(path) for path in SAMPLES]
    partitions = {item["pk"]["S"] for one in samples for item in one["items"]}
    keys = {key for one in samples for key in one["objects"]}
    kinds, folders = documented("Table"), documented("Bucket")
    assert "conversation#" in kinds
    assert "feeds/v1/" in folders
    assert any(one.startswith("conversation#") and one.endswith("-shared") for one in partitions)
    kinds.remove("-shared")  # the only one that is an ending
    assert [kind for kind in kinds if not any(one.startswith(kind) for one in partitions)] == []
    folders = {one for one in folders if not one.startswith(SINCE_THE_LAST_SAMPLE)}
    assert [folder for folder in folders if not any(folder in key for key in keys)] == []


def test_a_sample_holds_each_kind_of_item_and_message(path):
    sample = load(path)
    keys = [(item["pk"]["S"], item["sk"]["S"]) for item in sample["items"]]
    for partition, sorts in (*ITEMS.items(), *OWN_ITEMS[release_of(path)].items()):
        for sort in sorts.split():
            assert any(pk.startswith(partition) and sk.startswith(sort) for pk, sk in keys), sort
    assert {message["queue"] for message in sample["messages"]} == QUEUES


class TestConversations:
    def test_the_open_question_is_answered(self, old):
        assert holds(old.text("asked", "47.428,-121.4135"), "AQI", "166")

    def test_a_follow_up_keeps_the_topic_and_its_forecast_is_cached(self, old, monkeypatch):
        for feed in ("weather", "places"):
            monkeypatch.setitem(old.stack.upstreams.faults, feed, "http-500")
        assert holds(old.text("topic", "and tomorrow?"), "Stevens Pass", "76")

    def test_the_last_map_is_zoomed(self, old):
        before = old.get(old.given["map"] + ".jpg").content
        zoomed = old.send("map", "zoom in").jpeg
        assert zoomed.startswith(JPEG)
        assert zoomed != before
        link = [one for one in old.stack.carrier.sent if one.image][-1].context["link"]
        assert "Alder" in old.get(LOOPBACK.sub("", link) + ".geojson").text
        assert holds(old.get(LOOPBACK.sub("", link)).text, "Alder", "2408", "2411")

    def test_old_links_open(self, old):
        link = old.given["map"]
        assert holds(old.get(link).text, "Alder", "2408", "2411")
        features = old.get(f"{link}.geojson").json()["features"]
        assert any("Alder" in json.dumps(one["properties"]) and one["geometry"] for one in features)
        assert "Alder" in old.get(f"{link}.kml").text
        assert "Miles a day" in old.get(old.given["chart"]).text
        for picture in (link, old.given["chart"]):
            assert old.get(f"{picture}.jpg").content.startswith(JPEG)

    def test_more_gives_the_rest_and_settings_stand(self, old, path):
        more = old.send("more", "MORE")
        assert LEFT_FOR_MORE[release_of(path)] in " ".join(more.replies)
        assert max(map(len, more.replies)) <= 70
        again = old.send("more", "fires near Snoqualmie Pass")
        assert "Alder" in " ".join(again.replies)
        assert again.jpeg is None

    def test_a_split_text_is_joined(self, old):
        assert holds(old.text("split", "(2/2) 47.428,-121.4135"), "AQI", "166")

    def test_a_pairing_code_carries_the_position_over(self, old):
        old.text(NEWCOMER, f"PAIR {old.given['pairing']}")
        old.text(NEWCOMER, "TEXT ONLY")
        assert holds(old.text(NEWCOMER, "fires near me"), "Alder", "5.3")

    def test_an_inreach_still_gets_no_picture(self, old):
        exchange = old.send("inreach", "any fires near me now?")
        assert holds(" ".join(exchange.replies), "Alder", "5.3")
        assert exchange.jpeg is None

    def test_a_paired_number_is_still_let_in(self, old):
        with borrowed_environment({"TRAILTEXT_ALLOWED_NUMBERS": old.numbers["inreach"]}):
            assert holds(old.text("admitted", "air quality at 47.428,-121.4135"), "166")

    def test_the_route_and_its_upload_link_stand(self, old):
        old.text("route", "TEXT ONLY")
        assert holds(old.text("route", "fires along my route"), "Alder", "4", "5")
        assert holds(old.get(old.given["upload"]).text, "9.4")  # its length in miles

    def test_an_opted_out_number_hears_nothing(self, old):
        assert old.send("stopped", "air quality at 47.428,-121.4135").replies == []

    def test_the_days_counters_go_on(self, old):
        sort = f"spent#texts#{old.now:%Y-%m-%d}"
        (recorded,) = (
            int(item["tally"]["N"])
            for item in old.sample["items"]
            if (item["pk"]["S"], item["sk"]["S"]) == ("service", sort)
        )
        assert old.tally("service", sort) > recorded

    def test_code_reads_its_variables(self, old):
        assert old.code('[doubled(21), report["fires"][0]["name"]]') == [42, "Alder"]
        assert old.code('await sql("SELECT count(*) AS n FROM t", t=entries)') == [{"n": 5001}]
        for data in ("table", 'layer["layerId"]'):
            assert {"name": "Alder"} in old.code(f'await sql("SELECT name FROM t", t={data})')

    def test_claude_is_told_the_history_the_variables_and_the_catalogue(self, old):
        model = ScriptedClaude(otherwise=say("You are welcome."))
        servers = {"log": {"url": f"{old.upstreams_url}/mcp", "tools": ["entries"]}}  # no server
        with (
            serving(model) as url,
            borrowed_environment(environment(url) | {"TRAILTEXT_MCP_SERVERS": json.dumps(servers)}),
        ):
            old.text("coder", "what have you kept for me?")
        assert holds(json.dumps(model.requests[0]), "chart my miles", "doubled", "mcp_log_entries")

    def test_a_snapshot_keeps_its_caveat(self, old):
        (step,) = old.stack.call(("retrieve_smoke_layer", {"location": "47.428,-121.4135"}))
        assert step.outcome.result["featureCount"] == 3
        assert "yesterday" in json.dumps(step.outcome.result)

    def test_a_queued_text_is_answered(self, old):
        assert holds(" ".join(old.texts_to("queued")), "Alder", "2408", "2411")

    def test_an_unsent_reply_goes_out_and_takes_effect(self, old):
        (reply,) = old.recorded("unsent", "reply#")
        assert reply["effects"]
        assert old.texts_to("unsent") == reply["texts"]
        assert holds(old.text("unsent", "air quality there?"), "166")

    def test_a_half_sent_reply_is_finished(self, old):
        (reply,) = old.recorded("half_sent", "reply#")
        assert 0 < reply["sent"] < len(reply["texts"])
        assert old.texts_to("half_sent") == reply["texts"][reply["sent"] :]

    def test_texts_that_failed_can_be_replayed(self, old):
        for role in ("dead_letter", "failed_event"):
            old.text(role, "TEXT ONLY")
        for message in old.messages("FailedEvents"):
            old.stack.router.invoke("sms_inbound", json.loads(message["body"])["requestPayload"])
        old.deliver("DeadLetters", into="Queue")
        for role in ("dead_letter", "failed_event"):
            assert "Alder" in " ".join(old.texts_to(role))


@pytest.fixture(scope="class")
def watched(path, tmp_path_factory):
    """What was sent for the queued batches, and an hour on, when a new fire is near every watch."""
    scene, now = demo_scene(), datetime.fromisoformat(load(path)["now"])
    incidents = json.loads(scene.incidents.read_text("utf-8"))
    found_ms = round((now + timedelta(minutes=30)).timestamp() * 1000)
    elm = {
        "IncidentName": "Elm",
        "IrwinID": "{00000000-0000-0000-0000-000000000E17}",
        "UniqueFireIdentifier": "2026-DEMO-ELM",
        "FireDiscoveryDateTime": found_ms,
        "ModifiedOnDateTime_dt": found_ms,
    }
    like = incidents["features"][-1]
    spot = {"type": "Point", "coordinates": [-121.43, 47.48]}
    incidents["features"].append(like | {"geometry": spot, "properties": like["properties"] | elm})
    file = tmp_path_factory.mktemp("scene") / "incidents.json"
    file.write_text(json.dumps(incidents))
    with restored(path, scene.model_copy(update={"incidents": file})) as store:
        store.deliver("WatchQueue")
        store.first = list(store.stack.carrier.sent)
        store.deliver("Queue")
        store.stack.set_now(now + timedelta(hours=1))
        store.later = store.stack.run_schedules()
        yield store


class TestWatches:
    def test_the_unsent_alert_goes_out_once(self, watched):
        assert holds(" ".join(watched.texts_to("pct_watch", watched.first)), "Dogwood", "2451")
        assert "Dogwood" not in " ".join(watched.texts_to("pct_watch", watched.later))

    @pytest.mark.parametrize("role", ["spot_watch", "route_watch", "region_watch"])
    def test_no_fire_or_outage_is_told_twice(self, watched, role):
        assert watched.texts_to(role, watched.first) == []

    @pytest.mark.parametrize(
        "role", ["spot_watch", "pct_watch", "route_watch", "region_watch", "unsent"]
    )
    def test_a_fire_watch_tells_of_a_new_fire(self, watched, role):
        alert = " ".join(watched.texts_to(role, watched.later))
        assert "Elm" in alert
        assert "Alder" not in alert
        assert names_watch(alert, 1)

    def test_the_queued_forecast_is_sent_once(self, watched):
        assert holds(" ".join(watched.texts_to("weather_watch", watched.first)), "44")
        assert watched.texts_to("weather_watch", watched.later) == []

    def test_saved_code_runs_with_its_own_variables(self, watched):
        assert holds(" ".join(watched.texts_to("code_watch", watched.later)), "Birch", "43")

    @pytest.mark.parametrize(
        ("role", "place"),
        [
            ("spot_watch", "47.428"),
            ("pct_watch", "Section J"),
            ("route_watch", "route"),
            ("region_watch", "Washington"),
            ("weather_watch", "Stevens Pass"),
            ("code_watch", "47.25"),
        ],
    )
    def test_a_watch_is_listed(self, watched, role, place):
        listing = watched.text(role, "watches")
        assert place in listing
        assert names_watch(listing, 1)


@pytest.mark.parametrize("later", [one for one in SAMPLES if "follower" in load(one)["numbers"]])
def test_a_follower_still_follows_and_hears_of_a_missed_check_in(later):
    with restored(later, demo_scene()) as store:
        assert holds(store.get(store.given["report"]).text, "Sam", "2440")
        assert holds(store.text("follower", "WHERE"), "Sam", "2440")
        for hours in (12, 13):  # due, and then overdue
            store.stack.set_now(store.now + timedelta(hours=hours))
            sent = store.stack.run_schedules()
        assert holds(" ".join(store.texts_to("follower", sent)), "Sam missed", "2440")
