"""What hikers call a way."""

import re
from functools import lru_cache

from infra.network.tags import Tags
from trailtext.geo.states import STATE_NAMES
from trailtext.routing.network import EdgeTag
from trailtext.sources.fields import tidy_name

_REFERENCE = re.compile(r"(?:([A-Za-z]{1,4})[ -]?)?#?(\d[\w.-]*(?: [A-Za-z]+)?)")
_INITIALS = re.compile(r"[A-Z]{2,4}")  # "PCT"


def way_name(tags: Tags, kind: EdgeTag) -> str:
    """A main road goes by its number, and any other way by its name. Empty if it has neither."""
    name, number = name_of(tags), _tidy(_number(tags.get("ref", ""), kind))
    return number or name if kind & EdgeTag.MAIN_ROAD else name or number


def name_of(tags: Tags) -> str:
    return _tidy(tags.get("name", ""))


def _number(references: str, kind: EdgeTag) -> str:
    first = references.partition(";")[0].strip()
    if not (reference := _REFERENCE.fullmatch(first)):
        return first if _INITIALS.fullmatch(first) else ""
    network, number = reference.groups()
    if network == "I":
        return f"I-{number}"
    if kind & EdgeTag.ROAD and (network in STATE_NAMES or network == "SR"):
        return f"Hwy {number}"  # in a text, "OR 58" would read as a choice
    if network:
        return first
    return f"{'Road' if kind & (EdgeTag.ROAD | EdgeTag.BACK_ROAD) else 'Trail'} {number}"


@lru_cache(10_000)
def _tidy(name: str) -> str:
    return tidy_name(name) or ""
