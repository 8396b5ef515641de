"""Listing and ending a sender's watches."""

from trailtext.state.watches import WatchStore
from trailtext.tools.watches import Ended, Watches, WhichWatch


def list_watches(store: WatchStore, conversation_id: str) -> Watches:
    listed = [watch.listed() for watch in store.of(conversation_id)]
    return Watches(status="ok" if listed else "empty", watches=listed)


def end_watches(store: WatchStore, conversation_id: str, which: WhichWatch) -> Ended:
    ended, still_on = [], []
    for watch in store.of(conversation_id):
        if which.number in (None, watch.number) and which.kind in (None, watch.task.kind):
            store.end(watch)
            ended.append(watch.listed())
        else:
            still_on.append(watch.listed())
    return Ended(status="ok" if ended else "empty", ended=ended, still_on=still_on)
