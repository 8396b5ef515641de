"""A way that the search found, as a row of the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.domain.compass import degrees_of
from trailtext.domain.thresholds import CLOSE_MILES, URGENT_MILES
from trailtext.geo.earth import miles_between
from trailtext.geo.trail import Trail
from trailtext.routing.crossings import crossing_at
from trailtext.routing.ground import Ground
from trailtext.routing.legs import legs_of
from trailtext.routing.network import EdgeTag, LandmarkKind, NodeTag
from trailtext.routing.obstacles import Danger, nearest
from trailtext.routing.roads import Leads
from trailtext.routing.search import Reached, gets_nearer
from trailtext.tools.ways_out import Burning, Caution, Clearance, Exit
from trailtext.trails.catalogue import RoadCrossing

NAMED_WITHIN_MILES = 0.15  # by a trailhead or a car park
SETTLEMENT_MILES = 2
WIND_SPREAD_DEGREES = 30  # to either side
WIND_SAMPLES = 20

_CAUTIONS: dict[Caution, EdgeTag] = {
    "private": EdgeTag.PRIVATE,
    "ford": EdgeTag.FORD,
    "rough": EdgeTag.ROUGH,
    "faint": EdgeTag.FAINT,
    "informal": EdgeTag.INFORMAL,
    "seasonal": EdgeTag.SEASONAL,
}
_ROAD_LEADS = {
    Leads.ONLY_PAST_THE_FIRE: "only_past_fire",
    Leads.MAYBE_PAST_THE_FIRE: "maybe_past_fire",
    Leads.PAST_THE_FIRE_OR_ON: "maybe_past_fire",
    Leads.BEHIND_A_GATE: "behind_a_gate",
    Leads.AWAY: "away",
}


@dataclass(frozen=True)
class Describer:
    ground: Ground
    trail: Trail | None  # with miles, that the hiker is on
    crossings: Sequence[RoadCrossing]  # if the network was made from these
    wind_from: str | None

    def exit(self, reached: Reached) -> Exit:
        ground, way = self.ground, reached.way
        line, legs = ground.plane.line(way.lonlat), legs_of(way, ground.graph, self.trail)
        longitude, latitude = way.lonlat[-1].round(5).tolist()
        climb_feet = way.climb_feet
        return Exit.model_validate(
            {
                **self._naming(reached),
                "latitude": latitude,
                "longitude": longitude,
                "walk_miles": round(way.miles, 2),
                "via": list(dict.fromkeys(leg.name for leg in legs if leg.name)),
                "climb_feet": None if climb_feet is None else round(climb_feet, -1),
                "legs": legs,
                "road_leads": _ROAD_LEADS.get(reached.leads, "unknown"),
                "clearance": clearance(ground.dangers, line, CLOSE_MILES),
                "gets_nearer": gets_nearer(ground, way),
                "closed_miles": round(ground.closed_miles(way), 2),
                "downwind_of": self._upwind(line),
                "cautions": self._cautions(reached),
            }
        )

    def _naming(self, reached: Reached) -> dict[str, Any]:
        graph, node = self.ground.graph, reached.way.pieces[-1].end
        if self.crossings:
            crossing = crossing_at(graph.network, node, self.crossings)
            return {
                "name": crossing.road,
                "kind": "road",
                "near": crossing.near,
                "mile": crossing.mile,
            }
        edges = [step >> 1 for step in graph.steps_from(node)]
        if not reached.way.miles and not reached.is_trailhead:
            edges.insert(0, self.ground.start.edge)
        roads = sorted(
            (edge for edge in edges if graph.tags[edge] & EdgeTag.ROAD),
            key=lambda edge: not graph.tags[edge] & EdgeTag.MAIN_ROAD,
        )
        road = next(filter(None, map(graph.network.name_of, roads)), None)
        site = self._landmark(reached, ("trailhead", "parking"), NAMED_WITHIN_MILES)
        town = self._landmark(reached, ("settlement",), SETTLEMENT_MILES)
        if reached.is_trailhead and (site or not road):
            kind, name, near = "trailhead", site, road or town
        else:
            kind, name, near = "road", road, site or town
        return {"name": name or f"Unnamed {kind}", "unnamed": not name, "kind": kind, "near": near}

    def _landmark(self, at: Reached, kinds: Sequence[LandmarkKind], miles: float) -> str | None:
        named = [
            one for one in self.ground.graph.network.landmarks if one.name and one.kind in kinds
        ]
        if not named:
            return None
        off = miles_between([(one.longitude, one.latitude) for one in named], at.way.lonlat[-1])
        return named[off.argmin()].name if off.min() <= miles else None

    def _cautions(self, reached: Reached) -> list[Caution]:
        graph, pieces = self.ground.graph, reached.way.pieces
        tags = reduce(or_, (graph.tags[piece.edge] for piece in pieces if piece.miles), 0)
        if any(graph.node_tags[piece.end] & NodeTag.FORD for piece in pieces):
            tags |= EdgeTag.FORD
        return [caution for caution, tag in _CAUTIONS.items() if tags & tag]

    def _upwind(self, line: shapely.LineString) -> Burning | None:
        """What lies in a wedge that opens upwind from some point of the way."""
        near = [one for one in self.ground.dangers if one.is_within(line, URGENT_MILES)]
        if not (self.wind_from and near):
            return None
        sides = np.radians(degrees_of(self.wind_from) + np.array([-1, 0, 1]) * WIND_SPREAD_DEGREES)
        wedge = np.vstack([[0, 0], URGENT_MILES * np.stack([np.sin(sides), np.cos(sides)], 1)])
        points = shapely.line_interpolate_point(line, np.linspace(0, line.length, WIND_SAMPLES))
        wedges = shapely.polygons(shapely.get_coordinates(points)[:, None] + wedge)
        found = nearest([one for one in near if one.is_within(wedges, 0).any()], line)
        return found[1].what if found else None


def clearance(dangers: Sequence[Danger], shape: BaseGeometry, within: float) -> Clearance | None:
    found = nearest([one for one in dangers if one.is_within(shape, within)], shape)
    return Clearance(miles=round(max(found[0], 0), 2), of=found[1].what) if found else None
