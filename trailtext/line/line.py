"""What every part of the line works with."""

from dataclasses import dataclass
from datetime import timedelta

from layers_store.storage import Bucket, Key, Record, Table
from trailtext.line.courier import Count, Courier
from trailtext.sms.shaping import shape
from trailtext.state.budgets import Budgets
from trailtext.state.outbox import Outbox, Reply
from trailtext.state.senders import Senders

LEASE = timedelta(seconds=30)  # longer than `sms_inbound` runs, shorter than Lambda's retry delay


class Busy(Exception):
    """Another delivery of the same event is being handled. Lambda will bring this one back."""


@dataclass(frozen=True)
class Line:
    table: Table
    bucket: Bucket
    leases: Table  # on the real clock
    courier: Courier
    budgets: Budgets
    keep_for: timedelta
    label: str
    count: Count

    @property
    def senders(self) -> Senders:
        return Senders(self.table)

    def texts(self, text: str) -> list[str]:
        return shape(text, self.label).parts

    def notify(self, conversation_id: str, number: str, occasion: str, text: str) -> None:
        """Send a fixed text, once per `occasion`."""
        outbox = Outbox.of_notices(self.table, conversation_id)
        self.send_once(outbox, occasion, self.texts(text), number)

    def send_once(self, outbox: Outbox, reply_id: str, texts: list[str], number: str) -> None:
        """For callers that no queue holds to one at a time: a lease keeps a twin out."""
        lease = Key(outbox.partition, f"sending#{reply_id}")
        if not self.leases.put_new(lease, Record(), LEASE):
            raise Busy
        try:
            reply = outbox.get(reply_id) or Reply(texts=texts)
            self.courier.deliver(outbox, reply_id, reply, number)
        finally:
            self.leases.delete(lease)
