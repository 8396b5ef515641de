"""The base of every type that is given out as JSON."""

from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, PlainSerializer
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo


def _to_the_minute(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%MZ}"


Moment = Annotated[AwareDatetime, PlainSerializer(_to_the_minute, when_used="json")]
LocalMoment = AwareDatetime  # keeps the offset of the place that it is about


class Shape(BaseModel):
    """camelCase in JSON, snake_case in Python."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @classmethod
    def json_fields(cls) -> dict[str, FieldInfo]:
        return {to_camel(name): one for name, one in cls.model_fields.items() if not one.exclude}

    def to_json(self) -> dict[str, Any]:
        """Defaults are left out to save tokens. A required field that is unknown stays, as null."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
