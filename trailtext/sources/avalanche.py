"""Each US avalanche center's zones and today's ratings, from avalanche.org."""

from datetime import UTC, datetime, timedelta
from typing import Any

import shapely
from pydantic import AwareDatetime
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources.fields import plain_link, plain_name, plain_prose
from trailtext.sources.reports import Fetched, Report, Service
from trailtext.sources.sources import Sources

DANGER_NAMES = {1: "low", 2: "moderate", 3: "considerable", 4: "high", 5: "extreme"}


class Zone(Report):
    name: str
    center: str
    level: int | None  # None when it is not rated
    off_season: bool
    issued_at: AwareDatetime | None
    expires_at: AwareDatetime | None
    warning: bool
    advice: str | None
    link: str | None
    outline_wkb: str

    def touches(self, place: BaseGeometry) -> bool:
        return place.intersects(shapely.from_wkb(self.outline_wkb))


class Zones(Report):
    zones: list[Zone]


AVALANCHE = Service(DataKind.AVALANCHE, Zones, timedelta(minutes=15), timedelta(hours=24))


def avalanche_zones(sources: Sources) -> Fetched[Zones]:
    url = sources.upstream.addresses.avalanche_url
    return AVALANCHE.ask(
        sources.cache,
        f"avalanche v1 {url}",
        lambda: read_zones(sources.upstream.http.json(AVALANCHE.name, url)),
    )


def read_zones(answer: Any) -> Zones:
    zones = [
        _zone(one["properties"], one["geometry"]) for one in answer["features"] if one["geometry"]
    ]
    if not zones:  # they are listed all year, rated or not
        raise Unavailable(AVALANCHE.name, "no zones")
    return Zones(zones=zones)


def _zone(found: Any, geometry: Any) -> Zone:
    try:
        outline = shapely.make_valid(shape(geometry))
    except shapely.errors.ShapelyError as error:
        raise ValueError("not a zone's outline") from error
    level, off_season = found["danger_level"], bool(found.get("off_season"))
    return Zone(
        name=plain_name(found["name"], 60) or "Unnamed zone",
        center=plain_name(found.get("center"), 60) or "avalanche.org",
        level=level if level in DANGER_NAMES and not off_season else None,  # -1 is no rating
        off_season=off_season,
        issued_at=_moment(found.get("start_date")),
        expires_at=_moment(found.get("end_date")),
        warning=bool((found.get("warning") or {}).get("product")),
        advice=plain_prose(found.get("travel_advice"), 200),
        link=plain_link(found.get("link")),
        outline_wkb=outline.wkb_hex,
    )


def _moment(text: str | None) -> datetime | None:
    """Unmarked times are UTC, whatever the zone's `timezone` says."""
    if not text:
        return None
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
