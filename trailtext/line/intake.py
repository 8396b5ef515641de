"""Everything that happens to a text before it is queued. None of it needs a model."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import BeforeValidator

from trailtext.line import pairing, phrases
from trailtext.line.emergencies import answer_emergency
from trailtext.line.incoming import Incoming
from trailtext.line.line import Line
from trailtext.line.pairing import Pairings
from trailtext.line.parts import Parts, join
from trailtext.settings import Settings
from trailtext.sms.emergency import emergency_language
from trailtext.sms.keywords import Keyword, keyword_of
from trailtext.sms.noise import is_auto_reply, is_tapback, split_part
from trailtext.sms.numbers import conversation_id_of, in_countries
from trailtext.sms.reading import read_text
from trailtext.state.budgets import SERVICE
from trailtext.state.outbox import Outbox, Reply
from trailtext.state.senders import Sender
from trailtext.state.watches import WatchStore

MAX_BODY = 2000  # carriers stop at 1,600, and a device adds its tail
KEYWORD_REPLIES_PER_DAY = 20
STRANGER_NOTICES_PER_DAY = 50
_REQUIRED_REPLIES = {
    Keyword.STOP: phrases.STOPPED,
    Keyword.START: phrases.STARTED,
    Keyword.HELP: phrases.HELP,
}


def comma_separated(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, text.split(","))))


class IntakeSettings(Settings):
    countries: Annotated[
        frozenset[str], BeforeValidator(lambda text: comma_separated(text.replace("+", "")))
    ] = frozenset()


@dataclass(frozen=True)
class Intake:
    line: Line
    enqueue: Callable[[Incoming], None]
    hash_key: str
    countries: frozenset[str]  # calling codes; empty is all
    allowed_numbers: frozenset[str]  # empty is all

    def receive(self, message_id: str, number: str, body: str, at: datetime) -> None:
        if self.countries and not in_countries(number, self.countries):
            return self.line.count("TextsIgnored", cause="country")
        if len(body) > MAX_BODY:
            body = f"{body[: MAX_BODY - 400]} {body[-400:]}"
        if is_tapback(body):
            return self.line.count("TextsIgnored", cause="tapback")
        conversation_id = conversation_id_of(number, self.hash_key)
        reading = read_text(body)
        text = Incoming(
            id=message_id, number=number, conversation_id=conversation_id, reading=reading, at=at
        )
        self.line.count("TextsReceived")
        if (keyword := keyword_of(reading.text)) in _REQUIRED_REPLIES:
            return self._obey(keyword, text)
        if is_auto_reply(reading.text):
            answer_emergency(text, self.line, per_day=1)  # in case a person wrote it after all
            return self.line.count("TextsIgnored", cause="auto-reply")
        try:
            answer_emergency(text, self.line)
        finally:
            self._pass_on(text)

    def _pass_on(self, text: Incoming) -> None:
        self._hold_if_split(text)
        if self._admits(text):
            self.enqueue(text)
        elif not self.line.senders.opted_out(text.conversation_id):
            self._turn_away(text)

    def _hold_if_split(self, text: Incoming) -> None:
        """Parts are stored here and not in the queue, so the first one's turn can see the rest."""
        split = split_part(text.reading.text)
        if not split or Outbox.of_conversation(self.line.table, text.conversation_id).get(text.id):
            return
        parts = Parts(self.line.table, text.conversation_id, split.count)
        parts.add(text.id, split, text.reading)
        arrived = parts.arrived()
        if len(arrived) == split.count and not any(
            emergency_language(one.reading.text) for one in arrived
        ):
            answer_emergency(text.model_copy(update={"reading": join(arrived)}), self.line)

    def _obey(self, keyword: Keyword, text: Incoming) -> None:
        line, conversation_id = self.line, text.conversation_id
        notices = Outbox.of_notices(line.table, conversation_id)
        if notices.get(text.id) is None:
            self._note_consent(keyword, text)
            is_due = line.budgets.take("keywords", conversation_id, KEYWORD_REPLIES_PER_DAY)
            texts = line.texts(_REQUIRED_REPLIES[keyword]) if is_due else []
            notices.put_new(text.id, Reply(texts=texts))
        elif keyword is (
            Keyword.START if line.senders.opted_out(conversation_id) else Keyword.STOP
        ):
            return  # a late retry must neither undo nor contradict the keyword that followed it
        line.send_once(notices, text.id, [], text.number)

    def _note_consent(self, keyword: Keyword, text: Incoming) -> None:
        line, conversation_id = self.line, text.conversation_id
        if keyword is Keyword.STOP:
            sender = line.senders.get(conversation_id).seen_on(text.reading.device)
            line.senders.opt_out(conversation_id, sender)
            WatchStore(line.table).end_all(conversation_id)
        elif keyword is Keyword.START:
            line.senders.opt_in(conversation_id)

    def _admits(self, text: Incoming) -> bool:
        if not self.allowed_numbers or text.number in self.allowed_numbers:
            return True
        pairings = Pairings(self.line.table)
        request = pairing.REQUEST.fullmatch(text.reading.text)
        if request and request["code"] and pairings.conversation_of(request["code"]):
            keep_for = Sender(device=text.reading.device).keep_for(self.line.keep_for)
            pairings.admit(text.conversation_id, keep_for)
        return pairings.admitted(text.conversation_id)

    def _turn_away(self, text: Incoming) -> None:
        line, occasion = self.line, f"private#{self.line.budgets.today}"
        line.count("TextsIgnored", cause="not-allowed")
        told = Outbox.of_notices(line.table, text.conversation_id).get(occasion)
        if not told and line.budgets.take("strangers", SERVICE, STRANGER_NOTICES_PER_DAY):
            line.notify(text.conversation_id, text.number, occasion, phrases.PRIVATE)
