"""Sets a watch: resolves its place and times, takes its baseline, and words its terms."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from itertools import count
from zoneinfo import ZoneInfo

from trailtext.conditions.forecast_spot import forecast_spot
from trailtext.conditions.weather import forecast_region
from trailtext.domain.extent import Point
from trailtext.domain.place import Spot, Stretch, is_on_own_route
from trailtext.errors import Invalid
from trailtext.geo.time_zones import time_zone_at
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.locate.own_route import OwnRoute
from trailtext.sources.sources import Sources
from trailtext.state.routes import RouteStore
from trailtext.state.watches import (
    Fires,
    Forecast,
    Pending,
    Progress,
    Schedule,
    Task,
    Told,
    Walking,
    Watch,
    WatchedCode,
    WatchedPlace,
    WatchStore,
)
from trailtext.tools.call import Context, Outcome, Step
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import HAZARDS_NEAR, Hazards
from trailtext.tools.searches import AHEAD_MILES
from trailtext.tools.watches import (
    DEFAULT_RADIUS_MILES,
    MAX_WATCHES,
    NewWatch,
    WatchScope,
    WatchSet,
)
from trailtext.watches.baseline import Inherited
from trailtext.watches.cautions import Cautions
from trailtext.watches.fires import uncovered
from trailtext.watches.first_looks import Baseline, at_closures, at_fires, at_storms
from trailtext.watches.footing import Footing
from trailtext.watches.misfits import refuse_misfits
from trailtext.watches.places import Places, point_in
from trailtext.watches.terms import Term, term_of
from trailtext.watches.times import next_due, read_time
from trailtext.wording import notes
from trailtext.wording.customs import voice_for
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.watches import set_facts, summary, warnings_key

REPORT_TIME = time(6)
LAST_CHECK = timedelta(minutes=30)  # that a report needs between its time and the watch's end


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
        refuse_misfits(self.wish, self.context, voice_for(self.context.hiker, [], self._now))
        ends_at, (task, baseline) = self._term.ends_at, self._task()
        others, replaced = self._others, self._replaced(task)
        if not replaced and len(others) >= MAX_WATCHES:
            raise Invalid(notes.TOO_MANY_WATCHES(count=MAX_WATCHES))
        scope = self._scope(task, baseline)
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
            progress=Progress(
                told=baseline.told, orders=[*baseline.orders], due_at=self._first_due(task)
            ),
            pending=Pending(attempt_id=self.context.attempt_id, owed=owed),
            replaces=[
                key for one in replaced for key in (one.replaces if one.pending else [one.id])
            ],
            location=self.wish.location if is_on_own_route(self._area.name) else None,
            route_line_id=self._route_line_id,
            walking=self._walking(),
            wanted_until=self._term.renews_until,
        )
        self._store(Cautions(watch, self._voice).as_confirmed(), replaced)
        return self._confirmation(number, scope, baseline)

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
        """One that moves takes the place of a fixed one where it starts, but not the reverse."""

        def is_replaced(one: Watch) -> bool:
            if not one.walking:
                return _same_subject(one.task, task)
            moves_with = "ahead" if one.walking.ahead_miles else "me"
            return (one.task.kind, moves_with) == (task.kind, self.wish.moves_with)

        return [*filter(is_replaced, self._others)]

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

    def _confirmation(self, number: int, scope: WatchScope, baseline: Baseline) -> Outcome:
        """The search behind the baseline is a step of its own, and is worded as any other is."""
        found, place = baseline.hazards, self._area.place
        result = WatchSet(
            status="ok",
            number=number,
            terms="",
            scope=scope,
            is_pooled=self.context.pooled,
            end_asked_for=self._term.end_asked_for,
            renews_until=self._term.renews_until,
            storms_now=baseline.storms,
            closures_now=list(baseline.closures),
            red_flags=list(baseline.red_flags),
            gaps=list(baseline.gaps),
            burning_now=found if isinstance(found, Hazards) else None,
            message=found.message if isinstance(found, Failure) else None,
        )
        facts = set_facts(result, Viewpoint(place, self._voice))
        terms = " ".join(line for fact in facts for line in (fact.text, *fact.caveats))
        arguments = {
            "location": place.name
            if isinstance(place, Stretch) and self.wish.moves_with
            else self.wish.location
        }
        steps = [Step(HAZARDS_NEAR.name, arguments, Outcome.of(found, place))] if found else []
        return Outcome.of(result.model_copy(update={"terms": terms}), place, inner_steps=steps)

    @cached_property
    def _term(self) -> Term:
        is_renewable = self.context.hiker.position is not None  # or no text could be told theirs
        return term_of(self.wish, self.context, self._zone, self._now, is_renewable=is_renewable)

    def _task(self) -> tuple[Task, Baseline]:
        match self.wish.kind:
            case "fires":
                return at_fires(
                    self._around,
                    self.sources,
                    self._kept,
                    self._inherited(self._around),
                    self.context.max_rows,
                )
            case "storms":
                return at_storms(self._area, self.sources, self._kept)
            case "closure":
                return at_closures(self._around, self.sources, self._kept)
        return self._report(), Baseline()

    def _kept(self) -> WatchedPlace:
        return self.places.keep(self._area, self.context.conversation_id, self.id)

    def _walking(self) -> Walking | None:
        if not self.wish.moves_with:
            return None
        return Walking(
            hiker_id=self.context.conversation_id,
            ahead_miles=self._ahead_miles,
            hiker=self.context.hiker,
            spot=self._footing[1],
            uncovered=uncovered(self._around) if self.wish.kind == "fires" else [],
        )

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
        return Forecast(place=self._kept(), schedule=schedule)

    def _first_due(self, task: Task) -> datetime | None:
        if not isinstance(task, Forecast | WatchedCode):
            return None
        due_at = next_due(task.schedule, self._now)
        if due_at + LAST_CHECK > (self._term.renews_until or self._term.ends_at):
            raise Invalid(notes.ENDS_BEFORE_A_REPORT)
        return due_at

    def _scope(self, task: Task, baseline: Baseline) -> WatchScope:
        schedule = task.schedule if isinstance(task, Forecast | WatchedCode) else None
        return WatchScope(
            kind=task.kind,
            place=self._area.name,
            moves_with=self.wish.moves_with,
            ahead_miles=self._ahead_miles,
            closures=[one.name for one in baseline.orders] or None,
            radius_miles=task.radius_miles if isinstance(task, Fires) else None,
            every=schedule.every if schedule else None,
            at=schedule.at if schedule else None,
            ends_at=self._term.ends_at,
            time_zone=self._zone.key,
        )

    @cached_property
    def _others(self) -> list[Watch]:
        return self.store.seen_by(self.context)

    @cached_property
    def _route_line_id(self) -> str:
        return self._routes.line_id() or ""

    @property
    def _routes(self) -> RouteStore:
        return RouteStore(self.store.table, self.places.bucket, self.context.conversation_id)

    @property
    def _ahead_miles(self) -> float | None:
        return (self.wish.ahead_miles or AHEAD_MILES) if self.wish.moves_with == "ahead" else None

    @cached_property
    def _footing(self) -> tuple[Area, Spot]:
        footing = Footing(self.context.hiker, self.sources, OwnRoute(self._routes))
        return footing.areas(self._ahead_miles)

    @cached_property
    def _around(self) -> Surroundings:
        return Surroundings(self._area, self.wish.radius_miles or DEFAULT_RADIUS_MILES)

    @cached_property
    def _area(self) -> Area:
        is_of_the_sky = self.wish.kind in ("weather", "storms")
        if not self.wish.moves_with:
            area = self.resolve(self.wish.location)
            return forecast_at(area) if is_of_the_sky else area
        if is_of_the_sky:
            forecast_region(self._footing[1].point)  # or it is not covered
        return self._footing[0]

    @cached_property
    def _zone(self) -> ZoneInfo:
        return time_zone_at(point_in(self._area))

    @property
    def _voice(self) -> Voice:
        return voice_for(self.context.hiker, [self._area.bounds.center], self._now)

    @property
    def _now(self) -> datetime:
        return self.sources.upstream.now.astimezone(UTC)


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
