"""What nearly every turn reads before it answers, so that one call can fetch it all."""

from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.service import SmsService
from trailtext.state.conversations import conversation_keys
from trailtext.state.follows import may_follow_key
from trailtext.state.last_seen import last_seen_key
from trailtext.state.outbox import Outbox
from trailtext.state.senders import sender_key, standing_keys
from trailtext.storage import Key


def first_reads(text: Incoming, service: SmsService) -> list[Key]:
    conversation_id = text.conversation_id
    return [
        Outbox.of_conversation(service.table, conversation_id).key(text.id),
        sender_key(conversation_id),
        last_seen_key(conversation_id),
        may_follow_key(conversation_id),
        *standing_keys(conversation_id),
        *conversation_keys(conversation_id),
        *service.budgets.keys_of_left(conversation_id),
    ]
