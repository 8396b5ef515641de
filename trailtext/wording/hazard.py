"""One fire, hotspot cluster or closure, in one sentence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from trailtext.domain.compass import opposite
from trailtext.domain.hazards import Closure, Crossing, Fire, Hazard, HotspotCluster
from trailtext.tools.places import NearPlace
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, mile_span, sentence

MAX_NAME_CHARACTERS = 40
NEW_FOR_HOURS = 24
WIDE_ACRES = 100  # with no outline, the distance is only to where it started
ABREAST_MILES = 3  # closer than this along the trail is neither ahead nor behind
BESIDE_TRAIL_MILES = 15  # and further off than this, it is not on the way at all
NEAR_TOWN_MILES = 10
FAR_TOWN_MILES = 50  # too far to be a landmark


def fire_name(fire: Fire, voice: Voice) -> str:
    name = _short(fire.name)
    if fire.kind == "prescribed":
        return voice.say("{name} prescribed burn", name=re.sub(r"(?i)^rx | rx$", "", name))
    if re.search(r"\b(fire|complex)\b", name, re.IGNORECASE):
        return name
    return voice.say("{name} Fire", name=name)


def hazard_name(hazard: Hazard, voice: Voice) -> str:
    if isinstance(hazard, Fire):
        return fire_name(hazard, voice)
    return voice.say("hotspots" if isinstance(hazard, HotspotCluster) else "closure")


def size(fire: Fire, voice: Voice) -> str:
    return voice.area(fire.acres) if fire.acres else voice.say("size unknown")


def containment(fire: Fire, voice: Voice) -> str:
    if fire.percent_contained is None:
        goes_without_saying = fire.kind == "prescribed" or not fire.acres
        return "" if goes_without_saying else voice.say("containment unknown")
    return voice.say("{percent}% contained", percent=int(fire.percent_contained))


@dataclass(frozen=True)
class HazardWording:
    view: Viewpoint
    trail: str | None  # whose miles the hazards carry
    voice: Voice
    towns: Mapping[str, NearPlace] = field(default_factory=dict)  # the nearest to each `position`

    def describe(self, hazard: Hazard, *, of: str = "", brief: bool = False) -> str:
        """`of` names the place in hand. `brief` leaves out what is said once for several."""
        if isinstance(hazard, Fire):
            status = "" if brief else containment(hazard, self.voice)
            facts = [self._report_age(hazard)]
            facts += [] if self.voice.terse else [size(hazard, self.voice), status]
            if hazard.no_outline and (hazard.acres or 0) >= WIDE_ACRES:
                facts.append(self.voice.say("edge may be closer"))
            where = ", ".join(filter(None, self.whereabouts(hazard, of)))
            known = ", ".join(filter(None, facts))
            return sentence(f"{where} ({known})" if known else where)
        if isinstance(hazard, HotspotCluster):
            age = self.voice.age(hazard.as_of)
            return sentence(
                *self.whereabouts(hazard, of),
                "" if brief else self.voice.say("possible unmapped fire"),
                self.voice.say("low confidence") if hazard.low_confidence else "",
                self.voice.say("seen {age} ago", age=age),
            )
        assert isinstance(hazard, Closure)
        return self._closure(hazard)

    def whereabouts(self, hazard: Hazard, of: str = "") -> list[str]:
        name, say = hazard_name(hazard, self.voice), self.voice.say
        crossed = self._miles(hazard.crossings) if hazard.crossings else ""
        along = self._along(hazard)
        if self.view.kind == "spot" and hazard.distance_miles == 0:
            covers = say("which covers {miles}", miles=crossed) if crossed else ""
            return [self._inside(hazard), covers]
        if crossed and not self._has_bearing(hazard):
            return [f"{name} {say('crosses {miles}', miles=crossed)}", along]
        crosses = say("crosses {miles}", miles=crossed) if crossed else ""
        return [f"{name} {self._distance(hazard, of)}".strip(), crosses, along]

    def _inside(self, hazard: Hazard) -> str:
        name = hazard_name(hazard, self.voice)
        if isinstance(hazard, Fire) and not hazard.no_outline:
            if self.view.is_reader:
                return self.voice.say("You are inside the {name} perimeter", name=name)
            return self.voice.say("Inside the {name} perimeter", name=name)
        return self.voice.say("{name} at this spot", name=name)

    def _has_bearing(self, hazard: Hazard) -> bool:
        return self.view.kind == "spot" and hazard.bearing is not None

    def _distance(self, hazard: Hazard, of: str = "") -> str:
        distance, say = self.voice.distance(hazard.distance_miles), self.voice.say
        if self._has_bearing(hazard):
            offset = f"{distance} {self.voice.bearing(hazard.bearing or '')}"
            return say("{offset} of {place}", offset=offset, place=of) if of else offset
        if hazard.nearest_mile is not None and self.trail:
            mile = f"{self.trail} mi {hazard.nearest_mile:.0f}"
            if hazard.distance_miles == 0:
                return say("at {place}", place=mile)
            return say("{distance} from {place}", distance=distance, place=mile)
        if hazard.distance_miles == 0:
            return self._in_the_region(hazard.position) if hazard.position else ""
        if self.view.kind == "spot":
            return say("{distance} away", distance=distance)
        return say("{distance} from {place}", distance=distance, place=self.view.name)

    def _in_the_region(self, position: str) -> str:
        """With no distance, because the position is not the edge that faces the town."""
        town = self.towns.get(position)
        if town is None or town.distance_miles > FAR_TOWN_MILES:
            return self.voice.say("near {place}", place=position)
        if town.bearing is None or town.distance_miles <= NEAR_TOWN_MILES:
            return self.voice.say("near {place}", place=town.name)
        bearing = self.voice.bearing(opposite(town.bearing))
        return self.voice.say("{offset} of {place}", offset=bearing, place=town.name)

    def _miles(self, crossings: Sequence[Crossing]) -> str:
        miles = self._spans(crossings)
        if any(crossing.may_continue for crossing in crossings):
            return self.voice.say("{miles} and maybe beyond", miles=miles)
        return miles

    def _spans(self, crossings: Sequence[Crossing]) -> str:
        spans = list(dict.fromkeys(mile_span(one.from_mile, one.to_mile) for one in crossings))
        if len(spans) <= 2:
            return f"{self.trail} mi {self.voice.listing(spans)}"
        ends = [mile for one in crossings for mile in (one.from_mile, one.to_mile)]
        miles = f"{self.trail} mi {mile_span(min(ends), max(ends))}"
        return self.voice.say("{miles} in {count} places", miles=miles, count=len(spans))

    def _along(self, hazard: Hazard) -> str:
        """How far along the trail it is, for someone on the trail."""
        ends = [mile for one in hazard.crossings or () for mile in (one.from_mile, one.to_mile)]
        if not ends and hazard.nearest_mile is not None:
            ends = [hazard.nearest_mile]
        offsets = [offset for mile in ends if (offset := self.view.miles_ahead(mile)) is not None]
        if not offsets:
            return ""
        ahead = [miles for miles in offsets if miles > 0]
        nearest = min(ahead) if ahead and self.view.direction else min(offsets, key=abs)
        is_on_the_way = (
            hazard.distance_miles <= BESIDE_TRAIL_MILES and abs(nearest) >= ABREAST_MILES
        )
        if not (hazard.crossings or is_on_the_way):
            return ""
        if self._has_bearing(hazard) and not hazard.crossings:  # a second distance would confuse
            if not self.view.direction:
                return ""
            return self.voice.say("ahead of you" if nearest > 0 else "behind you")
        if self.view.direction:
            template = "{distance} ahead" if nearest > 0 else "{distance} behind"
        else:
            template = "{distance} nobo" if nearest > 0 else "{distance} sobo"
        return self.voice.say(template, distance=self.voice.distance(abs(nearest)))

    def _report_age(self, fire: Fire) -> str:
        """A fire with no outline has no perimeter age to go by."""
        if not fire.no_outline:
            return ""
        if fire.discovered:
            hours = (self.voice.now - fire.discovered).total_seconds() / 3600
            if hours < NEW_FOR_HOURS:
                return self.voice.say("new {age} ago", age=self.voice.age(fire.discovered))
        if fire.as_of:
            return self.voice.say("reported {age} ago", age=self.voice.age(fire.as_of))
        return self.voice.say("no perimeter")

    def _closure(self, closure: Closure) -> str:
        say = self.voice.say
        what = self._miles(closure.crossings) if closure.crossings else _short(closure.name)
        if self.view.kind == "spot" and closure.distance_miles == 0:
            inside = "You are inside a closure" if self.view.is_reader else "Inside a closure"
            return sentence(f"{say(inside)}: {what}")
        if closure.crossings:
            return sentence(say("Closed: {miles}", miles=what), self._along(closure))
        return sentence(f"{say('closure')} {self._distance(closure)}".strip() + f": {what}")


def _short(name: str) -> str:
    """Upstream names can be any length, and must not crowd out the facts."""
    if len(name) <= MAX_NAME_CHARACTERS:
        return name
    return name[:MAX_NAME_CHARACTERS].rsplit(" ", 1)[0]
