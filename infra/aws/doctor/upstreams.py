"""Asks each upstream a question through the service's own source modules, and reads the answer."""

import math
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from functions import _sources
from infra.aws.doctor.feeds import judge_feed
from infra.aws.doctor.findings import Diagnosis, failed, passed, warned
from infra.aws.doctor.report import Recorder
from trailtext.clock import Deadline
from trailtext.domain.extent import Bounds, Point
from trailtext.errors import TrailTextError, Unavailable
from trailtext.geo.shapes import grown
from trailtext.locate import links
from trailtext.maps.base_maps import BaseMapSettings
from trailtext.render.view import SIZE_PX
from trailtext.sources import (
    air,
    arcgis,
    avalanche,
    canada_alerts,
    canada_avalanche,
    canada_places,
    firms,
    gnis,
    nws,
    open_meteo,
    osm_trails,
    terrain,
    tiles,
    world_places,
    world_weather,
)
from trailtext.sources.addresses import Addresses
from trailtext.sources.catalogue import scheduled
from trailtext.sources.http import Parameters, Response
from trailtext.sources.long_trails import OVERPASS, TRAIL_FEEDS, addresses_of
from trailtext.sources.reports import Fetched
from trailtext.sources.served import served
from trailtext.sources.snapshots import Feed, WithCaveats
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import reading
from trailtext.sources.weather_reports import Forecast, Notices
from trailtext.trails.catalogue import LongTrail

TIMEOUT_S = 230  # what the schedule has
MAPBOX_TOKEN = "TRAILTEXT_MAPBOX_TOKEN"
# Questions whose answers are known, in the world and in the demo alike.
PASS_NAME, PASS = "Snoqualmie Pass", Point(latitude=47.428, longitude=-121.4135)
PASS_FEET = 3000
PASS_TILE = (10, 166, 358)
TRAILS = ("Wonderland Trail", "Snow Lake Trail")
NEAR_DEGREES = 0.1
BANFF, BANFF_TILE = Point(latitude=51.178, longitude=-115.571), (10, 183, 342)
CHAMONIX = Point(latitude=45.924, longitude=6.869)
_KEY_OF = {firms.ADDRESS.setting: firms.KEY_VARIABLE} | dict.fromkeys(
    ("air_quality_url", "world_weather_url", "world_places_url"), open_meteo.KEY_VARIABLE
)
KEYS = (*dict.fromkeys(_KEY_OF.values()), MAPBOX_TOKEN)
MARKERS_MAY_LAG = timedelta(days=30)
NOBODYS_LINK = "https://inreachlink.com/trailtext-doctor-probe"


@dataclass(frozen=True)
class _Asking:
    subject: str
    sources: Sources
    statuses: dict[str, int] = field(
        default_factory=dict
    )  # the last at each URL, which may hold a key


class _Probe(NamedTuple):
    setting: str  # of its address
    ask: Callable[[_Asking], Diagnosis]
    may_be_saved: bool = True


