"""Directions to a trailhead or a road. A way is only ever "mapped": never safe, and never open."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from math import floor

from trailtext.domain.phrase import Phrase
from trailtext.tools.ways_out import Burning, Caution, Exit, Leg, WaysOut
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts, uncovered_facts
from trailtext.wording.hazard import fire_name, short_name
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, sentence
from trailtext.wording.walking import walk

LEGS_IN_A_SENTENCE = 3
THERE_MILES = 0.05

_UNNAMED = {
    "trail": Phrase("an unnamed trail"),
    "track": Phrase("a track"),
    "road": Phrase("an unnamed road"),
    "trailhead": Phrase("a trailhead"),
}
_CAUTIONS: dict[Caution, Phrase] = {
    "private": Phrase("private land"),
    "ford": Phrase("a ford"),
    "rough": Phrase("steep or exposed ground"),
    "faint": Phrase("faint trail"),
    "informal": Phrase("unmaintained trail"),
    "seasonal": Phrase("a seasonal part"),
}
_ROADS = {
    "unknown": Phrase("Its road out is not mapped."),
    "behind_a_gate": Phrase("Its road is gated, so a car may not reach it."),
    "maybe_past_fire": Phrase("Its road may lead only past {obstacle}."),
}
_NO_WAY = {
    "in_fire": Phrase("I give no route from inside a fire's perimeter."),
    "near_fire": Phrase("Every mapped way out from {place} passes near a fire."),
    "closed": Phrase("Every mapped way out from {place} is closed or passes near a fire."),
    "no_connection": Phrase("The map shows no connection from {place} to a trailhead or road."),
}


@dataclass(frozen=True)
class WaysOutWording:
    found: WaysOut
    view: Viewpoint
    wants_others: bool = False  # they have had the first

    @property
    def voice(self) -> Voice:
        return self.view.voice

    def facts(self) -> list[Fact]:
        found = self.found
        facts = [*self._emergency(), *(self._ways() if found.exits else self._no_way())]
        leading = (
            replace(one, is_urgent=one.need <= Need.ANSWER, is_vital=one.need is Need.REQUIRED)
            for one in facts
        )
        return [*leading, *(replace(one, is_vital=True) for one in self._gaps())]

    def warnings_only(self) -> list[Fact]:
        """For ways that code has taken, and may tell in its own table."""
        unchecked = Fact(self.voice.say("Ways out are not checked on the ground."), Need.REQUIRED)
        emergency = self._emergency() if self.view.is_reader else ()
        return [*emergency, unchecked, *gap_facts(self.found.gaps, self.voice)]

    def _emergency(self) -> Iterator[Fact]:
        if self.found.is_emergency:
            text = self.voice.say(
                "Use SOS or call 911 first."
                if self.view.is_you
                else "Anyone at {place} should use SOS or call 911 first.",
                place=self.view.name,
            )
            yield Fact(text, Need.REQUIRED, is_urgent=True, is_beside_reader=True)

    def _ways(self) -> Iterator[Fact]:
        say, (lead, *others) = self.voice.say, self.found.exits
        another = say("Another mapped way from {place}", place=self.view.name)
        if self.wants_others and others:
            for at, one in enumerate(others):
                yield from self._directions(one, another, Need.WANTED if at else Need.REQUIRED)
            return
        if self.wants_others:
            yield Fact(say("I have no other way out that keeps from fire."), Need.REQUIRED)
        opening = say(
            "Mapped way out" if self.view.is_you else "Mapped way out from {place}",
            place=self.view.name,
        )
        yield from self._directions(lead, opening, Need.REQUIRED)
        shortest = min(self.found.exits, key=lambda one: one.walk_miles)
        if shortest is not lead:
            yield self._shortest(shortest)
        yield from self._trap()
        for one in others:
            if one is not shortest or len(one.legs) > 1:
                yield from self._directions(one, another, Need.LATER)

    def _no_way(self) -> Iterator[Fact]:
        found, say = self.found, self.voice.say
        assert found.reason
        words = _NO_WAY[found.reason]
        if found.basis == "crossings" and found.reason != "in_fire":
            words = Phrase(
                "From {place}, the trail reaches no highway that I know of short of {obstacle}."
            )
        elif found.reason == "closed" and found.avoids_evacuations:
            words = Phrase("Every mapped way out from {place} leads past {obstacle}.")
        text = say(words, place=self.view.name, obstacle=self._obstacle())
        fact = Fact(text, Need.REQUIRED, footnotes=self._footnotes())
        yield self.view.placed(fact, says_you=True)
        yield from self._trap()
        if found.last_resort:
            yield from self._directions(found.last_resort, say("Last resort"), Need.WANTED)

    def _trap(self) -> Iterator[Fact]:
        if trap := self.found.trap:
            text = self.voice.say(
                "The road from {exit} leads only past {obstacle}.",
                exit=self._exit(trap),
                obstacle=self._obstacle(),
            )
            yield Fact(text, Need.WANTED)

    def _obstacle(self) -> str:
        return self.voice.say(
            "a fire, closure or evacuation order"
            if self.found.avoids_evacuations
            else "a fire or closure"
        )

    def _directions(self, way: Exit, opening: str, need: Need) -> Iterator[Fact]:
        """Its warnings are in the first fact, so that it is never sent without them."""
        say, legs, warnings = self.voice.say, self._legs(way), [*self._warnings(way)]
        first, *rest = (
            legs[at : at + LEGS_IN_A_SENTENCE]
            for at in range(0, len(legs) or 1, LEGS_IN_A_SENTENCE)
        )
        name, length = self._exit(way), self._walk(way)
        if way.walk_miles + self.found.off_way_miles < THERE_MILES:
            sentences = [f"{opening}: {say('right here, at {exit}', exit=name)}", *warnings]
        elif rest:
            sentences = [
                f"{opening}: {name}, {length}",
                *warnings,
                say("Start {legs}.", legs=self._then(first)),
            ]
        else:
            route = say("{legs} to {exit}", legs=self._then(first), exit=name)
            sentences = [f"{opening}: {route}", length, *warnings]
        text, series = " ".join(map(sentence, sentences)), f"way out {way.walk_miles}"
        yield self.view.placed(
            Fact(text, need, footnotes=self._footnotes(), series=series), says_you=True
        )
        for more in rest:
            yield Fact(
                say("Then {legs}.", legs=", ".join(more)), max(need, Need.ANSWER), series=series
            )

    def _shortest(self, way: Exit) -> Fact:
        """Without its directions, which are left for MORE unless it has only one leg."""
        name = self._exit(way)
        if len(way.legs) == 1:
            name = self.voice.say("{legs} to {exit}", legs=self._then(self._legs(way)), exit=name)
        head = sentence(f"{self.voice.say('Shortest')}: {name}", self._walk(way))
        return Fact(" ".join([head, *self._warnings(way)]), Need.REQUIRED)

    def _then(self, legs: list[str]) -> str:
        if len(legs) < 2:
            return "".join(legs)
        return self.voice.say("{first}, then {last}", first=", ".join(legs[:-1]), last=legs[-1])

    def _legs(self, way: Exit) -> list[str]:
        found, voice = self.found, self.voice
        legs = [self._leg(leg, is_alone=len(way.legs) == 1) for leg in way.legs]
        if found.off_way_bearing:
            offset = f"{voice.distance(found.off_way_miles)} {voice.bearing(found.off_way_bearing)}"
            legs.insert(0, voice.say("{offset} off trail", offset=offset))
        return legs

    def _leg(self, leg: Leg, *, is_alone: bool) -> str:
        voice, say = self.voice, self.voice.say
        name = _as_a_name(leg.name) if leg.name else say(_UNNAMED[leg.kind])
        heading = voice.bearing(leg.bearing)
        if leg.direction:
            heading = voice.direction(leg.direction, in_full=True)
        if not is_alone:
            heading = f"{voice.distance(leg.miles)} {heading}"
        is_back = leg.direction and self.view.direction not in (None, leg.direction)
        return say(
            "back {heading} on {name}" if is_back else "{heading} on {name}",
            heading=heading,
            name=name,
        )

    def _exit(self, way: Exit) -> str:
        say = self.voice.say
        name = say(_UNNAMED[way.kind]) if way.unnamed else _as_a_name(way.name)
        if (
            way.kind == "trailhead"
            and not way.unnamed
            and not re.search(r"(?i)trail ?head|parking|\bTH\b", name)
        ):
            name = say("{name} trailhead", name=name)
        details = [_as_a_name(way.near)] if way.near and (way.unnamed or way.kind == "road") else []
        if way.mile is not None:
            details.append(f"mi {way.mile:.0f}")
        if way.unnamed:
            details.append(f"{way.latitude:.4f}, {way.longitude:.4f}")
        return f"{name} ({', '.join(details)})" if details else name

    def _walk(self, way: Exit) -> str:
        return walk(self.voice, way.walk_miles + self.found.off_way_miles, way.climb_feet)

    def _warnings(self, way: Exit) -> Iterator[str]:
        voice, say = self.voice, self.voice.say
        if way.closed_miles:
            yield say("{distance} of it is closed.", distance=voice.distance(way.closed_miles))
        if near := way.clearance:
            words = Phrase("Stays {distance} from {name}")
            if self.found.too_near and not way.gets_nearer:
                words = Phrase("Leads away from {name}")
            elif way.gets_nearer:
                words = Phrase("Passes {distance} from {name}")
            is_downwind = way.downwind_of == near.of
            yield sentence(
                say(
                    words,
                    distance=voice.distance(floor(near.miles * 10) / 10),
                    name=self._name(near.of),
                ),
                say("downwind of it") if is_downwind else "",
            )
        if way.downwind_of and not (near and way.downwind_of == near.of):
            yield say("Downwind of {name}.", name=self._name(way.downwind_of))
        if way.cautions:
            cautions = [say(_CAUTIONS[one]) for one in way.cautions]
            yield say("Has {cautions}.", cautions=voice.listing(cautions))
        if way.road_leads in _ROADS and self.found.basis == "network":
            yield say(_ROADS[way.road_leads], obstacle=self._obstacle())

    def _name(self, burning: Burning) -> str:
        if burning.name is None:
            return self.voice.say("hotspots")
        return fire_name(burning.name, burning.kind, self.voice)

    def _footnotes(self) -> tuple[str, ...]:
        """The age of the fire that bears most on it, or else of the list that has none near."""
        found, voice, say = self.found, self.voice, self.voice.say
        near = found.too_near or next((one.clearance for one in found.exits if one.clearance), None)
        ages = [say("fire data {age} old", age=voice.age(found.as_of))]
        if near and near.of.as_of and near.of.name and not near.of.no_outline:
            ages = [
                say(
                    "estimated outline, {age} old"
                    if near.of.estimated_outline
                    else "perimeter {age} old",
                    age=voice.age(near.of.as_of),
                )
            ]
        if found.mapped_on and found.reason != "in_fire":
            mapped_at = datetime.combine(found.mapped_on, time(), UTC)
            ages.insert(0, say("map {age} old", age=voice.age(mapped_at)))
        is_unmapped = found.basis == "crossings" and found.reason != "in_fire"
        limit = say("I have no map of side trails or roads here.") if is_unmapped else ""
        unchecked = say("Not checked on the ground.") if found.exits or found.last_resort else ""
        return tuple(filter(None, (limit, sentence(*ages), unchecked)))

    def _gaps(self) -> list[Fact]:
        found = self.found
        facts = [
            *gap_facts(found.gaps, self.voice),
            *uncovered_facts(found.gaps, self.view.name, self.voice),
        ]
        if found.wind_unknown:
            facts.append(Fact(self.voice.say("Wind unknown."), Need.SPARE))
        return facts


def _as_a_name(name: str) -> str:
    """A last word such as "Trail" does not count toward the length at which a name is quoted."""
    proper, _, last = name.rpartition(" ")
    is_plain = proper and last in ("Trail", "Road", "Trailhead") and short_name(proper) == proper
    return name if is_plain else short_name(name)
