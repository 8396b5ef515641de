"""What a turn, or the end of sharing, does to a check-in."""

from collections.abc import Callable, Sequence

from trailtext.check_ins import course
from trailtext.sms.service import SmsService
from trailtext.state.check_ins import CheckIn, CheckInStore, Contact
from trailtext.state.follows import Follow, Follows
from trailtext.state.last_seen import LastSeen
from trailtext.state.watches import Recipient
from trailtext.storage import Table
from trailtext.tools.check_ins import CheckInResult


def keep_up(
    service: SmsService,
    last_seen: LastSeen,
    wished: CheckInResult | None,
    recipient: Callable[[], Recipient],
) -> LastSeen:
    """After a vouched text, whose reply has confirmed what was `wished`. Gives what to store."""
    hiker_id, store = last_seen.conversation_id, CheckInStore(service.table)
    if wished and wished.terms and wished.action == "set":
        terms, hiker = wished.terms, Contact(conversation_id=hiker_id, recipient=recipient())
        check_in = store.change(hiker_id, lambda one: course.started(one, terms, hiker, last_seen))
    else:
        check_in = store.change(hiker_id, lambda one: course.seen(one, last_seen))
    return course.awaiting(last_seen, check_in.terms if course.is_of(check_in, last_seen) else None)


def move_check_in(table: Table, earlier_id: str, last_seen: LastSeen, hiker: Recipient) -> LastSeen:
    """By PAIR, with the followers. Gives what to store."""
    store, contact = (
        CheckInStore(table),
        Contact(conversation_id=last_seen.conversation_id, recipient=hiker),
    )
    earlier = store.get(earlier_id)
    if not earlier.is_open:
        return last_seen
    store.change(contact.conversation_id, lambda _: course.moved(earlier, contact, last_seen))
    store.change(earlier_id, lambda _: CheckIn(hiker_id=earlier_id))
    return course.awaiting(last_seen, earlier.terms)


def end_if_wished(service: SmsService, hiker_id: str, wished: CheckInResult | None) -> bool:
    """At once, so that a reply that is held back cannot leave it to raise a false alarm."""
    if not (wished and wished.action == "end" and wished.status == "ok"):
        return False
    end_own(service.table, CheckInStore(service.table).holder_for(hiker_id))
    service.start_relaying()
    return True


def before_ending(table: Table, ended: Sequence[Follow], by: str) -> None:
    """While the follows still stand, so that a retry finds whom to tell."""
    for hiker_id in {follow.hiker_id for follow in ended}:
        _lose_followers(table, hiker_id, [one for one in ended if one.hiker_id == hiker_id], by)


def end_own(table: Table, hiker_id: str) -> None:
    """It erases the position and the number, even with no follower left to tell."""
    followers = followers_of(table, hiker_id)
    CheckInStore(table).change(hiker_id, lambda one: course.ended(one, table.clock(), followers))


def followers_of(table: Table, hiker_id: str) -> list[Contact]:
    return [*map(_contact, Follows(table).followers_of(hiker_id))]


def _lose_followers(table: Table, hiker_id: str, lost: Sequence[Follow], by: str) -> None:
    now, ids = table.clock(), {follow.follower_id for follow in lost}
    are_all = all(one.conversation_id in ids for one in followers_of(table, hiker_id))

    def without_them(check_in: CheckIn) -> CheckIn:
        if by == hiker_id:
            end = course.ended if are_all else course.shut_out
            return end(check_in, now, [*map(_contact, lost)])
        check_in = course.without(check_in, ids)
        return course.deserted(check_in, now) if are_all else check_in

    CheckInStore(table).change(hiker_id, without_them)


def _contact(follow: Follow) -> Contact:
    return Contact(
        conversation_id=follow.follower_id, recipient=follow.follower, hiker_name=follow.hiker_name
    )
