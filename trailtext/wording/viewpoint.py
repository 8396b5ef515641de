"""The place that a fact is about, and how the reader stands to it."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Self

from trailtext.domain.direction import Direction
from trailtext.domain.extent import Bounds
from trailtext.domain.place import OWN_ROUTE, Place, Region, Spot, Stretch
from trailtext.tools.call import Hiker
from trailtext.tools.searches import same_place
from trailtext.trails.catalogue import LONG_TRAILS
from trailtext.trails.directions import direction_on, is_loop, miles_between_markers, sign_of
from trailtext.wording import notes
from trailtext.wording.fact import Fact
from trailtext.wording.voice import Voice, mile_span, sentence

POSITION_FRESH_FOR = timedelta(minutes=15)
POSITION_OLD_AFTER = timedelta(hours=2)  # they may be miles on, so nothing is said of "you"
JUST_PASSED_MILES = 15  # on a loop, what lies farther back is still to come


@dataclass(frozen=True)
class Viewpoint:
    place: Place
    voice: Voice
    position_age: timedelta | None = None  # if the place is the reader's own position
    direction: Direction | None = None
    is_doubted: bool = False  # that position may have been mistyped
    looks_along: bool = False  # wants trail miles to each hazard, even with no direction known
    is_followed: bool = False  # the position is not the reader's, but that of a hiker they follow

    @classmethod
    def of(cls, place: Place, hiker: Hiker, voice: Voice) -> Self:
        if not hiker.position or not isinstance(place, Spot):
            return cls(place, voice)
        age = voice.now - (hiker.positioned_at or voice.now)
        is_meant = place.given_by == "position" or age <= POSITION_OLD_AFTER
        if not (is_meant and same_place(place, Spot(name="", bounds=Bounds.of(hiker.position)))):
            return cls(place, voice)
        direction = direction_on(place.trail, hiker.direction)
        return cls(place, voice, age, direction, hiker.is_doubted, is_followed=hiker.is_followed)

    @property
    def is_reader(self) -> bool:
        return self.position_age is not None

    @property
    def is_you(self) -> bool:
        is_recent = self.position_age is not None and self.position_age <= POSITION_OLD_AFTER
        return is_recent and not self.is_followed

    @property
    def is_a_trail_without_miles(self) -> bool:
        return isinstance(self.place, Region) and self.place.name in LONG_TRAILS

    @property
    def key(self) -> str:
        """The same in every language, and for the reader wherever they walk."""
        return "the hiker" if self.is_reader else self.place.name

    @property
    def name(self) -> str:
        match self.place:
            case Stretch(given_by="mile", trail=trail, from_mile=start, to_mile=end):
                ends = {notes.TRAIL_ENDS.template, notes.ROUTE_ENDS.template}
                if any(one.template in ends for one in self.place.guesses):  # not rounded past it
                    return self.voice.miles(trail, f"{int(start)}-{round(end, 1):g}")
                return self.voice.miles(trail, mile_span(start, end))
            case Spot(given_by=how, trail=str(trail), mile=float(mile)) if how == "mile" or (
                how == "position" and self.is_reader
            ):
                return self.voice.miles(trail, f"{mile:.0f}")
            case Spot() if self.is_followed:  # whose coordinates are given once
                return self.voice.say("their position")
        return self.voice.trail(self.place.name)

    @property
    def mile(self) -> float | None:
        return self.place.mile if isinstance(self.place, Spot) else None

    def miles_ahead(self, mile: float) -> float | None:
        """Negative is behind. With no direction known, higher miles count as ahead."""
        spot = self.place
        if not (isinstance(spot, Spot) and spot.mile is not None):
            return None
        if not (self.direction or self.looks_along):
            return None
        sign = sign_of(spot.trail, self.direction) or 1
        miles = sign * miles_between_markers(spot.trail, spot.mile, mile, spot.last_mile)
        is_met_later = self.direction and is_loop(spot.trail) and miles < -JUST_PASSED_MILES
        return miles + (spot.last_mile or 0) if is_met_later else miles

    def placed(self, fact: Fact, *, says_you: bool = False) -> Fact:
        """With what was guessed of the place, and how old the reader's position is."""
        aged = (notes.OLD_POSITION.template, notes.UNDATED_POSITION.template)
        guesses = [
            one for one in self.place.guesses if not (self.is_reader and one.template in aged)
        ]
        return replace(
            fact,
            caveats=(*fact.caveats, *map(self.voice.say, guesses)),
            footnotes=(*filter(None, [self._position(says_you)]), *fact.footnotes),
        )

    def _position(self, says_you: bool) -> str:
        if self.position_age is None or self.is_followed:  # which has a fact of its own
            return ""
        say, age = self.voice.say, self.voice.age(self.voice.now - self.position_age)
        if self.is_doubted:
            return say(
                "Your mile, {place}, was far from your last. Send it again.", place=self.name
            )
        if not self.is_you:
            return say(
                "Your position, {place}, is {age} old. Send a new one.", place=self.name, age=age
            )
        is_dated = self.position_age > POSITION_FRESH_FOR
        if not (says_you or is_dated):
            return ""
        # Ahead and behind rest on the direction, so a wrong one has to show.
        trail = self.place.trail if isinstance(self.place, Spot) else None
        heading = self.direction if trail not in (None, OWN_ROUTE) else None
        where = f"{self.name} {self.voice.direction(heading)}" if heading else self.name
        you = say("You: {place}", place=where)
        return sentence(you, say("as of {age} ago", age=age) if is_dated else "")
