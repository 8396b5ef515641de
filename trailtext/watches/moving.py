"""Brings a watch up to date with its hiker, just before it is checked.

A turn cannot do this: it has no geometry, and a check would overwrite it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property

from trailtext.domain.extent import Bounds
from trailtext.domain.must_tell import MustTell
from trailtext.domain.place import OWN_ROUTE
from trailtext.domain.thresholds import MILES_A_DAY
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.locate.own_route import OwnRoute
from trailtext.sources.sources import Sources
from trailtext.state.conversations import load_conversation
from trailtext.state.following_watches import OUTLASTS_THE_FOLLOW, follow_of
from trailtext.state.last_seen import LastSeenStore
from trailtext.state.routes import RouteStore
from trailtext.state.watches import Fires, Told, Walking, Watch, WatchedCode, WatchStore
from trailtext.tools.call import Hiker
from trailtext.watches.baseline import Inherited, owed_changes
from trailtext.watches.carrying import carried, was_in_a_reply
from trailtext.watches.changes import compare
from trailtext.watches.feeds import FeedsNow
from trailtext.watches.fires import fires_around, survey_of, uncovered
from trailtext.watches.footing import Footing
from trailtext.watches.places import Places
from trailtext.watches.rerouting import Rerouter
from trailtext.watches.viewpoints import view_of
from trailtext.wording.voice import Voice


@dataclass(frozen=True)
class Mover:
    store: WatchStore
    sources: Sources
    places: Places

    def up_to_date(self, stored: Watch) -> Watch | None:
        """None if it has ended. An alert that is under way goes before a move."""
        if not (stored.walking or stored.wanted_until):
            return self._rerouted(stored)
        table, watch = self.store.table, stored
        last_seen = LastSeenStore(table).get(stored.hiker_id)
        if stored.is_a_followers:
            if not (follow := follow_of(table, stored)):
                self.store.end(stored)
                return None
            ends_at = follow.until + OUTLASTS_THE_FOLLOW
            watch = watch.model_copy(update={"ends_at": ends_at, "recipient": follow.follower})
        elif last_seen:
            watch = watch.renewed_by(last_seen)  # in case a check overwrote the turn's renewal
        if watch.walking and last_seen and not watch.outgoing:
            watch = self._walked(watch, watch.walking, last_seen.hiker)
        if watch != stored:
            self.store.update(watch)
        return watch if watch.walking else self._rerouted(watch)

    def _rerouted(self, watch: Watch) -> Watch:
        return Rerouter(self.store, self.sources, self.places).up_to_date(watch)

    def _walked(self, watch: Watch, walking: Walking, hiker: Hiker) -> Watch:
        task = watch.task
        assert not isinstance(task, WatchedCode)
        if not hiker.positioned_at or walking.is_newer_than(hiker):
            return watch
        routes = RouteStore(self.store.table, self.places.bucket, walking.hiker_id)
        # Its trail's feed may have been down, or a route may have been uploaded since.
        is_adrift = walking.ahead_miles is not None and task.place.kind == "spot"
        is_on_a_route = is_adrift or task.place.trail == OWN_ROUTE
        is_rerouted = is_on_a_route and (routes.line_id() or "") != watch.route_line_id
        if hiker == walking.hiker and not (is_adrift or is_rerouted):
            return watch
        route = None if watch.is_a_followers else OwnRoute(routes)
        area, spot = Footing(hiker, self.sources, route).areas(walking.ahead_miles)
        walking = walking.model_copy(update={"hiker": hiker, "spot": spot})
        is_placed = watch.walking and watch.walking.spot
        is_there = (area.name, area.trail and area.trail.name) == (
            task.place.name,
            task.place.trail,
        )
        if is_placed and is_there and not is_rerouted:
            return watch.model_copy(update={"walking": walking})
        with self.store.writing_for(watch) as may_write:
            if not may_write:
                return watch
            bucket = replace(self.places.bucket, is_short_lived=watch.pooled)
            place = replace(self.places, bucket=bucket).keep(area, watch.conversation_id, watch.id)
        moved = watch.model_copy(
            update={
                "task": task.model_copy(update={"place": place}),
                "scope": watch.scope and watch.scope.model_copy(update={"place": place.name}),
                "walking": walking,
                "rest": None,
                "route_line_id": (routes.line_id() or "") if route else "",
            }
        )
        if not isinstance(task, Fires):
            is_far = Bounds.of(task.place.point).rough_miles_to(area.bounds) > MILES_A_DAY
            afresh = watch.progress.model_copy(update={"told": Told()})  # its storms are others
            return moved.model_copy(update={"progress": afresh}) if is_far else moved
        is_same_trail = place.trail == task.place.trail and not is_rerouted
        return self._with_its_fires(moved, area, is_same_trail=is_same_trail)

    def _with_its_fires(self, watch: Watch, area: Area, *, is_same_trail: bool) -> Watch:
        """As when a watch is set, the far and old among many hazards are not owed."""
        assert isinstance(watch.task, Fires)
        assert watch.walking
        around = Surroundings(area, watch.task.radius_miles)
        task = fires_around(around, watch.task.place)
        told, feeds_now = watch.progress.told, self._feeds_now(frozenset(task.feeds))
        if nearby := feeds_now.near(around.reach, task.feeds):
            survey, now = survey_of(around, feeds_now.readings.match), self._now
            afresh = compare(Told(), nearby, survey, now).told
            told = carried(told, afresh, area.bounds, is_same_trail=is_same_trail)
            found = compare(told, nearby, survey, now, is_walking=True)
            view, known = view_of(watch, area, Voice(now)), self._lately_told(watch)
            owed = [
                one
                for one in owed_changes(found, Inherited(), now, is_region=False)
                if not was_in_a_reply(one.hazard, view, task.place.trail, known)
            ]
            told = found.told_without(owed, told).model_copy(update={"red_flags": told.red_flags})
        else:
            told = carried(told, Told(), area.bounds, is_same_trail=is_same_trail)
        walking = watch.walking.model_copy(update={"uncovered": uncovered(around)})
        progress = watch.progress.model_copy(update={"told": told, "has_moved": True})
        return watch.model_copy(update={"task": task, "walking": walking, "progress": progress})

    def _lately_told(self, watch: Watch) -> list[MustTell]:
        if watch.is_a_followers:
            return []
        conversation = load_conversation(self.store.table, watch.conversation_id)
        return conversation.known(self._now) if conversation.is_vouched else []

    @cached_property
    def _feeds_now(self) -> Callable[[frozenset[str]], FeedsNow]:
        """Most watches of a batch have the same feeds."""
        return cache(lambda keys: FeedsNow.read(self.sources, {*keys}))

    @property
    def _now(self) -> datetime:
        return self.sources.upstream.now
