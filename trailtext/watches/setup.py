"""Sets a watch: resolves its place and times, takes its baseline, and words its terms."""

import ast
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from itertools import count
from zoneinfo import ZoneInfo

from trailtext.conditions.forecast_spot import forecast_spot
from trailtext.conditions.weather import forecast_region
from trailtext.domain.extent import Point
from trailtext.domain.gaps import HAZARD_DATA, DataKind, Gap
from trailtext.domain.place import is_on_own_route
from trailtext.errors import Invalid
from trailtext.geo.time_zones import time_zone_at
from trailtext.hazards.search import abroad, report
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.sources.sources import Sources
from trailtext.state.routes import RouteStore
from trailtext.state.watches import (
    Fires,
    Forecast,
    Pending,
    Progress,
    Schedule,
    Told,
    Watch,
    WatchedCode,
    WatchedPlace,
    WatchStore,
)
from trailtext.tools.call import Context, Outcome, Step
from trailtext.tools.conditions import Alert
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import HAZARDS_NEAR, Hazards
from trailtext.tools.watches import (
    DEFAULT_RADIUS_MILES,
    MAX_RADIUS_MILES,
    MAX_WATCHES,
    NewWatch,
    WatchScope,
    WatchSet,
)
from trailtext.watches.baseline import Inherited, news_by_name, owed_changes
from trailtext.watches.changes import Comparison, compare
from trailtext.watches.feeds import WATCHED, FeedsNow
from trailtext.watches.fires import red_flag_alerts, survey_of
from trailtext.watches.places import Places, point_in
from trailtext.watches.times import next_due, read_end, read_time
from trailtext.wording import notes
from trailtext.wording.customs import voice_for
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.watches import END_OF_DAY, set_facts, summary, warnings_key

USUAL_DAYS = 7
LONGEST = timedelta(days=30)
LONGEST_POOLED = timedelta(hours=24)
REPORT_TIME = time(6)
MAX_HAZARDS = 500  # more would not fit in the watch's item
LAST_CHECK = timedelta(minutes=30)  # that a report needs between its time and the watch's end

Task = Fires | Forecast | WatchedCode


@dataclass(frozen=True)
class Baseline:
    """What is burning as a fire watch begins."""

    told: Told = field(default_factory=Told)  # even if the reply names none of it
    owed: Mapping[str, Told] = field(default_factory=dict)  # the rest, by name
    warned: Told = field(default_factory=Told)  # once the reply has given `red_flags`
    hazards: Hazards | Failure | None = None
    red_flags: Sequence[Alert] = ()
    gaps: Sequence[Gap] = ()  # of the warnings


