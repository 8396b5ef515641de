"""Height and climb along edges."""

from collections.abc import Callable

import httpx2
import numpy as np
from numpy.typing import NDArray

from layers_store.features import Floats, Indices, offsets
from trailtext.clock import Deadline, real_now
from trailtext.domain.units import METRES_PER_MILE
from trailtext.errors import Unavailable
from trailtext.retries import retry
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Http
from trailtext.sources.terrain import heights_feet
from trailtext.sources.upstream import Upstream

SAMPLE_MILES = 100 / METRES_PER_MILE  # any closer, and the terrain's noise counts as climb
CELL_TIMEOUT_S = 120
PAUSES_S = (2, 10, 30)  # an hour of building should outlast a short outage

Heights = Callable[[Floats], Floats]  # feet at each longitude and latitude, or NaN


def no_heights(lonlat: Floats) -> Floats:
    return np.full(len(lonlat), np.nan)


def served_heights(client: httpx2.Client, terrain_url: str, lonlat: Floats) -> Floats:
    def attempt() -> Floats:
        http = Http(client, Deadline.after(CELL_TIMEOUT_S))
        upstream = Upstream(http, Addresses(terrain_url=terrain_url), real_now())
        return heights_feet(upstream, lonlat, CELL_TIMEOUT_S)

    return retry(attempt, Unavailable, PAUSES_S)


def profiles(
    lonlat: Floats,
    along_miles: Floats,
    vertex_offsets: Indices,
    is_aloft: NDArray[np.bool_],
    heights: Heights,
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each vertex's height, and its climb from the start of its edge, in whole feet.

    A bridge or a tunnel runs straight from the ground at one end to the ground at the other.
    """
    if not len(lonlat):
        return np.empty(0, np.float32), np.empty(0, np.float32)
    starts = along_miles[vertex_offsets[:-1]]
    miles = (along_miles[vertex_offsets[1:] - 1] - starts).clip(1e-9)
    steps = np.where(is_aloft, 1, np.round(miles / SAMPLE_MILES).clip(1)).astype(np.int64)
    first_samples = offsets(steps + 1)
    edge = np.repeat(np.arange(len(steps)), np.diff(vertex_offsets))
    # Every vertex's place among the samples, which are numbered on through all the edges.
    share = (along_miles - starts[edge]) / miles[edge]
    places = first_samples[edge] + share * steps[edge]
    samples = np.arange(first_samples[-1])
    feet = heights(np.stack([np.interp(samples, places, axis) for axis in lonlat.T], 1)).round()

    climbed = np.cumsum(np.nan_to_num(np.diff(feet, prepend=0)).clip(0))
    climb = np.interp(places, samples, climbed) - climbed[first_samples[edge]]
    climb[np.logical_or.reduceat(np.isnan(feet), first_samples[:-1])[edge]] = np.nan
    height = np.interp(places, samples, feet)
    return height.round().astype(np.float32), climb.round().astype(np.float32)
