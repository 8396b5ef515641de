"""An area is resolved once, when a watch is set. This keeps it, and brings it back."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial

import shapely

from layers_store.packing import pack, unpack
from trailtext.domain.extent import Bounds, Point
from trailtext.domain.place import Place, Spot, Stretch
from trailtext.geo.shapes import as_features, as_point, as_shapes
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area
from trailtext.locate.memory import geometry_of, rebuild
from trailtext.sources.long_trails import read_line
from trailtext.sources.snapshots import Snapshots
from trailtext.state.watches import WatchedPlace, geometry_folder
from trailtext.storage import Bucket
from trailtext.trails.catalogue import LongTrail


def point_in(area: Area) -> Point:
    if area.point:
        return area.point
    if area.trail:
        return area.trail.point_at(area.trail.middle_mile)
    return as_point(area.shape.representative_point())


@dataclass(frozen=True)
class Places:
    bucket: Bucket
    snapshots: Snapshots

    def keep(self, area: Area, conversation_id: str, watch_id: str) -> WatchedPlace:
        """A route is copied, so that the watch can outlast it."""
        trail, key = area.trail, None
        geometry = geometry_of(area) if area.point or trail else pack(as_features(area.shape))
        if geometry:
            key = geometry_folder(conversation_id) + watch_id
            self.bucket.put(key, geometry)
        return WatchedPlace(
            name=area.name,
            kind="spot" if area.point else "trail" if trail else "region",
            point=point_in(area),
            trail=trail.name if trail else None,
            mile=area.mile,
            pct_miles=(trail.first_mile, trail.last_mile) if trail and not key else None,
            geometry_key=key,
        )

    def area(self, kept: WatchedPlace) -> Area:
        """Its `place` is the `Place` that the watch was set for, without the guesses."""
        geometry = self._geometry(kept.geometry_key) if kept.geometry_key else None
        if geometry and kept.kind == "region":
            return Area.over(kept.name, shapely.union_all(as_shapes(unpack(geometry))))
        box = Bounds.of(kept.point)  # a stretch gets its own from its line
        place: Place = Spot(name=kept.name, bounds=box, trail=kept.trail, mile=kept.mile)
        if kept.trail and kept.kind == "trail":
            start, end = kept.trail_miles or (0, math.inf)
            place = Stretch(
                name=kept.name, bounds=box, trail=kept.trail, from_mile=start, to_mile=end
            )
        return rebuild(place, geometry, self._line_of)

    def _geometry(self, key: str) -> bytes:
        if (blob := self.bucket.get(key)) is None:
            raise LookupError("A watch's geometry has gone")
        return blob.body

    @cached_property
    def _line_of(self) -> Callable[[LongTrail], Trail]:
        """Each is read once for a whole batch of watches."""
        return cache(partial(read_line, self.snapshots))
