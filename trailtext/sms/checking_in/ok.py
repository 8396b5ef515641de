"""The OK keyword. It is recorded as it arrives, and its turn then says what it came to."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from trailtext.check_ins import course
from trailtext.domain.phrase import Phrase
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.pairing import without_codes
from trailtext.sms.inbound.vouching import Vouching
from trailtext.sms.service import SmsService
from trailtext.state.check_ins import CheckIn, CheckInStore
from trailtext.state.last_seen import LastSeen
from trailtext.text.folding import fold
from trailtext.wording import check_ins as words
from trailtext.wording import fixed, sharing
from trailtext.wording.voice import Voice

_CODE = r"(?:pair )?\d[a-z0-9]{7}"
_CHECKING_IN = r"(?:im |i am |just )?check(?:ing)? ?in"
_WHO = (
    r"im|i am|(?:we are|were)(?: all| both)?|all(?: is)?|everything(?:s| is)?|estoy|estamos|todo"
    r"|je suis|tout est|ich bin|wir sind|bin|alles"
)
_POSITION = (
    r"(?:(?:im |i am )?at )?(?:(?:[a-z]{2,5} )?(?:mile|mi|mm|milla|km) ?[\d ]+(?:[ns]obo)?"
    r"|\d\d? \d{2,} \d{1,3} \d{2,})"
)
_OK = re.compile(
    rf"(?:{_CODE} )?(?:(?:sorry|yes) )?(?:{_CHECKING_IN} )?(?:(?:{_WHO}) )?(?:ok|okay|o k)"
    rf"(?: {_CHECKING_IN})?"
    rf"(?: {_CODE})?(?P<position> {_POSITION})?(?: {_CODE})?"
)
_UP_TO_THE_OK = re.compile(r"(?is).*?\bo\W?k(?:ay)?\b[\s.,;:!]*")


def is_ok(text: str) -> bool:
    """Only a whole text that says it. "ok?" asks, and "ok thanks" ends a conversation."""
    return _read(text) is not None


def for_the_rules(text: Incoming) -> Incoming | None:
    """An OK as nothing but its position, if it has one."""
    reading, found = text.reading, _read(text.reading.text)
    if found and found["position"]:
        said = _UP_TO_THE_OK.sub("", reading.text, count=1)
    elif reading.position or reading.link:
        said = "ok"
    else:
        return None
    return text.model_copy(update={"reading": reading.model_copy(update={"text": said})})


def _read(text: str) -> re.Match[str] | None:
    return None if "?" in text else _OK.fullmatch(" ".join(re.findall(r"[^\W_]+", fold(text))))


class Verdict(NamedTuple):
    words: list[Phrase]
    has_counted: bool = False


@dataclass(frozen=True)
class OkText:
    text: Incoming
    service: SmsService

    @property
    def is_awaited(self) -> bool:
        """Or else it is no OK, or one that is small talk."""
        if not is_ok(self.text.reading.text):
            return False
        check_in = self._store.get(self._hiker_id)
        return check_in.is_open or self._has_counted(check_in) or self._is_a_repeat(check_in)

    def may_be_astray(self, vouching: Vouching) -> bool:
        """From a hiker whose inReach has been given another number, where nothing awaits it."""
        words, is_known = self.text.reading.text, vouching.last_seen and vouching.is_vouched
        is_from_a_trip = vouching.is_pooled or re.search(_CODE, fold(words))
        return is_ok(words) and bool(is_from_a_trip) and not is_known

    def record(self, last_seen: LastSeen | None = None) -> CheckIn:
        """`last_seen` is what its turn made of it, if it was vouched for there."""

        def with_it(check_in: CheckIn) -> CheckIn:
            if not self._is_theirs(check_in, last_seen):
                return check_in
            return course.after_ok(check_in, self.text.id, self._sent_at)

        check_in = self._store.change(self._hiker_id, with_it)
        if check_in.notices:
            self.service.start_relaying()
        return check_in

    def verdict(self, voice: Voice, last_seen: LastSeen | None) -> Verdict:
        check_in = self.record(last_seen)
        last_ok, has_counted = check_in.last_ok, self._has_counted(check_in)
        if not (check_in.is_open or has_counted or self._is_a_repeat(check_in)):
            return Verdict([words.NONE_ON_THIS_NUMBER])
        if not (has_counted or self._is_theirs(check_in, last_seen)):
            return Verdict([words.NOT_COUNTED, fixed.NOT_RECOGNISED])
        if last_ok and (has_counted or self._is_a_repeat(check_in)):
            is_passed_on = has_counted and last_ok.is_passed_on
            said = words.counted(last_ok.terms, check_in.terms, voice, is_passed_on=is_passed_on)
            is_running_out = self._is_from_before_pair and check_in.terms and check_in.is_pooled
            return Verdict([*said, sharing.POOLED_TERMS] if is_running_out else said, has_counted)
        return Verdict(words.too_early(check_in.terms, voice))

    def _has_counted(self, check_in: CheckIn) -> bool:
        return check_in.last_ok is not None and check_in.last_ok.text_id == self.text.id

    def _is_a_repeat(self, check_in: CheckIn) -> bool:
        return check_in.last_ok is not None and self._sent_at <= check_in.last_ok.repeats_until

    def _is_theirs(self, check_in: CheckIn, last_seen: LastSeen | None) -> bool:
        """By the check-in's own copy, so a pooled number's next holder never answers for them."""
        own, reading = check_in.last_seen, self.text.reading
        if (
            own is None
            or self._is_from_before_pair
            or not (own.pooled or reading.device == "inreach")
        ):
            return True
        has_code = without_codes(reading.text, own.code_digests) != reading.text
        is_vouched = last_seen is not None and course.is_of(check_in, last_seen)
        return has_code or is_vouched or own.is_a_walk_from(reading.position)

    @cached_property
    def _hiker_id(self) -> str:
        return self._store.holder_for(self.text.conversation_id)

    @property
    def _is_from_before_pair(self) -> bool:
        return self._hiker_id != self.text.conversation_id

    @property
    def _sent_at(self) -> datetime:
        return self.service.table.clock() - self.text.late_by

    @property
    def _store(self) -> CheckInStore:
        return CheckInStore(self.service.table)
