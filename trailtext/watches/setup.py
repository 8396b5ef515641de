"""Sets a watch: resolves its place and times, takes its baseline, and words its terms."""

import ast
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from itertools import count
from zoneinfo import ZoneInfo

from trailtext.conditions.forecast_spot import forecast_spot
from trailtext.domain.gaps import HAZARD_DATA, DataKind, Gap
from trailtext.domain.place import is_on_own_route
from trailtext.errors import Invalid, NotCovered
from trailtext.geo.states import in_united_states
from trailtext.geo.time_zones import time_zone_at
from trailtext.hazards.search import abroad, report
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.sources.sources import Sources
from trailtext.state.routes import RouteStore
from trailtext.state.watches import (
    Fires,
    Forecast,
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
from trailtext.watches.changes import Comparison, compare
from trailtext.watches.feeds import WATCHED, FeedsNow
from trailtext.watches.fires import red_flag_alerts, survey_of
from trailtext.watches.places import Places, point_in
from trailtext.watches.times import next_due, read_end, read_time
from trailtext.wording import notes
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.watches import END_OF_DAY, set_facts, summary

USUAL_DAYS = 7
LONGEST = timedelta(days=30)
LONGEST_POOLED = timedelta(hours=24)
REPORT_TIME = time(6)
MAX_HAZARDS = 500  # more would not fit in the watch's item
LAST_CHECK = timedelta(minutes=30)  # that a report needs between its time and the watch's end

Task = Fires | Forecast | WatchedCode


@dataclass(frozen=True)
class Baseline:
    """What is burning as a fire watch begins, which is not news later."""

    told: Told = field(default_factory=Told)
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
        routes = RouteStore(self.store.table, self.places.bucket, self.context.conversation_id)
        route_line_id = routes.line_id() or ""
        ends_at, end_asked_for = self._end()
        task, baseline = (
            self._fires() if self.wish.kind == "fires" else (self._report(), Baseline())
        )
        others = self.store.of(self.context.conversation_id)
        replaced = [one for one in others if _same_subject(one.task, task)]
        if not replaced and len(others) >= MAX_WATCHES:
            raise Invalid(notes.TOO_MANY_WATCHES(count=MAX_WATCHES))
        scope = self._scope(task, ends_at)
        taken = {one.number for one in others}
        watch = Watch(
            conversation_id=self.context.conversation_id,
            id=self.id,
            number=replaced[0].number if replaced else next(n for n in count(1) if n not in taken),
            summary=summary(scope, self._voice),
            scope=scope,
            task=task,
            set_at=self._now,
            ends_at=ends_at,
            pooled=self.context.pooled,
            metric=self._voice.metric,
            progress=Progress(told=baseline.told, due_at=self._first_due(task, ends_at)),
            recipient=replaced[0].recipient if replaced else None,
            location=self.wish.location if is_on_own_route(self._area.name) else None,
            route_line_id=route_line_id,
        )
        self.store.add(watch)
        for one in replaced:
            self.store.end(one)
        return self._confirmation(watch.number, scope, end_asked_for, baseline)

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
        feeds_now, found = first_look(around, self.sources)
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
        return task, Baseline(found.told, hazards, flags, gaps)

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
    def _area(self) -> Area:
        area = self.resolve(self.wish.location)
        return forecast_at(area) if self.wish.kind == "weather" else area

    @cached_property
    def _zone(self) -> ZoneInfo:
        return time_zone_at(point_in(self._area))

    @property
    def _voice(self) -> Voice:
        return Voice(self._now, metric=self.context.hiker.units == "metric")

    @property
    def _now(self) -> datetime:
        return self.sources.upstream.now.astimezone(UTC)


def first_look(around: Surroundings, sources: Sources) -> tuple[FeedsNow, Comparison]:
    """All that a fire watch would find there now. Raises if the place cannot be watched."""
    if not around.feeds(*HAZARD_DATA):
        raise abroad(around)
    feeds_now = FeedsNow.read(sources, {feed.key for feed in around.feeds(*WATCHED)})
    found = Comparison([], [], Told())
    if nearby := feeds_now.near(around.reach):
        survey = survey_of(around, feeds_now.readings.match)
        found = compare(Told(), nearby, survey, feeds_now.now)
    if len(found.changes) > MAX_HAZARDS:
        raise Invalid(notes.TOO_LARGE_TO_WATCH(place=around.area.name))
    return feeds_now, found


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
    if not in_united_states(point_in(spot)):
        raise NotCovered(notes.NO_FORECAST_ABROAD)
    return replace(spot, trail=None, mile=None)


def _same_subject(one: Task, other: Task) -> bool:
    """Such a watch is replaced, which also makes a repeated call harmless."""
    if isinstance(one, WatchedCode) or isinstance(other, WatchedCode):
        return (
            isinstance(one, WatchedCode)
            and isinstance(other, WatchedCode)
            and one.code == other.code
        )
    is_there = one.place.point == other.place.point or is_on_own_route(one.place.name)
    return (one.kind, one.place.name) == (other.kind, other.place.name) and is_there
