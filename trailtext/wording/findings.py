"""From a turn's results to their facts, each with the need that the question gives it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from trailtext.domain.gaps import DataKind
from trailtext.domain.place import Spot, Stretch
from trailtext.tools import conditions, places
from trailtext.tools.ahead import LANDMARK_KINDS, TRAIL_AHEAD, Ahead, Looking
from trailtext.tools.call import Hiker, Step
from trailtext.tools.check_ins import CHECK_IN
from trailtext.tools.code import RUN_CODE, Ran
from trailtext.tools.conditions import AirQuality, Avalanche, Weather
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.tools.layers import LAYER_TYPES
from trailtext.tools.maps import GENERATE_MAP, VIEW_MAP
from trailtext.tools.places import Located, Locating, NearPlace, NearPlaces, PlaceSearch
from trailtext.tools.reply import ABOUT_HAZARDS, Asked, Day, Plan, Remark
from trailtext.tools.searches import SEARCHES, lies_on, same_place
from trailtext.tools.watches import END_WATCH, LIST_WATCHES, SET_WATCH, Ended, Watches, WatchSet
from trailtext.tools.ways_out import WAYS_OUT, WaysOut
from trailtext.wording import check_ins, watches
from trailtext.wording.ahead import ahead_facts, obstacle_facts
from trailtext.wording.comparison import comparison_facts
from trailtext.wording.conditions import air_facts, avalanche_facts
from trailtext.wording.fact import Fact, Need
from trailtext.wording.failures import failure_facts, missing_data
from trailtext.wording.gaps import gap_facts, has_no_fire_lists, uncovered_facts
from trailtext.wording.growth import with_growth
from trailtext.wording.hazards import Search
from trailtext.wording.maps import map_facts
from trailtext.wording.one_fire import one_fire_facts
from trailtext.wording.places import (
    distance_facts,
    nearest_facts,
    position_fact,
    town_facts,
)
from trailtext.wording.sun_and_ground import elevation_fact, sun_facts
from trailtext.wording.unchecked import table_facts
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.ways_out import WaysOutWording
from trailtext.wording.weather import downwind_facts, weather_facts

# The questions that each tool's result answers. The first is taken if a plan names none.
ANSWERS: dict[str, Sequence[Asked]] = {
    **dict.fromkeys(SEARCHES, sorted(ABOUT_HAZARDS, key=[*Asked].index)),
    conditions.GET_WEATHER.name: (Asked.WEATHER, Asked.WARNINGS),
    conditions.GET_AIR_QUALITY.name: (Asked.AIR,),
    conditions.GET_AVALANCHE.name: (Asked.AVALANCHE,),
    places.LOCATE.name: (Asked.POSITION, Asked.DISTANCE),
    TRAIL_AHEAD.name: tuple(map(Asked, LANDMARK_KINDS)),
    places.NEAREST_PLACES.name: (Asked.NEAREST, Asked.POSITION),
    WAYS_OUT.name: (Asked.WAY_OUT,),
}


def questions_of(step: Step) -> Sequence[Asked]:
    """Those that it answers, which for two tools depends on the arguments."""
    match step.given:
        case Locating(add=str(added)):
            return (Asked(added),)
        case Looking(kind=str(kind)) if kind in LANDMARK_KINDS:
            return (Asked(kind),)
        case Looking(kind=kind, to=to, miles=miles) if (
            kind or to or miles or isinstance(step.place, Stretch)
        ):
            return Asked.CLIMB, Asked.DISTANCE
    return ANSWERS.get(step.name, ())


class Finding(NamedTuple):
    step: Step
    id: str = ""  # starts the ids of its facts
    answers: bool = False  # or else only what must be told of it is
    is_inner: bool = False  # a call that another call made


@dataclass(frozen=True)
class Findings:
    each: Sequence[Finding]
    plan: Plan
    hiker: Hiker
    voice: Voice
    hikers_words: str = ""  # all that may be quoted back
    towns: Mapping[str, NearPlace] = field(default_factory=dict)  # the nearest, by location
    sure_days: Sequence[Day] = ()  # those that the rules read in the text

    def facts(self) -> list[Fact]:
        """The answers, in the order of the plan's questions, and then the rest."""
        facts = [*self._one_fire, *self._comparison(), *self._distances()]
        for finding in sorted(self.each, key=self._order):
            facts += self.facts_of(finding)
        facts = with_growth(facts, self.searches, self.plan)
        return [*facts, *self._downwind(), *self._endings()]

    def facts_of(self, finding: Finding) -> list[Fact]:
        if finding.step.name == CHECK_IN.name:
            return check_ins.tool_facts(finding.step, self.voice) if finding.answers else []
        facts = self._worded(finding)
        is_one_of_several = self._asked(finding) - {Asked.WARNINGS} and ABOUT_HAZARDS & {
            *self.plan.asked
        }
        if is_one_of_several and isinstance(finding.step.result, AirQuality | Avalanche | Weather):
            # A far fire that does not fit is counted, but nothing would show that this is missing.
            answer = next((fact for fact in facts if fact.need is Need.ANSWER), None)
            facts = [one.raised() if one is answer else one for one in facts]
        return [
            replace(fact, id=finding.id + fact.id if finding.id and fact.id else "")
            for fact in facts
        ]

    def map_only(self) -> list[Fact]:
        """For a reply that has a picture and nothing else to say."""
        if not any(one.step.outcome.picture for one in self.each):
            return []
        drawn = (one.step for one in self.each if one.step.name in LAYER_TYPES and one.step.place)
        place = next((self._view(step).name for step in drawn), None)
        return [
            Fact(
                self.voice.say("Map of {place}." if place else "The picture follows.", place=place)
            )
        ]

    @cached_property
    def searches(self) -> list[Search]:
        return [self._search(one) for one in self.each if isinstance(one.step.result, Hazards)]

    @cached_property
    def _forecasts(self) -> list[tuple[Weather, Viewpoint]]:
        """Those whose warnings share a sentence, when several places are asked about."""
        each = [
            (found, self._view(one.step))
            for one in self.each
            if isinstance(found := one.step.result, Weather)
        ]
        return each if sum(not view.is_reader for _, view in each) > 1 else []

    def _asked(self, finding: Finding) -> set[Asked]:
        return {*self.plan.asked} & {*questions_of(finding.step)} if finding.answers else set()

    def _order(self, finding: Finding) -> tuple[int, int]:
        name = finding.step.name
        if name not in ANSWERS:
            return -1 if name in (RUN_CODE.name, SET_WATCH.name, CHECK_IN.name) else len(Asked), 0
        asked, found = self._asked(finding), finding.step.result
        if finding.answers and isinstance(found, Failure) and found.is_about_the_place:
            return -1, 0  # our question is what they are waiting for
        if name == WAYS_OUT.name and asked:
            return -1, 1  # before what bars it
        if isinstance(found, Hazards) and not self._search(finding).asked:
            asked = set()  # the spot that a stretch is walked from
        by_question = min(map([*Asked].index, asked), default=len(Asked) + 1)
        return by_question, [*ANSWERS].index(name)

    def _view(self, step: Step) -> Viewpoint:
        assert step.place, f"{step.name} gives the place that it is about"
        return Viewpoint.of(step.place, self.hiker, self.voice)

    def _worded(self, finding: Finding) -> list[Fact]:
        step, asked = finding.step, self._asked(finding)
        match found := step.result:
            case _ if step.name == GENERATE_MAP.name:
                return self._map(step) if finding.answers else []
            case Failure():
                return self._failed(finding, found)
            case Hazards():
                return self._hazards(finding)
            case WaysOut():
                wording = WaysOutWording(
                    found, self._view(step), Asked.OTHER_WAYS in self.plan.asked
                )
                return wording.facts() if asked else wording.warnings_only()
            case Weather():
                view, days, when = self._view(step), self.plan.days, self.plan.when
                return weather_facts(
                    found, view, asked, days, self._forecasts, self.sure_days, when
                )
            case AirQuality() | Avalanche() | Located() | NearPlaces() | Ahead():
                return [
                    replace(fact, is_asked=bool(asked)) for fact in self._looked_up(step, asked)
                ]
            case Ran(table=table) if table and finding.answers:
                return table_facts(table, self.voice)
            case WatchSet() if finding.answers:
                return watches.set_facts(found, self._view(step))
            case Watches() if finding.answers:
                return watches.listing_facts(found, self.voice)
        return []

    def _looked_up(self, step: Step, asked: set[Asked]) -> list[Fact]:
        found, view, given = step.result, self._view(step), step.given
        if isinstance(found, AirQuality):
            facts = air_facts(found, view, self.plan.days)
        elif isinstance(found, Avalanche):
            facts = avalanche_facts(found, view)
        elif isinstance(found, Ahead):
            assert isinstance(given, Looking)
            return ahead_facts(found, given, view) if asked else obstacle_facts(found, self.voice)
        elif isinstance(found, Located) and found.sun:
            facts = sun_facts(found, view, self.plan.days)
        elif isinstance(found, Located) and found.elevation_feet is not None:
            facts = [elevation_fact(found, view)]
        elif isinstance(found, Located):
            facts = [] if asked == {Asked.DISTANCE} else [position_fact(found, view)]
        else:
            assert isinstance(found, NearPlaces)
            assert isinstance(given, PlaceSearch)
            if asked == {Asked.POSITION}:
                return [
                    replace(one, need=Need.WANTED)
                    for one in nearest_facts(found, given.kind, view, 1)
                ]
            facts = nearest_facts(found, given.kind, view)
        return facts

    def _search(self, finding: Finding) -> Search:
        step = finding.step
        assert isinstance(step.result, Hazards)
        search = Search(
            step.result,
            self._view(step),
            self._asked(finding),
            towns=self.towns,
            asks_of_evacuations=Remark.NO_EVACUATION_DATA in self.plan.remarks,
        )
        if start := self._start_of(finding):
            return replace(search, start=self._search(start._replace(answers=False)))
        is_a_start = any(self._start_of(one) == finding for one in self.each)
        return replace(search, asked=()) if is_a_start and Asked.AHEAD in search.asked else search

    def _start_of(self, finding: Finding) -> Finding | None:
        """The spot that a stretch would be walked from: one asked about, or else the hiker's."""
        stretch = finding.step.place
        if not (
            isinstance(stretch, Stretch)
            and isinstance(finding.step.result, Hazards)
            and self._asked(finding)
        ):
            return None
        on_it = [
            one
            for one in self.each
            if isinstance(one.step.result, Hazards) and lies_on(one.step.place, stretch)
        ]
        is_ahead = Asked.AHEAD in self.plan.asked
        starts = [one for one in on_it if (is_ahead and one.answers) or self._view(one.step).is_you]
        return max(starts, key=lambda one: one.answers, default=None)

    def _hazards(self, finding: Finding) -> list[Fact]:
        search = self._search(finding)
        if search.view.place.given_by == "fire":  # how near other things are to a fire is no danger
            search = replace(
                search,
                found=search.found.model_copy(update={"fires": [], "hotspots": [], "closures": []}),
            )
        if search in self._compared:
            return []
        if self._one_fire or search.view.place.given_by == "fire":
            return [replace(fact, is_asked=False) for fact in replace(search, asked=()).facts()]
        return search.facts()

    @cached_property
    def _one_fire(self) -> list[Fact]:
        if not self.plan.fire:
            return []
        own = (
            one.step for one in self.each if one.step.place and one.step.place.given_by == "fire"
        )
        town = next((self.towns.get(step.location or "") for step in own), None)
        by_question = sorted(self.searches, key=lambda one: not one.asked)
        return one_fire_facts(self.plan.fire, by_question, town, self.plan.asked)

    @cached_property
    def _compared(self) -> list[Search]:
        compared = [one for one in self.searches if Asked.COMPARE in one.asked]
        return compared if len(compared) > 1 and not self._one_fire else []

    def _comparison(self) -> list[Fact]:
        if not self._compared:
            return []
        start_mile = next((one.view.mile for one in self.searches if one.view.is_reader), None)
        gaps = [gap for one in self._compared for gap in one.found.gaps]
        abroad = uncovered_facts(gaps, "", self.voice) if has_no_fire_lists(gaps) else []
        return [
            *comparison_facts(self._compared, start_mile),
            *gap_facts(gaps, self.voice),
            *abroad,
        ]

    def _distances(self) -> list[Fact]:
        """A walk that was measured with its climb has facts of its own."""
        located = [one.step for one in self.each if Asked.DISTANCE in self._asked(one)]
        views = [self._view(step) for step in located if isinstance(step.result, Located)]
        return distance_facts(views) if views and len(views) == len(located) else []

    def _downwind(self) -> Iterator[Fact]:
        """Of a fire that the reply tells of, or has told of."""
        for search in self.searches:
            is_answer = search.asked or any(
                one.start and one.start.view == search.view for one in self.searches
            )
            is_told = (is_answer and {*search.asked} != {Asked.CLOSURES}) or any(
                one.is_urgent for one in search.ranked
            )
            may_be_there = search.view.is_you or search.view.place.given_by == "position"
            is_asked = {Asked.FIRES, Asked.WEATHER} == {*self.plan.asked} and search.is_near_fire
            need = Need.ANSWER if is_answer and (may_be_there or is_asked) else Need.SPARE
            for step, *_ in self.each if is_told and isinstance(search.view.place, Spot) else ():
                if isinstance(step.result, Weather) and same_place(step.place, search.view.place):
                    yield from downwind_facts(search, step.result, need, is_asked=is_asked)

    def _map(self, drawing: Step) -> list[Fact]:
        steps = [one.step for one in self.each]
        before = steps[: steps.index(drawing)]
        earlier = [
            at
            for at, one in enumerate(before, 1)
            if one.name == drawing.name and one.outcome.picture
        ]
        queued = [one for one in before[max(earlier, default=0) :] if one.name in LAYER_TYPES]
        unplaced = [
            one
            for one in (*queued, drawing)
            if isinstance(one.result, Failure) and one.result.is_about_the_place
        ]
        for step in unplaced[:1] if not drawing.outcome.picture else ():
            if isinstance(step.result, Failure) and step.location:
                return failure_facts(step, step.result, None, self.voice, self.hikers_words)
        return map_facts(drawing, queued, self.voice)

    def _failed(self, finding: Finding, failure: Failure) -> list[Fact]:
        step, say = finding.step, self.voice.say
        view = self._view(step) if step.place else None
        facts = failure_facts(step, failure, view, self.voice, self.hikers_words)
        if step.name == SET_WATCH.name:
            reasons = facts if failure.phrase or failure.status != "invalid" else []
            return [Fact(say(watches.NOT_SET), Need.REQUIRED), *reasons]
        if step.name in (LIST_WATCHES.name, END_WATCH.name):
            return [Fact(say(watches.UNREACHED), Need.REQUIRED)]
        if step.name in (RUN_CODE.name, VIEW_MAP.name):
            return (
                [Fact(say("I could not look that up. Try again later."))] if finding.answers else []
            )
        if step.name == WAYS_OUT.name and self._asked(finding):
            return [*facts, *self._towns_instead(step)]
        is_unplaced = failure.is_about_the_place or step.name == places.LOCATE.name
        if self._asked(finding) or (
            finding.answers and is_unplaced and step.name not in LAYER_TYPES
        ):
            return facts
        if step.name in SEARCHES and failure.status == "unavailable":
            return [replace(fact, is_asked=False) for fact in facts]
        alerts = [gap for gap in missing_data(step, failure) if gap.provides is DataKind.ALERTS]
        return [replace(fact, is_asked=False) for fact in gap_facts(alerts, self.voice)]

    def _towns_instead(self, unmapped: Step) -> Iterator[Fact]:
        around = (one for one in self.searches if same_place(one.view.place, unmapped.place))
        hazards = [each.hazard for one in around for each in one.ranked]
        for step, _, answers, _ in self.each:
            is_for_it = not answers and step.location == unmapped.location
            if is_for_it and isinstance(step.result, NearPlaces):
                yield from town_facts(step.result, hazards, self._view(step))

    def _endings(self) -> list[Fact]:
        endings = [one.step.result for one in self.each if isinstance(one.step.result, Ended)]
        return list(watches.ended_facts(endings, self.voice)) if endings else []
