"""What every reader of a list of fires does with its records."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from layers_store.features import Features, GeometryKind
from trailtext.errors import Unavailable
from trailtext.sources.fields import quantity
from trailtext.sources.properties import FireProperties
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, WithCaveats

Record = tuple[FireProperties, Sequence[Any]]  # and its GeoJSON geometries, the best first


def placed(source: str, records: Iterable[Record]) -> WithCaveats:
    """One feature for each fire. A record that cannot be placed becomes a caveat."""
    shapes: list[Features[FireProperties]] = []
    caveats = []
    for fire, geometries in records:
        if shape := next(filter(None, (shape_of(one, fire) for one in geometries)), None):
            shapes.append(shape)
        else:
            text = f"A fire listed as {fire['name']} could not be placed on the map."
            caveats.append(Caveat(text, fire.get("state")))
    if caveats and not shapes:
        raise Unavailable(source, "unreadable answer")
    return WithCaveats(gathered(one_per_fire(shapes)), caveats)


def known(fire: Mapping[str, Any]) -> FireProperties:
    return cast(FireProperties, {name: value for name, value in fire.items() if value is not None})


def point_at(longitude: Any, latitude: Any) -> dict[str, Any]:
    return {"type": "Point", "coordinates": [longitude, latitude]}


def acres(area: Any) -> float | None:
    """No fire has an area of zero: that is a form left blank."""
    size = quantity(area)
    return max(round(size, 0 if size >= 10 else 2), 0.01) if size else None


def as_one_feature(shapes: Features[FireProperties]) -> Features[FireProperties]:
    """With the properties of the first."""
    ends = shapes.feature_offsets[[0, -1]]
    first = shapes.properties[:1]
    return replace(shapes, feature_offsets=ends, kinds=shapes.kinds[:1], properties=first)


def one_per_fire(shapes: Sequence[Features[FireProperties]]) -> list[Features[FireProperties]]:
    """A fire may be listed twice, or as several shapes."""
    shapes_of: dict[int, list[Features[FireProperties]]] = {}
    first_with: dict[str, int] = {}
    for index, shape in enumerate(shapes):
        ids = shape.properties[0]["ids"]
        first = next((first_with[key] for key in ids if key in first_with), index)
        first_with |= dict.fromkeys(ids, first)
        shapes_of.setdefault(first, []).append(shape)
    return [own[0] if len(own) == len(own[0]) == 1 else _as_one(own) for own in shapes_of.values()]


def _as_one(shapes: Sequence[Features[FireProperties]]) -> Features[FireProperties]:
    """Its newest record speaks for it, and every outline counts."""
    every = gathered(shapes)

    def recency(index: int) -> tuple[int, int]:
        row = every.properties[index]
        return row.get("mappedAt", 0), row.get("reportedAt", 0)

    records = sorted(range(len(every)), key=recency, reverse=True)
    outlines = [at for at in records if every.kinds[at] == GeometryKind.POLYGON]
    return as_one_feature(every.take(outlines or records[:1]))
