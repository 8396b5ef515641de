"""Rows that code has handed over to be told, after each cell was traced to its source."""

from typing import Literal

from pydantic import Field

from trailtext.domain.phrase import Phrase
from trailtext.domain.shape import Moment, Shape


class ComputedRow(Shape):
    texts: list[str] = Field(default=[])  # as a tool or the hiker gave them; the first is its name
    fire_kind: Literal["wildfire", "prescribed", "complex"] | None = None
    acres: float | None = None  # these four are the row's own values, from a tool
    percent_contained: float | None = None
    aqi: int | None = None
    distance_miles: float | None = None
    distance_from: str | None = None
    reported_at: Moment | None = None  # a fire's own age, which is more than its feed's
    is_mapped: bool = False  # that is the time of its outline
    computed: dict[str, float] = Field(default={})  # by the label that code gave


class ComputedTable(Shape):
    rows: list[ComputedRow]
    more_rows: int = 0
    as_of: Moment | None = None  # of the oldest data that the code read
    guesses: list[Phrase] = Field(default=[])  # about the places that it gave
