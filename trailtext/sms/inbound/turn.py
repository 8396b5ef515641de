"""One queued text, from the queue to the last part of its reply. Safe to run again at any point."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Protocol

from trailtext.brains.answer import Answer
from trailtext.clock import Deadline, pause
from trailtext.domain.phrase import Language, Phrase
from trailtext.sms.inbound import commands, pairing
from trailtext.sms.inbound.echoes import is_echo, note_text
from trailtext.sms.inbound.emergencies import emergency_text
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.keywords import Keyword, keyword_of
from trailtext.sms.inbound.noise import SplitPart, split_part
from trailtext.sms.inbound.parts import Part, Parts, join
from trailtext.sms.inbound.route_deletion import delete_route
from trailtext.sms.inbound.wishes import wish_in
from trailtext.sms.outbound.replies import reply_of
from trailtext.sms.service import SmsService
from trailtext.state.conversations import (
    Conversation,
    load_conversation,
    note_undelivered,
    save_conversation,
)
from trailtext.state.map_answers import save_map_answer
from trailtext.state.outbox import Effects, Outbox, Reply
from trailtext.state.senders import Sender
from trailtext.state.watches import Recipient, WatchStore
from trailtext.text.emergency import emergency_language
from trailtext.text.language import language_of
from trailtext.text.reading import Reading
from trailtext.tools.call import Hiker
from trailtext.wording import fixed

POLL_S = 0.5


@dataclass(frozen=True)
class HikerText:
    conversation_id: str
    reading: Reading
    conversation: Conversation
    keep_for: timedelta
    sender: Sender


class Brains(Protocol):
    @property
    def has_model(self) -> bool: ...

    def answer(self, question: HikerText, *, use_model: bool) -> Answer: ...


@dataclass
class Turn:
    text: Incoming
    service: SmsService
    brains: Brains
    split_wait_s: float
    seal_number: Callable[[str, str], str]  # given the number and its conversation's id

    def take(self) -> None:
        reply = self._outbox.get(self.text.id)
        if reply is None:
            reply = self._compose()
            self._outbox.put(self.text.id, reply)
        if reply.effects:
            self._apply(reply.effects, reply.size)
            reply = reply.model_copy(update={"effects": None})
            self._outbox.put(self.text.id, reply)
        deliver = self.service.courier.deliver
        if not reply.finished and (
            self._opted_out() or not deliver(self._outbox, self.text.id, reply, self.text.number)
        ):
            note_undelivered(self.service.table, self._id)

    def apologise(self) -> None:
        reply = self._outbox.get(self.text.id)
        answered = reply and reply.sent >= len(reply.texts)
        if reply and not answered:
            note_undelivered(self.service.table, self._id)
        if not answered and not self._opted_out() and self.service.budgets.has_texts(self._id):
            self.service.notify(
                self._id, self.text.number, f"apology#{self.text.id}", self._texts(fixed.APOLOGY)
            )
            self.service.budgets.spend_texts(self._id, 1)

    def _compose(self) -> Reply:
        reading = self.text.reading
        keyword = keyword_of(reading.text)
        if keyword is Keyword.FORGET:
            commands.forget(self._id, self.service)
        if keyword is Keyword.DELETE_ROUTE:
            deleted = delete_route(self._id, self._sender, self.service)
        if self._opted_out():
            return Reply()
        if not self.service.budgets.has_texts(self._id):
            self._daily_notice("TextLimitReached", fixed.OUT_OF_TEXTS)
            return Reply()
        if keyword is Keyword.DELETE_ROUTE:
            return deleted
        if keyword is Keyword.ROUTE:
            return commands.offer_upload(self._id, self._sender, self.service)
        if keyword:
            return commands.obey(keyword, self._sender, self.service)
        if request := pairing.REQUEST.fullmatch(reading.text):
            return commands.pair(request["code"], self._id, self._sender, self.service)
        if split := split_part(reading.text):
            return self._answer_parts(split)
        return self._answer(reading)

    def _answer(self, reading: Reading) -> Reply:
        sender = note_text(self._sender, reading, self.text.at)
        if is_echo(sender):
            self.service.count("TextsIgnored", cause="echo")
            return Reply(effects=Effects(sender=sender))
        use_model = self.brains.has_model
        if use_model and not self.service.budgets.has_tokens(self._id):
            self._daily_notice("TokenLimitReached", fixed.OUT_OF_TOKENS)
            use_model = False
        conversation = load_conversation(self.service.table, self._id)
        question = HikerText(self._id, reading, conversation, self._keep_for, sender)
        answer = self.brains.answer(question, use_model=use_model)
        self.service.count("Answers", brain=answer.brain)
        self.service.count("ModelFailures", bool(answer.model_fault))
        if answer.model_fault:
            self.service.count("ModelFallbacks", cause=answer.model_fault)
        self.service.count("Tokens", answer.tokens)
        reply = reply_of(answer, sender, self.text.number, self.service)
        if answer.is_emergency and not answer.text:
            reply = reply.model_copy(update={"texts": []})  # or it would be an apology
        if wish_in(reading.text):  # one that was not obeyed, since the text said more
            reply = reply.model_copy(update={"texts": reply.texts + self._texts(fixed.PRIVACY)})
        is_answered_by_intake = emergency_language(reading.text) is not None
        if is_answered_by_intake or not answer.is_emergency:
            return reply
        self.service.count("Emergencies")
        hiker = Hiker() if answer.is_unplaced else answer.conversation.hiker
        text = emergency_text(hiker, self.service.table.clock())
        return reply.model_copy(
            update={"texts": self.service.texts(text, answer.language) + reply.texts}
        )

    def _answer_parts(self, split: SplitPart) -> Reply:
        parts = Parts(self.service.table, self._id, split.count)
        arrived = self._wait_for(parts)
        if missing := sorted(set(range(1, parts.count + 1)) - {part.index for part in arrived}):
            if split.may_be_whole:
                return self._answer(self.text.reading)
            others = [part.message_id for part in arrived if part.message_id != self.text.id]
            if any(map(self._outbox.get, others)):
                return Reply()  # an earlier part has asked already
            numbers = self.service.voice(self._language).listing([*map(str, missing)])
            texts = self._texts(fixed.MISSING_PARTS(missing=numbers, count=parts.count))
            return Reply(texts=texts, effects=Effects())
        reading = join(arrived)
        self._sender = self._sender.seen_on(reading.device)  # only one part may have the tail
        reply = self._answer(reading)
        joined = [part.message_id for part in arrived]
        effects = (reply.effects or Effects()).model_copy(update={"joined": joined})
        return reply.model_copy(update={"effects": effects})

    def _wait_for(self, parts: Parts) -> list[Part]:
        patience = Deadline.after(self.split_wait_s)
        while len(arrived := parts.arrived()) < parts.count and not patience.passed:
            pause(POLL_S)
        return arrived

    def _apply(self, effects: Effects, messages: int) -> None:
        if effects.conversation:
            save_conversation(self.service.table, self._id, effects.conversation, self._keep_for)
        if effects.sender:
            self.service.senders.put(self._id, effects.sender, self._keep_for)
        if self._sender.pooled:
            pairing.Pairings(self.service.table).renew(self._id, self._keep_for)
        if effects.map_answer:
            save_map_answer(self.service.table, self._id, effects.map_answer, self._keep_for)
        if effects.confirms_watches:
            self._start_watches(effects.sender or self._sender)
        if effects.joined:
            for other in set(effects.joined) - {self.text.id}:
                self._outbox.put(other, Reply())  # so that its own turn has nothing to do
            Parts(self.service.table, self._id, len(effects.joined)).clear()
        self.service.budgets.spend_tokens(self._id, effects.tokens)
        self.service.budgets.spend_texts(self._id, messages)

    def _start_watches(self, sender: Sender) -> None:
        """No tool is given the number, so a watch cannot text until it is added here."""
        store = WatchStore(self.service.table)
        if self._opted_out():  # STOP overtook this turn
            store.end_all(self._id)
        for watch in store.of(self._id):
            recipient = watch.recipient or Recipient(
                sealed_number=self.seal_number(self.text.number, self._id), device=sender.device
            )
            recipient = recipient.model_copy(update={"language": sender.language})
            if recipient != watch.recipient:
                store.update(watch.model_copy(update={"recipient": recipient}))

    def _daily_notice(self, limit: str, text: Phrase) -> None:
        self.service.count(limit)
        self.service.notify(
            self._id, self.text.number, f"{limit}#{self.service.budgets.today}", self._texts(text)
        )

    def _texts(self, text: Phrase) -> list[str]:
        return self.service.texts(text, self._language)

    def _opted_out(self) -> bool:
        return self.service.senders.opted_out(self._id)

    @property
    def _id(self) -> str:
        return self.text.conversation_id

    @cached_property
    def _sender(self) -> Sender:
        return self.service.senders.get(self._id).seen_on(self.text.reading.device)

    @property
    def _language(self) -> Language:
        return language_of(self.text.reading.text) or self._sender.language

    @property
    def _keep_for(self) -> timedelta:
        return self._sender.keep_for(self.service.keep_for)

    @property
    def _outbox(self) -> Outbox:
        return Outbox.of_conversation(self.service.table, self._id, self._keep_for)
