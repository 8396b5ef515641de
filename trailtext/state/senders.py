"""How a sender's texts reach them, and whether they want any."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple, Self

from pydantic import AwareDatetime

from trailtext.domain.phrase import Language
from trailtext.storage import Key, Record, Table, conversation_partition

Device = Literal["inreach", "zoleo"]

POOLED_KEPT_FOR = timedelta(hours=6)  # an inReach number passes from one person to another
OPT_OUT_KEPT_FOR = timedelta(days=5 * 365)
FORGET_KEPT_FOR = timedelta(days=2)  # longer than any queue holds a text
MORE_KEPT_FOR = timedelta(hours=1)
ONE_TEXT = 160
ONE_BUBBLE = 70  # an iPhone on satellite splits a text here, and does not join it again


class LastText(Record):
    """Enough of the previous text to recognise a machine that sends it over and over."""

    digest: str
    at: AwareDatetime
    repeats: int = 0
    was_request: bool = False


class Sender(Record):
    device: Device | None = None
    language: Language = "en"  # of the last answer, and so of the fixed texts
    text_only: bool = False
    short_texts: bool = False
    unsent: str = ""  # what MORE gives
    unsent_written_at: AwareDatetime | None = None
    last_text: LastText | None = None
    report_token: str = ""  # if the last answer was about a hiker whom they follow

    @property
    def pooled(self) -> bool:
        return self.device == "inreach"

    @property
    def takes_pictures(self) -> bool:
        return self.device is None and not self.text_only

    @property
    def text_length(self) -> int:
        return ONE_BUBBLE if self.short_texts else ONE_TEXT

    def seen_on(self, device: Device | None) -> Self:
        """A device's tail can be switched off for a text, so having seen it once is enough."""
        return self.model_copy(update={"device": device or self.device})

    def keep_for(self, usual: timedelta) -> timedelta:
        return min(usual, POOLED_KEPT_FOR) if self.pooled else usual


def standing_partition(conversation_id: str) -> str:
    """What outlasts FORGET: the opt-out, the day's counters, and notices already given."""
    return f"standing#{conversation_id}"


class Standing(NamedTuple):
    """When the latest STOP, START and FORGET were sent, so that a late retry undoes nothing."""

    stopped_ms: int | None
    started_ms: int | None
    forgot_ms: int | None

    @property
    def opted_out(self) -> bool:
        return self.stopped_ms is not None and self.stopped_ms >= (self.started_ms or 0)

    def was_opted_out(self, at: datetime) -> bool:
        """Just before then, so that a START from that very moment does not count."""
        stopped_ms, started_ms = self.stopped_ms, self.started_ms or 0
        return (
            stopped_ms is not None
            and stopped_ms <= _ms(at)
            and not (stopped_ms < started_ms < _ms(at))
        )

    def wants_reply_to(self, sent_at: datetime) -> bool:
        is_stopped = self.opted_out or _ms(sent_at) < (self.stopped_ms or 0)
        return not (is_stopped or self.has_forgotten(sent_at))

    def has_forgotten(self, sent_at: datetime) -> bool:
        return _ms(sent_at) < (self.forgot_ms or 0)


@dataclass(frozen=True)
class Senders:
    table: Table

    def get(self, conversation_id: str) -> Sender:
        return self._stored(conversation_id) or Sender()

    def is_known(self, conversation_id: str) -> bool:
        return self._stored(conversation_id) is not None

    def put(self, conversation_id: str, sender: Sender, keep_for: timedelta) -> None:
        self.table.put(sender_key(conversation_id), sender, keep_for)

    def standing(self, conversation_id: str) -> Standing:
        keys = standing_keys(conversation_id)
        return Standing(*map(self.table.totals(keys).get, keys))

    def opt_out(self, conversation_id: str, sender: Sender, at: datetime) -> None:
        """One person's STOP must not silence the next holder of a pooled number."""
        key = _standing_key(conversation_id, "opt-out")
        self.table.raise_to(key, _ms(at), sender.keep_for(OPT_OUT_KEPT_FOR))

    def opt_in(self, conversation_id: str, at: datetime) -> None:
        self.table.raise_to(_standing_key(conversation_id, "opt-in"), _ms(at), OPT_OUT_KEPT_FOR)

    def note_forget(self, conversation_id: str, at: datetime) -> None:
        self.table.raise_to(_standing_key(conversation_id, "forget"), _ms(at), FORGET_KEPT_FOR)

    def _stored(self, conversation_id: str) -> Sender | None:
        return self.table.forgiving.get(sender_key(conversation_id), Sender)


def _ms(at: datetime) -> int:
    return round(at.timestamp() * 1000)


def sender_key(conversation_id: str) -> Key:
    return Key(conversation_partition(conversation_id), "sender")


def standing_keys(conversation_id: str) -> list[Key]:
    return [_standing_key(conversation_id, one) for one in ("opt-out", "opt-in", "forget")]


def _standing_key(conversation_id: str, sort: str) -> Key:
    return Key(standing_partition(conversation_id), sort)
