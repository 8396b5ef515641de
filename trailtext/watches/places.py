"""An area is resolved once, when a watch is set. This keeps it, and brings it back."""

from dataclasses import dataclass, replace
from functools import cached_property

import shapely.geometry

from layers_store.geojson import from_geojson, to_geojson
from layers_store.packing import pack, unpack
from trailtext.domain.extent import Point
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area
from trailtext.sources.pct import read_pct
from trailtext.sources.snapshots import Snapshots
from trailtext.sources.trail_packing import read_trail, trail_features
from trailtext.state.watches import Place
from trailtext.storage import Bucket, conversation_folder


def point_in(area: Area) -> Point:
    if area.point:
        return area.point
    if area.trail:
        return area.trail.point_at((area.trail.first_mile + area.trail.last_mile) / 2)
    inside = area.shape.representative_point()
    return Point(latitude=inside.y, longitude=inside.x)


@dataclass(frozen=True)
class Places:
    bucket: Bucket
    snapshots: Snapshots

    def keep(self, area: Area, conversation_id: str, watch_id: str) -> Place:
        """A route is copied, so that the watch stays where it was confirmed to be."""
        trail = area.trail
        place = Place(
            name=area.name,
            kind="spot" if area.point else "trail" if trail else "region",
            point=point_in(area),
            trail=trail.name if trail else None,
            mile=area.mile,
        )
        if trail and trail.name == "PCT":
            return place.model_copy(update={"pct_miles": (trail.first_mile, trail.last_mile)})
        if trail:
            geometry = trail_features(trail.lonlat, trail.miles, {"credit": trail.credit})
        elif area.point:
            return place
        else:
            geometry = from_geojson([{"geometry": area.shape.__geo_interface__}])
        key = f"{conversation_folder(conversation_id)}watches/v1/{watch_id}"
        self.bucket.put(key, pack(geometry))
        return place.model_copy(update={"geometry_key": key})

    def area(self, place: Place) -> Area:
        trail = None
        if place.pct_miles:
            whole = place.pct_miles == (self._pct.first_mile, self._pct.last_mile)
            trail = self._pct if whole else self._pct.stretch(*place.pct_miles)
        elif place.geometry_key:
            blob = self.bucket.get(place.geometry_key)
            if blob is None:
                raise LookupError("A watch's geometry has gone")
            geometry = unpack(blob.body)
            if place.trail is None:
                parts = [one["geometry"] for one in to_geojson(geometry)["features"]]
                return Area.over(
                    place.name, shapely.union_all([*map(shapely.geometry.shape, parts)])
                )
            trail = read_trail(geometry, 0, place.trail, geometry.properties[0]["credit"])
        if trail and place.kind == "trail":
            return Area.along(place.name, trail)
        return replace(Area.at(place.name, place.point), trail=trail, mile=place.mile)

    @cached_property
    def _pct(self) -> Trail:
        return read_pct(self.snapshots)
