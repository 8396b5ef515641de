"""Gets a reply to the carrier one part at a time, at a pace that it accepts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from trailtext.clock import Deadline, pause, real_now
from trailtext.retries import retry
from trailtext.sms.carriers.carrier import Carrier, NotSent, OptedOut, Refused, Throttled
from trailtext.sms.outbound.pace import Pace, Priority
from trailtext.state.outbox import Reply
from trailtext.tools.call import Picture
from trailtext.wording import fixed
from trailtext.wording.voice import Voice

THROTTLE_PAUSES_S = (0.5, 1, 2, 4)


class Count(Protocol):
    """Adds to a metric."""

    def __call__(self, metric: str, amount: float = 1, **dimensions: str) -> None: ...


class Unwanted(Exception):
    """STOP or FORGET has overtaken the reply."""


class Addressee(NamedTuple):
    number: str
    still_wants_it: Callable[[], bool] = lambda: True  # asked last of all, before every part


@dataclass(frozen=True)
class Courier:
    carrier: Carrier
    pace: Pace
    deadline: Deadline
    count: Count

    def deliver(
        self,
        reply: Reply,
        to: Addressee,
        priority: Priority,
        record: Callable[[Reply], None],
        *,
        is_owed: bool = False,
    ) -> bool:
        """Send what has not gone yet. Only a crash between a send and its record can repeat one.

        A refusal ends the reply and gives False. That of an alert, or of any text that `is_owed`,
        is raised instead, unless the recipient has opted out.
        """
        is_refused = False
        while not reply.finished:
            if reply.sent:
                pause(self.pace.settings.recipient_gap_s)
            is_urgent = reply.sent < reply.emergency_texts
            try:
                self._send_next(reply, to, Priority.EMERGENCY if is_urgent else priority)
                sent = reply.sent + 1
            except Refused as refusal:
                # An opt-out is no fault: Twilio refuses even the confirmation of a STOP.
                is_emergency = is_urgent or priority is Priority.EMERGENCY
                if is_emergency or not isinstance(refusal, OptedOut):
                    self.count("TextsRefused")
                self.count("RefusalCauses", cause=str(refusal))
                if (is_owed or priority is Priority.ALERT) and not isinstance(refusal, OptedOut):
                    raise
                is_refused, sent = True, reply.size  # the rest would be refused for the same cause
            record(reply := reply.model_copy(update={"sent": sent}))
        return not is_refused

    def _send_next(self, reply: Reply, to: Addressee, priority: Priority) -> None:
        if reply.sent < len(reply.texts):
            self._send_text(reply.texts[reply.sent], to, priority)
        elif reply.picture:
            voice = Voice(real_now(), language=reply.language)
            self._send_picture(reply.picture, voice, to, priority)

    def _send_text(self, text: str, to: Addressee, priority: Priority) -> None:
        self._paced(partial(self.carrier.send_text, to.number, text), to, priority)
        self.count("TextsSent")

    def _send_picture(
        self, picture: Picture, voice: Voice, to: Addressee, priority: Priority
    ) -> None:
        try:
            self._paced(partial(self.carrier.send_picture, to.number, picture), to, priority)
            self.count("PicturesSent")
        except NotSent as failure:
            self.count("RefusalCauses", cause=str(failure))
            self._send_text(voice.say(fixed.MAP_LINK(url=picture.url)), to, priority)

    def _paced(self, send: Callable[[], None], to: Addressee, priority: Priority) -> None:
        def attempt() -> None:
            self.pace.wait_for_slot(priority, self.deadline)
            if not to.still_wants_it():
                raise Unwanted
            send()

        retry(attempt, Throttled, THROTTLE_PAUSES_S, deadline=self.deadline)
