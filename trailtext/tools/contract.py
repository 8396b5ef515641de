"""What a tool is: a name, a description, and typed input and output."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import (
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from trailtext.domain.gaps import Gap
from trailtext.domain.hazards import Closure
from trailtext.domain.phrase import Phrase
from trailtext.domain.shape import Shape
from trailtext.errors import Ambiguous, TrailTextError, Unavailable

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1600)]
LOCATION_FORMS = (
    "Coordinates in any format or a map link, exactly as given; a place, a region, a trail or a "
    'trail mile ("my route mile 12"); a layerId; or "me" for the hiker\'s last position.'
)
TRAIL_NAME_FORMS = 'Such as "PCT", "PCT Washington Section J", or "my route" for one uploaded.'
Location = Annotated[Text, Field(description=LOCATION_FORMS)]
TrailName = Annotated[Text, Field(description=TRAIL_NAME_FORMS)]
Mile = Annotated[float, Field(ge=0, le=10_000)]
RadiusMiles = Annotated[float, Field(gt=0, le=3000)]


T = TypeVar("T")
# For the service's own wording. It is no part of a result's JSON, and travels in the outcome.
Beside = Annotated[T, Field(exclude=True), SkipJsonSchema()]

# In the JSON, but not described to the model, which pays for every word of that in each turn.
UNDESCRIBED = "undescribed"
Detail = Annotated[T, UNDESCRIBED]


class Arguments(Shape):
    model_config = ConfigDict(extra="forbid")


class WithGaps(Shape):
    """A result that says what it lacks. `unavailable` gives programs the same by name."""

    status: str
    gaps: Beside[list[Gap]] = Field(default=[])
    unavailable: list[str] = Field(default=[])

    @model_validator(mode="before")
    @classmethod
    def _name_the_gaps(cls, given: Any) -> Any:
        gaps: list[Gap] = given.get("gaps", [])
        names = {
            "unavailable": [*{one.name: None for one in gaps if one.state == "unavailable"}],
            "not_covered": [str(one.provides) for one in gaps if one.state == "not_covered"],
            "stale": {one.name: one.as_of for one in gaps if one.state == "stale"},
        }
        return {key: one for key, one in names.items() if key in cls.model_fields} | given


class Failure(WithGaps):
    """What any tool returns in place of its own result."""

    status: Literal["empty", "ambiguous", "not_found", "not_covered", "unavailable", "invalid"]
    message: str
    choices: list[str] = Field(default=[])
    closures: list[Closure] = Field(default=[])  # known, although the fire feeds are down
    phrase: Beside[Phrase | None] = None  # the message, if it is fit for a hiker

    @property
    def is_about_the_place(self) -> bool:
        return self.status in ("ambiguous", "not_found")

    @classmethod
    def of(cls, error: TrailTextError) -> Self:
        given: dict[str, Any] = {"message": str(error), "phrase": error.phrase}
        if isinstance(error, Ambiguous):
            given["choices"] = error.choices
        if isinstance(error, Unavailable):
            given["unavailable"] = [str(error.source)]
            given["gaps"] = [Gap(provides=kind, state="unavailable") for kind in error.kinds]
        return cls.model_validate({"status": error.status, **given})

    @classmethod
    def of_arguments(cls, error: ValidationError) -> Self:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc']))[:40] or 'arguments'}: {fault['msg']}"
            for fault in error.errors()[:5]
        )
        return cls(status="invalid", message=f"{faults}. Correct the arguments and call again.")


class Role(Enum):
    """How a call is ordered among the calls made with it."""

    QUEUES_LAYER = auto()  # runs beside its neighbours, with a layer number taken beforehand
    LOOKS_UP = auto()  # runs beside its neighbours
    READS_LAYERS = auto()  # runs alone, after the calls before it


A = TypeVar("A", bound=Arguments)
R = TypeVar("R", bound=Shape)


@dataclass(frozen=True)
class Tool(Generic[A, R]):
    name: str
    description: str
    arguments: type[A]
    result: type[R]
    role: Role = Role.LOOKS_UP
