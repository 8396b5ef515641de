"""The template's storage, queues, topics and keys, held by moto."""

import json
import secrets
from collections.abc import Callable
from threading import RLock
from typing import Any

from botocore.awsrequest import AWSPreparedRequest, HTTPHeaders
from moto.core.base_backend import BackendDict
from moto.core.botocore_stubber import BotocoreStubber

from infra.aws.template import defaults, functions, resolve, resources, template
from infra.local.moto_shortcuts import take_shortcuts
from infra.local.server import HttpRequest, HttpResponse

REGION = "us-east-1"
ACCOUNT = "123456789012"  # moto's
PHONE_NUMBER = "+18005550100"

# Whatever the shell holds, a local run signs with these and never asks the instance for a role.
OFFLINE_AWS: dict[str, str | None] = {
    "AWS_ACCESS_KEY_ID": "local",
    "AWS_SECRET_ACCESS_KEY": "local",
    "AWS_SESSION_TOKEN": None,
    "AWS_PROFILE": None,
    "AWS_DEFAULT_PROFILE": None,
    "AWS_REGION": REGION,
    "AWS_DEFAULT_REGION": REGION,
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": "",
    "AWS_SHARED_CREDENTIALS_FILE": "",
    "MONTY_BIN": None,  # the template gives its path on Lambda
}


class Moto:
    """moto behind HTTP. It takes one request at a time, since its writes are not atomic."""

    def __init__(self) -> None:
        take_shortcuts()
        self.lock = RLock()
        self._dispatcher = BotocoreStubber()

    def respond(self, service: str, request: HttpRequest) -> HttpResponse:
        host = f"{service}.{REGION}.amazonaws.com"  # moto routes by host name
        headers = HTTPHeaders.from_dict({**request.headers, "host": host})
        url = f"https://{host}{request.target}"
        prepared = AWSPreparedRequest(request.method, url, headers, request.body, False)
        with self.lock:
            answer = self._dispatcher.process_request(prepared)
        status, reply_headers, body = answer or (404, {}, "")
        body = body.encode() if isinstance(body, str) else body or b""
        return HttpResponse(
            status, body, {name: str(value) for name, value in dict(reply_headers).items()}
        )

    def empty(self) -> None:
        with self.lock:
            BackendDict.reset()


def name_resources(web_url: str) -> dict[str, str]:
    """What each Ref and GetAtt in the template stands for here."""
    stack = f"trailtext-{secrets.token_hex(3)}"  # so no warm cache outlives its stack
    known = defaults() | {
        "AWS::StackName": stack,
        "AWS::StackId": arn("cloudformation", f"stack/{stack}"),
        "AWS::Region": REGION,
        "AWS::AccountId": ACCOUNT,
        "AWS::Partition": "aws",
        "PhoneNumber": PHONE_NUMBER,
        "WebUrl.FunctionUrl": f"{web_url}/",
    }
    for logical_id, resource in template()["Resources"].items():
        name = f"{stack}-{logical_id.lower()}"
        properties = resource.get("Properties", {})
        known[logical_id] = name
        match resource["Type"]:
            case "AWS::DynamoDB::Table":
                known[f"{logical_id}.Arn"] = arn("dynamodb", f"table/{name}")
            case "AWS::S3::Bucket":
                known[f"{logical_id}.Arn"] = f"arn:aws:s3:::{name}"
            case "AWS::SQS::Queue":
                name += ".fifo" if properties.get("FifoQueue") else ""
                known[logical_id] = f"https://sqs.{REGION}.amazonaws.com/{ACCOUNT}/{name}"
                known[f"{logical_id}.Arn"] = arn("sqs", name)
                known[f"{logical_id}.QueueName"] = name
            case "AWS::SNS::Topic":
                known[logical_id] = arn("sns", name)
            case "AWS::KMS::Key":
                known[f"{logical_id}.Arn"] = arn("kms", f"key/{name}")
            case "AWS::KMS::Alias":
                known[logical_id] = resolve(properties["AliasName"], known)
    for function in functions().values():
        name = known[function.logical_id] = resolve(function.properties["FunctionName"], known)
        known[f"{function.logical_id}.Arn"] = arn("lambda", f"function:{name}")
    return known


def create_tables(client: Any, known: dict[str, str]) -> None:
    for logical_id, table in resources("AWS::DynamoDB::Table").items():
        shape = {key: table[key] for key in ("AttributeDefinitions", "KeySchema", "BillingMode")}
        client.create_table(TableName=known[logical_id], **shape)


def create_buckets(client: Any, known: dict[str, str]) -> None:
    for logical_id in resources("AWS::S3::Bucket"):
        client.create_bucket(Bucket=known[logical_id])


def create_queues(client: Any, known: dict[str, str]) -> None:
    queues = resolve(resources("AWS::SQS::Queue"), known)
    for logical_id in sorted(queues, key=lambda name: "RedrivePolicy" in queues[name]):
        attributes = {key: json.dumps(value) for key, value in queues[logical_id].items()}
        client.create_queue(QueueName=known[f"{logical_id}.QueueName"], Attributes=attributes)


def create_topics(client: Any, known: dict[str, str]) -> None:
    for logical_id in resources("AWS::SNS::Topic"):
        client.create_topic(Name=known[logical_id].rpartition(":")[2])


def create_keys(client: Any, known: dict[str, str]) -> None:
    for logical_id, alias in resources("AWS::KMS::Alias").items():
        key = resources("AWS::KMS::Key")[alias["TargetKeyId"]["Ref"]]
        made = client.create_key(KeySpec=key["KeySpec"], KeyUsage=key["KeyUsage"])["KeyMetadata"]
        client.create_alias(AliasName=known[logical_id], TargetKeyId=made["KeyId"])


CREATORS: dict[str, Callable[[Any, dict[str, str]], None]] = {
    "dynamodb": create_tables,
    "s3": create_buckets,
    "sqs": create_queues,
    "sns": create_topics,
    "kms": create_keys,
}


def arn(service: str, resource: str) -> str:
    return f"arn:aws:{service}:{REGION}:{ACCOUNT}:{resource}"
