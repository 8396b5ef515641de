"""Setting, listing and ending watches."""

import re
from collections.abc import Iterator, Sequence

from trailtext.brains.decision import Decision
from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.request import Request, WatchWish
from trailtext.brains.rules.subjects import Subject
from trailtext.domain.phrase import Phrase
from trailtext.state.conversations import Mention
from trailtext.tools.call import Call, call_of
from trailtext.tools.reply import Plan
from trailtext.tools.searches import stretch_ahead
from trailtext.tools.watches import (
    END_WATCH,
    LIST_WATCHES,
    MAX_AHEAD_MILES,
    SET_WATCH,
    Listed,
    Watches,
    WatchKind,
)
from trailtext.wording import fixed


def watch_calls(request: Request, wish: WatchWish, subject: Subject) -> Iterator[Call]:
    for kind in wish.kinds:
        terms = _where(kind, wish, subject, request.radius_miles)
        terms |= {"every": wish.every, "at": wish.at} if kind == "weather" else {}
        yield call_of(SET_WATCH, kind=kind, until=wish.until, **terms)


def _where(
    kind: WatchKind, wish: WatchWish, subject: Subject, miles: float | None
) -> dict[str, object]:
    """A watch on the hiker moves with them, unless they have asked for this very spot."""
    moves = subject.is_hiker and not wish.stays and kind != "closure"
    is_ahead = kind == "fires" and wish.ahead
    if is_ahead and subject.is_hiker:
        return {"moves_with": "ahead", "ahead_miles": miles and min(miles, MAX_AHEAD_MILES)}
    if is_ahead and subject.on_trail:
        trail, mile = subject.on_trail
        ahead = Mention(trail, "trail", *stretch_ahead(trail, mile, subject.direction, miles))
        return {"location": ahead.words}
    radius: dict[str, object] = {"radius_miles": miles} if kind in ("fires", "closure") else {}
    if moves:
        return {"moves_with": "me", **radius}
    return {"location": subject.mention.words if subject.is_named else "me", **radius}


def watch_notes(wish: WatchWish) -> Iterator[Phrase]:
    """What a fire watch will not do, although it was asked to."""
    if "fires" in wish.kinds and wish.asks_more:
        yield fixed.WATCH_ONLY_FIRES
    if "fires" in wish.kinds and wish.every:
        yield fixed.WATCH_ON_CHANGE


def manage(wish: WatchWish, lookups: Lookups) -> Decision:
    """For a wish that needs no place."""
    listing = lookups.step(LIST_WATCHES)
    found = listing.result
    if wish.action == "list" or not isinstance(found, Watches) or found.status == "empty":
        return Decision(Plan(), [listing])
    meant = _meant(wish, found.watches)
    if found.unreadable and not meant and (wish.numbers or not found.watches):
        number = min(wish.numbers, default=None)
        return Decision(Plan(), lookups.steps([call_of(END_WATCH, number=number)]))
    if not meant:
        return Decision(Plan(), [listing], [fixed.NONE_TURNED_OFF])
    return Decision(Plan(), lookups.steps([call_of(END_WATCH, number=one.number) for one in meant]))


def _meant(wish: WatchWish, watches: Sequence[Listed]) -> list[Listed]:
    """To turn off the wrong one would be a silence that the hiker did not ask for."""
    if wish.numbers:
        return [one for one in watches if one.number in wish.numbers]
    fitting = [one for one in watches if not wish.kinds or one.kind in wish.kinds]
    words = _words(wish.about) - _words(
        "for at near around of on the my one fire fires weather storm storms closure me"
    )
    if not words:
        return fitting
    scores = [len(words & _words(one.summary)) for one in fitting]
    best = [one for one, score in zip(fitting, scores, strict=True) if score == max(scores)]
    return best if len(best) == 1 and (max(scores) or len(watches) == 1) else []


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
