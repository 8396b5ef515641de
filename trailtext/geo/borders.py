"""The land borders of the United States."""

from itertools import pairwise

import numpy as np

from layers_store.features import Features
from trailtext.geo.nearest import Target
from trailtext.geo.shapes import boxes_in_degrees

DRAWN_TO_MILES = 10

# fmt: off
_LINES = [
    ("Canada", [
        (-124.7, 48.5), (-123.2, 48.25), (-123.1, 49.0), (-95.15, 49.0), (-95.15, 49.38),
        (-94.6, 48.72), (-93.0, 48.62), (-91.4, 48.06), (-89.5, 48.0), (-88.4, 48.3),
        (-84.85, 46.9), (-84.1, 46.5), (-83.6, 45.83), (-82.5, 45.35), (-82.13, 43.6),
        (-82.5, 42.65), (-83.1, 42.3), (-83.07, 41.86), (-82.6, 41.68), (-78.92, 42.85),
        (-79.2, 43.46), (-76.8, 43.63), (-76.35, 44.13), (-74.9, 45.0), (-71.5, 45.01),
        (-70.8, 45.35), (-70.25, 45.95), (-70.0, 46.7), (-69.22, 47.46), (-68.2, 47.35),
        (-67.79, 47.06), (-67.8, 45.7), (-67.4, 45.15), (-66.95, 44.8),
    ]),
    ("Canada", [
        (-141.0, 69.65), (-141.0, 60.3), (-139.1, 60.35), (-137.5, 58.9), (-135.48, 59.8),
        (-133.4, 58.4), (-131.8, 56.6), (-130.05, 56.1), (-130.0, 55.28), (-130.65, 54.72),
    ]),
    ("Mexico", [
        (-117.12, 32.53), (-114.72, 32.72), (-114.81, 32.49), (-111.07, 31.33), (-108.21, 31.33),
        (-108.21, 31.78), (-106.5, 31.78), (-104.95, 30.6), (-104.5, 29.65), (-103.2, 28.98),
        (-102.65, 29.75), (-101.4, 29.77), (-100.7, 29.1), (-99.5, 27.55), (-99.1, 26.42),
        (-97.4, 25.85), (-97.15, 25.96),
    ]),
]
# fmt: on

_BORDERS = Features.lines(
    [np.array(corners) for _, corners in _LINES],
    [{"country": country} for country, _ in _LINES],
)
_EDGES = [np.array(edge) for _, corners in _LINES for edge in pairwise(corners)]
BORDER_BOXES = boxes_in_degrees(Features.lines(_EDGES, [{}] * len(_EDGES)))  # most places miss all


def countries_within(target: Target, miles: float) -> list[str]:
    """Those whose border with the US is that near."""
    near = target.edges_near(_BORDERS, miles)
    return list(dict.fromkeys(_BORDERS.properties[index]["country"] for index in near))
