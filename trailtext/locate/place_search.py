"""Reading a place's name out of its qualifiers: a state, a nearby place, "trailhead"."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.domain.phrase import Phrase
from trailtext.errors import Ambiguous, NotCovered, NotFound, Unavailable
from trailtext.geo.countries import CANADA
from trailtext.geo.lands import land_named
from trailtext.locate import abroad, grammar
from trailtext.locate.area import Area
from trailtext.locate.place_names import PlaceNames, Wanted
from trailtext.sources.served import served, trails_on
from trailtext.text.names import fold
from trailtext.trails.catalogue import DEFAULT_TRAIL, LONG_TRAILS, LongTrail
from trailtext.wording import notes

TRY_INSTEAD = (
    f"Try a town, peak, lake or pass with its state, a {DEFAULT_TRAIL.name} mile, or coordinates."
)
MOST_WORDS = 12
GUESS_WAIT_S = 2  # for a foreign gazetteer, when nothing says that the place is abroad


@dataclass(frozen=True)
class PlaceFinder:
    names: PlaceNames
    resolve: Callable[[str], Area]  # for the second place in "Mirror Lake near Easton"

    def require(self, text: str, by_trail: LongTrail | None = None) -> Area:
        land = None if by_trail or abroad.known_abroad(fold(text)) else land_named(fold(text))
        is_a_neighbour = land and land.country in (CANADA, "MX") and land.part != "Ontario"
        if not is_a_neighbour and (area := self.find(text, by_trail)):
            return area.assuming(land and notes.ASSUMING(place=area.name))  # Cuba, NM
        if land:
            raise NotFound(notes.TOO_LARGE_TO_SEARCH(place=land.name))
        name, state = grammar.split_state(text) or (text, None)
        for trail in [by_trail] if by_trail else LONG_TRAILS.values():
            for section in trail.sections:  # some start where the gazetteer has no name
                if fold(section.start.name) == fold(name) and state in (None, section.state):
                    return self.names.trails.at_landmark(trail, section.start)
        if placed := grammar.split_land(text):
            if not served().region_of(placed[1].country):
                raise NotCovered(notes.LAND_NOT_COVERED(land=placed[1].name))
        elif not state and (area := self._abroad(text, by_trail) or self._end_of_a_trail(text)):
            return area
        searched = "US place" if served().regions == {"us"} else "place"
        raise NotFound(f"Found no {searched} of that name. {TRY_INSTEAD}")

    def _end_of_a_trail(self, name: str) -> Area | None:
        """Such as Happy Isles, which a gazetteer may lack."""
        for trail in trails_on():
            for end in (trail.landmarks[0], trail.landmarks[-1]):
                if fold(end.name) == fold(name):
                    return self.names.trails.at_landmark(trail, end)
        return None

    def _abroad(self, name: str, by_trail: LongTrail | None) -> Area | None:
        """For a bare name that the US lacks. Far from the hiker, only a well-known one will do."""
        if len(known := [*abroad.known_abroad(fold(name))]) > 1:
            raise Ambiguous(notes.OPTIONS(options=notes.either(known)), known)
        if known:
            area = self.require(known[0], by_trail)
            return area if area.guesses else area.assuming(notes.ASSUMING(place=area.name))
        if served().regions == {"us"} or len(name.split()) > MOST_WORDS:
            return None
        whereabouts = self.names.whereabouts
        regions = abroad.regions_around(whereabouts.position)
        names = replace(self.names, sources=self.names.sources.within(GUESS_WAIT_S))
        try:
            found = regions and names.find(Wanted(name, None, by_trail, regions=regions))
        except Unavailable:  # it is likelier a slip in a US name, and a retry would not mend that
            return None
        return found if found and not whereabouts.is_far_from(found.shape) else None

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
        bare, land = grammar.split_land(text) or (name, None)
        if (state or land) and grammar.may_end_a_name(text):
            yield Wanted(text), None
        yield Wanted(bare, state, land=land), None
        if shorter := grammar.without_facility(bare):
            yield Wanted(shorter, state, land=land), notes.ITSELF
        if (beside := grammar.split_beside(name)) and (near := self._anchor(beside[1])):
            yield Wanted(beside[0], state, near=near), None

    def _anchor(self, text: str) -> BaseGeometry | None:
        """Two ambiguous names are seldom neighbours twice, so every reading of this one counts."""
        try:
            return self.resolve(text).shape
        except Ambiguous as doubt:
            return shapely.GeometryCollection([self.resolve(one).shape for one in doubt.choices])
        except (NotFound, NotCovered):
            return None
