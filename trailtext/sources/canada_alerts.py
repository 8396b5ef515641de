"""Environment and Climate Change Canada's weather alerts for a point."""

from typing import Any

import shapely
from shapely.geometry import shape

from trailtext.domain.extent import Point
from trailtext.errors import Unavailable
from trailtext.sources.fields import plain_name
from trailtext.sources.reports import Fetched
from trailtext.sources.sources import Sources
from trailtext.sources.weather_reports import ALERTS, Notice, Notices

MOST = 500  # only ten come unless more are asked for
AROUND_DEGREES = 0.01  # so that neighbours share an answer, and a shore is not missed
_COLOURS = ("red", "orange", "yellow")
_TYPES = ("warning", "watch", "advisory", "statement")


def alerts(sources: Sources, point: Point) -> Fetched[Notices]:
    url = sources.upstream.addresses.canada_alerts_url
    middle = [round(degrees, 2) for degrees in point.lonlat]
    box = [round(one + way * AROUND_DEGREES, 2) for way in (-1, 1) for one in middle]
    parameters = {"f": "json", "bbox": ",".join(map(str, box)), "limit": str(MOST)}
    return ALERTS.ask(
        sources.cache,
        f"canada alerts v1 {url} {box}",
        lambda: read_alerts(sources.upstream.http.json(ALERTS.name, url, parameters), box),
    )


def read_alerts(answer: Any, box: list[float]) -> Notices:
    features = answer["features"]
    if not isinstance(features, list) or answer.get("numberMatched", 0) > len(features):
        raise Unavailable(ALERTS.name, "part of an answer")
    live = [
        one["properties"]
        for one in features
        if one["properties"].get("status_en") != "ended" and _touches(one["geometry"], box)
    ]
    live.sort(
        key=lambda one: (_rank(one, "risk_colour_en", _COLOURS), _rank(one, "alert_type", _TYPES))
    )
    return Notices(notices=[*map(_notice, live)])


def _touches(geometry: Any, box: list[float]) -> bool:
    """The server may compare only the boxes around the outlines."""
    try:
        west, south, east, north = box
        return not geometry or shape(geometry).intersects(shapely.box(west, south, east, north))
    except shapely.errors.ShapelyError as error:
        raise ValueError("not an alert's outline") from error


def _rank(alert: Any, field: str, order: tuple[str, ...]) -> int:
    return order.index(alert[field]) if alert.get(field) in order else len(order)


def _notice(alert: Any) -> Notice:
    colour = alert["risk_colour_en"] if alert.get("risk_colour_en") in _COLOURS else ""
    return Notice(
        event=plain_name(f"{colour} {alert['alert_name_en'] or 'weather alert'}".title())
        or "Weather Alert",
        starts=alert.get("validity_datetime"),
        ends=alert.get("event_end_datetime"),
        expires=alert.get("expiration_datetime"),
    )
