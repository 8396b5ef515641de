"""One fire, hotspot cluster or closure, in one sentence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from trailtext.domain.compass import opposite
from trailtext.domain.hazards import Closure, Crossing, Fire, Hazard, HotspotCluster
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Region, Spot
from trailtext.text.names import bare_fire_name
from trailtext.tools.places import NearPlace
from trailtext.tools.reply import Asked
from trailtext.trails.directions import direction_of
from trailtext.wording.fact import Fact
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, bracketed, mile_span, sentence

MAX_NAME_CHARACTERS = 40
MAX_UNQUOTED_WORDS = 3  # which over nine in ten real names keep to
_COULD_SPEAK = re.compile(
    r"(?i),(?! [a-z]{2}$)|\b(?:911|sos|trailtext)\b|\bfire (?!closure|complex|creek|\d)"
)
NEW_FOR = timedelta(hours=24)
WIDE_ACRES = 100  # with no outline, the distance is only to where it started
ABREAST_MILES = 3  # closer than this along the trail is neither ahead nor behind
BESIDE_TRAIL_MILES = 15  # and further off than this, it is not on the way at all
NEAR_TOWN_MILES = 10
FAR_TOWN_MILES = 50  # too far to be a landmark
_STAGES = {
    "out of control": Phrase("out of control"),
    "being held": Phrase("being held"),
    "under control": Phrase("under control"),
}


def fire_name(name: str, kind: str, voice: Voice) -> str:
    if kind == "prescribed":
        name = short_name(re.sub(r"(?i)^rx | rx$", "", name))
        return voice.say("{name} prescribed burn", name=name)
    name = short_name(name)
    if re.search(r'(?i)^[^"]*\b(fire|complex)\b|complex"$', name):
        return name
    return voice.say("{name} Fire", name=name)


def hazard_name(hazard: Hazard, voice: Voice) -> str:
    if isinstance(hazard, Fire) and hazard.estimated_outline and not hazard.number:
        return voice.say("possible fire")  # no agency has reported it
    if isinstance(hazard, Fire):
        return fire_name(hazard.name, hazard.kind, voice)
    if isinstance(hazard, Closure) and hazard.evacuation:
        return voice.say("evacuation order" if hazard.evacuation == "order" else "evacuation alert")
    return voice.say("hotspots" if isinstance(hazard, HotspotCluster) else "a closure")


def size(fire: Fire, voice: Voice) -> str:
    return voice.area(fire.acres) if fire.acres else voice.say("size unknown")


def is_called(fire: Fire, name: str) -> bool:
    return bare_fire_name(name) in (bare_fire_name(one) for one in (fire.name, fire.number) if one)


def containment(fire: Fire, voice: Voice) -> str:
    if fire.stage:
        return voice.say(_STAGES[fire.stage])
    if fire.percent_contained is None:
        return "" if fire.kind == "prescribed" else voice.say("containment unknown")
    return voice.say("{percent}% contained", percent=int(fire.percent_contained))


def fire_age(fire: Fire, voice: Voice) -> str:
    if fire.estimated_outline and fire.as_of:
        return voice.say("estimated outline, {age} old", age=voice.age(fire.as_of))
    if fire.estimated_outline:
        return voice.say("estimated outline")
    if not fire.no_outline:
        return voice.say("mapped {age} ago", age=voice.age(fire.as_of)) if fire.as_of else ""
    if fire.discovered and voice.now - fire.discovered < NEW_FOR:
        return voice.say("new {age} ago", age=voice.age(fire.discovered))
    if fire.as_of:
        return voice.say("reported {age} ago", age=voice.age(fire.as_of))
    return voice.say("no perimeter")


def hazard_age(hazard: Hazard, voice: Voice) -> str:
    if isinstance(hazard, HotspotCluster):
        return voice.say("seen {age} ago", age=voice.age(hazard.as_of))
    return fire_age(hazard, voice) if isinstance(hazard, Fire) else ""


def short_name(name: str) -> str:
    """A publisher's name, in quotes unless it is too brief and plain to pass for our own words."""
    if len(name) > MAX_NAME_CHARACTERS:
        name = name[:MAX_NAME_CHARACTERS].rsplit(" ", 1)[0]
    is_plain = len(name.split()) <= MAX_UNQUOTED_WORDS and not _COULD_SPEAK.search(name)
    return name if is_plain or name.startswith('"') else f'"{name}"'


