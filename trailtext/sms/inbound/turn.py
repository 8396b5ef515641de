"""One queued text, from the queue to the last part of its reply. Safe to run again at any point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Protocol

from trailtext.brains.answer import Answer
from trailtext.brains.following.questions import HikerQuestion
from trailtext.brains.following.report import Reported
from trailtext.brains.rules.check_in_wishes import take_check_in
from trailtext.brains.rules.watch_wishes import take_watch
from trailtext.clock import Deadline, pause, real_now
from trailtext.domain.extent import Point
from trailtext.domain.phrase import Language, Phrase
from trailtext.sms.checking_in.changes import end_if_wished, keep_up
from trailtext.sms.checking_in.ok import OkText, for_the_rules, is_ok
from trailtext.sms.checking_in.replies import confirming, in_case_it_was_meant
from trailtext.sms.inbound import commands, pairing
from trailtext.sms.inbound.country import answering
from trailtext.sms.inbound.echoes import is_echo, note_text
from trailtext.sms.inbound.emergencies import answer_if_owed, emergency_texts
from trailtext.sms.inbound.first_reads import first_reads
from trailtext.sms.inbound.incoming import Incoming, sender_of
from trailtext.sms.inbound.keywords import Keyword, keyword_of
from trailtext.sms.inbound.more import note_given, rest_of_the_reply
from trailtext.sms.inbound.noise import SplitPart, split_part
from trailtext.sms.inbound.opting_in import confirm_opt_in
from trailtext.sms.inbound.parts import Part, Parts, join
from trailtext.sms.inbound.route_deletion import delete_route
from trailtext.sms.inbound.vouching import Vouching
from trailtext.sms.inbound.watch_starting import renew_watches, start_watches
from trailtext.sms.inbound.wishes import wish_in
from trailtext.sms.outbound.courier import Addressee, Unwanted
from trailtext.sms.outbound.pace import Priority
from trailtext.sms.outbound.replies import reply_of
from trailtext.sms.service import NOTICES, SmsService
from trailtext.sms.sharing.commands import SharingCommands, unsaid
from trailtext.sms.sharing.reporting import Reporting, permitted
from trailtext.sms.sharing.starting import keep_sharing_up
from trailtext.sms.sharing.wishes import SharingWish, sharing_wish_in
from trailtext.state.budgets import Left, Ration
from trailtext.state.conversations import (
    Conversation,
    note_undelivered,
    save_conversation,
)
from trailtext.state.follows import Follow
from trailtext.state.last_seen import LastSeenStore
from trailtext.state.map_answers import save_map_answer
from trailtext.state.outbox import Effects, Outbox, Reply
from trailtext.state.senders import Sender, Senders
from trailtext.state.watches import Recipient, WatchStore
from trailtext.storage import AWS_ERRORS, Table
from trailtext.text.emergency import emergency_language
from trailtext.text.language import language_of
from trailtext.text.reading import Reading
from trailtext.tools.call import Hiker
from trailtext.tools.watches import END_WATCH
from trailtext.wording import fixed

POLL_S = 0.5
FRESH_FOR = timedelta(minutes=3)
_ERASERS: dict[Keyword | None, Callable[[str, Sender, SmsService], Reply]] = {
    Keyword.FORGET: commands.forget,
    Keyword.DELETE_ROUTE: delete_route,
}


@dataclass(frozen=True)
class HikerText:
    conversation_id: str
    reading: Reading
    conversation: Conversation
    keep_for: timedelta
    sender: Sender
    late_by: timedelta
    country: Callable[[], str | None]  # that the sender is likely to be in
    is_vouched: bool
    is_a_walk_away: Callable[[Point | None], bool]  # such a position vouches for it too


class Brains(Protocol):
    @property
    def has_model(self) -> bool: ...

    def answer(self, question: HikerText, *, use_model: bool) -> Answer: ...

    def report(
        self, question: HikerQuestion, follow: Follow, hiker: Hiker, reader: Sender
    ) -> Reported: ...


@dataclass
class Turn:
    text: Incoming
    service: SmsService
    brains: Brains
    split_wait_s: float
    seal_number: Callable[[str, str], str]  # given the number and its conversation's id

    def __post_init__(self) -> None:
        self.service = answering(self.text, self.service)

    def take(self) -> None:
        """The turn takes effect only once its reply has gone, so an unsent one can be replaced."""
        with self.service.table.reading_ahead(first_reads(self.text, self.service)):
            reply = self._reply_to_send()
        if reply is None:
            return
        try:
            self._deliver(reply)
        except Unwanted:
            if reply.effects and reply.effects.confirms_watches:
                WatchStore(self.service.table).end_all(self._id)  # STOP came before they were set
            self._record(Reply())
            return
        self._finish(reply)
        if reply.effects and reply.effects.confirmation and not reply.emergency_texts:
            confirm_opt_in(self.text, reply.language, self.service)

    def _reply_to_send(self) -> Reply | None:
        reply, is_wanted = self._outbox.get(self.text.id), self._to.still_wants_it()
        if reply is None and (confirmation := self._erase()):  # whatever holds back a reply
            return confirmation if self._may_reply() else Reply()
        if reply is None and not is_wanted:
            return None
        if reply is None or _is_stale(reply):
            self.service.budgets.spend("texts", self._id, reply.sent if reply else 0)
            return self._respond()
        return reply

    def _erase(self) -> Reply | None:
        if erase := _ERASERS.get(self._keyword):
            return erase(self._id, self._sender, self.service)
        wish = sharing_wish_in(self._vouching.text.reading.text)
        return self._sharing.grant(wish) if wish and wish.only_ends else None

    def give_up(self) -> bool:
        """With an apology, unless its words have gone. False if an earlier try finished it all."""
        reply = self._outbox.get(self.text.id)
        is_answered = reply and reply.sent >= len(reply.texts)
        if not is_answered and self._left.ration is not Ration.NONE:
            answer_if_owed(self.text, self.service)
            texts, notice_id = self._texts(fixed.APOLOGY), f"apology#{self.text.id}"
            self.service.notify(self._id, self._to, notice_id, texts, allowance=None)
            self.service.budgets.spend("texts", self._id)
        if reply and is_answered:  # so a watch that it confirmed must start
            self._finish(reply)
        return not (reply and reply.finished and not reply.effects)

    def _deliver(self, reply: Reply) -> None:
        if not reply.sent:
            with self.service.table.batch() as table:
                self._record(reply, table)
                if reply.effects and reply.effects.map_answer:  # the link's page
                    save_map_answer(table, self._id, reply.effects.map_answer, self._keep_for)
        to = permitted(self._to, reply.permit, self.service)
        if not self.service.courier.deliver(reply, to, Priority.ANSWER, self._note_sent):
            note_undelivered(self.service.table, self._id)

    def _note_sent(self, reply: Reply) -> None:
        if not (reply.finished and reply.effects):  # or else `_finish` does so, at once
            self._record(reply)

    def _finish(self, reply: Reply) -> None:
        if not (effects := reply.effects):
            return
        reply = reply.model_copy(update={"sent": reply.size})
        try:
            with self.service.table.batch() as table:
                self._record(reply, table)
                if effects.conversation:
                    save_conversation(table, self._id, effects.conversation, self._keep_for)
                if effects.sender:
                    Senders(table).put(self._id, effects.sender, self._keep_for)
        except AWS_ERRORS:
            self._record(reply)  # or the next try would send its last part again
            raise
        self._apply(effects, reply.size)
        self._record(reply.done())

    def _record(self, reply: Reply, table: Table | None = None) -> None:
        replace(self._outbox, table=table or self.service.table).put(self.text.id, reply)

    def _may_reply(self) -> bool:
        if self._left.ration is Ration.NONE:
            self._daily_notice("TextLimitReached", fixed.OUT_OF_TEXTS)
        return self._left.ration is not Ration.NONE

    def _respond(self) -> Reply:
        ok = OkText(self.text, self.service)
        if ok.is_awaited or ok.may_be_astray(self._vouching):
            return confirming(ok, self._beside_an_ok())
        is_heard = _is_an_ending(self.text.reading.text) or self._may_reply()
        return self._compose() if is_heard else Reply()

    def _beside_an_ok(self) -> Reply:
        """Its position moves the hiker, and what they must be told there is."""
        reply, text = Reply(), for_the_rules(self._vouching.text)
        if text and self._left.ration is not Ration.NONE:
            question = self._question(text, self._sender.model_copy(update={"text_only": True}))
            answer = self.brains.answer(question, use_model=False)
            reply = reply_of(answer, self._sender, text.number, self.service)
            reply = reply.model_copy(update={"texts": [] if answer.is_small_talk else reply.texts})
        effects = self._vouching.renewing(reply.effects or Effects(sender=self._sender))
        return reply.model_copy(update={"effects": effects})

    def _compose(self) -> Reply:
        reply = self._reply()
        if reply.effects:
            reply = reply.model_copy(update={"effects": self._vouching.renewing(reply.effects)})
        wished = reply.effects.check_in if reply.effects else None
        has_ended = end_if_wished(self.service, self._id, wished)
        has_ended |= any(step.name == END_WATCH.name for step in reply.steps)
        # Asked again, this would answer that there was nothing to end.
        stale_at = None if has_ended else real_now() + FRESH_FOR
        reply = reply.model_copy(update={"stale_at": stale_at})
        return self._rationed(reply) if self._is_short else reply

    def _rationed(self, reply: Reply) -> Reply:
        """The reserve is for answers, so any other reply comes out of the budget for notices."""
        if not (reply.texts and reply.effects):
            return reply
        is_notice = reply.brain == "none" or _is_an_ending(self.text.reading.text)
        if is_notice and not self.service.budgets.allows(NOTICES, self._id):
            self.service.count("TextsIgnored", cause="allowance")
            return Reply()
        paid_as = {"is_short": not is_notice, "is_notice": is_notice}
        return reply.model_copy(update={"effects": reply.effects.model_copy(update=paid_as)})

    def _reply(self) -> Reply:
        reading, keyword = self._vouching.text.reading, self._keyword
        if self._vouching.has_code and not reading.text:
            return commands.recognised(self._sender, self.service)
        if keyword is Keyword.ROUTE:
            return commands.offer_upload(self._id, self._sender, self.service)
        if keyword is Keyword.MORE and not self.is_vouched:
            if not self._vouching.conversation().history:  # so what is left is the hiker's
                return commands.not_recognised(self._sender, self.service)
            return rest_of_the_reply(self._sender, self.service)
        if keyword:
            return commands.obey(keyword, self._id, self._sender, self.service)
        if request := pairing.REQUEST.fullmatch(reading.text):
            if not (request["code"] or self.is_vouched):
                return commands.not_recognised(self._sender, self.service)
            return self._pair(request["code"])
        if split := split_part(reading.text):
            return self._answer_parts(split)
        if wish := sharing_wish_in(reading.text):
            return self._sharing.grant(wish, self._beside(wish))
        return self._answer(self._vouching.text)

    def _pair(self, code: str | None) -> Reply:
        reply = commands.pair(code, self._id, self._sender, self.service)
        if code:
            reply = self._sharing.hand_over(code, reply)
            self._vouching = Vouching.of(self.text, self._sender, self.service)  # as that left it
        return reply

    def _beside(self, wish: SharingWish) -> Reply | None:
        """The answer to the rest of its text, which may give a position."""
        if not wish.rest:
            return None
        text = self._vouching.text
        rest = text.model_copy(
            update={"reading": text.reading.model_copy(update={"text": wish.rest})}
        )
        answer = (self._ask_briefly if self._is_short else self._ask)(rest, self._sender)
        if answer is None:
            return None
        reply = reply_of(answer, self._sender, text.number, self.service)
        return reply if answer.has_content else unsaid(reply)

    def _answer(self, text: Incoming, part_ids: Sequence[str] = ()) -> Reply:
        reading = text.reading
        sender = note_text(self._sender, reading, self.text.at)
        if is_echo(sender):
            self.service.count("TextsIgnored", cause="echo")
            return Reply(effects=Effects(sender=sender))
        answer_if_owed(text, self.service, part_ids)
        reporting = Reporting(
            text, sender, self.service, self._vouching, self.brains.report, self._is_short
        )
        if report := reporting.reply():
            return report
        answer = self._ask_briefly(text, sender) if self._is_short else self._ask(text, sender)
        if answer is None:
            return Reply()
        if answer.sharing == "ask" and (report := reporting.reply(is_of_a_hiker=True)):
            return report
        self.service.count("Answers", brain=answer.brain)
        self.service.count("ModelFailures", bool(answer.model_fault))
        if answer.model_fault:
            self.service.count("ModelFallbacks", cause=answer.model_fault)
        reply = self._sharing.after(
            answer, reply_of(answer, sender, self.text.number, self.service)
        )
        if answer.is_emergency and not answer.text:
            reply = reply.model_copy(update={"texts": []})  # or it would be an apology
        if self.is_vouched and (last_seen := self._vouching.last_seen):
            reply = in_case_it_was_meant(reply, reading.text, answer, last_seen, self.service)
        if wish_in(reading.text):  # one that was not obeyed, since the text said more
            reply = reply.model_copy(update={"texts": reply.texts + self._texts(fixed.PRIVACY)})
        if emergency_language(reading.text) or not answer.is_emergency:  # sent above, or earlier
            return reply
        self.service.count("Emergencies")
        urgent = emergency_texts(
            answer.conversation.hiker,
            answer.is_unplaced,
            text.number,
            answer.language,
            self.service,
        )
        return reply.model_copy(
            update={"texts": urgent + reply.texts, "emergency_texts": len(urgent)}
        )

    def _ask(self, text: Incoming, sender: Sender) -> Answer:
        use_model = self.brains.has_model
        if use_model and not self._left.has_tokens:
            self._daily_notice("TokenLimitReached", fixed.OUT_OF_TOKENS)
            use_model = False
        return self.brains.answer(self._question(text, sender), use_model=use_model)

    def _ask_briefly(self, text: Incoming, sender: Sender) -> Answer | None:
        """The reserve is not spent on a courtesy."""
        if self._left.ration is Ration.SHORT:
            self._daily_notice("ShortAnswersOnly", fixed.SHORT_ANSWERS_ONLY)
        question = self._question(text, sender.model_copy(update={"text_only": True}))
        answer = self.brains.answer(question, use_model=False)
        return None if answer.is_small_talk else replace(answer, picture=None)

    def _question(self, text: Incoming, sender: Sender) -> HikerText:
        return HikerText(
            self._id,
            text.reading,
            self._vouching.conversation(),
            self._keep_for,
            sender,
            text.late_by,
            self.service.country,
            self.is_vouched,
            self._vouching.is_a_walk_away,
        )

    def _answer_parts(self, split: SplitPart) -> Reply:
        parts = Parts(self.service.table, self._id, split.count)
        arrived = self._wait_for(parts)
        if missing := sorted(set(range(1, parts.count + 1)) - {part.index for part in arrived}):
            if split.may_be_whole:
                return self._answer(self._vouching.text)
            answer_if_owed(self.text, self.service)
            others = [part.message_id for part in arrived if part.message_id != self.text.id]
            if any(map(self._outbox.get, others)):
                return Reply()  # an earlier part has asked already
            numbers = self.service.voice(self._language).listing([*map(str, missing)])
            texts = self._texts(fixed.MISSING_PARTS(missing=numbers, count=parts.count))
            return Reply(texts=texts, effects=Effects())
        whole, joined = join(arrived, self.text), [part.message_id for part in arrived]
        self._sender = self._sender.seen_on(whole.reading.device)  # only one part may have the tail
        self._vouching = Vouching.of(whole, self._sender, self.service)
        reply = self._answer(self._vouching.text, joined)
        effects = (reply.effects or Effects()).model_copy(update={"joined": joined})
        return reply.model_copy(update={"effects": effects})

    def _wait_for(self, parts: Parts) -> list[Part]:
        patience = Deadline.after(self.split_wait_s)
        while len(arrived := parts.arrived()) < parts.count and not patience.passed:
            pause(POLL_S)
        return arrived

    def _apply(self, effects: Effects, messages: int) -> None:
        if effects.last_seen:
            last_seen = keep_up(self.service, effects.last_seen, effects.check_in, self._recipient)
            effects = effects.model_copy(update={"last_seen": last_seen})
            LastSeenStore(self.service.table).put(last_seen)
        if self._sender.pooled and self.is_vouched:
            pairing.Pairings(self.service.table).renew(self._id, self._code_lasts(effects))
        keep_sharing_up(self.service.table, effects)
        if effects.rest_given:
            note_given(effects.rest_given, WatchStore(self.service.table))
        if effects.confirms_watches:
            self._start_watches(effects)
        if effects.last_seen:
            renew_watches(WatchStore(self.service.table), effects.last_seen)
        if effects.joined:
            for other in set(effects.joined) - {self.text.id}:
                self._outbox.put(other, Reply())  # so that its own turn has nothing to do
            Parts(self.service.table, self._id, len(effects.joined)).clear()
        self.service.budgets.spend("tokens", self._id, effects.tokens)
        self.service.budgets.spend("short", self._id, int(effects.is_short))
        self.service.budgets.spend("notices" if effects.is_notice else "texts", self._id, messages)

    def _code_lasts(self, effects: Effects) -> timedelta:
        """As long as there is a trip for it to carry to another number."""
        seen, now = effects.last_seen, self.service.table.clock()
        return max(self._keep_for, seen.trusted_until - now) if seen else self._keep_for

    def _start_watches(self, effects: Effects) -> None:
        start_watches(
            WatchStore(self.service.table),
            self._id,
            effects.confirmation,
            effects.sender or self._sender,
            lambda: self.seal_number(self.text.number, self._id),
        )

    def _recipient(self) -> Recipient:
        sender = self.service.senders.get(self._id).seen_on(self.text.reading.device)
        sealed = self.seal_number(self.text.number, self._id)
        return Recipient(sealed_number=sealed, device=sender.device, language=sender.language)

    def _daily_notice(self, limit: str, text: Phrase) -> None:
        self.service.count(limit)
        self.service.notify(
            self._id, self._to, f"{limit}#{self.service.budgets.today}", self._texts(text)
        )

    def _texts(self, text: Phrase) -> list[str]:
        return self.service.texts(text, self._language)

    @property
    def _to(self) -> Addressee:
        return sender_of(self.text, self.service)

    @property
    def _keyword(self) -> Keyword | None:
        return keyword_of(self._vouching.text.reading.text)

    @property
    def is_vouched(self) -> bool:
        return self._vouching.is_vouched

    @cached_property
    def _vouching(self) -> Vouching:
        return Vouching.of(self.text, self._sender, self.service)

    @property
    def _sharing(self) -> SharingCommands:
        return SharingCommands(self._vouching, self._sender, self.seal_number)

    @cached_property
    def _left(self) -> Left:
        return self.service.budgets.left(self._id)

    @property
    def _is_short(self) -> bool:
        return self._left.ration is not Ration.FULL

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


def is_a_command(text: str) -> bool:
    """One that holds wherever the hiker has walked to since."""
    if sharing_wish_in(text):
        return True
    return keyword_of(text) is not None or is_ok(text) or _is_an_ending(text)


def _is_an_ending(text: str) -> bool:
    """Of a watch or a check-in."""
    (_, watch), (_, check_in) = take_watch(text), take_check_in(text)
    return any(wish and wish.action == "end" for wish in (watch, check_in and check_in.wish))


def _is_stale(reply: Reply) -> bool:
    """An outage has held back some of its words for so long that they may have become false."""
    is_late = reply.stale_at is not None and reply.stale_at < real_now()
    return is_late and reply.sent < len(reply.texts)
