"""A text on its way from `sms_inbound` to `converse`."""

from datetime import timedelta

from pydantic import AwareDatetime

from trailtext.clock import real_now
from trailtext.sms.outbound.courier import Addressee
from trailtext.sms.service import SmsService
from trailtext.storage import Record
from trailtext.text.reading import Reading

ON_TIME_WITHIN = timedelta(minutes=1)


class Incoming(Record):
    id: str
    number: str  # to reply to; a queue is the only place where one is kept
    conversation_id: str
    reading: Reading
    at: AwareDatetime  # in real time
    has_emergency_reply: bool = False  # which the table may have been too unwell to record

    @property
    def late_by(self) -> timedelta:
        """Unlike `at`, this can be used with a scene's clock."""
        waited = real_now() - self.at
        return waited if waited > ON_TIME_WITHIN else timedelta(0)


def sender_of(text: Incoming, service: SmsService) -> Addressee:
    """Who wants a reply to it until they send STOP or FORGET."""
    standing = service.senders.standing
    return Addressee(text.number, lambda: standing(text.conversation_id).wants_reply_to(text.at))
