"""Avalanche Canada's forecast for a point: a rating for each day and elevation band."""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime

from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind
from trailtext.sources.avalanche import DANGER_NAMES
from trailtext.sources.fields import plain_link, plain_name, plain_prose
from trailtext.sources.reports import Fetched, Report, Service
from trailtext.sources.sources import Sources

_BANDS = ("alp", "tln", "btl")
_LEVELS = {name: level for level, name in DANGER_NAMES.items()}  # "earlyseason" and such are none


class RatedDay(Report):
    day: date  # local
    ends_at: AwareDatetime
    levels: tuple[int | None, int | None, int | None]  # alpine, treeline, below treeline
    off_season: bool


class Bulletin(Report):
    zone: str
    center: str
    issued_at: AwareDatetime
    expires_at: AwareDatetime
    days: list[RatedDay]
    advice: str | None
    link: str | None


class AtPoint(Report):
    bulletin: Bulletin | None  # None outside every region


AVALANCHE = Service(DataKind.AVALANCHE, AtPoint, timedelta(minutes=15), timedelta(hours=24))


def bulletin_at(sources: Sources, point: Point) -> Fetched[AtPoint]:
    url = sources.upstream.addresses.canada_avalanche_url
    parameters = {"lat": f"{point.latitude:.3f}", "long": f"{point.longitude:.3f}"}
    return AVALANCHE.ask(
        sources.cache,
        f"canada avalanche v1 {url} {parameters}",
        lambda: read_bulletin(sources.upstream.http.json(AVALANCHE.name, url, parameters)),
    )


def read_bulletin(answer: Any) -> AtPoint:
    report = answer["report"]
    if not report["id"]:
        return AtPoint(bulletin=None)
    zone = ZoneInfo(report["timezone"])
    bulletin = Bulletin(
        zone=plain_name(report["title"], 90) or "Unnamed zone",
        center=plain_name(report.get("forecaster"), 60) or "Avalanche Canada",
        issued_at=report["dateIssued"],
        expires_at=report["validUntil"],
        days=sorted((_day(one, zone) for one in report["dangerRatings"]), key=lambda one: one.day),
        advice=plain_prose(next(iter(report.get("terrainAndTravelAdvice") or ()), None), 200),
        link=plain_link(answer.get("url")),
    )
    return AtPoint(bulletin=bulletin)


def _day(rated: Any, zone: ZoneInfo) -> RatedDay:
    """Its date is an instant, which in UTC may fall on the day after the one that is meant."""
    local = datetime.fromisoformat(rated["date"]["value"]).astimezone(zone)
    alpine, treeline, below = (rated["ratings"][band]["rating"]["value"] for band in _BANDS)
    return RatedDay(
        day=local.date(),
        ends_at=local.replace(hour=23, minute=59, second=59),
        levels=(_LEVELS.get(alpine), _LEVELS.get(treeline), _LEVELS.get(below)),
        off_season=alpine == "offseason",
    )
