"""The fixed answer to a text that sounds like an emergency. No opt-out or outage holds it back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Language
from trailtext.errors import TrailTextError
from trailtext.retries import retry
from trailtext.sms.carriers.carrier import CarrierDown, Throttled
from trailtext.sms.inbound.country import guess_country
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.noise import is_auto_reply
from trailtext.sms.outbound.courier import Addressee
from trailtext.sms.outbound.pace import Priority
from trailtext.sms.service import SmsService
from trailtext.state.budgets import Allowance
from trailtext.state.conversations import load_conversation
from trailtext.state.outbox import Outbox
from trailtext.storage import AWS_ERRORS
from trailtext.text.emergency import emergency_language
from trailtext.text.language import language_of
from trailtext.text.reading import Reading
from trailtext.tools.call import Hiker
from trailtext.wording import fixed

REPLIES = Allowance("emergencies", 50)  # beyond any person, but a limit on two machines in a loop
REPLIES_TO_A_MACHINE = Allowance("emergencies", 1)  # in case a person wrote it after all
PAUSES_S = (0.3,)


def answer_emergency(text: Incoming, service: SmsService) -> bool:
    """Whether this call sent it. `service` should be one that soon gives up on the table."""
    allowance = REPLIES_TO_A_MACHINE if is_auto_reply(text.reading.text) else REPLIES
    return retry(lambda: _answer(text, service, allowance), (CarrierDown, Throttled), PAUSES_S)


def answer_if_owed(text: Incoming, service: SmsService, part_ids: Sequence[str] = ()) -> None:
    """Before any other reply to it. One that its own budget held back is paid for as an answer."""
    if text.has_emergency_reply or not emergency_language(text.reading.text):
        return
    notices = Outbox.of_notices(service.table, text.conversation_id)
    if any(notices.is_finished(_notice_id(one)) for one in part_ids or [text.id]):
        return
    if _answer(text, service, allowance=None):
        service.budgets.spend("texts", text.conversation_id)


def _answer(text: Incoming, service: SmsService, allowance: Allowance | None) -> bool:
    words, sent_at = text.reading.text, service.table.clock() - text.late_by
    hiker = Hiker(position=_position_in(text), positioned_at=sent_at)
    language = language_of(words) or emergency_language(words) or "en"
    has_moved = hiker.position is None and _gives_a_new_position(text.reading)

    def texts() -> list[str]:
        return emergency_texts(hiker, has_moved, text.number, language, service)

    try:
        if hiker.position is None:
            hiker = load_conversation(service.table, text.conversation_id).hiker
        to, notice_id = Addressee(text.number), _notice_id(text.id)
        return service.notify(
            text.conversation_id, to, notice_id, texts(), allowance, Priority.EMERGENCY
        )
    except AWS_ERRORS:
        # Unpaced and unrecorded, since this reply is better sent twice than not at all.
        for part in texts():
            service.courier.carrier.send_text(text.number, part)
        return True


def _notice_id(text_id: str) -> str:
    return f"emergency#{text_id}"


def emergency_texts(
    hiker: Hiker, has_moved: bool, number: str, language: Language, service: SmsService
) -> list[str]:
    """A position that they have left is not read out, but still tells which country they are in."""
    now = service.table.clock()
    country, is_sure = guess_country(hiker, number, now)
    position, age = None if has_moved else hiker.position, now - (hiker.positioned_at or now)
    words = fixed.emergency(position, age, country, is_sure=is_sure)
    return replace(service, country=lambda: country).texts(words, language)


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
