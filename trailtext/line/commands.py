"""The keywords that wait their turn in the queue. STOP, START and HELP do not: see `intake`."""

from datetime import timedelta

from layers_store.storage import conversation_folder, conversation_partition
from layers_store.store import LayerStore
from trailtext.line import phrases
from trailtext.line.line import Line
from trailtext.line.pairing import Pairings
from trailtext.line.replies import fit
from trailtext.sms.keywords import Keyword
from trailtext.state.conversations import load_conversation
from trailtext.state.outbox import Effects, Reply
from trailtext.state.routes import LINK_HOURS, RouteStore, UploadLinks
from trailtext.state.senders import Sender
from trailtext.state.watches import WatchStore

# What MORE gives was worded when it was asked for, with "today" and "9h old".
LEFTOVER_IS_DATED_AFTER = timedelta(minutes=10)
LEFTOVER_KEEPS_FOR = timedelta(hours=1)

_SWITCHES = {
    Keyword.TEXT_ONLY: ({"text_only": True}, phrases.TEXT_ONLY),
    Keyword.MAPS_ON: ({"text_only": False}, phrases.MAPS_ON),
    Keyword.SHORT: ({"short_texts": True}, phrases.SHORT),
    Keyword.LONG: ({"short_texts": False}, phrases.LONG),
}


def obey(keyword: Keyword, sender: Sender, line: Line) -> Reply:
    if keyword is Keyword.FORGET:
        return Reply(texts=line.texts(phrases.FORGOTTEN), effects=Effects())
    if keyword is Keyword.MORE:
        texts, sender = _more(sender, line)
    else:
        change, confirmation = _SWITCHES[keyword]
        texts, sender = line.texts(confirmation), sender.model_copy(update=change)
    return Reply(texts=texts, effects=Effects(sender=sender))


def _more(sender: Sender, line: Line) -> tuple[list[str], Sender]:
    if not (sender.unsent and (written_at := sender.unsent_written_at)):
        return fit(phrases.NO_MORE, sender, line)
    age = line.table.clock() - written_at
    if age > LEFTOVER_KEEPS_FOR:
        return fit(phrases.MORE_IS_STALE, sender, line)
    text = phrases.dated(sender.unsent, age) if age > LEFTOVER_IS_DATED_AFTER else sender.unsent
    texts, sender = fit(text, sender, line)
    return texts, sender.model_copy(update={"unsent_written_at": written_at})


def offer_upload(conversation_id: str, sender: Sender, line: Line) -> Reply:
    """Full-length texts whatever the sender's setting, since a link must stay in one piece."""
    token = UploadLinks(line.table).new_token(conversation_id, sender.keep_for(line.keep_for))
    text = phrases.upload_link(f"{line.public_url.rstrip('/')}/r/{token}", LINK_HOURS)
    return Reply(texts=line.texts(text), effects=Effects(sender=sender))


def forget(conversation_id: str, line: Line) -> None:
    """What points into the conversation goes first, so that a retry can still find it."""
    WatchStore(line.table).end_all(conversation_id)
    LayerStore(line.table, line.bucket, conversation_id, line.keep_for).remove_links()
    Pairings(line.table).revoke(conversation_id)
    UploadLinks(line.table).revoke(conversation_id)
    line.bucket.delete_all(conversation_folder(conversation_id))
    line.table.delete_all(conversation_partition(conversation_id))


def pair(code: str | None, conversation_id: str, sender: Sender, line: Line) -> Reply:
    pairings, keep_for = Pairings(line.table), sender.keep_for(line.keep_for)
    if code is None:
        text = phrases.pairing_code(pairings.new_code(conversation_id, keep_for))
        return Reply(texts=line.texts(text), effects=Effects(sender=sender))
    earlier = pairings.conversation_of(code)
    if earlier is None:
        return Reply(texts=line.texts(phrases.UNKNOWN_CODE), effects=Effects())
    here, there = (RouteStore(line.table, line.bucket, one) for one in (conversation_id, earlier))
    there.copy_to(here, keep_for)
    effects = Effects(conversation=load_conversation(line.table, earlier), sender=sender)
    return Reply(texts=line.texts(phrases.PAIRED), effects=effects)
