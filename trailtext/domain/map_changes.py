"""How a redrawn map differs from the one that it started from, whatever was asked for."""

from typing import Literal

from pydantic import Field

from trailtext.domain.shape import Moment, Shape


class MapChanges(Shape):
    from_map: str
    from_made_at: Moment
    zoom: float
    zoomed_by: float = 0
    moved: bool = False
    leaves_place: bool = False  # the view has followed a hazard away from what it is named for
    style: str
    base: Literal["same", "changed", "missing"] = "same"  # missing: none of `style` is drawn
    # These are layers' types. A layer with no features was neither added nor dropped.
    added: list[str] = Field(default=[])
    added_out_of_view: list[str] = Field(default=[])
    dropped: list[str] = Field(default=[])
    fetched_again: list[str] = Field(default=[])
