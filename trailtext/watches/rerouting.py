"""Moves a watch on "my route" to a newly uploaded line, just before it is checked.

The upload cannot do this: its function may not touch watches, and a check would overwrite it.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NoReturn

from trailtext.domain.gaps import FIRE_LISTS
from trailtext.domain.place import OWN_ROUTE
from trailtext.errors import Ambiguous, Invalid, NotCovered, NotFound
from trailtext.hazards.search import abroad
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.locate.own_route import OwnRoute
from trailtext.sources.catalogue import providing
from trailtext.sources.sources import Sources
from trailtext.state.routes import RouteStore
from trailtext.state.watches import (
    Closures,
    Fires,
    Forecast,
    Outgoing,
    Progress,
    Storms,
    Told,
    Watch,
    WatchAlert,
    WatchedCode,
    WatchStore,
)
from trailtext.watches.baseline import Inherited
from trailtext.watches.fires import fires_around
from trailtext.watches.first_looks import first_look
from trailtext.watches.places import Places
from trailtext.watches.setup import forecast_at
from trailtext.wording import watches as words
from trailtext.wording.voice import Voice


@dataclass(frozen=True)
class Rerouter:
    store: WatchStore
    sources: Sources
    places: Places

    def up_to_date(self, watch: Watch) -> Watch:
        """Code finds the route anew at each run. An alert that is under way goes first."""
        task = watch.task
        if isinstance(task, WatchedCode) or watch.outgoing:
            return watch
        if not (watch.follows_route or task.place.trail == OWN_ROUTE):
            return watch
        routes = RouteStore(self.store.table, self.places.bucket, watch.conversation_id)
        line_id = routes.line_id()
        if line_id in (None, watch.route_line_id):  # one that has expired is still being walked
            return watch
        with self.store.writing_for(watch) as may_write:
            if not may_write:
                return watch
            try:
                moved = self._moved(watch, task, OwnRoute(routes))
                moved = moved.model_copy(update={"route_line_id": line_id, "rest": None})
            except (Ambiguous, Invalid, NotCovered):
                moved = watch.model_copy(update={"outgoing": self._farewell(watch)})
        self.store.update(moved)
        return moved

    def _moved(
        self, watch: Watch, task: Fires | Forecast | Storms | Closures, route: OwnRoute
    ) -> Watch:
        if not watch.follows_route:
            return watch.without_its_trail()
        area = _same_part(route, watch.location or task.place.name)
        bucket = replace(self.places.bucket, is_short_lived=watch.pooled)
        places, progress = replace(self.places, bucket=bucket), watch.progress
        if isinstance(task, Fires):
            around = Surroundings(area, task.radius_miles)
            had_lists = any(feed.key in task.feeds for feed in providing(*FIRE_LISTS))
            if had_lists and not around.covered(*FIRE_LISTS):
                raise abroad(around)  # they would not know that only hotspots were left
            first_look(around, self.sources, Inherited())  # to refuse what could not be set
            task = fires_around(around, places.keep(area, watch.conversation_id, watch.id))
            # What was told was measured from the old line, so all near the new one is news.
            told = Told(red_flags=progress.told.red_flags)
            progress = progress.model_copy(update={"told": told})
        else:
            area = area if isinstance(task, Closures) else forecast_at(area)
            place = places.keep(area, watch.conversation_id, watch.id)
            task = task.model_copy(update={"place": place})
        scope = watch.scope and watch.scope.model_copy(update={"place": task.place.name})
        return watch.model_copy(update={"task": task, "scope": scope, "progress": progress})

    def _farewell(self, watch: Watch) -> Outgoing:
        now = self.sources.upstream.now
        text = Voice(now, language=watch.language).say(words.CANNOT_MOVE(number=watch.number))
        alert = WatchAlert(text=text, progress=Progress(finished=True))
        return Outgoing(id=secrets.token_hex(8), at=now, alert=alert)


def _same_part(route: OwnRoute, location: str) -> Area:
    """The same miles or end of the new line. If it has none such, all of it."""
    with suppress(Invalid, NotFound):
        if area := route.area(location, _no_lookup):
            return area
    return route.whole()


def _no_lookup(name: str) -> NoReturn:
    raise NotFound("A check looks up no names.")
