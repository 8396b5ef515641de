"""The regions and long trails that the operator has turned on."""

import os
from functools import lru_cache
from typing import Annotated, Literal, get_args

from pydantic import Field, ValidationInfo, field_validator

from trailtext.settings import Settings
from trailtext.trails.catalogue import LONG_TRAILS, LongTrail

RegionKey = Literal["us", "canada", "world"]  # "world" is wherever the others that are on are not
_OWN_REGION: dict[str | None, RegionKey] = {"US": "us", "CA": "canada"}
_CHOICES = {"regions": get_args(RegionKey), "trails": [one.key for one in LONG_TRAILS.values()]}


class Served(Settings):
    """Each is a list with commas, or "all". Trails may be "none"."""

    regions: Annotated[frozenset[str], Field(default="us", validate_default=True)]
    trails: Annotated[frozenset[str], Field(default="pct", validate_default=True)]

    @field_validator("regions", "trails", mode="before")
    @classmethod
    def _listed(cls, given: str, info: ValidationInfo) -> set[str]:
        choices, keys = _CHOICES[str(info.field_name)], {*given.lower().replace(",", " ").split()}
        if keys == {"all"}:
            return {*choices}
        if keys == {"none"} and info.field_name == "trails":
            return set()
        if not keys or keys - {*choices}:
            raise ValueError(f"should be all, or some of {', '.join(choices)}")
        return keys

    def region_of(self, country: str | None) -> RegionKey | None:
        """The one that is on and covers a country, or with None the open sea."""
        keys: tuple[RegionKey, ...] = (_OWN_REGION.get(country, "world"), "world")
        return next((key for key in keys if key in self.regions), None)


_VARIABLES = [Served.variable(field) for field in _CHOICES]


def served() -> Served:
    return _served(*[os.environ.get(name, "") for name in _VARIABLES])


@lru_cache(maxsize=1)
def _served(*given: str) -> Served:
    return Served.from_environment(dict(zip(_VARIABLES, given, strict=True)))


def trails_on() -> list[LongTrail]:
    return [trail for trail in LONG_TRAILS.values() if trail.key in served().trails]
