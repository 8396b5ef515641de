"""Where each upstream is. Every address is a setting: `TRAILTEXT_PERIMETERS_URL` and so on."""

from trailtext.settings import Settings

_NIFC = "https://services3.arcgis.com/T4QMspbfLg3qTGWY/arcgis/rest/services"
_PCTA = "https://services5.arcgis.com/ZldHa25efPFpMmfB/arcgis/rest/services"
_USFS = "https://services1.arcgis.com/gGHDlz6USftL5Pau/arcgis/rest/services"
_USGS = "https://basemap.nationalmap.gov/arcgis/rest/services"


class Addresses(Settings):
    perimeters_url: str = f"{_NIFC}/WFIGS_Interagency_Perimeters_Current/FeatureServer/0"
    incidents_url: str = f"{_NIFC}/WFIGS_Incident_Locations_Current/FeatureServer/0"
    firms_url: str = "https://firms.modaps.eosdis.nasa.gov"
    closures_url: str = f"{_USFS}/R06_FireClosureOrders_PublicView/FeatureServer"
    smoke_url: str = "https://satepsanone.nesdis.noaa.gov/pub/FIRE/web/HMS/Smoke_Polygons/KML"
    pct_centerline_url: str = f"{_PCTA}/PCTA_Centerline/FeatureServer/0"
    pct_markers_url: str = f"{_PCTA}/PCT_Mile_Markers_2026/FeatureServer/0"
    places_url: str = "https://carto.nationalmap.gov/arcgis/rest/services/geonames/MapServer"
    trail_search_url: str = "https://hiking.waymarkedtrails.org/api/v1"
    overpass_url: str = "https://overpass-api.de/api/interpreter"
    weather_url: str = "https://api.weather.gov"
    air_quality_url: str = "https://air-quality-api.open-meteo.com/v1/air-quality"
    avalanche_url: str = "https://api.avalanche.org/v2/public/products/map-layer"
    topo_tiles_url: str = _USGS + "/USGSTopo/MapServer/tile/{z}/{y}/{x}"
    imagery_tiles_url: str = _USGS + "/USGSImageryOnly/MapServer/tile/{z}/{y}/{x}"
    mapbox_url: str = "https://api.mapbox.com"
    # If set, shared links are fetched as `<this>/<host>/<path>` instead of from their own hosts.
    link_gateway_url: str = ""
    link_hosts: str = ""  # more hosts that a shared link may pass through, comma-separated
