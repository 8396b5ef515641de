"""Sharing across PAIR. It moves to the number that sent the code; the earlier can still end it."""

from collections.abc import Callable
from dataclasses import replace

from trailtext.domain.phrase import Phrase
from trailtext.sms.checking_in.changes import move_check_in
from trailtext.sms.inbound.pairing import CODES_KEPT
from trailtext.sms.inbound.vouching import Vouching
from trailtext.sms.sharing.ending import stop_sharing
from trailtext.sms.sharing.starting import move_sharing
from trailtext.state.check_ins import CheckInStore
from trailtext.state.follows import Follows
from trailtext.state.last_seen import LastSeen, LastSeenStore
from trailtext.state.paired import PairedNumbers
from trailtext.state.share_codes import ShareCodes, digest_of
from trailtext.state.watches import Recipient
from trailtext.tools.call import Hiker
from trailtext.wording import sharing


def hand_over(
    earlier_id: str, code: str, vouching: Vouching, recipient: Callable[[], Recipient]
) -> list[Phrase]:
    """Gives what the sender is to be told of it."""
    table, hiker_id = vouching.service.table, vouching.text.conversation_id
    follows, paired, last_seen = Follows(table), PairedNumbers(table), LastSeenStore(table)
    sharers = [
        one
        for one in paired.with_later(earlier_id)
        if one != hiker_id and (follows.followers_of(one) or ShareCodes(table).of(one))
    ]
    if sharers:
        if not vouching.is_vouched:  # an earlier holder's followers must not be given this hiker
            stop_sharing(table, hiker_id)
        seen = _merged(vouching, [*filter(None, map(last_seen.get, sharers))], digest_of(code))
        hiker = recipient()
        for sharer in sharers:
            last_seen.put(seen := move_check_in(table, sharer, seen, hiker))
            move_sharing(table, sharer, seen, hiker)
    trip = last_seen.get(earlier_id)  # which outlasts a pooled number's settings
    is_pooled = vouching.service.senders.get(earlier_id).pooled or bool(trip and trip.pooled)
    paired.note(earlier_id, hiker_id, digest_of(code), is_pooled, vouching.service.keep_for)
    said = [sharing.SHARING_MOVED] if sharers else []
    said += (
        [sharing.CHECK_IN_MOVED] if sharers and CheckInStore(table).get(hiker_id).is_open else []
    )
    said += [sharing.POOLED_TERMS] if sharers and vouching.is_pooled else []
    is_left_behind = earlier_id != hiker_id and follows.followed_by(earlier_id)
    return [*said, sharing.FOLLOWING_STAYS] if is_left_behind else said


def _merged(vouching: Vouching, earlier: list[LastSeen], digest: str) -> LastSeen:
    """With the newest position of them all. Every code that vouched for the hiker still does."""
    own = vouching.last_seen if vouching.is_vouched else None
    seen = replace(vouching, last_seen=own).seen(Hiker())
    for trip in earlier:
        seen = seen.moved_to(trip.hiker)
    seen = replace(vouching, last_seen=seen).seen()  # for this text's own position
    known = (one for trip in (*earlier, own) if trip for one in trip.code_digests)
    return seen.model_copy(update={"code_digests": [*dict.fromkeys((digest, *known))][:CODES_KEPT]})
