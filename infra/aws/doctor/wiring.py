"""Whether the deployed stack is whole, and whether the account has room for it."""

from collections.abc import Iterator, Mapping
from functools import partial

import httpx2

from infra.aws.deploy.account import Account, DeployedStack
from infra.aws.deploy.capacity import Shares, quota_for
from infra.aws.deploy.secrets import HASH_KEY, check_allowed_numbers, is_secret
from infra.aws.doctor.findings import Diagnosis, checking, failed, passed, warned
from infra.aws.doctor.number import DEPLOY, check_number
from infra.aws.template import functions

WEB_TIMEOUT_S = 20  # with a cold start
# CloudFormation does not put back what was changed behind its back.
DRIFT = "Detect drift on the stack in the CloudFormation console, and undo what it shows."


def check_stack(
    account: Account, stack: DeployedStack, secrets: Mapping[str, str]
) -> Iterator[Diagnosis]:
    """Everything that should hold as soon as a deploy ends."""
    checks = {
        "Functions": partial(_functions, account, stack),
        "Inbound path": partial(_inbound_path, account, stack),
        "Web pages": partial(_web, stack),
        "Link domain": partial(_link_domain, stack),
        "Secrets": partial(_secrets, secrets),
        "Number": partial(check_number, account, stack, secrets),
        "Concurrency": partial(_concurrency, account, stack),
        "Alarm email": partial(_alarm_email, account, stack),
    }
    for subject, check in checks.items():
        yield from checking(subject, check)


def check_alarms(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    alarms = account.every(
        "cloudwatch", "describe_alarms", "MetricAlarms", ActionPrefix=stack.outputs["AlarmTopic"]
    )
    raised = [alarm for alarm in alarms if alarm["StateValue"] == "ALARM"]
    for alarm in raised:
        name = alarm["AlarmName"].removeprefix(f"{stack.name}-")
        yield failed("Alarm", f"{alarm['AlarmDescription']}.", f"See {name} in docs/operations.md.")
    if not alarms:
        yield failed("Alarms", "The stack has none.", DRIFT)
    elif not raised:
        yield passed("Alarms", f"None of the {len(alarms)} is raised.")


def _functions(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    there = {one["FunctionName"] for one in account.every("lambda", "list_functions", "Functions")}
    if missing := [name for name in functions() if f"{stack.name}-{name}" not in there]:
        yield failed(
            "Functions", f"Missing: {', '.join(missing)}.", f"{DEPLOY} Failing that: {DRIFT}"
        )
    else:
        yield passed("Functions", f"All {len(functions())} are there.")


def _inbound_path(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    subscribers = _subscriptions(account, stack.outputs["InboundTopic"])
    readers = [name for name, function in functions().items() if function.queue_readers]
    if not any(one["Endpoint"].endswith(f":{stack.name}-sms_inbound") for one in subscribers):
        yield failed("Inbound path", "sms_inbound is not subscribed to the topic.", DRIFT)
    elif idle := [name for name in readers if not _reads_its_queue(account, stack, name)]:
        fix = "Enable the function's SQS trigger in the Lambda console."
        yield failed("Inbound path", f"Not reading its queue: {', '.join(idle)}.", fix)
    else:
        yield passed("Inbound path", "The topic reaches sms_inbound, and the queues are read.")


def _reads_its_queue(account: Account, stack: DeployedStack, function: str) -> bool:
    mappings = account.every(
        "lambda",
        "list_event_source_mappings",
        "EventSourceMappings",
        FunctionName=f"{stack.name}-{function}",
    )
    return any(one["State"] == "Enabled" for one in mappings)


def _web(stack: DeployedStack) -> Iterator[Diagnosis]:
    fix = f"Read the log group {stack.outputs['LogGroup']}."
    try:
        status = httpx2.get(stack.outputs["WebUrl"], timeout=WEB_TIMEOUT_S).status_code
    except httpx2.HTTPError as error:
        yield failed("Web pages", f"No answer ({type(error).__name__}).", "Check the network.")
        return
    if status == 403:
        fix = "Allow public function URLs in this account's policies, and deploy again."
    if status in (200, 404):  # the first release has no front page, and says so itself
        yield passed("Web pages", "The web function answers.")
    else:
        yield failed("Web pages", f"HTTP {status}, so map links will not open.", fix)


def _link_domain(stack: DeployedStack) -> Iterator[Diagnosis]:
    if not stack.parameters["LinkDomain"]:
        return
    try:
        terms = httpx2.get(f"{stack.site}terms", timeout=WEB_TIMEOUT_S).text
    except httpx2.HTTPError:
        terms = ""
    if stack.parameters["PhoneNumber"] in terms:
        yield passed("Link domain", f"{stack.site} reaches the stack.")
    else:
        fix = f"Forward it to {stack.outputs['WebUrl']}: see docs/registration.md."
        yield failed(
            "Link domain", f"{stack.site} does not reach the stack, so no link opens.", fix
        )


def _secrets(secrets: Mapping[str, str]) -> Iterator[Diagnosis]:
    check_allowed_numbers(secrets)
    if HASH_KEY not in secrets:
        fix = f"Run trailtext deploy, with the old key in {HASH_KEY} if you kept it."
        yield failed("Secrets", f"{HASH_KEY} is missing, so no text can be answered.", fix)
    elif strays := sorted(name for name in secrets if not is_secret(name)):
        fix = "Check the spelling against docs/operations.md."
        yield warned("Secrets", f"No function reads {', '.join(strays)}.", fix)
    else:
        yield passed("Secrets", f"{', '.join(sorted(secrets))}.")


def _concurrency(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    quota, shares = quota_for(account, stack.parameters), Shares.of(stack.parameters)
    wanted = int(stack.parameters["ConcurrentConversations"])
    fitting, detail = Shares.within(quota, wanted), f"The account has {quota}: {shares}."
    more = "In Service Quotas, raise Lambda's Concurrent executions, and run trailtext deploy."
    if quota < shares.least and not shares.reserved:
        fix = DEPLOY if fitting.least <= quota else more
        yield failed("Concurrency", f"{detail} Answers can crowd out an emergency text.", fix)
    elif fitting.texts < wanted or quota < fitting.at_the_busiest:
        yield warned("Concurrency", f"{detail} At the busiest, texts will wait.", more)
    elif shares != fitting:
        yield warned("Concurrency", f"{detail} It would suit {fitting}.", DEPLOY)
    else:
        yield passed("Concurrency", detail)


def _alarm_email(account: Account, stack: DeployedStack) -> Iterator[Diagnosis]:
    subscriptions = _subscriptions(account, stack.outputs["AlarmTopic"])
    if any(one["SubscriptionArn"].startswith("arn:") for one in subscriptions):
        yield passed("Alarm email", "Alarms reach someone.")
    elif subscriptions:
        fix = f"Open the link that AWS sent to {subscriptions[0]['Endpoint']}."
        yield warned("Alarm email", "The address is not confirmed.", fix)
    else:
        fix = "Run trailtext deploy --alarm-email ADDRESS."
        yield warned("Alarm email", "Alarms reach nobody.", fix)


def _subscriptions(account: Account, topic: str) -> list[dict[str, str]]:
    return account.every("sns", "list_subscriptions_by_topic", "Subscriptions", TopicArn=topic)
