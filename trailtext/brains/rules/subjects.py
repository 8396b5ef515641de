"""Settling which places a request is about. One that cannot be settled is never swapped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.request import ALONG_THE_TRAIL, Kind, Note, Request
from trailtext.domain.direction import Direction
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import OWN_ROUTE, Place, Spot, Stretch
from trailtext.locate.positions.own_route import find_own_route
from trailtext.state.conversations import Mention
from trailtext.tools.call import Hiker, Step, call_of
from trailtext.tools.contract import Failure
from trailtext.tools.places import LOCATE
from trailtext.trails.directions import direction_on, is_loop
from trailtext.wording import fixed
from trailtext.wording.failures import MAX_QUOTED_CHARACTERS
from trailtext.wording.notes import NO_SUCH_FIRE_IN_THE_US, OFF_ROUTE


class Unsettled(Exception):
    """The place is in doubt, and the next text may settle it. With no step, none was given."""

    def __init__(self, step: Step | None = None, notes: Sequence[Phrase] = ()) -> None:
        super().__init__("the place is in doubt")
        self.step = step  # the lookup that failed
        self.notes = notes  # said in place of its failure

    @property
    def is_not_found(self) -> bool:
        return self.step is not None and self.step.outcome.status == "not_found"


@dataclass(frozen=True)
class Subject:
    mention: Mention
    place: Place | None  # None if it did not have to be looked up
    is_hiker: bool = False
    is_named: bool = True  # or else it is wherever the hiker is
    direction: Direction | None = None
    notes: tuple[Phrase, ...] = ()  # what the tools cannot know was assumed

    @property
    def location(self) -> str:
        return self.mention.location

    @property
    def is_trail(self) -> bool:
        return isinstance(self.place, Stretch) or (
            self.place is None and self.mention.form == "trail"
        )

    @property
    def is_fire(self) -> bool:
        return self.place is not None and self.place.given_by == "fire"

    @property
    def on_trail(self) -> tuple[str, float] | None:
        """The trail and the mile of a spot that is on one."""
        spot = self.place
        is_on = isinstance(spot, Spot) and spot.trail is not None and spot.mile is not None
        return (spot.trail or "", spot.mile or 0) if is_on and isinstance(spot, Spot) else None


@dataclass(frozen=True)
class Subjects:
    lookups: Lookups
    hiker: Hiker
    trail: str | None = None  # the one that was last spoken of

    def of(self, request: Request, located: bool) -> list[Subject]:
        """`located`: the text came with a position, so stray words need not hold up the answer."""
        if self.hiker.position and _asks_from_their_route(request):
            return [self._on_their_route()]
        if not request.places:
            return [self.walker() if request.kinds & ALONG_THE_TRAIL else self.the_hiker()]
        plain = [one for one in request.places if one.form not in ("trail", "fire")]
        self.lookups.steps([call_of(LOCATE, location=one.location) for one in plain])
        subjects, doubts = [], []
        for mention in request.places:
            try:
                subjects.append(self.named(mention, is_own=mention == request.own_place))
            except Unsettled as doubt:
                if not _can_do_without(mention, doubt, request, located):
                    raise
                doubts.append((mention, doubt))
        is_meant = any(mention.sure and mention.form == "name" for mention, _ in doubts)
        if not subjects and (is_meant or not located):
            raise doubts[0][1]
        notes = [_not_found(one, doubt.step) for one, doubt in doubts if one.sure or not subjects]
        subjects = subjects or [self.the_hiker()]
        subjects[0] = replace(subjects[0], notes=(*notes, *subjects[0].notes))
        if Note.BETWEEN not in request.notes:
            return subjects
        from_here = len(subjects) == 1 and Note.HERE in request.notes
        return self._as_stretch([self.the_hiker(), *subjects] if from_here else subjects)

    def the_hiker(self, on: str = "") -> Subject:
        if self.hiker.position is None:
            raise Unsettled
        mention = Mention(f"{self.hiker.position}{on}", "position")
        place = self.lookups.step(LOCATE, location=mention.location).place
        return self._walking(Subject(mention, place, is_named=False))

    def walker(self) -> Subject:
        """Where their route runs beside a long trail, a walk stays on the one in hand."""
        if self.trail != OWN_ROUTE:
            return self.the_hiker()
        hiker = self.the_hiker(f" on {OWN_ROUTE}")
        return (
            hiker
            if hiker.on_trail and not (hiker.place and _is_off(hiker.place))
            else self.the_hiker()
        )

    def named(self, mention: Mention, is_own: bool = False) -> Subject:
        if mention.form == "trail" and None not in (mention.from_mile, mention.to_mile):
            return Subject(mention, None)
        if mention.form == "fire":
            return self._fire(mention)
        step = self.lookups.step(LOCATE, location=mention.location)
        if step.place is None:
            raise Unsettled(step)
        subject = Subject(mention, step.place)
        return self._walking(subject) if is_own and isinstance(step.place, Spot) else subject

    def _walking(self, subject: Subject) -> Subject:
        trail = subject.on_trail[0] if subject.on_trail else None
        return replace(subject, is_hiker=True, direction=direction_on(trail, self.hiker.direction))

    def _as_stretch(self, ends: list[Subject]) -> list[Subject]:
        """Two places on one trail mean the trail between them. One may be a town beside it."""
        on_trail = [end.on_trail for end in ends if end.on_trail]
        trails, miles = {trail for trail, _ in on_trail}, sorted(mile for _, mile in on_trail)
        guesses = [guess for end in ends if end.place for guess in end.place.guesses]
        if len(ends) != 2 or len(trails) != 1:
            return ends
        trail = trails.pop()
        location = f"{trail} from {ends[0].location} to {ends[1].location}"
        if is_loop(trail):  # where the shorter way may pass mile 0
            return [self.named(Mention(location, "trail"))]
        if len(miles) == 1 and trail != OWN_ROUTE:
            place = self.lookups.step(LOCATE, location=location).place
            if isinstance(place, Stretch):
                miles, guesses = (
                    [round(place.from_mile, 1), round(place.to_mile, 1)],
                    [*place.guesses],
                )
        if len(miles) != 2:
            return ends
        notes = (*(note for end in ends for note in end.notes), *guesses)
        stretch = Mention(trail, "trail", round(miles[0], 1), round(miles[1], 1))
        return [Subject(stretch, None, notes=notes)]

    def _on_their_route(self) -> Subject:
        hiker = self.the_hiker(f" on {OWN_ROUTE}")
        if hiker.on_trail and hiker.on_trail[0] == OWN_ROUTE:
            return hiker
        self.named(Mention(OWN_ROUTE, "trail"))  # which raises if none is saved
        return replace(self.the_hiker(), notes=(fixed.OFF_ROUTE,))

    def _fire(self, mention: Mention) -> Subject:
        """The words "Leavenworth fire" may be a fire's name, or a question about Leavenworth."""
        step = self.lookups.step(LOCATE, location=f"{mention.location} Fire")
        if step.place:
            return Subject(mention, step.place)
        if step.outcome.status == "ambiguous":
            raise Unsettled(step)
        is_blind = step.outcome.status == "unavailable"
        try:
            subject = self.named(replace(mention, form="name"))
        except Unsettled as doubt:
            if doubt.step and doubt.step.outcome.status == "ambiguous":
                raise
            raise Unsettled(
                step, () if is_blind else (_not_found(mention, step), fixed.ASK_NEAR_WHAT)
            ) from None
        return replace(subject, notes=(_not_found(mention, step),))


