"""Settling which places a request is about. One that cannot be settled is never swapped."""

from dataclasses import dataclass, replace

from trailtext.brains.rules.lookups import Lookups, call_of
from trailtext.brains.rules.request import Kind, Note, Request
from trailtext.domain.place import OWN_ROUTE
from trailtext.locate.positions.own_route import find_own_route
from trailtext.state.conversations import Mention
from trailtext.tools.call import Hiker
from trailtext.tools.contract import Failure
from trailtext.tools.places import LOCATE, Located
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, mile_span

MAX_QUOTED_CHARACTERS = 40
ASK_WHERE = "Where? Send coordinates, a PCT mile or a place name."
OFF_ROUTE = "You are not near your route, so this is for where you are."
UNREADABLE_LINK = (
    "I could not read a position from that link. Send coordinates, a PCT mile or a place name."
)


class Unsettled(Exception):
    """The place is in doubt. `reply` says why, and the next text may settle it."""

    def __init__(self, reply: str, about: str | None, failure: Failure | None = None) -> None:
        super().__init__("the place is in doubt")
        self.reply = reply
        self.about = about
        self.failure = failure


@dataclass(frozen=True)
class Subject:
    location: str
    view: Viewpoint
    mention: Mention | None  # None for wherever the hiker is
    from_mile: float | None = None
    to_mile: float | None = None
    remark: str | None = None  # what was assumed

    @property
    def is_fire(self) -> bool:
        is_chosen = self.view.kind == "region" and " Fire (" in self.location  # among namesakes
        return is_chosen or (self.mention is not None and self.mention.form == "fire")


def _asks_from_their_route(request: Request) -> bool:
    """As "what's ahead on my route?" does, with no mile or place but their own position."""
    is_from_here = request.kinds & {Kind.AHEAD, Kind.WHERE} or Note.HERE in request.notes
    only_them = all(
        one == Mention(OWN_ROUTE, "trail") or (one == request.own_place and one.form != "mile")
        for one in request.places
    )
    return bool(find_own_route(request.text) and only_them and (is_from_here or request.own_place))


def unsettled(mention: Mention, failure: Failure, voice: Voice) -> Unsettled:
    if mention.form == "link" or "//" in mention.location:
        return Unsettled(UNREADABLE_LINK, mention.location)
    is_named = mention.form in ("name", "fire", "trail") and mention.location != OWN_ROUTE
    if failure.status == "unavailable":
        gap = feed_gaps(failure.unavailable or ["place lookup"], {}, voice)[0]
        reply = f"{gap} I could not check that place, so nothing is ruled out. Send coordinates."
    elif failure.status == "not_found" and is_named:
        reply = voice.say(
            'I can\'t find "{place}". Send coordinates, a PCT mile or a nearby town and state.',
            place=mention.location[:MAX_QUOTED_CHARACTERS],
        )
    else:
        reply = failure.message
    return Unsettled(reply, mention.location, failure)


