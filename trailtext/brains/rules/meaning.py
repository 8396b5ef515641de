"""From a request to the parts of its plan: what is asked, what to remark, and what to own up to."""

from collections.abc import Iterator, Sequence
from functools import reduce

from trailtext.brains.rules.request import ASKED_BY, Kind, Note, Request
from trailtext.domain.phrase import Phrase
from trailtext.tools.reply import Asked, Remark
from trailtext.wording import limits
from trailtext.wording.failures import MAX_QUOTED_CHARACTERS
from trailtext.wording.terms import MEANINGS

OF_HAZARDS = frozenset({Kind.BRIEFING, Kind.FIRES, Kind.AHEAD})
_ASKED_BY_NOTE = {Note.CLOSURES: Asked.CLOSURES, Note.HOTSPOTS: Asked.HOTSPOTS}


def asked(request: Request, *, is_comparison: bool) -> Iterator[Asked]:
    kinds, cued = request.kinds, request.notes
    # "Is it closed?" and "red flag?" are each only a part of their kind.
    narrowed = (
        {Kind.FIRES} if cued & _ASKED_BY_NOTE.keys() and not _is_of_flames(request) else set()
    )
    narrowed |= (
        {Kind.WEATHER} if Note.WARNINGS in cued and not (request.days or request.when) else set()
    )
    if Kind.AHEAD in kinds and Note.SIGHTING in cued:  # what they see need not be on the trail
        kinds = kinds - {Kind.AHEAD} | {Kind.FIRES}
    yield from (one for kind in sorted(kinds - narrowed) for one in ASKED_BY.get(kind, ()))
    if kinds & OF_HAZARDS:
        yield from (one for note, one in _ASKED_BY_NOTE.items() if note in cued)
    if Kind.BAIL in kinds and Note.ANOTHER_WAY in cued:
        yield Asked.OTHER_WAYS
    if asks_of_growth(request):
        yield Asked.GROWTH
    if kinds & {Kind.BRIEFING, Kind.FIRES} and is_comparison:
        yield Asked.COMPARE
    if Note.WARNINGS in cued:
        yield Asked.WARNINGS


def asks_of_growth(request: Request) -> bool:
    """Someone who can see the fire knows more of it than an outline does."""
    cued = request.notes
    is_cued = Note.MOVEMENT in cued or {Note.PAST, Note.DETAILS} <= cued
    is_of_another = cued & _ASKED_BY_NOTE.keys() and not _is_of_flames(request)
    return bool(request.kinds & OF_HAZARDS and is_cued) and not (
        is_of_another or Note.SIGHTING in cued
    )


def vital_remarks(request: Request) -> Iterator[Remark]:
    """Those that go whichever brain answers, and whether or not the place is known."""
    if Note.SIGHTING in request.notes:
        yield Remark.SEES_SMOKE
    if Note.LIGHTNING in request.notes:
        yield Remark.UNDER_LIGHTNING
    if Kind.FAMILY in request.kinds:
        yield Remark.OVERDUE_HIKER
    yield from (one for one in request.limits if one in limits.ERRANDS)


def placeless_remarks(request: Request) -> list[Remark]:
    campfire = [Remark.NO_CAMPFIRE] if Remark.NO_FIRE_BAN_DATA in request.limits else []
    return list(dict.fromkeys([*vital_remarks(request), *campfire, *request.limits]))


def remarks(request: Request) -> Iterator[Remark]:
    yield from placeless_remarks(request)
    if Note.STORMS in request.notes and Note.LIGHTNING not in request.notes:
        yield Remark.STORMS_CAN_COME_EARLY
    if not request.kinds & OF_HAZARDS:
        return
    if Note.JUDGEMENT in request.notes and Note.ABOUT_THEM not in request.notes:
        yield Remark.STAY_OUT_OF_CLOSURE
    if Note.JUDGEMENT in request.notes and not request.notes & {Note.SIGHTING, Note.ABOUT_THEM}:
        yield Remark.CANNOT_JUDGE_RISK


def own_answers(request: Request) -> Iterator[Phrase]:
    """For the questions that no call answers."""
    yield from (MEANINGS[term] for term in request.terms)
    if Note.FIRST_AID in request.notes:
        yield limits.NO_FIRST_AID
    if Note.MOVED in request.notes:
        yield limits.NO_RELATIVE_MOVES
    if Kind.ROAD in request.kinds and Note.NUMBERED_ROAD in request.notes:
        yield limits.NO_ROAD_BY_NAME
    if request.unanswered:
        yield limits.NOT_ANSWERED(words=_quotation(request.unanswered))


def passed_over(request: Request, answers: Sequence[Asked]) -> Iterator[Phrase]:
    if request.passed_over and answers:
        topics = list(dict.fromkeys(limits.TOPICS[one] for one in answers))
        listed = reduce(lambda first, last: limits.BOTH(first=first, last=last), topics)
        yield limits.PARTLY_ANSWERED(words=_quotation(request.passed_over), topics=listed)


def _quotation(words: Sequence[str]) -> str:
    return " ".join(dict.fromkeys(words))[:MAX_QUOTED_CHARACTERS].strip()


def _is_of_flames(request: Request) -> bool:
    """In "the Alder fire closure", the fire is only part of a name."""
    is_a_name = Note.FIRE_CLOSURE in request.notes
    return (Note.FLAMES in request.notes and not is_a_name) or Note.SIGHTING in request.notes
