"""How things stand as a watch begins. Its place is kept only once the watch can be set."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from trailtext.domain.gaps import HAZARD_DATA, DataKind, Gap
from trailtext.domain.hazards import Closure
from trailtext.errors import Invalid
from trailtext.hazards.search import abroad, report
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.sources.sources import Sources
from trailtext.state.watches import (
    Closures,
    Fires,
    Order,
    Storms,
    Told,
    WatchedPlace,
)
from trailtext.tools.conditions import Alert, Weather
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.watches.baseline import Inherited, news_by_name, owed_changes
from trailtext.watches.changes import Comparison, compare
from trailtext.watches.feeds import WATCHED, FeedsNow
from trailtext.watches.fires import fires_around, red_flag_alerts, survey_of
from trailtext.watches.orders import orders_to_await
from trailtext.watches.storms import look_for_storms
from trailtext.wording import notes
from trailtext.wording.storms import PERIODS_WATCHED, storm_facts
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

MAX_HAZARDS = 500  # more would not fit in the watch's item

Keep = Callable[[], WatchedPlace]


@dataclass(frozen=True)
class Baseline:
    told: Told = field(default_factory=Told)  # even if the reply names none of it
    owed: Mapping[str, Told] = field(default_factory=dict)  # the rest, by name
    warned: Told = field(default_factory=Told)  # once the reply has given `red_flags`
    hazards: Hazards | Failure | None = None
    red_flags: Sequence[Alert] = ()
    gaps: Sequence[Gap] = ()  # of the warnings, or of the forecast
    storms: Weather | None = None
    orders: Sequence[Order] = ()
    closures: Sequence[Closure] = ()


def at_fires(
    around: Surroundings, sources: Sources, keep: Keep, inherited: Inherited, max_rows: int
) -> tuple[Fires, Baseline]:
    feeds_now, before, found = first_look(around, sources, inherited)
    task, now = fires_around(around, keep()), feeds_now.now
    hazards = report(
        feeds_now.readings.only(around.feeds(*HAZARD_DATA)),
        around,
        max_rows,
        with_bearings=survey_of(around).with_bearings,
    )
    flags = red_flag_alerts(found.red_flags, task.place.point, now)
    is_blind = not flags and DataKind.RED_FLAGS in feeds_now.down_for(task)
    gaps = [Gap(provides=DataKind.RED_FLAGS, state="unavailable")] if is_blind else []
    owed = owed_changes(found, inherited, now, is_region=task.place.kind == "region")
    told = found.told_without(owed, before).model_copy(update={"red_flags": {}})
    warned = Told(red_flags=found.told.red_flags)
    return task, Baseline(told, news_by_name(found, owed), warned, hazards, flags, gaps)


def at_storms(area: Area, sources: Sources, keep: Keep) -> tuple[Storms, Baseline]:
    found, gaps = look_for_storms(sources, area)
    if found:
        found = found.model_copy(update={"periods": found.periods[:PERIODS_WATCHED]})
    facts = storm_facts(found, Viewpoint(area.place, Voice(sources.upstream.now))) if found else []
    owed = {name: Told(storms=[name]) for fact in facts for name in fact.names}
    return Storms(place=keep()), Baseline(owed=owed, gaps=gaps, storms=found)


def at_closures(around: Surroundings, sources: Sources, keep: Keep) -> tuple[Closures, Baseline]:
    orders, closures, others = orders_to_await(around, sources)
    feeds = [feed.key for feed in around.feeds(DataKind.CLOSURES)]
    task = Closures(place=keep(), radius_miles=around.radius_miles, feeds=feeds, others=others)
    return task, Baseline(orders=orders, closures=closures)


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
