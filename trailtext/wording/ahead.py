"""What is next along a trail, and the walk to a place. What stands in the way is said first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from trailtext.domain.gaps import DataKind
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import OWN_ROUTE, Spot
from trailtext.tools.ahead import REACH_MILES, Ahead, Heading, Looking, Obstacle, PlaceAhead
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts, uncovered_facts
from trailtext.wording.hazard import fire_name, short_name
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, bracketed, mile_span, sentence
from trailtext.wording.walking import effort, rounded_height

MOST_LISTED = 4
MOST_OBSTACLES_NAMED = 3
OFF_TRAIL_TOLD_FROM_MILES = 0.25  # of the start or the end of a walk; a landmark's is always told
_NEXT = {
    None: Phrase("Next mapped place {way}"),
    "water": Phrase("Next mapped water {way}"),
    "camp": Phrase("Next mapped camp {way}"),
    "shelter": Phrase("Next mapped shelter {way}"),
    "junction": Phrase("Next mapped junction {way}"),
    "trailhead": Phrase("Next mapped trailhead {way}"),
    "road": Phrase("Next mapped road {way}"),
}
_NOUNS = {  # for a place with no name
    "spring": Phrase("spring"),
    "stream": Phrase("stream"),
    "tap": Phrase("tap"),
    "camp": Phrase("camp"),
    "shelter": Phrase("shelter"),
    "junction": Phrase("junction"),
    "trailhead": Phrase("trailhead"),
    "road": Phrase("road"),
}


def ahead_facts(found: Ahead, asked: Looking, view: Viewpoint) -> list[Fact]:
    wording, voice = _Wording(found, view), view.voice
    nearest_first = sorted(found.places, key=lambda one: one.trail_miles)
    if found.searched_miles:
        facts = wording.landmarks(nearest_first, asked)
    else:
        facts = [wording.walk(one) for one in nearest_first]
    if nearest_first and nearest_first[0].blocked_by:
        # Or the same hazards, told again from its far end, would leave it no room.
        facts[0] = facts[0].raised()
    if asked.kind == "profile" and not found.profile:
        facts.append(Fact(voice.say("No profile: I do not have the heights for all of it.")))
    others = [gap for gap in found.gaps if gap.provides is not DataKind.NETWORK]
    return [
        *(view.placed(wording.with_caveats(fact)) for fact in facts),
        *gap_facts(others, voice),
        *uncovered_facts(others, view.name, voice),
    ]


def obstacle_facts(found: Ahead, voice: Voice) -> list[Fact]:
    """For places that code has taken, and may tell in its own table."""
    farthest = {one.direction: one for one in found.places if one.blocked_by}
    each = (_in_the_way(one, found.trail, voice) for one in farthest.values())
    return [Fact(text, Need.REQUIRED, is_urgent=True) for text in each]


def obstacle_name(obstacle: Obstacle, voice: Voice) -> str:
    if obstacle.kind == "evacuation order":
        return voice.say("evacuation order")
    if obstacle.kind in ("closure", "hotspots"):
        return voice.say("hotspots" if obstacle.kind == "hotspots" else "a closure")
    return fire_name(obstacle.name, obstacle.kind, voice)


def way_name(direction: Heading, trail: str, voice: Voice) -> str:
    if direction not in ("onward", "back"):
        return voice.direction(direction)
    if trail == OWN_ROUTE:
        return voice.say("ahead" if direction == "onward" else "back")
    return voice.say("toward higher miles" if direction == "onward" else "toward lower miles")


def _in_the_way(end: PlaceAhead, trail: str, voice: Voice) -> str:
    """With its direction, since a reply may tell of both."""
    first, *later = dict.fromkeys(obstacle_name(one, voice) for one in end.blocked_by)
    if more := later[MOST_OBSTACLES_NAMED - 1 :]:
        later[-len(more) :] = [voice.say("{count} more", count=len(more))]
    mile = voice.miles(trail, f"{end.blocked_by[0].from_mile:.0f}")
    met = voice.say("{hazard} at {place}", hazard=first, place=mile)
    if later:
        met = voice.say("{first}, then {last}", first=met, last=voice.listing(later))
    way = way_name(end.direction, trail, voice)
    return voice.say("On the way {way}: {hazards}.", way=way, hazards=met)


@dataclass(frozen=True)
class _Wording:
    found: Ahead
    view: Viewpoint

    @property
    def voice(self) -> Voice:
        return self.view.voice

    def landmarks(self, nearest_first: Sequence[PlaceAhead], asked: Looking) -> list[Fact]:
        """The direction with the nearest comes first. With no kind, there is one place of each."""
        facts, kind, found = [], asked.kind, self.found
        ways = dict.fromkeys([*(one.direction for one in nearest_first), *found.searched_miles])
        for direction in ways:
            rows = [one for one in nearest_first if one.direction == direction]
            miles = found.searched_miles[direction]
            if not rows:
                facts.append(self._none(kind, direction, miles))
            elif kind:
                facts.append(self._next(rows))
                facts += [self._last(rows, miles)] if asked.to and rows[2:] else []
            else:
                facts.append(self._next(rows[:1]))
                facts += [replace(self._next([one]), need=Need.WANTED) for one in rows[1:]]
        if kind in ("trailhead", "road") and not self._is_partly_mapped:
            hint = self.voice.say('For side trails, text "way out".')
            facts[-1] = replace(facts[-1], full=f"{facts[-1].full or facts[-1].text} {hint}")
        if asked.way == "back" and found.places:
            behind = self._is_behind(found.places[0])
            facts[0] = replace(facts[0], caveats=(*filter(None, [behind]), *facts[0].caveats))
        return facts

    def walk(self, end: PlaceAhead) -> Fact:
        voice, say = self.voice, self.voice.say
        name = end.name if end.kind == "place" else self._mile(end.mile)
        is_by_miles = end.kind == "mile" and self._start == self._mile(self.found.mile)
        way = say(
            "{start} to {end}", start=self._start, end=f"{end.mile:.0f}" if is_by_miles else name
        )
        length = say(
            "{way}: {distance} by trail", way=way, distance=voice.distance(end.trail_miles)
        )
        up, time = self._effort(end)
        down = rounded_height(voice, end.descent_feet)
        text = ", ".join(
            filter(None, (length, up, down and say("{height} down", height=down), time))
        )
        miles = voice.miles(self.found.trail, mile_span(self.found.mile, end.mile))
        is_a_span = abs(abs(end.mile - self.found.mile) - end.trail_miles) < 1  # unless past mile 0
        notes = [self._off_trail(name, end.off_trail_miles), self._is_behind(end)]
        if end.climb_feet is None:
            notes.append(self._no_climb(end))
        return Fact(
            self._after_obstacles(
                end, bracketed(text, miles if end.kind == "place" and is_a_span else "")
            ),
            brief=self._after_obstacles(end, sentence(text)),
            caveats=tuple(filter(None, notes)),
        )

    def with_caveats(self, fact: Fact) -> Fact:
        notes = (
            self.voice.say("My map lacks some or all of the way, so there may be nearer ones.")
            if self._is_partly_mapped
            else "",
            self._off_trail(self.view.place.name, self.found.off_trail_miles),
        )
        return replace(fact, caveats=(*fact.caveats, *filter(None, notes)))

    def _next(self, rows: Sequence[PlaceAhead]) -> Fact:
        """Later ones are added only while nothing more is in their way."""
        first, voice = rows[0], self.voice
        later = [one for one in rows[1:MOST_LISTED] if len(one.blocked_by) == len(first.blocked_by)]
        opening = voice.say(_NEXT[first.kind], way=self._way(first.direction))
        lead = ", ".join(filter(None, (self._landmark(first), *self._effort(first))))

        def listing(more: Sequence[PlaceAhead], lead: str = lead) -> str:
            then = "; ".join(map(self._landmark, more))
            text = f"{opening}: {lead}. {voice.say('Then {places}.', places=then) if more else ''}"
            return self._after_obstacles(first, text.strip())

        dry = (voice.say("Mapped water may be dry."),) if first.kind == "water" else ()
        # What is in the way takes the room of the climb and time, if there is no more.
        brief = listing((), self._landmark(first) if first.blocked_by else lead)
        return Fact(
            listing(later[:1] if dry else ()), brief=brief, full=listing(later), caveats=dry
        )

    def _last(self, rows: Sequence[PlaceAhead], searched_miles: float) -> Fact:
        """Someone bound for a place wants to know where the long carry starts."""
        text = self.voice.say(
            "The last within {distance} of {place}: {landmark}.",
            distance=self.voice.distance(searched_miles),
            place=self._start,
            landmark=self._landmark(rows[-1]),
        )
        is_told = rows[-1].blocked_by == rows[0].blocked_by
        return Fact(text if is_told else self._after_obstacles(rows[-1], text))

    def _none(self, kind: str | None, direction: Heading, miles: float) -> Fact:
        """Never "no water": only the map is known to have none."""
        text = self.voice.say(
            "{nearest}: not found within {distance}. The map is incomplete.",
            nearest=self.voice.say(_NEXT[kind], way=self._way(direction)),
            distance=self.voice.distance(miles),
        )
        return Fact(text)

    def _landmark(self, one: PlaceAhead) -> str:
        voice = self.voice
        name = voice.say(_NOUNS[one.name]) if one.name in _NOUNS else short_name(one.name)
        details = [one.near] if one.near else []
        details += [voice.say("seasonal")] if one.seasonal else []
        if one.off_trail_miles:
            off = voice.distance(one.off_trail_miles)
            details.append(voice.say("{distance} off trail", distance=off))
        name += f" ({', '.join(details)})" if details else ""
        return f"{name}, {voice.distance(one.trail_miles)}"

    def _effort(self, one: PlaceAhead) -> tuple[str, str]:
        """With the climb unknown, a time could be far too short."""
        if one.climb_feet is None:
            return "", ""
        return effort(self.voice, one.trail_miles, one.climb_feet)

    def _after_obstacles(self, one: PlaceAhead, text: str) -> str:
        """In the same fact, so that no plan and no lack of room can part them."""
        if not one.blocked_by:
            return text
        return f"{_in_the_way(one, self.found.trail, self.voice)} {text}"

    def _no_climb(self, end: PlaceAhead) -> str:
        if end.trail_miles > REACH_MILES:
            reach = self.voice.distance(REACH_MILES)
            return self.voice.say("I give climb and time for up to {distance}.", distance=reach)
        return self.voice.say("Climb and time unknown.")

    def _is_behind(self, end: PlaceAhead) -> str:
        is_known = self.view.direction and end.direction != "onward" and self.view.is_you
        is_plain = end.direction != "back" or self.found.trail == OWN_ROUTE
        is_behind = is_known and is_plain and end.direction != self.view.direction
        return self.voice.say("That is behind you.") if is_behind and end.trail_miles >= 1 else ""

    def _off_trail(self, place: str, miles: float | None) -> str:
        if not miles or miles < OFF_TRAIL_TOLD_FROM_MILES:
            return ""
        return self.voice.say(
            "{place} is {distance} off the trail by straight line, which is not counted.",
            place=place,
            distance=self.voice.distance(miles),
        )

    def _way(self, direction: Heading) -> str:
        way = way_name(direction, self.found.trail, self.voice)
        return self.voice.say("{way} from {place}", way=way, place=self._start)

    @property
    def _is_partly_mapped(self) -> bool:
        return any(gap.provides is DataKind.NETWORK for gap in self.found.gaps)

    @property
    def _start(self) -> str:
        place = self.view.place
        is_named = isinstance(place, Spot) and place.given_by == "name"
        return self.view.name if is_named else self._mile(self.found.mile)

    def _mile(self, mile: float) -> str:
        return self.voice.miles(self.found.trail, f"{mile:.0f}")
