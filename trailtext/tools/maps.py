"""Tools that draw a map and look at it."""

from typing import Literal

from pydantic import Field

from trailtext.domain.map_changes import MapChanges
from trailtext.domain.shape import Moment, Shape
from trailtext.tools.contract import Arguments, Detail, Location, Role, Text, Tool, WithGaps


class MapRequest(Arguments):
    zoom: float | None = Field(None, ge=0, le=18, description="Leave out to fit the layers.")
    zoom_by: float | None = Field(None, ge=-8, le=8, description="1 zooms in a step, -1 out.")
    center: Location | None = Field(None, description="A location, or a fire on the map.")
    style: Literal["topo", "satellite", "plain"] | None = None
    from_map: Text | None = Field(None, description='A mapId or "last": start from its layers.')
    without: list[Text] = Field(default=[], description='Layer ids, or types such as "smoke".')


class MapLink(WithGaps):
    status: Literal["ok"]
    map_url: str
    map_id: str
    message: str | None = None
    title: str | None = None  # the rest only for a map that starts from an earlier one
    as_of: Moment | None = None  # of its oldest layer
    unmatched: list[str] = Field(default=[])  # what `without` named that it did not have
    changes: Detail[MapChanges | None] = None


class MapChoice(Arguments):
    map_id: Text = Field(description='A mapId or "last".')


class MapContents(Shape):
    status: Literal["ok"]
    map_id: str
    layer_ids: list[str]


GENERATE_MAP = Tool(
    "generate_map",
    "Draw the queued layers in call order, for the hiker. It waits for the calls before it.",
    MapRequest,
    MapLink,
    Role.READS_LAYERS,
)
VIEW_MAP = Tool(
    "view_map", "Look at a map that was drawn earlier.", MapChoice, MapContents, Role.READS_LAYERS
)

TOOLS = (GENERATE_MAP, VIEW_MAP)
