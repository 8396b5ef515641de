"""A watch that waits for closure orders to end. That is never news that a trail is open.

An order has ended only once a source that is sound has gone on lacking it for a while.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from trailtext.domain.gaps import HAZARD_DATA, DataKind
from trailtext.domain.hazards import Closure, Fire
from trailtext.domain.thresholds import URGENT_MILES
from trailtext.errors import Invalid, Unavailable
from trailtext.hazards.readings import Readings
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources import notices
from trailtext.sources.catalogue import providing
from trailtext.sources.sources import Sources
from trailtext.state.watches import Closures, Order, Progress, Told, Watch, WatchAlert
from trailtext.watches.changes import adjoin, box_of, compare
from trailtext.watches.feeds import FeedsNow
from trailtext.watches.fires import survey_of
from trailtext.watches.outages import Outages
from trailtext.watches.places import Places
from trailtext.wording import watches as words
from trailtext.wording.fact import Fact, Need
from trailtext.wording.fitting import Texts, fit
from trailtext.wording.gaps import gap_facts
from trailtext.wording.hazard import HazardWording
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

EVERY = timedelta(minutes=25)  # so every third run of the schedule
MISSING_FOR = timedelta(hours=1)  # an order that is being amended may leave its feed for a run
MAX_ORDERS = 5
STILL_THERE_TOLD = 2


class Awaited(NamedTuple):
    orders: list[Order]
    closures: list[Closure]  # the same, to be told
    others: list[str]  # the ids of the rest within the radius


def orders_to_await(around: Surroundings, sources: Sources) -> Awaited:
    """Those at the place itself, or else those within the radius. Raises if there are none."""
    readings = Readings.take(sources, around.feeds(DataKind.CLOSURES))
    miles_to = _orders_near(around, readings)
    chosen = [one for one, miles in miles_to if miles == 0] or [one for one, _ in miles_to]
    place = around.area.name
    if len(chosen) > MAX_ORDERS:
        raise Invalid(words.TOO_MANY_ORDERS(place=place))
    if readings.gaps() and not any(miles == 0 for _, miles in miles_to):
        raise Unavailable(DataKind.CLOSURES, "the order that is meant may be missing")
    if not chosen:
        is_covered = not around.not_covered(DataKind.CLOSURES)
        raise Invalid((words.NO_ORDER if is_covered else words.NO_LIST_OF_ORDERS)(place=place))
    ids, listed = {one.id for one in chosen}, readings.closures()
    own = listed.take([at for at, row in enumerate(listed.properties) if row["order"] in ids])
    others = [one.id for one, _ in miles_to if one.id not in ids]
    return Awaited(chosen, survey_of(around).closures(own), others)


def _orders_near(around: Surroundings, readings: Readings) -> list[tuple[Order, float]]:
    """Nearest first, with the miles to each."""
    listed, nearest = around.boxed(readings.closures()), {}
    for contact in around.contacts(listed) if listed else ():
        row = listed.properties[contact.feature]
        if row["order"] not in nearest:
            parts = [at for at, one in enumerate(listed.properties) if one["order"] == row["order"]]
            order = Order(
                id=row["order"],
                name=row["name"],
                box=box_of(listed, parts),
                notice=row.get("noticeNumber"),
            )
            nearest[order.id] = (order, contact.distance_miles)
    return list(nearest.values())


@dataclass(frozen=True)
class OrderCheck:
    watch: Watch
    task: Closures
    sources: Sources
    places: Places
    voice: Voice

    def alert(self, texts: Texts) -> WatchAlert:
        before, now = self.watch.progress, self.voice.now
        listed = {(row["order"], row["name"]) for row in self._readings.closures().properties}
        waiting, ended, down = [], [], dict[str, datetime]()
        for order in before.orders:
            is_listed = (order.id, order.name) in listed
            read_at = self._soundly_read_at(order, is_listed=is_listed)
            if read_at is None:
                down[DataKind.CLOSURES] = now
            if is_listed:
                waiting.append(order.model_copy(update={"missing_since": None}))
            elif reissued := [one for one in self._over(order) if one.name == order.name]:
                waiting += reissued
            elif read_at and read_at - (order.missing_since or read_at) >= MISSING_FOR:
                ended.append(order)
                waiting += [one for one in self._over(order) if one.id not in self.task.others]
            else:
                since = order.missing_since or read_at
                waiting.append(order.model_copy(update={"missing_since": since}))
        outages, orders = Outages(before.outages, down, now), {one.id: one for one in waiting}
        progress = Progress(
            orders=list(orders.values()),
            outages=outages.after,
            due_at=now + EVERY,
            finished=not orders,
        )
        facts = [*(self._endings(ended) if ended else ()), *outages.facts(self.voice)]
        if not facts:
            return WatchAlert(progress=progress)
        ending = words.order_watch_ending(self.watch.number, self.voice, is_over=not orders)
        fitted = fit([*facts, ending], self.voice, texts)
        return WatchAlert(text=fitted.text, more=fitted.more, progress=progress)

    def _soundly_read_at(self, order: Order, *, is_listed: bool) -> datetime | None:
        """When its source was read. None if that might lack an order that is in force."""
        readings = self._readings
        if (number := order.notice) is not None:
            is_whole = readings.notices is not None and notices.was_posted(
                self.places.bucket, number
            )
            return readings.now if is_whole else None
        may_be_unplaced = not is_listed and any(one.caveats for one in readings.snapshots.values())
        sound = {feed.key for feed, one in readings.snapshots.items() if not one.stale}
        return (
            None
            if may_be_unplaced or sound != {*self.task.feeds}
            else readings.as_of(DataKind.CLOSURES)
        )

    def _over(self, order: Order) -> list[Order]:
        """Those in force on the same ground, one of which may have taken its place."""
        near = _orders_near(self._around, self._readings)
        return [one for one, _ in near if adjoin(one.box, order.box)]

    def _endings(self, ended: list[Order]) -> list[Fact]:
        """With what is still closed or burning there."""
        around, facts = (
            self._around,
            words.order_ended_facts([one.name for one in ended], self.voice),
        )
        keys = {one.key for one in around.feeds(*HAZARD_DATA)}
        feeds_now = FeedsNow.read(self.sources, keys)
        nearby = feeds_now.near(around.reach, keys)
        survey = survey_of(around, feeds_now.readings.match)
        found = compare(Told(), nearby, survey, feeds_now.now).changes if nearby else []
        there = [
            one
            for one in (change.hazard for change in found)
            if isinstance(one, Fire | Closure)
            and (one.crossings or one.distance_miles <= URGENT_MILES)
        ]
        there.sort(key=lambda one: (isinstance(one, Fire), one.distance_miles))
        wording = HazardWording(Viewpoint(around.area.place, self.voice), self.task.place.trail)
        still = [replace(wording.fact(one), need=Need.REQUIRED) for one in there[:STILL_THERE_TOLD]]
        return [*facts, *still, *gap_facts(feeds_now.readings.gaps(), self.voice)]

    @cached_property
    def _readings(self) -> Readings:
        feeds = [one for one in providing(DataKind.CLOSURES) if one.key in self.task.feeds]
        return Readings.take(self.sources, feeds)

    @cached_property
    def _around(self) -> Surroundings:
        return Surroundings(self.places.area(self.task.place), self.task.radius_miles)
