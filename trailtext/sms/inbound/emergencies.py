"""The fixed answer to a text that sounds like an emergency. No budget or opt-out holds it back."""

from contextlib import suppress
from datetime import datetime

from botocore.exceptions import BotoCoreError, ClientError

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.errors import TrailTextError
from trailtext.sms.carriers.carrier import NotSent
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.service import SmsService
from trailtext.state.conversations import load_conversation
from trailtext.state.outbox import Outbox
from trailtext.state.senders import Sender
from trailtext.text.emergency import emergency_language
from trailtext.text.language import language_of
from trailtext.text.reading import Reading
from trailtext.tools.call import Hiker
from trailtext.wording import fixed

REPLIES_PER_DAY = 50  # beyond any person, and still a limit on two machines in a loop
RECORDED_TRIES = 2
SLOW_TRY_S = 18  # a table that hangs may take this long to fail one


def answer_emergency(text: Incoming, service: SmsService, per_day: int = REPLIES_PER_DAY) -> None:
    heard_in = emergency_language(text.reading.text)
    if heard_in is None:
        return
    language = language_of(text.reading.text) or heard_in
    service.count("Emergencies")
    hiker, allowed = Hiker(position=_position_in(text)), False
    for _ in range(RECORDED_TRIES):
        with suppress(BotoCoreError, ClientError, NotSent):  # Lambda's own retry is a minute away
            if hiker.position is None and not _gives_a_new_position(text.reading):
                hiker = load_conversation(service.table, text.conversation_id).hiker
            allowed = allowed or service.budgets.take("emergencies", text.conversation_id, per_day)
            if allowed:
                keep_for = Sender(device=text.reading.device).keep_for(service.keep_for)
                outbox = Outbox.of_conversation(service.table, text.conversation_id, keep_for)
                texts = service.texts(emergency_text(hiker, service.table.clock()), language)
                service.send_once(outbox, f"emergency#{text.id}", texts, text.number)
            return
        if service.courier.deadline.remaining_s < SLOW_TRY_S:
            break
    # Unpaced and unrecorded, since this reply is better sent twice than not at all.
    for part in service.texts(emergency_text(hiker, service.table.clock()), language):
        service.courier.carrier.send_text(text.number, part)


def emergency_text(hiker: Hiker, now: datetime) -> Phrase:
    return fixed.emergency(hiker.position, now - (hiker.positioned_at or now))


def _gives_a_new_position(reading: Reading) -> bool:
    """The text tries to give a new one, so the last must not be read out to a dispatcher."""
    from trailtext.locate.positions import find_unread, has_position  # slow to import

    return has_position(reading.text) or find_unread(reading.text) is not None


def _position_in(text: Incoming) -> Point | None:
    """It may be read out to a dispatcher, so a position that took a guess is left out."""
    if text.reading.position:
        return text.reading.position
    from trailtext.locate.positions import find_position  # slow to import, and few texts need it

    with suppress(TrailTextError):
        found = find_position(text.reading.text)
        return found.point if found and not found.assumption else None
    return None
