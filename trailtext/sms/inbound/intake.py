"""Everything that happens to a text before it is queued. None of it needs a model."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator

from trailtext.clock import real_now
from trailtext.queues import Queue
from trailtext.settings import Settings
from trailtext.sms.checking_in.ok import OkText, is_ok
from trailtext.sms.inbound import pairing
from trailtext.sms.inbound.country import answering
from trailtext.sms.inbound.emergencies import answer_emergency
from trailtext.sms.inbound.guesses import may_guess
from trailtext.sms.inbound.incoming import Incoming, sender_of
from trailtext.sms.inbound.keywords import Keyword, is_yes, keyword_of
from trailtext.sms.inbound.noise import is_auto_reply, is_tapback, split_part
from trailtext.sms.inbound.pairing import Pairings
from trailtext.sms.inbound.parts import Parts, join
from trailtext.sms.inbound.vouching import Vouching
from trailtext.sms.numbers import conversation_id_of, in_countries
from trailtext.sms.operator import REQUIRED_REPLIES
from trailtext.sms.outbound.courier import Addressee
from trailtext.sms.service import SmsService
from trailtext.sms.sharing.ending import end_sharing, end_sharing_before
from trailtext.sms.sharing.wishes import Action, sharing_wish_in
from trailtext.state.follows import Follows
from trailtext.state.outbox import Outbox
from trailtext.state.relays import Relays
from trailtext.state.senders import Sender
from trailtext.state.share_codes import ShareCodes
from trailtext.state.watches import WatchStore
from trailtext.storage import AWS_ERRORS, Record
from trailtext.text.emergency import emergency_language
from trailtext.text.language import language_of
from trailtext.text.reading import read_text
from trailtext.wording import fixed

MAX_BODY = 2000  # carriers stop at 1,600, and a device adds its tail


def comma_separated(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, text.split(","))))


class IntakeSettings(Settings):
    countries: Annotated[
        frozenset[str], BeforeValidator(lambda text: comma_separated(text.replace("+", "")))
    ] = frozenset()


class Chore(Record):
    """One thing to do about a text. Each may fail, and be done again, without the other."""

    kind: Literal["emergency", "routine"]
    text: Incoming


@dataclass(frozen=True)
class Intake:
    service: SmsService
    hasty_service: Callable[[], SmsService]  # which soon gives up on the table
    inbox: Queue  # each sender is one FIFO group, so their texts stay in order
    hash_key: str
    countries: frozenset[str]  # calling codes; empty is all
    allowed_numbers: frozenset[str]  # empty is all
    _with_emergency_reply: set[str] = field(default_factory=set)  # the ids of texts

    def receive(self, message_id: str, number: str, body: str, at: datetime) -> Iterator[Chore]:
        """Each chore is to be tried before the next is taken."""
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
        if keyword_of(reading.text) not in REQUIRED_REPLIES and emergency_language(reading.text):
            self.service.count("Emergencies")
            yield Chore(kind="emergency", text=text)
        if text.id in self._with_emergency_reply:
            text = text.model_copy(update={"has_emergency_reply": True})
        yield Chore(kind="routine", text=text)

    def do(self, chore: Chore) -> None:
        text = chore.text
        if chore.kind == "emergency":
            if answer_emergency(text, self.hasty_service()):
                self._with_emergency_reply.add(text.id)
        elif (keyword := keyword_of(text.reading.text)) in REQUIRED_REPLIES:
            self._obey(keyword, text)
        elif self._rejoins_by_yes(text):
            self._obey(Keyword.START, text)
        elif is_auto_reply(text.reading.text):
            self.service.count("TextsIgnored", cause="auto-reply")
        else:
            self._pass_on(text)

    def _rejoins_by_yes(self, text: Incoming) -> bool:
        """The carrier has told them that they are back, so silence would be a broken promise."""
        return (
            self.service.courier.carrier.takes_yes_as_start
            and is_yes(text.reading.text)
            and self.service.senders.standing(text.conversation_id).was_opted_out(text.at)
        )

    def _pass_on(self, text: Incoming) -> None:
        self._hold_if_split(text)
        if not self._admits(text):
            return self._turn_away(text)
        wish = sharing_wish_in(text.reading.text)
        if wish and wish.ends_everything and not self._is_answered(text):
            self._end_sharing(text.conversation_id)  # its turn does so too, but may have to wait
        if keyword_of(text.reading.text) is Keyword.FORGET and not self._is_answered(text):
            # Its turn does the erasing, but may have to wait. Nothing is to be sent meanwhile.
            self.service.senders.note_forget(text.conversation_id, text.at)
            self._end_all(text.conversation_id)
        if is_ok(text.reading.text):  # likewise, or it could be overdue before its turn came
            with suppress(*AWS_ERRORS):  # its turn records it too
                OkText(text, self.service).record()
        return self.inbox.add(text, text.conversation_id, f"{text.conversation_id} {text.id}")

    def _hold_if_split(self, text: Incoming) -> None:
        """Parts are stored here and not in the queue, so the first one's turn can see the rest."""
        split = split_part(text.reading.text)
        if not split or self._is_answered(text):
            return
        if self.service.senders.standing(text.conversation_id).has_forgotten(text.at):
            return
        parts = Parts(self.service.table, text.conversation_id, split.count)
        parts.add(text, split)
        arrived = parts.arrived()
        is_heard = any(emergency_language(one.reading.text) for one in arrived)
        if len(arrived) < split.count or is_heard:
            return
        if emergency_language((whole := join(arrived, text)).reading.text):
            self.service.count("Emergencies")
            answer_emergency(whole, self.service)

    def _is_answered(self, text: Incoming) -> bool:
        outbox = Outbox.of_conversation(self.service.table, text.conversation_id)
        return outbox.get(text.id) is not None

    def _obey(self, keyword: Keyword, text: Incoming) -> None:
        service, conversation_id = self.service, text.conversation_id
        if Outbox.of_notices(service.table, conversation_id).is_finished(text.id):
            return

        def is_in_force() -> bool:
            """A late retry must neither undo nor contradict the keyword that followed it."""
            if keyword is Keyword.HELP:
                return True
            return service.senders.standing(conversation_id).opted_out is (keyword is Keyword.STOP)

        sender = service.senders.get(conversation_id).seen_on(text.reading.device)
        if keyword is Keyword.STOP:
            service.senders.opt_out(conversation_id, sender, text.at)
            if is_in_force():
                self._end_all(conversation_id)
            else:
                self._end_watches_before(text)
        elif keyword is Keyword.START:
            service.senders.opt_in(conversation_id, text.at)
        # English keywords are the same in every language, so they tell nothing of it.
        said_in = language_of(text.reading.text)
        language = said_in if said_in and said_in != "en" else sender.language
        texts = service.operator.reply_to(
            keyword, answering(text, service).voice(language), service.label, sender.device
        )
        service.notify(conversation_id, Addressee(text.number, is_in_force), text.id, texts)

    def _end_all(self, conversation_id: str) -> None:
        WatchStore(self.service.table).end_all(conversation_id)
        self._end_sharing(conversation_id)
        Relays(self.service.table).remove_all(conversation_id)

    def _end_sharing(self, conversation_id: str) -> None:
        if end_sharing(self.service.table, conversation_id):
            self.service.start_relaying()

    def _end_watches_before(self, text: Incoming) -> None:
        store = WatchStore(self.service.table)
        waited = real_now() - text.at  # to the second, since a new watch may follow closely
        sent_at = store.table.clock() - waited
        for watch in store.kept_for(text.conversation_id):
            if watch.set_at <= sent_at:
                store.end(watch)
        end_sharing_before(store.table, text.conversation_id, sent_at)

    def _admits(self, text: Incoming) -> bool:
        if not self.allowed_numbers or text.number in self.allowed_numbers:
            return True
        pairings = Pairings(self.service.table)
        if self._has_a_valid_code(text):
            keep_for = Sender(device=text.reading.device).keep_for(self.service.keep_for)
            pairings.admit(text.conversation_id, keep_for)
        return (
            pairings.admitted(text.conversation_id)
            or bool(Follows(self.service.table).followed_by(text.conversation_id))
            or self._is_on_a_trip(text)
        )

    def _is_on_a_trip(self, text: Incoming) -> bool:
        """An inReach's check-in outlasts the hours for which a code admits it."""
        vouching = Vouching.of(text, Sender(), self.service)
        return vouching.is_pooled and vouching.is_vouched

    def _has_a_valid_code(self, text: Incoming) -> bool:
        table, words = self.service.table, text.reading.text
        if (request := pairing.REQUEST.fullmatch(words)) and (code := request["code"]):
            return may_guess(text, self.service) and bool(Pairings(table).conversation_of(code))
        if (wish := sharing_wish_in(words)) and wish.action is Action.FOLLOW:
            return may_guess(text, self.service) and bool(ShareCodes(table).get(wish.code))
        return False

    def _turn_away(self, text: Incoming) -> None:
        service = self.service
        service.count("TextsIgnored", cause="not-allowed")
        texts = answering(text, service).texts(
            fixed.PRIVATE, language_of(text.reading.text) or "en"
        )
        notice_id = f"private#{service.budgets.today}"
        service.notify(text.conversation_id, sender_of(text, service), notice_id, texts)
