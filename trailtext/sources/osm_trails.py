"""Trails by name from OpenStreetMap: Waymarked Trails finds the route, Overpass gives its ways.

Overpass blocks by address, and Lambda's are shared. So Waymarked Trails gives the ways if it fails.
"""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from layers_store.packing import pack, unpack
from trailtext.clock import Deadline
from trailtext.domain.gaps import DataKind
from trailtext.domain.units import METRES_PER_MILE
from trailtext.errors import NotFound, Unavailable
from trailtext.geo.earth import EQUATOR_RADIUS_MILES
from trailtext.geo.stitching import Node, stitch
from trailtext.geo.trail import Trail
from trailtext.leases import Lease, Rest, leased, wait_for_holder
from trailtext.sources.fields import plain_name
from trailtext.sources.http import parse_json
from trailtext.sources.shapes import gathered
from trailtext.sources.sources import Sources
from trailtext.sources.trail_packing import read_trail, trail_features
from trailtext.sources.upstream import Upstream, reading
from trailtext.storage import Key, Table
from trailtext.text.names import fold
from trailtext.wording import notes

NAME = DataKind.OSM_TRAILS
CREDIT = "OpenStreetMap contributors"
FRESH_FOR = timedelta(weeks=4)
MAX_NAMESAKES = 10  # once sections are folded into their routes
MAX_ASKED_SINGLY = 20
SINGLY_AT_ONCE = 3
QUERY_TIMEOUT_S = 25
REST_AFTER_FAILURE = timedelta(seconds=30)  # what Overpass asks for after a 429
POLL_S = 0.25

_TURN = Key("upstream#overpass", "lease")
_REST = Rest(
    REST_AFTER_FAILURE, lambda error: error.reason if isinstance(error, Unavailable) else None
)
_NOT_THE_ROUTE = {"alternate", "alternative", "approach", "connection", "excursion", "link"}
_DESIGNATION = re.compile(r"^the |\b(national )?(scenic|recreation(al)?|historic) (?=trail$)")

Relations = dict[int, dict[str, Any]]


class _Course(NamedTuple):
    parts: set[int]  # ids of what it is made of. A section's are all among its route's
    ways: list[list[Node]]


class Route(NamedTuple):
    id: int
    trail: Trail


def routes_named(sources: Sources, name: str) -> list[Route]:
    """Each route whose whole name or reference is `name`, but for sections of one another."""
    addresses, deadline = sources.upstream.addresses, sources.upstream.http.deadline
    question = f"osm trail v1 {addresses.trail_search_url} {addresses.overpass_url} {_key(name)}"

    def fetch() -> bytes:
        with reading(NAME):
            names = _search(sources.upstream, name)
        packed = partial(_packed, sources.upstream, names)
        try:
            with _turn(sources.snapshots.leases, deadline) if names else nullcontext():
                # Whoever went before us may have asked the same.
                return sources.cache.get(question, FRESH_FOR, lambda: packed(_from_overpass)).body
        except Unavailable:
            if len(names) > MAX_ASKED_SINGLY:
                raise
            return packed(_from_waymarked)

    return _routes(sources.cache.get(question, FRESH_FOR, fetch).body)


def ways_of(upstream: Upstream, relation: int, *, may_ask_overpass: bool) -> list[list[Node]]:
    """Of one route, and of all those under it."""
    if may_ask_overpass and upstream.leases:
        with suppress(Unavailable), _turn(upstream.leases, upstream.http.deadline), reading(NAME):
            return _from_overpass(upstream, [relation])[0].ways
    with reading(NAME):
        return _from_waymarked(upstream, [relation])[0].ways


@lru_cache(maxsize=4)
def _routes(packed: bytes) -> list[Route]:
    features = unpack(packed)
    return [
        Route(row["id"], read_trail(features, index, row["name"], CREDIT))
        for index, row in enumerate(features.properties)
    ]


def _key(name: str) -> str:
    return _DESIGNATION.sub("", fold(name)).removesuffix(" trail")


@contextmanager
def _turn(leases: Table, deadline: Deadline) -> Iterator[None]:
    """Overpass forbids parallel workers, so every function takes the same lease."""
    while True:
        with leased(leases, _TURN, timedelta(seconds=deadline.remaining_s + 5), _REST) as ours:
            if ours:
                yield
                return
        wait_for_holder(leases, _TURN, leases.get(_TURN, Lease), NAME, deadline, POLL_S)


