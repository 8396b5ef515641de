"""The queue of texts to answer. Each sender is one FIFO group, so their texts stay in order."""

from __future__ import annotations

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from trailtext.sms.inbound.incoming import Incoming

if TYPE_CHECKING:
    from types_boto3_sqs import SQSClient

# A failing text holds up its sender's next one, so it gets this long in all, over all its tries.
PATIENCE_S = 105
MAX_TRIES = 4
LEAST_USEFUL_S = 10  # enough for the rules, or to send what an earlier try wrote
MAX_TRIES_WITH_MODEL = 2  # the model's path may be what fails, and each try of it is paid for
LEAST_FOR_MODEL_S = 40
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


class Try(NamedTuple):
    allowed_s: float
    with_model: bool


def plan_try(tries: int, since_first_try_s: float) -> Try | None:
    """What try number `tries` may use, or None if it is time to apologise."""
    left_s = PATIENCE_S - since_first_try_s
    if tries > MAX_TRIES or left_s < LEAST_USEFUL_S:
        return None
    return Try(left_s, tries <= MAX_TRIES_WITH_MODEL and left_s >= LEAST_FOR_MODEL_S)
