"""Where each upstream is. Every address is a setting: `TRAILTEXT_PERIMETERS_URL` and so on."""

import os
from collections.abc import Mapping
from typing import NamedTuple, Self

from pydantic import ConfigDict

from trailtext.settings import PREFIX, Settings

_USGS = "https://basemap.nationalmap.gov/arcgis/rest/services"
_NRCAN = "https://maps-cartes.services.geo.ca/server2_serveur2/rest/services/BaseMaps"


class Address(NamedTuple):
    """A feed's address, which its own module declares."""

    setting: str  # "perimeters_url"
    default: str


class Addresses(Settings):
    model_config = ConfigDict(extra="allow")  # the feeds' settings

    places_url: str = "https://carto.nationalmap.gov/arcgis/rest/services/geonames/MapServer"
    trail_search_url: str = "https://hiking.waymarkedtrails.org/api/v1"
    overpass_url: str = "https://overpass-api.de/api/interpreter"
    weather_url: str = "https://api.weather.gov"
    air_quality_url: str = "https://air-quality-api.open-meteo.com/v1/air-quality"
    avalanche_url: str = "https://api.avalanche.org/v2/public/products/map-layer"
    canada_alerts_url: str = "https://api.weather.gc.ca/collections/weather-alerts/items"
    canada_avalanche_url: str = "https://api.avalanche.ca/forecasts/en/products/point"
    canada_places_url: str = "https://geogratis.gc.ca/services/geoname/en/geonames.json"
    canada_tiles_url: str = _NRCAN + "/CBMT_CBCT_GEOM_3857/MapServer/tile/{z}/{y}/{x}"
    canada_labels_url: str = _NRCAN + "/CBMT_TXT_3857/MapServer/tile/{z}/{y}/{x}"
    world_weather_url: str = "https://api.open-meteo.com/v1/forecast"
    world_places_url: str = "https://geocoding-api.open-meteo.com/v1/search"
    topo_tiles_url: str = _USGS + "/USGSTopo/MapServer/tile/{z}/{y}/{x}"
    imagery_tiles_url: str = _USGS + "/USGSImageryOnly/MapServer/tile/{z}/{y}/{x}"
    terrain_url: str = "https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png"
    mapbox_url: str = "https://api.mapbox.com"
    # If set, shared links are fetched as `<this>/<host>/<path>` instead of from their own hosts.
    link_gateway_url: str = ""
    link_hosts: str = ""  # more hosts that a shared link may pass through, comma-separated

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        urls = {
            name.removeprefix(PREFIX).lower(): url
            for name in environment
            if name.startswith(PREFIX) and name.endswith("_URL") and (url := environment[name])
        }
        return super().from_environment(environment).model_copy(update=urls)

    def of(self, address: Address) -> str:
        return getattr(self, address.setting, address.default)
