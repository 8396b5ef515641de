"""How a sender's texts reach them, and whether they want any."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, Self

from pydantic import AwareDatetime

from trailtext.domain.phrase import Language
from trailtext.storage import Key, Record, Table, conversation_partition

Device = Literal["inreach", "zoleo"]

POOLED_KEPT_FOR = timedelta(hours=6)  # an inReach number passes from one person to another
OPT_OUT_KEPT_FOR = timedelta(days=5 * 365)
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


@dataclass(frozen=True)
class Senders:
    table: Table

    def get(self, conversation_id: str) -> Sender:
        return self.table.get(_sender_key(conversation_id), Sender) or Sender()

    def put(self, conversation_id: str, sender: Sender, keep_for: timedelta) -> None:
        self.table.put(_sender_key(conversation_id), sender, keep_for)

    def opted_out(self, conversation_id: str) -> bool:
        return self.table.get(_opt_out_key(conversation_id), Record) is not None

    def opt_out(self, conversation_id: str, sender: Sender) -> None:
        """One person's STOP must not silence the next holder of a pooled number."""
        self.table.put(_opt_out_key(conversation_id), Record(), sender.keep_for(OPT_OUT_KEPT_FOR))

    def opt_in(self, conversation_id: str) -> None:
        self.table.delete(_opt_out_key(conversation_id))


def _sender_key(conversation_id: str) -> Key:
    return Key(conversation_partition(conversation_id), "sender")


def _opt_out_key(conversation_id: str) -> Key:
    return Key(standing_partition(conversation_id), "opt-out")
