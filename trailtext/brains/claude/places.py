"""Holding Claude to the places of the text, which the service has looked up for itself."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from trailtext.brains.heard import Heard
from trailtext.brains.rules.request import Note
from trailtext.domain.extent import Bounds
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Place, Region, Spot, Stretch
from trailtext.domain.thresholds import REACH_MILES
from trailtext.text.names import quoted
from trailtext.tools.call import Step
from trailtext.tools.contract import Failure
from trailtext.tools.searches import SEARCHES
from trailtext.trails.catalogue import LONG_TRAILS, trails_named_in
from trailtext.wording import notes
from trailtext.wording.failures import refusal

SAME_PLACE_MILES = 1


@dataclass(frozen=True)
class PlacesCalled:
    heard: Heard
    located: Sequence[Step]  # the hiker's position and the text's places
    steps: Sequence[Step]  # Claude's

    def has_strayed(self) -> bool:
        """Whether a call is about somewhere that the text gives no ground for."""
        checks = self._is_far_guess, self._is_misread, self._is_left_behind, self._is_another_trail
        return any(check(*called) for called in self._called() for check in checks)

    def disown(self) -> None:
        """The calls stay on record, but no longer help to say which namesake is meant."""
        record = self.heard.toolbox.steps
        record[:] = [
            replace(one, outcome=one.outcome.model_copy(update={"area": None}))
            if one in self.steps
            else one
            for one in record
        ]

    def unanswered(self) -> list[Phrase]:
        """What must be said of a named place that nobody could find and no call stands for."""
        called = [place for _, place in self._called()]
        if not called or not all(self._miles_from_known(one) <= SAME_PLACE_MILES for one in called):
            return []
        failed = [(one.location, one.result) for one in self.located]
        return [
            refusal(location, failure, self.heard.words)
            for location, failure in failed
            if isinstance(failure, Failure) and failure.is_about_the_place
        ]

    def _called(self) -> Iterator[tuple[str, Place]]:
        for step in self.steps:
            for one in (step, *(inner for inner in step.inner if inner.name in SEARCHES)):
                if one.place and one.location:
                    yield one.location, one.place

    def _is_far_guess(self, words: str, place: Place) -> bool:
        """The text names a place, and these are Claude's own words for a distant one."""
        is_theirs = quoted(words, self.heard.words) and not self.heard.weighed.is_overruled
        if is_theirs or not self.heard.request.places or place.given_by == "fire":
            return False
        if self._known:
            return self._miles_from_known(place) > REACH_MILES
        # With nothing to measure from, only the namesake that we would have offered first.
        failures = [one.result for one in self.located if isinstance(one.result, Failure)]
        firsts = [one.choices[0] for one in failures if one.choices]
        is_first = any(place.name in choice for choice in firsts)
        return bool(firsts) and isinstance(place, Spot) and not is_first

    def _is_another_trail(self, words: str, place: Place) -> bool:
        """Miles of a long trail that the hiker has not named, while they are on another."""
        theirs = self.heard.toolbox.context.hiker.trail
        is_by_miles = isinstance(place, Stretch) or place.given_by == "mile"
        if isinstance(place, Region) or not is_by_miles or theirs not in LONG_TRAILS:
            return False
        named = {theirs, *(one.name for one in trails_named_in(self.heard.words))}
        return place.trail in LONG_TRAILS and place.trail not in named

    def _is_misread(self, words: str, place: Place) -> bool:
        """Figures of the text, such as prices, which the service does not take for a position."""
        figures = re.findall(r"\d+\.\d+", words)
        are_theirs = figures and all(quoted(one, self.heard.reading.text) for one in figures)
        is_position = place.given_by == "position" and self._known
        return bool(are_theirs and is_position) and self._miles_from_known(place) > REACH_MILES

    def _is_left_behind(self, words: str, place: Place) -> bool:
        """The earlier position, in a text that gives coordinates and does not ask about "me"."""
        heard, earlier = self.heard, self.heard.earlier.hiker.position
        is_earlier = isinstance(place, Spot) and str(place.point) == str(earlier)
        if is_earlier and heard.update.is_unplaced:  # they said that they are somewhere else
            return True
        gives_one = heard.weighed.of_form("position", "link")
        is_asked = Note.HERE in heard.request.notes and not heard.update.is_placed
        if not earlier or not gives_one or is_asked or quoted(words, heard.reading.text):
            return False
        here = heard.update.hiker.position
        given = [one.place.bounds for one in self.located[bool(here) :] if one.place]
        given += [Bounds.of(here)] if here and heard.update.is_placed else []
        return is_earlier and all(
            place.bounds.rough_miles_to(one) > SAME_PLACE_MILES for one in given
        )

    @property
    def _known(self) -> list[Place]:
        """Not a far namesake, which is only a guess of our own."""
        places = (one.place for one in self.located if one.place)
        far = notes.FAR_GUESS.template
        return [one for one in places if all(guess.template != far for guess in one.guesses)]

    def _miles_from_known(self, place: Place) -> float:
        apart = (place.bounds.rough_miles_to(one.bounds) for one in self._known)
        return min(apart, default=math.inf)
