"""The Pacific Crest Trail, from the association's own centerline and half-mile markers."""

from datetime import timedelta
from functools import lru_cache
from typing import Any

import numpy as np

from layers_store.features import Features, Floats
from trailtext.domain.gaps import DataKind
from trailtext.geo.calibration import Calibrated, calibrate
from trailtext.geo.trail import Trail
from trailtext.sources import arcgis
from trailtext.sources.addresses import Address, Addresses
from trailtext.sources.snapshots import Feed, Snapshots
from trailtext.sources.trail_packing import read_trail, trail_features
from trailtext.sources.upstream import Upstream

NAME = DataKind.PCT
CENTERLINE_TIMEOUT_S = 30  # one feature may hold the whole trail


def read_pct(snapshots: Snapshots) -> Trail:
    """As much of the trail as the feed holds. The same object until the feed changes."""
    return _trail(snapshots.read(PCT).features)


@lru_cache(maxsize=2)
def _trail(features: Features) -> Trail:
    return read_trail(features, 0, "PCT", PCT.credit)


def _fetch(upstream: Upstream) -> Features:
    http, addresses = upstream.http, upstream.addresses
    centerline = arcgis.query(
        http, NAME, addresses.pct_centerline_url, page_timeout_s=CENTERLINE_TIMEOUT_S
    )
    rows = arcgis.query(http, NAME, addresses.pct_markers_url, fields=("Mile", "lat", "lon"))
    markers = np.array([marker for row in rows if (marker := _marker(row))], float)
    pieces = [piece for feature in centerline for piece in _pieces(feature["geometry"])]
    return trail_features(*calibrate(pieces, Calibrated(markers[:, 1:], markers[:, 0])), {})


def _marker(row: dict[str, Any]) -> tuple[float, float, float] | None:
    """The layer has extra rows with no position."""
    mile, longitude, latitude = (row["properties"][field] for field in ("Mile", "lon", "lat"))
    return (mile, longitude, latitude) if mile is not None and longitude and latitude else None


def _pieces(geometry: dict[str, Any] | None) -> list[Floats]:
    if not geometry:
        return []
    lines = geometry["coordinates"]
    each = lines if geometry["type"] == "MultiLineString" else [lines]
    return [np.array(line, float)[:, :2] for line in each if len(line) > 1]


_MARKERS = Address("pct_markers_url", Addresses().pct_markers_url)
PCT = Feed("trail", NAME, "PCTA (CC BY 4.0)", timedelta(days=7), _fetch, _MARKERS)
