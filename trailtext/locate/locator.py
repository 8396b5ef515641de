"""Turns any `location` into an `Area`. docs/locations.md lists the forms, in the order tried."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, partial

from layers_store.store import LAYER_ID, LayerStore
from trailtext.domain.extent import Point
from trailtext.errors import Ambiguous, Invalid, NotCovered, NotFound, Unavailable
from trailtext.geo.shapes import rough_miles, spot
from trailtext.geo.states import STATE_NAMES
from trailtext.locate import feature_areas, grammar, links, other_trails, trail_areas
from trailtext.locate.area import Area
from trailtext.locate.long_trails import TRAILSIDE_MILES, LongTrails, noting_unofficial_miles
from trailtext.locate.memory import PlaceMemory
from trailtext.locate.own_route import OwnRoute
from trailtext.locate.place_names import PlaceNames
from trailtext.locate.place_search import TRY_INSTEAD, PlaceFinder
from trailtext.locate.positions import (
    find_link,
    find_position,
    find_short_plus_code,
    find_trail_mile,
    find_unread,
    has_position,
)
from trailtext.locate.positions.map_links import destination_in
from trailtext.locate.positions.offsets import find_offsets
from trailtext.locate.positions.own_route import find_own_route
from trailtext.locate.regions import find_region
from trailtext.locate.trail_parts import TrailPart, landmark_named, read_part
from trailtext.locate.whereabouts import Whereabouts
from trailtext.sources.served import trails_on
from trailtext.sources.sources import Sources
from trailtext.state.routes import RouteStore
from trailtext.text.reading import Reading, read_text
from trailtext.tools.call import Context, Hiker
from trailtext.trails.catalogue import DEFAULT_TRAIL, LONG_TRAILS, LongTrail, trail_named_in
from trailtext.trails.directions import TOWARD, sign_of
from trailtext.wording import notes
from trailtext.wording.ages import age_in_words

POSITION_AGED_AFTER = timedelta(minutes=30)
LONGEST_WORDING = 200
MILES_EITHER_WAY = 25  # the stretch that "the PCT near Stevens Pass" stands for
SAME_PLACE_MILES = 1  # one position may be written twice, as a link and in figures
TWO_PLACES = 'That is two places. Give one at a time, or "from A to B" for the trail between them.'

_NO_LAYERS = {"mile", "mi", "mm", *(trail.key for trail in LONG_TRAILS.values())}  # "pct-2396"
_CHOICE = re.compile(r"(?P<name>[^()]{1,80}) \((?P<north>-?[\d.]{3,9}), (?P<east>-?[\d.]{3,9})\)")


class Locator:
    def __init__(self, sources: Sources, store: LayerStore, context: Context) -> None:
        self._sources = sources
        self._store = store
        self._context = context
        self._whereabouts = Whereabouts.of(context, sources.upstream.now)
        own = LONG_TRAILS.get(context.hiker.trail or "")
        self._trails = LongTrails(sources, self._whereabouts, own)
        self._own_route = OwnRoute(RouteStore(store.table, store.bucket, store.conversation_id))
        self._names = PlaceNames(sources, self._whereabouts, self._trails)
        self._search = PlaceFinder(self._names, self._read)
        self._memory = PlaceMemory(context.resolved, self._trails)

    def resolve(self, location: str) -> Area:
        return self._memory.recall(location) or self._memory.keep(location, self._read(location))

    def trail(
        self, trail_name: str, from_mile: float | None = None, to_mile: float | None = None
    ) -> Area:
        """A stretch of trail. Miles are the whole trail's, and narrow what the name says."""
        miles = (from_mile, to_mile)
        known = self._memory.recall(trail_name, miles)
        return known or self._memory.keep(trail_name, self._read_trail(trail_name, *miles), miles)

    @cached_property
    def _usual(self) -> LongTrail:
        """For words that name no trail: the long trail that the hiker is on, or else the first."""
        if self._trails.own:
            return self._trails.own
        position = self._whereabouts.position
        beside = self._trails.underfoot(position, TRAILSIDE_MILES) if position else None
        return LONG_TRAILS[beside.line.name] if beside else DEFAULT_TRAIL

    def _part(self, text: str) -> TrailPart | None:
        part = read_part(text)
        return read_part(text, self._usual) if part and not trail_named_in(text) else part

    def _read(self, location: str) -> Area:
        grammar.refuse_structured(location)
        reading = read_text(location)
        is_appended = reading.position or reading.link
        area = self._typed_or_appended(reading) if is_appended else self._typed(reading.text)
        area = self._trails.with_mile(area, trail_named_in(reading.text))
        return noting_unofficial_miles(self._own_route.with_mile(area))

    def _read_trail(self, trail_name: str, from_mile: float | None, to_mile: float | None) -> Area:
        grammar.refuse_structured(trail_name)
        text = grammar.trimmed(read_text(trail_name).text)
        if listed := other_trails.long_trail_called(text):
            trail_name = text = listed.name
        has_miles = from_mile is not None or to_mile is not None
        named, mile = trail_named_in(text), find_trail_mile(text)
        part = None if mile else self._part(text)
        if part and (has_miles or not part.is_all_that_was_said):
            return noting_unofficial_miles(self._trails.part(part, from_mile, to_mile))
        if LAYER_ID.fullmatch(text):
            raise Invalid("Give the trail's name, not a layer id.")
        if part or mile or named or find_own_route(text):
            area = self.resolve(trail_name)
        else:
            area = self._between(text, None) or self._other_trail(text)
        if area.point:
            area = self._stretch_around(area, named or self._usual, widely=has_miles)
        if area.trail is None and area.name in LONG_TRAILS:  # its line is held without miles
            return self._trails.part(TrailPart(LONG_TRAILS[area.name]), from_mile, to_mile)
        if area.trail is None:
            raise NotFound(notes.NOT_A_TRAIL(place=area.name))
        if not has_miles:
            return area
        whole = (area.trail.first_mile, area.trail.last_mile)
        listed = LONG_TRAILS.get(area.trail.name)
        line = self._trails.line(listed) if listed else area.trail
        stretch = trail_areas.narrowed(line, area.name, whole, from_mile, to_mile)
        return stretch.assuming(*area.guesses)

    def _typed_or_appended(self, reading: Reading) -> Area:
        """What the hiker typed comes before where their device says they are."""
        note, context = None, self._context
        if reading.position and reading.position != context.hiker.position:  # which has its age
            hiker = Hiker(position=reading.position, positioned_at=self._sources.upstream.now)
            context = context.model_copy(update={"hiker": hiker})
        text = grammar.trimmed(reading.text)
        if not grammar.names_nothing(text) and not grammar.means_here(text):
            try:
                return Locator(self._sources, self._store, context)._read(reading.text)
            except NotFound:
                if find_link(reading.text) or find_own_route(reading.text):
                    raise
                note = notes.DEVICE_POSITION
        point = reading.position or links.follow(reading.link or "", self._sources.upstream)
        return Area.at(str(point), point).assuming(note)

    def _typed(self, text: str) -> Area:
        if LAYER_ID.fullmatch(text) and text.partition("-")[0] not in _NO_LAYERS:
            return feature_areas.layer_area(self._store, text)
        if len(text) > LONGEST_WORDING:
            if area := self._position(text):
                return area
            raise NotFound(f"That is too long to be a place. {TRY_INSTEAD}")
        if area := self._offset(text) or self._own_route.area(text, self._read):
            return area
        if area := self._from_and_to(text) or self._chosen(text) or self._position(text):
            return area
        if area := self._trail_mile(text):
            return area
        try:
            return self._named(grammar.trimmed(text))
        except NotFound:
            if find_unread(text):
                raise NotFound(notes.UNREADABLE_FIGURES) from None
            raise

    def _offset(self, text: str) -> Area | None:
        """ "10 miles north of Index" is a straight line. North of a trail mile is along it."""
        offset = next(iter(find_offsets(text)), None)
        if not offset or not grammar.names_nothing(text[: offset.span[0]]):
            return None
        rest = text[offset.span[1] :]
        try:
            base = self._read(rest)
        except Ambiguous as doubt:
            choices = [f"{offset.wording} {choice}" for choice in doubt.choices]
            raise Ambiguous(doubt.question, choices) from None
        if base.point is None:
            raise Invalid(notes.TOO_LARGE_FOR_OFFSET(place=base.name))
        name = base.trail.name if base.trail else None
        way = name in LONG_TRAILS and sign_of(name, TOWARD.get(offset.compass_point.lower()))
        by_trail = find_trail_mile(rest) or trail_named_in(rest)
        if way and by_trail and base.trail and base.mile is not None:
            area = trail_areas.at_mile(base.trail, round(base.mile + way * offset.miles, 1))
        else:
            area = Area.at(f"the spot {offset.wording} {base.name}", offset.from_point(base.point))
        return area.assuming(*base.guesses)

    def _from_and_to(self, text: str) -> Area | None:
        """A stretch with a position or a mile at one end is not that one spot."""
        rest, mile = grammar.without_trail(text) or grammar.trimmed(text), find_trail_mile(text)
        is_exact = mile or has_position(text)
        if not is_exact or (mile and mile.to_mile is not None) or self._chosen(text):
            return None
        named = trail_named_in(text)
        if grammar.starts_a_stretch(rest) or grammar.split_to(rest):
            if not has_position(rest) and not find_trail_mile(rest):
                rest = grammar.trimmed(text)  # in "PCT 2400 to Stevens Pass" the name marks a mile
            if area := self._between(rest, named):
                return area
        self._refuse_two_places(text)
        return None

    def _refuse_two_places(self, text: str) -> None:
        """Else the first position or mile would stand for both."""
        sides = grammar.split_list(text) or ()
        others = [one for one in sides if not has_position(one) and not find_trail_mile(one)]
        is_list = sides and all(self._search.find(grammar.trimmed(one)) for one in others)
        mile = find_trail_mile(text)
        second = mile and find_trail_mile(text[mile.span[1] :])
        if is_list or (mile and second and second.mile != mile.mile):
            raise Invalid(TWO_PLACES)

    def _chosen(self, text: str) -> Area | None:
        """A choice that we offered: a name, and the coordinates that single it out."""
        choice = _CHOICE.fullmatch(text)
        if not choice or not (found := find_position(text)):
            return None
        try:
            if feature_areas.is_fire_name(choice["name"]):
                return self._fire(choice["name"], None, found.point)
            if placed := grammar.split_land(choice["name"]):
                return self._names.at(placed[0], found.point, placed[1])
            named = grammar.split_state(choice["name"])
            return self._names.at(named[0], found.point) if named else None
        except (NotFound, Unavailable):
            return None  # the coordinates still stand

    def _position(self, text: str) -> Area | None:
        town = self._town_of_plus_code(text)
        near = feature_areas.middle_of(town.shape) if town else self._whereabouts.position
        if found := find_position(text, near):
            other = find_position(text[found.span[1] :], near)
            if other and rough_miles(spot(found.point), spot(other.point)) > SAME_PLACE_MILES:
                raise Invalid(TWO_PLACES)
            area = Area.at(str(found.point), found.point)
            if town:
                return area.assuming(notes.CODE_NEAR(place=town.name))
            return area.assuming(found.assumption)
        span = find_link(text)
        return self._linked(text[slice(*span)]) if span else None

    def _linked(self, link: str) -> Area:
        """For a link that shows no coordinates. Directions may name where they end."""
        destination = grammar.trimmed(destination_in(link) or "")
        if destination and (area := self._search.find(destination)):
            return area
        point = links.follow(link, self._sources.upstream)
        return Area.at(str(point), point)

    def _town_of_plus_code(self, text: str) -> Area | None:
        code = find_short_plus_code(text)
        if not code or find_link(text):
            return None
        sides = (grammar.trimmed(side) for side in (text[code[1] :], text[: code[0]]))
        town = next((side for side in sides if not grammar.names_nothing(side)), None)
        area = self._named(town) if town else None
        if area and not area.point:
            raise Invalid(notes.TOO_LARGE_FOR_CODE(place=area.name))
        return area

    def _trail_mile(self, text: str, usual: LongTrail | None = None) -> Area | None:
        if not (found := find_trail_mile(text)):
            return None
        miles = [found.mile] if found.to_mile is None else [found.mile, found.to_mile]
        rest = grammar.trimmed(f"{text[: found.span[0]]} {text[found.span[1] :]}")
        own_trail = self._context.hiker.trail
        if own_trail and not (found.trail or usual) and grammar.names_nothing(rest):
            return self._read(f"{own_trail} {text}")
        listed = LONG_TRAILS.get(found.trail or (usual or self._usual).name)
        part = listed and read_part(f"{listed.name} {rest}")
        if listed and (found.trail or part or grammar.names_nothing(rest)):
            note = None
            if found.direction == "sobo":
                miles, note = self._trails.southbound_miles(listed, miles)
            elif not found.direction and self._context.hiker.direction == "sobo":
                miles, note = self._trails.markers_unless_far(listed, miles)
            if part and (part.states or part.letters):
                self._trails.part(part, miles[0], miles[-1])  # refuses "Oregon mile 50"
            trail = self._trails.line(listed)
            guesses = [None if found.trail else notes.ASSUMING_TRAIL(trail=trail.name), note]
        elif found.trail or other_trails.is_trail_name(rest):
            whole = self._other_trail(found.trail or rest)
            trail = whole.trail or self._trails.line(LONG_TRAILS[whole.name])
            guesses = [*whole.guesses]
        else:
            return None  # the mile of a road or a river
        if len(miles) == 1:
            return trail_areas.at_mile(trail, miles[0]).assuming(*guesses)
        return trail_areas.cut(trail, miles[0], miles[1]).assuming(*guesses)

    def _named(self, text: str) -> Area:
        if grammar.means_here(text):
            return self._last_position()
        if region := find_region(text):
            return Area.over(*region)
        if part := self._part(text):
            return self._trails.part(part)
        if (trail := trail_named_in(text)) and (rest := grammar.without_trail(text)):
            return self._by_trail(rest, trail)
        if grammar.names_nothing(text):
            raise NotFound(f"That names no place. {TRY_INSTEAD}")
        name, state = grammar.split_state(text) or (text, None)
        if feature_areas.is_fire_name(name):
            return self._fire(name, state, None)
        if other_trails.is_trail_name(name) or other_trails.is_trail_name(text):
            return self._trail_or_town(text)
        return self._between(text, None) or self._search.require(text)

    def _by_trail(self, text: str, trail: LongTrail) -> Area:
        """ "PCT in the Sierra" is a stretch. "Mirror Lake on the PCT" is a spot."""
        if grammar.means_here(text):
            return self._last_position()
        if region := find_region(text):
            return trail_areas.inside(self._trails.line(trail), region)
        if grammar.names_nothing(text):
            return self._trails.part(TrailPart(trail))
        if feature_areas.is_fire_name(text):
            return self._fire(text, None, None)
        if not trail.sections and (end := landmark_named(trail, text)):
            return self._trails.at_landmark(trail, end)
        return self._between(text, trail) or self._search.require(text, trail)

    def _last_position(self) -> Area:
        position, positioned_at = self._context.hiker.position, self._context.hiker.positioned_at
        if not position:
            raise NotFound(notes.WHERE_ARE_YOU)
        age = self._sources.upstream.now - positioned_at if positioned_at else None
        area = Area.at(str(position), position)
        if age is None:
            return area.assuming(notes.UNDATED_POSITION)
        is_old = age >= POSITION_AGED_AFTER
        return area.assuming(notes.OLD_POSITION(age=age_in_words(age)) if is_old else None)

    def _fire(self, name: str, state: str | None, at: Point | None) -> Area:
        return feature_areas.fire_area(self._sources, self._whereabouts, name, state, at)

    def _trail_or_town(self, text: str) -> Area:
        try:
            return self._other_trail(text)
        except NotFound:
            if town := self._search.find(text):  # Indian Trail, NC
                return town
            raise

    def _other_trail(self, text: str) -> Area:
        name, state = grammar.split_state(text) or (text, None)
        if state and not other_trails.is_trail_name(name):
            name, state = text, None
        if listed := other_trails.long_trail_called(name):
            area = noting_unofficial_miles(self._trails.part(TrailPart(listed)))
            guesses = area.guesses
        else:
            area = other_trails.whole_trail(self._sources, self._whereabouts, name, state)
            assert area.trail
            guesses = (*area.guesses, other_trails.unofficial_miles(area.trail))
        if state and area.trail and (region := find_region(STATE_NAMES[state])):
            area = trail_areas.inside(area.trail, region)
        return replace(area, guesses=()).assuming(*guesses)

    def _stretch_around(self, area: Area, usual: LongTrail, widely: bool) -> Area:
        trail, mile = area.trail, area.mile
        if trail is None or mile is None:
            trail = self._trails.line(usual)
            mile, _ = self._trails.mile_beside(usual, area, 2 * MILES_EITHER_WAY)
        reach = trail.last_mile if widely else MILES_EITHER_WAY
        start, end = max(mile - reach, trail.first_mile), min(mile + reach, trail.last_mile)
        return noting_unofficial_miles(trail_areas.cut(trail, start, end).assuming(*area.guesses))

    def _between(self, text: str, named: LongTrail | None) -> Area | None:
        ends = grammar.split_between(text)
        if not ends or other_trails.is_trail_name(text):
            return None
        failures = []
        others = [] if named or find_trail_mile(text) else trails_on()
        for trail in dict.fromkeys([named or self._usual, *others]):
            try:
                return self._trails.between(trail, ends, partial(self._end, trail), bool(named))
            except (NotFound, NotCovered) as failure:
                failures.append(failure)
            except Unavailable:
                if not failures:
                    raise
        is_a_name = not has_position(text) and not find_trail_mile(text)
        if is_a_name and (area := self._search.find(text, named)):  # Going-to-the-Sun Mountain
            return area
        raise failures[0]

    def _end(self, trail: LongTrail, text: str) -> Area:
        found = self._chosen(text) or self._position(text) or self._trail_mile(text, trail)
        return found or self._by_trail(text, trail)
