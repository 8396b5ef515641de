"""Everything burning or closed around a place: the nearest first, and never a false all-clear."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from trailtext.domain.hazards import Closure, Fire, Hazard, HotspotCluster
from trailtext.tools.hazards import Hazards
from trailtext.tools.places import NearPlace
from trailtext.wording.gaps import feed_gaps, feed_names
from trailtext.wording.hazard import HazardWording
from trailtext.wording.passage import Draft, Passage
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

URGENT_MILES = 5
CLOSE_MILES = 10
NEARBY_MILES = 25
BESIDE_URGENT_MILES = 15  # when something is urgent, further hazards can wait for MORE
FIRES_WANTED = 3
CLOSURE_YIELDS_MILES = 5  # a closure is drawn around its fire, and the fire is the news
TRAIL_MILES_PER_MILE = 10  # a hazard 10 miles up the trail ranks with one a mile off it


@dataclass(frozen=True)
class HazardReport:
    hazards: Hazards
    view: Viewpoint
    voice: Voice
    asked_about: Collection[str] = ()  # "closures", "hotspots": their absence is worth saying
    scope: str = ""  # where the search was, if not simply within the radius of the place
    towns: Mapping[str, NearPlace] = field(default_factory=dict)  # to place a region's hazards by

    @cached_property
    def ranked(self) -> list[Hazard]:
        found = self.hazards
        return sorted([*found.fires, *found.hotspots, *found.closures], key=self._rank)

    @cached_property
    def by_need(self) -> list[Hazard]:
        """The order in which they earn a place in the reply."""
        return sorted(
            self.ranked, key=lambda one: (not self._is_urgent(one), one not in self._news)
        )

    def passage(self) -> Passage:
        drafts = [self._draft(count) for count in range(1, max(1, len(self.ranked)) + 1)]
        wanted, second = max(0, len(self._news) - 1), self.by_need[1:2]
        if self.voice.terse and any(hazard.crossings for hazard in second):
            return Passage(drafts[1:], wanted - 1)  # the data's age can wait, a cut trail cannot
        return Passage(drafts, wanted, needed=int(any(map(self._is_urgent, second))))

    def _is_urgent(self, hazard: Hazard) -> bool:
        """Everything in a region is at zero miles from it."""
        is_close = hazard.distance_miles <= URGENT_MILES and hazard.position is None
        return bool(hazard.crossings) or is_close

    def _rank(self, hazard: Hazard) -> float:
        miles = hazard.distance_miles
        if hazard.bearing is None and hazard.nearest_mile is not None:
            miles += abs(self.view.miles_ahead(hazard.nearest_mile) or 0) / TRAIL_MILES_PER_MILE
        if isinstance(hazard, Closure):
            return miles + (CLOSURE_YIELDS_MILES if hazard.distance_miles else 1)
        return miles

    @cached_property
    def _news(self) -> list[Hazard]:
        """What is worth another text: all that is close or on the trail, and the nearest fires."""
        urgent = [one for one in self.ranked if self._is_urgent(one)]
        fires = [one for one in self.ranked if isinstance(one, Fire)]
        wild: list[Hazard] = [fire for fire in fires if fire.kind != "prescribed"]
        heat: list[Hazard] = [one for one in self.ranked if isinstance(one, HotspotCluster)]
        fire_reach, heat_reach = (
            (BESIDE_URGENT_MILES, CLOSE_MILES) if urgent else [NEARBY_MILES] * 2
        )
        news = [one for one in wild[:FIRES_WANTED] if one.distance_miles <= fire_reach]
        news += [one for one in heat[:1] if one.distance_miles <= heat_reach]
        if urgent and self.view.direction:  # with trouble ahead, what they have passed can wait
            news = [one for one in news if not self._is_behind(one)]
        news += [*urgent, *(wild or fires)[:1], *self.ranked[:1]]
        news += self.hazards.closures[:1] if "closures" in self.asked_about else []
        news += heat[:1] if "hotspots" in self.asked_about else []
        return [one for one in self.ranked if one in news]

    def _is_behind(self, hazard: Hazard) -> bool:
        is_far = hazard.distance_miles > CLOSE_MILES and self.view.looks_along
        mile = hazard.nearest_mile
        return is_far and mile is not None and (self.view.miles_ahead(mile) or 0) < 0

    def _draft(self, count: int) -> Draft:
        told = [hazard for hazard in self.ranked if hazard in self.by_need[:count]]
        untold = [hazard for hazard in self.ranked if hazard not in told]
        wording = HazardWording(self.view, self.hazards.trail, self.voice, self.towns)
        fires = [hazard for hazard in told if isinstance(hazard, Fire)]
        all_unknown = len(fires) > 1 and all(fire.percent_contained is None for fire in fires)
        of = self.view.name if told and self._can_name_the_place(told[0]) else ""
        clusters = [hazard for hazard in told if isinstance(hazard, HotspotCluster)]
        # With no perimeters to compare, heat may well belong to a fire that is mapped.
        unglossed = clusters if self._missing("perimeter") else clusters[1:]
        brief: list[Hazard] = [*(fires if all_unknown else ()), *unglossed]
        lines = [
            wording.describe(hazard, of="" if index else of, brief=hazard in brief)
            for index, hazard in enumerate(told)
        ]
        lines += [
            self._more(untold),
            self.voice.say("Containment unknown.") if all_unknown and not self.voice.terse else "",
            *self._absences(),
        ]
        # Early, so that a reply which overflows does not lose them.
        at = 1 if told and self.voice.terse else len(lines)
        lines[at:at] = self.gaps()
        lines += [
            "" if of else self.view.statement(self.voice),
            self.age(fires),
        ]
        return Draft(lines, [wording.describe(hazard) for hazard in untold])

    def _can_name_the_place(self, hazard: Hazard) -> bool:
        if isinstance(hazard, Closure) or self.view.is_reader:
            return False
        return self.view.kind == "spot" and bool(hazard.bearing and hazard.distance_miles)

    @property
    def _scope(self) -> str:
        radius = self.voice.distance(self.hazards.radius_miles)
        return self.scope or self.voice.say("within {radius}", radius=radius)

    def _missing(self, word: str) -> bool:
        feeds = [*self.hazards.unavailable, *self.hazards.not_covered]
        return any(word in feed.lower() for feed in feeds)

    def _absences(self) -> list[str]:
        say, found, lines = self.voice.say, self.hazards, []
        if not found.fires:
            lines += [*self._no_fires(), *found.caveats]
        if "hotspots" in self.asked_about and not found.hotspots and not self._missing("hotspot"):
            lines.append(say("No hotspots outside known fires in the last 48h."))
        if "closures" in self.asked_about and not found.closures:
            unlisted = "No closure listed, but my list is partial: status unknown."
            lines.append(say("Trail status unknown." if self._missing("closure") else unlisted))
        return lines

    def _no_fires(self) -> list[str]:
        """Only a feed that answered can vouch for an absence."""
        say = self.voice.say
        if self._missing("perimeter"):
            return [say("There may be fires that I can't see.")]
        if self._missing("incident"):
            found_none = say("No mapped perimeter {scope}.", scope=self._scope)
            return [found_none, say("New fires may be unlisted.")]
        found_none = say("No fires listed {scope}.", scope=self._scope)
        return [found_none, say("New fires may be unlisted.")]

    def _more(self, untold: Sequence[Hazard]) -> str:
        found = self.hazards
        count = len(untold) + found.more_fires + found.more_hotspots + found.more_closures
        if untold:
            return self.voice.say("{count} more, text MORE.", count=count)
        further = self.voice.say("{count} more {scope}.", count=count, scope=self._scope)
        return further if count else ""

    def age(self, fires: Sequence[Fire]) -> str:
        mapped = [fire.as_of for fire in fires if fire.as_of and not fire.no_outline]
        if not mapped:
            return self.voice.say("Data {age} old.", age=self.voice.age(self.hazards.as_of))
        newest, oldest = self.voice.age(max(mapped)), self.voice.age(min(mapped))
        if newest != oldest:
            template = "Perimeters {newest} to {oldest} old."
            return self.voice.say(template, newest=newest, oldest=oldest)
        template = "Perimeters {age} old." if len(mapped) > 1 else "Perimeter {age} old."
        return self.voice.say(template, age=oldest)

    def gaps(self) -> list[str]:
        lines = feed_gaps(self.hazards.unavailable, self.hazards.stale, self.voice)
        uncovered = [
            feed
            for feed in self.hazards.not_covered
            if "closure" not in feed or "closures" in self.asked_about
        ]
        if uncovered:
            feeds = feed_names(uncovered, self.voice)
            lines.append(self.voice.say("I have no data here on {feeds}.", feeds=feeds))
        return lines
