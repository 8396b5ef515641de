"""The service's own calls. A brain may ask too narrowly, of the wrong place, or only for layers."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from math import ceil, floor

from trailtext.brains import along_the_way
from trailtext.brains.answering import findings_of
from trailtext.brains.decision import Decision
from trailtext.brains.rules.lookups import Lookups
from trailtext.domain.extent import Bounds
from trailtext.domain.hazards import Closure, Fire
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Place, Region, Spot, Stretch
from trailtext.domain.thresholds import CLOSE_MILES, DEFAULT_RADIUS_MILES
from trailtext.sources.served import trails_on
from trailtext.state.conversations import Mention
from trailtext.text.names import bare_fire_name, quoted
from trailtext.tools.ahead import TRAIL_AHEAD
from trailtext.tools.call import Call, Step, call_of
from trailtext.tools.code import Ran
from trailtext.tools.conditions import GET_AIR_QUALITY, GET_AVALANCHE, GET_WEATHER
from trailtext.tools.hazards import HAZARDS_ALONG_TRAIL, HAZARDS_NEAR, Hazards
from trailtext.tools.layers import FIRE_LAYERS, LAYER_TYPES, RETRIEVE_WAY_OUT_LAYER
from trailtext.tools.maps import MapRequest
from trailtext.tools.places import LOCATE, NEAREST_PLACES, NearPlace, NearPlaces
from trailtext.tools.reply import ABOUT_HAZARDS, Asked, Plan, Remark
from trailtext.tools.searches import AHEAD_MILES, SEARCHES, KnownPlace, same_place, search_ahead
from trailtext.tools.toolbox import Toolbox
from trailtext.tools.watches import WatchSet
from trailtext.tools.ways_out import WAYS_OUT
from trailtext.trails.directions import direction_of
from trailtext.wording import fixed
from trailtext.wording.failures import MAX_QUOTED_CHARACTERS
from trailtext.wording.findings import ANSWERS, Finding, Findings, questions_of
from trailtext.wording.hazard import is_called
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

POSITION_MATTERS_FOR = timedelta(hours=24)
MAX_PLACES = 8
PLACED_BY_A_TOWN = 5
BESIDE_DEGREES = 0.02  # about a mile
_LOOKUPS = (GET_WEATHER, GET_AIR_QUALITY, GET_AVALANCHE, LOCATE, NEAREST_PLACES, WAYS_OUT)


@dataclass
class OwnSearches:
    toolbox: Toolbox  # whose record these calls stay out of
    voice: Voice
    hikers_words: str
    radius_miles: float | None  # the hiker's own, if the text gave one
    mentioned: Sequence[str] = ()  # every spot in the text, asked about or not
    named: Sequence[Step] = ()  # the text's places, located
    implied: Sequence[Step] = ()  # those that it may mean without naming them
    _findings: list[Finding] = field(default_factory=list)
    _in_passing: list[Step] = field(default_factory=list)

    def findings(self, decision: Decision, record: Sequence[Step]) -> Findings:
        self._findings = findings_of(decision.steps, record, self._wanted_miles)
        plan = self._completed(decision.plan)
        answers = list(self._answers(plan))
        located = {step.location for step in (*self.named, *decision.steps)}
        others = [one for one in self.mentioned if one not in located]
        self._in_passing = Lookups(self.toolbox).steps(
            [call_of(LOCATE, location=one) for one in others]
        )
        self._run([*answers, *self._checks(answers)], answering=len(answers))
        plan = self._with_ways_out_instead(plan)
        further = [*self._ahead(plan), *self._one_fire(plan)]
        self._run(further, answering=len(further))
        self._run(list(self._towns_for_want_of_a_map()), answering=0)
        self._add_the_walk(plan)
        self._run(list(self._between(plan)), answering=0)
        self._add_trails_by_the_fire(plan)
        if plan.asked and not any(one.answers for one in self._findings):
            self._findings += [Finding(step, answers=True) for step in self._unplaced[:1]]
            remarks = plan.remarks if self._unplaced else [Remark.ASK_WHERE, *plan.remarks]
            plan = plan.model_copy(update={"remarks": remarks})
        hiker = self.toolbox.context.hiker
        return Findings(self._findings, plan, hiker, self.voice, self.hikers_words, self._towns())

    def unplaced(self, asides: Sequence[Mention]) -> list[Phrase]:
        """Or the hiker would take silence about such a place for good news."""
        lost = {step.location for step in self._in_passing if not step.place}
        names = (one.location[:MAX_QUOTED_CHARACTERS] for one in asides if one.location in lost)
        return [fixed.NOT_PLACED(name=name) for name in names]

    def _completed(self, plan: Plan) -> Plan:
        """What was asked, if the plan does not say, and a fire's name only if it is a real one."""
        steps = [one.step for one in self._findings]
        called = [
            questions_of(step)[0]
            for step in steps
            if step.name in ANSWERS and (step.place or step.name != LOCATE.name)
        ]
        is_new_map = not any(
            isinstance(step.given, MapRequest) and step.given.from_map for step in steps
        )
        called += [Asked.FIRES for step in steps if step.name in FIRE_LAYERS and is_new_map]
        if self._has_rows:
            called = []
        asked = plan.asked or [one for one in called if one is not Asked.POSITION] or called
        asked = [*asked, *self._called_to_be_told(asked)]
        if any(isinstance(step.result, WatchSet) and step.inner for step in steps):
            asked = [*asked, Asked.FIRES]
        is_real = plan.fire and (self._has_fire(plan.fire) or self._may_be_a_fire(plan.fire))
        fires = (
            step.place.name
            for step in steps
            if step.name in SEARCHES and _is_a_fire(step.place) and step.place
        )
        fire = plan.fire if is_real else next(fires, None)
        return plan.model_copy(
            update={"asked": asked or ([Asked.FIRES] if fire else []), "fire": fire}
        )

    def _called_to_be_told(self, asked: Collection[Asked]) -> Iterator[Asked]:
        """A plan that says "ahead" beside a call for the next water still means the water."""
        for step in self._about(*along_the_way.QUESTIONS) if not self._has_rows else ():
            if not {*questions_of(step)} & {*asked}:
                yield questions_of(step)[0]
        # A way is never drawn without its directions and warnings.
        is_called = self._answering(WAYS_OUT.name, RETRIEVE_WAY_OUT_LAYER.name)
        if Asked.WAY_OUT not in asked and (is_called or Asked.OTHER_WAYS in asked):
            yield Asked.WAY_OUT

    def _answers(self, plan: Plan) -> Iterator[Call]:
        """A call for each question that has none, or none about the place that the text names."""
        if self._has_rows:
            return
        if ABOUT_HAZARDS & {*plan.asked}:
            narrow = [
                one.step for one in self._findings if one.step.name in SEARCHES and not one.answers
            ]
            layers = [one.step for one in self._findings if one.step.name in FIRE_LAYERS]
            done = self._answering(*SEARCHES)
            again = KnownPlace.of(narrow or ([] if done else layers))[:MAX_PLACES]
            again = [one for one in again if not one.is_searched(self._wanted_miles, done)]
            places = [*(step.place for step in done), *(one.place for one in again)]
            missed = self._missed(places, ABOUT_HAZARDS.issuperset(plan.asked))
            yield from (one.search(self.radius_miles) for one in (*missed, *again))
        for question in (one for one in along_the_way.QUESTIONS if one in plan.asked):
            if not self._about(question) and (known := self._missed([], is_all_asked=True)):
                yield from along_the_way.calls(question, known, self._hiker(timedelta.max))
        is_walked = {Asked.DISTANCE} if self._about(Asked.CLIMB) else set()
        for tool in _LOOKUPS:
            if {*plan.asked} & {*ANSWERS[tool.name]} - is_walked:
                places = [step.place for step in self._answering(tool.name)]
                missed = self._missed(places, {*plan.asked} <= {*ANSWERS[tool.name]})
                yield from (
                    call_of(tool, location=one.words)
                    for one in missed
                    if isinstance(one.words, str)
                )

    def _missed(self, answered: Sequence[Place | None], is_all_asked: bool) -> list[KnownPlace]:
        """With other questions in the text, some of its places may belong to those."""
        named = KnownPlace.of(self.named)
        missed = [
            one
            for one in named
            # A call that found no place has its own question for the hiker.
            if not any(not place or _overlap(place.bounds, one.place.bounds) for place in answered)
        ]
        if named and is_all_asked:
            return missed[:MAX_PLACES]
        if answered:
            return named[:1] if missed == named else []
        called = KnownPlace.of(one.step for one in self._findings if one.answers)
        fallbacks = (
            [] if self._unplaced else [*KnownPlace.of(self.implied), *self._hiker(timedelta.max)]
        )
        return [*named, *called, *fallbacks][:1]

    def _checks(self, answers: Sequence[Call]) -> list[Call]:
        """For what must be told: at the hiker's position, and each place of the text or a call."""
        steps = [one.step for one in self._findings]
        inner = [one.step for one in self._findings if one.is_inner]
        if len(inner) > MAX_PLACES:  # code that surveys many places is about none of them
            inner = [step for step in inner if step.name in LAYER_TYPES]
        of_the_turn = [*(one.step for one in self._findings if not one.is_inner), *inner]
        places = self._hiker(POSITION_MATTERS_FOR)
        for one in KnownPlace.of([*self.named, *self._in_passing, *of_the_turn]):
            is_new = not any(same_place(one.place, other.place) for other in places)
            places += (
                [one]
                if is_new and not (isinstance(one.place, Region) or _is_a_fire(one.place))
                else []
            )
        least_miles = max(self._wanted_miles, CLOSE_MILES)
        radius_miles = self.radius_miles and least_miles
        calls = [
            one.search(radius_miles)
            for one in places[:MAX_PLACES]
            if not one.is_searched(least_miles, steps)
        ]
        forecast = [step.place for step in steps if step.name == GET_WEATHER.name]
        spots = [one for one in places if isinstance(one.place, Spot)][:MAX_PLACES]
        calls += [
            call_of(GET_WEATHER, location=one.words)
            for one in spots
            if not any(same_place(one.place, other) for other in forecast)
        ]
        made = [*answers, *(Call(name=step.name, arguments=step.arguments) for step in steps)]
        return [call for call in calls if call not in made]

    def _ahead(self, plan: Plan) -> Iterator[Call]:
        places = [step.place for step in self._answering(*SEARCHES)]
        if Asked.AHEAD not in plan.asked or any(isinstance(one, Stretch) for one in places):
            return
        for spot in places[:1]:
            if isinstance(spot, Spot) and spot.trail and spot.mile is not None:
                direction = Viewpoint.of(spot, self.toolbox.context.hiker, self.voice).direction
                yield search_ahead(spot.trail, spot.mile, direction, None)

    def _with_ways_out_instead(self, plan: Plan) -> Plan:
        refused = [
            one for one in self._answering(TRAIL_AHEAD.name) if along_the_way.wants_a_way_out(one)
        ]
        if not refused:
            return plan
        self._findings = [one for one in self._findings if one.step not in refused]
        if not self._answering(WAYS_OUT.name):
            self._run([call_of(WAYS_OUT, location=refused[0].location)], answering=1)
        return plan.model_copy(update={"asked": list(dict.fromkeys([*plan.asked, Asked.WAY_OUT]))})

    def _towns_for_want_of_a_map(self) -> Iterator[Call]:
        for step in self._answering(WAYS_OUT.name):
            if step.outcome.status == "not_covered":
                yield call_of(NEAREST_PLACES, location=step.location)

    def _add_the_walk(self, plan: Plan) -> None:
        """The climb and time between two ends. Where no trail joins them, the distance stands."""
        ends = self._about(Asked.DISTANCE) if Asked.DISTANCE in plan.asked else []
        steps = self.toolbox.run(list(along_the_way.walk_between(ends)))
        self._findings += [Finding(one, answers=True) for one in steps if not one.outcome.failed]

    def _between(self, plan: Plan) -> Iterator[Call]:
        """Someone who asks how far it is may be about to walk there."""
        walks = self._answering(TRAIL_AHEAD.name)
        ends = self._about(Asked.DISTANCE) if Asked.DISTANCE in plan.asked else []
        for trail, here, there in dict.fromkeys(along_the_way.spans(walks, ends)):
            if abs(there - here) >= 1:
                way = direction_of(trail, there - here)
                yield search_ahead(trail, here, way, min(abs(there - here), AHEAD_MILES))

    def _one_fire(self, plan: Plan) -> Iterator[Call]:
        if plan.fire and not self._has_fire(plan.fire):
            yield call_of(HAZARDS_NEAR, location=f"{bare_fire_name(plan.fire)} fire")

    def _add_trails_by_the_fire(self, plan: Plan) -> None:
        """A search around a fire knows no trail. Keep one that the fire or its closure crosses."""
        searches = [one.step for one in self._findings if isinstance(one.step.result, Hazards)]
        around = next((step for step in searches if _is_a_fire(step.place)), None)
        if not (plan.fire and around and around.place):
            return
        names = {one.name for one in _named_hazards(around) if one.distance_miles == 0}
        if any(_crossed_miles(step, names) for step in searches):
            return
        middle = around.place.bounds.center
        for trail in (one.name for one in trails_on() if one.may_pass(middle)):
            nearby = f"{trail} near {middle}"
            (step,) = self.toolbox.run([call_of(HAZARDS_ALONG_TRAIL, trail_name=nearby)])
            if miles := _crossed_miles(step, names):
                stretch = {
                    "from_mile": max(0, floor(min(miles)) - 1),
                    "to_mile": ceil(max(miles)) + 1,
                }
                self._run([call_of(HAZARDS_ALONG_TRAIL, trail_name=trail, **stretch)], answering=1)

    def _towns(self) -> dict[str, NearPlace]:
        """A hazard in a region, or a fire asked about by name, is placed by its nearest town."""
        locations: list[str | None] = []
        for step in self._answering(*SEARCHES):
            if _is_a_fire(step.place):
                locations.append(step.location)
            elif isinstance(found := step.result, Hazards):
                hazards = (*found.fires, *found.hotspots[:1], *found.closures[:1])
                locations += [one.position for one in hazards[:PLACED_BY_A_TOWN]]
        calls = [call_of(NEAREST_PLACES, location=one) for one in dict.fromkeys(locations) if one]
        return {
            step.location or "": step.result.places[0]
            for step in self.toolbox.run(calls)
            if isinstance(step.result, NearPlaces) and step.result.places
        }

    def _run(self, calls: Sequence[Call], answering: int) -> None:
        steps = self.toolbox.run(calls)
        self._findings[:0] = [Finding(step, answers=True) for step in steps[:answering]]
        self._findings += map(Finding, steps[answering:])

    def _answering(self, *names: str) -> list[Step]:
        return [one.step for one in self._findings if one.answers and one.step.name in names]

    def _about(self, *questions: Asked) -> list[Step]:
        answering = (one.step for one in self._findings if one.answers)
        return [step for step in answering if {*questions} & {*questions_of(step)}]

    def _has_fire(self, name: str) -> bool:
        searches = (one.step.result for one in self._findings)
        fires = (fire for one in searches if isinstance(one, Hazards) for fire in one.fires)
        return any(is_called(fire, name) for fire in fires)

    def _may_be_a_fire(self, name: str) -> bool:
        name = bare_fire_name(name)
        is_a_place = any(step.place and quoted(name, step.location or "") for step in self.named)
        return bool(quoted(name, self.hikers_words)) and not is_a_place

    @property
    def _has_rows(self) -> bool:
        """Code has made a table, which is the answer."""
        results = (one.step.result for one in self._findings)
        return any(isinstance(one, Ran) and one.has_rows for one in results)

    def _hiker(self, within: timedelta) -> list[KnownPlace]:
        hiker, now = self.toolbox.context.hiker, self.voice.now
        is_known = hiker.position and now - (hiker.positioned_at or now) <= within
        return [KnownPlace.at(hiker.position)] if hiker.position and is_known else []

    @property
    def _unplaced(self) -> list[Step]:
        """A place that the text names is never swapped for another."""
        return [step for step in self.named if not step.place]

    @property
    def _wanted_miles(self) -> float:
        return self.radius_miles or DEFAULT_RADIUS_MILES


def _named_hazards(step: Step) -> list[Fire | Closure]:
    found = step.result
    return [*found.fires, *found.closures] if isinstance(found, Hazards) else []


def _crossed_miles(step: Step, names: Collection[str]) -> list[float]:
    spans = (
        span for one in _named_hazards(step) if one.name in names for span in one.crossings or ()
    )
    return [mile for span in spans for mile in (span.from_mile, span.to_mile)]


def _is_a_fire(place: Place | None) -> bool:
    return place is not None and place.given_by == "fire"


def _overlap(one: Bounds, other: Bounds) -> bool:
    across = max(one.west, other.west) - min(one.east, other.east)
    return max(across, max(one.south, other.south) - min(one.north, other.north)) <= BESIDE_DEGREES