@dataclass(frozen=True)
class WatchSetup:
    wish: NewWatch
    context: Context
    resolve: Callable[[str], Area]
    sources: Sources
    places: Places
    store: WatchStore
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    def outcome(self) -> Outcome:
        self._refuse_misfits()
        ends_at, end_asked_for = self._end()
        task, baseline = (
            self._fires() if self.wish.kind == "fires" else (self._report(), Baseline())
        )
        others, replaced = self._others, self._replaced(task)
        if not replaced and len(others) >= MAX_WATCHES:
            raise Invalid(notes.TOO_MANY_WATCHES(count=MAX_WATCHES))
        scope = self._scope(task, ends_at)
        taken = {one.number for one in others}
        number = replaced[0].number if replaced else next(n for n in count(1) if n not in taken)
        owed = {**baseline.owed, warnings_key(number): baseline.warned}
        watch = Watch(
            conversation_id=self.context.conversation_id,
            id=self.id,
            number=number,
            summary=summary(scope, self._voice),
            scope=scope,
            task=task,
            set_at=self._now,
            ends_at=ends_at,
            pooled=self.context.pooled,
            metric=self._voice.metric,
            progress=Progress(told=baseline.told, due_at=self._first_due(task, ends_at)),
            pending=Pending(attempt_id=self.context.attempt_id, owed=owed),
            replaces=[
                key for one in replaced for key in (one.replaces if one.pending else [one.id])
            ],
            location=self.wish.location if is_on_own_route(self._area.name) else None,
            route_line_id=self._route_line_id,
        )
        self._store(watch, replaced)
        return self._confirmation(number, scope, end_asked_for, baseline)

    def _store(self, watch: Watch, replaced: Sequence[Watch]) -> None:
        """A reply confirms a watch by its number, so no other that is pending may have it."""
        for one in self.store.of(watch.conversation_id):
            if one.pending and one.number == watch.number:
                self.store.end(one)
        if not self.context.is_direct:
            self.store.add(watch)
            return
        assert watch.pending
        recipient = replaced[0].recipient if replaced else None
        watch = watch.having_told(watch.pending.owed.values())
        self.store.add(watch.model_copy(update={"pending": None, "recipient": recipient}))
        self.store.end_replaced(by=watch)

    def _replaced(self, task: Task) -> list[Watch]:
        return [one for one in self._others if _same_subject(one.task, task)]

    def _inherited(self, around: Surroundings) -> Inherited:
        """What was told of an earlier line of the route was measured from that line."""
        for one in self.store.of(self.context.conversation_id):
            task, is_moved = one.task, one.route_line_id != self._route_line_id
            if one.pending or not isinstance(task, Fires):
                continue
            if _is_at(task.place, around.area.name, point_in(around.area)):
                told = Told() if one.follows_route and is_moved else one.progress.told
                return Inherited(told, task.radius_miles)
        return Inherited()

    def _confirmation(
        self, number: int, scope: WatchScope, end_asked_for: datetime | None, baseline: Baseline
    ) -> Outcome:
        """The search behind the baseline is a step of its own, and is worded as any other is."""
        found, place = baseline.hazards, self._area.place
        result = WatchSet(
            status="ok",
            number=number,
            terms="",
            scope=scope,
            is_pooled=self.context.pooled,
            end_asked_for=end_asked_for,
            red_flags=list(baseline.red_flags),
            gaps=list(baseline.gaps),
            burning_now=found if isinstance(found, Hazards) else None,
            message=found.message if isinstance(found, Failure) else None,
        )
        facts = set_facts(result, Viewpoint(place, self._voice))
        terms = " ".join(line for fact in facts for line in (fact.text, *fact.caveats))
        arguments = {"location": self.wish.location}
        steps = [Step(HAZARDS_NEAR.name, arguments, Outcome.of(found, place))] if found else []
        return Outcome.of(result.model_copy(update={"terms": terms}), place, inner_steps=steps)

    def _refuse_misfits(self) -> None:
        wish = self.wish
        if (wish.kind == "code") != (wish.code is not None):
            raise Invalid('Give `code` with the kind "code", and with no other.')
        if wish.kind == "fires" and (wish.every or wish.at):
            raise Invalid("A fire watch texts on a change, not at a time. Leave out every and at.")
        if wish.kind == "weather" and wish.every == "hour":
            raise Invalid(notes.NOT_HOURLY)
        if (wish.radius_miles or 0) > MAX_RADIUS_MILES:
            most = self._voice.distance(MAX_RADIUS_MILES)
            raise Invalid(notes.WATCH_TOO_WIDE(distance=most))
        try:
            ast.parse(wish.code or "")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise Invalid(f"The code does not parse: {error}") from None

    def _end(self) -> tuple[datetime, datetime | None]:
        """And the end that was asked for, if that is later."""
        longest = min(LONGEST, timedelta(seconds=self.context.keep_for_s))
        if self.wish.until:
            asked = read_end(self.wish.until, self._zone, self._now)
        else:
            days = USUAL_DAYS if self.wish.every in (None, "hour", "day") else 4 * USUAL_DAYS
            last_day = self._now.astimezone(self._zone).date() + timedelta(days)
            asked = datetime.combine(last_day, END_OF_DAY, self._zone)
        end = min(asked, self._now + (LONGEST_POOLED if self.context.pooled else longest))
        is_denied = end < asked and (self.wish.until or not self.context.pooled)
        return end, asked if is_denied else None

    def _fires(self) -> tuple[Fires, Baseline]:
        around = Surroundings(self._area, self.wish.radius_miles or DEFAULT_RADIUS_MILES)
        inherited = self._inherited(around)
        feeds_now, before, found = first_look(around, self.sources, inherited)
        task = fires_around(
            around, self.places.keep(self._area, self.context.conversation_id, self.id)
        )
        hazards = report(
            feeds_now.readings.only(around.feeds(*HAZARD_DATA)),
            around,
            self.context.max_rows,
            with_bearings=survey_of(around).with_bearings,
        )
        flags = red_flag_alerts(found.red_flags, task.place.point, self._now)
        is_blind = not flags and DataKind.RED_FLAGS in feeds_now.down_for(task)
        gaps = [Gap(provides=DataKind.RED_FLAGS, state="unavailable")] if is_blind else []
        owed = owed_changes(found, inherited, self._now, is_region=task.place.kind == "region")
        told = found.told_without(owed, before).model_copy(update={"red_flags": {}})
        warned = Told(red_flags=found.told.red_flags)
        return task, Baseline(told, news_by_name(found, owed), warned, hazards, flags, gaps)

    def _report(self) -> Forecast | WatchedCode:
        wish, context = self.wish, self.context
        schedule = Schedule(
            every=wish.every or "day",
            at=read_time(wish.at) if wish.at else REPORT_TIME,
            time_zone=self._zone.key,
        )
        if wish.code is not None:
            return WatchedCode(
                code=wish.code,
                title=wish.title,
                schedule=schedule,
                hiker=context.hiker,
                keep_for_s=context.keep_for_s,
            )
        place = self.places.keep(self._area, context.conversation_id, self.id)
        return Forecast(place=place, schedule=schedule)

    def _first_due(self, task: Task, ends_at: datetime) -> datetime | None:
        if isinstance(task, Fires):
            return None
        due_at = next_due(task.schedule, self._now)
        if due_at + LAST_CHECK > ends_at:
            raise Invalid(notes.ENDS_BEFORE_A_REPORT)
        return due_at

    def _scope(self, task: Task, ends_at: datetime) -> WatchScope:
        schedule = None if isinstance(task, Fires) else task.schedule
        return WatchScope(
            kind=task.kind,
            place=self._area.name,
            radius_miles=task.radius_miles if isinstance(task, Fires) else None,
            every=schedule.every if schedule else None,
            at=schedule.at if schedule else None,
            ends_at=ends_at,
            time_zone=self._zone.key,
        )

    @cached_property
    def _others(self) -> list[Watch]:
        return self.store.seen_by(self.context)

    @cached_property
    def _route_line_id(self) -> str:
        routes = RouteStore(self.store.table, self.places.bucket, self.context.conversation_id)
        return routes.line_id() or ""

    @cached_property
    def _area(self) -> Area:
        area = self.resolve(self.wish.location)
        return forecast_at(area) if self.wish.kind == "weather" else area

    @cached_property
    def _zone(self) -> ZoneInfo:
        return time_zone_at(point_in(self._area))

    @property
    def _voice(self) -> Voice:
        return voice_for(self.context.hiker, [self._area.bounds.center], self._now)

    @property
    def _now(self) -> datetime:
        return self.sources.upstream.now.astimezone(UTC)


