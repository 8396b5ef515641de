"""A fire, a cluster of hotspots or a closure, as seen from a place."""

from datetime import date
from typing import Literal

from trailtext.domain.shape import Moment, Shape

Stage = Literal["out of control", "being held", "under control"]  # as Canada's agencies say
EvacuationLevel = Literal["order", "alert"]  # leave now, or be ready to


class Crossing(Shape):
    from_mile: float
    to_mile: float
    may_continue: bool = False  # it reaches an end of the stretch that was searched


class Hazard(Shape):
    distance_miles: float  # to its edge; 0 means inside it, or that the trail enters it
    bearing: str | None = None  # "NE", from the nearest point of the place
    nearest_mile: float | None = None  # these two when the place is a trail, or on one
    crossings: list[Crossing] | None = None
    position: str | None = None  # roughly where it is, when it is inside a region


class Change(Shape):
    """Against the outline held nearest to 24 hours before the present one came."""

    since: Moment  # when that outline was held
    until: Moment  # when the present one came; nothing is known of the time after
    acres: float  # gained. Neither figure is ever negative: an outline shrinks only by correction
    closer_miles: float  # to the place
    toward: str | None = None  # "SW", if most of the new ground lies one way


class Fire(Hazard):
    name: str
    acres: float | None  # the reported size, else the mapped one
    percent_contained: float | None  # null is unknown, not zero
    as_of: Moment | None  # when the outline was mapped, or else the report last changed
    mapped_acres: float | None = None  # absent when the fire has no outline yet
    no_outline: bool = False  # the distance is to where it started; it may be nearer, or cross
    kind: Literal["wildfire", "prescribed", "complex"] = "wildfire"
    part_of: str | None = None  # the complex that it belongs to
    number: str | None = None  # its agency's, in Canada
    stage: Stage | None = None  # of control, which Canada gives in place of a percentage
    estimated_outline: bool = False  # drawn round satellite hotspots, and not surveyed
    discovered: Moment | None = None
    change: Change | None = None
    unchanged_since: Moment | None = None  # instead, if it has had this one outline for an hour


class HotspotCluster(Hazard):
    """Heat seen by satellite that no perimeter explains."""

    count: int
    as_of: Moment  # the latest detection
    low_confidence: bool = False
    from_mile: float | None = None  # the trail miles that it lies beside
    to_mile: float | None = None


class Closure(Hazard):
    name: str
    evacuation: EvacuationLevel | None = None  # if it is such a zone. An alert closes nothing
    until: Moment | None = None
    description: str | None = None
    agency: str | None = None
    notice_source: str | None = None  # if the operator posted it, on whose word
    first_day: date | None = None  # these two by the local calendar
    last_day: date | None = None


def is_only_an_alert(hazard: Hazard) -> bool:
    return isinstance(hazard, Closure) and hazard.evacuation == "alert"
