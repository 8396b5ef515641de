"""The picture under the layers. When it cannot be had, the map is still drawn, and says so."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from PIL.Image import Image, composite
from PIL.ImageChops import invert
from pydantic import Field

from trailtext.errors import Invalid, Unavailable
from trailtext.geo.countries import CANADA, US
from trailtext.maps.border import countries_outside, us_mask
from trailtext.render.mosaic import Mosaic, Tile, plain_base
from trailtext.render.view import SIZE_PX, View
from trailtext.settings import Settings
from trailtext.sources.served import served
from trailtext.sources.sources import Sources
from trailtext.sources.tiles import fetch_mapbox, fetch_tiles

USGS_HOST = "basemap.nationalmap.gov"
USGS_WORLD_ZOOM = 8  # closer in, its tiles stop at the border
CANADA_CREDIT = "Natural Resources Canada"
CANADA_MAX_ZOOM = 15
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
    is_stand_in: bool = False  # none of it is the base that was asked for

    @property
    def has_names(self) -> bool:
        """Even as imagery."""
        return self.credit == MAPBOX_CREDIT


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
        mosaic = Mosaic.covering(view, provider.max_zoom)
        if USGS_HOST in provider.template and mosaic.zoom > USGS_WORLD_ZOOM:
            in_us = us_mask(view)
            if abroad := countries_outside(in_us, view) - {None, US}:
                return self._across_the_border(name, view, in_us, abroad)
        images = self._tiles(provider.template, mosaic.tiles)
        credit, missing = provider.credit if images else "", len(mosaic.tiles) - len(images)
        warning = _warning(name, len(images), missing)
        return Base(mosaic.assemble(images), credit, warning, is_stand_in=not images)

    def _across_the_border(
        self, name: str, view: View, in_us: Image, abroad: Collection[str | None]
    ) -> Base:
        """Each side has its own tiles, since one that straddles it may be half blank."""
        provider, at = self._provider(name), self.sources.upstream.addresses
        home, north = (
            Mosaic.covering(view, provider.max_zoom),
            Mosaic.covering(view, CANADA_MAX_ZOOM),
        )
        has_canada = CANADA in abroad and "canada" in served().regions
        home_tiles = home.tiles_under(in_us)
        north_tiles = north.tiles_under(invert(in_us)) if has_canada else []
        templates = (provider.template, at.canada_tiles_url, at.canada_labels_url)
        with ThreadPoolExecutor(len(templates)) as pool:
            own, ground, labels = pool.map(
                self._tiles, templates, (home_tiles, north_tiles, north_tiles)
            )
        image = home.assemble(own)
        if ground:
            image = composite(image, north.assemble(ground, labels), in_us)
        found = len(own) + len(ground)
        warning = _warning(name, found, len(home_tiles) + len(north_tiles) - found)
        credits = (provider.credit if own else "", CANADA_CREDIT if ground else "")
        is_stand_in = not (own or (ground and name == "topo"))
        return Base(image, ", ".join(filter(None, credits)), warning, is_stand_in=is_stand_in)

    def _tiles(self, template: str, tiles: Sequence[Tile]) -> dict[Tile, Image]:
        try:
            return fetch_tiles(self.sources, template, tiles)
        except Unavailable:
            return {}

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


def _warning(name: str, found: int, missing: int) -> str:
    if not missing:
        return ""
    return (
        f"Part of the {name} base map is missing."
        if found
        else f"The {name} base map is unavailable."
    )
