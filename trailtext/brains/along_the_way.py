"""The service's own calls for what is next on the trail, a walk, the sun and the ground."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from trailtext.domain.place import Spot
from trailtext.tools.ahead import LANDMARK_KINDS, TRAIL_AHEAD, USUAL_MILES, Ahead, Looking
from trailtext.tools.call import Call, Step, call_of
from trailtext.tools.contract import Failure
from trailtext.tools.places import LOCATE
from trailtext.tools.reply import Asked
from trailtext.tools.searches import KnownPlace
from trailtext.trails.directions import direction_of, miles_between_markers
from trailtext.wording import notes

QUESTIONS = (Asked.CLIMB, *map(Asked, LANDMARK_KINDS), Asked.SUN, Asked.ELEVATION)


def calls(
    question: Asked, places: Sequence[KnownPlace], hiker: Sequence[KnownPlace]
) -> Iterator[Call]:
    """For a question that a brain made no call for. A climb to one spot starts at the hiker."""
    named = [one.words for one in places if isinstance(one.words, str)]
    if question in (Asked.SUN, Asked.ELEVATION):
        yield from (call_of(LOCATE, location=one, add=question.value) for one in named)
    elif question is not Asked.CLIMB:
        yield from (call_of(TRAIL_AHEAD, location=one, kind=question.value) for one in named[:1])
    elif named and not isinstance(places[0].place, Spot):
        yield call_of(TRAIL_AHEAD, location=named[0])
    elif named:
        start, *end = [*dict.fromkeys([*(str(one.words) for one in hiker), *named])][-2:]
        reach = {"to": end[0]} if end else {"miles": USUAL_MILES}
        yield call_of(TRAIL_AHEAD, location=start, **reach)


def wants_a_way_out(step: Step) -> bool:
    """Off the long trails, the next road or trailhead is wherever the network leads."""
    match step.given, step.result:
        case Looking(kind="road" | "trailhead", to=None), Failure(phrase=phrase) if phrase:
            return phrase.template == notes.NOT_ON_A_TRAIL.template
    return False


def walk_between(ends: Sequence[Step]) -> Iterator[Call]:
    if [one.name for one in ends] == [LOCATE.name] * 2:
        match ends[0].place, ends[1].place:
            case Spot(trail=str()), Spot():
                yield call_of(TRAIL_AHEAD, location=ends[0].location, to=ends[1].location)


def spans(walks: Sequence[Step], ends: Sequence[Step]) -> Iterator[tuple[str, float, float]]:
    """The trail and the two miles of each walk that the reply offers."""
    found = [step.result for step in walks if isinstance(step.result, Ahead)]
    for ahead in found:
        nearest = {one.direction: one for one in reversed(ahead.places)}
        for one in nearest.values():  # not to its own mile, which on a loop may be past mile 0
            sign = 1 if one.direction in (direction_of(ahead.trail, 1), "onward") else -1
            yield ahead.trail, ahead.mile, ahead.mile + sign * one.trail_miles
    for start, end in pairwise(one.place for one in ends if not found):
        match start, end:
            case Spot(trail=str(trail), mile=float(here)), Spot(mile=float(there)) as to if (
                to.trail == trail
            ):
                yield trail, here, here + miles_between_markers(trail, here, there, to.last_mile)
