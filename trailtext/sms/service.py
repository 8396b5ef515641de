"""What every step of receiving and sending a text works with."""

from dataclasses import dataclass
from datetime import timedelta

from trailtext.domain.phrase import Language, Phrase
from trailtext.leases import leased
from trailtext.sms.outbound.courier import Count, Courier
from trailtext.state.budgets import Budgets
from trailtext.state.outbox import Outbox, Reply
from trailtext.state.senders import Senders
from trailtext.storage import Bucket, Key, Table
from trailtext.text.shaping import shape
from trailtext.wording.voice import Voice

LEASE = timedelta(seconds=30)  # longer than `sms_inbound` runs, shorter than Lambda's retry delay


class Busy(Exception):
    """Another delivery of the same event is being handled. Lambda will bring this one back."""


@dataclass(frozen=True)
class SmsService:
    table: Table
    bucket: Bucket
    leases: Table  # on the real clock
    courier: Courier
    budgets: Budgets
    keep_for: timedelta
    label: str
    public_url: str
    count: Count

    @property
    def senders(self) -> Senders:
        return Senders(self.table)

    def voice(self, language: Language) -> Voice:
        return Voice(self.table.clock(), language=language)

    def texts(self, text: Phrase, language: Language) -> list[str]:
        return shape(self.voice(language).say(text), self.label).parts

    def notify(self, conversation_id: str, number: str, notice_id: str, texts: list[str]) -> None:
        """Send a fixed text, once per `notice_id`."""
        outbox = Outbox.of_notices(self.table, conversation_id)
        self.send_once(outbox, notice_id, texts, number)

    def send_once(
        self, outbox: Outbox, reply_id: str, texts: list[str], number: str, *, is_owed: bool = False
    ) -> None:
        """For callers that no queue holds to one at a time: a lease keeps a twin out."""
        if (done := outbox.get(reply_id)) and done.finished:
            return
        with leased(self.leases, Key(outbox.partition, f"sending#{reply_id}"), LEASE) as ours:
            if not ours:
                raise Busy
            reply = outbox.get(reply_id) or Reply(texts=texts)
            self.courier.deliver(outbox, reply_id, reply, number, is_owed=is_owed)
