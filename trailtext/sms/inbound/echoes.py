"""Recognises a machine that answers each of our replies with the same words."""

from datetime import datetime, timedelta
from hashlib import sha256

from trailtext.state.senders import LastText, Sender
from trailtext.text.reading import Reading

WITHIN = timedelta(minutes=2)  # a machine answers in seconds; a morning preset comes a day later
# "zoom in" may be meant several times over, and a hiker on a bad link asks again.
MAX_REPEATS_OF_A_REQUEST = 6


def note_text(sender: Sender, reading: Reading, at: datetime) -> Sender:
    digest = sha256(reading.model_dump_json().encode()).hexdigest()[:16]
    last = sender.last_text
    if last and last.digest == digest and abs(at - last.at) < WITHIN:
        noted = last.model_copy(update={"at": at, "repeats": last.repeats + 1})
    else:
        noted = LastText(digest=digest, at=at)
    return sender.model_copy(update={"last_text": noted})


def note_request(sender: Sender) -> Sender:
    """The last text called for a tool, so it was a request and not just words."""
    noted = sender.last_text and sender.last_text.model_copy(update={"was_request": True})
    return sender.model_copy(update={"last_text": noted})


def is_echo(sender: Sender) -> bool:
    last = sender.last_text
    return last is not None and last.repeats > (MAX_REPEATS_OF_A_REQUEST if last.was_request else 0)
