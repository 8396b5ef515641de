"""An SQS queue of records."""

from __future__ import annotations

import json
import secrets
from dataclasses import dataclass
from hashlib import sha256
from math import ceil
from typing import TYPE_CHECKING, Any

from trailtext.storage import Record

if TYPE_CHECKING:
    from types_boto3_sqs import SQSClient

FIRST_PAUSE_S = 3


@dataclass(frozen=True)
class Queue:
    client: SQSClient
    url: str

    def add(self, record: Record, group: str | None = None, once_per: str | None = None) -> None:
        """A FIFO queue needs a `group`, and drops a repeat of `once_per` within five minutes."""
        body = json.dumps(record.model_dump(mode="json"))  # SQS refuses some raw characters
        self.add_body(body, group, once_per)

    def add_body(self, body: str, group: str | None = None, once_per: str | None = None) -> None:
        digest = sha256((once_per or secrets.token_hex()).encode()).hexdigest()
        fifo: Any = {"MessageGroupId": group, "MessageDeduplicationId": digest} if group else {}
        self.client.send_message(QueueUrl=self.url, MessageBody=body, **fifo)

    def bring_back(self, receipt: str, after_s: float) -> None:
        """Unless it is finished by then."""
        self.client.change_message_visibility(
            QueueUrl=self.url, ReceiptHandle=receipt, VisibilityTimeout=ceil(after_s)
        )


def back_off_s(deliveries: int, longest_s: float) -> float:
    """The pause after a message's latest delivery has failed. It doubles each time."""
    return min(longest_s, FIRST_PAUSE_S * 2.0 ** (deliveries - 1))
