"""What a feature is called in another app, where it has no legend and may be kept for months."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from layers_store.layer import Layer
from trailtext.maps import descriptors as colors
from trailtext.maps.captions import local_time

MILES_BETWEEN_MARKS = 10
Row = Mapping[str, Any]  # code may have made it, so any key can be absent


class Mark(NamedTuple):
    kind: str
    color: str
    name: object = None


def mark_of(layer: Layer, row: Row) -> Mark | None:
    """None for what only helps to read the picture."""
    name = row.get("name")
    match layer.type, row:
        case "wildfires", {"kind": "prescribed"}:
            return Mark("Planned burn", colors.PRESCRIBED, name)
        case "wildfires", _:
            return Mark("Fire", colors.FIRE, name)
        case "hotspots" | "heatmap", _:
            return Mark("Hotspot", colors.HOTSPOT_AMBER, name)
        case "closures", {"evacuation": level}:
            return Mark(f"Evacuation {level}", colors.EVACUATION_BROWN, name)
        case "closures", _:
            return Mark("Closure", colors.CLOSURE_PURPLE, name)
        case "smoke", _:
            return Mark("Smoke", colors.SMOKE_GRAY, row.get("density"))
        case "trail", _:
            return _trail_mark(row)
        case "wayout", _:
            return _way_mark(row)
    return Mark("Computed" if layer.type == "computed" else layer.noun, colors.RESULT_TEAL, name)


def _trail_mark(row: Row) -> Mark | None:
    name = row.get("name")
    match row:
        case {"role": "mile", "mile": float(mile) | int(mile), "every": int(every)}:
            is_marked = every >= MILES_BETWEEN_MARKS
            return Mark(f"Mile {mile:g}", colors.TRAIL_BLUE) if is_marked else None
        case {"role": "context"}:
            return Mark("Trail beyond, not checked", colors.CONTEXT_BLUE, name)
        case {"role": "closed"}:
            return Mark("Trail closed", colors.INK, name)
        case {"role": "burning"}:
            return Mark("Trail in fire", colors.BURNING_PINK, name)
    return Mark("Trail", colors.TRAIL_BLUE, name)


def _way_mark(row: Row) -> Mark:
    way = "Mapped way out" if row.get("first") else "Other way out"
    return Mark("Exit" if row.get("role") == "exit" else way, colors.WAY_GREEN, row.get("name"))


def details(layer: Layer, row: Row, is_area: bool, zone: ZoneInfo) -> Iterator[str]:
    if isinstance(acres := row.get("acres"), int | float):
        yield f"{acres:,.0f} acres." if acres >= 1.5 else "About an acre or less."
    if isinstance(percent := row.get("percentContained"), int | float):
        yield f"{percent:.0f}% contained."
    if layer.type == "wildfires":
        yield _outline(row, zone) if is_area else "No outline yet."
    if isinstance(hours := row.get("ageHours"), int | float) and layer.ages_from:
        yield f"Seen about {local_time(layer.ages_from - timedelta(hours=hours), zone)}."
    if isinstance(miles := row.get("walkMiles"), int | float):
        yield f"{miles:.1f} mi walk."


def _outline(fire: Row, zone: ZoneInfo) -> str:
    made = "estimated from heat" if fire.get("estimatedOutline") else "mapped"
    if "mappedAt" not in fire:
        return f"Outline {made} at an unknown time."
    return f"Outline {made} {local_time(datetime.fromisoformat(fire['mappedAt']), zone)}."