def first_look(
    around: Surroundings, sources: Sources, inherited: Inherited
) -> tuple[FeedsNow, Told, Comparison]:
    """What is told already, and what a fire watch would find now. Raises if it cannot be set."""
    if not around.feeds(*HAZARD_DATA):
        raise abroad(around)
    keys = {feed.key for feed in around.feeds(*WATCHED)}
    feeds_now = FeedsNow.read(sources, keys)
    before, found = Told(), Comparison([], [], Told())
    if nearby := feeds_now.near(around.reach, keys):
        # A confirmation gives every warning that is in force.
        before = inherited.still_listed(nearby).model_copy(update={"red_flags": {}})
        found = compare(before, nearby, survey_of(around, feeds_now.readings.match), feeds_now.now)
    if len(found.changes) > MAX_HAZARDS:
        raise Invalid(notes.TOO_LARGE_TO_WATCH(place=around.area.name))
    return feeds_now, before, found


def fires_around(around: Surroundings, place: WatchedPlace) -> Fires:
    return Fires(
        place=place,
        radius_miles=around.radius_miles,
        reach=around.reach,
        feeds=[feed.key for feed in around.feeds(*WATCHED)],
        states=sorted(around.states),
    )


def forecast_at(area: Area) -> Area:
    spot = forecast_spot(area)
    forecast_region(point_in(spot))  # or it is not covered
    return replace(spot, trail=None, mile=None)


def _same_subject(one: Task, other: Task) -> bool:
    """Such a watch is replaced, which also makes a repeated call harmless."""
    if isinstance(one, WatchedCode) or isinstance(other, WatchedCode):
        return (
            isinstance(one, WatchedCode)
            and isinstance(other, WatchedCode)
            and one.code == other.code
        )
    return one.kind == other.kind and _is_at(one.place, other.place.name, other.place.point)


def _is_at(place: WatchedPlace, name: str, point: Point) -> bool:
    return place.name == name and (place.point == point or is_on_own_route(name))
