"""Bringing back a place that has been resolved, with no parsing and no gazetteer."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass, replace

import shapely

from layers_store.packing import pack, unpack
from trailtext.domain.place import Place, Region, Spot, Stretch
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area
from trailtext.locate.long_trails import LongTrails
from trailtext.locate.trail_areas import stretch
from trailtext.sources.long_trails import has_a_stand_in
from trailtext.sources.trail_packing import read_trail, trail_features
from trailtext.tools.call import Resolved
from trailtext.trails.catalogue import LONG_TRAILS, LongTrail

MOST_BYTES = 200_000  # a larger geometry is quicker to find again than to send with each call

Miles = tuple[float | None, float | None]


def geometry_of(area: Area) -> bytes | None:
    """What its `Place` lacks: a region's outline, or a line that no feed holds."""
    if trail := area.trail:
        if trail.name in LONG_TRAILS and not has_a_stand_in(LONG_TRAILS[trail.name]):
            return None
        return pack(trail_features(trail.lonlat, trail.miles, {"credit": trail.credit}))
    return None if area.point else shapely.to_wkb(area.shape)


def rebuild(
    place: Place, geometry: bytes | None, line_of: Callable[[LongTrail], Trail | None]
) -> Area:
    if isinstance(place, Region):
        assert geometry
        area = Area.over(place.name, shapely.from_wkb(geometry))
        return replace(area, guesses=place.guesses, given_by=place.given_by)
    line = None
    if place.trail and geometry:
        features = unpack(geometry)
        line = read_trail(features, 0, place.trail, features.properties[0]["credit"])
    elif place.trail:
        line = line_of(LONG_TRAILS[place.trail])
    if isinstance(place, Spot):
        mile = place.mile if line else None
        area = replace(Area.at(place.name, place.point), trail=line, mile=mile)
    else:
        assert line
        area = stretch(place.name, line, place.from_mile, place.to_mile)
    given_by = "name" if place.given_by == "position" else place.given_by
    return replace(area, guesses=place.guesses, given_by=given_by)


@dataclass(frozen=True)
class PlaceMemory:
    """What this turn has resolved. `as_trail` is a `trailName`'s miles; a `location` has none."""

    resolved: list[Resolved]
    trails: LongTrails

    def recall(self, words: str, as_trail: Miles | None = None) -> Area | None:
        for one in self.resolved:
            is_stretch = isinstance(one.place, Stretch)
            # A `location` that is a stretch means the same as a `trailName`.
            also_serves = is_stretch and one.as_trail is None and as_trail == (None, None)
            if one.words == words and (one.as_trail == as_trail or also_serves):
                line_of = self.trails.line if is_stretch else self.trails.line_if_available
                return rebuild(one.place, b64decode(one.geometry or ""), line_of)
        return None

    def keep(self, words: str, area: Area, as_trail: Miles | None = None) -> Area:
        geometry = geometry_of(area) or b""
        if len(geometry) <= MOST_BYTES:
            encoded = b64encode(geometry).decode() or None
            self.resolved.append(
                Resolved(words=words, as_trail=as_trail, place=area.place, geometry=encoded)
            )
        return area
