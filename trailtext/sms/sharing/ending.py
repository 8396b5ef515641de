"""Every way in which sharing ends: UNSHARE, STOP or FORGET, from either side."""

from collections.abc import Sequence

from trailtext.sms.checking_in.changes import before_ending, end_own
from trailtext.sms.sharing.telling import (
    spare_follower_the_end,
    tell_follower_of_the_end,
    tell_hiker,
)
from trailtext.state.follows import Follow, Follows
from trailtext.storage import Table
from trailtext.wording import sharing


def end_sharing(table: Table, conversation_id: str) -> list[Follow]:
    """All that this number has a part in. Gives the follows that it ended."""
    follows = Follows(table)
    ended = [*follows.followers_of(conversation_id), *follows.followed_by(conversation_id)]
    end_own(table, conversation_id)
    end_follows(table, ended, by=conversation_id)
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
