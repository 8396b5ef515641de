"""Telling one party to a follow what the other has done."""

from datetime import datetime, timedelta

from trailtext.domain.phrase import Phrase
from trailtext.state.follows import Follow
from trailtext.state.relays import TRIED_FOR, Relay, Relays
from trailtext.storage import Table
from trailtext.wording import sharing
from trailtext.wording.voice import Voice


def tell_hiker(table: Table, follow: Follow, event: str, words: Phrase) -> None:
    """Never after the follow would have run out, when a pooled number may be someone else's."""
    now = table.clock()
    relay = Relay(
        id=f"{event}#{follow.id}",
        conversation_id=follow.hiker_id,
        recipient=follow.hiker,
        text=Voice(now, language=follow.hiker.language).say(words, label=follow.follower_label),
        due_at=now,
    )
    Relays(table).put(relay, max(timedelta(), min(TRIED_FOR, follow.until - now)))


def tell_follower_of_the_end(table: Table, follow: Follow, words: Phrase, at: datetime) -> None:
    """A follow ends once, so this replaces whatever they were to be told of that."""
    voice = Voice(at, language=follow.follower.language)
    relay = Relay(
        id=f"ended#{follow.id}",
        conversation_id=follow.follower_id,
        recipient=follow.follower,
        text=voice.say(words, name=sharing.hiker_called(follow.hiker_name, voice)),
        due_at=at,
    )
    Relays(table).put(relay)


def spare_follower_the_end(table: Table, follow: Follow) -> None:
    Relays(table).remove(follow.follower_id, f"ended#{follow.id}")
