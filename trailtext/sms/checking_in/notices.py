"""Moves check-ins on with the time, and sends what they owe. No budget holds one back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from trailtext.check_ins import course
from trailtext.clock import real_now
from trailtext.domain.phrase import Phrase
from trailtext.sms.checking_in.changes import followers_of
from trailtext.sms.outbound.courier import Addressee, Unwanted
from trailtext.sms.outbound.pace import Priority
from trailtext.sms.service import SmsService
from trailtext.state.check_ins import CheckIn, CheckInStore, Notice
from trailtext.state.follows import Follows
from trailtext.state.outbox import Reply
from trailtext.state.sealed_numbers import NumberSeal
from trailtext.text.shaping import shape
from trailtext.tools.call import Hiker, Step
from trailtext.wording import check_ins as words
from trailtext.wording.customs import voice_for
from trailtext.wording.overdue import overdue_notice
from trailtext.wording.sharing import hiker_called

MOST_TEXTS = 9
FRESH_FOR = timedelta(minutes=30)  # after which a half-sent notice's ages would mislead
LEAST_FOR_ONE_S = 30


@dataclass(frozen=True)
class Notices:
    service: SmsService
    seal: NumberSeal
    search_around: Callable[[str, Hiker], Step]  # given whose position it is
    note_failure: Callable[[Exception], None]
    _searches: dict[tuple[str, Hiker], Step | None] = field(default_factory=dict)

    def send_all(self) -> None:
        """What fails is left for the next scheduled run, and holds up only its own reader."""
        for check_in in self._store.with_work():
            if self.service.courier.deadline.remaining_s < LEAST_FOR_ONE_S:
                return self.service.start_relaying()
            try:
                self._send_for(check_in.hiker_id)
            except Exception as error:  # noqa: BLE001
                self.note_failure(error)
        return None

    def _send_for(self, hiker_id: str) -> None:
        table, held_up = self.service.table, set[str]()
        check_in = self._store.change(
            hiker_id, lambda one: course.as_of(one, table.clock(), followers_of(table, hiker_id))
        )
        for notice in check_in.notices:
            if notice.to.conversation_id in held_up:
                continue
            try:
                self._send(check_in, notice)
            except Exception as error:  # noqa: BLE001
                self.note_failure(error)
                held_up.add(notice.to.conversation_id)

    def _send(self, check_in: CheckIn, notice: Notice) -> None:
        service, hiker_id, reader = self.service, check_in.hiker_id, notice.to.conversation_id

        def record(sent: Reply) -> None:
            self._store.change(hiker_id, lambda one: course.after_sending(one, notice, sent))

        def is_wanted() -> bool:
            """The check-in is read last, so that the least time passes in which an OK is missed."""
            is_welcome = self._is_welcome(hiker_id, notice)
            return is_welcome and any(
                one.id == notice.id for one in self._store.get(hiker_id).notices
            )

        reply = notice.reply
        if not (reply and reply.stale_at and reply.stale_at > real_now()):
            reply = Reply(texts=self._texts(check_in, notice), stale_at=real_now() + FRESH_FOR)
        to = Addressee(self.seal.open(notice.to.recipient.sealed_number, reader), is_wanted)
        try:
            service.courier.deliver(reply, to, Priority.ANSWER, record, is_owed=True)
        except Unwanted:
            return record(Reply())
        service.count("CheckInNotices", kind=notice.kind)
        return service.budgets.spend("alerts", reader, reply.size)

    def _is_welcome(self, hiker_id: str, notice: Notice) -> bool:
        """Only an overdue notice holds a position. The others may outlast a follow."""
        reader = notice.to.conversation_id
        standing = self.service.senders.standing(reader)
        if standing.opted_out or reader == hiker_id:
            return not standing.opted_out
        if Follows(self.service.table).is_following(reader, hiker_id):
            return True
        return notice.kind != "overdue" and standing.forgot_ms is None

    def _texts(self, check_in: CheckIn, notice: Notice) -> list[str]:
        """Nothing is left for MORE, even for a reader who has asked for short texts."""
        text, label = self._words(check_in, notice), self.service.label
        limit = self.service.senders.get(notice.to.conversation_id).text_length
        shaped = shape(text, label, MOST_TEXTS, limit)
        return (shape(text, label, MOST_TEXTS) if shaped.rest else shaped).parts

    def _words(self, check_in: CheckIn, notice: Notice) -> str:
        hiker = check_in.last_seen.hiker if check_in.last_seen else Hiker()
        where = [hiker.position] if hiker.position else []
        voice = voice_for(hiker, where, self.service.table.clock(), notice.to.recipient.language)
        name, terms = hiker_called(notice.to.hiker_name, voice), notice.terms
        said: Sequence[Phrase]
        match notice.kind:
            case "overdue":
                search = self._search(check_in.hiker_id, hiker)
                return overdue_notice(name, terms, hiker, search, voice)
            case "reminder":
                said = words.reminder(terms, voice)
            case "no_follower":
                said = [words.DESERTED]
            case "late_ok":
                said = words.late_ok(name, notice.at, terms, notice.next_terms, voice)
            case "ended":
                said = words.ended(name)
        return " ".join(map(voice.say, said))

    def _search(self, hiker_id: str, hiker: Hiker) -> Step | None:
        """Once for all followers. The notice goes whatever becomes of it."""
        if hiker.position and (hiker_id, hiker) not in self._searches:
            self._searches[hiker_id, hiker] = None
            try:
                self._searches[hiker_id, hiker] = self.search_around(hiker_id, hiker)
            except Exception as error:  # noqa: BLE001
                self.note_failure(error)
        return self._searches.get((hiker_id, hiker))

    @property
    def _store(self) -> CheckInStore:
        return CheckInStore(self.service.table)
