"""What could not be checked."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from trailtext.wording.voice import Voice, sentence


def feed_gaps(unavailable: Sequence[str], stale: Mapping[str, datetime], voice: Voice) -> list[str]:
    lines = []
    if unavailable:
        lines.append(voice.say("{feeds} unavailable", feeds=feed_names(unavailable, voice)))
    if stale:
        feeds, age = feed_names(list(stale), voice), voice.age(min(stale.values()))
        lines.append(voice.say("Live {feeds} unavailable, copy {age} old", feeds=feeds, age=age))
    return [sentence(line) for line in lines]


def feed_names(feeds: Sequence[str], voice: Voice) -> str:
    return voice.listing([voice.say(feed) for feed in dict.fromkeys(feeds)])
