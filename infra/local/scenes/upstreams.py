"""Every upstream on one loopback server, at `/<real host>/<real path>`."""

import logging
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from datetime import UTC
from functools import partial
from pathlib import Path
from threading import Event
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from infra.local.scenes.basemap.tiles import Tiles
from infra.local.scenes.files import once, read_bytes, read_features, read_rows
from infra.local.scenes.scene import Fault, FeedKey, Scene
from infra.local.scenes.services import abroad, arcgis, conditions, garmin, layers, wfs
from infra.local.scenes.services.firms import Firms
from infra.local.scenes.services.osm import Osm
from infra.local.scenes.services.terrarium import Terrarium
from infra.local.server import HttpRequest, HttpResponse
from trailtext.clock import Clock
from trailtext.sources import catalogue, cdt_closures, cwfis
from trailtext.sources.addresses import Addresses
from trailtext.sources.firms import HOST, MIRROR
from trailtext.sources.long_trails import addresses_of
from trailtext.sources.open_meteo import paid
from trailtext.trails.catalogue import DEFAULT_TRAIL, LONG_TRAILS

LONGEST_STALL_S = 120  # beyond any function's deadline
NOT_SERVED = 501  # a status that no source retries, or takes to mean "nothing here"

_UNREADABLE = (AttributeError, LookupError, TypeError, ValueError)
_REAL = Addresses()
_GARBAGE = HttpResponse(200, b"\x00\x9c<html><title>Sign in to continue</tit\xff\xfe")
_ARCGIS_ERROR = arcgis.error(429, "Unable to perform query. Too many requests.", "Retry in 60 s.")
_NWS_ERROR = HttpResponse(200, conditions.nws_problem(500, "UnexpectedProblem", "Try again.").body)
_ERRORS_UNDER_200: dict[FeedKey, HttpResponse] = {
    "hotspots": HttpResponse(200, b"Exceeding allowed transaction limit."),
    "incidents-canada": wfs.exception_report(200, "Cannot get a connection"),
    "perimeters-canada": wfs.exception_report(200, "Cannot get a connection"),
    "smoke": HttpResponse(200, b"<html><body><h1>Service Unavailable</h1></body></html>"),
    "weather": _NWS_ERROR,
    "alerts": _NWS_ERROR,
    **dict.fromkeys(
        ("airQuality", "worldWeather", "worldPlaces"),
        HttpResponse.json({"error": True, "reason": "The service is overloaded"}),
    ),
    "canadaAlerts": HttpResponse.json({"code": "NoApplicableCode", "description": "query error"}),
    "canadaAvalanche": HttpResponse.json({"message": "Internal server error"}),
    "avalanche": HttpResponse.json({"error": "Server Error"}),
    "osmTrails": HttpResponse.json({"elements": [], "remark": "runtime error: Query timed out"}),
}

logger = logging.getLogger(__name__)

Service = Callable[[str, HttpRequest], HttpResponse]  # given the path below its address


class _Route(NamedTuple):
    feed: FeedKey
    url: str
    service: Service
    load: Callable[[], object] = lambda: None


def real_addresses() -> dict[str, str]:
    """Each address's default, by its field."""
    real = dict(_REAL) | dict(feed.address for feed in catalogue.FEEDS)
    real |= dict(one for trail in LONG_TRAILS.values() for one in addresses_of(trail))
    return {field: url for field, url in real.items() if field.endswith("_url")}


def addresses(base_url: str) -> dict[str, str]:
    """The settings that point every source, and every shared link, at the server on `base_url`."""
    return {
        Addresses.variable(field): url.replace("https:/", base_url, 1) or base_url
        for field, url in real_addresses().items()
    }


def trails_in(scene: Scene) -> list[str]:
    """The keys of the long trails that it has a line or a report of, and the default trail's."""
    relations: Container[int] = ()
    reported = "".join(scene.report.findings if scene.report else ())
    with suppress(*_UNREADABLE):  # a request for them will say so
        relations = Osm(scene.osm_trails)
    return [
        trail.key
        for trail in LONG_TRAILS.values()
        if trail is DEFAULT_TRAIL
        or f": Feed {trail.feed}: " in reported
        or (trail.key in scene.trails if trail.centerline else trail.osm_relation in relations)
    ]


