"""The `check_in` tool: what a wish would set, or what there is to list or end."""

from datetime import datetime, timedelta

from trailtext.check_ins import course
from trailtext.check_ins.times import read_terms
from trailtext.errors import Invalid
from trailtext.geo.time_zones import time_zone_at
from trailtext.state.check_ins import CheckInStore
from trailtext.state.follows import Follows
from trailtext.state.last_seen import LastSeen, LastSeenStore
from trailtext.state.paired import PairedNumbers
from trailtext.storage import Table
from trailtext.tools.call import Context
from trailtext.tools.check_ins import CheckInResult, CheckInWish, Terms
from trailtext.wording import check_ins as words
from trailtext.wording import fixed


def answer_wish(wish: CheckInWish, context: Context, table: Table) -> CheckInResult:
    if not context.is_vouched:
        raise Invalid(fixed.NOT_RECOGNISED)
    own_id, follows = context.conversation_id, Follows(table)
    hiker_id = own_id if wish.action == "set" else CheckInStore(table).holder_for(own_id)
    last_seen = LastSeenStore(table).get(hiker_id)
    stored = CheckInStore(table).get(hiker_id)
    is_theirs = last_seen is not None and course.is_of(stored, last_seen)
    terms, is_missed = (stored.terms, bool(stored.missed)) if is_theirs else (None, False)
    followers = [one.follower_label for one in follows.followers_of(hiker_id)]
    replaces = None
    if wish.action == "set":
        if not followers:
            has_moved = any(map(follows.followers_of, PairedNumbers(table).with_later(own_id)))
            raise Invalid(words.FOLLOWERS_HAVE_MOVED if has_moved else words.NO_FOLLOWER)
        replaces, terms = terms, _terms(wish, context, last_seen, table.clock())
    if context.is_direct and wish.action != "list":
        raise Invalid("A check-in is set or ended only by a text, since a reply must confirm it.")
    return CheckInResult(
        status="ok" if terms or is_missed else "empty",
        action=wish.action,
        terms=terms,
        replaces=replaces,
        followers=followers,
        is_missed=is_missed,
        is_pooled=context.pooled,
    )


def _terms(wish: CheckInWish, context: Context, last_seen: LastSeen | None, now: datetime) -> Terms:
    position = context.hiker.position or (last_seen.hiker.position if last_seen else None)
    if position is None:
        raise Invalid(words.NO_POSITION)
    zone, keep_for = time_zone_at(position), timedelta(seconds=context.keep_for_s)
    return read_terms(wish, zone, now, is_pooled=context.pooled, keep_for=keep_for)
