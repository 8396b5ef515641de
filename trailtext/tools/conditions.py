"""Tools for weather, air and avalanche danger."""

from datetime import date
from typing import Literal

from pydantic import Field

from trailtext.domain.shape import LocalMoment, Moment, Shape
from trailtext.tools.contract import Tool, WithGaps
from trailtext.tools.places import At


class Conditions(WithGaps):
    status: Literal["ok"]
    place: str
    as_of: Moment | None  # when the provider issued it
    assumption: str | None = None
    stale: dict[str, Moment] = Field(default={})  # feeds that are down, and their last good time
    message: str | None = None


class Period(Shape):
    name: str  # "Tonight", "Saturday"
    days_ahead: int  # of its start, by the local calendar
    day: date
    daytime: bool
    temperature_f: int | None  # the high by day, the low by night
    summary: str
    wind_from: str | None = None
    wind_mph: int | None = None
    gust_mph: int | None = None
    precipitation_percent: int | None = None
    timing: str | None = None  # "after 1pm", local


class Alert(Shape):
    event: str
    until: str | None  # local: "Fri 8pm"
    starts: str | None = None  # likewise, if it has not begun
    ends_at: LocalMoment | None = None
    starts_at: LocalMoment | None = None


class Weather(Conditions):
    periods: list[Period]
    alerts: list[Alert]
    elevation_feet: int | None = None  # what the forecast is for
    basis: Literal["modelled"] | None = None  # abroad, where no forecaster has issued it
    not_covered: list[str] = Field(default=[])  # "weather alerts": then `alerts` says nothing


class AirDay(Shape):
    days_ahead: int
    day: date
    max_aqi: int
    category: str


class AirQuality(Conditions):
    aqi: int | None
    category: str | None
    basis: Literal["modelled"]
    days: list[AirDay] = Field(default=[])
    smoke_overhead: Literal["light", "medium", "heavy"] | None = None


Elevation = Literal["alpine", "treeline", "below treeline"]


class Band(Shape):
    name: Elevation
    danger: str
    level: int | None


class Avalanche(Conditions):
    zone: str
    center: str
    danger: str  # "considerable", or "not rated"
    level: int | None  # 1 to 5, the zone's highest at any elevation
    until: str | None = None  # local
    ends_at: LocalMoment | None = None
    bands: list[Band] = Field(default=[])  # in Canada
    zones: int = 1  # that the place touches; this is the one rated highest
    unrated_zones: int = 0
    off_season: bool = False
    warning: bool = False
    advice: str | None = None
    link: str | None = None


GET_WEATHER = Tool(
    "get_weather", "The forecast and official weather alerts for a spot.", At, Weather
)
GET_AIR_QUALITY = Tool(
    "get_air_quality", "The modelled US AQI now and for the coming days.", At, AirQuality
)
GET_AVALANCHE = Tool(
    "get_avalanche",
    "The avalanche center's danger rating for the zone around a spot.",
    At,
    Avalanche,
)

TOOLS = (GET_WEATHER, GET_AIR_QUALITY, GET_AVALANCHE)
