"""What became of a message, as the carrier reports it up to three days later."""

from layers_store.store import LayerStore
from trailtext.sms.notifications import DeliveryEvent
from trailtext.sms.numbers import conversation_id_of
from trailtext.sms.outbound.courier import Addressee
from trailtext.sms.service import SmsService
from trailtext.state.conversations import note_undelivered
from trailtext.wording import fixed


def follow_up(event: DeliveryEvent, service: SmsService, hash_key: str) -> None:
    service.count("Deliveries", outcome=event.event_type)
    if not event.failed:
        return
    service.count("Undelivered")
    number, link = event.destination_phone_number, (event.context or {}).get("link")
    conversation_id = conversation_id_of(number, hash_key)
    if link:
        _send_link(link, f"link#{event.message_id}", number, conversation_id, service)
    else:
        note_undelivered(service.table, conversation_id)


def _send_link(
    link: str, notice_id: str, number: str, conversation_id: str, service: SmsService
) -> None:
    maps = LayerStore(service.table, service.bucket, conversation_id, service.keep_for)

    def still_wants_it() -> bool:
        is_forgotten = maps.map(link.rpartition("/")[2]) is None
        return not (is_forgotten or service.senders.standing(conversation_id).opted_out)

    text = service.voice(service.senders.get(conversation_id).language).say(
        fixed.MAP_LINK(url=link)
    )
    to = Addressee(number, still_wants_it)
    service.notify(conversation_id, to, notice_id, [text], allowance=None)
