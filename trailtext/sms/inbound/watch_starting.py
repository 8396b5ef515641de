"""A watch takes effect, and replaces an old one, once the reply that confirms it has gone."""

from collections.abc import Callable

from trailtext.state.last_seen import LastSeen
from trailtext.state.outbox import Confirmation
from trailtext.state.senders import Sender
from trailtext.state.watches import Recipient, Rest, Untold, Watch, WatchStore


def start_watches(
    store: WatchStore,
    conversation_id: str,
    confirmation: Confirmation | None,
    sender: Sender,
    sealed_number: Callable[[], str],
) -> None:
    """No tool is given the number, so a watch cannot text until it is added here."""
    for stored in store.of(conversation_id):
        watch = stored
        if stored.pending:
            if not (confirmation and stored.number in confirmation.numbers):
                store.end(stored)
                continue
            watch = _confirmed(stored, confirmation, sender)
        recipient = watch.recipient or Recipient(
            sealed_number=sealed_number(), device=sender.device
        )
        recipient = recipient.model_copy(update={"language": sender.language})
        if recipient != stored.recipient:
            store.update(watch.model_copy(update={"recipient": recipient}))
        store.end_replaced(by=watch)  # last, so that a crash leaves two watches and not none


def renew_watches(store: WatchStore, last_seen: LastSeen) -> None:
    """After a vouched text. Moving them is left to their next check."""
    for watch in store.of(last_seen.conversation_id) if last_seen.pooled else ():
        if (renewed := watch.renewed_by(last_seen)) != watch:
            store.update(renewed)


def _confirmed(watch: Watch, reply: Confirmation, sender: Sender) -> Watch:
    assert watch.pending
    owed, at = watch.pending.owed, sender.unsent_written_at
    untold = [
        Untold(news=owed[name], left_after=left)
        for name, left in reply.left_after.items()
        if name in owed
    ]
    rest = Rest(text=sender.unsent, at=at, untold=untold) if untold and at else None
    watch = watch.having_told(owed[name] for name in reply.named if name in owed)
    return watch.model_copy(update={"pending": None, "rest": rest})
