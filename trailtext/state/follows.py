"""Who follows whom. One item, kept with the hiker's trip, is the whole truth of each follow.

The follower has only a pointer to it, which may dangle. So one delete ends it for both.
"""

from dataclasses import dataclass

from pydantic import AwareDatetime

from trailtext.state.last_seen import trip_partition
from trailtext.state.reports import Permit, Report, Reports
from trailtext.state.watches import Recipient
from trailtext.storage import Key, Record, Table

MAX_FOLLOWERS = 5


class Follow(Record):
    id: str  # new each time, so nothing that an earlier follow left behind opens again
    hiker_id: str
    follower_id: str
    hiker: Recipient
    follower: Recipient
    hiker_name: str  # as they gave it, or else the last four digits of their number
    follower_label: str  # the last four digits
    since: AwareDatetime
    until: AwareDatetime  # its own, so that a pooled number's next holder cannot revive it

    @property
    def permit(self) -> Permit:
        return Permit(follow_id=self.id, follower_id=self.follower_id, hiker_id=self.hiker_id)


class FollowPointer(Record):
    hiker_id: str


class MayFollow(Record):
    """Outlasts a number's pointers, so that the many who have none need no query."""

    until: AwareDatetime


@dataclass(frozen=True)
class Follows:
    """A follow that cannot be read has ended."""

    table: Table

    def followers_of(self, hiker_id: str) -> list[Follow]:
        found = self.table.forgiving.query(trip_partition(hiker_id), "follower#", Follow)
        return sorted(found, key=lambda follow: follow.since)

    def followed_by(self, follower_id: str) -> list[Follow]:
        if not self.table.forgiving.get(may_follow_key(follower_id), MayFollow):
            return []
        pointers = self.table.forgiving.query(
            trip_partition(follower_id), "follows#", FollowPointer
        )
        found = (self.get(follower_id, pointer.hiker_id) for pointer in pointers)
        return sorted(filter(None, found), key=lambda follow: follow.since)

    def get(self, follower_id: str, hiker_id: str) -> Follow | None:
        return self.table.forgiving.get(_key(follower_id, hiker_id), Follow)

    def is_following(self, follower_id: str, hiker_id: str) -> bool:
        return self.get(follower_id, hiker_id) is not None

    def under(self, permit: Permit) -> Follow | None:
        """The very follow that gave it, if that holds at this moment."""
        follow = self.get(permit.follower_id, permit.hiker_id)
        return follow if follow and follow.id == permit.follow_id else None

    def report(self, token: str) -> Report | None:
        """Only while its follow holds."""
        report = Reports(self.table).get(token)
        return report if report and self.under(report.permit) else None

    def add(self, follow: Follow) -> None:
        """The pointer goes first, so that the follower's STOP always finds the follow."""
        self._point_to(follow)
        keep_for = follow.until - self.table.clock()
        self.table.put(_key(follow.follower_id, follow.hiker_id), follow, keep_for)

    def amend(self, follow: Follow, **changes: object) -> Follow | None:
        """None if it has ended meanwhile, which this does not undo."""
        amended = self.table.forgiving.change(
            _key(follow.follower_id, follow.hiker_id),
            Follow,
            lambda now: now.model_copy(update=changes) if now and now.id == follow.id else now,
            lambda one: one.until - self.table.clock(),
        )
        if not amended or amended.id != follow.id:
            return None
        self._point_to(amended)
        return amended

    def end(self, follow: Follow) -> None:
        self.table.delete(_key(follow.follower_id, follow.hiker_id))
        self.table.delete(_pointer_key(follow))

    def _point_to(self, follow: Follow) -> None:
        self.table.forgiving.change(
            may_follow_key(follow.follower_id),
            MayFollow,
            lambda now: now if now and now.until >= follow.until else MayFollow(until=follow.until),
            lambda one: one.until - self.table.clock(),
        )
        pointer = FollowPointer(hiker_id=follow.hiker_id)
        self.table.put(_pointer_key(follow), pointer, follow.until - self.table.clock())


def may_follow_key(follower_id: str) -> Key:
    return Key(trip_partition(follower_id), "may-follow")


def _key(follower_id: str, hiker_id: str) -> Key:
    return Key(trip_partition(hiker_id), f"follower#{follower_id}")


def _pointer_key(follow: Follow) -> Key:
    return Key(trip_partition(follow.follower_id), f"follows#{follow.hiker_id}")
