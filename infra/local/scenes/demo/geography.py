"""The demo's trail and places. Names and positions are real; the lines between are sketched."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.random import Generator

from infra.local.scenes.demo.sketch import Feature, collection, feature, roughen
from trailtext.geo.trail import Trail

# Official mile, longitude, latitude. Rows with no remark only steer the sketch.
WAYPOINTS = (
    (2392.0, -121.447, 47.385),
    (2394.0, -121.431, 47.408),
    (2396.3, -121.415, 47.427),  # Snoqualmie Pass
    (2398.5, -121.396, 47.441),
    (2400.5, -121.391, 47.435),
    (2402.0, -121.380, 47.451),
    (2403.4, -121.367, 47.461),  # Ridge Lake
    (2406.1, -121.338, 47.468),  # Joe Lake
    (2408.0, -121.321, 47.476),
    (2409.4, -121.302, 47.465),
    (2410.8, -121.299, 47.449),  # Park Lakes
    (2411.0, -121.296, 47.447),
    (2412.3, -121.284, 47.439),
    (2414.0, -121.269, 47.452),
    (2417.0, -121.254, 47.468),
    (2420.0, -121.251, 47.490),
    (2423.0, -121.232, 47.480),
    (2426.0, -121.213, 47.489),
    (2430.0, -121.205, 47.508),
    (2434.0, -121.163, 47.510),
    (2437.4, -121.141, 47.535),  # Deer Lakes
    (2440.9, -121.131, 47.552),  # Cathedral Pass
    (2443.5, -121.146, 47.574),
    (2446.0, -121.141, 47.594),  # Deception Pass
    (2449.0, -121.139, 47.629),
    (2451.4, -121.151, 47.653),  # Pieper Pass
    (2453.5, -121.136, 47.664),
    (2455.8, -121.124, 47.674),  # Trap Lake
    (2459.2, -121.090, 47.699),  # Hope Lake
    (2462.9, -121.066, 47.721),  # Lake Susan Jane
    (2465.0, -121.079, 47.729),
    (2467.3, -121.086, 47.746),  # Stevens Pass
    (2470.0, -121.076, 47.779),
    (2472.0, -121.098, 47.792),
)


class DemoPlace(NamedTuple):
    name: str
    kind: str
    latitude: float
    longitude: float


def _places(kind: str, *rows: tuple[str, float, float]) -> list[DemoPlace]:
    return [DemoPlace(name, kind, latitude, longitude) for name, latitude, longitude in rows]


PLACES = (
    *_places(
        "town",
        ("Snoqualmie Pass", 47.401, -121.411),
        ("Skykomish", 47.710, -121.358),
        ("Baring", 47.766, -121.480),
        ("Index", 47.821, -121.556),
        ("Gold Bar", 47.856, -121.692),
        ("Sultan", 47.871, -121.804),
        ("Monroe", 47.860, -121.985),
        ("North Bend", 47.490, -121.774),
        ("Snoqualmie", 47.540, -121.838),
        ("Issaquah", 47.544, -122.047),
        ("Seattle", 47.606, -122.332),
        ("Enumclaw", 47.202, -121.990),
        ("Greenwater", 47.146, -121.632),
        ("Easton", 47.240, -121.173),
        ("Roslyn", 47.223, -120.993),
        ("Cle Elum", 47.194, -120.954),
        ("Ellensburg", 47.001, -120.549),
        ("Leavenworth", 47.595, -120.663),
        ("Cashmere", 47.518, -120.467),
        ("Wenatchee", 47.436, -120.330),
    ),
    *_places(
        "pass",
        ("Snoqualmie Pass", 47.427, -121.415),
        ("Cathedral Pass", 47.552, -121.131),
        ("Deception Pass", 47.594, -121.141),
        ("Pieper Pass", 47.653, -121.151),
        ("Stevens Pass", 47.746, -121.086),
    ),
    *_places(
        "lake",
        ("Ridge Lake", 47.461, -121.367),
        ("Joe Lake", 47.468, -121.338),
        ("Park Lakes", 47.449, -121.299),
        ("Spectacle Lake", 47.462, -121.281),
        ("Waptus Lake", 47.503, -121.178),
        ("Deer Lakes", 47.535, -121.141),
        ("Hyas Lake", 47.567, -121.121),
        ("Trap Lake", 47.674, -121.124),
        ("Hope Lake", 47.699, -121.090),
        ("Lake Susan Jane", 47.721, -121.066),
        ("Snow Lake", 47.467, -121.456),
        ("Lake Dorothy", 47.586, -121.384),
        ("Cooper Lake", 47.426, -121.176),
        ("Keechelus Lake", 47.349, -121.368),
        ("Kachess Lake", 47.317, -121.228),
        ("Cle Elum Lake", 47.267, -121.094),
        ("Lake Wenatchee", 47.823, -120.777),
        ("Mirror Lake", 47.346, -121.439),  # the one beside the PCT
        ("Mirror Lake", 48.157, -120.652),
        ("Mirror Lake", 46.139, -121.424),
    ),
    *_places(
        "summit",
        ("Chikamin Peak", 47.475, -121.311),
        ("Mount Daniel", 47.563, -121.172),
        ("Mount Stuart", 47.475, -120.902),
        ("Mount Index", 47.774, -121.580),
        ("Mount Si", 47.508, -121.740),
        ("Glacier Peak", 48.112, -121.113),
        ("Mount Rainier", 46.853, -121.760),
    ),
    *_places("range", ("Cascade Range", 46.853, -121.760)),
)
LAKE_ACRES = {
    "Keechelus Lake": 2400,
    "Kachess Lake": 4300,
    "Cle Elum Lake": 4500,
    "Lake Wenatchee": 2400,
    "Waptus Lake": 250,
    "Lake Dorothy": 250,
    "Snow Lake": 150,
    "Cooper Lake": 130,
    "Hyas Lake": 120,
    "Spectacle Lake": 80,
}
# Roughly the Skykomish, Snoqualmie, White, Yakima (with two branches) and Wenatchee, downstream.
RIVERS = (
    ((-121.15, 47.72), (-121.36, 47.71), (-121.56, 47.82), (-121.8, 47.87), (-123, 47.9)),
    ((-121.46, 47.4), (-121.77, 47.48), (-121.85, 47.55), (-122.3, 47.6), (-123, 47.6)),
    ((-121.55, 47.05), (-121.63, 47.15), (-122, 47.19), (-123, 47.25)),
    (
        (-121.39, 47.38),
        (-121.33, 47.3),
        (-121.17, 47.24),
        (-120.95, 47.19),
        (-120.55, 47),
        (-120, 46.9),
    ),
    ((-121.26, 47.39), (-121.2, 47.26)),
    ((-121.16, 47.49), (-121.08, 47.42), (-121.1, 47.27), (-121, 47.2)),
    ((-120.95, 47.85), (-120.72, 47.81), (-120.66, 47.6), (-120.33, 47.44), (-120, 47.35)),
)


def sketch_trail(rng: Generator) -> Trail:
    waypoints = np.array(WAYPOINTS)
    lonlat = roughen(waypoints[:, 1:], rng, (0.2, 0.34, 0.36, 0.25, 0.05))
    at_waypoints = np.linspace(0, len(lonlat) - 1, len(waypoints))
    miles = np.interp(np.arange(len(lonlat)), at_waypoints, waypoints[:, 0])
    return Trail("PCT", lonlat, miles, credit="")


def centerline(trail: Trail) -> Feature:
    """North to south, against the miles, as PCTA's is."""
    return collection([feature(shapely.LineString(trail.lonlat[::-1]), {})])


