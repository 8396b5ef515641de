"""What became of a message, as the carrier reports it up to three days later."""

from datetime import timedelta

from layers_store.store import LayerStore
from trailtext.clock import real_now
from trailtext.maps.links import picture_of
from trailtext.sms.notifications import DeliveryEvent
from trailtext.sms.numbers import conversation_id_of
from trailtext.sms.outbound.courier import Addressee
from trailtext.sms.service import SmsService
from trailtext.state.conversations import note_undelivered
from trailtext.wording import fixed

WORTH_A_LINK_FOR = timedelta(hours=1)  # a link that came alone any later would read as news


def follow_up(event: DeliveryEvent, service: SmsService, hash_key: str) -> None:
    service.count("Deliveries", outcome=event.event_type)
    if not event.failed:
        return
    service.count("Undelivered")
    conversation_id = conversation_id_of(event.destination_phone_number, hash_key)
    sent_at = event.message_request_timestamp
    if event.map_id is None:
        note_undelivered(service.table, conversation_id)
    elif sent_at is None or real_now() - sent_at <= WORTH_A_LINK_FOR:
        _send_link(event, event.map_id, conversation_id, service)


def _send_link(
    event: DeliveryEvent, map_id: str, conversation_id: str, service: SmsService
) -> None:
    maps = LayerStore(service.table, service.bucket, conversation_id, service.keep_for)
    saved = maps.map(map_id)
    if saved is None or service.table.clock() - saved.made_at > WORTH_A_LINK_FOR:
        return

    def still_wants_it() -> bool:
        is_forgotten = maps.map(map_id) is None
        return not (is_forgotten or service.senders.standing(conversation_id).opted_out)

    text = service.voice(service.senders.get(conversation_id).language).say(
        fixed.MAP_LINK(url=picture_of(maps, saved, service.public_url).url)
    )
    to = Addressee(event.destination_phone_number, still_wants_it)
    service.notify(conversation_id, to, f"link#{event.message_id}", [text], allowance=None)
