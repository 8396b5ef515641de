"""What travels to a tool's function and back, beside the arguments and result."""

from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import Gap
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Place
from trailtext.domain.shape import Shape

ROWS_FOR_THE_MODEL = 8
_BESIDE = ("gaps", "phrase")


class Envelope(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Hiker(Envelope):
    """What we remember of the person asking."""

    position: Point | None = None
    positioned_at: AwareDatetime | None = None
    direction: Literal["nobo", "sobo"] | None = None
    units: Literal["imperial", "metric"] = "imperial"


class Resolved(Envelope):
    """What some words turned out to mean, so that no later call in the turn reads them again."""

    words: str
    as_trail: tuple[float | None, float | None] | None = None  # a `trailName`'s miles, if any
    place: Place
    geometry: str | None = None  # in base64, unless the place alone brings it back


class Context(Envelope):
    """Set by the caller's own code. The model can neither see nor change it."""

    conversation_id: str = Field(pattern=r"^[\w-]{1,64}$")
    attempt_id: str = Field(pattern=r"^[\w-]{1,64}$")
    keep_for_s: int  # how long this conversation's items are kept
    pooled: bool = False  # the sender's number will pass to someone else
    call_id: str = ""  # the same on every retry of one call
    layer_number: int = 0  # for a tool that queues a layer
    hiker: Hiker = Hiker()
    earlier_areas: list[Bounds] = Field(default=[])  # what this turn's earlier calls were about
    resolved: list[Resolved] = Field(default=[])  # for this call's words; the locator adds to it
    max_rows: int = ROWS_FOR_THE_MODEL  # lists are cut here, with a count of the rest
    variables_scope: str = Field(default="conversation", pattern=r"^[\w-]{1,64}$")  # for `run_code`
    time_left_s: float | None = None  # how long the caller will wait


class Request(Envelope):
    context: Context
    arguments: dict[str, Any]


class Picture(Envelope):
    key: str  # in the bucket
    url: str


class Outcome(Envelope):
    """Only `result` is for the model."""

    result: dict[str, Any]
    place: Place | None = None  # that the call turned out to be about
    area: Bounds | None = None  # its box
    resolved: list[Resolved] = Field(default=[])  # the context's, which the toolbox takes out
    gaps: list[Gap] = Field(default=[])  # these two are the result's
    phrase: Phrase | None = None
    picture: Picture | None = None  # to send to the hiker
    shown: Picture | None = None  # for the model to look at
    inner_steps: list["Step"] = Field(default=[])  # calls that this call made in turn

    @classmethod
    def of(cls, result: Shape, place: Place | None = None, **beside: Any) -> Self:
        beside |= {key: getattr(result, key) for key in _BESIDE if hasattr(result, key)}
        area = place.bounds if place else None
        return cls(result=result.to_json(), place=place, area=area, **beside)

    @property
    def status(self) -> str:
        return str(self.result["status"])


class Call(Envelope):
    name: str
    arguments: Any  # whatever the model wrote; checked before it is used


class Step(Call):
    """A finished call."""

    outcome: Outcome
