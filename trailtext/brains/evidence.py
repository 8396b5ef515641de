"""Weighing a text's places against each other, and against where the hiker is known to be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import reduce

from trailtext.brains.hiker import HikerUpdate
from trailtext.brains.rules.labels import names_asked_about, names_beside
from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.mentions import is_only_amounts
from trailtext.brains.rules.request import Note, Request
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Place, Spot, Stretch
from trailtext.domain.thresholds import CLOSE_MILES, MILES_A_DAY, REACH_MILES
from trailtext.errors import Ambiguous, Invalid
from trailtext.locate.positions import find_position, find_short_plus_code
from trailtext.state.conversations import Mention
from trailtext.tools.places import LOCATE
from trailtext.wording import notes

LABEL_MILES = 5
ADDRESS_MILES = 25  # a map app labels a pin with its postal town and state
SAME_SPOT_MILES = 3  # of a typed mile and a device


@dataclass(frozen=True)
class Weighed:
    request: Request
    notes: tuple[Phrase, ...] = ()  # told with the answer, whichever brain gives it
    is_unread: bool = False  # the text has a link or figures that give no one position
    is_overruled: bool = False  # one of its places was set aside
    is_doubted: bool = False  # their own mile is far from their last position

    def noting(self, note: Phrase) -> "Weighed":
        return replace(self, notes=tuple(dict.fromkeys((*self.notes, note))))

    def swapping(self, old: Mention, new: Mention | None) -> "Weighed":
        request = self.request
        places = filter(None, (new if one == old else one for one in request.places))
        own_place = new if request.own_place == old else request.own_place
        request = replace(request, places=tuple(dict.fromkeys(places)), own_place=own_place)
        if own_place and not request.places:
            request = replace(request, places=(own_place,))
        return replace(self, request=request)

    def of_form(self, *forms: str) -> Sequence[Mention]:
        every = dict.fromkeys(filter(None, (self.request.own_place, *self.request.places)))
        return [one for one in every if one.form in forms]


@dataclass(frozen=True)
class Evidence:
    known: HikerUpdate  # from a device or an earlier text, and not yet from this text's words
    lookups: Lookups
    aside: Lookups  # for what is only being tried, and must be no clue to other places
    now: datetime

    def weigh(self, request: Request) -> Weighed:
        weighed = Weighed(request)
        for forms, rule in (
            (("position",), self._without_amounts),
            (("position", "link", "mile", "name"), self._with_what_is_asked),
            (("position", "link"), self._with_its_name),
            (("position", "link"), self._if_unread),
            (("mile",), self._against_the_position),
            (("trail",), self._counted_southward),
        ):
            weighed = reduce(rule, weighed.of_form(*forms), weighed)
        return weighed

    def _without_amounts(self, weighed: Weighed, figures: Mention) -> Weighed:
        """A device's position beats two figures that could as well be prices."""
        if not (self._device and is_only_amounts(figures.location, weighed.request.text)):
            return weighed
        return replace(self._set_aside(weighed, figures), is_overruled=True)

    def _with_what_is_asked(self, weighed: Weighed, own: Mention) -> Weighed:
        """In "at mile 2400. Easton fires?" the stray word is the subject, if a place has it."""
        request = weighed.request
        if request.places != (own,) or own != request.own_place or Note.HERE in request.notes:
            return weighed
        asked = [
            replace(name, sure=True)
            for name in names_asked_about(request.stray_names, request.text)
            if self.aside.step(LOCATE, location=name.words).outcome.status in ("ok", "ambiguous")
        ]
        return replace(weighed, request=replace(request, places=tuple(asked) or request.places))

    def _with_its_name(self, weighed: Weighed, position: Mention) -> Weighed:
        """A position and the name beside it are one place, unless they are far apart."""
        names = [*weighed.of_form("name"), *weighed.request.stray_names]
        names = names_beside(position, names, weighed.request.text)
        if not names:
            return weighed
        if find_short_plus_code(position.location):  # which means nothing without its town
            whole = replace(position, location=f"{position.location} {names[0].location}")
            weighed, position = weighed.swapping(position, whole), whole
        elif spot := self._place(position.words):
            names = [name for name in names if self._may_label(name, spot)]
        for name in names:
            weighed = weighed.swapping(name, position)
        request = weighed.request
        if request.is_terse and not request.kinds and request.places == (position,):
            return replace(weighed, request=replace(request, own_place=position))
        return weighed

    def _may_label(self, name: Mention, spot: Place) -> bool:
        place = self._place(name.words)
        reach_miles = ADDRESS_MILES if "," in name.location else LABEL_MILES
        return not place or _apart(place, spot) <= reach_miles

    def _if_unread(self, weighed: Weighed, given: Mention) -> Weighed:
        """It stays, to be asked about, unless the text says where in some other way."""
        if self._is_plain(given):
            return weighed
        step = self.lookups.step(LOCATE, location=given.location)
        if step.place:
            return weighed
        weighed, request = replace(weighed, is_unread=True), weighed.request
        is_needed = request.watch or request.map.is_change or Note.BETWEEN in request.notes
        has_another = any(one != given and one.sure for one in request.places)
        is_a_question = step.outcome.status in ("ambiguous", "invalid")
        if is_needed or is_a_question or not (self._device or has_another):
            return weighed
        note = notes.UNREADABLE_LINK if given.form == "link" else notes.UNREADABLE_FIGURES
        return self._set_aside(weighed, given).noting(note)

    def _against_the_position(self, weighed: Weighed, mile: Mention) -> Weighed:
        """One mistyped figure moves a mile a long way, and nothing else would show it."""
        request, hiker = weighed.request, self.known.hiker
        is_own = mile == request.own_place
        is_only_place = request.places == (mile,) and Note.SOMEONE_ELSE not in request.notes
        if not hiker.position or not (is_own or (is_only_place and self._device)):
            return weighed
        here = self._place(str(hiker.position))
        step = self.aside.step(LOCATE, location=mile.location)
        if not isinstance(here, Spot) or step.outcome.status == "unavailable":
            return weighed
        if not step.place and not (here.trail and self._device and is_own):
            return weighed
        apart_miles = _apart(here, step.place) if step.place else REACH_MILES + 1
        both = {"place": step.place.name if step.place else mile.location, "known": _name(here)}
        if not self._device:
            days = (self.now - (hiker.positioned_at or self.now)) / timedelta(days=1)
            is_far = apart_miles > REACH_MILES + days * MILES_A_DAY
            doubted = replace(weighed.noting(notes.FAR_FROM_LAST(**both)), is_doubted=is_own)
            return doubted if is_far else weighed
        if is_own and apart_miles > CLOSE_MILES:
            weighed = replace(self._set_aside(weighed, mile), is_overruled=True)
            return weighed.noting(notes.DEVICE_INSTEAD(**both))
        is_elsewhere = apart_miles > (SAME_SPOT_MILES if is_own else REACH_MILES)
        return weighed.noting(notes.DEVICE_ELSEWHERE(**both)) if is_elsewhere else weighed

    def _counted_southward(self, weighed: Weighed, stretch: Mention) -> Weighed:
        """Miles that are given to a tool as numbers are markers, so these go as words."""
        if stretch.to_mile is None or self.known.hiker.direction != "sobo":
            return weighed
        place = self._place(stretch.words)
        templates = [guess.template for guess in place.guesses] if place else []
        if not isinstance(place, Stretch) or notes.MARKER_FROM_END.template not in templates:
            return weighed
        return weighed.swapping(stretch, Mention(stretch.words, "trail"))

    def _set_aside(self, weighed: Weighed, mention: Mention) -> Weighed:
        """The device takes its place, or else a follow-up would keep the last text's."""
        is_last = weighed.request.places == (mention,)
        return weighed.swapping(mention, self._device if is_last else None)

    def _is_plain(self, given: Mention) -> bool:
        try:
            return find_position(given.location, self.known.hiker.position) is not None
        except (Ambiguous, Invalid):
            return False

    def _place(self, location: str) -> Place | None:
        return self.aside.step(LOCATE, location=location).place

    @property
    def _device(self) -> Mention | None:
        return Mention(str(self.known.hiker.position), "position") if self.known.is_placed else None


def _apart(one: Place, other: Place) -> float:
    return one.bounds.rough_miles_to(other.bounds)


def _name(spot: Spot) -> str | Phrase:
    is_on_a_trail = spot.trail and spot.mile is not None
    return notes.AT_MILE(trail=spot.trail, mile=f"{spot.mile:.0f}") if is_on_a_trail else spot.name
