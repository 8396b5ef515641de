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
from trailtext.domain.gaps import HAZARD_DATA
from trailtext.errors import Invalid, NotCovered
from trailtext.hazards.search import abroad, report
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.locate.regions import in_united_states, time_zone_at
from trailtext.sources import red_flags
from trailtext.sources.sources import Sources
from trailtext.state.watches import (
    Code,
    Fires,
    Forecast,
    Progress,
    Schedule,
    Told,
    Watch,
    WatchStore,
)
from trailtext.tools.call import Context, Outcome, Step
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import HAZARDS_NEAR, Hazards
from trailtext.tools.watches import (
    DEFAULT_RADIUS_MILES,
    MAX_RADIUS_MILES,
    MAX_WATCHES,
    NewWatch,
    WatchSet,
)
from trailtext.watches.changes import Comparison, compare
from trailtext.watches.feeds import WATCHED, FeedsNow
from trailtext.watches.fires import red_flag_lines, survey_of
from trailtext.watches.places import Places, point_in
from trailtext.watches.times import END_OF_DAY, end_text, next_due, read_end, read_time, time_text
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.voice import Voice

USUAL_DAYS = 7
LONGEST = timedelta(days=30)
LONGEST_POOLED = timedelta(hours=24)
REPORT_TIME = time(6)
MAX_HAZARDS = 500  # more would not fit in the watch's item
LAST_CHECK = timedelta(minutes=30)  # that a report needs between its time and the watch's end

Task = Fires | Forecast | Code


