"""Adding vertices to long edges, which are straight on a map and bent on the globe."""

from dataclasses import replace

import numpy as np

from layers_store.features import WORLD_UNITS, Features, offsets

_LONGEST_EDGE_UNITS = WORLD_UNITS // 3600  # a tenth of a degree: its chord strays by a few metres


def densified(features: Features) -> Features:
    # Differences wrap as the globe does, so an edge may cross the antimeridian.
    steps = np.diff(features.xy, axis=0, append=features.xy[-1:]).view(np.int32)
    steps[features.ring_offsets[1:] - 1] = 0
    if np.abs(steps).max(initial=0) < _LONGEST_EDGE_UNITS:
        return features
    counts = np.abs(steps.astype(np.int64)).max(1) // _LONGEST_EDGE_UNITS + 1
    starts = offsets(counts)
    edges = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(starts[-1]) - starts[edges]) / counts[edges]
    moved = (steps[edges] * shares[:, None]).astype(np.int32).view(np.uint32)
    return replace(
        features, xy=features.xy[edges] + moved, ring_offsets=starts[features.ring_offsets]
    )
