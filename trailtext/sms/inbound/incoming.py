"""A text on its way from `sms_inbound` to `converse`."""

from pydantic import AwareDatetime

from trailtext.storage import Record
from trailtext.text.reading import Reading


class Incoming(Record):
    id: str
    number: str  # to reply to; the queue is the only place where one is kept
    conversation_id: str
    reading: Reading
    at: AwareDatetime
