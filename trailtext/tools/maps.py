"""Tools that draw a map and look at it."""

from typing import Literal

from pydantic import Field

from trailtext.domain.shape import Shape
from trailtext.tools.contract import Arguments, Location, Role, Text, Tool


class MapRequest(Arguments):
    zoom: float | None = Field(None, ge=0, le=18, description="Leave out to fit the layers.")
    zoom_by: float | None = Field(None, ge=-8, le=8, description="1 zooms in a step, -1 out.")
    center: Location | None = Field(None, description="A location, or a fire on the map.")
    style: Literal["topo", "satellite", "plain"] | None = None
    from_map: Text | None = Field(None, description='A mapId or "last": start from its layers.')
    without: list[Text] = Field(default=[], description='Layer ids, or types such as "smoke".')


class MapLink(Shape):
    status: Literal["ok"]
    map_url: str
    map_id: str
    message: str | None = None


class MapChoice(Arguments):
    map_id: Text = Field(description='A mapId or "last".')


class MapContents(Shape):
    status: Literal["ok"]
    map_id: str
    layer_ids: list[str]


GENERATE_MAP = Tool(
    "generate_map",
    "Draw the queued layers in call order. The map is sent to the hiker with your reply. "
    "It waits for the calls before it, so make it in the same response as the layers.",
    MapRequest,
    MapLink,
    Role.READS_LAYERS,
)
VIEW_MAP = Tool(
    "view_map", "Look at a map that was drawn earlier.", MapChoice, MapContents, Role.READS_LAYERS
)

TOOLS = (GENERATE_MAP, VIEW_MAP)