def check_upstreams(
    in_scene: bool, link: str | None = None, recorder: Recorder | None = None
) -> Iterator[Diagnosis]:
    """A local stack must be running. Its caches are empty, so every answer is a fresh one."""
    sources = _sources.sources(Deadline.after(TIMEOUT_S), is_patient=not in_scene)
    probes = {
        **{
            f"Feed {feed.key}": _Probe(feed.address.setting, partial(_feed, feed))
            for feed in scheduled()
        },
        "Place names": _Probe("places_url", _place_names),
        "Other trails": _Probe("overpass_url", _other_trails),
        "Forecast": _Probe("weather_url", partial(_forecast, nws.forecast, PASS_NAME, PASS)),
        "Weather alerts": _Probe("weather_url", partial(_alerts, nws.alerts, PASS_NAME, PASS)),
        "Air quality": _Probe("air_quality_url", _air),
        "Avalanche": _Probe("avalanche_url", _avalanche),
        "Topo tiles": _Probe("topo_tiles_url", partial(_tile, "topo_tiles_url", PASS_TILE)),
        "Imagery tiles": _Probe(
            "imagery_tiles_url", partial(_tile, "imagery_tiles_url", PASS_TILE)
        ),
        "Terrain tiles": _Probe("terrain_url", _terrain),
        **_probes_abroad(),
    }
    if sources.upstream.secret(MAPBOX_TOKEN) and not in_scene:
        probes["Mapbox"] = _Probe("mapbox_url", _mapbox, may_be_saved=False)  # by its terms
    if not in_scene:
        probes["inReach links"] = _Probe(
            "link_gateway_url", partial(_link, link), may_be_saved=False
        )
    with ThreadPoolExecutor(len(probes)) as pool:
        findings = pool.map(partial(_run, sources, in_scene, recorder), probes, probes.values())
        for finding in findings:
            if recorder and probes[finding.subject].may_be_saved:
                recorder.findings.append(finding)
            yield finding
    # Whoever replays the report has no key, and so asks other questions.
    keyless = replace(sources, upstream=replace(sources.upstream, secret=lambda _: None))
    for subject, probe in probes.items():
        if (
            recorder
            and probe.setting in _KEY_OF
            and sources.upstream.secret(_KEY_OF[probe.setting])
        ):
            _run(keyless, in_scene, recorder, subject, probe)


def _probes_abroad() -> dict[str, _Probe]:
    regions, probes = served().regions, {}
    if regions & {"canada", "world"}:
        forecast = partial(_forecast, world_weather.forecast, "Banff", BANFF)
        probes["Forecast abroad"] = _Probe("world_weather_url", forecast)
    if "canada" in regions:
        alerts = partial(_alerts, canada_alerts.alerts, "Banff", BANFF)
        probes["Canada's weather alerts"] = _Probe("canada_alerts_url", alerts)
        probes["Avalanche Canada"] = _Probe("canada_avalanche_url", _canada_avalanche)
        probes["Canada's place names"] = _Probe("canada_places_url", _canada_places)
        for part in ("tiles", "labels"):
            setting = f"canada_{part}_url"
            probes[f"Canada's map {part}"] = _Probe(setting, partial(_tile, setting, BANFF_TILE))
    if "world" in regions:
        probes["World place names"] = _Probe("world_places_url", _world_places)
    return probes


def _run(
    sources: Sources, in_scene: bool, recorder: Recorder | None, subject: str, probe: _Probe
) -> Diagnosis:
    def overhear(url: str, parameters: Parameters, response: Response) -> None:
        asking.statuses[url.replace(firms.MIRROR, firms.HOST)] = response.status
        if recorder and probe.may_be_saved:
            recorder.overhear(url, parameters, response)

    upstream = replace(sources.upstream, http=replace(sources.upstream.http, overhear=overhear))
    asking = _Asking(subject, replace(sources, upstream=upstream))
    try:
        with reading(subject):
            return probe.ask(asking)
    except TrailTextError as error:
        reason = error.reason if isinstance(error, Unavailable) else error.status
        fix = _fix(reason, Addresses.variable(probe.setting))
        in_the_scene = "Give the scene a file for it that can be read, and no fault."
        return failed(subject, f"Unavailable: {reason}.", in_the_scene if in_scene else fix)


def _fix(reason: str, variable: str) -> str:
    if reason == "no connection":
        return "Check the network."
    if reason.startswith(
        ("timed out", "connection lost", "HTTP 5", "HTTP 429", "service error 429")
    ):
        return f"The provider is down or busy. If it stays so, look for a new {variable}."
    if reason in ("HTTP 401", "HTTP 403"):
        return "Check its key, if it has one, and give the provider an address with --contact."
    return f"It has moved or changed. Set {variable}, or mend its reader in trailtext/sources/."


