"""A follower's fire alerts are a watch of their own, which moves with the hiker."""

from datetime import timedelta

from trailtext.domain.extent import Bounds
from trailtext.state.follows import Follow, Follows
from trailtext.state.last_seen import LastSeenStore
from trailtext.state.watches import Fires, Progress, Walking, Watch, WatchedPlace, WatchStore
from trailtext.storage import Table
from trailtext.tools.watches import DEFAULT_RADIUS_MILES

OUTLASTS_THE_FOLLOW = timedelta(hours=1)  # so that a check can see a renewal at the last minute


def start_following_watch(table: Table, follow: Follow) -> None:
    """Its first check places it. After a PAIR it goes on, and repeats nothing."""
    store = WatchStore(table)
    for begun in store.at([_address(follow)]):
        if begun.walking and (begun.hiker_id, begun.recipient) != (
            follow.hiker_id,
            follow.follower,
        ):
            walking = begun.walking.model_copy(update={"hiker_id": follow.hiker_id})
            store.update(
                begun.model_copy(update={"walking": walking, "recipient": follow.follower})
            )
        return
    last_seen = LastSeenStore(table).get(follow.hiker_id)
    if not (last_seen and (point := last_seen.hiker.position)):
        return  # and the text that gives one starts it
    task = Fires(
        place=WatchedPlace(name=str(point), kind="spot", point=point, pct_miles=None),
        radius_miles=DEFAULT_RADIUS_MILES,
        reach=Bounds.of(point),
        feeds=[],
        states=[],
    )
    watch = Watch(
        conversation_id=follow.follower_id,
        id=follow.id,
        number=0,
        summary="",
        task=task,
        set_at=table.clock(),
        ends_at=follow.until + OUTLASTS_THE_FOLLOW,
        pooled=follow.follower.device == "inreach",
        metric=last_seen.hiker.units == "metric",
        progress=Progress(),
        recipient=follow.follower,
        walking=Walking(hiker_id=follow.hiker_id, hiker_name=follow.hiker_name),
    )
    store.add(watch)


def follow_of(table: Table, watch: Watch) -> Follow | None:
    """The very follow that it was started for, if that holds at this moment."""
    follow = Follows(table).get(watch.conversation_id, watch.hiker_id)
    return follow if follow and follow.id == watch.id else None


def end_following_watch(table: Table, follow: Follow) -> None:
    """This only tidies up. Nothing is sent once the follow has ended."""
    WatchStore(table).delete(_address(follow))


def _address(follow: Follow) -> str:
    return f"{follow.follower_id}#{follow.id}"
