"""Waymarked Trails and Overpass, over route relations saved from Overpass."""

import math
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from infra.local.scenes.files import BadScene, read_json
from infra.local.server import HttpRequest, HttpResponse

_BY_ID = re.compile(r"\brel(?:ation)?\((?:id:)?([\d,\s]+)\)")
_DESCENDS = re.compile(r">>|\brel(?:ation)?\(r\b")
_SIMILAR_FROM = 0.6
_DETAILS = re.compile(r"/details/relation/(\d+)")
_APPENDICES = {"alternative", "approach", "connection", "excursion"}
_EARTH_RADIUS_M = 6_378_137


class Osm:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._relations: dict[int, dict[str, Any]] = {}
        for path in paths:
            answer = read_json(path)
            if "elements" not in answer or "remark" in answer:
                raise BadScene(f"{path}: not a complete Overpass answer")
            self._relations |= {
                element["id"]: element
                for element in answer["elements"]
                if element["type"] == "relation"
            }

    def __contains__(self, relation: object) -> bool:
        return relation in self._relations

    def waymarked(self, path: str, request: HttpRequest) -> HttpResponse:
        if path == "/list/search":
            return self._search(request)
        try:
            number = int(asked[1]) if (asked := _DETAILS.fullmatch(path)) else 0
            return HttpResponse.json(
                {"type": "relation", "id": number, "route": self._route(number)}
            )
        except KeyError:
            return HttpResponse.json({"error": "No such route."}, 404)

    def _route(self, number: int) -> dict[str, Any]:
        route: dict[str, Any] = {"route_type": "route", "main": [], "appendices": []}
        for member in self._relations[number]["members"]:
            if member["type"] != "node":
                segment = _linear(member) if member["type"] == "way" else self._route(member["ref"])
                route["appendices" if member["role"] in _APPENDICES else "main"].append(segment)
        return route

    def _search(self, request: HttpRequest) -> HttpResponse:
        """Like the real one, it also offers names that are merely similar."""
        wanted, limit = request.query.get("query", "").lower(), request.query.get("limit", "10")
        if not wanted or not limit.isdecimal():
            return HttpResponse.json({"error": "Parameter 'query' or 'limit' is invalid."}, 400)
        scored = []
        for number, relation in self._relations.items():
            names = {key: name for key in ("name", "ref") if (name := relation["tags"].get(key))}
            score = SequenceMatcher(None, wanted, names.get("name", "").lower()).ratio()
            if names.get("ref", "").lower() == wanted:
                score = 2
            if score >= _SIMILAR_FROM:
                scored.append((-score, number, {"type": "relation", "id": number, **names}))
        results = [result | {"group": "REG"} for *_, result in sorted(scored)]
        return HttpResponse.json({"query": wanted, "results": results[: min(int(limit), 100)]})

    def interpret(self, request: HttpRequest) -> HttpResponse:
        """Understands relations asked for by id, and a descent to their child relations."""
        agent = request.headers.get("user-agent", "").lower()
        if not agent or agent.startswith(("python", "curl", "mozilla")):
            return HttpResponse(406, b"<html><body>Not Acceptable</body></html>")
        script = (request.query | dict(parse_qsl(request.body.decode()))).get("data", "")
        listed = _BY_ID.search(script)
        if not listed or "[out:json]" not in script or not re.search(r"\bout\b[^;:]*;\s*$", script):
            return HttpResponse(400, b"<html><body>Error: parse error</body></html>")
        numbers = [int(number) for number in re.findall(r"\d+", listed[1])]
        found = {}
        while numbers:
            number = numbers.pop(0)
            if number in self._relations and number not in found:
                found[number] = self._relations[number]
                if _DESCENDS.search(script):
                    members = found[number]["members"]
                    numbers += [child["ref"] for child in members if child["type"] == "relation"]
        return HttpResponse.json({"version": 0.6, "elements": list(found.values())})


def _linear(way: dict[str, Any]) -> dict[str, Any]:
    """In EPSG:3857."""
    radians = [(math.radians(at["lon"]), math.radians(at["lat"])) for at in way["geometry"] if at]
    metres = [[_EARTH_RADIUS_M * x, _EARTH_RADIUS_M * math.asinh(math.tan(y))] for x, y in radians]
    line = {"type": "LineString", "coordinates": metres}
    return {
        "route_type": "linear",
        "ways": [{"route_type": "base", "id": way["ref"], "geometry": line}],
    }
