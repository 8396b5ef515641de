"""How a follow starts, is renewed, and moves with its hiker to another number."""

import secrets
from collections.abc import Callable
from enum import Enum, auto

from trailtext.domain.phrase import Language
from trailtext.sms.sharing.ending import end_follows
from trailtext.sms.sharing.telling import tell_follower_of_the_end, tell_hiker
from trailtext.state.following_watches import start_following_watch
from trailtext.state.follows import MAX_FOLLOWERS, Follow, Follows
from trailtext.state.last_seen import LastSeen, LastSeenStore
from trailtext.state.outbox import Effects
from trailtext.state.reports import Reports
from trailtext.state.senders import Senders
from trailtext.state.share_codes import ShareCodes
from trailtext.state.watches import Recipient
from trailtext.storage import Table
from trailtext.wording import sharing


class Refusal(Enum):
    WRONG_CODE = auto()
    OWN_CODE = auto()
    FULL = auto()


def start_following(
    table: Table, code: str, follower_id: str, label: str, follower: Callable[[], Recipient]
) -> Follow | Refusal:
    """Safe to run again. The checks are made once more afterwards, in case of a race."""
    follows, codes = Follows(table), ShareCodes(table)
    shared = codes.get(code)
    if not shared or not (seen := LastSeenStore(table).get(shared.hiker_id)):
        return Refusal.WRONG_CODE
    if shared.hiker_id == follower_id:
        return Refusal.OWN_CODE
    earlier = follows.get(follower_id, shared.hiker_id)
    if not earlier and len(follows.followers_of(shared.hiker_id)) >= MAX_FOLLOWERS:
        return Refusal.FULL
    follow = earlier or Follow(
        id=secrets.token_hex(8),
        hiker_id=shared.hiker_id,
        follower_id=follower_id,
        hiker=shared.hiker,
        follower=follower(),
        hiker_name=shared.hiker_name,
        follower_label=label,
        since=table.clock(),
        until=seen.trusted_until,
    )
    if not earlier:
        follows.add(follow)
        if refusal := _overtaken(table, code, follow):
            follows.end(follow)
            return refusal
    tell_hiker(table, follow, "joined", sharing.FOLLOWER_JOINED)
    _carry_on(table, follow)
    return follow


def keep_sharing_up(table: Table, effects: Effects) -> None:
    """Once a turn's reply has gone. Only a vouched text leaves a `LastSeen`."""
    if seen := effects.last_seen:
        spoken = {"language": effects.sender.language} if effects.sender else {}
        for follow in Follows(table).followers_of(seen.conversation_id):
            _amend(
                table,
                follow,
                until=seen.trusted_until,
                hiker=follow.hiker.model_copy(update=spoken),
            )
    if effects.report:
        Reports(table).update(effects.report)


def note_language(table: Table, follow: Follow, language: Language) -> None:
    """FOLLOW is the same in every language, so a follower's may show only when they ask."""
    if language != follow.follower.language:
        _amend(table, follow, follower=follow.follower.model_copy(update={"language": language}))


def move_sharing(table: Table, earlier_id: str, seen: LastSeen, hiker: Recipient) -> None:
    """To the number that `seen` is of. A follow keeps its id, so nobody is told that it ended."""
    follows, codes, hiker_id = Follows(table), ShareCodes(table), seen.conversation_id
    moved = {"hiker_id": hiker_id, "hiker": hiker}
    for code in codes.of(earlier_id):
        codes.put(code.model_copy(update=moved))
    codes.revoke(earlier_id)
    for earlier in follows.followers_of(earlier_id):
        others = {one.follower_id for one in follows.followers_of(hiker_id)} - {earlier.follower_id}
        if earlier.follower_id == hiker_id or len(others) >= MAX_FOLLOWERS:
            end_follows(table, [earlier], by=earlier_id)
            continue
        follow = earlier.model_copy(update=moved | {"until": seen.trusted_until})
        follows.add(follow)
        if not follows.is_following(earlier.follower_id, earlier_id):  # they have just left
            follows.end(follow)
            continue
        _carry_on(table, follow)
        follows.end(earlier)


def _overtaken(table: Table, code: str, follow: Follow) -> Refusal | None:
    """By the hiker's UNSHARE, which revokes the code first, or by another follower, or by STOP."""
    has_stopped = Senders(table).standing(follow.follower_id).opted_out
    if has_stopped or not ShareCodes(table).get(code):
        return Refusal.WRONG_CODE
    is_full = len(Follows(table).followers_of(follow.hiker_id)) > MAX_FOLLOWERS
    return Refusal.FULL if is_full else None


def _amend(table: Table, follow: Follow, **changes: object) -> None:
    if amended := Follows(table).amend(follow, **changes):
        _carry_on(table, amended)


def _carry_on(table: Table, follow: Follow) -> None:
    """Silence must not pass for good news, so the word that it has run out waits from the start."""
    start_following_watch(table, follow)
    tell_follower_of_the_end(table, follow, sharing.SHARING_LAPSED, follow.until)
