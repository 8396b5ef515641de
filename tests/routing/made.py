"""Small networks for tests, made by the real build."""

from datetime import UTC, date, datetime
from zlib import crc32

from infra.network.build import build
from infra.network.climb import no_heights
from infra.network.overpass import overpass_extract
from trailtext.routing.network import Network
from trailtext.routing.tile_format import unpack
from trailtext.routing.tiles import joined

MAPPED_ON = date(2026, 8, 1)
BUILT_AT = datetime(2026, 8, 2, tzinfo=UTC)


def node(lonlat, **tags):
    """Its id comes from its position, so it is a vertex of any way that has one there."""
    longitude, latitude = (round(float(degrees), 7) for degrees in lonlat)
    number = round(longitude % 360 * 1e7) * 10**9 + round((latitude + 90) * 5e6)
    return {"type": "node", "id": number, "lon": longitude, "lat": latitude, "tags": tags}


def way(*lonlat, **tags):
    """A path, unless it has tags that make it something else."""
    nodes = [node(at) for at in lonlat]
    is_something = tags.keys() & {"highway", "waterway", "amenity", "tourism"}
    return {
        "type": "way",
        "id": crc32(repr((nodes, tags)).encode()),
        "nodes": [one["id"] for one in nodes],
        "geometry": [{"lon": one["lon"], "lat": one["lat"]} for one in nodes],
        "tags": tags if is_something else {"highway": "path", **tags},
    }


def extract_of(elements, name="made.json", mapped_on=MAPPED_ON):
    return overpass_extract(name, {"elements": list(elements)}, mapped_on)


def built(elements, heights=None):
    """The objects that a build stores, as pairs of key and body."""
    return list(build([extract_of(elements)], heights or no_heights, BUILT_AT))


def network_of(elements, heights=None) -> Network:
    """From Overpass `out geom` elements. `heights` gives feet for an array of lonlat rows."""
    *tiles, _ = built(elements, heights)
    return joined([unpack(body) for _, body in tiles])
