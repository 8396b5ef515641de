"""What is known about a layer and a finished map, apart from their bytes."""

from datetime import datetime
from typing import Any, Literal

from pydantic import AwareDatetime, model_validator

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.map_changes import MapChanges
from trailtext.domain.wind import Wind
from trailtext.storage import Record

StyleLayer = dict[str, Any]  # as the Mapbox style specification has it


class Layer(Record):
    type: str  # "wildfires"
    number: int  # from the conversation's one counter; layers stack in this order
    descriptor: list[StyleLayer]
    feature_count: int
    vertex_count: int = 0
    noun: str = ""  # what a hiker calls its features: "fires"
    frames_nearest: int = 0  # how many of its first features a fitted view reaches for
    subject: Bounds | None = None  # the place that was asked about
    title: str = ""  # that place's name
    is_retitled: bool = False  # by code, so the title may be anything
    radius_miles: float | None = None  # how far around it features were looked for
    note: str = ""  # printed on the map
    as_of: AwareDatetime | None = None
    queued_at: AwareDatetime | None = None
    credit: str = ""
    small_geometry: str = ""  # packed, in base64. Any other is in the bucket
    drawn_by: str = ""  # in a queue, the call whose map has taken it

    @property
    def id(self) -> str:
        return f"{self.type}-{self.number}"

    @property
    def ages_from(self) -> datetime | None:
        """When its hotspots were `ageHours` old. Their feed may have been read long before."""
        return self.queued_at or self.as_of


class SavedMap(Record):
    id: str
    conversation_id: str
    made_at: AwareDatetime
    kind: Literal["map", "chart"] = "map"  # a chart has no layers and no view
    layers: list[Layer]
    center: Point = Point(latitude=0, longitude=0)
    zoom: float = 0
    centered_on: str = ""  # if the center was asked for, its name; zooming then keeps it
    pinned: bool = False  # that center is a spot, and is marked
    style: str = "topo"
    title: str = ""
    label: str = ""  # of a replay
    data_times: tuple[str, ...] = ()  # as printed: "Fires Oct 20, 7:00 PM PDT"
    credits: tuple[str, ...] = ()
    queue_numbers: tuple[int, ...] = ()  # of the layers that were waiting, drawn or not
    message: str | None = None  # what the caller was told beside the link
    lacks_base: bool = False  # some or all of the base map could not be fetched
    has_base: bool = True  # some of `style` is drawn
    changes: MapChanges | None = None  # if it starts from an earlier map
    time_zone: str = "UTC"  # at its center
    unmatched: tuple[str, ...] = ()  # layers that were to be left out, but were not there
    hidden: tuple[str, ...] = ()  # the nouns of the hazards that were taken off it
    route_line_id: str = ""  # of the hiker's route as it was drawn, if it was
    wind: Wind | None = None  # that it shows
    wind_at: AwareDatetime | None = None  # when that was looked up

    @model_validator(mode="before")
    @classmethod
    def _from_before_kinds(cls, given: Any) -> Any:
        """A chart that was stored with no `kind` has a zoom of 0."""
        return {"kind": "chart", **given} if given.get("zoom") == 0 else given
