"""The events that AWS hands to our functions."""

import json
import uuid
from base64 import b64decode, b64encode
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from infra.local.cloud import ACCOUNT, PHONE_NUMBER, REGION
from infra.local.server import HttpRequest, HttpResponse
from trailtext.clock import real_now

Event = dict[str, Any]


def inbound_text(sender: str, body: str, message_id: str | None = None) -> str:
    """What End User Messaging publishes when a text arrives."""
    return json.dumps(
        {
            "originationNumber": sender,
            "destinationNumber": PHONE_NUMBER,
            "messageKeyword": f"KEYWORD_{ACCOUNT}",
            "messageBody": body,
            "inboundMessageId": message_id or str(uuid.uuid4()),
        }
    )


def sns_event(topic_arn: str, message: str) -> Event:
    notification: Event = {
        "Type": "Notification",
        "MessageId": str(uuid.uuid4()),
        "TopicArn": topic_arn,
        "Subject": None,
        "Message": message,
        "Timestamp": real_now().isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "SignatureVersion": "1",
        "Signature": "unsigned",
        "SigningCertUrl": f"https://sns.{REGION}.amazonaws.com/certificate.pem",
        "UnsubscribeUrl": f"https://sns.{REGION}.amazonaws.com/?Action=Unsubscribe",
        "MessageAttributes": {},
    }
    record = {
        "EventSource": "aws:sns",
        "EventVersion": "1.0",
        "EventSubscriptionArn": f"{topic_arn}:{uuid.uuid4()}",
        "Sns": notification,
    }
    return {"Records": [record]}


def sqs_event(queue_arn: str, messages: list[Mapping[str, Any]]) -> Event:
    """`messages` are as ReceiveMessage gives them."""
    records = [
        {
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "attributes": message["Attributes"],
            "messageAttributes": {},
            "md5OfBody": message["MD5OfBody"],
            "eventSource": "aws:sqs",
            "eventSourceARN": queue_arn,
            "awsRegion": REGION,
        }
        for message in messages
    ]
    return {"Records": records}


def function_url_event(request: HttpRequest) -> Event:
    host = request.headers.get("host", "")
    http = {
        "method": request.method,
        "path": request.path,
        "protocol": "HTTP/1.1",
        "sourceIp": "127.0.0.1",
        "userAgent": request.headers.get("user-agent", ""),
    }
    return {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": request.path,
        "rawQueryString": urlsplit(request.target).query,
        "headers": {**request.headers, "x-forwarded-proto": "http"},
        "requestContext": {"domainName": host, "http": http, "stage": "$default"},
        "body": b64encode(request.body).decode(),
        "isBase64Encoded": True,
    }


def function_url_response(reply: Event) -> HttpResponse:
    text = reply.get("body", "")
    body = b64decode(text) if reply.get("isBase64Encoded") else text.encode()
    return HttpResponse(reply["statusCode"], body, reply.get("headers", {}))
