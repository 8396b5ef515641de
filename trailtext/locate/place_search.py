"""Reading a place's name out of its qualifiers: a state, a nearby place, "trailhead"."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.domain.phrase import Phrase
from trailtext.errors import Ambiguous, NotFound
from trailtext.locate import grammar
from trailtext.locate.area import Area
from trailtext.locate.place_names import PlaceNames, Wanted
from trailtext.locate.trail_areas import at_mile
from trailtext.text.names import fold
from trailtext.trails.catalogue import DEFAULT_TRAIL, LONG_TRAILS, LongTrail
from trailtext.wording import notes

TRY_INSTEAD = (
    f"Try a town, peak, lake or pass with its state, a {DEFAULT_TRAIL.name} mile, or coordinates."
)
MOST_WORDS = 12


@dataclass(frozen=True)
class PlaceFinder:
    names: PlaceNames
    resolve: Callable[[str], Area]  # for the second place in "Mirror Lake near Easton"

    def require(self, text: str, by_trail: LongTrail | None = None) -> Area:
        if area := self.find(text, by_trail):
            return area
        name, state = grammar.split_state(text) or (text, None)
        for trail in [by_trail] if by_trail else LONG_TRAILS.values():
            for section in trail.sections:  # some start where the gazetteer has no name
                if fold(section.start.name) == fold(name) and state in (None, section.state):
                    area = at_mile(self.names.trails.line(trail), section.start.mile)
                    return area.assuming(notes.TRAIL_AT(trail=trail.name, place=section.start.name))
        raise NotFound(f"Found no US place of that name. {TRY_INSTEAD}")

    def find(self, text: str, by_trail: LongTrail | None = None) -> Area | None:
        if len(text.split()) > MOST_WORDS:
            return None
        for wanted, note in self._readings(text):
            if area := self.names.find(wanted._replace(by_trail=by_trail)):
                return area.assuming(note and note(place=area.name))
        return None

    def _readings(self, text: str) -> Iterator[tuple[Wanted, Phrase | None]]:
        """From the most literal to the loosest. Later ones are looked up only if needed."""
        name, state = grammar.split_state(text) or (text, None)
        if state and grammar.may_end_a_name(text):
            yield Wanted(text), None
        yield Wanted(name, state), None
        if shorter := grammar.without_facility(name):
            yield Wanted(shorter, state), notes.ITSELF
        if (beside := grammar.split_beside(name)) and (near := self._anchor(beside[1])):
            yield Wanted(beside[0], state, near=near), None

    def _anchor(self, text: str) -> BaseGeometry | None:
        """Two ambiguous names are seldom neighbours twice, so every reading of this one counts."""
        try:
            return self.resolve(text).shape
        except Ambiguous as doubt:
            return shapely.GeometryCollection([self.resolve(one).shape for one in doubt.choices])
        except NotFound:
            return None
