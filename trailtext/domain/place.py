"""What a location turned out to mean: a spot, a stretch of trail or a region."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.phrase import Phrase

OWN_ROUTE = "your route"  # the name of the trail that a hiker has uploaded


def is_on_own_route(place_name: str) -> bool:
    """All of it, a stretch or a mile. A place that only lies beside it has a name of its own."""
    return place_name.startswith(OWN_ROUTE)


class _Named(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    bounds: Bounds
    guesses: tuple[Phrase, ...] = ()  # what was assumed on the way from the words to the place


class Spot(_Named):
    kind: Literal["spot"] = "spot"
    given_by: Literal["name", "position", "mile", "fire"] = "name"
    trail: str | None = None  # these two if it is on one
    mile: float | None = None
    last_mile: float | None = None  # of its line, where a measured trail ends or a loop closes

    @property
    def point(self) -> Point:
        return Point(latitude=self.bounds.south, longitude=self.bounds.west)


class Stretch(_Named):
    kind: Literal["stretch"] = "stretch"
    given_by: Literal["name", "mile"] = "name"
    trail: str
    from_mile: float
    to_mile: float


class Region(_Named):
    kind: Literal["region"] = "region"
    given_by: Literal["name", "fire"] = "name"


Place = Annotated[Spot | Stretch | Region, Field(discriminator="kind")]