class SceneUpstreams:
    """An `App`. No file is read until its feed is asked for."""

    def __init__(self, scene: Scene, clock: Clock) -> None:
        self.requests: list[HttpRequest] = []
        self.faults: dict[FeedKey, Fault] = dict(scene.faults)
        self._closed = Event()
        self._report = scene.report
        self._routes = [
            *(_recording(key, path) for key, path in scene.recordings.items()),
            *_layer_routes(scene, clock),
            *_wfs_routes(scene, clock),
            *_condition_routes(scene, clock),
            *_routes_abroad(scene),
            *_other_routes(scene, clock),
        ]

    def load(self, feed: FeedKey) -> None:
        """Read a large feed's file now, and not while a request's deadline is running."""
        for route in self._routes:
            if route.feed == feed:
                with suppress(*_UNREADABLE):  # a request for it will say so
                    route.load()

    def close(self) -> None:
        """Let go of the requests that a `timeout` fault is holding."""
        self._closed.set()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        self.requests.append(request)
        url = "https:/" + unquote(request.path).replace(MIRROR, HOST, 1)  # they serve the same
        route = next((at for at in self._routes if f"{url}/".startswith(f"{at.url}/")), None)
        if self._report and not (route and route.feed in self.faults):
            asked = request.query | dict(parse_qsl(request.body.decode(errors="replace")))
            if saved := self._report.response_to(url, asked):
                return saved
        if not route:
            return HttpResponse(NOT_SERVED, b"This scene has no such feed.")
        if fault := self.faults.get(route.feed):
            return self._fail(route.feed, fault)
        try:
            return route.service(url.removeprefix(route.url), request)
        except _UNREADABLE as error:
            logger.warning("The scene's %s cannot be read: %s", route.feed, error)
            return HttpResponse(NOT_SERVED, f"This scene's {route.feed} is unreadable.".encode())

    def _fail(self, feed: FeedKey, fault: Fault) -> HttpResponse:
        match fault:
            case "http-500":
                return HttpResponse(500, b"Internal Server Error")
            case "error-200":
                return _ERRORS_UNDER_200.get(feed, _ARCGIS_ERROR)
            case "garbage":
                return _GARBAGE
            case "timeout":
                self._closed.wait(LONGEST_STALL_S)
                return HttpResponse(504, b"Gateway Timeout")


def _url(key: FeedKey) -> str:
    return next(feed.address.default for feed in catalogue.FEEDS if feed.key == key)


def _recording(key: FeedKey, path: Path) -> _Route:
    """The same bytes, whatever is asked at the feed's address."""
    return _Route(key, _url(key), lambda *_: HttpResponse(200, read_bytes(path)))


def _layer_routes(scene: Scene, clock: Clock) -> Iterator[_Route]:
    def route(feed: FeedKey, url: str, load: Callable[[], arcgis.ArcGisLayer]) -> _Route:
        layer = once(load)
        return _Route(
            feed, f"{url}/query", lambda _, request: layer().query(request, clock()), layer
        )

    if scene.perimeters:
        yield route("perimeters", _url("perimeters"), partial(layers.perimeters, scene.perimeters))
    if scene.incidents:
        yield route("incidents", _url("incidents"), partial(layers.incidents, scene.incidents))
    for feed, path in _british_columbia(scene).items():
        yield route(feed, _url(feed), partial(layers.british_columbia, path))
    for key, url, load in _trail_layers(scene):
        yield route(key, url, load)
    if scene.closures:
        for number in range(3):
            closures = partial(layers.closures, scene.closures, number)
            yield route("closures", f"{_url('closures')}/{number}", closures)
    if scene.places:
        places = once(partial(read_rows, scene.places))
        for number in layers.GNIS_LAYERS:
            names = partial(layers.gazetteer, places, number)
            yield route("places", f"{_REAL.places_url}/{number}", names)


def _british_columbia(scene: Scene) -> dict[FeedKey, Path]:
    files = {
        "incidents-bc": scene.canada.bc_incidents,
        "perimeters-bc": scene.canada.bc_perimeters,
        "evacuations-bc": scene.canada.bc_evacuations,
    }
    return {feed: path for feed, path in files.items() if path}


def _wfs_routes(scene: Scene, clock: Clock) -> Iterator[_Route]:
    def route(feed: FeedKey, layer: str, path: Path) -> _Route:
        rows = once(partial(read_features, path))
        return _Route(
            feed, _url(feed), lambda _, asked: wfs.get_feature(layer, rows(), asked, clock())
        )

    if scene.canada.incidents:
        yield route(cwfis.INCIDENTS.key, cwfis.FIRES_LAYER, scene.canada.incidents)
    if scene.canada.estimates:
        yield route(cwfis.ESTIMATES.key, cwfis.ESTIMATES_LAYER, scene.canada.estimates)


