"""What became of a message, as the carrier reports it up to three days later."""

from trailtext.line import phrases
from trailtext.line.line import Line
from trailtext.sms.notifications import DeliveryEvent
from trailtext.sms.numbers import conversation_id_of
from trailtext.state.outbox import Outbox


def follow_up(event: DeliveryEvent, line: Line, hash_key: str) -> None:
    line.count("Deliveries", outcome=event.event_type)
    if not event.failed:
        return
    line.count("Undelivered")
    number, link = event.destination_phone_number, (event.context or {}).get("link")
    conversation_id = conversation_id_of(number, hash_key)
    if link and not line.senders.opted_out(conversation_id):
        outbox = Outbox.of_conversation(line.table, conversation_id, line.keep_for)
        line.send_once(outbox, f"link#{event.message_id}", [phrases.map_link(link)], number)