def _packed(
    upstream: Upstream,
    names: dict[int, str],
    download: Callable[[Upstream, list[int]], list[_Course]],
) -> bytes:
    with reading(NAME):
        courses = download(upstream, list(names)) if names else []
        whole = {
            id_: course.ways
            for id_, course in zip(names, courses, strict=True)
            if course.ways and not any(course.parts < other.parts for other in courses)
        }
        if len(whole) > MAX_NAMESAKES:
            raise NotFound(notes.MANY_TRAILS)
        trails = [
            trail_features(*stitch(ways), {"id": id_, "name": names[id_]})
            for id_, ways in whole.items()
        ]
    return pack(gathered(trails))


def _search(upstream: Upstream, name: str) -> dict[int, str]:
    """The search is fuzzy. A name that is only similar would be the wrong trail."""
    url = f"{upstream.addresses.trail_search_url}/list/search"
    results = upstream.http.json(NAME, url, {"query": name, "limit": 100})["results"]
    return {
        int(result["id"]): plain_name(result.get("name") or result["ref"], 60) or name
        for result in results
        if any(_key(result.get(field) or "") == _key(name) for field in ("name", "ref"))
    }


def _from_overpass(upstream: Upstream, ids: list[int]) -> list[_Course]:
    relations = _download(upstream, ids)
    return [
        _Course(family, [way for member in family for way in _ways(relations[member])])
        for family in (_family(relations, id_) for id_ in ids)
    ]


def _download(upstream: Upstream, ids: list[int]) -> Relations:
    """`>>` goes down through superroutes, whose own members carry no geometry."""
    chosen = ",".join(map(str, ids))
    timeout_s = round(upstream.http.allowing(QUERY_TIMEOUT_S))
    query = f"[out:json][timeout:{timeout_s}];rel(id:{chosen});(._;>>;);rel._;out geom;"
    response = upstream.http.request(
        NAME,
        upstream.addresses.overpass_url,
        form={"data": query},
        timeout_s=timeout_s + 15,  # it may queue for that long first
        tries=1,
    )
    answer = parse_json(NAME, response.body)
    if "remark" in answer:  # it ran out of time or memory, and `elements` may be partial
        raise Unavailable(NAME, "incomplete answer")
    return {one["id"]: one for one in answer["elements"] if one["type"] == "relation"}


def _family(relations: Relations, root: int) -> set[int]:
    """A route and all those under it. One that is missing is a `KeyError`, not a shorter trail."""
    family, waiting = set(), [root]
    while waiting:
        if (id_ := waiting.pop()) not in family:
            family.add(id_)
            waiting += (member["ref"] for member in _members(relations[id_], "relation"))
    return family


def _ways(relation: dict[str, Any]) -> Iterator[list[Node]]:
    for member in _members(relation, "way"):
        way: list[Node] = []
        for node in [*member["geometry"], None]:  # a null stands for nodes that were left out
            if node:
                way.append((float(node["lon"]), float(node["lat"])))
            elif way:
                yield way
                way = []


def _members(relation: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    members = relation["members"]
    return [one for one in members if one["type"] == kind and one["role"] not in _NOT_THE_ROUTE]


def _from_waymarked(upstream: Upstream, ids: list[int]) -> list[_Course]:
    def course(id_: int) -> _Course:
        url = f"{upstream.addresses.trail_search_url}/details/relation/{id_}"
        ways = [*_main_ways(parse_json(NAME, upstream.http.download(NAME, url))["route"])]
        lines = [_in_degrees(way["geometry"]["coordinates"]) for way in ways]
        return _Course({way["id"] for way in ways}, lines)

    with ThreadPoolExecutor(SINGLY_AT_ONCE) as pool:
        return list(pool.map(course, ids))


def _main_ways(segment: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Not the appendices, and of a stretch that is split by direction, only the way forward."""
    if segment["route_type"] == "base":
        yield segment
        return
    inner = {"route": "main", "split": "forward", "linear": "ways"}[segment["route_type"]]
    for one in segment[inner]:
        yield from _main_ways(one)


def _in_degrees(web_mercator_metres: list[list[float]]) -> list[Node]:
    x, y = np.array(web_mercator_metres, float).T / (EQUATOR_RADIUS_MILES * METRES_PER_MILE)
    lonlat = np.degrees([x, np.arctan(np.sinh(y))]).round(7)  # as OpenStreetMap holds them
    return list(zip(*lonlat.tolist(), strict=True))
