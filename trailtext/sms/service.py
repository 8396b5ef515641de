"""What every step of receiving and sending a text works with."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from trailtext.domain.phrase import Language, Phrase
from trailtext.leases import Busy, leased
from trailtext.sms.operator import Operator
from trailtext.sms.outbound.courier import Addressee, Count, Courier, Unwanted
from trailtext.sms.outbound.pace import Priority
from trailtext.state.budgets import Allowance, Budgets
from trailtext.state.outbox import Outbox, Reply
from trailtext.state.senders import Senders
from trailtext.storage import AWS_ERRORS, Bucket, Key, Table
from trailtext.text.shaping import shape
from trailtext.wording.voice import Voice

LEASE = timedelta(seconds=30)  # longer than `sms_inbound` runs, shorter than Lambda's retry delay
NOTICES = Allowance("notices", 20)


@dataclass(frozen=True)
class SmsService:
    table: Table
    bucket: Bucket
    courier: Courier
    budgets: Budgets
    keep_for: timedelta
    label: str
    operator: Operator
    public_url: str
    count: Count
    start_relaying: Callable[[], None]  # now, and not at the next scheduled run
    country: Callable[[], str | None] = lambda: None  # that the reader is likely to be in

    @property
    def senders(self) -> Senders:
        return Senders(self.table)

    def voice(self, language: Language) -> Voice:
        return Voice(self.table.clock(), language=language, country=self.country)

    def texts(self, text: Phrase, language: Language) -> list[str]:
        return shape(self.voice(language).say(text), self.label).parts

    def notify(
        self,
        conversation_id: str,
        to: Addressee,
        notice_id: str,
        texts: list[str],
        allowance: Allowance | None = NOTICES,
        priority: Priority = Priority.ANSWER,
    ) -> bool:
        """Send a fixed text, once per `notice_id`, and give whether this call sent it.

        Only that it went is kept, and not its words. No queue holds its callers to one at a time,
        so a lease keeps a twin out. An error from the table means that the text has not gone.
        """
        notices, sent = Outbox.of_notices(self.table, conversation_id), list[Reply]()
        if notices.is_finished(notice_id):
            return False
        lease = Key(notices.partition, f"sending#{notice_id}")
        try:
            with suppress(Unwanted), leased(self.table.in_real_time, lease, LEASE) as ours:
                if not ours:
                    raise Busy
                if notices.is_finished(notice_id):  # by a twin, just now
                    return False
                if allowance and not self.budgets.allows(allowance, conversation_id):
                    self.count("TextsIgnored", cause="allowance")
                    return False
                self.courier.deliver(Reply(texts=texts), to, priority, sent.append)
                notices.put(notice_id, Reply())
                if allowance:
                    self.budgets.spend(allowance.counter, conversation_id)
        except AWS_ERRORS:
            if not sent:
                raise
        return bool(sent)
