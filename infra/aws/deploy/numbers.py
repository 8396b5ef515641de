"""The phone number, at End User Messaging or at Twilio, and where it sends hikers' texts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx2
from botocore.exceptions import ClientError

from infra.aws.deploy.account import Account, Blocked, DeployedStack
from infra.aws.deploy.registration import names_a_contact, required_reply
from infra.aws.deploy.secrets import TWILIO_LOGIN
from trailtext.settings import Settings
from trailtext.sms.inbound.keywords import Keyword

MESSAGING = "pinpoint-sms-voice-v2"
TWILIO_TIMEOUT_S = 10
OPT_IN_WORDS = ("START", "UNSTOP")
# By default Twilio tries again only if it cannot connect, so a 429 or a 502 would lose the text.
TWILIO_RETRIES = "#rc=3&rp=all"
_TWILIO_DEMO = "https://demo.twilio.com/"  # where a new number's texts go


class TwilioSettings(Settings):
    twilio_url: str = "https://api.twilio.com"


class Answer(NamedTuple):
    """What AWS itself does about a keyword."""

    text: str
    action: str


@dataclass(frozen=True)
class AwsNumber:
    """It serves the `aws` and `sns` carriers alike."""

    account: Account
    details: Mapping[str, Any]

    @property
    def active(self) -> bool:
        return bool(self.details["Status"] == "ACTIVE")

    @property
    def toll_free(self) -> bool:
        return bool(self.details["NumberType"] == "TOLL_FREE")

    @property
    def destination(self) -> str | None:
        return self.details.get("TwoWayChannelArn") if self.details["TwoWayEnabled"] else None

    def entrance(self, stack: DeployedStack) -> str | None:
        return stack.outputs.get("InboundTopic")

    def keywords(self) -> dict[str, Answer]:
        keywords = self.account.every(
            MESSAGING,
            "describe_keywords",
            "Keywords",
            OriginationIdentity=self.details["PhoneNumberArn"],
        )
        return {
            one["Keyword"].upper(): Answer(one["KeywordMessage"], one["KeywordAction"])
            for one in keywords
        }

    def link(self, stack: DeployedStack, earlier: Mapping[str, str]) -> Iterator[str]:
        """`earlier` is the stack's parameters before this deploy."""
        if not self.active:
            yield f"Not linked: the number is {self.details['Status']}"
            return
        client, arn = self.account.client(MESSAGING), self.details["PhoneNumberArn"]
        held = self.keywords()
        help_text = held["HELP"].text if "HELP" in held else ""
        # No HELP reply is approved without a contact.
        if names_a_contact(help_text) and help_text != required_reply(Keyword.HELP, earlier):
            yield "HELP text kept: it names a contact, so it may be the one that was approved"
        else:
            self._put("HELP", required_reply(Keyword.HELP, stack.parameters), "AUTOMATIC_RESPONSE")
            yield "HELP text set"
        # Elsewhere they are not needed, and AWS would answer "Start of the trail?" itself.
        if self.toll_free:
            started = required_reply(Keyword.START, stack.parameters)
            for word in OPT_IN_WORDS:
                text = held[word].text if word in held else started
                is_ours = text == required_reply(Keyword.START, earlier)
                self._put(word, started if is_ours else text, "OPT_IN")
            yield f"{' and '.join(OPT_IN_WORDS)} undo a STOP"
        client.update_phone_number(
            PhoneNumberId=arn, TwoWayEnabled=True, TwoWayChannelArn=self.entrance(stack)
        )
        yield "Texts now go to the stack"
        # Last, so that there is never a moment at which nobody honours STOP.
        try:
            client.update_phone_number(PhoneNumberId=arn, SelfManagedOptOutsEnabled=True)
            yield "Opt-outs are self-managed"
        except ClientError as error:
            refused = error.response["Error"]["Code"] in (
                "ValidationException",
                "ConflictException",
            )
            if not (refused and self.toll_free):
                raise
            yield "Opt-outs stay with AWS, which will not hand over a toll-free number's"

    def _put(self, keyword: str, text: str, action: str) -> None:
        self.account.client(MESSAGING).put_keyword(
            OriginationIdentity=self.details["PhoneNumberArn"],
            Keyword=keyword,
            KeywordMessage=text,
            KeywordAction=action,
        )