@dataclass(frozen=True)
class Subjects:
    lookups: Lookups
    hiker: Hiker
    voice: Voice

    def of(self, request: Request, located: bool) -> list[Subject]:
        """`located`: the text came with a position, so stray words need not hold up the answer."""
        if self.hiker.position and _asks_from_their_route(request):
            return [self._on_their_route()]
        if not request.places:
            return [self.the_hiker()]
        plain = [one for one in request.places if one.form not in ("trail", "fire")]
        self.lookups.fetch([call_of(LOCATE, location=one.location) for one in plain])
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
        remarks = [_not_found(mention) for mention, _ in doubts if mention.sure or not subjects]
        subjects = subjects or [self.the_hiker()]
        if remarks:
            remark = " ".join(filter(None, (*remarks, subjects[0].remark)))
            subjects[0] = replace(subjects[0], remark=remark)
        if Note.BETWEEN not in request.notes:
            return subjects
        from_here = len(subjects) == 1 and Note.HERE in request.notes
        return self._as_stretch([self.the_hiker(), *subjects] if from_here else subjects)

    def _as_stretch(self, ends: list[Subject]) -> list[Subject]:
        """Two places on one trail mean the trail between them. One may be a town beside the PCT."""
        trails = {end.view.trail for end in ends}
        miles = [end.view.mile for end in ends if end.view.mile is not None]
        remark = " ".join(filter(None, (end.remark for end in ends))) or None
        if len(ends) == 2 and trails == {"PCT", None}:
            location = f"PCT from {ends[0].location} to {ends[1].location}"
            found = self.lookups.get(LOCATE, location=location)
            if isinstance(found, Located) and found.from_mile is not None and found.to_mile:
                trails, miles, remark = {"PCT"}, [found.from_mile, found.to_mile], found.assumption
        if len(miles) != 2 or len(trails) != 1 or not (trail := trails.pop()):
            return ends
        low, high = sorted(miles)
        view = Viewpoint(f"{trail} mi {mile_span(low, high)}", "trail")
        if reader := next((end.view for end in ends if end.view.is_reader), None):
            view = replace(view, trail=trail, mile=reader.mile, direction=reader.direction)
        return [Subject(trail, view, Mention(trail, "trail", low, high), low, high, remark)]

    def _on_their_route(self) -> Subject:
        hiker = self.the_hiker(f" on {OWN_ROUTE}")
        if hiker.view.trail == OWN_ROUTE:
            return hiker
        self.named(Mention(OWN_ROUTE, "trail"))  # which raises if none is saved
        return replace(self.the_hiker(), remark=OFF_ROUTE)

    def the_hiker(self, on: str = "") -> Subject:
        if self.hiker.position is None:
            raise Unsettled(self.voice.say(ASK_WHERE), None)
        name = str(self.hiker.position)
        found = self.lookups.get(LOCATE, location=name + on)
        view = Viewpoint(name) if isinstance(found, Failure) else self._view(found)
        view = replace(view, name=name, is_reader=True, positioned_at=self.hiker.positioned_at)
        direction = "nobo" if view.trail == OWN_ROUTE else self.hiker.direction
        remark = found.assumption if on and isinstance(found, Located) else None
        return Subject(name + on, replace(view, direction=direction), None, remark=remark)

    def named(self, mention: Mention, is_own: bool = False) -> Subject:
        if (
            mention.form == "trail"
            and mention.from_mile is not None
            and mention.to_mile is not None
        ):
            name = f"{mention.location} mi {mile_span(mention.from_mile, mention.to_mile)}"
            view = Viewpoint(name, "trail")
            return Subject(mention.location, view, mention, mention.from_mile, mention.to_mile)
        if mention.form == "fire":
            return self._fire(mention)
        found = self.lookups.get(LOCATE, location=mention.location)
        if isinstance(found, Failure):
            raise unsettled(mention, found, self.voice)
        view = self._view(found, mention.form == "trail")
        if is_own and view.kind == "spot" and mention.form != "name":
            view = replace(view, is_reader=True)
        direction = self.hiker.direction if is_own else None
        if is_own and view.trail == OWN_ROUTE:
            direction = "nobo"  # toward higher miles: a route is walked from its start
        view = replace(view, direction=direction)
        return Subject(mention.location, view, mention, remark=found.assumption)

    def _fire(self, mention: Mention) -> Subject:
        """The words "Leavenworth fire" may be a fire's name, or a question about Leavenworth."""
        location = f"{mention.location} Fire"
        found = self.lookups.get(LOCATE, location=location)
        if not isinstance(found, Failure):
            return Subject(location, Viewpoint(found.name, "region"), mention)
        if found.status == "ambiguous":
            raise unsettled(replace(mention, location=location), found, self.voice)
        remark = _not_found(mention)
        try:
            subject = self.named(replace(mention, form="name"))
        except Unsettled as doubt:
            if doubt.failure and doubt.failure.status == "ambiguous":
                raise
            caveat = feed_gaps(found.unavailable, {}, self.voice) or ["New fires may be unlisted."]
            reply = f"{remark} {caveat[0]} Send a place to check around it."
            raise Unsettled(reply, mention.location, doubt.failure) from None
        return replace(subject, remark=f"{remark} {subject.remark or ''}".strip())

    def _view(self, found: Located, is_trail: bool = False) -> Viewpoint:
        if found.extent:
            return Viewpoint(found.name, "trail" if is_trail or found.trail else "region")
        return Viewpoint(found.name, trail=found.trail, mile=found.mile)


def _can_do_without(mention: Mention, doubt: Unsettled, request: Request, located: bool) -> bool:
    """Whether the text says where well enough, although this place of it is in doubt."""
    if not doubt.failure or doubt.failure.status != "not_found" or Note.BETWEEN in request.notes:
        return False
    is_one_of_several = mention.form == "name" and len(request.places) > 1
    return not mention.sure or is_one_of_several or (mention.form == "fire" and located)


def _not_found(mention: Mention) -> str:
    name = mention.location[:MAX_QUOTED_CHARACTERS]
    if mention.form == "fire":
        return f'I found no fire named "{name}".'
    return f'I could not place "{name}".'
