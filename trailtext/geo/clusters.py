"""Grouping points that lie near one another."""

import numpy as np
import shapely

from layers_store.features import WORLD_UNITS, Features, Indices, unproject
from trailtext.geo.earth import EQUATOR_RADIUS_MILES, to_space


def cluster_labels(points: Features, link_miles: float) -> Indices:
    """Two points get the same label if steps of about `link_miles` or less lead between them."""
    lonlat = unproject(points.xy)
    # A large fire is thousands of points, so one stands for each small cell.
    cells = np.floor(to_space(lonlat) / (link_miles / 8))
    _, chosen, cell_of = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    places = np.asarray(shapely.points(points.xy[chosen].astype(float)))
    world_miles = 2 * np.pi * EQUATOR_RADIUS_MILES * np.cos(np.radians(lonlat[chosen, 1]))
    one, other = shapely.STRtree(places).query(
        places, "dwithin", distance=link_miles * WORLD_UNITS / world_miles
    )
    return group_labels(len(chosen), one, other)[cell_of]


def group_labels(count: int, one: Indices, other: Indices) -> Indices:
    """Of `count` things, those that a chain of links from `one` to `other` joins get one label."""
    labels = np.arange(count)
    while len(one):  # each round joins the groups at the two ends of a link, under the lower label
        np.minimum.at(labels, np.maximum(one, other), np.minimum(one, other))
        while (labels != labels[labels]).any():
            labels = labels[labels]
        apart = labels[one] != labels[other]
        one, other = labels[one[apart]], labels[other[apart]]
    return labels
