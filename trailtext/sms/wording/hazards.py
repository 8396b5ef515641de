"""Everything burning or closed around a place: the nearest first, and never a false all-clear."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from trailtext.sms.wording.gaps import feed_gaps, feed_names
from trailtext.sms.wording.hazard import HazardWording
from trailtext.sms.wording.passage import Draft, Passage
from trailtext.sms.wording.viewpoint import Viewpoint
from trailtext.sms.wording.voice import Voice, sentence
from trailtext.tools.hazards import Closure, Fire, Hazard, Hazards, HotspotCluster

URGENT_MILES = 5
NEARBY_MILES = 25
BESIDE_URGENT_MILES = 15  # when something is urgent, further hazards can wait for MORE
FIRES_WANTED = 3
CLOSURE_YIELDS_MILES = 5  # a closure is drawn around its fire, and the fire is the news
TRAIL_MILES_PER_MILE = 10  # a hazard 10 miles up the trail ranks with one a mile off it


def _is_urgent(hazard: Hazard) -> bool:
    return bool(hazard.crossings) or hazard.distance_miles <= URGENT_MILES


@dataclass(frozen=True)
class HazardReport:
    hazards: Hazards
    view: Viewpoint
    voice: Voice
    asked_about: Collection[str] = ()  # "closures", "hotspots": their absence is worth saying
    scope: str = ""  # where the search was, if not simply within the radius of the place

    @cached_property
    def ranked(self) -> list[Hazard]:
        found = self.hazards
        return sorted([*found.fires, *found.hotspots, *found.closures], key=self._rank)

    def passage(self) -> Passage:
        counts = range(min(1, len(self.ranked)), len(self.ranked) + 1)
        drafts = [self._draft(count) for count in counts]
        second_is_urgent = any(map(_is_urgent, self.ranked[1:2]))
        return Passage(drafts, max(0, self._wanted() - 1), needed=int(second_is_urgent))

    def _rank(self, hazard: Hazard) -> float:
        miles = hazard.distance_miles
        if hazard.bearing is None and hazard.nearest_mile is not None:
            miles += abs(self.view.miles_ahead(hazard.nearest_mile) or 0) / TRAIL_MILES_PER_MILE
        if isinstance(hazard, Closure):
            return miles + (CLOSURE_YIELDS_MILES if hazard.distance_miles else 1)
        return miles

    def _wanted(self) -> int:
        """Enough to reach all that is close or on the trail, and the nearest few fires."""
        urgent = [one for one in self.ranked if _is_urgent(one)]
        fires = [hazard for hazard in self.ranked if isinstance(hazard, Fire)]
        wild = [fire for fire in fires if fire.kind != "prescribed"]
        reach = BESIDE_URGENT_MILES if urgent else NEARBY_MILES
        nearest: list[Hazard] = [*wild[:FIRES_WANTED], *self.hazards.hotspots[:1]]
        wanted = [hazard for hazard in nearest if hazard.distance_miles <= reach]
        wanted += (wild or fires)[:1]
        wanted += urgent
        wanted += self.hazards.closures[:1] if "closures" in self.asked_about else []
        wanted += self.hazards.hotspots[:1] if "hotspots" in self.asked_about else []
        return max((self.ranked.index(hazard) + 1 for hazard in wanted), default=0)

    def _draft(self, count: int) -> Draft:
        told, untold = self.ranked[:count], self.ranked[count:]
        wording = HazardWording(self.view, self.hazards.trail, self.voice)
        fires = [hazard for hazard in told if isinstance(hazard, Fire)]
        all_unknown = len(fires) > 1 and all(fire.percent_contained is None for fire in fires)
        of = self.view.name if told and self._can_name_the_place(told[0]) else ""
        clusters = [hazard for hazard in told if isinstance(hazard, HotspotCluster)]
        brief: list[Hazard] = [*(fires if all_unknown else ()), *clusters[1:]]
        lines = [
            wording.describe(hazard, of="" if index else of, brief=hazard in brief)
            for index, hazard in enumerate(told)
        ]
        lines += [
            self.voice.say("Containment unknown.") if all_unknown else "",
            *self._absences(),
            self._more(untold),
            "" if of else self.view.statement(self.voice),
            self.age(fires),
            *self.gaps(),
        ]
        return Draft(lines, [wording.describe(hazard) for hazard in untold])

    def _can_name_the_place(self, hazard: Hazard) -> bool:
        if isinstance(hazard, Closure) or self.view.is_reader:
            return False
        if self.view.kind == "region":
            return hazard.nearest_mile is None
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
        fires = found.more_fires + sum(isinstance(hazard, Fire) for hazard in untold)
        count = len(untold) + found.more_fires + found.more_hotspots + found.more_closures
        if not count:
            return ""
        what = ("fire" if fires == count else "hazard") + "s" * (count > 1)
        more = self.voice.say(f"{{count}} more {what}", count=count)
        return sentence(
            more if self.scope else f"{more} {self._scope}",
            self.voice.say("text MORE") if untold else "",
        )

    def age(self, fires: Sequence[Fire]) -> str:
        mapped = [fire.as_of for fire in fires if fire.as_of and fire.mapped_acres is not None]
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
