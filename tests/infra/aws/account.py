"""An AWS account for real botocore clients. Requests and answers are held to the service models."""

import json
import re
from io import BytesIO

from botocore.awsrequest import AWSResponse
from botocore.response import StreamingBody
from botocore.session import Session
from botocore.validate import validate_parameters

from infra.aws.template import defaults, functions, resources, template
from infra.local.carrier import _check_limits
from trailtext.sources.refresh import FeedStatus

NUMBER = "+18005550100"
ARN = "arn:aws:{}:us-west-2:123456789012:{}".format
TOPIC, ALARM_TOPIC = ARN("sns", "trailtext-inbound"), ARN("sns", "trailtext-alarms")
WRITES = ("Put", "Update", "Invoke")


class Refusal(Exception):
    def __init__(self, code, message="Refused"):
        self.code, self.message = code, message


class FakeAccount:
    def __init__(self, sam_log, web_url):
        self.sam_log, self.web_url = sam_log, web_url
        self.calls, self.refusals, self.stack_parameters = [], {}, defaults()
        self.parameters, self.keywords = {}, {"HELP": "Reply STOP to unsubscribe"}
        self.stack_status, self.tier, self.spend_usd = "CREATE_COMPLETE", "PRODUCTION", 100
        self.concurrency, self.reader_state, self.policy = 1000, "Enabled", None
        self.lost_functions = set()
        self.raised_alarms = {"WatchesStoppedAlarm"}  # no data counts as a breach
        self.keyword_actions, self.dry_run = {}, {"refusal": None}
        self.objects = {}
        self.subscriptions = {
            TOPIC: [(f"{TOPIC}:1", ARN("lambda", "function:trailtext-sms_inbound"))],
            ALARM_TOPIC: [(f"{ALARM_TOPIC}:1", "ops@example.org")],
        }
        self.feeds = {"perimeters": FeedStatus(status="ok", feature_count=7)}
        self.number = {
            "PhoneNumberArn": ARN("sms-voice", "phone-number/phone-1"),
            "PhoneNumber": NUMBER,
            "Status": "ACTIVE",
            "IsoCountryCode": "US",
            "MessageType": "TRANSACTIONAL",
            "NumberCapabilities": ["SMS", "MMS"],
            "NumberType": "TEN_DLC",
            "MonthlyLeasingPrice": "1.00",
            "TwoWayEnabled": False,
            "SelfManagedOptOutsEnabled": False,
            "OptOutListName": "Default",
            "DeletionProtectionEnabled": False,
            "CreatedTimestamp": 0,
        }

    def session(self):
        session = Session()
        session.register_component("data_loader", _LOADER)
        session.register("before-parameter-build", self._keep_arguments)
        session.register("before-call", self._answer)
        return session

    @property
    def sam_runs(self):
        lines = self.sam_log.read_text().splitlines() if self.sam_log.exists() else []
        return [json.loads(line) for line in lines]

    @property
    def writes(self):
        return [call for call in self.calls if call.startswith(WRITES)]

    def _keep_arguments(self, params, context, **_):
        context["given"] = dict(params)

    def _answer(self, model, context, **_):
        self.calls.append(model.name)
        if model.service_model.signing_name in ("sms-voice", "ssm"):
            _check_limits(model.input_shape, context["given"])
        try:
            if model.name in self.refusals:
                raise self.refusals[model.name]
            answer = getattr(self, model.name)(**context["given"])
        except Refusal as refusal:
            error = {"Error": {"Code": refusal.code, "Message": refusal.message}}
            return AWSResponse(None, 400, {}, None), error
        validate_parameters(answer, model.output_shape)
        return AWSResponse(None, 200, {}, None), answer

    # ruff: noqa: N802, N803 - operations and their members, as AWS names them

    def GetCallerIdentity(self):
        return {"Account": "123456789012"}

    def DescribeStacks(self, StackName):
        deploys = [run["argv"] for run in self.sam_runs if StackName in run["argv"]]
        if not deploys:
            raise Refusal("ValidationError", f"Stack with id {StackName} does not exist")
        given = [re.fullmatch(r'(\w+)="(.*)"', word) for argv in deploys for word in argv]
        parameters = defaults() | {pair[1]: pair[2] for pair in given if pair}
        self.stack_parameters = parameters
        outputs = dict.fromkeys(template()["Outputs"], "unused")
        known = {"InboundTopic": TOPIC, "AlarmTopic": ALARM_TOPIC, "WebUrl": f"{self.web_url}/"}
        assert known.keys() <= outputs.keys()
        stack = {
            "StackName": StackName,
            "CreationTime": 0,
            "StackStatus": self.stack_status,
            "Parameters": [{"ParameterKey": k, "ParameterValue": v} for k, v in parameters.items()],
            "Outputs": [{"OutputKey": k, "OutputValue": v} for k, v in (outputs | known).items()],
        }
        return {"Stacks": [stack]}

    def GetParametersByPath(self, Path, WithDecryption, NextToken="0"):
        assert WithDecryption
        held = [{"Name": k, "Value": v} for k, v in self.parameters.items() if k.startswith(Path)]
        at = int(NextToken)  # one to a page, so that a caller must page
        more = {"NextToken": str(at + 1)} if held[at + 1 :] else {}
        return {"Parameters": held[at : at + 1], **more}

    def PutParameter(self, Name, Value, Type, Overwrite):
        assert Type == "SecureString"
        if Name in self.parameters and not Overwrite:
            raise Refusal("ParameterAlreadyExists")
        self.parameters[Name] = Value
        return {"Version": 1}

    def Invoke(self, FunctionName, Payload):
        match FunctionName.removeprefix("trailtext-"), json.loads(Payload):
            case "refresh_feeds", _:
                answer = {"feeds": {k: v.to_json() for k, v in self.feeds.items()}}
            case "check_watches", _:
                self.raised_alarms.discard("WatchesStoppedAlarm")
                answer = {"due": 0, "batches": 0}
            case "sms_events", {"dryRunTo": _}:
                self.calls[-1], answer = "DryRun", self.dry_run  # which changes nothing
        body = json.dumps(answer).encode()
        return {"StatusCode": 200, "Payload": StreamingBody(BytesIO(body), len(body))}

    def PutObject(
        self, Bucket, Key, Body, ContentType=None, Metadata=None, IfMatch=None, IfNoneMatch=None
    ):
        tag = f'"{hash(self.objects[Key])}"' if Key in self.objects else None
        if (IfNoneMatch and tag) or IfMatch not in (None, tag):
            raise Refusal("PreconditionFailed")
        self.objects[Key] = Body.read()
        return {"ETag": f'"{hash(self.objects[Key])}"'}

    def GetObject(self, Bucket, Key, IfNoneMatch=None, **_):
        if (body := self.objects.get(Key)) is None:
            raise Refusal("NoSuchKey")
        if (tag := f'"{hash(body)}"') == IfNoneMatch:
            raise Refusal("304")
        return {"Body": StreamingBody(BytesIO(body), len(body)), "Metadata": {}, "ETag": tag}

    def ListObjectsV2(self, Bucket, Prefix, **_):
        return {"Contents": [{"Key": key} for key in self.objects if key.startswith(Prefix)]}

    def DeleteObject(self, Bucket, Key):
        self.objects.pop(Key, None)
        return {}

    def DescribePhoneNumbers(self):
        return {"PhoneNumbers": [self.number]}

    def UpdatePhoneNumber(self, PhoneNumberId, **changes):
        assert PhoneNumberId == self.number["PhoneNumberArn"]
        if "SelfManagedOptOutsEnabled" in changes and "opt-outs" in self.refusals:
            raise self.refusals["opt-outs"]
        self.number |= changes
        return {}

    def PutKeyword(self, OriginationIdentity, Keyword, KeywordMessage, KeywordAction):
        self.keywords[Keyword], self.keyword_actions[Keyword] = KeywordMessage, KeywordAction
        return {}

    def DescribeKeywords(self, OriginationIdentity):
        return {
            "Keywords": [
                {
                    "Keyword": k,
                    "KeywordMessage": v,
                    "KeywordAction": self.keyword_actions.get(k, "AUTOMATIC_RESPONSE"),
                }
                for k, v in self.keywords.items()
            ]
        }

    def GetResourcePolicy(self, ResourceArn):
        if self.policy is None:
            raise Refusal("ResourceNotFoundException")
        return {"Policy": self.policy}

    def DescribeAccountAttributes(self):
        return {"AccountAttributes": [{"Name": "ACCOUNT_TIER", "Value": self.tier}]}

    def GetSMSSandboxAccountStatus(self):
        return {"IsInSandbox": self.tier == "SANDBOX"}

    def DescribeSpendLimits(self):
        limit = {"EnforcedLimit": self.spend_usd, "MaxLimit": self.spend_usd, "Overridden": False}
        names = [f"{kind}_MESSAGE_MONTHLY_SPEND_LIMIT" for kind in ("TEXT", "VOICE", "MEDIA")]
        return {"SpendLimits": [{"Name": name, **limit} for name in names]}

    def ListFunctions(self):
        names = functions().keys() - self.lost_functions
        return {"Functions": [{"FunctionName": f"trailtext-{name}"} for name in names]}

    def ListEventSourceMappings(self, FunctionName):
        assert functions()[FunctionName.removeprefix("trailtext-")].queue_readers
        return {"EventSourceMappings": [{"State": self.reader_state}]}

    def GetAccountSettings(self):
        reserved = int(self.stack_parameters["InboundReserve"])
        assert not reserved or self.concurrency - reserved >= 100, "Lambda would have refused it"
        return {"AccountLimit": {"UnreservedConcurrentExecutions": self.concurrency - reserved}}

    def ListSubscriptionsByTopic(self, TopicArn):
        held = self.subscriptions[TopicArn]
        return {"Subscriptions": [{"SubscriptionArn": arn, "Endpoint": to} for arn, to in held]}

    def DescribeAlarms(self, ActionPrefix):
        assert ActionPrefix == ALARM_TOPIC
        return {
            "MetricAlarms": [
                {
                    "AlarmName": f"trailtext-{name.removesuffix('Alarm')}",
                    "AlarmDescription": alarm["AlarmDescription"],
                    "StateValue": "ALARM" if name in self.raised_alarms else "OK",
                }
                for name, alarm in resources("AWS::CloudWatch::Alarm").items()
            ]
        }


_LOADER = Session().get_component("data_loader")  # shared, since loading models is slow
