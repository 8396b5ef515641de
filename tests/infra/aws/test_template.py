import ast
import json
import re
from graphlib import TopologicalSorter

import pytest

from infra.aws.build import own_files
from infra.aws.template import functions, resolve, resources, template
from infra.local.cloud import arn, name_resources
from tests.infra.aws.audit import bedrock_accesses
from tests.infra.aws.permissions import Access, allows, listed, statements
from trailtext.settings import Settings
from trailtext.storage import SHORT_LIFE, SHORT_LIVED
from trailtext.tools.code import CALLABLE_FROM_CODE
from trailtext.tools.registry import TOOLS
from trailtext.tools.searches import SEARCHES

KNOWN = name_resources("https://example.com")
CARRIERS = template()["Parameters"]["Carrier"]["AllowedValues"]


def granted(name, **parameters):
    return statements(functions()[name], KNOWN | parameters)


def holders(access, **parameters):
    return {name for name in functions() if allows(granted(name, **parameters), access)}


def invoked_by(name):
    return {
        other.name
        for other in functions().values()
        if allows(granted(name), Access("lambda:InvokeFunction", KNOWN[f"{other.logical_id}.Arn"]))
    }


def secret(name):
    return Access("ssm:GetParameters", arn("ssm", f"parameter/{KNOWN['AWS::StackName']}/{name}"))


@pytest.mark.parametrize("carrier", CARRIERS)
def test_run_code_can_read_no_secret_and_send_no_text(carrier):
    actions = {a for one in granted("run_code", Carrier=carrier) for a in listed(one["Action"])}
    assert {action.partition(":")[0] for action in actions} == {"dynamodb", "kms", "lambda", "s3"}
    assert invoked_by("run_code") == {*CALLABLE_FROM_CODE, "ask_model", "mcp_client"}


@pytest.mark.parametrize("partition", ["standing#a", "watches#0", "pairing#a", "service", "pace"])
def test_run_code_cannot_reach_opt_outs_watches_or_budgets(partition):
    batches = ("BatchGetItem", "BatchWriteItem")
    for action in ("GetItem", "Query", "PutItem", "UpdateItem", "DeleteItem", *batches):
        access = Access(f"dynamodb:{action}", KNOWN["Table.Arn"], (partition,))
        assert "run_code" not in holders(access)


def test_run_code_can_read_a_feed_but_not_change_it_or_hold_its_lease():
    snapshot = f"{KNOWN['Bucket.Arn']}/feeds/v1/perimeters"
    assert "run_code" in holders(Access("s3:GetObject", snapshot))
    for access in (
        Access("s3:PutObject", snapshot),
        Access("s3:DeleteObject", snapshot),
        Access("s3:PutObject", f"{KNOWN['Bucket.Arn']}/cache/v1/a-forecast"),
        Access("dynamodb:PutItem", KNOWN["Table.Arn"], ("feed#perimeters",)),
    ):
        assert "run_code" not in holders(access)


def test_the_keys_that_matter_most_have_the_fewest_readers():
    assert holders(secret("ANTHROPIC_API_KEY")) == {"converse", "ask_model"}
    assert holders(secret("TRAILTEXT_HASH_KEY")) == {"sms_inbound", "sms_events"}
    assert holders(secret("TRAILTEXT_MCP_TOKEN")) == {"mcp_server"}
    assert holders(Access("kms:Decrypt", KNOWN["NumbersKey.Arn"])) == {"check_watch_batch"}


@pytest.mark.parametrize("geography", ["us", "eu", "global"])
def test_bedrock_takes_the_keys_place_and_only_for_claude(geography):
    callers = {"converse", "ask_model"}
    for access in bedrock_accesses(f"{geography}.anthropic.claude-sonnet-5-6"):
        assert (holders(access), holders(access, Bedrock=geography)) == (set(), callers)
    for access in bedrock_accesses(f"{geography}.amazon.nova-pro-v1:0"):
        assert holders(access, Bedrock=geography) == set()
    assert holders(secret("ANTHROPIC_API_KEY"), Bedrock=geography) == set()
    for name in callers:
        variables = resolve(functions()[name].variables, KNOWN | {"Bedrock": geography})
        assert variables["TRAILTEXT_BEDROCK"] == geography


def test_only_the_chosen_carrier_can_be_used():
    ways = {
        "aws": Access("sms-voice:SendTextMessage", arn("sms-voice", "phone-number/phone-0")),
        "sns": Access("sns:Publish", "+12065550123"),
        "twilio": secret("TRAILTEXT_TWILIO_ACCOUNT_SID"),
    }
    senders = {"sms_inbound", "sms_events", "converse", "check_watch_batch"}
    for carrier in CARRIERS:
        for way, access in ways.items():
            assert holders(access, Carrier=carrier) == (senders if way == carrier else set())


def test_a_send_is_allowed_on_all_that_it_touches():
    protection = arn("sms-voice", "protect-configuration/protect-0")
    for action in ("sms-voice:SendTextMessage", "sms-voice:SendMediaMessage"):
        assert "sms_inbound" in holders(Access(action, protection))
    by_sns = Access(
        "sms-voice:SendTextMessage", arn("sms-voice", "phone-number/phone-0"), via="sns"
    )
    assert "sms_inbound" in holders(by_sns, Carrier="sns")


