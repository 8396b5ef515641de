"""A limit on trying codes, which holds even where a text gets no answer and so costs no budget."""

from datetime import timedelta

from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.service import SmsService
from trailtext.state.senders import standing_partition
from trailtext.storage import Key

TRIES_PER_DAY = 20


def may_guess(text: Incoming, service: SmsService) -> bool:
    """Counts a try."""
    key = Key(standing_partition(text.conversation_id), f"spent#codes#{service.budgets.today}")
    return service.table.add(key, 1, timedelta(days=2)) <= TRIES_PER_DAY
