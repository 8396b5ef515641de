from infra.local.server import serving
from infra.local.stack import HIKER
from tests.built.conftest import deploying
from tests.sms.test_twilio import TEXT, Twilio, post


def test_plain_sns_on_a_private_line_with_no_model_key(tmp_path):
    with deploying(tmp_path, {"TRAILTEXT_ALLOWED_NUMBERS": HIKER}, "sns") as deployed:
        assert "Text only" in deployed.stack.text("TEXT ONLY").replies[0]
        assert "private" in deployed.stack.text("PAIR 2ABCDEFG", "+12065550177").replies[0]
        assert deployed.did("converse", "sns:Publish")
        deployed.check()


def test_twilio(tmp_path):
    secrets = {"TRAILTEXT_TWILIO_ACCOUNT_SID": "AC1", "TRAILTEXT_TWILIO_AUTH_TOKEN": "token"}
    with (
        serving(twilio := Twilio()) as url,
        deploying(tmp_path, secrets, "twilio", TRAILTEXT_TWILIO_URL=url) as deployed,
    ):
        web = deployed.stack.web_url
        status = {"MessageSid": "SM1", "MessageStatus": "failed", "To": HIKER}
        assert post(f"{web}/twilio/sms", TEXT | {"Body": "TEXT ONLY"}).status_code == 200
        assert post(f"{web}/twilio/status?link=a", status).status_code == 204
        deployed.stack.aws.settle()
        assert len(twilio.messages) == 1  # and no link, as there is no such map
        deployed.check()
