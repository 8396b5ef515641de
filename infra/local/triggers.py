"""Lambda's part between topics, queues and functions, with the waits that it imposes."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from moto.sqs.models import sqs_backends

from infra.aws.template import Function, functions, resolve
from infra.local import events
from infra.local.cloud import ACCOUNT, REGION
from infra.local.router import InvocationFailed, Router
from trailtext.clock import real_now

ASYNC_RETRIES_AFTER_S = (60, 120)  # of an event from a topic

Invocation = Callable[[], None]


class Reader(NamedTuple):
    """An event source mapping."""

    function: Function
    queue: str  # its logical id
    batch_size: int
    concurrency: int


class _Retry(NamedTuple):
    due_s: float
    invoke: Invocation


@dataclass
class Triggers:
    known: dict[str, str]
    router: Router
    sqs: Callable[[], Any]
    _published: list[tuple[str, str]] = field(default_factory=list)
    _retries: list[_Retry] = field(default_factory=list)
    _in_hand: list[str] = field(default_factory=list)  # the ids of messages that a function has

    def readers(self) -> list[Reader]:
        return [
            Reader(
                function,
                one["EventSourceArn"]["Fn::GetAtt"].removesuffix(".Arn"),
                one["BatchSize"],
                int(resolve(one["ScalingConfig"]["MaximumConcurrency"], self.known)),
            )
            for function in functions().values()
            for one in function.queue_readers
        ]

    def publish(self, topic_arn: str, message: str) -> None:
        self._published.append((topic_arn, message))

    def next_notification(self) -> Invocation | None:
        if self._published:
            topic_arn, message = self._published.pop(0)
            return partial(self._notify, topic_arn, events.sns_event(topic_arn, message))
        if due := next((one for one in self._retries if one.due_s <= _now_s()), None):
            self._retries.remove(due)
            return due.invoke
        return None

    def next_batch(self, reader: Reader) -> Invocation | None:
        """What fails stays hidden until its visibility time is up."""
        if not any(at_s <= _now_s() for at_s in self._visible_at_s(reader).values()):
            return None
        messages = (
            self.sqs()
            .receive_message(
                QueueUrl=self.known[reader.queue],
                MaxNumberOfMessages=reader.batch_size,
                AttributeNames=["All"],
            )
            .get("Messages")
        )  # none if the receive moved it to the dead letters
        return partial(self._read, reader, messages) if messages else None

    def idle_for_s(self) -> float | None:
        """Until something is due, or None if nothing is left but what a function has in hand."""
        firsts = (one for reader in self.readers() for one in self._visible_at_s(reader).items())
        due_s = [at_s for message_id, at_s in firsts if message_id not in self._in_hand]
        due_s += [one.due_s for one in self._retries] + [0] * len(self._published)
        return max(0.001, min(due_s) - _now_s()) if due_s else None

    def _notify(self, topic_arn: str, event: events.Event) -> None:
        for function in functions().values():
            if topic_arn in [resolve(one["Topic"], self.known) for one in function.events("SNS")]:
                self._deliver(function, event, ASYNC_RETRIES_AFTER_S)

    def _deliver(self, function: Function, event: events.Event, waits_s: tuple[int, ...]) -> None:
        if self._try(function, event) is not None:
            return
        if waits_s:
            again = partial(self._deliver, function, event, waits_s[1:])
            self._retries.append(_Retry(_now_s() + waits_s[0], again))
            return
        on_failure = function.properties["EventInvokeConfig"]["DestinationConfig"]["OnFailure"]
        url = self.known[on_failure["Destination"]["Fn::GetAtt"].removesuffix(".Arn")]
        record = {"requestContext": {"condition": "RetriesExhausted"}, "requestPayload": event}
        self.sqs().send_message(QueueUrl=url, MessageBody=json.dumps(record))

    def _read(self, reader: Reader, messages: list[Any]) -> None:
        event = events.sqs_event(self.known[f"{reader.queue}.Arn"], messages)
        ids = [message["MessageId"] for message in messages]
        self._in_hand += ids
        reply = self._try(reader.function, event)
        for message_id in ids:
            self._in_hand.remove(message_id)
        if reply is None:
            return
        failed = [one["itemIdentifier"] for one in reply.get("batchItemFailures", [])]
        for message in messages:
            if message["MessageId"] not in failed:
                self.sqs().delete_message(
                    QueueUrl=self.known[reader.queue], ReceiptHandle=message["ReceiptHandle"]
                )

    def _try(self, function: Function, event: events.Event) -> Any:
        try:
            return self.router.invoke(function.name, event)
        except InvocationFailed:
            return None

    def _visible_at_s(self, reader: Reader) -> dict[str, float]:
        """By id, of each message that is first in its group. No API gives this, so moto is read."""
        name = self.known[f"{reader.queue}.QueueName"]
        queue: Any = sqs_backends[ACCOUNT][REGION].queues.get(name)
        firsts: dict[str, Any] = {}
        for message in list(queue._messages) if queue else ():
            ends_s = message.sent_timestamp / 1000 + queue.message_retention_period
            if ends_s <= _now_s() + 1 and message.visible:  # moto would let it hold up its group
                queue._messages.remove(message)
                queue.pending_messages.discard(message)
            else:
                firsts.setdefault(message.group_id or message.id, message)
        return {one.id: (one.visible_at + 1) / 1000 for one in firsts.values()}


def _now_s() -> float:
    return real_now().timestamp()
