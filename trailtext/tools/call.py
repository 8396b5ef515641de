"""What travels to a tool's function and back, beside the arguments and result."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from trailtext.domain.computed import ComputedTable
from trailtext.domain.direction import Direction
from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import Gap
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Place
from trailtext.domain.shape import Shape
from trailtext.domain.wind import Wind
from trailtext.tools.contract import Arguments, Failure, R, Tool

ROWS_FOR_THE_MODEL = 8
_BESIDE = ("gaps", "phrase", "table")


class Envelope(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Hiker(Envelope):
    """What we remember of the person asking."""

    position: Point | None = None
    positioned_at: AwareDatetime | None = None
    is_doubted: bool = False  # it is a typed mile, too far from the last to have been walked
    direction: Direction | None = None
    units: Literal["imperial", "metric"] = "imperial"
    has_chosen_units: bool = False  # or else they are metric abroad
    trail: str | None = None  # the one that they have said they are hiking
    is_followed: bool = False  # the reader is someone who follows them, so they are never "you"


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
    is_vouched: bool = True  # or else the text may be from the next holder of such a number
    is_direct: bool = False  # the caller reads the results itself, and no reply follows
    call_id: str = ""  # the same on every retry of one call
    layer_number: int = 0  # for a tool that queues a layer
    hiker: Hiker = Hiker()
    earlier_areas: list[Bounds] = Field(default=[])  # what this turn's earlier calls were about
    winds: list[Wind] = Field(default=[])  # that they found, for a call that may draw a map
    resolved: list[Resolved] = Field(default=[])  # for this call's words; the locator adds to it
    max_rows: int = ROWS_FOR_THE_MODEL  # lists are cut here, with a count of the rest
    variables_scope: str = Field(default="conversation", pattern=r"^[\w-]{1,64}$")  # for `run_code`
    hikers_words: str = ""  # which `run_code` may quote back to them
    time_left_s: float | None = None  # how long the caller will wait


class ToolRequest(Envelope):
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
    gaps: list[Gap] = Field(default=[])  # these three are the result's
    phrase: Phrase | None = None
    table: ComputedTable | None = None
    failed: bool = False
    picture: Picture | None = None  # to send to the hiker
    shown: Picture | None = None  # for the model to look at
    inner_steps: list["Step"] = Field(default=[])  # calls that this call made in turn

    @classmethod
    def of(cls, result: Shape, place: Place | None = None, **beside: Any) -> Self:
        beside |= {key: getattr(result, key) for key in _BESIDE if hasattr(result, key)}
        area = place.bounds if place else None
        return cls(
            result=result.to_json(),
            place=place,
            area=area,
            failed=isinstance(result, Failure),
            **beside,
        )

    @property
    def is_failure(self) -> bool:
        """One that the first release stored has only its status to go by."""
        return self.failed or self.status not in ("ok", "queued", "empty")

    @property
    def status(self) -> str:
        return str(self.result["status"])


class Call(Envelope):
    name: str
    arguments: Any  # whatever the model wrote; checked before it is used


def call_of(tool: Tool[Any, Any], **arguments: object) -> Call:
    """Not checked here: the toolbox turns a value that is out of range into a result."""
    given = {to_camel(name): value for name, value in arguments.items() if value not in (None, [])}
    return Call(name=tool.name, arguments=given)


@dataclass(frozen=True)
class Step:
    """A finished call. Its JSON is read once, here, and is typed from then on."""

    name: str
    arguments: Any
    outcome: Outcome

    @property
    def tool(self) -> Tool[Any, Any] | None:
        from trailtext.tools.registry import TOOLS  # which `sms_inbound` starts without

        return TOOLS.get(self.name)

    @cached_property
    def result(self) -> Shape:
        """The tool's own, or a `Failure`."""
        outcome = self.outcome
        beside = {key: getattr(outcome, key) for key in _BESIDE}
        kind = self.tool.result if self.tool and not outcome.is_failure else Failure
        return kind.model_validate(outcome.result | beside)

    def result_of(self, tool: Tool[Any, R]) -> R | Failure:
        assert isinstance(self.result, tool.result | Failure)
        return self.result

    @cached_property
    def given(self) -> Arguments | None:
        """The arguments, unless they were refused."""
        try:
            return self.tool.arguments.model_validate(self.arguments) if self.tool else None
        except ValidationError:
            return None

    @property
    def location(self) -> str | None:
        """The words by which it was given its place."""
        words = (getattr(self.given, name, None) for name in ("location", "trail_name", "center"))
        return next(filter(None, words), None)

    @property
    def place(self) -> Place | None:
        return self.outcome.place

    @property
    def inner(self) -> list["Step"]:
        """The calls of tools that it made in turn."""
        return [step for step in self.outcome.inner_steps if step.tool]
