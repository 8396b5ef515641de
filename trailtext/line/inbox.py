"""The queue of texts to answer. Each sender is one FIFO group, so their texts stay in order."""

from __future__ import annotations

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING

from trailtext.line.incoming import Incoming

if TYPE_CHECKING:
    from types_boto3_sqs import SQSClient

# A failing text holds up its sender's next one, so it gets this long in all, over all its tries.
PATIENCE_S = 105
MAX_TRIES = 4
LEAST_USEFUL_S = 20
RETRY_PAUSE_S = 3


@dataclass(frozen=True)
class Inbox:
    client: SQSClient
    url: str

    def add(self, text: Incoming) -> None:
        self.client.send_message(
            QueueUrl=self.url,
            MessageBody=json.dumps(text.model_dump(mode="json")),  # SQS refuses some raw characters
            MessageGroupId=text.conversation_id,
            MessageDeduplicationId=sha256(f"{text.conversation_id} {text.id}".encode()).hexdigest(),
        )

    def bring_back(self, receipt: str, after_s: float) -> None:
        """Unless it is finished by then."""
        self.client.change_message_visibility(
            QueueUrl=self.url, ReceiptHandle=receipt, VisibilityTimeout=int(after_s)
        )


def time_for_try_s(tries: int, since_first_try_s: float) -> float | None:
    """How long try number `tries` may take, or None if it is time to apologise."""
    left_s = PATIENCE_S - since_first_try_s
    return left_s if tries <= MAX_TRIES and left_s >= LEAST_USEFUL_S else None
