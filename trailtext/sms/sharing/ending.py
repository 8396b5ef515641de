"""Every way in which sharing ends: UNSHARE, STOP or FORGET, from either side."""

from collections.abc import Sequence

from trailtext.state.follows import Follow, Follows
from trailtext.storage import Table


def end_sharing(table: Table, conversation_id: str) -> list[Follow]:
    """All that this number has a part in. Gives the follows that it ended."""
    follows = Follows(table)
    ended = [*follows.followers_of(conversation_id), *follows.followed_by(conversation_id)]
    end_follows(table, ended, by=conversation_id)
    return ended


def end_follows(table: Table, ended: Sequence[Follow], by: str) -> None:
    """`by` is the conversation that asked. Safe to run again after a crash."""
    for follow in ended:
        Follows(table).end(follow)
