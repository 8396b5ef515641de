"""Whether a text is from the hiker whose trip is stored. A pooled number changes hands unseen."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from trailtext.domain.extent import Point
from trailtext.sms.inbound import pairing
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.service import SmsService
from trailtext.state.conversations import Conversation, load_conversation
from trailtext.state.last_seen import LastSeen, LastSeenStore
from trailtext.state.outbox import Effects
from trailtext.state.senders import Sender
from trailtext.tools.call import Hiker


@dataclass(frozen=True)
class Vouching:
    text: Incoming  # without the hiker's code
    service: SmsService
    last_seen: LastSeen | None  # as it was before this text
    is_pooled: bool
    has_code: bool
    sent_at: datetime  # by the table's clock, and before anything that the turn sets

    @classmethod
    def of(cls, text: Incoming, sender: Sender, service: SmsService) -> Self:
        last_seen = LastSeenStore(service.table).get(text.conversation_id)
        digests = last_seen.code_digests if last_seen else []
        words = pairing.without_codes(text.reading.text, digests)
        has_code = words != text.reading.text
        if has_code and not pairing.REQUEST.fullmatch(text.reading.text):
            reading = text.reading.model_copy(update={"text": words})
            text = text.model_copy(update={"reading": reading})
        is_pooled = sender.pooled or bool(last_seen and last_seen.pooled)
        return cls(
            text, service, last_seen, is_pooled, has_code, service.table.clock() - text.late_by
        )

    @property
    def is_vouched(self) -> bool:
        if self.last_seen is None or not self.is_pooled or self.has_code:
            return True
        return self.is_a_walk_away(self.text.reading.position)

    @property
    def may_follow(self) -> bool:
        """Not an inReach. An earlier link shows nothing: people at home paste a hiker's texts."""
        has_link = self.text.reading.device == "inreach"
        return not (has_link or (self.last_seen and self.last_seen.pooled))

    def is_a_walk_away(self, position: Point | None) -> bool:
        return self.last_seen is not None and self.last_seen.is_a_walk_from(position)

    def conversation(self) -> Conversation:
        """The hiker and whoever else may hold the number never see each other's."""
        stored = load_conversation(self.service.table, self.text.conversation_id)
        if not self.is_vouched:
            return Conversation(is_vouched=False) if stored.is_vouched else stored
        if self.last_seen and not (stored.is_vouched and stored.history):
            return Conversation(hiker=self.last_seen.hiker)
        return stored.model_copy(update={"is_vouched": True})

    def renewing(self, effects: Effects) -> Effects:
        """With the `LastSeen` that this text leaves, if anything rests on one."""
        if not (self.last_seen or effects.needs_last_seen):
            return effects
        talk = effects.conversation
        if not (self.is_vouched or (talk and self._has_typed_a_near_position(talk.hiker))):
            return effects
        last_seen = self.seen(talk.hiker if talk else None)
        if talk and not talk.is_vouched:
            talk = talk.model_copy(update={"is_vouched": True})
        return effects.model_copy(update={"last_seen": last_seen, "conversation": talk})

    def seen(self, hiker: Hiker | None = None) -> LastSeen:
        """As a vouched text leaves it. Without `hiker`, only a device's position is new."""
        conversation_id, at = self.text.conversation_id, self.sent_at
        if hiker is None:
            hiker = self.last_seen.hiker if self.last_seen else self.conversation().hiker
            if position := self.text.reading.position:
                placed = {"position": position, "positioned_at": at, "is_doubted": False}
                hiker = hiker.model_copy(update=placed)
        before = self.last_seen
        digests = pairing.Pairings(self.service.table).digests(conversation_id)
        return LastSeen(
            conversation_id=conversation_id,
            hiker=before.hiker if before else Hiker(),
            began_at=before.began_at if before else at,
            vouched_at=at,
            pooled=self.is_pooled,
            keep_for_s=int(self.service.keep_for.total_seconds()),
            code_digests=[*dict.fromkeys((*digests, *(before.code_digests if before else ())))][
                : pairing.CODES_KEPT
            ],
        ).moved_to(hiker)

    def _has_typed_a_near_position(self, hiker: Hiker) -> bool:
        """Only a brain can read a mile or follow a link, so this is known after the answer."""
        earlier = self.conversation().hiker
        is_new = hiker.positioned_at != earlier.positioned_at
        return is_new and self.is_a_walk_away(hiker.position)
