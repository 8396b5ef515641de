"""Carriers want the opt-in reply before recurring texts, and a watch can be set with no START."""

from contextlib import suppress

from trailtext.domain.phrase import Language
from trailtext.leases import Busy
from trailtext.sms.carriers.carrier import NotSent
from trailtext.sms.inbound.incoming import Incoming, sender_of
from trailtext.sms.inbound.keywords import Keyword
from trailtext.sms.service import SmsService
from trailtext.storage import AWS_ERRORS
from trailtext.text.emergency import emergency_language


def confirm_opt_in(text: Incoming, language: Language, service: SmsService) -> None:
    """A text of its own, after the whole reply has gone, so that it takes nothing from that.

    Only a line with a support contact can have been registered with these words.
    """
    if not service.operator.support or emergency_language(text.reading.text):
        return
    with suppress(NotSent, Busy, *AWS_ERRORS):  # a retry would hold up the sender's next text
        if service.senders.standing(text.conversation_id).started_ms is None:
            texts = service.operator.reply_to(Keyword.START, service.voice(language), service.label)
            service.notify(text.conversation_id, sender_of(text, service), "opt-in", texts)
