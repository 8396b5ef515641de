"""Sends what watches have to say, by the same courier as replies.

An alert writes only to its own watch, which STOP and FORGET delete, so it can bring nothing back.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from trailtext.sms.outbound.courier import Addressee, Unwanted
from trailtext.sms.outbound.pace import Priority
from trailtext.sms.outbound.replies import with_picture
from trailtext.sms.service import SmsService
from trailtext.state.following_watches import follow_of
from trailtext.state.outbox import Outbox, Reply
from trailtext.state.sealed_numbers import NumberSeal
from trailtext.state.senders import Sender
from trailtext.state.watches import Fires, Outgoing, Storms, Watch, WatchStore
from trailtext.text.shaping import shape
from trailtext.wording.fitting import Texts

MOST_TEXTS = 9  # an alert is fitted to three, but one sentence of a code watch's may overrun them


@dataclass(frozen=True)
class Alerts:
    service: SmsService
    seal: NumberSeal
    _senders: dict[str, Sender] = field(default_factory=dict)

    def texts(self, watch: Watch) -> Texts:
        return Texts(self.service.label, self._sender(watch).text_length)

    def may_text(self, watch: Watch) -> bool:
        is_of_fires = isinstance(watch.task, Fires | Storms)
        allowed = self.service.budgets.has_alerts(watch.conversation_id, is_of_fires=is_of_fires)
        self.service.count("AlertsHeld", not allowed)
        return allowed

    def send(self, watch: Watch, outgoing: Outgoing, record: Callable[[Reply], None]) -> None:
        assert watch.recipient
        service = self.service
        number = self.seal.open(watch.recipient.sealed_number, watch.conversation_id)
        reply = outgoing.reply or self._reply(watch, outgoing, number)
        if reply.finished:
            record(reply)
            return
        to = Addressee(number, lambda: self._is_on(watch))
        with suppress(Unwanted):
            if not service.courier.deliver(reply, to, Priority.ALERT, record):
                # A carrier that keeps the opt-outs may never pass the STOP on.
                WatchStore(service.table).end_all(watch.conversation_id)
                return
            service.budgets.spend("alerts", watch.conversation_id, reply.size)
            service.count("AlertsSent", kind=watch.task.kind)

    def _is_on(self, watch: Watch) -> bool:
        store = WatchStore(self.service.table)
        if self.service.senders.standing(watch.conversation_id).opted_out:
            store.end_all(watch.conversation_id)  # STOP has yet to get this far
        if watch.is_a_followers and not self._is_following(watch):
            store.end(watch)
        return bool(store.at([watch.address]))

    def _is_following(self, watch: Watch) -> bool:
        """A hiker's STOP holds from the moment that it is recorded."""
        has_stopped = self.service.senders.standing(watch.hiker_id).opted_out
        return not has_stopped and follow_of(self.service.table, watch) is not None

    def _reply(self, watch: Watch, outgoing: Outgoing, number: str) -> Reply:
        service, sender, alert = self.service, self._sender(watch), outgoing.alert
        outbox = Outbox.of_conversation(service.table, watch.conversation_id)
        if watch.outgoing and (begun := outbox.get(f"alert#{outgoing.id}")):
            return begun  # by the first release, which kept it there
        shaped = shape(alert.text, service.label, limit=sender.text_length)
        if shaped.rest:
            shaped = shape(alert.text, service.label, MOST_TEXTS, sender.text_length)
        texts, picture = with_picture(shaped.parts, alert.picture, sender, number, service)
        return Reply(texts=texts, picture=picture, language=watch.language)

    def _sender(self, watch: Watch) -> Sender:
        if watch.address not in self._senders:
            sender = self.service.senders.get(watch.conversation_id)
            device = sender.device or (watch.recipient.device if watch.recipient else None)
            self._senders[watch.address] = sender.model_copy(update={"device": device})
        return self._senders[watch.address]
