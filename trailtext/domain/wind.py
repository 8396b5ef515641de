"""The wind that a forecast gives for the present."""

from pydantic import BaseModel, ConfigDict

from trailtext.domain.extent import Point


class Wind(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    place: str
    at: Point
    blows_from: str  # "NE"
    mph: int
    gust_mph: int | None = None
    period: str  # that the forecast is for: "Fri night"