def _trail_layers(scene: Scene) -> Iterator[tuple[FeedKey, str, Callable[[], arcgis.ArcGisLayer]]]:
    for trail in LONG_TRAILS.values():
        files = scene.trail if trail is DEFAULT_TRAIL else scene.trails.get(trail.key)
        line, markers = trail.centerline, trail.markers
        if files and line:
            yield trail.feed, line.url, partial(layers.centerline, files.centerline, line.only)
        if files and markers and files.markers:
            load = partial(layers.markers, files.markers, trail.marker_fields, markers.only)
            yield trail.feed, markers.url, load
    if (cdt := scene.trails.get(cdt_closures.CDT.key)) and cdt.closures:
        key = cdt_closures.CLOSURES.key
        for kind, layer in cdt_closures.LAYERS.items():
            yield key, f"{_url(key)}/{layer}", partial(layers.cdt_closures, cdt.closures, kind)


def _condition_routes(scene: Scene, clock: Clock) -> Iterator[_Route]:
    if scene.smoke:
        day = scene.now.astimezone(UTC).date()
        yield _Route("smoke", _url("smoke"), partial(conditions.smoke, scene.smoke, day, clock))
    if scene.alerts:
        alerts = partial(conditions.alerts, scene.alerts, clock)
        yield _Route("alerts", f"{_REAL.weather_url}/alerts/active", alerts)
        yield _Route("alerts", f"{_REAL.weather_url}/zones", conditions.zone)
    if scene.weather:
        forecast = partial(conditions.forecast, scene.weather)
        yield _Route("weather", f"{_REAL.weather_url}/points", conditions.grid_cell)
        yield _Route("weather", f"{_REAL.weather_url}/gridpoints", forecast)
    if scene.air_quality:
        air = partial(conditions.air_quality, scene.air_quality)
        yield _Route("airQuality", _REAL.air_quality_url, air)
        yield _Route("airQuality", paid(_REAL.air_quality_url), partial(conditions.keyed, air))
    if scene.avalanche:
        zones = partial(conditions.avalanche, scene.avalanche)
        yield _Route("avalanche", _REAL.avalanche_url, zones)


def _routes_abroad(scene: Scene) -> Iterator[_Route]:
    def open_meteo(feed: FeedKey, url: str, service: Service) -> list[_Route]:
        return [
            _Route(feed, url, service),
            _Route(feed, paid(url), partial(conditions.keyed, service)),
        ]

    if scene.canada_alerts:
        alerts = partial(abroad.canada_alerts, scene.canada_alerts)
        yield _Route("canadaAlerts", _REAL.canada_alerts_url, alerts)
    if scene.canada_avalanche:
        bulletin = partial(abroad.canada_avalanche, scene.canada_avalanche)
        yield _Route("canadaAvalanche", _REAL.canada_avalanche_url, bulletin)
    if scene.world_weather:
        forecast = partial(abroad.world_forecast, scene.world_weather)
        yield from open_meteo("worldWeather", _REAL.world_weather_url, forecast)
    if scene.places:
        rows = once(partial(read_rows, scene.places))
        yield _Route("canadaPlaces", _REAL.canada_places_url, partial(abroad.canada_places, rows))
        yield from open_meteo(
            "worldPlaces", _REAL.world_places_url, partial(abroad.world_places, rows)
        )


def _other_routes(scene: Scene, clock: Clock) -> Iterator[_Route]:
    if scene.hotspots:
        firms = once(partial(Firms, scene.hotspots))
        url = _url("hotspots")
        yield _Route("hotspots", url, lambda path, _: firms().answer(path, clock()), firms)
    if scene.osm_trails:
        osm = once(partial(Osm, scene.osm_trails))
        yield _Route("osmTrails", _REAL.trail_search_url, lambda *asked: osm().waymarked(*asked))
        yield _Route("osmTrails", _REAL.overpass_url, lambda _, request: osm().interpret(request))
    if scene.terrain:
        yield _Route("terrain", _REAL.terrain_url.partition("/{")[0], Terrarium(scene.terrain).tile)
    yield _Route("links", garmin.SHORT_LINKS, garmin.short_link)
    yield _Route("links", garmin.MESSENGER, garmin.messenger)
    tiles = Tiles(scene)
    yield _Route("terrain", _REAL.topo_tiles_url.partition("/{")[0], tiles.topo)
    yield _Route("terrain", _REAL.imagery_tiles_url.partition("/{")[0], tiles.imagery)
    yield _Route("canadaTiles", _REAL.canada_tiles_url.partition("/{")[0], tiles.canada)
    yield _Route("canadaTiles", _REAL.canada_labels_url.partition("/{")[0], tiles.canada_labels)
