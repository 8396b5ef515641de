"""Sends what watches have to say, by the same outbox, courier and budgets as replies."""

from dataclasses import dataclass

from trailtext.sms.outbound.replies import fit, with_picture
from trailtext.sms.service import SmsService
from trailtext.state.map_answers import MapAnswer, save_map_answer
from trailtext.state.outbox import Outbox, Reply
from trailtext.state.sealed_numbers import NumberSeal
from trailtext.state.senders import Sender
from trailtext.state.watches import Outgoing, Watch, WatchAlert, WatchStore
from trailtext.text.shaping import sentences_of
from trailtext.wording.fitting import Texts


@dataclass(frozen=True)
class Alerts:
    service: SmsService
    seal: NumberSeal

    def texts(self, watch: Watch) -> Texts:
        return Texts(self.service.label, self._sender(watch).text_length)

    def may_text(self, watch: Watch) -> bool:
        allowed = self.service.budgets.has_texts(watch.conversation_id)
        self.service.count("AlertsHeld", not allowed)
        return allowed

    def has_begun(self, watch: Watch, outgoing: Outgoing) -> bool:
        reply = self._outbox(watch, self._sender(watch)).get(_reply_id(outgoing))
        return reply is not None and reply.sent > 0

    def send(self, watch: Watch, outgoing: Outgoing) -> None:
        assert watch.recipient
        service, conversation_id = self.service, watch.conversation_id
        if service.senders.opted_out(conversation_id):
            WatchStore(service.table).end_all(conversation_id)
            return
        number = self.seal.open(watch.recipient.sealed_number, conversation_id)
        sender = self._sender(watch)
        outbox = self._outbox(watch, sender)
        reply = outbox.get(_reply_id(outgoing))
        if reply is None:
            reply = self._reply(watch, outgoing.alert, sender, number)
            outbox.put(_reply_id(outgoing), reply)
        if reply.finished:
            return
        service.send_once(outbox, _reply_id(outgoing), reply.texts, number, is_owed=True)
        # Only now, or the tries of a long outage would spend the day's texts.
        service.budgets.spend_texts(conversation_id, reply.size)
        service.count("AlertsSent", kind=watch.task.kind)

    def _reply(self, watch: Watch, alert: WatchAlert, before: Sender, number: str) -> Reply:
        service = self.service
        keep_for = before.keep_for(service.keep_for)
        reader = before.model_copy(update={"language": watch.language})
        texts, sender = fit(alert.text, reader, service, alert.more)
        if sender != reader:
            service.senders.put(watch.conversation_id, sender, keep_for)
        if alert.picture:
            answer = MapAnswer.of(alert.picture, sentences_of(alert.text), watch.language)
            save_map_answer(service.table, watch.conversation_id, answer, keep_for)
        texts, picture = with_picture(texts, alert.picture, sender, number, service)
        return Reply(texts=texts, picture=picture, language=watch.language)

    def _sender(self, watch: Watch) -> Sender:
        sender = self.service.senders.get(watch.conversation_id)
        device = sender.device or (watch.recipient.device if watch.recipient else None)
        return sender.model_copy(update={"device": device})

    def _outbox(self, watch: Watch, sender: Sender) -> Outbox:
        keep_for = sender.keep_for(self.service.keep_for)
        return Outbox.of_conversation(self.service.table, watch.conversation_id, keep_for)


def _reply_id(outgoing: Outgoing) -> str:
    return f"alert#{outgoing.id}"
