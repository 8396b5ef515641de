import sys
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

import pytest

from infra.cli.main import main
from infra.local.server import HttpResponse, serving
from tests.infra.aws.account import NUMBER, FakeAccount

TWILIO = {"TRAILTEXT_TWILIO_ACCOUNT_SID": "AC123", "TRAILTEXT_TWILIO_AUTH_TOKEN": "twilio-secret"}
SUPPORT = "help@example.org"
SAM = """#!{python} -S
import json, os, sys
if sys.argv[1] == os.environ.get("SAM_FAILS_AT"):
    sys.exit(1)
with open({log!r}, "a") as log:
    print(json.dumps({{"argv": sys.argv[1:], "environment": dict(os.environ)}}), file=log)
"""


@dataclass
class Outside:
    """The stack's web address and Twilio's API. Any AWS call that got this far is a stray."""

    web_status: int = 404
    twilio_type: str = "Full"
    twilio_number: dict = field(
        default_factory=lambda: {
            "sid": "PN1",
            "phone_number": NUMBER,
            "sms_url": "https://demo.twilio.com/welcome/sms/reply",
        }
    )
    strays: list = field(default_factory=list)

    def __call__(self, request):
        if (request.method, request.path) == ("GET", "/"):
            return HttpResponse(self.web_status)
        if not request.path.startswith("/2010-04-01/"):
            self.strays.append(request)
            return HttpResponse(400)
        if (
            request.headers["authorization"]
            != "Basic " + b64encode(b"AC123:twilio-secret").decode()
        ):
            return HttpResponse.json({"code": 20003}, 401)
        match request.method, request.path.removeprefix("/2010-04-01/Accounts/AC123"):
            case "GET", ".json":
                return HttpResponse.json({"type": self.twilio_type, "status": "active"})
            case "GET", "/IncomingPhoneNumbers.json":
                owned = [self.twilio_number] * (request.query["PhoneNumber"] == NUMBER)
                return HttpResponse.json({"incoming_phone_numbers": owned})
            case "POST", "/IncomingPhoneNumbers/PN1.json":
                given = dict(parse_qsl(request.body.decode()))
                self.twilio_number["sms_url"] = given["SmsUrl"]
                self.twilio_number["sms_fallback_url"] = given.get("SmsFallbackUrl")
                return HttpResponse.json(self.twilio_number)
        return HttpResponse.json({"code": 20404}, 404)


@pytest.fixture
def outside():
    return Outside()


@pytest.fixture
def account(outside, tmp_path, monkeypatch):
    with serving(outside) as url:
        fake = FakeAccount(tmp_path / "sam.log", url)
        monkeypatch.setattr("infra.aws.deploy.account.Session", fake.session)
        for variable in ("AWS_ENDPOINT_URL", "TRAILTEXT_TWILIO_URL", "ANTHROPIC_BASE_URL"):
            monkeypatch.setenv(variable, url)
        yield fake
    assert outside.strays == []


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def trailtext(account, monkeypatch, capfd):
    """Always on the fake `account`."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["trailtext", *words])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture
def deploy(trailtext, account, tmp_path, monkeypatch):
    sam = tmp_path / "sam"
    sam.write_text(SAM.format(python=sys.executable, log=str(account.sam_log)))
    sam.chmod(0o755)

    def run(*words, number=NUMBER, support=SUPPORT, **environment):
        with monkeypatch.context() as shell:
            for name, value in environment.items():
                shell.setenv(name, value)
            named = ["--phone-number", number] if number else []
            named += ["--support", support] if number and support else []
            return trailtext("deploy", "--sam", str(sam), *named, *words)

    return run
