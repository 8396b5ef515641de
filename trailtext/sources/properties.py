"""The properties of a feed's features, by what it provides. Times are in epoch seconds.

Snapshots store these keys, so none may be renamed.
"""

from typing import Literal, NotRequired, Required

from typing_extensions import TypedDict  # before Python 3.12, pydantic can check only this one

from trailtext.domain.gaps import DataKind
from trailtext.domain.hazards import EvacuationLevel, Stage

UNNAMED = "Unnamed"
EVACUATION = "evacuation:"  # starts the `order` of such a zone

FireKind = Literal["wildfire", "prescribed", "complex"]
Confidence = Literal["low", "nominal", "high"]
Density = Literal["light", "medium", "heavy"]


class ChangeProperties(TypedDict):
    """How an outline differs from the one of about a day before it. Shapes are packed, as text."""

    since: int  # when that one was held
    earlier: str
    acres: float
    newGround: str | None
    toward: str | None  # "SW"


class FireProperties(TypedDict, total=False):
    """What is unknown is absent."""

    ids: Required[list[str]]  # records that share one are of one fire, whatever their feeds
    name: Required[str]
    kind: Required[FireKind]
    number: str  # its agency's, which is also its name until it is given one
    state: str
    partOf: str
    acres: float
    mappedAcres: float
    percentContained: float
    stage: Stage
    isEstimated: bool  # its outline was drawn round hotspots, and not surveyed
    isRelayed: bool  # the agency's own report, if we have it, is the better one
    discoveredAt: int
    reportedAt: int
    mappedAt: int
    firstSeenAt: int  # when a fetch first brought this outline
    change: ChangeProperties


class HotspotProperties(TypedDict):
    seenAt: int
    confidence: Confidence
    frpMw: float | None
    pixelMiles: float  # the length of the ground that the pixel covered


class ClosureProperties(TypedDict):
    order: str  # shared by the areas, trails, roads and sites of one order, and by no others
    name: str
    description: str | None
    startsAt: int | None
    endsAt: int | None
    evacuation: NotRequired[EvacuationLevel]
    agency: NotRequired[str]  # or else its feed's credit, added when the snapshot is read
    timeZone: NotRequired[str | None]  # its feed's, likewise
    noticeSource: NotRequired[str]  # if the operator posted it, on whose word
    noticeNumber: NotRequired[int]


class SmokeProperties(TypedDict):
    density: Density
    seenAt: int | None


class RedFlagProperties(TypedDict):
    """One zone under one warning."""

    zone: str
    startsAt: int
    endsAt: int


SCHEMAS: dict[DataKind, type] = {
    DataKind.PERIMETERS: FireProperties,
    DataKind.INCIDENTS: FireProperties,
    DataKind.HOTSPOTS: HotspotProperties,
    DataKind.CLOSURES: ClosureProperties,
    DataKind.EVACUATIONS: ClosureProperties,
    DataKind.SMOKE: SmokeProperties,
    DataKind.RED_FLAGS: RedFlagProperties,
}
