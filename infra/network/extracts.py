"""What the build reads, whatever the file's format."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Literal, NamedTuple

from infra.network.tags import Tags

Position = tuple[float, float]  # longitude, latitude


class CannotBuild(ValueError):
    """Its text is one line: the cause, and the file if there is one."""


class Element(NamedTuple):
    """A node is read as a way of one vertex."""

    type: Literal["node", "way"]
    id: int
    tags: Tags
    node_ids: Sequence[int]
    lonlat: Sequence[Position | None]  # None where the extract was clipped


class Extract(NamedTuple):
    name: str
    mapped_on: date
    elements: Callable[[], Iterable[Element]]
