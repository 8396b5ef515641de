"""What the build keeps of each element."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from infra.network import tags as rules
from infra.network.extracts import Element, Position
from infra.network.names import name_of, way_name
from trailtext.routing.network import LandmarkKind


class Way(NamedTuple):
    tags: int  # an EdgeTag
    name: str
    leaves_the_ground: bool
    node_ids: Sequence[int]
    lonlat: Sequence[Position]


class Stream(NamedTuple):
    name: str
    is_intermittent: bool
    lonlat: Sequence[Position]


class Site(NamedTuple):
    """A landmark, mapped as a node or as an outline."""

    kind: LandmarkKind
    name: str
    is_intermittent: bool
    node_ids: Sequence[int]
    lonlat: Sequence[Position]


class TaggedNode(NamedTuple):
    tags: int  # a NodeTag
    id: int
    lonlat: Sequence[Position]


Part = Way | Stream | Site | TaggedNode


def parts_of(element: Element) -> Iterator[Part]:
    tags = element.tags
    if not (runs := list(_runs(element))):
        return
    if landmark := rules.landmark_kind(tags):
        yield Site(landmark, name_of(tags), rules.is_intermittent(tags), *runs[0])
    lines = [(node_ids, lonlat) for node_ids, lonlat in runs if len(node_ids) > 1]
    if element.type == "node":
        if node_tags := rules.node_tags(tags):
            yield TaggedNode(node_tags.value, element.id, runs[0][1])
    elif (kind := rules.edge_tags(tags)) is not None:
        for line in lines:
            yield Way(kind.value, way_name(tags, kind), rules.leaves_the_ground(tags), *line)
    elif rules.is_stream(tags):
        for _, lonlat in lines:
            yield Stream(name_of(tags), rules.is_intermittent(tags), lonlat)


def _runs(element: Element) -> Iterator[tuple[list[int], list[Position]]]:
    """The stretches between vertices that were clipped away, which no line may bridge."""
    vertices = zip(element.node_ids, element.lonlat, strict=True)
    for _, run in groupby(vertices, key=lambda vertex: vertex[1] is None):
        if placed := [(node_id, at) for (node_id, at), _ in groupby(run) if at]:
            yield [node_id for node_id, _ in placed], [at for _, at in placed]
