"""Whether the number's texts reach the stack, and whether it may answer them."""

from collections.abc import Iterator, Mapping

from botocore.exceptions import ClientError

from infra.aws.deploy.account import Account, DeployedStack
from infra.aws.deploy.numbers import MESSAGING, AwsNumber, TwilioNumber, find_number
from infra.aws.doctor.findings import Diagnosis, checking, failed, passed, warned
from trailtext.wording import fixed

DEPLOY = "Run trailtext deploy."
SUPPORT = "in an AWS Support case"
SANDBOX_SPEND_USD = 1
_SPEND_LIMITS = {
    "TEXT_MESSAGE_MONTHLY_SPEND_LIMIT": "SMS",
    "MEDIA_MESSAGE_MONTHLY_SPEND_LIMIT": "MMS",
}
_RATES = {"TOLL_FREE": 3, "TEN_DLC": 1, "LONG_CODE": 1}  # what AWS gives by default in the US


def check_number(
    account: Account, stack: DeployedStack, secrets: Mapping[str, str]
) -> Iterator[Diagnosis]:
    number = find_number(account, stack.parameters, secrets)
    phone = stack.parameters["PhoneNumber"]
    if isinstance(number, AwsNumber) and not number.active:
        fix = "Wait for its registration to be approved, then run trailtext deploy again."
        yield failed("Number", f"{phone} is {number.details['Status']}.", fix)
    elif number.destination != number.entrance(stack):
        fix = "Run trailtext deploy --take-over." if number.destination else DEPLOY
        yield failed("Number", f"Texts to {phone} do not reach the stack.", fix)
    else:
        yield passed("Number", f"Texts to {phone} go to the stack.")
    if isinstance(number, TwilioNumber):
        yield from _twilio(number)
        return
    yield from checking("Opt-outs", lambda: _keywords(number))
    yield from checking("Sending", lambda: _sending(number, stack))
    yield from checking("Sandbox", lambda: _sandbox(account, stack))
    yield from checking("Spend limit", lambda: _spend_limits(account, stack))


def _keywords(number: AwsNumber) -> Iterator[Diagnosis]:
    risk = 'AWS manages them, so it may swallow "Help, I\'m lost" or "End of the trail?"'
    if number.details["SelfManagedOptOutsEnabled"]:
        also = " The carriers also act on STOP, as the number is toll-free." * number.toll_free
        yield passed("Opt-outs", f"Self-managed.{also}")
    elif number.toll_free:
        yield warned("Opt-outs", risk, f"{DEPLOY} If AWS refuses, a 10DLC number avoids this.")
    else:
        yield failed("Opt-outs", risk, DEPLOY)
    if number.help_text() == str(fixed.HELP):
        yield passed("HELP text", "It says that the line is not rescue.")
    else:
        yield failed("HELP text", "It is not TrailText's, which points to SOS and 911.", DEPLOY)


def _sending(number: AwsNumber, stack: DeployedStack) -> Iterator[Diagnosis]:
    if stack.parameters["Carrier"] == "sns":
        yield _sharing(number)
    elif "MMS" in number.details["NumberCapabilities"]:
        yield passed("Pictures", "The number can send MMS.")
    else:
        fix = "For pictures, request a number with MMS."
        yield warned("Pictures", "The number cannot send MMS, so maps go as links.", fix)
    ours = int(stack.parameters["MessagesPerSecond"])
    usual = _RATES.get(number.details["NumberType"], ours)
    if ours <= usual:
        yield passed("Sending rate", f"{ours} a second, of the usual {usual} for such a number.")
    else:
        fix = f"Unless AWS has raised it, run trailtext deploy --set MessagesPerSecond={usual}."
        yield warned("Sending rate", f"{ours} a second, but such a number gets {usual}.", fix)


def _sharing(number: AwsNumber) -> Diagnosis:
    client, arn = number.account.client(MESSAGING), number.details["PhoneNumberArn"]
    try:
        policy = client.get_resource_policy(ResourceArn=arn).get("Policy", "")
    except ClientError as error:
        if error.response["Error"]["Code"] != "ResourceNotFoundException":
            raise
        policy = ""
    if "sns.amazonaws.com" in policy:
        return passed("Sharing", "The number's resource policy names SNS.")
    fix = "In the End User Messaging console, edit its resource policy to share it with Amazon SNS."
    return failed("Sharing", "SNS may not send from the number.", fix)


def _sandbox(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    if stack.parameters["Carrier"] == "sns":
        sandboxed = account.client("sns").get_sms_sandbox_account_status()["IsInSandbox"]
    else:
        attributes = account.every(MESSAGING, "describe_account_attributes", "AccountAttributes")
        tiers = [one["Value"].upper() for one in attributes if one["Name"] == "ACCOUNT_TIER"]
        sandboxed = tiers != ["PRODUCTION"]
    if sandboxed:
        fix = f"Ask for production access in {account.region} {SUPPORT}."
        yield failed("Sandbox", "Only verified numbers can get a reply.", fix)
    else:
        yield passed("Sandbox", "The account has production access.")


def _spend_limits(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    for limit in account.every(MESSAGING, "describe_spend_limits", "SpendLimits"):
        kind, usd = _SPEND_LIMITS.get(limit["Name"]), limit["EnforcedLimit"]
        if kind is None or (kind == "MMS" and stack.parameters["Carrier"] == "sns"):
            continue
        subject = f"{kind} spend limit"
        fix = f"Ask for more {SUPPORT}, then raise it in the End User Messaging console."
        if limit["MaxLimit"] > usd:
            fix = (
                f"Raise it in the End User Messaging console; up to ${limit['MaxLimit']} is yours."
            )
        if usd <= SANDBOX_SPEND_USD:
            verdict = failed if kind == "SMS" else warned
            yield verdict(subject, f"Sending stops at ${usd} a month.", fix)
        elif usd <= float(stack.parameters["MonthlySpendAlarmUsd"]):
            fix += " Or lower MonthlySpendAlarmUsd."
            yield warned(subject, f"Sending stops at ${usd} a month, before the spend alarm.", fix)
        else:
            yield passed(subject, f"${usd} a month.")


def _twilio(number: TwilioNumber) -> Iterator[Diagnosis]:
    account = number.account.call("GET", "")
    if account.get("type") == "Trial" or account.get("status") != "active":
        detail = f"It is a {account.get('type')} account, and {account.get('status')}."
        yield failed("Twilio account", detail, "Upgrade or reactivate it in Twilio's console.")
    else:
        yield passed("Twilio account", "Active, and not a trial.")
    yield warned(
        "Opt-outs",
        "Twilio answers HELP and STOP itself, and its settings cannot be read from here.",
        f"In the number's Messaging Service, under Opt-Out, make the HELP reply: {fixed.HELP}",
    )
