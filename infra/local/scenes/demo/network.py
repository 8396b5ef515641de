"""The demo's trails and roads, as Overpass would give them. All but the highways are invented."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from numpy.random import Generator

from infra.local.scenes.demo.geography import PLACES
from infra.local.scenes.demo.sketch import roughen
from trailtext.domain.units import MILES_PER_DEGREE
from trailtext.geo.trail import Trail

Spot = float | tuple[float, float]  # a mile of the PCT, or a longitude and latitude
Tags = dict[str, str]

# Ways join where they share a spot.
WEST_SUMMIT, EAST_SUMMIT, HYAK = (-121.425, 47.429), (-121.409, 47.420), (-121.392, 47.394)
FORKS, EASTON, CLE_ELUM = (-121.277, 47.39), (-121.173, 47.240), (-120.954, 47.194)
LARCH_FORK, LARCH_FORD, LARCH_END = (-121.335, 47.431), (-121.331, 47.423), (-121.318, 47.411)
SLATE_END, SNOW_LAKE_END = (-121.323, 47.428), (-121.424, 47.445)
JUNIPER_END, OTTER_END, HEATHER_END = (-121.19, 47.434), (-121.104, 47.425), (-121.095, 47.54)
CINDER_END, TRACK_END, SCENIC = (-121.16, 47.712), (-121.112, 47.704), (-121.125, 47.718)


def _way(highway: str, name: str, *spots: Spot, **tags: str) -> tuple[Tags, Sequence[Spot]]:
    return {"highway": highway, **({"name": name} if name else {}), **tags}, spots


# fmt: off
WAYS = (
    _way("motorway", "", (-122.32, 47.595), (-122.04, 47.54), (-121.78, 47.48), (-121.6, 47.43),
         (-121.49, 47.395), (-121.45, 47.412), WEST_SUMMIT, (-121.413, 47.4295), HYAK,
         (-121.335, 47.368), (-121.31, 47.31), EASTON, CLE_ELUM, (-120.55, 46.99), ref="I 90"),
    _way("secondary", "", WEST_SUMMIT, 2396.3, EAST_SUMMIT, (-121.408, 47.403), HYAK, ref="WA 906"),
    _way("trunk", "", (-121.985, 47.86), (-121.804, 47.868), (-121.692, 47.853), (-121.556, 47.812),
         (-121.48, 47.764), (-121.358, 47.712), CINDER_END, SCENIC, (-121.11, 47.742), 2467.3,
         (-120.98, 47.782), (-120.75, 47.765), (-120.72, 47.66), (-120.663, 47.595),
         (-120.467, 47.52), (-120.33, 47.46), ref="US 2"),
    _way("secondary", "", CLE_ELUM, (-120.993, 47.223), (-121.035, 47.26), (-121.052, 47.32),
         OTTER_END, ref="WA 903"),
    _way("unclassified", "Larch Creek Road", LARCH_END, (-121.288, 47.404), FORKS,
         (-121.28, 47.32), EASTON),
    # Its only way down passes the Alder Fire.
    _way("unclassified", "Slate Creek Road", SLATE_END, (-121.314, 47.434), (-121.301, 47.441),
         (-121.288, 47.425), FORKS),
    _way("unclassified", "", SNOW_LAKE_END, WEST_SUMMIT, ref="FR 9040"),
    _way("unclassified", "", JUNIPER_END, (-121.16, 47.44), OTTER_END, ref="FR 4610"),
    _way("unclassified", "", HEATHER_END, (-121.07, 47.48), OTTER_END, ref="FR 4320"),
    _way("track", "", TRACK_END, SCENIC, ref="FR 6090"),
    _way("path", "Larch Creek Trail", 2405.4, (-121.345, 47.449), LARCH_FORK, LARCH_FORD,
         LARCH_END),
    _way("path", "Slate Ridge Trail", LARCH_FORK, SLATE_END),
    _way("path", "Juniper Trail", 2414, (-121.245, 47.448), (-121.215, 47.436), JUNIPER_END),
    _way("path", "Otter Creek Trail", 2428, (-121.175, 47.482), (-121.13, 47.455), OTTER_END),
    _way("path", "Heather Basin Trail", 2440.9, (-121.112, 47.548), HEATHER_END),
    _way("path", "Cinder Creek Trail", 2453.5, (-121.148, 47.686), CINDER_END),
    _way("path", "Hemlock Trail", 2459.2, TRACK_END, trail_visibility="intermediate"),
    # Two short cuts that nobody may be sent down.
    _way("path", "Marmot Spire Climbers' Route", 2406, LARCH_FORK),
    _way("path", "Old Miners Trail (Abandoned)", 2404, (-121.385, 47.43), EAST_SUMMIT),
)
# fmt: on
TRAILHEADS: dict[str, Spot] = {
    "Snoqualmie Pass": 2396.3,
    "Snow Lake": SNOW_LAKE_END,
    "Larch Creek": LARCH_END,
    "Slate Creek": SLATE_END,
    "Juniper": JUNIPER_END,
    "Otter Creek": OTTER_END,
    "Heather Basin": HEATHER_END,
    "Cinder Creek": CINDER_END,
}
CAMPS = {
    "Ridge Lake Camp": 2403.4,
    "Park Lakes Camp": 2410.8,
    "Fern Camp": 2417,
    "Otter Camp": 2428.5,
    "Deer Lakes Camp": 2437.4,
    "Pika Camp": 2447,
    "Hope Lake Camp": 2459.2,
}
SPRINGS = {"Thimble Spring": 2400.5, "": 2421, "Moss Spring": 2435, "Cold Spring": 2456.5}
CREEKS: dict[str, Spot] = {
    "Tamarack Creek": 2397.6,
    "Larch Creek": LARCH_FORD,
    "Dry Creek": 2404.5,  # which is intermittent
    "Juniper Creek": 2415,
    "Otter Creek": 2430,
    "Heather Creek": 2443.5,
    "Cinder Creek": 2452.5,
    "Hemlock Creek": 2463,
}
POINTS: Sequence[tuple[Tags, Spot]] = (
    *(({"highway": "trailhead", "name": f"{k} Trailhead"}, at) for k, at in TRAILHEADS.items()),
    *(({"tourism": "camp_site", "name": name}, mile) for name, mile in CAMPS.items()),
    *(({"natural": "spring", "name": name}, mile) for name, mile in SPRINGS.items()),
    ({"amenity": "shelter", "shelter_type": "lean_to", "name": "Nutcracker Shelter"}, 2444.5),
    ({"ford": "yes"}, LARCH_FORD),
    *(
        ({"place": "town", "name": place.name}, (place.longitude, place.latitude))
        for place in PLACES
        if place.kind == "town"
    ),
)
_ROUGHNESS = {"path": (0.16, 0.2, 0.2, 0.1), "motorway": (0, 0, 0)}
SWITCHBACK_MILES = 0.03
CREEK_DEGREES = 0.0005  # on each side of its crossing


def overpass_answer(
    trail: Trail, side_trail: dict[str, Any], now: datetime, rng: Generator
) -> dict[str, Any]:
    ids: dict[tuple[float, float], int] = {}

    def node(lonlat: Any) -> dict[str, Any]:
        longitude, latitude = at = round(float(lonlat[0]), 6), round(float(lonlat[1]), 6)
        return {"id": ids.setdefault(at, len(ids) + 1), "lon": longitude, "lat": latitude}

    elements = [{"type": "node", **node(_at(trail, spot)), "tags": tags} for tags, spot in POINTS]
    for number, (tags, line) in enumerate(_lines(trail, side_trail, rng), 1):
        nodes = [*map(node, line)]
        node_ids = [one.pop("id") for one in nodes]
        elements.append(
            {"type": "way", "id": number, "nodes": node_ids, "geometry": nodes, "tags": tags}
        )
    return {"osm3s": {"timestamp_osm_base": now - timedelta(days=12)}, "elements": elements}


def _lines(trail: Trail, side_trail: dict[str, Any], rng: Generator) -> Iterator[tuple[Tags, Any]]:
    yield {"highway": "path", "name": "Pacific Crest Trail", "ref": "PCT"}, _switchbacked(trail)
    [route] = side_trail["elements"]
    for member in route["members"]:
        line = [(at["lon"], at["lat"]) for at in member["geometry"]]
        yield {"highway": "path", "name": route["tags"]["name"]}, line
    for tags, spots in WAYS:
        roughness = _ROUGHNESS.get(tags["highway"], (0.06, 0.1, 0.1))
        yield tags, roughen([_at(trail, spot) for spot in spots], rng, roughness)
    for name, spot in CREEKS.items():
        is_dry = "yes" if name == "Dry Creek" else "no"
        yield {"waterway": "stream", "name": name, "intermittent": is_dry}, _across(trail, spot)


def _switchbacked(trail: Trail) -> Any:
    """The sketch is shorter than its miles, so zigzags make up the length."""
    line = [trail.lonlat[:1]]
    for ends, miles in zip(pairwise(trail.lonlat), np.diff(trail.miles), strict=True):
        per_degree = MILES_PER_DEGREE * np.array([np.cos(np.radians(ends[0][1])), 1])
        east, north = (ends[1] - ends[0]) * per_degree
        legs = 2 * ceil(miles / SWITCHBACK_MILES / 2)
        aside = np.sqrt(max((miles / np.hypot(east, north)) ** 2 - 1, 0)) / legs
        steps = np.linspace(ends[0], ends[1], legs + 1)[1:]
        steps[::2] += np.array([north, -east]) * aside / per_degree
        line.append(steps)
    return np.concatenate(line)


def _across(trail: Trail, spot: Spot) -> Any:
    """A short line through the spot, square to the PCT or else from west to east."""
    at, (east, north) = _at(trail, spot), (0, 1)
    if not isinstance(spot, tuple):
        east, north = _at(trail, spot + 0.1) - _at(trail, spot - 0.1)
    return at + np.outer((1, 0, -1), (north, -east)) * CREEK_DEGREES / np.hypot(east, north)


def _at(trail: Trail, spot: Spot) -> Any:
    """A mile is moved to the line's nearest vertex, so that it can be a junction."""
    if isinstance(spot, tuple):
        return np.array(spot)
    return trail.lonlat[abs(trail.miles - spot).argmin()]
