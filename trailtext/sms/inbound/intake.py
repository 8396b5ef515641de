"""Everything that happens to a text before it is queued. None of it needs a model."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import BeforeValidator

from trailtext.settings import Settings
from trailtext.sms.inbound import pairing
from trailtext.sms.inbound.emergencies import answer_emergency
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.keywords import Keyword, keyword_of
from trailtext.sms.inbound.noise import is_auto_reply, is_tapback, split_part
from trailtext.sms.inbound.pairing import Pairings
from trailtext.sms.inbound.parts import Parts, join
from trailtext.sms.numbers import conversation_id_of, in_countries
from trailtext.sms.service import SmsService
from trailtext.state.budgets import SERVICE
from trailtext.state.outbox import Outbox, Reply
from trailtext.state.senders import Sender
from trailtext.state.watches import WatchStore
from trailtext.text.emergency import emergency_language
from trailtext.text.language import language_of
from trailtext.text.reading import read_text
from trailtext.wording import fixed

MAX_BODY = 2000  # carriers stop at 1,600, and a device adds its tail
KEYWORD_REPLIES_PER_DAY = 20
STRANGER_NOTICES_PER_DAY = 50
_REQUIRED_REPLIES = {
    Keyword.STOP: fixed.STOPPED,
    Keyword.START: fixed.STARTED,
    Keyword.HELP: fixed.HELP,
}


def comma_separated(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, text.split(","))))


class IntakeSettings(Settings):
    countries: Annotated[
        frozenset[str], BeforeValidator(lambda text: comma_separated(text.replace("+", "")))
    ] = frozenset()


@dataclass(frozen=True)
class Intake:
    service: SmsService
    enqueue: Callable[[Incoming], None]
    hash_key: str
    countries: frozenset[str]  # calling codes; empty is all
    allowed_numbers: frozenset[str]  # empty is all

    def receive(self, message_id: str, number: str, body: str, at: datetime) -> None:
        if self.countries and not in_countries(number, self.countries):
            return self.service.count("TextsIgnored", cause="country")
        if len(body) > MAX_BODY:
            body = f"{body[: MAX_BODY - 400]} {body[-400:]}"
        if is_tapback(body):
            return self.service.count("TextsIgnored", cause="tapback")
        conversation_id = conversation_id_of(number, self.hash_key)
        reading = read_text(body)
        text = Incoming(
            id=message_id, number=number, conversation_id=conversation_id, reading=reading, at=at
        )
        self.service.count("TextsReceived")
        if (keyword := keyword_of(reading.text)) in _REQUIRED_REPLIES:
            return self._obey(keyword, text)
        if is_auto_reply(reading.text):
            answer_emergency(text, self.service, per_day=1)  # in case a person wrote it after all
            return self.service.count("TextsIgnored", cause="auto-reply")
        try:
            answer_emergency(text, self.service)
        finally:
            self._pass_on(text)

    def _pass_on(self, text: Incoming) -> None:
        self._hold_if_split(text)
        if self._admits(text):
            self.enqueue(text)
        elif not self.service.senders.opted_out(text.conversation_id):
            self._turn_away(text)

    def _hold_if_split(self, text: Incoming) -> None:
        """Parts are stored here and not in the queue, so the first one's turn can see the rest."""
        split = split_part(text.reading.text)
        if not split or Outbox.of_conversation(self.service.table, text.conversation_id).get(
            text.id
        ):
            return
        parts = Parts(self.service.table, text.conversation_id, split.count)
        parts.add(text.id, split, text.reading)
        arrived = parts.arrived()
        if len(arrived) == split.count and not any(
            emergency_language(one.reading.text) for one in arrived
        ):
            answer_emergency(text.model_copy(update={"reading": join(arrived)}), self.service)

    def _obey(self, keyword: Keyword, text: Incoming) -> None:
        service, conversation_id = self.service, text.conversation_id
        notices = Outbox.of_notices(service.table, conversation_id)
        if notices.get(text.id) is None:
            sender = service.senders.get(conversation_id).seen_on(text.reading.device)
            self._note_consent(keyword, conversation_id, sender)
            # English keywords are the same in every language, so they tell nothing of it.
            said_in = language_of(text.reading.text)
            language = said_in if said_in and said_in != "en" else sender.language
            is_due = service.budgets.take("keywords", conversation_id, KEYWORD_REPLIES_PER_DAY)
            texts = service.texts(_REQUIRED_REPLIES[keyword], language) if is_due else []
            notices.put_new(text.id, Reply(texts=texts))
        elif keyword is (
            Keyword.START if service.senders.opted_out(conversation_id) else Keyword.STOP
        ):
            return  # a late retry must neither undo nor contradict the keyword that followed it
        service.send_once(notices, text.id, [], text.number)

    def _note_consent(self, keyword: Keyword, conversation_id: str, sender: Sender) -> None:
        service = self.service
        if keyword is Keyword.STOP:
            service.senders.opt_out(conversation_id, sender)
            WatchStore(service.table).end_all(conversation_id)
        elif keyword is Keyword.START:
            service.senders.opt_in(conversation_id)

    def _admits(self, text: Incoming) -> bool:
        if not self.allowed_numbers or text.number in self.allowed_numbers:
            return True
        pairings = Pairings(self.service.table)
        request = pairing.REQUEST.fullmatch(text.reading.text)
        if request and request["code"] and pairings.conversation_of(request["code"]):
            keep_for = Sender(device=text.reading.device).keep_for(self.service.keep_for)
            pairings.admit(text.conversation_id, keep_for)
        return pairings.admitted(text.conversation_id)

    def _turn_away(self, text: Incoming) -> None:
        service, notice_id = self.service, f"private#{self.service.budgets.today}"
        service.count("TextsIgnored", cause="not-allowed")
        told = Outbox.of_notices(service.table, text.conversation_id).get(notice_id)
        if not told and service.budgets.take("strangers", SERVICE, STRANGER_NOTICES_PER_DAY):
            texts = service.texts(fixed.PRIVATE, language_of(text.reading.text) or "en")
            service.notify(text.conversation_id, text.number, notice_id, texts)
