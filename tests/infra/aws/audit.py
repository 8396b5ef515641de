"""Checks each AWS call against the policy of the function that made it."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote

from infra.aws.template import functions, resources
from infra.local.aws import AwsCall, Proceed
from infra.local.cloud import arn
from infra.local.server import HttpResponse
from tests.infra.aws.permissions import Access, allows, statements

Known = Mapping[str, str]

_NUMBER = arn("sms-voice", "phone-number/phone-0")
_S3_ACTIONS = {
    "GET": "GetObject",
    "HEAD": "GetObject",
    "PUT": "PutObject",
    "DELETE": "DeleteObject",
}


@dataclass
class Audit:
    """An `intercept`. It lets a denied call through, so that one run finds every denial."""

    known: Known
    seen: list[tuple[str, Access]] = field(default_factory=list)
    denied: list[tuple[str, Access]] = field(default_factory=list)

    def __call__(self, call: AwsCall, proceed: Proceed) -> HttpResponse:
        response = proceed()
        if function := functions().get(call.access_key):
            granted = statements(function, self.known)
            for access in accesses(call, response, self.known):
                self.seen.append((function.name, access))
                if not allows(granted, access):
                    self.denied.append((function.name, access))
        return response


def accesses(call: AwsCall, response: HttpResponse, known: Known) -> list[Access]:
    """What IAM would be asked. A call that cannot be read asks for what no policy grants."""
    try:
        if call.service == "s3":
            return list(_s3(call, response))
        return list(_READERS[call.service](call, known))
    except (LookupError, ValueError):
        return [Access(f"{call.service}:Unknown", call.request.path)]


def _s3(call: AwsCall, response: HttpResponse) -> Iterator[Access]:
    bucket, _, key = unquote(call.request.path).removeprefix("/").partition("/")
    listing = Access("s3:ListBucket", f"arn:aws:s3:::{bucket}")
    if "list-type" in call.request.query:
        yield listing
    elif call.request.query or not key:
        raise ValueError("a sub-resource, which has actions of its own")
    else:
        yield Access(f"s3:{_S3_ACTIONS[call.request.method]}", f"{listing.resource}/{key}")
        if "x-amz-tagging" in call.request.headers:
            yield Access("s3:PutObjectTagging", f"{listing.resource}/{key}")
        if response.status == 404:  # S3 admits that only to those who may list
            yield listing


def _dynamodb(call: AwsCall, known: Known) -> Iterator[Access]:
    action, body = _json_call(call)
    for table, request in (body.get("RequestItems") or {body["TableName"]: body}).items():
        if isinstance(request, list):
            writes = (write for one in request for write in one.values())
            keys = [write.get("Key") or write["Item"] for write in writes]
        elif "KeyConditionExpression" in request:
            keys = [{"pk": request["ExpressionAttributeValues"][":pk"]}]
        else:
            keys = request.get("Keys") or [request.get("Key") or request["Item"]]
        partitions = tuple(key["pk"]["S"] for key in keys)
        yield Access(action, arn("dynamodb", f"table/{table}"), partitions)


def _sqs(call: AwsCall, known: Known) -> Iterator[Access]:
    action, body = _json_call(call)
    yield Access(action.removesuffix("Batch"), arn("sqs", body["QueueUrl"].rpartition("/")[2]))


def _sns(call: AwsCall, known: Known) -> Iterator[Access]:
    form = dict(parse_qsl(call.request.body.decode()))
    yield Access(f"sns:{form['Action']}", form.get("TopicArn") or form["PhoneNumber"])
    if "PhoneNumber" in form:
        yield Access("sms-voice:SendTextMessage", _NUMBER, via="sns")


def _ssm(call: AwsCall, known: Known) -> Iterator[Access]:
    action, body = _json_call(call)
    for name in body["Names"]:
        yield Access(action, arn("ssm", f"parameter{name}"))


def _kms(call: AwsCall, known: Known) -> Iterator[Access]:
    action, body = _json_call(call)
    aliases = resources("AWS::KMS::Alias").items()
    keys = {known[name]: known[f"{alias['TargetKeyId']['Ref']}.Arn"] for name, alias in aliases}
    yield Access(action, keys[body["KeyId"]])


def _lambda(call: AwsCall, known: Known) -> Iterator[Access]:
    _, _, _, name, _invocations = call.request.path.split("/")
    yield Access("lambda:InvokeFunction", arn("lambda", f"function:{name}"))


def _messaging(call: AwsCall, known: Known) -> Iterator[Access]:
    action, body = _json_call(call)
    yield Access(action, _NUMBER)
    yield Access(
        action, arn("sms-voice", "protect-configuration/protect-0")
    )  # an account's default
    yield Access(action, arn("sms-voice", f"configuration-set/{body['ConfigurationSetName']}"))
    for address in body.get("MediaUrls", []):  # the picture is read as the sender
        yield Access("s3:GetObject", address.replace("s3://", "arn:aws:s3:::"))


def _bedrock(call: AwsCall, known: Known) -> Iterator[Access]:
    _, _, profile, _invoke = unquote(call.request.path).split("/")
    yield from bedrock_accesses(profile)


def bedrock_accesses(profile: str) -> Iterator[Access]:
    """The profile, and its model wherever it runs. A global one's also has no Region."""
    geography, _, model = profile.partition(".")
    yield Access("bedrock:InvokeModel", arn("bedrock", f"inference-profile/{profile}"))
    for region in ("us-east-2", "us-west-2", *[""] * (geography == "global")):
        yield Access("bedrock:InvokeModel", f"arn:aws:bedrock:{region}::foundation-model/{model}")


def _json_call(call: AwsCall) -> tuple[str, Any]:
    operation = call.request.headers["x-amz-target"].rpartition(".")[2]
    return f"{call.service}:{operation}", json.loads(call.request.body)


_READERS: dict[str, Callable[[AwsCall, Known], Iterator[Access]]] = {
    "bedrock": _bedrock,
    "dynamodb": _dynamodb,
    "kms": _kms,
    "lambda": _lambda,
    "sms-voice": _messaging,
    "sns": _sns,
    "sqs": _sqs,
    "ssm": _ssm,
}
