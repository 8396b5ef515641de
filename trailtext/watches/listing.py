"""Listing and ending a sender's watches."""

from trailtext.state.watches import Watch, WatchStore
from trailtext.tools.call import Context
from trailtext.tools.watches import Ended, Listed, Watches, WhichWatch


def list_watches(store: WatchStore, context: Context) -> Watches:
    listed = [_shown(watch, context) for watch in store.seen_by(context)]
    unreadable = len(store.unreadable(context.conversation_id))
    return Watches(
        status="ok" if listed or unreadable else "empty", watches=listed, unreadable=unreadable
    )


def end_watches(store: WatchStore, context: Context, which: WhichWatch) -> Ended:
    """One that cannot be read may be the one that is meant, and is of no use if it is not."""
    ended, still_on = [], []
    for watch in store.seen_by(context):
        if which.number in (None, watch.number) and which.kind in (None, watch.task.kind):
            store.end_replaced(by=watch)
            store.end(watch)
            ended.append(_shown(watch, context))
        else:
            still_on.append(_shown(watch, context))
    unreadable = store.unreadable(context.conversation_id)
    for address in unreadable:
        store.delete(address)
    return Ended(
        status="ok" if ended or unreadable else "empty",
        ended=ended,
        still_on=still_on,
        unreadable=len(unreadable),
    )


def _shown(watch: Watch, context: Context) -> Listed:
    """Whoever holds the number may end a watch, but only its hiker sees where it is."""
    if context.is_vouched:
        return watch.listed()
    return Listed(number=watch.number, kind=watch.task.kind, summary="")
