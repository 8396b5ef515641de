"""A text on its way from `sms_inbound` to `converse`."""

from pydantic import AwareDatetime

from trailtext.sms.outbound.courier import Addressee
from trailtext.sms.service import SmsService
from trailtext.storage import Record
from trailtext.text.reading import Reading


class Incoming(Record):
    id: str
    number: str  # to reply to; a queue is the only place where one is kept
    conversation_id: str
    reading: Reading
    at: AwareDatetime


def sender_of(text: Incoming, service: SmsService) -> Addressee:
    """Who wants a reply to it until they send STOP or FORGET."""
    standing = service.senders.standing
    return Addressee(text.number, lambda: standing(text.conversation_id).wants_reply_to(text.at))