def _feed(feed: Feed, asking: _Asking) -> Diagnosis:
    upstream = asking.sources.upstream
    if feed.address is OVERPASS:  # which only the schedule asks
        upstream = replace(upstream, http=replace(upstream.http, is_patient=True))
    fetched = feed.fetch(upstream)
    features, caveats = fetched if isinstance(fetched, WithCaveats) else (fetched, ())
    finding = judge_feed(asking.subject, feed, features, upstream.now)
    if finding.verdict == "fail":
        return finding
    if feed.address is firms.ADDRESS and (hidden := _hidden_by_firms(asking)):
        return hidden
    trail = next((trail for trail, its in TRAIL_FEEDS.items() if its is feed), None)
    if trail and trail.has_official_miles and (outdated := _outdated_markers(trail, asking)):
        return outdated
    said = " ".join(caveat.text for caveat in caveats[:2])
    return replace(finding, detail=f"{finding.detail} {said}".strip())


def _hidden_by_firms(asking: _Asking) -> Diagnosis | None:
    """Its reader carries on without a refused key or a missing satellite, and tells nobody."""
    bulk = any("/data/active_fire/" in path for path in asking.statuses)
    if bulk and asking.sources.upstream.secret(firms.KEY_VARIABLE):
        fix = f"Replace {firms.KEY_VARIABLE}, or delete it."
        return warned(asking.subject, "The key was refused, so the bulk files are used.", fix)
    if missing := sum(status >= 400 for status in asking.statuses.values()):
        fix = "If it lasts, compare the paths in trailtext/sources/firms.py with NASA's."
        return warned(asking.subject, f"Satellites whose file is missing: {missing}.", fix)
    return None


def _outdated_markers(trail: LongTrail, asking: _Asking) -> Diagnosis | None:
    """The line is edited in place. The markers get a new address, and the old one stays up."""
    upstream, layers = asking.sources.upstream, addresses_of(trail)
    with suppress(Unavailable):
        line, markers = (
            arcgis.last_edited(upstream.http, trail.provides, upstream.addresses.of(layer))
            for layer in layers
        )
        if line and markers and line - markers > MARKERS_MAY_LAG:
            detail = f"The line is from {line:%Y-%m-%d}, and its miles from {markers:%Y-%m-%d}."
            variable = Addresses.variable(layers[1].setting)
            return warned(asking.subject, detail, f"If there are newer markers, set {variable}.")
    return None


def _link(link: str | None, asking: _Asking) -> Diagnosis:
    """Never a failure: most texts carry their position beside the link."""
    upstream = asking.sources.upstream
    mend = "A text with only a link will get no position. See trailtext/locate/links.py."
    try:
        if link:
            return passed(asking.subject, f"It leads to {links.follow(link, upstream)}.")
        onward = links.ask_once(NOBODYS_LINK, upstream).headers.get("location", "")
    except TrailTextError as error:
        reason = error.reason if isinstance(error, Unavailable) else "no position was found"
        return warned(asking.subject, f"Not followed: {reason}.", mend)
    host = urlsplit(urljoin(NOBODYS_LINK, onward)).hostname
    if host not in links.INREACH_HOSTS:
        return warned(asking.subject, f"They now lead to {host}.", mend)
    return passed(asking.subject, f"They lead to {host}. To read a real one, give --link.")


def _holds(asking: _Asking, detail: str, expected: Mapping[str, object]) -> Diagnosis:
    if lacking := [what for what, found in expected.items() if not found]:
        fix = "If the provider has changed, mend its reader in trailtext/sources/."
        return failed(asking.subject, f"The answer lacks {', '.join(lacking)}.", fix)
    return passed(asking.subject, detail)


def _place_names(asking: _Asking) -> Diagnosis:
    near = [
        one for one in gnis.named(asking.sources, [PASS_NAME.lower()]) if _is_at(one.point, PASS)
    ]
    expected = {f"{PASS_NAME}, WA": any(place.state == "WA" for place in near)}
    return _holds(asking, f"{PASS_NAME} is where it should be.", expected)


def _canada_places(asking: _Asking) -> Diagnosis:
    named = canada_places.matching(asking.sources, "banff", "AB")
    around = canada_places.within(asking.sources, "town", grown(Bounds.of(BANFF), 5))
    expected = {
        "Banff, AB": any(one.state == "AB" and _is_at(one.point, BANFF) for one in named),
        "the towns near it": around,
    }
    return _holds(asking, "Banff is where it should be.", expected)


