"""What asking for simplified geometry saves and costs, on real outlines and PCTA's centerline.

The real readers fetch from the scene's ArcGIS twice: as they ask, and with that request ignored.
"""

import sys
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import httpx2
import numpy as np
import shapely

from bench._data import SHARED_DATA
from infra.local.scenes.files import read_features, read_json
from infra.local.scenes.services.arcgis import ArcGisLayer
from infra.local.server import HttpRequest
from layers_store.features import Features, unproject
from trailtext.clock import Deadline
from trailtext.geo.earth import miles_between
from trailtext.geo.shapes import MILES_PER_DEGREE
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Http
from trailtext.sources.long_trails import TRAIL_FEEDS, addresses_of
from trailtext.sources.snapshots import Feed
from trailtext.sources.trail_packing import read_trail
from trailtext.sources.upstream import Upstream
from trailtext.sources.wfigs import PERIMETERS
from trailtext.trails.catalogue import DEFAULT_TRAIL

ACCURACY_MILES = 0.1


class Errors(NamedTuple):
    whole_bytes: int
    simplified_bytes: int
    worst_miles: float

    def __str__(self) -> str:
        sizes = f"{self.whole_bytes / 1e6:.2f} MB becomes {self.simplified_bytes / 1e6:.2f} MB"
        return f"{sizes}; worst error {self.worst_miles:.4f} mile"


def outline_errors(records: Sequence[Any]) -> Errors:
    """The error is how far any vertex of a whole outline is outside the simplified one."""
    layers = {PERIMETERS.address.default: ArcGisLayer(records)}
    (whole, whole_bytes), (simple, simple_bytes) = _both_ways(PERIMETERS, layers)
    assert whole.features.properties == simple.features.properties
    fires = range(len(whole.features))
    worst = max(_farthest(whole.features.take([at]), simple.features.take([at])) for at in fires)
    return Errors(whole_bytes, simple_bytes, worst)


def trail_errors(crop: Mapping[str, Any]) -> Errors:
    """The error is how far the place of any trail mile has moved."""
    trail = DEFAULT_TRAIL
    rows = ((one["mile"], *one["coordinate"]) for one in crop["metadata"]["markerStations"])
    markers = [
        {"geometry": None, "properties": dict(zip(trail.marker_fields, row, strict=True))}
        for row in rows
    ]
    layers = {
        addresses_of(trail)[0].default: ArcGisLayer(crop["features"]),
        addresses_of(trail)[1].default: ArcGisLayer(markers),
    }
    (whole, whole_bytes), (simple, simple_bytes) = _both_ways(TRAIL_FEEDS[trail], layers)
    whole, simple = (read_trail(one, 0, trail.name, "") for one in (whole, simple))
    moved = miles_between(whole.lonlat, simple.lonlat_at(whole.miles))
    return Errors(whole_bytes, simple_bytes, float(moved.max()))


def _both_ways(feed: Feed, layers: Mapping[str, ArcGisLayer]) -> list[tuple[Any, int]]:
    """What the feed's reader returns, and the bytes that it was sent."""
    now = datetime.now(UTC)

    def fetch(ignored: Sequence[str]) -> tuple[Any, int]:
        sizes = []

        def respond(request: httpx2.Request) -> httpx2.Response:
            url = request.url
            for name in ignored:
                url = url.copy_remove_param(name)
            layer = layers[str(url).partition("/query")[0]]
            body = layer.query(HttpRequest("GET", str(url)), now).body
            sizes.append(len(body))
            return httpx2.Response(200, content=body)

        http = Http(httpx2.Client(transport=httpx2.MockTransport(respond)), Deadline.after(600))
        return feed.fetch(Upstream(http, Addresses(), now)), sum(sizes)

    return [fetch(["maxAllowableOffset", "geometryPrecision"]), fetch([])]


def _farthest(whole: Features, simple: Features) -> float:
    """Never under 0.001 mile, which spares measuring most vertices."""
    vertices, kept = unproject(whole.xy), unproject(simple.xy)
    miles_per = MILES_PER_DEGREE * np.array([np.cos(np.radians(vertices[0, 1])), 1])
    rings = [shapely.Polygon(one) for one in np.split(kept * miles_per, simple.ring_offsets[1:-1])]
    shapely.prepare(rings)
    points = shapely.points(vertices * miles_per)
    tree = shapely.STRtree(rings)
    astray = np.delete(points, shapely.STRtree(points).query(rings, "dwithin", 0.001)[1])
    return float(tree.query_nearest(astray, return_distance=True)[1].max(initial=0.001))


def main() -> None:
    if not SHARED_DATA.is_dir():
        sys.exit(f"No real data at {SHARED_DATA}. Set TRAILTEXT_SHARED_DATA.")
    crop = SHARED_DATA / "recorded/pcta/centerline_full_density_miles_1420-1472.geojson"
    print(f"PCT miles 1420-1472: {trail_errors(read_json(crop))}")
    for name in ("current_2026-06-20", "benchmark_2021-2026"):
        records = read_features(SHARED_DATA / f"fires/{name}.geojson.gz")
        print(f"{len(records):,} fires of {name}: {outline_errors(records)}")


if __name__ == "__main__":
    main()
