"""Whether the number's texts reach the stack, and whether it may answer them."""

from collections.abc import Iterator, Mapping

from botocore.exceptions import ClientError

from infra.aws.deploy.account import Account, DeployedStack
from infra.aws.deploy.invoking import invoke
from infra.aws.deploy.numbers import MESSAGING, OPT_IN_WORDS, AwsNumber, TwilioNumber, find_number
from infra.aws.deploy.registration import names_a_contact, required_reply, support_fault
from infra.aws.doctor.findings import Diagnosis, checking, failed, passed, warned
from trailtext.sms.inbound.keywords import Keyword

DEPLOY = "Run trailtext deploy."
SANDBOX_SPEND_USD = 1
SIMULATOR = "+14254147755"  # AWS's own stand-in for a US phone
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
    if fault := support_fault(stack.parameters):
        yield warned("Registration", fault, "Run trailtext deploy --brand NAME --support ADDRESS.")
    if isinstance(number, TwilioNumber):
        yield from _twilio(number, stack)
        return
    yield from checking("Opt-outs", lambda: _keywords(number, stack))
    if number.active and stack.parameters["Carrier"] == "aws":  # no other has a dry run
        yield from checking("Dry-run text", lambda: _dry_run(account, stack))
    yield from checking("Sending", lambda: _sending(number, stack))
    yield from checking("Sandbox", lambda: _sandbox(account, stack))
    yield from checking("Spend limit", lambda: _spend_limits(account, stack))


def _keywords(number: AwsNumber, stack: DeployedStack) -> Iterator[Diagnosis]:
    risk = 'AWS manages them, so it may swallow "Help, I\'m lost" or "End of the trail?"'
    if number.details["SelfManagedOptOutsEnabled"]:
        also = " The carriers also act on STOP, as the number is toll-free." * number.toll_free
        yield passed("Opt-outs", f"Self-managed.{also}")
    elif number.toll_free:
        yield warned("Opt-outs", risk, f"{DEPLOY} If AWS refuses, a 10DLC number avoids this.")
    else:
        yield failed("Opt-outs", risk, DEPLOY)
    held = number.keywords()
    if number.toll_free:
        if all(word in held and held[word].action == "OPT_IN" for word in OPT_IN_WORDS):
            yield passed("Opting back in", "START and UNSTOP undo a STOP.")
        else:
            yield failed(
                "Opting back in", "START and UNSTOP are not set: STOP is for ever.", DEPLOY
            )
    yield _help(held["HELP"].text if "HELP" in held else "", stack)


def _help(text: str, stack: DeployedStack) -> Diagnosis:
    ours = required_reply(Keyword.HELP, stack.parameters)
    if text == ours:
        return passed("HELP text", "It says that the line is not rescue.")
    if not names_a_contact(text):
        return failed("HELP text", "It is not TrailText's, which points to SOS and 911.", DEPLOY)
    if "911" in text:
        return passed("HELP text", "It is your own, with a contact and 911.")
    fix = f"Have the registration and the number's HELP keyword say: {ours}"
    return warned("HELP text", "It is your own, and does not point to 911.", fix)


def _dry_run(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    """From inside the stack, since the operator's own credentials would prove nothing."""
    match invoke(account, stack, "sms_events", {"dryRunTo": SIMULATOR}):
        case {"refusal": None}:
            yield passed("Dry-run text", "AWS would take a text from the stack's own role.")
        case {"refusal": cause}:
            fix = "For AccessDenied, see the template's SendTexts policy and the account's own."
            yield failed("Dry-run text", f"AWS would refuse the stack's texts ({cause}).", fix)
        case _:
            yield warned("Dry-run text", "The deployed release cannot try one.", DEPLOY)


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
        fix = f"Ask for production access in {account.region} in an AWS Support case."
        yield failed("Sandbox", "Only verified numbers can get a reply.", fix)
    else:
        yield passed("Sandbox", "The account has production access.")


def _spend_limits(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    for limit in account.every(MESSAGING, "describe_spend_limits", "SpendLimits"):
        kind, usd = _SPEND_LIMITS.get(limit["Name"]), limit["EnforcedLimit"]
        if kind is None or (kind == "MMS" and stack.parameters["Carrier"] == "sns"):
            continue
        subject = f"{kind} spend limit"
        fix = "Ask for more in Service Quotas, under AWS End User Messaging."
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


def _twilio(number: TwilioNumber, stack: DeployedStack) -> Iterator[Diagnosis]:
    if number.destination == number.entrance(stack) and not number.retries:
        yield warned("Webhook", "Twilio will lose a text that the stack is too busy for.", DEPLOY)
    account = number.account.call("GET", "")
    if account.get("type") == "Trial" or account.get("status") != "active":
        detail = f"It is a {account.get('type')} account, and {account.get('status')}."
        yield failed("Twilio account", detail, "Upgrade or reactivate it in Twilio's console.")
    else:
        yield passed("Twilio account", "Active, and not a trial.")
    yield warned(
        "Opt-outs",
        "Twilio answers HELP and STOP itself, and its settings cannot be read from here.",
        "In the number's Messaging Service, under Opt-Out, make the HELP reply: "
        + required_reply(Keyword.HELP, stack.parameters),
    )
