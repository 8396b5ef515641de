"""Everything burning or closed around a place: the nearest first, and never a false all-clear."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from trailtext.domain.gaps import FIRE_DATA, DataKind
from trailtext.domain.hazards import Closure, Fire, Hazard, HotspotCluster
from trailtext.domain.must_tell import MustTell
from trailtext.domain.place import Region, Spot
from trailtext.domain.thresholds import CLOSE_MILES, CLOSURE_YIELDS_MILES, URGENT_MILES
from trailtext.tools.hazards import Hazards
from trailtext.tools.places import NearPlace
from trailtext.tools.reply import Asked
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts, has_no_fire_lists, names, uncovered_facts
from trailtext.wording.hazard import ABREAST_MILES, BESIDE_TRAIL_MILES, HazardWording
from trailtext.wording.viewpoint import Viewpoint

NEARBY_MILES = 25
BESIDE_REQUIRED_MILES = 15  # when something has to be told, further hazards can wait for MORE
FIRES_WANTED = 3
TRAIL_MILES_PER_MILE = 10  # a hazard 10 miles up the trail ranks with one a mile off it
_KINDS: dict[frozenset[Asked], type[Hazard]] = {
    frozenset({Asked.CLOSURES}): Closure,
    frozenset({Asked.HOTSPOTS}): HotspotCluster,
}


class Sighted(NamedTuple):
    hazard: Hazard
    view: Viewpoint  # what its distance is from
    id: str = ""

    @property
    def is_near(self) -> bool:
        """Everything in a region is at zero miles from it."""
        is_wide = isinstance(self.view.place, Region) and not self.view.is_a_trail_without_miles
        return self.hazard.distance_miles <= URGENT_MILES and not is_wide

    @property
    def is_urgent(self) -> bool:
        is_close = self.hazard.distance_miles <= CLOSE_MILES
        return self.is_near or (is_close and bool(self.hazard.crossings))


def rank(hazard: Hazard, walker: Viewpoint | None = None) -> float:
    miles = hazard.distance_miles
    if walker and hazard.bearing is None and hazard.nearest_mile is not None:
        miles += abs(walker.miles_ahead(hazard.nearest_mile) or 0) / TRAIL_MILES_PER_MILE
    if isinstance(hazard, Closure) and (hazard.distance_miles or hazard.evacuation != "order"):
        return miles + (CLOSURE_YIELDS_MILES if hazard.distance_miles else 1)
    return miles


def identity(hazard: Hazard) -> str:
    """The same from every search, until the hazard changes."""
    if isinstance(hazard, Fire):
        return f"fire {hazard.name} {hazard.acres} {hazard.stage or hazard.percent_contained}"
    if isinstance(hazard, HotspotCluster):
        return f"hotspots {hazard.count} {hazard.as_of:%dT%H%M} {hazard.nearest_mile}"
    assert isinstance(hazard, Closure)
    return f"{hazard.evacuation or 'closure'} {hazard.name}"


def name_key(hazard: Hazard) -> str:
    """Two fires may share a name, and a distance from some other place tells a watch nothing."""
    return f"{identity(hazard)} at {hazard.distance_miles} {hazard.bearing} {hazard.nearest_mile}"


def near(hazard: Hazard, view: Viewpoint) -> MustTell:
    about = f"{identity(hazard)} from {view.key}"
    return MustTell(about=about, distance_miles=hazard.distance_miles)


def crossed(hazard: Hazard, trail: str | None) -> tuple[MustTell, ...]:
    about = f"{identity(hazard)} on {trail}"
    spans = ((span.from_mile, span.to_mile) for span in hazard.crossings or ())
    return tuple(MustTell(about=about, trail_miles=span) for span in spans)


@dataclass(frozen=True)
class Search:
    found: Hazards
    view: Viewpoint
    asked: Collection[Asked] = ()  # none, if it was made only for what must be told
    start: Self | None = None  # for a stretch: the search around the spot that it is walked from
    towns: Mapping[str, NearPlace] = field(default_factory=dict)  # to place a region's hazards by
    asks_of_evacuations: bool = False

    def facts(self) -> list[Fact]:
        hazards = [self.fact(one) for one in self.ranked]
        gaps = gap_facts(self.found.gaps, self.view.voice)
        if not self.asked:
            return [replace(fact, is_asked=False) for fact in (*hazards, *gaps)]
        is_ahead = self.start and Asked.AHEAD in self.asked
        absences = [self.view.placed(fact) for fact in self._absences()]
        is_named = isinstance(self.view.place, Spot) or is_ahead or (self._only and absences)
        if not is_named:
            place = self.view.voice.say("For {place}.", place=self.view.name)
            hazards = [replace(fact, footnotes=(*fact.footnotes, place)) for fact in hazards]
        # What is absent is the answer, unless something is near.
        at = 0 if self._only and absences else sum(fact.need <= Need.ANSWER for fact in hazards)
        return [*hazards[:at], *absences, *hazards[at:], *gaps, *self._limits()]

    @cached_property
    def _by_id(self) -> dict[str, Hazard]:
        found = self.found
        lists: dict[str, Sequence[Hazard]] = {
            "f": found.fires,
            "h": found.hotspots,
            "c": found.closures,
        }
        return {
            f"{letter}{number}": hazard
            for letter, hazards in lists.items()
            for number, hazard in enumerate(hazards, 1)
        }

    @cached_property
    def ranked(self) -> list[Sighted]:
        each = (self._sighted(hazard, id_) for id_, hazard in self._by_id.items())
        by_rank = sorted(
            each, key=lambda one: (self._is_passed(one), rank(one.hazard, self._walker))
        )
        return sorted(by_rank, key=lambda one: not isinstance(one.hazard, self._only or Hazard))

    @property
    def is_near_fire(self) -> bool:
        return any(one.distance_miles <= CLOSE_MILES for one in self.found.fires)

    def lacks(self, kind: DataKind) -> bool:
        return any(gap.provides is kind and gap.is_absent for gap in self.found.gaps)

    def fact(self, one: Sighted) -> Fact:
        walker = self._walker if one.view is self.view else None
        has_perimeters = has_no_fire_lists(self.found.gaps) or not self.lacks(DataKind.PERIMETERS)
        view = replace(one.view, looks_along=True) if self._only is Closure else one.view
        wording = HazardWording(view, self.found.trail, walker, has_perimeters, self.towns)
        fact, is_required = wording.fact(one.hazard), self._is_required(one)
        if isinstance(one.hazard, Closure) and Asked.CLOSURES in self.asked:
            is_the_answer = one == self.ranked[0] and self._only is Closure  # so it keeps its dates
            fact = replace(fact, brief="" if is_the_answer else fact.text, text=fact.full)
            if is_the_answer and not (one.hazard.last_day or one.hazard.evacuation):
                no_end = self.view.voice.say("No end date is listed.")
                fact = replace(fact, caveats=(no_end, *fact.caveats))
        elif is_required and not isinstance(one.hazard, self._only or Hazard):  # only if it is news
            fact = replace(fact, is_asked=False)
        if not self.asked:
            fact = replace(fact, text=fact.brief or fact.text, full=fact.text)
        return replace(
            fact,
            id=one.id,
            need=Need.REQUIRED if is_required else self._needs.get(one.id, Need.SPARE),
            tells=self._tells(one) if is_required else (),
            names=(name_key(self._by_id.get(one.id, one.hazard)),),
            is_urgent=one.is_urgent,
            series=self.view.key,
            miles_off=rank(one.hazard, walker),
            is_beside_reader=one.view.is_reader and one.is_near,
        )

    @cached_property
    def _walker(self) -> Viewpoint | None:
        looks_along = Asked.AHEAD in self.asked
        return replace(self.start.view, looks_along=looks_along) if self.start else None

    def _sighted(self, hazard: Hazard, id_: str) -> Sighted:
        """A hazard along the trail gets a bearing if the walker is close to it."""
        abreast = max(hazard.distance_miles + ABREAST_MILES, URGENT_MILES)
        reach_miles = NEARBY_MILES if hazard.crossings else abreast
        for other, *_ in self.start.ranked if self.start else ():
            if (
                self._walker
                and identity(other) == identity(hazard)
                and other.distance_miles <= reach_miles
            ):
                return Sighted(other, self._walker, id_)
        return Sighted(hazard, self.view, id_)

    def _is_required(self, one: Sighted) -> bool:
        """A far crossing matters to someone who is on that trail, or who asked about fires."""
        is_theirs = bool(self.asked) or one.view.is_reader
        is_close = self._only and one.hazard.distance_miles <= CLOSE_MILES  # or it would go unsaid
        is_crossing = is_theirs and one.hazard.crossings
        return bool(one.is_urgent or is_close or is_crossing or self._is_beside(one))

    def _is_beside(self, one: Sighted) -> bool:
        """Near the stretch, although it is told from the walker's spot, which is further."""
        own = (*self.found.fires, *self.found.hotspots, *self.found.closures)
        same = (hazard for hazard in own if identity(hazard) == identity(one.hazard))
        return one.view is not self.view and any(
            each.distance_miles <= URGENT_MILES for each in same
        )

    def _tells(self, one: Sighted) -> tuple[MustTell, ...]:
        hazard, view = one.hazard, one.view
        tells = crossed(hazard, self.found.trail)
        if not isinstance(view.place, Spot):
            about = f"{identity(hazard)} on {self.found.trail}"
            return tells or (MustTell(about=about, distance_miles=hazard.distance_miles),)
        # A closed stretch of trail reads the same from any other place outside it.
        is_plain = isinstance(hazard, Closure) and tells and hazard.distance_miles > 0
        gives_distance = not is_plain and (one.is_near or bool(self.asked) or not tells)
        return (*tells, near(hazard, view)) if view.is_reader or gives_distance else tells

    @cached_property
    def _needs(self) -> dict[str, Need]:
        """Worth another text, beside the required: the nearest fires, and what was asked."""
        fires = [one for one in self.ranked if isinstance(one.hazard, Fire)]
        wild = [
            one for one in fires if isinstance(one.hazard, Fire) and one.hazard.kind != "prescribed"
        ]
        heat = [one for one in self.ranked if isinstance(one.hazard, HotspotCluster)]
        closed = [one for one in self.ranked if isinstance(one.hazard, Closure)]
        is_crowded = any(map(self._is_required, self.ranked))
        fire_reach, heat_reach = (
            (BESIDE_REQUIRED_MILES, CLOSE_MILES) if is_crowded else [NEARBY_MILES] * 2
        )
        wanted = [one for one in wild[:FIRES_WANTED] if one.hazard.distance_miles <= fire_reach]
        wanted += [one for one in heat[:1] if one.hazard.distance_miles <= heat_reach]
        zones = [one for one in closed if isinstance(one.hazard, Closure) and one.hazard.evacuation]
        wanted += [one for one in zones[:1] if one.hazard.distance_miles <= heat_reach]
        wanted += [one for one in self.ranked if self._is_on_the_way(one)][:1]
        if Asked.WAY_OUT in self.asked or self._only:
            wanted = []
        answers = [] if self._only else [*(wild or fires)[:1], *self.ranked[:1]]
        answers += closed[:1] if self._asks_of_closures else []
        answers += zones[:2] if self.asks_of_evacuations else []
        answers += heat[:1] if Asked.HOTSPOTS in self.asked else []
        return {
            **{one.id: Need.WANTED for one in wanted if not (is_crowded and self._is_behind(one))},
            **{one.id: Need.ANSWER for one in answers},
        }

    @property
    def _only(self) -> type[Hazard] | None:
        """The kind of hazard that was asked about, if nothing else was."""
        return _KINDS.get(frozenset(self.asked))

    @property
    def _asks_of_closures(self) -> bool:
        return Asked.CLOSURES in self.asked or Asked.AHEAD in self.asked

    def _is_behind(self, one: Sighted) -> bool:
        """With trouble ahead, what they have passed can wait."""
        walker, mile = self._walker, one.hazard.nearest_mile
        if not (walker and walker.direction) or mile is None:
            return False
        return one.hazard.distance_miles > CLOSE_MILES and (walker.miles_ahead(mile) or 0) <= 0

    def _is_passed(self, one: Sighted) -> bool:
        """All of it lies behind someone who asks what is ahead."""
        walker, spans = self._walker, one.hazard.crossings
        if not (Asked.AHEAD in self.asked and walker and walker.direction and spans):
            return False
        ends = (mile for span in spans for mile in (span.from_mile, span.to_mile))
        return all((walker.miles_ahead(mile) or 0) < 0 for mile in ends)

    def _is_on_the_way(self, one: Sighted) -> bool:
        is_beside = one.hazard.distance_miles <= BESIDE_TRAIL_MILES
        mile, walker = one.hazard.nearest_mile, self._walker
        if not (is_beside and walker and walker.direction) or mile is None:
            return False
        return (walker.miles_ahead(mile) or 0) >= ABREAST_MILES

    def _absences(self) -> Iterator[Fact]:
        found, say = self.found, self.view.voice.say
        if has_no_fire_lists(found.gaps):
            yield from [] if found.hotspots or self._only is Closure else [self._no_heat()]
            yield from [self.no_closure()] if Asked.CLOSURES in self.asked else []
            return
        nearest_miles = min((one.distance_miles for one in found.fires), default=None)
        if nearest_miles is None:
            yield replace(
                self._no_fires(found.radius_miles),
                need=Need.SPARE if self._only else Need.ANSWER,
            )
        elif Asked.AHEAD in self.asked and self.start and nearest_miles > BESIDE_TRAIL_MILES:
            yield self._no_fires(BESIDE_TRAIL_MILES)
        if (
            Asked.HOTSPOTS in self.asked
            and not found.hotspots
            and not self.lacks(DataKind.HOTSPOTS)
        ):
            scope = self._scope(found.radius_miles)
            yield Fact(say("No hotspots outside known fires {scope} in the last 48h.", scope=scope))
        # A closure somewhere else says nothing of this place or trail.
        closures = [one for one in found.closures if not one.evacuation]
        is_closed = any(one.crossings or not one.distance_miles for one in closures)
        if self._asks_of_closures and not (
            is_closed or (closures and self.start and Asked.CLOSURES not in self.asked)
        ):
            yield self.no_closure()

    def no_closure(self) -> Fact:
        text = self.view.voice.say(
            "Trail status unknown at {place}."
            if self.lacks(DataKind.CLOSURES)
            else "No closure listed for {place}, but my list is partial: status unknown.",
            place=self.view.name,
        )
        return Fact(text, Need.REQUIRED if self._only else Need.ANSWER)

    def _no_heat(self) -> Fact:
        text = self.view.voice.say(
            "No satellite hotspots {scope} in the last 48h. That does not mean nothing is burning.",
            scope=self._scope(self.found.radius_miles),
        )
        return Fact(text, Need.REQUIRED)

    def _no_fires(self, radius_miles: float) -> Fact:
        """Only a feed that answered can vouch for an absence."""
        voice, scope = self.view.voice, self._scope(radius_miles)
        if self.lacks(DataKind.PERIMETERS):
            return Fact(voice.say("There may be fires {scope} that I can't see.", scope=scope))
        down = (gap for gap in self.found.gaps if gap.state == "unavailable")
        if any(gap.country and gap.provides in FIRE_DATA for gap in down):
            scope = voice.say("on this side of the border {scope}", scope=scope)
        text = voice.say(
            "No mapped perimeter {scope}. New fires may be unlisted."
            if self.lacks(DataKind.INCIDENTS)
            else "No fires listed {scope}. New fires may be unlisted.",
            scope=scope,
        )
        damaged = [gap for gap in self.found.gaps if gap.state == "incomplete"]
        lost = voice.say("Some {feeds} could not be read.", feeds=names(damaged, voice))
        age = voice.say("Data {age} old.", age=voice.age(self.found.as_of))
        return Fact(text, caveats=(lost,) if damaged else (), footnotes=(age,))

    def _limits(self) -> list[Fact]:
        found, voice = self.found, self.view.voice
        gaps = [
            one
            for one in found.gaps
            if one.provides is not DataKind.CLOSURES or self._asks_of_closures
        ]
        facts = []
        if any(one.notice_source for one in found.closures) and self.lacks(DataKind.CLOSURES):
            gaps = [one for one in gaps if one.provides is not DataKind.CLOSURES]
            facts.append(Fact(voice.say("Other closures there would not be listed.")))
        facts += uncovered_facts(gaps, self.view.name, voice)
        if count := found.more_fires + found.more_hotspots + found.more_closures:
            text = voice.say(
                "{count} more {scope}.", count=count, scope=self._scope(found.radius_miles)
            )
            facts.append(Fact(text, Need.SPARE, series=self.view.key, hazards=count))
        return facts

    def _scope(self, radius_miles: float) -> str:
        radius = self.view.voice.distance(radius_miles)
        return self.view.voice.say(
            "within {radius} of {place}", radius=radius, place=self.view.name
        )
