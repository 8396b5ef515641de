"""MORE: what did not fit in the last reply, or in an alert. The latest goes first."""

from datetime import datetime

from trailtext.domain.thresholds import DATED_AFTER
from trailtext.sms.outbound.replies import fit
from trailtext.sms.service import SmsService
from trailtext.state.following_watches import follow_of
from trailtext.state.outbox import Effects, Reply, RestGiven
from trailtext.state.reports import Permit
from trailtext.state.senders import MORE_KEPT_FOR, Sender
from trailtext.state.watches import WatchStore
from trailtext.wording import fixed
from trailtext.wording.ages import age_in_words


def more(conversation_id: str, sender: Sender, service: SmsService) -> Reply:
    now, written_at = service.table.clock(), sender.unsent_written_at if sender.unsent else None
    givers = [
        (watch.rest, watch)
        for watch in WatchStore(service.table).kept_for(conversation_id)
        if watch.rest and now - watch.rest.at <= MORE_KEPT_FOR and watch.ends_at > now
        if not watch.is_a_followers or follow_of(service.table, watch)
    ]
    rest, giver = max(givers, key=lambda pair: pair[0].at, default=(None, None))
    if rest and giver and not (written_at and written_at > rest.at):
        texts, after = fit(_dated(rest.text, rest.at, sender, service), sender, service)
        given = RestGiven(address=giver.address, at=rest.at, left=after.unsent)
        if sender.unsent == rest.text:  # the reply that set the watch left it
            left = {"unsent": after.unsent, "unsent_written_at": rest.at if after.unsent else None}
            sender = sender.model_copy(update=left)
        permit = Permit(follow_id=giver.id, follower_id=conversation_id, hiker_id=giver.hiker_id)
        effects = Effects(sender=sender, rest_given=given)
        return Reply(texts=texts, effects=effects, permit=permit if giver.is_a_followers else None)
    return rest_of_the_reply(sender, service)


def rest_of_the_reply(sender: Sender, service: SmsService) -> Reply:
    written_at = sender.unsent_written_at if sender.unsent else None
    if written_at and service.table.clock() - written_at <= MORE_KEPT_FOR:
        texts, sender = fit(_dated(sender.unsent, written_at, sender, service), sender, service)
        sender = sender.model_copy(update={"unsent_written_at": written_at})
    else:
        nothing = fixed.MORE_IS_STALE if written_at else fixed.NO_MORE
        texts, sender = fit(service.voice(sender.language).say(nothing), sender, service)
    return Reply(texts=texts, effects=Effects(sender=sender))


def note_given(given: RestGiven, store: WatchStore) -> None:
    """Unless a later alert has taken its place. Watches that one reply set share its rest."""
    for giver in store.at([given.address]):
        if not (giver.rest and giver.rest.at == given.at):
            continue
        for other in store.of(giver.conversation_id):
            if other.id != giver.id and other.rest and other.rest.text == giver.rest.text:
                store.update(other.after_more(given.left))
        store.update(giver.after_more(given.left))


def _dated(text: str, written_at: datetime, sender: Sender, service: SmsService) -> str:
    age, say = service.table.clock() - written_at, service.voice(sender.language).say
    return say(fixed.DATED(age=age_in_words(age), text=text)) if age > DATED_AFTER else text
