"""Every way in which sharing ends: UNSHARE, STOP or FORGET, from either side."""

from collections.abc import Sequence
from datetime import datetime

from trailtext.sms.checking_in.changes import before_ending, end_own
from trailtext.sms.sharing.telling import (
    spare_follower_the_end,
    tell_follower_of_the_end,
    tell_hiker,
)
from trailtext.state.following_watches import end_following_watch
from trailtext.state.follows import Follow, Follows
from trailtext.state.paired import PairedNumbers
from trailtext.state.share_codes import ShareCodes
from trailtext.storage import Table
from trailtext.wording import sharing


def end_sharing(table: Table, conversation_id: str) -> bool:
    """All that this number has a part in, and has passed on by PAIR. False if there was none."""
    followed = Follows(table).followed_by(conversation_id)
    end_follows(table, followed, by=conversation_id)
    shared = [stop_sharing(table, one) for one in PairedNumbers(table).with_later(conversation_id)]
    return any([*followed, *shared])


def end_sharing_before(table: Table, conversation_id: str, moment: datetime) -> None:
    """For a STOP that arrives late, after a START."""
    follows = Follows(table)
    every = [*follows.followed_by(conversation_id), *follows.followers_of(conversation_id)]
    end_follows(table, [one for one in every if one.since <= moment], by=conversation_id)


def stop_sharing(table: Table, hiker_id: str) -> list[Follow]:
    """The codes go first, so that nobody joins behind it."""
    ShareCodes(table).revoke(hiker_id)
    ended = Follows(table).followers_of(hiker_id)
    end_own(table, hiker_id)
    end_follows(table, ended, by=hiker_id)
    return ended


def end_follows(table: Table, ended: Sequence[Follow], by: str) -> None:
    """`by` is the conversation that asked. Safe to run again after a crash."""
    before_ending(table, ended, by)
    for follow in ended:
        if by == follow.follower_id:
            tell_hiker(table, follow, "left", sharing.FOLLOWER_LEFT)
            spare_follower_the_end(table, follow)
        else:
            tell_follower_of_the_end(table, follow, sharing.SHARING_ENDED, table.clock())
        Follows(table).end(follow)  # last, so that a retry still finds whom to tell
        end_following_watch(table, follow)