def test_the_shares_of_concurrency_reach_the_queues_reader_and_sms_inbound():
    def settings(**parameters):
        (reader,) = resolve(functions()["converse"].queue_readers, KNOWN | parameters)
        inbound = resolve(functions()["sms_inbound"].properties, KNOWN | parameters)
        most = reader["ScalingConfig"]["MaximumConcurrency"]
        return most, inbound.get("ReservedConcurrentExecutions")

    assert settings() == ("3", None)  # a reservation of 0 would switch the function off
    assert settings(ConversationsThatFit="2", InboundReserve="50") == ("2", "50")


def test_a_link_domain_is_used_for_every_link_and_not_for_twilios_reports():
    known = KNOWN | {"LinkDomain": "maps.example.org"}
    every = [resolve(one.variables, known) for one in functions().values()]
    assert {one.get("TRAILTEXT_PUBLIC_URL") for one in every} == {None, "https://maps.example.org/"}
    assert {one.get("TRAILTEXT_WEB_URL") for one in every} == {None, "https://example.com/"}


def test_no_policy_has_a_wildcard_action_or_resource():
    for name in functions():
        for statement in granted(name):
            assert "*" not in "".join(listed(statement["Action"]))
            assert all(one.startswith("arn:") for one in listed(statement.get("Resource", [])))


def test_invokes_form_a_dag_in_which_converse_reaches_every_tool():
    assert invoked_by("converse") >= set(TOOLS)
    graph = {name: invoked_by(name) for name in functions()}
    assert set(TopologicalSorter(graph).static_order()) == set(functions())


def test_a_watch_may_run_its_code_and_search_what_that_maps():
    assert invoked_by("check_watch_batch") == {"run_code", *SEARCHES}


def test_each_queues_reader_may_read_it_and_finishes_before_a_redelivery():
    queues = {f"{name}.Arn": one for name, one in resources("AWS::SQS::Queue").items()}
    for function in functions().values():
        for reader in function.queue_readers:
            queue = reader["EventSourceArn"]["Fn::GetAtt"]
            assert queues[queue]["VisibilityTimeout"] >= function.timeout_s
            for action in ("ReceiveMessage", "DeleteMessage", "GetQueueAttributes"):
                assert holders(Access(f"sqs:{action}", KNOWN[queue])) == {function.name}


@pytest.mark.parametrize("days", template()["Parameters"]["KeepDays"]["AllowedValues"])
def test_objects_outlast_their_records_by_one_day(days):
    lifecycle = resources("AWS::S3::Bucket")["Bucket"]["LifecycleConfiguration"]
    rules = resolve(lifecycle["Rules"], KNOWN | {"KeepDays": days})
    (short,) = (rule for rule in rules if "TagFilters" in rule)
    assert ["{Key}={Value}".format(**tag) for tag in short["TagFilters"]] == [SHORT_LIVED]
    assert short["ExpirationInDays"] == SHORT_LIFE.days
    expiry = {rule["Prefix"]: rule["ExpirationInDays"] for rule in rules if rule is not short}
    assert expiry.keys() == {"conversations/", "cache/"}
    assert expiry["conversations/"] == int(days) + 1


def test_every_variable_is_a_setting_with_the_same_default():
    for function in functions().values():
        __import__(function.handler.rpartition(".")[0])
    __import__("trailtext.brains.claude.model")
    kinds, fields = [Settings], {}
    while kinds:
        kinds += (kind := kinds.pop()).__subclasses__()
        fields |= {kind.variable(name): field for name, field in kind.model_fields.items()}
    for function in functions().values():
        for name, value in function.variables.items():
            if name.startswith("TRAILTEXT_"):
                default = template()["Parameters"].get(value.get("Ref"), {}).get("Default")
                assert name in fields
                assert not default or str(default) == str(fields[name].default), name


def emitted_metrics():
    """Each name that is counted, with the dimensions that it has besides `service`."""
    found = {}
    for path in (one for one in own_files() if one.suffix == ".py"):
        for call in ast.walk(ast.parse(path.read_text())):
            match call:
                case ast.Call(
                    func=ast.Name("count") | ast.Attribute(attr="count" | "_daily_notice"),
                    args=[ast.Constant(str(name)), *_],
                ) if re.fullmatch(r"[A-Z][a-z]\w+", name):
                    found[name] = {one.arg for one in call.keywords}
    return found


def our_alarms():
    alarms = resolve(resources("AWS::CloudWatch::Alarm"), KNOWN).values()
    return [
        (one["MetricName"], {each["Name"]: each["Value"] for each in one["Dimensions"]})
        for one in alarms
        if one.get("Namespace") == "TrailText"
    ]


def test_alarms_watch_metrics_that_the_code_emits():
    emitted = emitted_metrics()
    for name, dimensions in our_alarms():
        assert dimensions.pop("service") == KNOWN["AWS::StackName"]
        assert dimensions.keys() == emitted[name]


def test_the_dashboard_shows_exactly_the_metrics_that_the_code_emits():
    (dashboard,) = resolve(resources("AWS::CloudWatch::Dashboard"), KNOWN).values()
    shown = {}
    for widget in json.loads(dashboard["DashboardBody"])["widgets"]:
        for metric in widget["properties"]["metrics"]:
            match metric:
                case ["TrailText", name, "service", _, *more]:
                    shown[name] = set(more[::2])
                case [{"expression": search}]:
                    found = re.search(r'\{TrailText,service,(\w+)\} MetricName="(\w+)"', search)
                    shown[found[2]] = {found[1]}
    assert shown == emitted_metrics()