def _world_places(asking: _Asking) -> Diagnosis:
    named = world_places.matching(asking.sources, "chamonix", "FR")
    expected = {"Chamonix, France": any(_is_at(one.point, CHAMONIX) for one in named)}
    return _holds(asking, "Chamonix is where it should be.", expected)


def _is_at(point: Point, known: Point) -> bool:
    return math.dist(point.lonlat, known.lonlat) < NEAR_DEGREES


def _other_trails(asking: _Asking) -> Diagnosis:
    for name in TRAILS:
        if routes := osm_trails.routes_named(asking.sources, name):
            if any("/details/relation/" in url for url in asking.statuses):
                fix = f"If it lasts, set {Addresses.variable('overpass_url')} to another server."
                return warned(asking.subject, "Overpass failed; Waymarked Trails stood in.", fix)
            miles = routes[0].trail.last_mile
            return _holds(asking, f"The {name} is {miles:.0f} miles long.", {"a line": miles > 1})
    return _holds(asking, "", {f"the {TRAILS[0]}": False})


def _forecast(
    fetch: Callable[[Sources, Point], Fetched[Forecast]], name: str, point: Point, asking: _Asking
) -> Diagnosis:
    forecast = fetch(asking.sources, point).report
    expected = {
        "temperatures": any(one.temperature_f is not None for one in forecast.periods),
        "wind speeds": any(one.wind_mph is not None for one in forecast.periods),
        "summaries": all(one.summary for one in forecast.periods),
        "an elevation": forecast.elevation_feet,
    }
    return _holds(asking, f"{len(forecast.periods)} periods for {name}.", expected)


def _alerts(
    fetch: Callable[[Sources, Point], Fetched[Notices]], name: str, point: Point, asking: _Asking
) -> Diagnosis:
    notices = fetch(asking.sources, point).report.notices
    return passed(asking.subject, f"{len(notices)} in force at {name}.")


def _air(asking: _Asking) -> Diagnosis:
    hours, now = air.air_forecast(asking.sources, PASS).report.aqi_by_hour, asking.sources.cache.now
    return _holds(asking, f"{len(hours)} hours of AQI.", {"the coming hours": max(hours) > now})


def _avalanche(asking: _Asking) -> Diagnosis:
    zones = avalanche.avalanche_zones(asking.sources).report.zones
    rated = [zone for zone in zones if zone.level]
    expected = {"when ratings expire": not rated or any(zone.expires_at for zone in rated)}
    return _holds(asking, f"{len(zones)} zones, {len(rated)} rated.", expected)


def _canada_avalanche(asking: _Asking) -> Diagnosis:
    bulletin = canada_avalanche.bulletin_at(asking.sources, BANFF).report.bulletin
    return _holds(asking, "Banff has a bulletin.", {"a bulletin for Banff": bulletin})


def _tile(address: str, tile: tiles.Tile, asking: _Asking) -> Diagnosis:
    template = getattr(asking.sources.upstream.addresses, address)
    if image := tiles.fetch_tiles(asking.sources, template, [tile]).get(tile):
        return passed(asking.subject, f"A tile of {image.width} px.")
    status = next(reversed(asking.statuses.values()), None)
    reason = {None: "no connection", 200: "unreadable answer"}.get(status, f"HTTP {status}")
    raise Unavailable(tiles.SOURCE, reason)


def _terrain(asking: _Asking) -> Diagnosis:
    [feet] = terrain.heights_feet(asking.sources.upstream, [PASS.lonlat])
    expected = {f"the height of {PASS_NAME}": abs(feet - PASS_FEET) < PASS_FEET / 3}
    return _holds(asking, f"{PASS_NAME} is at {feet:,.0f} feet.", expected)


def _mapbox(asking: _Asking) -> Diagnosis:
    upstream, style = asking.sources.upstream, BaseMapSettings.from_environment().mapbox_topo_style
    tiles.fetch_mapbox(upstream, upstream.secret(MAPBOX_TOKEN) or "", style, PASS, 10, SIZE_PX)
    return passed(asking.subject, "The token is good.")
