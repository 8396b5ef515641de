"""Trails as `Features`, so that snapshots and the cache can hold them, miles and all."""

from base64 import b64decode, b64encode

import numpy as np

from layers_store.features import Features, Floats, Properties, unproject
from trailtext.geo.trail import Trail

STEPS_PER_MILE = 1_000_000
_MILES = "mileStepsV1"  # as text, a whole PCT of miles would take longer to parse than to use


def trail_features(lonlat: Floats, miles: Floats, properties: Properties) -> Features:
    steps = np.diff(np.round(miles * STEPS_PER_MILE), prepend=0).astype("<u4")
    return Features.lines([lonlat], [{**properties, _MILES: b64encode(steps.tobytes()).decode()}])


def read_trail(features: Features, index: int, name: str, credit: str) -> Trail:
    start, end = features.vertex_offsets[index : index + 2]
    steps = np.frombuffer(b64decode(features.properties[index][_MILES]), "<u4")
    miles = steps.cumsum(dtype=np.int64) / STEPS_PER_MILE
    return Trail(name, unproject(features.xy[start:end]), miles, credit)
