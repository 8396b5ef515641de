"""Why a text got no reply, by the service's own tests and from what it has stored."""

from functions import _budgets
from functions._secrets import secret
from infra.local.stack import LocalStack
from trailtext.clock import real_now
from trailtext.sms.inbound.echoes import is_echo, note_text
from trailtext.sms.inbound.intake import IntakeSettings, comma_separated
from trailtext.sms.inbound.keywords import keyword_of
from trailtext.sms.inbound.noise import is_auto_reply, is_tapback, split_part
from trailtext.sms.numbers import in_countries
from trailtext.sms.service import NOTICES
from trailtext.state.budgets import Ration
from trailtext.state.senders import Senders
from trailtext.text.reading import read_text


def why_no_reply(stack: LocalStack, number: str, body: str) -> str:
    """Asked just after the text. The causes are in the order in which the service meets them."""
    conversation_id, reading = stack.conversation_id(number), read_text(body)
    senders, budgets = Senders(stack.table), _budgets.budgets(stack.table)
    sender, countries = senders.get(conversation_id), IntakeSettings.from_environment().countries
    last, this = sender.last_text, note_text(sender, reading, real_now()).last_text
    is_repeat = last and this and last.digest == this.digest
    allowed = comma_separated(secret("TRAILTEXT_ALLOWED_NUMBERS") or "")
    has_notices = budgets.allows(NOTICES, conversation_id)
    causes = {
        "the line does not answer this country": countries and not in_countries(number, countries),
        "it reads as a reaction to a message": is_tapback(body),
        "it reads as an auto-reply": is_auto_reply(reading.text),
        "this number has sent STOP. START opts it back in": (
            senders.standing(conversation_id).opted_out
        ),
        "today's replies to keywords are spent": keyword_of(reading.text) and not has_notices,
        "today's answers are spent": budgets.left(conversation_id).ration is Ration.NONE,
        "it is one part of a split text, and the rest is awaited": split_part(reading.text),
        "it repeats the last text within two minutes, as a machine would": (
            is_repeat and is_echo(sender)
        ),
        "the line is busy, and keeps its answers for questions": (
            budgets.left(conversation_id).ration is Ration.SHORT
        ),
        "the line is private, and has told this number so today": allowed and number not in allowed,
    }
    found = (cause for cause, holds in causes.items() if holds)
    return next(found, "the cause is not recorded. The terminal shows any error")
