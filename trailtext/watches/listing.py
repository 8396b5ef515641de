"""Listing and ending a sender's watches."""

from trailtext.state.watches import WatchStore
from trailtext.tools.call import Context
from trailtext.tools.watches import Ended, Watches, WhichWatch


def list_watches(store: WatchStore, context: Context) -> Watches:
    listed = [watch.listed() for watch in store.seen_by(context)]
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
            ended.append(watch.listed())
        else:
            still_on.append(watch.listed())
    unreadable = store.unreadable(context.conversation_id)
    for address in unreadable:
        store.delete(address)
    return Ended(
        status="ok" if ended or unreadable else "empty",
        ended=ended,
        still_on=still_on,
        unreadable=len(unreadable),
    )
