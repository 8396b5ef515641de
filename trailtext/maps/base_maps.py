"""The picture under the layers. When it cannot be had, the map is still drawn, and says so."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from PIL.Image import Image
from pydantic import Field

from trailtext.errors import Invalid, Unavailable
from trailtext.render.mosaic import Mosaic, plain_base
from trailtext.render.view import SIZE_PX, View
from trailtext.settings import Settings
from trailtext.sources.sources import Sources
from trailtext.sources.tiles import fetch_mapbox, fetch_tiles

MAPBOX_CREDIT = "© Mapbox, © OpenStreetMap"
MAPBOX_CREDIT_PX = 64  # its logo and credit, which must stay uncovered


class BaseMapSettings(Settings):
    topo_credit: str = "USGS The National Map"
    topo_max_zoom: int = Field(16, ge=0, le=22)
    imagery_credit: str = "USDA, USGS The National Map"
    imagery_max_zoom: int = Field(16, ge=0, le=22)
    mapbox_topo_style: str = "mapbox/outdoors-v12"
    mapbox_imagery_style: str = "mapbox/satellite-streets-v12"


class Base(NamedTuple):
    image: Image
    credit: str = ""
    warning: str = ""
    credit_px: int = 0


class _Provider(NamedTuple):
    template: str
    max_zoom: int
    credit: str
    mapbox_style: str


@dataclass(frozen=True)
class BaseMaps:
    sources: Sources
    settings: BaseMapSettings
    mapbox_token: str | None = None

    def get(self, name: str, view: View) -> Base:
        if name == "plain":
            return Base(plain_base())
        provider = self._provider(name)
        if self.mapbox_token:
            with suppress(Unavailable):
                return self._from_mapbox(self.mapbox_token, provider, view)
        with suppress(Unavailable):
            mosaic = Mosaic.covering(view, provider.max_zoom)
            if images := fetch_tiles(self.sources, provider.template, mosaic.tiles):
                whole = len(images) == len(mosaic.tiles)
                warning = "" if whole else f"Part of the {name} base map is missing."
                return Base(mosaic.assemble(images), provider.credit, warning)
        return Base(plain_base(), warning=f"The {name} base map is unavailable.")

    def _from_mapbox(self, token: str, provider: _Provider, view: View) -> Base:
        upstream, style = self.sources.upstream, provider.mapbox_style
        image = fetch_mapbox(upstream, token, style, view.center, view.zoom, SIZE_PX)
        return Base(image, MAPBOX_CREDIT, credit_px=MAPBOX_CREDIT_PX)

    def _provider(self, name: str) -> _Provider:
        at, it = self.sources.upstream.addresses, self.settings
        if name == "topo":
            return _Provider(
                at.topo_tiles_url, it.topo_max_zoom, it.topo_credit, it.mapbox_topo_style
            )
        if name == "satellite":
            return _Provider(
                at.imagery_tiles_url,
                it.imagery_max_zoom,
                it.imagery_credit,
                it.mapbox_imagery_style,
            )
        raise Invalid(f"There is no base map called {name!r}. Use topo, satellite or plain.")