@dataclass(frozen=True)
class HazardWording:
    view: Viewpoint  # what the hazard's distance is from
    trail: str | None  # whose miles it carries
    walker: Viewpoint | None = None  # what "ahead" is from, if that is another place
    has_perimeters: bool = True  # without them, heat may well belong to a fire that is mapped
    towns: Mapping[str, NearPlace] = field(default_factory=dict)  # the nearest to each `position`

    @property
    def voice(self) -> Voice:
        return self.view.voice

    def fact(self, hazard: Hazard) -> Fact:
        if isinstance(hazard, Fire):
            fact = self._fire(hazard)
        elif isinstance(hazard, HotspotCluster):
            fact = self._hotspots(hazard)
        else:
            assert isinstance(hazard, Closure)
            fact = self._evacuation(hazard) if hazard.evacuation else self._closure(hazard)
        fact = self.view.placed(fact, says_you=True)
        return self.walker.placed(fact, says_you=True) if self.walker else fact

    def on_the_trail(self, hazard: Hazard) -> str:
        """Only the miles that it crosses, for a reply that has given its distance."""
        voice, miles = self.voice, self._miles(hazard.crossings or ())
        if isinstance(hazard, Closure) and not hazard.evacuation:
            return sentence(voice.say("Closed: {miles}", miles=miles))
        crosses = voice.say("crosses {miles}", miles=miles)
        return bracketed(f"{hazard_name(hazard, voice)} {crosses}", hazard_age(hazard, voice))

    def _fire(self, fire: Fire) -> Fact:
        where = ", ".join(filter(None, (self._whereabouts(fire), self._along(fire))))
        age, voice = fire_age(fire, self.voice), self.voice
        is_wide = fire.no_outline and (fire.acres or 0) >= WIDE_ACRES
        edge = voice.say("edge may be closer") if is_wide else ""
        status = containment(fire, voice)
        known = status if fire.stage or fire.percent_contained is not None else ""
        estimated = voice.say("estimated outline") if fire.estimated_outline else ""
        return Fact(
            bracketed(where, size(fire, voice), known, age, edge),
            brief=bracketed(where, status if fire.stage else "", age, edge),
            bare=bracketed(self._whereabouts(fire), estimated, edge),
            full=bracketed(where, size(fire, voice), status if fire.acres else known, age, edge),
            hazards=1,
            fire=fire.name,
            subject=Asked.FIRES,
        )

    def _hotspots(self, cluster: HotspotCluster) -> Fact:
        say = self.voice.say
        text = sentence(
            self._whereabouts(cluster),
            self._along(cluster),
            say("possible unmapped fire") if self.has_perimeters else "",
            say("low confidence") if cluster.low_confidence else "",
            hazard_age(cluster, self.voice),
        )
        return Fact(text, hazards=1, subject=Asked.HOTSPOTS)

    def _closure(self, closure: Closure) -> Fact:
        say, view = self.voice.say, self.view
        what = self._miles(closure.crossings) if closure.crossings else short_name(closure.name)
        if isinstance(view.place, Spot) and closure.distance_miles == 0:
            text = say(
                "You are inside a closure: {what}"
                if view.is_you
                else "{place} is inside a closure: {what}",
                place=view.name,
                what=what,
            )
        elif closure.crossings:
            closed = say("Closed: {miles}", miles=what)
            text = ", ".join(filter(None, (closed, self._along(closure))))
        else:
            text = say("Closure {where}: {what}", where=self._distance(closure), what=what)
        full = bracketed(text, self._order(closure))
        text = bracketed(text, say("operator's notice") if closure.notice_source else "")
        return Fact(text, full=full, hazards=1, subject=Asked.CLOSURES)

    def _evacuation(self, zone: Closure) -> Fact:
        say, view = self.voice.say, self.view
        if isinstance(view.place, Spot) and zone.distance_miles == 0:
            text = say(
                "You are under an {name}: {meaning}"
                if view.is_you
                else "{place} is under an {name}: {meaning}",
                place=view.name,
                name=hazard_name(zone, self.voice),
                meaning=say("leave now" if zone.evacuation == "order" else "be ready to leave"),
            )
        else:
            text = ", ".join(filter(None, (self._whereabouts(zone), self._along(zone))))
        issuer = say("by {agency}", agency=short_name(zone.agency)) if zone.agency else ""
        return Fact(
            bracketed(text, short_name(zone.name)),
            brief=sentence(text),
            full=bracketed(text, short_name(zone.name), issuer),
            hazards=1,
            subject=Asked.CLOSURES,
        )

    def _order(self, closure: Closure) -> str:
        """An order is often extended, so its last day is no promise that the trail opens."""
        say, first, last = self.voice.say, closure.first_day, closure.last_day
        source = closure.notice_source
        words = [
            say("{agency} order", agency=closure.agency) if closure.agency else "",
            say("operator's notice, per {source},", source=source) if source else "",
            say("from {time}", time=self.voice.date(first)) if first else "",
            say("to {time}, may be extended", time=self.voice.date(last)) if last else "",
        ]
        return " ".join(filter(None, words))

    def _whereabouts(self, hazard: Hazard) -> str:
        name, say = hazard_name(hazard, self.voice), self.voice.say
        crossed = self._miles(hazard.crossings) if hazard.crossings else ""
        crosses = say("crosses {miles}", miles=crossed) if crossed else ""
        if not isinstance(self.view.place, Spot):
            clauses = [f"{name} {crosses or self._distance(hazard)}"]
        elif hazard.distance_miles == 0:
            clauses = [self._inside(hazard), crossed and say("which covers {miles}", miles=crossed)]
        else:
            clauses = [f"{name} {self._distance(hazard)}", crosses]
        return ", ".join(filter(None, clauses))

    def _inside(self, hazard: Hazard) -> str:
        blanks = {"name": hazard_name(hazard, self.voice), "place": self.view.name}
        if not isinstance(hazard, Fire) or hazard.no_outline:
            return self.voice.say("{name} right at {place}", **blanks)
        if self.view.is_you:
            return self.voice.say("You are inside the {name} perimeter", **blanks)
        return self.voice.say("{place} is inside the {name} perimeter", **blanks)

    def _distance(self, hazard: Hazard) -> str:
        voice, view = self.voice, self.view
        distance, place = voice.distance(hazard.distance_miles), view.name
        if isinstance(view.place, Spot) and hazard.bearing:
            offset = f"{distance} {voice.bearing(hazard.bearing)}"
            return voice.say(
                "{offset} of you" if view.is_you else "{offset} of {place}",
                offset=offset,
                place=place,
            )
        if view.is_a_trail_without_miles and hazard.distance_miles == 0:
            where = hazard.position and self._in_the_region(hazard.position)
            return " ".join(filter(None, (voice.say("crosses {miles}", miles=place), where)))
        if isinstance(view.place, Region) and hazard.distance_miles == 0:
            return self._in_the_region(hazard.position)
        if hazard.nearest_mile is not None and self.trail and not isinstance(view.place, Spot):
            place = voice.miles(self.trail, f"{hazard.nearest_mile:.0f}")
        if hazard.distance_miles == 0:
            return voice.say("at {place}", place=place)
        return voice.say("{distance} from {place}", distance=distance, place=place)

    def _in_the_region(self, position: str | None) -> str:
        """With no distance, because the position is not the edge that faces the town."""
        if position is None:
            return self.voice.say("in {place}", place=self.view.name)
        town = self.towns.get(position)
        if town is None or town.distance_miles > FAR_TOWN_MILES:
            return self.voice.say("near {place}", place=position)
        if town.bearing is None or town.distance_miles <= NEAR_TOWN_MILES:
            return self.voice.say("near {place}", place=town.name)
        bearing = self.voice.bearing(opposite(town.bearing))
        return self.voice.say("{offset} of {place}", offset=bearing, place=town.name)

    def _miles(self, crossings: Sequence[Crossing]) -> str:
        voice, trail = self.voice, self.trail or ""
        spans = list(dict.fromkeys(mile_span(one.from_mile, one.to_mile) for one in crossings))
        miles = voice.miles(trail, voice.listing(spans))
        if len(spans) > 2:
            ends = [mile for one in crossings for mile in (one.from_mile, one.to_mile)]
            whole = voice.miles(trail, mile_span(min(ends), max(ends)))
            miles = voice.say("{miles} in {count} places", miles=whole, count=len(spans))
        if any(crossing.may_continue for crossing in crossings):
            return voice.say("{miles} and maybe beyond", miles=miles)
        return miles

    def _along(self, hazard: Hazard) -> str:
        """How far along the trail it is, for someone on the trail."""
        walker, say = self.walker or self.view, self.voice.say
        ends = [mile for one in hazard.crossings or () for mile in (one.from_mile, one.to_mile)]
        if not ends and hazard.nearest_mile is not None:
            ends = [hazard.nearest_mile]
        offsets = [offset for mile in ends if (offset := walker.miles_ahead(mile)) is not None]
        is_inside = isinstance(self.view.place, Spot) and hazard.distance_miles == 0
        if is_inside or not offsets:
            return ""
        ahead = [miles for miles in offsets if miles > 0]
        nearest = min(ahead) if ahead and walker.direction else min(offsets, key=abs)
        distance = self.voice.distance(abs(nearest))
        if not hazard.crossings:  # a second distance would be read as the hazard's own
            is_by_the_way = (
                hazard.distance_miles <= BESIDE_TRAIL_MILES and abs(nearest) >= ABREAST_MILES
            )
            way = say("ahead" if nearest > 0 else "behind")
            return way if is_by_the_way and walker.direction else ""
        if any(one.from_mile <= (walker.mile or 0) <= one.to_mile for one in hazard.crossings):
            return ""
        if walker.direction:
            return say(
                "{distance} ahead" if nearest > 0 else "{distance} behind", distance=distance
            )
        direction, in_full = direction_of(self.trail, nearest), self.voice.language != "en"
        return f"{distance} {self.voice.direction(direction, in_full=in_full)}"