@dataclass(frozen=True)
class TwilioAccount:
    sid: str
    token: str

    def __repr__(self) -> str:
        return "TwilioAccount()"

    def call(self, method: str, path: str, **given: Any) -> dict[str, Any]:
        root = TwilioSettings.from_environment().twilio_url
        url = f"{root}/2010-04-01/Accounts/{quote(self.sid, safe='')}{path}.json"
        login = (self.sid, self.token)
        try:
            response = httpx2.request(method, url, auth=login, timeout=TWILIO_TIMEOUT_S, **given)
            if response.is_success:
                return dict(response.json())
        except (httpx2.HTTPError, TypeError, ValueError) as error:
            what = f"Twilio gave no answer that can be read ({type(error).__name__})."
            raise Blocked(what, "Check the network.") from None
        what = f"Twilio refused the request (HTTP {response.status_code})."
        raise Blocked(what, f"Check {' and '.join(TWILIO_LOGIN)}.")


@dataclass(frozen=True)
class TwilioNumber:
    account: TwilioAccount
    details: Mapping[str, Any]

    @property
    def destination(self) -> str | None:
        """An application, if there is one, is used in place of the address."""
        address = self.details.get("sms_application_sid") or self.details.get("sms_url")
        if not address or address.startswith(_TWILIO_DEMO):
            return None
        return str(address).partition("#")[0]

    @property
    def retries(self) -> bool:
        return "rp=all" in (self.details.get("sms_url") or "").partition("#")[2]

    def entrance(self, stack: DeployedStack) -> str | None:
        return f"{stack.outputs['WebUrl']}twilio/sms" if "WebUrl" in stack.outputs else None

    def link(self, stack: DeployedStack, earlier: Mapping[str, str]) -> Iterator[str]:
        address = f"{self.entrance(stack)}{TWILIO_RETRIES}"
        webhook = {
            "SmsUrl": address,
            "SmsMethod": "POST",
            "SmsFallbackUrl": address,
            "SmsFallbackMethod": "POST",
            "SmsApplicationSid": "",
        }
        self.account.call("POST", f"/IncomingPhoneNumbers/{self.details['sid']}", data=webhook)
        yield "Texts now go to the stack"


Number = AwsNumber | TwilioNumber


def find_number(
    account: Account, parameters: Mapping[str, str], secrets: Mapping[str, str]
) -> Number:
    if parameters["Carrier"] == "twilio":
        return _at_twilio(parameters["PhoneNumber"], secrets)
    return _at_aws(account, parameters["PhoneNumber"])


def _at_aws(account: Account, number: str) -> AwsNumber:
    owned = account.every(MESSAGING, "describe_phone_numbers", "PhoneNumbers")
    details = next((one for one in owned if one["PhoneNumber"] == number), None)
    if details is None:
        raise Blocked(
            f"End User Messaging has no number {number} in {account.region}.",
            "Give the --region that has it, or request one: see docs/deploy.md.",
        )
    if pool := details.get("PoolId"):
        raise Blocked(
            f"{number} is in the pool {pool}, whose numbers share their two-way settings.",
            "Remove it from the pool.",
        )
    if "SMS" not in details["NumberCapabilities"]:
        raise Blocked(f"{number} cannot send SMS.", "Request a number with SMS and MMS.")
    return AwsNumber(account, details)


def _at_twilio(number: str, secrets: Mapping[str, str]) -> TwilioNumber:
    if missing := [name for name in TWILIO_LOGIN if name not in secrets]:
        fix = f"Set {' and '.join(missing)} in the environment, and run trailtext deploy."
        raise Blocked("Twilio's login is missing.", fix)
    account = TwilioAccount(*(secrets[name] for name in TWILIO_LOGIN))
    listed = account.call("GET", "/IncomingPhoneNumbers", params={"PhoneNumber": number})
    owned = listed.get("incoming_phone_numbers", [])
    details = next((one for one in owned if one["phone_number"] == number), None)
    if details is None:
        raise Blocked(f"The Twilio account has no number {number}.", "Check --phone-number.")
    return TwilioNumber(account, details)
