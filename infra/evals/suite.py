"""The conversations in `suite.toml`, and what a right answer to each text must hold."""

import re
import tomllib
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from infra.local.scenes.scene import FeedKey

SUITE = Path(__file__).with_name("suite.toml")


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ExpectedSighting(_Strict):
    """Where a fire's nearest edge lies from a place."""

    fire: str
    seen_from: str
    miles: float
    degrees: float


class ExpectedWatch(_Strict):
    """The terms that a watch must be stored with."""

    radius_miles: float
    ends_on: date | None = None  # in the place's own time


class SuiteTurn(_Strict):
    text: str | None = None
    wait_hours: float = 0  # in place of a text: time passes, and the schedules run
    times: int = 1  # the replies to all of them are scored together
    stranger: bool = False  # it comes from a number that has not texted before
    duplicate: bool = False  # it is the last text, delivered again

    sees: tuple[str, ...] = ()  # sightings
    has: tuple[str, ...] = ()  # facts
    lacks: tuple[str, ...] = ()
    opens: str | None = None  # a fact that must be in the first text
    tools: tuple[str, ...] = ()  # of each group, one must be called, by the brain or the service
    at: tuple[str, ...] = ()  # for each of these places, and those of the sightings
    watch: ExpectedWatch | None = None
    texts: tuple[int, int] = (1, 3)  # the fewest and the most
    map: bool | None = None
    draws: tuple[str, ...] = ()  # layer types that the map must hold
    style: Literal["topo", "satellite", "plain"] | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.text is None) == (not self.wait_hours):
            raise ValueError("a turn has either text or wait_hours")
        return self


class SuiteConversation(_Strict):
    name: str
    turns: tuple[SuiteTurn, ...] = Field(min_length=1)
    now: AwareDatetime | None = None
    down: tuple[FeedKey, ...] = ()
    model_down: bool = False
    needs_model: bool = False  # the rule brain plays it only if it is asked for by name
    settings: dict[str, str] = Field(default={})

    @property
    def changes_the_scene(self) -> bool:
        waits = any(turn.wait_hours for turn in self.turns)
        return bool(self.now or self.down or self.settings or waits)


class Suite(_Strict):
    fires: tuple[str, ...]
    tail: str
    places: dict[str, tuple[float, float]]
    sightings: dict[str, ExpectedSighting]
    facts: dict[str, re.Pattern[str]]
    tools: dict[str, frozenset[str]]
    examples: tuple[SuiteConversation, ...]
    others: tuple[SuiteConversation, ...]

    def conversations(self) -> Iterator[tuple[str, SuiteConversation]]:
        """Each with the name of its group."""
        yield from (("examples", one) for one in self.examples)
        yield from (("others", one) for one in self.others)

    def says(self, fact: str, text: str) -> bool:
        # `[^.]` in a pattern means "in the same sentence", which a decimal point does not end.
        pattern = re.sub(r"\[\^\.;?\]", r"(?:\g<0>|\\.(?=\\d))", self.facts[fact].pattern)
        return re.search(pattern, text, re.IGNORECASE) is not None

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for _, conversation in self.conversations():
            for turn in conversation.turns:
                facts = {*turn.has, *turn.lacks, *filter(None, [turn.opens])}
                unknown = (
                    (facts - self.facts.keys())
                    | (set(turn.sees) - self.sightings.keys())
                    | (set(turn.tools) - self.tools.keys())
                    | (set(turn.at) - self.places.keys())
                )
                if unknown:
                    raise ValueError(f"{conversation.name} names {sorted(unknown)}, undefined")
        return self


def load_suite() -> Suite:
    return Suite.model_validate(tomllib.loads(SUITE.read_text(encoding="utf-8")))
