"""One loopback endpoint that answers for every AWS service we use."""

import json
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from threading import Lock
from typing import Any
from urllib.parse import parse_qsl

from botocore.session import Session

from infra.aws.template import Function, functions, resolve
from infra.local import events
from infra.local.carrier import LocalCarrier, Sent
from infra.local.cloud import CREATORS, REGION, Moto
from infra.local.router import InvocationFailed, Router
from infra.local.server import App, HttpRequest, HttpResponse

ASYNC_TRIES = 3  # Lambda retries a failed SNS event twice

_SIGNED_FOR = re.compile(r"Credential=(?P<key>[^/]+)/\d+/[^/]+/(?P<service>[^/]+)/")
_OWN_KEY = "aws-itself"
_session = cache(Session)

Proceed = Callable[[], HttpResponse]


@dataclass(frozen=True)
class AwsCall:
    service: str  # as requests are signed for it: "dynamodb", "sms-voice"
    access_key: str
    request: HttpRequest


@dataclass
class LocalAws:
    url: str
    known: dict[str, str]
    router: Router
    carrier: LocalCarrier
    # Tests watch calls here, or fail them.
    intercept: Callable[[AwsCall, Proceed], HttpResponse] = lambda _, proceed: proceed()
    unsigned: App = lambda _: HttpResponse(403, b"Missing Authentication Token")
    _moto: Moto = field(default_factory=Moto)
    _published: deque[tuple[str, str]] = field(default_factory=deque)
    _own_clients: dict[str, Any] = field(default_factory=dict)
    _creating: Lock = field(default_factory=Lock)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        signed = _SIGNED_FOR.search(request.headers.get("authorization", ""))
        if signed is None:
            return self.unsigned(request)
        call = AwsCall(signed["service"], signed["key"], request)
        if call.access_key == _OWN_KEY:
            return self._moto.respond(call.service, request)
        if call.service in CREATORS:
            self.own_client(call.service)
        return self.intercept(call, lambda: self._respond(call))

    def own_client(self, service: str) -> Any:
        """A client for AWS's own part of the work, which `intercept` does not see."""
        with self._creating:
            if service not in self._own_clients:
                client = _session().create_client(
                    service,
                    REGION,
                    endpoint_url=self.url,
                    aws_access_key_id=_OWN_KEY,
                    aws_secret_access_key=_OWN_KEY,
                )
                if service in CREATORS:  # on first use, since moto is slow to load a service
                    CREATORS[service](client, self.known)
                self._own_clients[service] = client
            return self._own_clients[service]

    def publish(self, topic_arn: str, message: str) -> None:
        self._published.append((topic_arn, message))

    def settle(self) -> None:
        """Run every subscription and queue until nothing is left to do."""
        while self.deliver_notification() or self.deliver_message():
            pass

    def deliver_notification(self) -> bool:
        if not self._published:
            return False
        topic_arn, message = self._published.popleft()
        for function in functions().values():
            if topic_arn in [resolve(one["Topic"], self.known) for one in function.events("SNS")]:
                self._deliver(function, events.sns_event(topic_arn, message))
        return True

    def deliver_message(self) -> bool:
        """Hand one batch to a queue's function. What fails comes back at once, not after a wait."""
        sqs = self.own_client("sqs")
        for function in functions().values():
            for source in function.queue_readers:
                queue_arn = source["EventSourceArn"]["Fn::GetAtt"]
                url = self.known[queue_arn.removesuffix(".Arn")]
                messages = sqs.receive_message(
                    QueueUrl=url, MaxNumberOfMessages=source["BatchSize"], AttributeNames=["All"]
                ).get("Messages")
                if not messages:
                    continue
                event = events.sqs_event(self.known[queue_arn], messages)
                reply = self._try(function.name, event)
                failed = [
                    one["itemIdentifier"] for one in (reply or {}).get("batchItemFailures", [])
                ]
                for message in messages:
                    receipt = {"QueueUrl": url, "ReceiptHandle": message["ReceiptHandle"]}
                    if reply is None or message["MessageId"] in failed:
                        sqs.change_message_visibility(**receipt, VisibilityTimeout=0)
                    else:
                        sqs.delete_message(**receipt)
                return True
        return False

    def close(self) -> None:
        self._moto.empty()

    def _deliver(self, function: Function, event: events.Event) -> None:
        if any(self._try(function.name, event) is not None for _ in range(ASYNC_TRIES)):
            return
        on_failure = function.properties["EventInvokeConfig"]["DestinationConfig"]["OnFailure"]
        url = self.known[on_failure["Destination"]["Fn::GetAtt"].removesuffix(".Arn")]
        record = {"requestContext": {"condition": "RetriesExhausted"}, "requestPayload": event}
        self.own_client("sqs").send_message(QueueUrl=url, MessageBody=json.dumps(record))

    def _try(self, function: str, event: events.Event) -> Any:
        try:
            return self.router.invoke(function, event)
        except InvocationFailed:
            return None

    def _respond(self, call: AwsCall) -> HttpResponse:
        if call.service == "lambda":
            return self.router.respond(call.request)
        if call.service == "sms-voice":
            return self.carrier.respond(call.request)
        response = self._moto.respond(call.service, call.request)
        if call.service == "sns" and response.status == 200:
            self._pass_on(dict(parse_qsl(call.request.body.decode())))
        return response

    def _pass_on(self, form: dict[str, str]) -> None:
        if form["Action"] == "Publish" and "PhoneNumber" in form:
            self.carrier.sent.append(Sent(form["PhoneNumber"], form["Message"]))
        elif form["Action"] == "Publish":
            self.publish(form["TopicArn"], form["Message"])
