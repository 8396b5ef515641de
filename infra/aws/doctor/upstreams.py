"""Asks each upstream a question through the service's own source modules, and reads the answer."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import httpx2

from functions import _sources
from infra.aws.doctor.feeds import judge_feed
from infra.aws.doctor.findings import Diagnosis, failed, passed, warned
from trailtext.clock import Deadline
from trailtext.domain.extent import Point
from trailtext.errors import TrailTextError, Unavailable
from trailtext.maps.base_maps import BaseMapSettings
from trailtext.render.view import SIZE_PX
from trailtext.sources import air, avalanche, firms, gnis, nws, osm_trails, tiles
from trailtext.sources.addresses import Addresses
from trailtext.sources.catalogue import scheduled
from trailtext.sources.http import new_client
from trailtext.sources.snapshots import Feed, WithCaveats
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import reading

TIMEOUT_S = 120
MAPBOX_TOKEN = "TRAILTEXT_MAPBOX_TOKEN"
# Questions whose answers are known, in the world and in the demo alike.
PASS_NAME, PASS = "Snoqualmie Pass", Point(latitude=47.428, longitude=-121.4135)
PASS_TILE = (10, 166, 358)
TRAILS = ("Wonderland Trail", "Snow Lake Trail")
NEAR_DEGREES = 0.1


@dataclass(frozen=True)
class _Asking:
    subject: str
    sources: Sources
    statuses: dict[str, int] = field(default_factory=dict)  # by path, which may hold a key


class _Probe(NamedTuple):
    setting: str  # of its address
    ask: Callable[[_Asking], Diagnosis]


def check_upstreams(in_scene: bool) -> Iterator[Diagnosis]:
    """A local stack must be running. Its caches are empty, so every answer is a fresh one."""
    sources = _sources.sources(Deadline.after(TIMEOUT_S))
    probes = {
        **{
            f"Feed {feed.key}": _Probe(feed.address.setting, partial(_feed, feed))
            for feed in scheduled()
        },
        "Place names": _Probe("places_url", _place_names),
        "Other trails": _Probe("overpass_url", _other_trails),
        "Forecast": _Probe("weather_url", _forecast),
        "Weather alerts": _Probe("weather_url", _alerts),
        "Air quality": _Probe("air_quality_url", _air),
        "Avalanche": _Probe("avalanche_url", _avalanche),
        "Topo tiles": _Probe("topo_tiles_url", partial(_tile, "topo_tiles_url")),
        "Imagery tiles": _Probe("imagery_tiles_url", partial(_tile, "imagery_tiles_url")),
    }
    if sources.upstream.secret(MAPBOX_TOKEN) and not in_scene:
        probes["Mapbox"] = _Probe("mapbox_url", _mapbox)
    with ThreadPoolExecutor(len(probes)) as pool:
        yield from pool.map(partial(_run, sources, in_scene), probes, probes.values())


def _run(sources: Sources, in_scene: bool, subject: str, probe: _Probe) -> Diagnosis:
    with new_client(_sources.SourceSettings.from_environment().contact) as client:
        upstream = replace(sources.upstream, http=replace(sources.upstream.http, client=client))
        asking = _Asking(subject, replace(sources, upstream=upstream))

        def note(response: httpx2.Response) -> None:
            asking.statuses[response.url.path] = response.status_code

        client.event_hooks["response"].append(note)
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
    fetched = feed.fetch(upstream)
    features, caveats = fetched if isinstance(fetched, WithCaveats) else (fetched, ())
    finding = judge_feed(asking.subject, feed, features, upstream.now)
    if finding.verdict == "fail":
        return finding
    if feed.address is firms.ADDRESS and (hidden := _hidden_by_firms(asking)):
        return hidden
    said = " ".join(caveat.text for caveat in caveats[:2])
    return replace(finding, detail=f"{finding.detail} {said}".strip())


def _hidden_by_firms(asking: _Asking) -> Diagnosis | None:
    """Its reader carries on without a refused key or a missing satellite, and tells nobody."""
    bulk = any("/data/active_fire/" in path for path in asking.statuses)
    if bulk and asking.sources.upstream.secret(firms.KEY_VARIABLE):
        fix = f"Replace {firms.KEY_VARIABLE}, or delete it."
        return warned(asking.subject, "The key was refused, so the bulk files are used.", fix)
    files = {
        path.replace(firms.MIRROR, firms.HOST): status for path, status in asking.statuses.items()
    }
    if missing := sum(status >= 400 for status in files.values()):
        fix = "If it lasts, compare the paths in trailtext/sources/firms.py with NASA's."
        return warned(asking.subject, f"Satellites whose file is missing: {missing}.", fix)
    return None


def _holds(asking: _Asking, detail: str, expected: Mapping[str, object]) -> Diagnosis:
    if lacking := [what for what, found in expected.items() if not found]:
        fix = "If the provider has changed, mend its reader in trailtext/sources/."
        return failed(asking.subject, f"The answer lacks {', '.join(lacking)}.", fix)
    return passed(asking.subject, detail)


def _place_names(asking: _Asking) -> Diagnosis:
    near = [
        place
        for place in gnis.named(asking.sources, [PASS_NAME.lower()])
        if abs(place.point.latitude - PASS.latitude) < NEAR_DEGREES
        and abs(place.point.longitude - PASS.longitude) < NEAR_DEGREES
    ]
    expected = {f"{PASS_NAME}, WA": any(place.state == "WA" for place in near)}
    return _holds(asking, f"{PASS_NAME} is where it should be.", expected)


def _other_trails(asking: _Asking) -> Diagnosis:
    for name in TRAILS:
        if routes := osm_trails.routes_named(asking.sources, name):
            miles = routes[0].trail.last_mile
            return _holds(asking, f"The {name} is {miles:.0f} miles long.", {"a line": miles > 1})
    return _holds(asking, "", {f"the {TRAILS[0]}": False})


def _forecast(asking: _Asking) -> Diagnosis:
    forecast = nws.forecast(asking.sources, PASS).report
    expected = {
        "temperatures": any(one.temperature_f is not None for one in forecast.periods),
        "wind speeds": any(one.wind_mph is not None for one in forecast.periods),
        "summaries": all(one.summary for one in forecast.periods),
        "an elevation": forecast.elevation_feet,
    }
    return _holds(asking, f"{len(forecast.periods)} periods for {PASS_NAME}.", expected)


def _alerts(asking: _Asking) -> Diagnosis:
    notices = nws.alerts(asking.sources, PASS).report.notices
    return passed(asking.subject, f"{len(notices)} in force at {PASS_NAME}.")


def _air(asking: _Asking) -> Diagnosis:
    hours, now = air.air_forecast(asking.sources, PASS).report.aqi_by_hour, asking.sources.cache.now
    return _holds(asking, f"{len(hours)} hours of AQI.", {"the coming hours": max(hours) > now})


def _avalanche(asking: _Asking) -> Diagnosis:
    zones = avalanche.avalanche_zones(asking.sources).report.zones
    rated = [zone for zone in zones if zone.level]
    expected = {"when ratings expire": not rated or any(zone.expires_at for zone in rated)}
    return _holds(asking, f"{len(zones)} zones, {len(rated)} rated.", expected)


def _tile(address: str, asking: _Asking) -> Diagnosis:
    template = getattr(asking.sources.upstream.addresses, address)
    if image := tiles.fetch_tiles(asking.sources, template, [PASS_TILE]).get(PASS_TILE):
        return passed(asking.subject, f"A tile of {image.width} px.")
    status = next(reversed(asking.statuses.values()), None)
    reason = {None: "no connection", 200: "unreadable answer"}.get(status, f"HTTP {status}")
    raise Unavailable(tiles.SOURCE, reason)


def _mapbox(asking: _Asking) -> Diagnosis:
    upstream, style = asking.sources.upstream, BaseMapSettings.from_environment().mapbox_topo_style
    tiles.fetch_mapbox(upstream, upstream.secret(MAPBOX_TOKEN) or "", style, PASS, 10, SIZE_PX)
    return passed(asking.subject, "The token is good.")
