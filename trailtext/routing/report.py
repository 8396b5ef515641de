"""The result of `ways_out`, from a map and feeds that are already read."""

from collections.abc import Callable
from typing import Any, NamedTuple

from trailtext.domain.compass import compass_point
from trailtext.domain.gaps import HAZARD_DATA, DataKind, Gap
from trailtext.domain.thresholds import URGENT_MILES
from trailtext.errors import NotCovered, Unavailable
from trailtext.geo.countries import country_at
from trailtext.geo.earth import bearing_degrees
from trailtext.geo.plane import ORIGIN
from trailtext.hazards.readings import Readings
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.routing.escape import Escape, TrailMap
from trailtext.routing.exits import Describer, clearance
from trailtext.routing.obstacles import KEPT_OFF_MILES, obstacles_in
from trailtext.tools.ways_out import Clearance, Reason, WaysOut
from trailtext.wording.emergency_numbers import emergency_number

ON_A_WAY_MILES = 0.05

_MESSAGES: dict[Reason | None, str] = {
    None: "Mapped ways only, not checked on the ground.",
    "in_fire": "The location is inside a fire's perimeter.",
    "near_fire": "Every mapped way out passes near a fire.",
    "closed": "Every mapped way out that keeps from fire is closed.",
    "no_connection": "The map shows no connection to a trailhead or a public road.",
}
_CLOSED_OR_EVACUATED = (
    "Every mapped way out that keeps from fire is closed, or under an evacuation order."
)


class Routed(NamedTuple):
    result: WaysOut
    escape: Escape | None  # which has the geometry; None if the place is on no way of the map


def report(
    around: Surroundings,
    trail_map: TrailMap,
    readings: Readings,
    wind_from: Callable[[], str | None],
) -> Routed:
    readings = readings.seen_from(around.states, around.reach)
    as_of = readings.as_of(DataKind.PERIMETERS)
    if (failure := readings.failure(DataKind.PERIMETERS)) or not as_of:
        raise failure or Unavailable(DataKind.PERIMETERS, "no feed")
    area = around.area
    dangers, orders = obstacles_in(readings, around, trail_map.plane)
    reason: Reason | None
    too_near: Clearance | None
    if holding := next((one for one in dangers if one.holds_the_hiker), None):
        escape, reason, too_near = None, "in_fire", Clearance(miles=0, of=holding.what)
    else:
        escape = trail_map.escape(dangers, orders)
        reason = escape.reason if escape else "no_connection"
        too_near = clearance(dangers, ORIGIN, KEPT_OFF_MILES)
    avoids_evacuations = any(one.is_an_evacuation for one in orders)
    is_evacuated = avoids_evacuations and reason == "closed"
    result = WaysOut(
        status="empty" if reason else "ok",
        place=area.name,
        reason=reason,
        basis="crossings" if trail_map.crossings else "network",
        mapped_on=None if trail_map.crossings else trail_map.network.mapped_on,
        as_of=as_of,
        too_near=too_near,
        assumption=area.assumption,
        gaps=_gaps(area, readings, escape),
        avoids_evacuations=avoids_evacuations,
        message=_CLOSED_OR_EVACUATED if is_evacuated else _MESSAGES[reason],
        **(_ways(area, trail_map, escape, wind_from) if escape else {"exits": []}),
    )
    if result.is_emergency:
        number = emergency_number(country_at(area.bounds.center))
        result = result.model_copy(
            update={"message": f"Use SOS or call {number}. {result.message}"}
        )
    return Routed(result, escape)


def _gaps(area: Area, readings: Readings, escape: Escape | None) -> list[Gap]:
    """Of the ground that the first way covers, which is far less than was searched."""
    miles = escape.choice.exits[0].way.miles if escape and escape.choice.exits else 0
    walked = Surroundings(area, miles + KEPT_OFF_MILES)
    down = readings.gaps(walked.states_in_reach)
    down = [gap for gap in down if gap.country in (None, *walked.countries_in_reach)]
    return [*down, *walked.not_covered(*HAZARD_DATA)]


def _ways(
    area: Area, trail_map: TrailMap, escape: Escape, wind_from: Callable[[], str | None]
) -> dict[str, Any]:
    ground, choice, start = escape.ground, escape.choice, escape.ground.start
    lines = [ground.plane.line(one.way.lonlat) for one in choice.exits]
    fields: dict[str, Any] = {"in_closure": next((one.name for one in ground.own_orders), None)}
    wind = None
    if any(ground.is_near_fire(line, URGENT_MILES) for line in lines):
        try:
            wind = wind_from()
        except (Unavailable, NotCovered):
            fields["wind_unknown"] = True
    if start.off_miles > ON_A_WAY_MILES:
        toward = compass_point(bearing_degrees(ground.plane.origin.lonlat, start.lonlat))
        fields |= {"off_way_miles": round(start.off_miles, 2), "off_way_bearing": toward}
    exit_of = Describer(ground, area.trail, trail_map.crossings, wind).exit
    return fields | {
        "exits": [*map(exit_of, choice.exits)],
        "trap": choice.trap and exit_of(choice.trap),
        "last_resort": escape.last_resort and exit_of(escape.last_resort),
    }
