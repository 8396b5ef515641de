"""One loopback endpoint that answers for every AWS service we use."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from threading import Lock
from typing import Any
from urllib.parse import parse_qsl, unquote

from botocore.session import Session

from infra.local.carrier import LocalCarrier, Sent
from infra.local.clocks import SkippingTime, Time
from infra.local.cloud import CREATORS, REGION, Moto
from infra.local.router import Router
from infra.local.server import App, HttpRequest, HttpResponse
from infra.local.triggers import Triggers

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
    time: Time = field(default_factory=SkippingTime)
    # Tests watch calls here, or fail them.
    intercept: Callable[[AwsCall, Proceed], HttpResponse] = lambda _, proceed: proceed()
    unsigned: App = lambda _: HttpResponse(403, b"Missing Authentication Token")
    _moto: Moto = field(default_factory=Moto)
    _stocks: dict[str, Callable[[], Mapping[str, bytes]]] = field(default_factory=dict)
    _stocking: Lock = field(default_factory=Lock)
    _own_clients: dict[str, Any] = field(default_factory=dict)
    _creating: Lock = field(default_factory=Lock)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        signed = _SIGNED_FOR.search(request.headers.get("authorization", ""))
        if signed is None:
            return self.unsigned(request)
        call = AwsCall(signed["service"], signed["key"], request)
        if call.service == "s3":
            self._put_stock(request)
        if call.access_key == _OWN_KEY:
            return self._moto.respond(call.service, request)
        if call.service in CREATORS:
            self.own_client(call.service)
        return self.intercept(call, lambda: self._respond(call))

    def stock(self, folder: str, objects: Callable[[], Mapping[str, bytes]]) -> None:
        """These are made, and put in the bucket, when a request first names their folder."""
        self._stocks[folder] = objects

    def own_client(self, service: str) -> Any:
        """A client for AWS's own part of the work, which `intercept` does not see."""
        with self._creating:
            if service not in self._own_clients:
                client = _own_client(service, self.url)
                if service in CREATORS:  # on first use, since moto is slow to load a service
                    CREATORS[service](client, self.known)
                self._own_clients[service] = client
            return self._own_clients[service]

    @cached_property
    def triggers(self) -> Triggers:
        return Triggers(self.known, self.router, lambda: self.own_client("sqs"))

    def publish(self, topic_arn: str, message: str) -> None:
        self.triggers.publish(topic_arn, message)

    def settle(self) -> None:
        """Run every subscription and queue, one function at a time, until nothing is left to do."""
        while (idle_s := self.triggers.idle_for_s()) is not None:
            if not (self.deliver_notification() or self.deliver_message()):
                self.time.skip(idle_s)

    def deliver_notification(self) -> bool:
        if invoke := self.triggers.next_notification():
            invoke()
        return invoke is not None

    def deliver_message(self) -> bool:
        """Hand one batch to a queue's function."""
        if invoke := next(
            filter(None, map(self.triggers.next_batch, self.triggers.readers())), None
        ):
            invoke()
        return invoke is not None

    def close(self) -> None:
        self._moto.empty()

    def _put_stock(self, request: HttpRequest) -> None:
        for folder in [one for one in list(self._stocks) if one in unquote(request.target)]:
            with self._stocking:
                if folder in self._stocks:
                    self.own_client("s3")
                    for key, body in self._stocks[folder]().items():
                        headers = {"content-length": str(len(body))}
                        headers["authorization"] = request.headers["authorization"]
                        put = HttpRequest("PUT", f"/{self.known['Bucket']}/{key}", headers, body)
                        self._moto.respond("s3", put)
                    del self._stocks[folder]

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


@lru_cache(maxsize=16)  # for the next stack at that address
def _own_client(service: str, url: str) -> Any:
    return _session().create_client(
        service,
        REGION,
        endpoint_url=url,
        aws_access_key_id=_OWN_KEY,
        aws_secret_access_key=_OWN_KEY,
    )