def _is_off(place: Place) -> bool:
    return any(guess.template == OFF_ROUTE.template for guess in place.guesses)


def _asks_from_their_route(request: Request) -> bool:
    """As "what's ahead on my route?" does, with no mile or place but their own position."""
    is_from_here = (
        request.kinds & {Kind.AHEAD, Kind.WHERE, *ALONG_THE_TRAIL} or Note.HERE in request.notes
    )
    only_them = all(
        one == Mention(OWN_ROUTE, "trail") or (one == request.own_place and one.form != "mile")
        for one in request.places
    )
    return bool(find_own_route(request.text) and only_them and (is_from_here or request.own_place))


def _can_do_without(mention: Mention, doubt: Unsettled, request: Request, located: bool) -> bool:
    """Whether the text says where well enough, although this place of it is in doubt."""
    is_unknown = doubt.is_not_found or (
        mention.form == "fire" and doubt.step and doubt.step.outcome.status == "unavailable"
    )
    if not is_unknown or Note.BETWEEN in request.notes:
        return False
    is_one_of_several = mention.form == "name" and len(request.places) > 1
    return not mention.sure or is_one_of_several or (mention.form == "fire" and located)


def _not_found(mention: Mention, step: Step | None) -> Phrase:
    """With the list of fires down, nothing can be said of what is on it."""
    if step and isinstance(step.result, Failure) and step.result.phrase == NO_SUCH_FIRE_IN_THE_US:
        return NO_SUCH_FIRE_IN_THE_US
    is_unlisted = mention.form == "fire" and step and step.outcome.status == "not_found"
    note = fixed.NO_SUCH_FIRE if is_unlisted else fixed.NOT_PLACED
    return note(name=mention.location[:MAX_QUOTED_CHARACTERS])
