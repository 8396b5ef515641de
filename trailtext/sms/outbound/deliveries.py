"""What became of a message, as the carrier reports it up to three days later."""

from trailtext.sms.notifications import DeliveryEvent
from trailtext.sms.numbers import conversation_id_of
from trailtext.sms.service import SmsService
from trailtext.state.conversations import note_undelivered
from trailtext.state.outbox import Outbox
from trailtext.wording import fixed


def follow_up(event: DeliveryEvent, service: SmsService, hash_key: str) -> None:
    service.count("Deliveries", outcome=event.event_type)
    if not event.failed:
        return
    service.count("Undelivered")
    number, link = event.destination_phone_number, (event.context or {}).get("link")
    conversation_id = conversation_id_of(number, hash_key)
    if not link:
        note_undelivered(service.table, conversation_id)
    elif not service.senders.opted_out(conversation_id):
        language = service.senders.get(conversation_id).language
        text = service.voice(language).say(fixed.MAP_LINK(url=link))
        outbox = Outbox.of_conversation(service.table, conversation_id, service.keep_for)
        service.send_once(outbox, f"link#{event.message_id}", [text], number)
