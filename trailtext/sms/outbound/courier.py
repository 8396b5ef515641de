"""Gets a reply to the carrier one part at a time, at a pace that it accepts."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Protocol

from pydantic import NonNegativeFloat, PositiveInt

from trailtext.clock import Deadline, pause
from trailtext.retries import retry
from trailtext.settings import Settings
from trailtext.sms.carriers.carrier import Carrier, NotSent, OptedOut, Refused, Throttled
from trailtext.state.outbox import Outbox, Reply
from trailtext.storage import Key, Table
from trailtext.tools.call import Picture
from trailtext.wording import fixed
from trailtext.wording.voice import Voice

THROTTLE_PAUSES_S = (0.5, 1, 2, 4)


class Count(Protocol):
    """Adds to a metric."""

    def __call__(self, metric: str, amount: float = 1, **dimensions: str) -> None: ...


class PaceSettings(Settings):
    messages_per_second: PositiveInt = 1  # what a 10DLC number gets; a toll-free one gets 3
    recipient_gap_s: NonNegativeFloat = 1  # which also keeps one reply's parts in order


@dataclass(frozen=True)
class Courier:
    carrier: Carrier
    slots: Table  # on the real clock
    pace: PaceSettings
    deadline: Deadline
    count: Count

    def deliver(
        self, outbox: Outbox, reply_id: str, reply: Reply, to: str, *, is_owed: bool = False
    ) -> bool:
        """Send what has not gone yet. Only a crash between a send and its record can repeat one.

        A refusal ends the reply and gives False. If the reply `is_owed`, the refusal is raised
        instead, and the rest stays unsent.
        """
        is_refused = False
        while not reply.finished:
            if reply.sent:
                pause(self.pace.recipient_gap_s)
            try:
                self._send_next(reply, to)
                sent = reply.sent + 1
            except Refused as refusal:
                self.count("TextsRefused")
                self.count("RefusalCauses", cause=str(refusal))
                if is_owed and not isinstance(refusal, OptedOut):
                    raise
                is_refused, sent = True, reply.size  # the rest would be refused for the same cause
            reply = reply.model_copy(update={"sent": sent})
            outbox.put(reply_id, reply)
        return not is_refused

    def _send_next(self, reply: Reply, to: str) -> None:
        if reply.sent < len(reply.texts):
            self._send_text(to, reply.texts[reply.sent])
        elif reply.picture:
            voice = Voice(self.slots.clock(), language=reply.language)
            self._send_picture(to, reply.picture, voice)

    def _send_text(self, to: str, text: str) -> None:
        self._paced(partial(self.carrier.send_text, to, text))
        self.count("TextsSent")

    def _send_picture(self, to: str, picture: Picture, voice: Voice) -> None:
        try:
            self._paced(partial(self.carrier.send_picture, to, picture))
            self.count("PicturesSent")
        except NotSent as failure:
            self.count("RefusalCauses", cause=str(failure))
            self._send_text(to, voice.say(fixed.MAP_LINK(url=picture.url)))

    def _paced(self, send: Callable[[], None]) -> None:
        def attempt() -> None:
            self._wait_for_slot()
            send()

        retry(attempt, Throttled, THROTTLE_PAUSES_S, deadline=self.deadline)

    def _wait_for_slot(self) -> None:
        """Every function shares the one number, so each second's sends are counted in the table."""
        while not self.deadline.passed:  # after which a retry may be sending the same reply
            now_s = self.slots.clock().timestamp()
            key = Key("pace", f"second#{int(now_s)}")
            if self.slots.add(key, 1, timedelta(minutes=1)) <= self.pace.messages_per_second:
                return
            pause(min(1 - now_s % 1, self.deadline.remaining_s))
        raise Throttled("NO_SLOT")
