"""The keywords that wait their turn in the queue. STOP, START and HELP do not: see `intake`."""

from layers_store.store import LayerStore
from trailtext.leases import Busy
from trailtext.sms.inbound.keywords import Keyword
from trailtext.sms.inbound.pairing import Pairings
from trailtext.sms.service import SmsService
from trailtext.sms.sharing.ending import end_sharing
from trailtext.sms.sharing.reporting import more_for_anyone
from trailtext.state.conversations import Conversation, load_conversation
from trailtext.state.last_seen import trip_partition
from trailtext.state.outbox import Effects, Reply
from trailtext.state.relays import Relays
from trailtext.state.reports import shared_conversation
from trailtext.state.routes import LINK_HOURS, RouteStore, UploadLinks
from trailtext.state.senders import Sender
from trailtext.state.watches import WatchStore
from trailtext.storage import conversation_folder, conversation_partition
from trailtext.wording import fixed

_SWITCHES = {
    Keyword.TEXT_ONLY: ({"text_only": True}, fixed.TEXT_ONLY),
    Keyword.MAPS_ON: ({"text_only": False}, fixed.MAPS_ON),
    Keyword.SHORT: ({"short_texts": True}, fixed.SHORT),
    Keyword.LONG: ({"short_texts": False}, fixed.LONG),
}


def obey(keyword: Keyword, conversation_id: str, sender: Sender, service: SmsService) -> Reply:
    if keyword is Keyword.PRIVACY:
        return Reply(texts=service.texts(fixed.PRIVACY, sender.language), effects=Effects())
    if keyword is Keyword.MORE:
        return more_for_anyone(conversation_id, sender, service)
    change, confirmation = _SWITCHES[keyword]
    effects = Effects(sender=sender.model_copy(update=change))
    return Reply(texts=service.texts(confirmation, sender.language), effects=effects)


def not_recognised(sender: Sender, service: SmsService) -> Reply:
    """For a text that is not vouched for, and asks for something that must be."""
    return Reply(texts=service.texts(fixed.NOT_RECOGNISED, sender.language), effects=Effects())


def recognised(sender: Sender, service: SmsService) -> Reply:
    """For a text that is only the hiker's code."""
    texts = service.texts(fixed.RECOGNISED, sender.language)
    return Reply(texts=texts, effects=Effects(sender=sender))


def offer_upload(conversation_id: str, sender: Sender, service: SmsService) -> Reply:
    """Full-length texts whatever the sender's setting, since a link must stay in one piece."""
    token = UploadLinks(service.table).new_token(conversation_id, sender.keep_for(service.keep_for))
    text = fixed.UPLOAD_LINK(url=f"{service.public_url.rstrip('/')}/r/{token}", hours=LINK_HOURS)
    texts = service.texts(text, sender.language)
    if sender.device:
        texts += service.texts(fixed.UPLOAD_BY_PHONE, sender.language)
    return Reply(texts=texts, effects=Effects(sender=sender))


def forget(conversation_id: str, sender: Sender, service: SmsService) -> Reply:
    """What points into the conversation goes first, so that a retry can still find it."""
    if end_sharing(service.table, conversation_id):
        service.start_relaying()
    Relays(service.table).remove_all(conversation_id)
    watches = WatchStore(service.table)
    watches.end_all(conversation_id)
    if watches.is_writing(conversation_id):
        raise Busy
    Pairings(service.table).revoke(conversation_id)
    UploadLinks(service.table).revoke(conversation_id)
    service.table.delete_all(trip_partition(conversation_id))
    for own in (shared_conversation(conversation_id), conversation_id):
        LayerStore(service.table, service.bucket, own, service.keep_for).remove_links()
        service.bucket.delete_all(conversation_folder(own))
        service.table.delete_all(conversation_partition(own))
    return Reply(texts=service.texts(fixed.FORGOTTEN, sender.language), effects=Effects())


def pair(code: str | None, conversation_id: str, sender: Sender, service: SmsService) -> Reply:
    pairings, keep_for = Pairings(service.table), sender.keep_for(service.keep_for)
    if code is None:
        text = fixed.PAIRING_CODE(code=pairings.new_code(conversation_id, keep_for))
        return Reply(texts=service.texts(text, sender.language), effects=Effects(sender=sender))
    earlier = pairings.conversation_of(code)
    if earlier is None:
        return Reply(texts=service.texts(fixed.UNKNOWN_CODE, sender.language), effects=Effects())
    conversation = load_conversation(service.table, earlier)
    if conversation.is_vouched:
        here, there = (
            RouteStore(service.table, service.bucket, one) for one in (conversation_id, earlier)
        )
        there.copy_to(here, keep_for)
    else:  # it is with whoever holds that pooled number now
        conversation = Conversation()
    pairings.note_used(conversation_id, code, keep_for)
    texts = service.texts(fixed.PAIRED, sender.language)
    if earlier != conversation_id and WatchStore(service.table).of(earlier):
        texts += service.texts(fixed.WATCHES_STAY, sender.language)
    return Reply(texts=texts, effects=Effects(conversation=conversation, sender=sender))
