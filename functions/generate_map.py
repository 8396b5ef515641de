"""Draws the queued layers and returns a link."""

from functools import partial
from typing import Literal

from functions import _aws
from functions._secrets import secret
from functions._sources import sources
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.maps.base_maps import BaseMaps, BaseMapSettings
from trailtext.maps.framing import Focus
from trailtext.maps.links import LinkSettings, link_to, picture_of
from trailtext.maps.making import MapMaker
from trailtext.maps.sheet import Cartographer
from trailtext.render.compositor import composite
from trailtext.render.maplibre import draw_with_maplibre
from trailtext.settings import ReplaySettings, Settings
from trailtext.sources.sources import Sources
from trailtext.tools.call import Context, Outcome
from trailtext.tools.maps import GENERATE_MAP, MapRequest

RENDERERS = {"compositor": composite, "maplibre": draw_with_maplibre}


class RendererSettings(Settings):
    renderer: Literal["compositor", "maplibre"] = "compositor"


@tool_function(GENERATE_MAP)
def handler(arguments: MapRequest, context: Context, deadline: Deadline) -> Outcome:
    store, outside = _aws.layer_store(context), sources(deadline)
    token = secret("TRAILTEXT_MAPBOX_TOKEN")
    base_maps = BaseMaps(outside, BaseMapSettings.from_environment(), token)
    cartographer = Cartographer(
        base_maps, ReplaySettings.from_environment(), context.hiker, _aws.now()
    )
    renderer = RENDERERS[RendererSettings.from_environment().renderer]
    maker = MapMaker(store, context, cartographer, renderer, partial(_locate, outside, context))
    saved = maker.make(arguments)
    picture = picture_of(store, saved, LinkSettings.from_environment().public_url)
    return Outcome.of(link_to(saved, picture), picture=picture)


def _locate(outside: Sources, context: Context, location: str) -> Focus:
    from functions._locator import locator  # slow to import, and few maps need it

    area = locator(outside, context).resolve(location)
    return Focus(area.bounds, area.name)
