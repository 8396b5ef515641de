"""Settings come from `TRAILTEXT_*` variables. Each part of the service declares its own."""

import os
from collections.abc import Mapping
from datetime import timedelta
from typing import Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

PREFIX = "TRAILTEXT_"


class BadSetting(ValueError):
    """A variable is missing or holds something that it cannot."""


class Settings(BaseModel):
    """The field `map_width` is read from `TRAILTEXT_MAP_WIDTH`. An empty variable is unset."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def variable(cls, field: str) -> str:
        return PREFIX + field.upper()

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        given = {field: environment.get(cls.variable(field)) for field in cls.model_fields}
        try:
            return cls.model_validate({field: value for field, value in given.items() if value})
        except ValidationError as error:
            first = error.errors()[0]
            name = cls.variable(str(first["loc"][0])) if first["loc"] else f"{PREFIX}*"
            raise BadSetting(f"{name}: {first['msg']}") from None


class StackSettings(Settings):
    """What every function is told about the stack that it runs in."""

    table: str
    bucket: str
    function_prefix: str
    keep_days: int = 30

    @property
    def keep_for(self) -> timedelta:
        return timedelta(days=self.keep_days)


class ReplaySettings(Settings):
    """Set when the data is not today's, so that no reply or map can be taken for live."""

    label: str = ""
    credit: str = ""
    now: AwareDatetime | None = None
