"""What a tool is: a name, a description, and typed input and output."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    StringConstraints,
    ValidationError,
)
from pydantic.alias_generators import to_camel

from trailtext.errors import Ambiguous, TrailTextError, Unavailable

DEFAULT_RADIUS_MILES = 50


def _to_the_minute(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%MZ}"


Moment = Annotated[AwareDatetime, PlainSerializer(_to_the_minute, when_used="json")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1600)]
Location = Annotated[
    Text,
    Field(
        description="Coordinates in any format or a map link, exactly as given; a place, a region, "
        'a trail or a trail mile ("my route mile 12"); a layerId; '
        'or "me" for the hiker\'s last position.'
    ),
]
TrailName = Annotated[
    Text,
    Field(description='Such as "PCT", "PCT Washington Section J", or "my route" for one uploaded.'),
]
Mile = Annotated[float, Field(ge=0, le=10_000)]
RadiusMiles = Annotated[float, Field(gt=0, le=3000)]


class Shape(BaseModel):
    """camelCase in JSON, snake_case in Python."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    def to_json(self) -> dict[str, Any]:
        """Defaults are left out to save tokens. A required field that is unknown stays, as null."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


class Arguments(Shape):
    model_config = ConfigDict(extra="forbid")


class Failure(Shape):
    """What any tool returns in place of its own result."""

    status: Literal["empty", "ambiguous", "not_found", "not_covered", "unavailable", "invalid"]
    message: str
    choices: list[str] = Field(default=[])
    unavailable: list[str] = Field(default=[])

    @classmethod
    def of(cls, error: TrailTextError) -> Self:
        return cls.model_validate(
            {
                "status": error.status,
                "message": str(error),
                "choices": error.choices if isinstance(error, Ambiguous) else [],
                "unavailable": [error.source] if isinstance(error, Unavailable) else [],
            }
        )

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
