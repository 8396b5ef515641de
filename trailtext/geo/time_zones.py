"""Local time, by state. Where a state has two zones the line is good to about a county."""

from zoneinfo import ZoneInfo

from trailtext.domain.extent import Point
from trailtext.geo.states import state_at

EASTERN = "America/New_York"
CENTRAL = "America/Chicago"
MOUNTAIN = "America/Denver"
PACIFIC = "America/Los_Angeles"
ARIZONA = "America/Phoenix"

_STATES_BY_ZONE = {
    EASTERN: "CT DE DC FL GA IN KY ME MD MA MI NH NJ NY NC OH PA RI SC TN VT VA WV",
    CENTRAL: "AL AR IL IA KS LA MN MS MO NE ND OK SD TX WI",
    MOUNTAIN: "CO ID MT NM UT WY",
    PACIFIC: "CA NV OR WA",
    ARIZONA: "AZ",
    "America/Anchorage": "AK",
    "America/Puerto_Rico": "PR VI",
    "Pacific/Guam": "GU MP",
    "Pacific/Honolulu": "HI",
    "Pacific/Pago_Pago": "AS",
}
_ZONES = {code: zone for zone, codes in _STATES_BY_ZONE.items() for code in codes.split()}

# The first box (west, south, east, north) that holds a point gives its zone.
_EXCEPTIONS: dict[str, list[tuple[str, float, float, float, float]]] = {
    "AK": [("America/Adak", -180, 50, -169.5, 55), ("America/Adak", 170, 50, 180, 55)],
    "AZ": [  # the Hopi Reservation, and the Navajo Nation around it
        (ARIZONA, -111.0, 35.55, -110.05, 36.25),
        (MOUNTAIN, -111.4, 35.2, -109, 37.1),
    ],
    "FL": [(CENTRAL, -88, 29.95, -85.0, 32)],
    "ID": [(PACIFIC, -118, 45.5, -114.6, 50)],
    "IN": [(CENTRAL, -88, 40.75, -86.5, 42), (CENTRAL, -89, 37, -86.6, 38.22)],
    "KS": [(MOUNTAIN, -103, 37.74, -101.5, 39.57)],
    "KY": [(CENTRAL, -90, 36, -86.15, 39), (CENTRAL, -90, 36, -85.0, 37.3)],
    "MI": [(CENTRAL, -91, 45, -87.4, 45.98), (CENTRAL, -91, 45, -87.62, 46.35)],
    "ND": [(MOUNTAIN, -105, 45, -101.3, 47.3)],
    "NE": [(MOUNTAIN, -105, 39, -101.25, 44)],
    "OR": [(MOUNTAIN, -118.2, 42.45, -116, 44.45)],
    "SD": [(MOUNTAIN, -105, 42, -101.05, 46), (MOUNTAIN, -105, 44.4, -100.45, 46)],
    "TN": [(CENTRAL, -91, 34, -85.4, 37), (CENTRAL, -91, 35.75, -84.8, 37)],
    "TX": [(MOUNTAIN, -107, 30, -104.92, 33)],
}


def time_zone_at(point: Point) -> ZoneInfo:
    """Outside the United States: the whole hour for the longitude, with no summer time."""
    state = state_at(point)
    if state is None:
        return ZoneInfo(f"Etc/GMT{-round(point.longitude / 15):+d}")
    for zone, west, south, east, north in _EXCEPTIONS.get(state, ()):
        if west <= point.longitude <= east and south <= point.latitude <= north:
            return ZoneInfo(zone)
    return ZoneInfo(_ZONES[state])