@dataclass(frozen=True)
class Baseline:
    """What is burning as a fire watch begins, which is not news later."""

    told: Told = field(default_factory=Told)
    hazards: Hazards | Failure | None = None
    lines: Sequence[str] = ()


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
        ends_at, limit = self._end()
        task, baseline = (
            self._fires() if self.wish.kind == "fires" else (self._report(), Baseline())
        )
        others = self.store.of(self.context.conversation_id)
        replaced = [one for one in others if _same_subject(one.task, task)]
        if not replaced and len(others) >= MAX_WATCHES:
            raise Invalid(
                f"You have {MAX_WATCHES} watches, the most allowed. Text WATCHES to see them, "
                "and UNWATCH with a number to make room."
            )
        taken = {one.number for one in others}
        watch = Watch(
            conversation_id=self.context.conversation_id,
            id=self.id,
            number=replaced[0].number if replaced else next(n for n in count(1) if n not in taken),
            summary=f"{self._subject(task)} {end_text(ends_at, self._zone)}",
            task=task,
            set_at=self._now,
            ends_at=ends_at,
            pooled=self.context.pooled,
            metric=self._voice.metric,
            progress=Progress(told=baseline.told, due_at=self._first_due(task, ends_at)),
            recipient=replaced[0].recipient if replaced else None,
        )
        self.store.add(watch)
        for one in replaced:
            self.store.end(one)
        return self._confirmation(watch, limit, baseline)

    def _confirmation(self, watch: Watch, limit: str, baseline: Baseline) -> Outcome:
        """The baseline is also a step of its own, so the fact check holds the reply to it."""
        terms = [
            *baseline.lines,
            f"Watch {watch.number} is on: {watch.summary}.",
            self._area.assumption,
            limit,
            "Delivery is not guaranteed.",
            f"Text UNWATCH {watch.number} to turn it off.",
        ]
        found = baseline.hazards
        result = WatchSet(
            status="ok",
            number=watch.number,
            terms=" ".join(filter(None, terms)),
            burning_now=found if isinstance(found, Hazards) else None,
            message=found.message if isinstance(found, Failure) else None,
        )
        steps = [
            Step(
                name=HAZARDS_NEAR.name,
                arguments={"location": self.wish.location},
                outcome=Outcome.of(one, self._area.place),
            )
            for one in filter(None, [found])
        ]
        return Outcome.of(result, self._area.place, inner_steps=steps)

    def _refuse_misfits(self) -> None:
        wish = self.wish
        if (wish.kind == "code") != (wish.code is not None):
            raise Invalid('Give `code` with the kind "code", and with no other.')
        if wish.kind == "fires" and (wish.every or wish.at):
            raise Invalid("A fire watch texts on a change, not at a time. Leave out every and at.")
        if wish.kind == "weather" and wish.every == "hour":
            raise Invalid("Weather reports are daily or weekly. Try: weather every day at 6am.")
        if (wish.radius_miles or 0) > MAX_RADIUS_MILES:
            most = self._voice.distance(MAX_RADIUS_MILES)
            raise Invalid(f"A watch reaches {most} at most. Give a smaller radius.")
        try:
            ast.parse(wish.code or "")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise Invalid(f"The code does not parse: {error}") from None

    def _end(self) -> tuple[datetime, str]:
        """And, if that is sooner than was asked or the number is pooled, a sentence to say so."""
        longest = min(LONGEST, timedelta(seconds=self.context.keep_for_s))
        if self.wish.until:
            asked = read_end(self.wish.until, self._zone, self._now)
        else:
            days = USUAL_DAYS if self.wish.every in (None, "hour", "day") else 4 * USUAL_DAYS
            last_day = self._now.astimezone(self._zone).date() + timedelta(days)
            asked = datetime.combine(last_day, END_OF_DAY, self._zone)
        if self.context.pooled:
            end = min(asked, self._now + LONGEST_POOLED)
            denied = (
                f", not {end_text(asked, self._zone)}" if self.wish.until and end < asked else ""
            )
            return end, f"On inReach a watch lasts 24h at most{denied}."
        if asked > self._now + longest:
            return self._now + longest, f"A watch lasts {longest.days} days at most."
        return asked, ""

    def _fires(self) -> tuple[Fires, Baseline]:
        around = Surroundings(self._area, self.wish.radius_miles or DEFAULT_RADIUS_MILES)
        if not (feeds := around.feeds(*HAZARD_DATA)):
            raise abroad(around)
        keys = [feed.key for feed in around.feeds(*WATCHED)]
        feeds_now, survey = FeedsNow.read(self.sources, set(keys)), survey_of(around)
        nearby = feeds_now.near(around.reach)
        found = compare(Told(), nearby, survey, self._now) if nearby else Comparison([], [], Told())
        if len(found.changes) > MAX_HAZARDS:
            raise Invalid(f"{self._area.name} is too large to watch. Give a smaller place.")
        task = Fires(
            place=self.places.keep(self._area, self.context.conversation_id, self.id),
            radius_miles=around.radius_miles,
            reach=around.reach,
            feeds=keys,
            states=sorted(around.states),
        )
        hazards = report(
            feeds_now.readings.only(feeds),
            around,
            self.context.max_rows,
            with_bearings=survey.with_bearings,
        )
        flags_down = [name for name in feeds_now.down_for(task) if name == red_flags.NAME]
        lines = red_flag_lines(found.red_flags, task.place, self._voice)
        return task, Baseline(found.told, hazards, lines or feed_gaps(flags_down, {}, self._voice))

    def _report(self) -> Forecast | Code:
        wish, context = self.wish, self.context
        schedule = Schedule(
            every=wish.every or "day",
            at=read_time(wish.at) if wish.at else REPORT_TIME,
            time_zone=self._zone.key,
        )
        if wish.code is not None:
            return Code(
                code=wish.code,
                title=wish.title,
                schedule=schedule,
                hiker=context.hiker,
                keep_for_s=context.keep_for_s,
            )
        if not in_united_states(point_in(self._area)):
            raise NotCovered("Forecasts cover US land only, not this place.")
        place = self.places.keep(self._area, context.conversation_id, self.id)
        return Forecast(place=place, schedule=schedule)

    def _first_due(self, task: Task, ends_at: datetime) -> datetime | None:
        if isinstance(task, Fires):
            return None
        due_at = next_due(task.schedule, self._now)
        if due_at + LAST_CHECK > ends_at:
            end = end_text(ends_at, self._zone)
            raise Invalid(f"It could run only {end}, which is before its first report.")
        return due_at

    def _subject(self, task: Task) -> str:
        if isinstance(task, Fires):
            return f"fires within {self._voice.distance(task.radius_miles)} of {task.place.name}"
        every, at = (
            task.schedule.every,
            f"{time_text(task.schedule.at)} {self._now.astimezone(self._zone):%Z}",
        )
        when = {"hour": "hourly", "day": f"daily at {at}"}.get(every, f"{every.title()}s at {at}")
        if isinstance(task, Forecast):
            return f"weather for {task.place.name} {when}"
        return f"custom check for {self._area.name} {when}"

    @cached_property
    def _area(self) -> Area:
        area = self.resolve(self.wish.location)
        if self.wish.kind != "weather":
            return area
        return replace(forecast_spot(area), trail=None, mile=None)

    @cached_property
    def _zone(self) -> ZoneInfo:
        return time_zone_at(point_in(self._area))

    @property
    def _voice(self) -> Voice:
        return Voice(self._now, metric=self.context.hiker.units == "metric")

    @property
    def _now(self) -> datetime:
        return self.sources.upstream.now.astimezone(UTC)


def _same_subject(one: Task, other: Task) -> bool:
    """Such a watch is replaced, which also makes a repeated call harmless."""
    if isinstance(one, Code) or isinstance(other, Code):
        return isinstance(one, Code) and isinstance(other, Code) and one.code == other.code
    same_place = (one.place.name, one.place.point) == (other.place.name, other.place.point)
    return one.kind == other.kind and same_place
