"""The catalogue's long trails, each from its publisher's centerline and mile markers."""

from datetime import timedelta
from functools import lru_cache, partial
from typing import Any

import numpy as np

from layers_store.features import Features, Floats
from trailtext.geo.calibration import Calibrated, calibrate
from trailtext.geo.earth import miles_between
from trailtext.geo.stitching import stitch
from trailtext.geo.trail import Trail
from trailtext.sources import arcgis
from trailtext.sources.addresses import Address
from trailtext.sources.snapshots import Feed, Snapshots
from trailtext.sources.trail_packing import read_trail, trail_features
from trailtext.sources.upstream import Upstream
from trailtext.trails.catalogue import LONG_TRAILS, LongTrail

CENTERLINE_TIMEOUT_S = 30  # one feature may hold the whole trail
TOLERANCE_DEGREES = 0.00002  # about 2 m


def read_line(snapshots: Snapshots, trail: LongTrail) -> Trail:
    """As much of the trail as its feed holds. The same object until the feed changes."""
    return _line(trail, snapshots.read(TRAIL_FEEDS[trail]).features)


@lru_cache(maxsize=2 * len(LONG_TRAILS))
def _line(trail: LongTrail, features: Features) -> Trail:
    return read_trail(features, 0, trail.name, trail.credit)


def addresses_of(trail: LongTrail) -> list[Address]:
    """Of its centerline, and then of its markers if it has any."""
    layers = {"centerline": trail.centerline_url, "markers": trail.markers_url}
    return [Address(f"{trail.key}_{layer}_url", url) for layer, url in layers.items() if url]


def _fetch(trail: LongTrail, upstream: Upstream) -> Features:
    url = upstream.addresses.of(addresses_of(trail)[0])
    rows = arcgis.query(
        upstream.http,
        trail.provides,
        url,
        page_timeout_s=CENTERLINE_TIMEOUT_S,
        # A simplified line is shorter, which only markers can put right.
        tolerance_degrees=TOLERANCE_DEGREES if trail.has_official_miles else None,
    )
    pieces = [piece for row in rows for piece in _pieces(row["geometry"])]
    if trail.has_official_miles:
        return trail_features(*calibrate(pieces, _markers(trail, upstream)), {})
    return trail_features(*_measured(trail, pieces), {})


def _markers(trail: LongTrail, upstream: Upstream) -> Calibrated:
    """A layer may have extra rows with no position."""
    url, fields = upstream.addresses.of(addresses_of(trail)[1]), trail.marker_fields
    rows = arcgis.query(upstream.http, trail.provides, url, fields=fields)
    values = ([row["properties"][field] for field in fields] for row in rows)
    markers = np.array([one for one in values if one[0] is not None and all(one[1:])], float)
    return Calibrated(markers[:, 1:], markers[:, 0])


def _measured(trail: LongTrail, pieces: list[Floats]) -> Calibrated:
    """Along the line, from the end that is nearer to the catalogue's mile 0."""
    lonlat, miles = stitch([[(x, y) for x, y in piece.tolist()] for piece in pieces])
    first, last = miles_between(lonlat[[0, -1]], trail.landmarks[0].point.lonlat)
    if last < first:
        return Calibrated(lonlat[::-1], miles[-1] - miles[::-1])
    return Calibrated(lonlat, miles)


def _pieces(geometry: dict[str, Any] | None) -> list[Floats]:
    if not geometry:
        return []
    lines = geometry["coordinates"]
    each = lines if geometry["type"] == "MultiLineString" else [lines]
    return [np.array(line, float)[:, :2] for line in each if len(line) > 1]


TRAIL_FEEDS = {
    trail: Feed(
        trail.feed,
        trail.provides,
        trail.credit,
        timedelta(days=7),
        partial(_fetch, trail),
        addresses_of(trail)[-1],
        trail=trail.key,
    )
    for trail in LONG_TRAILS.values()
}
