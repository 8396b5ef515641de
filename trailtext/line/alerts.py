"""Sends what watches have to say, by the same outbox, courier and budgets as replies."""

from collections.abc import Sequence
from dataclasses import dataclass

from trailtext.line.line import Line
from trailtext.line.replies import fit, with_picture
from trailtext.sms.wording import passage
from trailtext.sms.wording.passage import Draft, Passage
from trailtext.state.map_answers import MapAnswer, save_map_answer
from trailtext.state.outbox import Outbox, Reply
from trailtext.state.sealed_numbers import NumberSeal
from trailtext.state.senders import Sender
from trailtext.state.watches import Alert, Outgoing, Watch, WatchStore


@dataclass(frozen=True)
class Alerts:
    line: Line
    seal: NumberSeal

    def fit(self, watch: Watch, passages: Sequence[Passage]) -> Draft:
        return passage.fit(passages, self.line.label, self._sender(watch).text_length)

    def may_text(self, watch: Watch) -> bool:
        allowed = self.line.budgets.has_texts(watch.conversation_id)
        self.line.count("AlertsHeld", not allowed)
        return allowed

    def has_begun(self, watch: Watch, outgoing: Outgoing) -> bool:
        reply = self._outbox(watch, self._sender(watch)).get(_reply_id(outgoing))
        return reply is not None and reply.sent > 0

    def send(self, watch: Watch, outgoing: Outgoing) -> None:
        assert watch.recipient
        line, conversation_id = self.line, watch.conversation_id
        if line.senders.opted_out(conversation_id):
            WatchStore(line.table).end_all(conversation_id)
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
        line.send_once(outbox, _reply_id(outgoing), reply.texts, number, is_owed=True)
        # Only now, or the tries of a long outage would spend the day's texts.
        line.budgets.spend_texts(conversation_id, reply.size)
        line.count("AlertsSent", kind=watch.task.kind)

    def _reply(self, watch: Watch, alert: Alert, before: Sender, number: str) -> Reply:
        line = self.line
        keep_for = before.keep_for(line.keep_for)
        texts, sender = fit(alert.text, before, line, alert.more)
        if sender != before:
            line.senders.put(watch.conversation_id, sender, keep_for)
        if alert.picture:
            answer = MapAnswer.of(alert.picture, alert.text)
            save_map_answer(line.table, watch.conversation_id, answer, keep_for)
        texts, picture = with_picture(texts, alert.picture, sender, number, line)
        return Reply(texts=texts, picture=picture)

    def _sender(self, watch: Watch) -> Sender:
        sender = self.line.senders.get(watch.conversation_id)
        device = sender.device or (watch.recipient.device if watch.recipient else None)
        return sender.model_copy(update={"device": device})

    def _outbox(self, watch: Watch, sender: Sender) -> Outbox:
        keep_for = sender.keep_for(self.line.keep_for)
        return Outbox.of_conversation(self.line.table, watch.conversation_id, keep_for)


def _reply_id(outgoing: Outgoing) -> str:
    return f"alert#{outgoing.id}"
