"""Setting, listing and ending watches."""

import re
from collections.abc import Sequence

from trailtext.brains.rules.lookups import Lookups, call_of, result_of
from trailtext.brains.rules.replies.fires import stretch_ahead
from trailtext.brains.rules.replies.inquiry import Inquiry
from trailtext.brains.rules.request import WatchWish
from trailtext.brains.rules.subjects import Subject, unsettled
from trailtext.tools.contract import Failure
from trailtext.tools.watches import END_WATCH, LIST_WATCHES, SET_WATCH, Listed, WatchKind
from trailtext.wording.hazards import HazardReport
from trailtext.wording.passage import Draft, Passage
from trailtext.wording.viewpoint import Viewpoint

WHAT_THERE_IS = 'Try "text me if a fire starts within 20mi" or "weather every morning at 6".'
CANNOT = f"I can't send alerts for that, and none was set. {WHAT_THERE_IS}"
ONLY_FIRES = "It covers fires, closures and Red Flag Warnings only."
ON_CHANGE = "Fire texts come on a change, not on a schedule."
NONE_ON = "You have no watches."
UNREACHED = "I could not reach your watches, so they may still be on. Try again."


def set_watches(inquiry: Inquiry) -> list[Passage]:
    """Hazards come first, and then the terms."""
    wish = inquiry.request.watch
    assert wish
    made = [_set(inquiry, wish, one, kind) for one in inquiry.subjects for kind in wish.kinds]
    return [*(hazards for hazards, _ in made if hazards), *(terms for _, terms in made)]


def _set(
    inquiry: Inquiry, wish: WatchWish, subject: Subject, kind: WatchKind
) -> tuple[Passage | None, Passage]:
    location, radius_miles = _location(subject), inquiry.request.radius_miles
    view = subject.view
    if kind == "fires" and wish.ahead and view.mile is not None:
        low, high = stretch_ahead(inquiry)
        location, radius_miles = f"{view.trail} miles {low:g}-{high:g}", None
        view = Viewpoint(location, "trail")
    timing = {"every": wish.every, "at": wish.at}
    own = {"radius_miles": radius_miles} if kind == "fires" else timing
    made = inquiry.lookups.get(SET_WATCH, kind=kind, location=location, until=wish.until, **own)
    if isinstance(made, Failure):
        if made.status in ("ambiguous", "not_found") and subject.mention:
            raise unsettled(subject.mention, made, inquiry.voice)
        reason = "Try again later." if made.status == "unavailable" else made.message
        return None, Passage.of("No watch was set.", reason)
    remarks = [ONLY_FIRES if wish.asks_more else "", ON_CHANGE if wish.every else ""]
    terms = Passage.of(made.terms, *(remarks if kind == "fires" else ()))
    if made.burning_now is None:
        return Passage.of(made.message) if made.message else None, terms
    told = HazardReport(made.burning_now, view, inquiry.voice).passage()
    place = view.statement(inquiry.voice)  # which the terms give
    drafts = [Draft([s for s in one.sentences if s != place], one.left_out) for one in told.drafts]
    return Passage(drafts, told.wanted, told.needed), terms


def _location(subject: Subject) -> str:
    if subject.mention is None:
        return "me"
    if subject.from_mile is None or subject.to_mile is None:
        return subject.location
    return f"{subject.location} miles {subject.from_mile:g}-{subject.to_mile:g}"


def manage(wish: WatchWish, lookups: Lookups) -> str:
    """For a wish that needs no place."""
    if wish.action == "other":
        return CANNOT
    found = lookups.get(LIST_WATCHES)
    if isinstance(found, Failure):
        return UNREACHED
    if not found.watches:
        return f"{NONE_ON} {WHAT_THERE_IS}" if wish.action == "list" else NONE_ON
    meant = _meant(wish, found.watches) if wish.action == "end" else []
    if not meant:
        opening = "None was turned off. " if wish.action == "end" else ""
        listing = " ".join(f"Watch {one.number}: {one.summary}." for one in found.watches)
        return f"{opening}{listing} Text UNWATCH and its number to turn one off."
    steps = lookups.toolbox.run([call_of(END_WATCH, number=one.number) for one in meant])
    if any(isinstance(result_of(END_WATCH, step), Failure) for step in steps):
        return UNREACHED
    left = [f"Watch {one.number} is still on." for one in found.watches if one not in meant]
    ended = [f"Watch {one.number} is off: {one.summary}." for one in meant]
    return " ".join([*ended, *(left or ["You have no others."])])


def _meant(wish: WatchWish, watches: Sequence[Listed]) -> list[Listed]:
    """To turn off the wrong one would be a silence that the hiker did not ask for."""
    if wish.numbers:
        return [one for one in watches if one.number in wish.numbers]
    fitting = [one for one in watches if not wish.kinds or one.kind in wish.kinds]
    words = _words(wish.about) - _words("for at near around of on the my fire fires weather")
    if not words:
        return fitting
    scores = [len(words & _words(one.summary)) for one in fitting]
    best = [one for one, score in zip(fitting, scores, strict=True) if score == max(scores)]
    return best if len(best) == 1 and (max(scores) or len(watches) == 1) else []


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
