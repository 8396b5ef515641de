"""Tools that find the mapped ways to a trailhead or a road."""

from datetime import date
from typing import Literal

from pydantic import Field

from trailtext.domain.direction import Direction
from trailtext.domain.shape import Moment, Shape
from trailtext.tools.contract import Detail, Tool, WithGaps
from trailtext.tools.places import At

MARGIN_MILES = 0.5  # that a way keeps from every fire and unexplained hotspot

Caution = Literal["ford", "rough", "faint", "informal", "seasonal", "private"]
RoadLeads = Literal["away", "unknown", "behind_a_gate", "maybe_past_fire", "only_past_fire"]
Reason = Literal["in_fire", "near_fire", "closed", "no_connection"]


class Burning(Shape):
    name: str | None  # null for hotspots
    kind: Literal["wildfire", "prescribed", "complex", "hotspots"]
    as_of: Moment | None
    no_outline: bool = False  # distances are to a circle of its acreage
    estimated_outline: bool = False


class Clearance(Shape):
    miles: float
    of: Burning


class Leg(Shape):
    name: str | None
    kind: Literal["trail", "track", "road"]
    miles: float
    bearing: str  # within 45 degrees of how it sets out
    direction: Direction | None = None  # along the long trail


class Exit(Shape):
    name: str
    latitude: float
    longitude: float
    walk_miles: float
    via: list[str]  # the names of its legs, where they have one
    climb_feet: int | None = None
    kind: Detail[Literal["trailhead", "road"]]
    unnamed: Detail[bool] = False
    near: Detail[str | None] = None
    mile: Detail[float | None] = None  # of a highway crossing
    legs: Detail[list[Leg]]
    road_leads: Detail[RoadLeads]
    clearance: Detail[Clearance | None] = None  # from whatever it passes nearest
    gets_nearer: Detail[bool] = False  # to fire than the location is
    closed_miles: Detail[float] = 0  # within the closure that the location is in
    downwind_of: Detail[Burning | None] = None
    cautions: Detail[list[Caution]] = Field(default=[])


class WaysOut(WithGaps):
    status: Literal["ok", "empty"]
    place: str
    exits: list[Exit]  # the first is the one to take, and the shortest is among them
    reason: Reason | None = None  # why there are none
    basis: Detail[Literal["network", "crossings"]]  # with no network, only a long trail's own line
    mapped_on: Detail[date | None] = None  # the network
    as_of: Detail[Moment]  # when the fire perimeters were fetched
    too_near: Detail[Clearance | None] = None  # the location is within the margin of this
    in_closure: Detail[str | None] = None
    avoids_evacuations: Detail[bool] = False  # an order's area is among what counts as closed
    off_way_miles: Detail[float] = 0  # to where the ways start, which `walkMiles` leaves out
    off_way_bearing: Detail[str | None] = None
    trap: Detail[Exit | None] = None  # nearer, but its road leads only past a fire or a closure
    last_resort: Detail[Exit | None] = None  # over private land, when there is no other
    wind_unknown: Detail[bool] = False
    assumption: str | None = None
    stale: dict[str, Moment] = Field(default={})
    message: str

    @property
    def is_emergency(self) -> bool:
        """They are within the margin of a fire, or cut off."""
        return bool(self.too_near) or self.reason in ("in_fire", "near_fire", "closed")


WAYS_OUT = Tool(
    "ways_out",
    "Mapped walks to a trailhead or road, clear of fires.",
    At,
    WaysOut,
)

TOOLS = (WAYS_OUT,)
