"""Shows the model a map that was drawn earlier."""

from functions import _aws
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.maps.links import LinkSettings, find_map, picture_of
from trailtext.tools.call import Context, Outcome
from trailtext.tools.maps import VIEW_MAP, MapChoice, MapContents


@tool_function(VIEW_MAP)
def handler(arguments: MapChoice, context: Context, deadline: Deadline) -> Outcome:
    store = _aws.layer_store(context)
    saved = find_map(store, arguments.map_id)
    contents = MapContents(status="ok", map_id=saved.id, layer_ids=[one.id for one in saved.layers])
    picture = picture_of(store, saved, LinkSettings.from_environment().public_url)
    return Outcome.of(contents, shown=picture)
