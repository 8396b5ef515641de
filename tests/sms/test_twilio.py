import base64
import hashlib
import hmac
from datetime import timedelta
from urllib.parse import parse_qsl, unquote

import httpx2
import pytest

from infra.local.cloud import PHONE_NUMBER
from infra.local.server import HttpResponse, serving
from infra.local.stack import HIKER
from tests.sms.helpers import mapping

TEXT = {"MessageSid": "SM1", "From": HIKER, "To": PHONE_NUMBER, "Body": "draw it", "NewField": ""}


class Twilio:
    def __init__(self):
        self.messages = []
        self.refuse_media = False
        self.unsubscribed = set()

    def __call__(self, request):
        fields = dict(parse_qsl(request.body.decode()))
        if request.headers["authorization"] != "Basic " + base64.b64encode(b"AC1:token").decode():
            return HttpResponse.json({"code": 20003}, 401)
        if request.path != "/2010-04-01/Accounts/AC1/Messages.json":
            return HttpResponse.json({"code": 20404}, 404)
        if fields["To"] in self.unsubscribed:
            return HttpResponse.json({"code": 21610}, 400)
        media = fields.get("MediaUrl")
        usable = media.startswith("http") and not self.refuse_media if media else fields.get("Body")
        if not usable or fields["From"] != PHONE_NUMBER:
            return HttpResponse.json({"code": 21620}, 400)
        self.messages.append(fields)
        return HttpResponse.json({"sid": f"SM{len(self.messages)}"}, 201)


@pytest.fixture
def twilio(sms_stack):
    with serving(service := Twilio()) as url:
        secrets = {
            "twilio_account_sid": "AC1",
            "twilio_auth_token": "token",
            "twilio_shared_key": "shared",
        }
        service.stack = sms_stack(mapping(), carrier="twilio", twilio_url=url, **secrets)
        service.webhook = f"{service.stack.web_url}/twilio/sms"
        yield service


def post(url, fields, signed_fields=None, key=b"token", digest=hashlib.sha1, **headers):
    """The strictest guess: an escaped address is signed unescaped."""
    text = unquote(url) + "".join(
        name + value for name, value in sorted((signed_fields or fields).items())
    )
    signature = base64.b64encode(hmac.new(key, text.encode(), digest).digest())
    return httpx2.post(url, data=fields, headers={"X-Twilio-Signature": signature, **headers})


def test_a_text_is_acknowledged_at_once_and_answered_once(twilio):
    for _ in range(2):
        assert post(twilio.webhook, TEXT).text == "<Response/>"
    assert twilio.messages == []
    twilio.stack.aws.settle()
    text, picture = twilio.messages
    assert (text["To"], "PCT" in text["Body"]) == (HIKER, True)
    assert httpx2.get(picture["MediaUrl"]).headers["content-type"] == "image/jpeg"


def test_the_signature_covers_every_field(twilio):
    known = {name: value for name, value in TEXT.items() if name != "NewField"}
    assert post(twilio.webhook, TEXT, signed_fields=known).status_code == 403
    assert post(twilio.webhook, TEXT, key=b"wrong").status_code == 403
    assert httpx2.post(twilio.webhook, data=TEXT).status_code == 403
    twilio.stack.aws.settle()
    assert twilio.messages == []


def test_sha256_signatures_use_the_shared_key(twilio):
    header = {"X-Twilio-Webhooks-Signature-Settings": "algorithm=HMAC_SHA256"}
    assert post(twilio.webhook, TEXT, key=b"shared", digest=hashlib.sha256, **header).is_success


@pytest.mark.parametrize("at_once", [True, False])
def test_a_failed_mms_is_followed_by_the_link(twilio, at_once):
    twilio.refuse_media = at_once
    post(twilio.webhook, TEXT)
    twilio.stack.aws.settle()
    if not at_once:
        status = {
            "MessageSid": "SM2",
            "To": HIKER,
            "MessageStatus": "undelivered",
            "ErrorCode": "30034",
        }
        assert post(twilio.messages[-1]["StatusCallback"], status).status_code == 204
        twilio.stack.aws.settle()
    assert twilio.messages[-1]["Body"].startswith(f"Map: {twilio.stack.web_url}/m/")


def test_an_old_maps_failure_is_not_followed_by_its_link(twilio):
    post(twilio.webhook, TEXT)
    twilio.stack.aws.settle()
    twilio.stack.set_now(twilio.stack.scene.now + timedelta(hours=2))
    status = {"MessageSid": "SM2", "To": HIKER, "MessageStatus": "undelivered"}
    assert post(twilio.messages[-1]["StatusCallback"], status).status_code == 204
    twilio.stack.aws.settle()
    assert len(twilio.messages) == 2


def test_twilios_own_stop_raises_no_alarm_and_its_yes_opts_back_in(twilio, monkeypatch):
    counted = []
    monkeypatch.setattr("functions._sms.count", lambda metric, *_, **__: counted.append(metric))

    def text(body, sid):
        before = len(twilio.messages)
        post(twilio.webhook, TEXT | {"Body": body, "MessageSid": sid})
        twilio.stack.aws.settle()
        return " ".join(one.get("Body", "") for one in twilio.messages[before:])

    twilio.unsubscribed.add(HIKER)
    assert text("STOP", "SM1") == ""
    assert "TextsRefused" not in counted
    assert text("I broke my leg", "SM2") == ""
    assert "TextsRefused" in counted  # an emergency reply that cannot go is worth an alarm

    twilio.unsubscribed.clear()
    assert "opted in" in text("Yes", "SM3")
    assert "opted in" not in text("yes", "SM4")


def test_elsewhere_yes_does_not_undo_a_stop(demo):
    demo.text("STOP")
    assert demo.text("yes").replies == []


def test_the_webhook_is_closed_without_a_token(demo):
    assert post(f"{demo.web_url}/twilio/sms", TEXT, key=b"").status_code == 404