def markers_csv(trail: Trail) -> str:
    miles = np.arange(trail.first_mile, trail.last_mile + 0.1, 0.5)
    rows = zip(miles, trail.lonlat_at(miles), strict=True)
    return "mile,lon,lat\n" + "".join(f"{mile:g},{x:.6f},{y:.6f}\n" for mile, (x, y) in rows)


def places_csv() -> str:
    rows = (f"{at.name},{at.kind},WA,{at.latitude},{at.longitude}\n" for at in PLACES)
    return "name,kind,state,latitude,longitude\n" + "".join(rows)


def side_trail(rng: Generator) -> dict[str, Any]:
    """An Overpass answer whose ways are out of order, one of them reversed, as real ones are."""
    corners = [(-121.424, 47.445), (-121.440, 47.456), (-121.449, 47.462), (-121.466, 47.476)]
    line = roughen(corners, rng, (0.2, 0.2, 0.1)).round(6).tolist()
    ways = (line[16:], line[:9], line[8:17][::-1])
    members = [
        {
            "type": "way",
            "ref": number,
            "role": "",
            "geometry": [{"lat": latitude, "lon": longitude} for longitude, latitude in way],
        }
        for number, way in enumerate(ways, 1)
    ]
    tags = {"type": "route", "route": "hiking", "name": "Snow Lake Trail"}
    return {"elements": [{"type": "relation", "id": 1, "tags": tags, "members": members}]}
