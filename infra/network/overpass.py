"""An Overpass answer with `out geom`."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from infra.network.extracts import CannotBuild, Element, Extract, Position


def overpass_extract(name: str, answer: Any, otherwise_on: date) -> Extract:
    if not isinstance(answer, dict) or not isinstance(answer.get("elements"), list):
        raise CannotBuild(f"{name}: not an Overpass answer")
    if "error" in str(answer.get("remark")):
        raise CannotBuild(f"{name}: Overpass stopped before the end of this answer")
    try:
        mapped_on = datetime.fromisoformat(answer["osm3s"]["timestamp_osm_base"]).date()
    except (KeyError, TypeError, ValueError):
        mapped_on = otherwise_on

    def elements() -> Iterator[Element]:
        for number, element in enumerate(answer["elements"], 1):
            try:
                if element["type"] in ("node", "way") and element.get("tags"):
                    yield _element(element)
            except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
                cause = "is not a node or a way as `out geom` gives them"
                raise CannotBuild(f"{name}: element {number} {cause}") from None

    return Extract(name, mapped_on, elements)


def _element(given: dict[str, Any]) -> Element:
    is_way = given["type"] == "way"
    node_ids, places = (given["nodes"], given["geometry"]) if is_way else ([given["id"]], [given])
    if len(node_ids) != len(places):
        raise ValueError
    return Element(
        given["type"],
        _id(given["id"]),
        {key: str(value) for key, value in given["tags"].items()},
        [*map(_id, node_ids)],
        [_position(place) if place else None for place in places],
    )


def _id(given: Any) -> int:
    if not abs(number := int(given)) < 1 << 62:
        raise ValueError
    return number


def _position(place: dict[str, Any]) -> Position:
    if not (abs(place["lon"]) <= 180 and abs(place["lat"]) <= 90):
        raise ValueError
    return place["lon"], place["lat"]
