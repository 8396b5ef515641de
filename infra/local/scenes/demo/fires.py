"""The demo's invented fires, with their closure, hotspots and smoke."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any
from uuid import NAMESPACE_OID, uuid5

import numpy as np
import shapely
from numpy.random import Generator, default_rng
from shapely.geometry.base import BaseGeometry

from infra.local.scenes.demo.sketch import (
    MILES_PER_DEGREE,
    Feature,
    acres_of,
    blob,
    collection,
    feature,
    outline,
)
from trailtext.geo.trail import Trail

_BURNT = (0.22, 0.28, 0.28, 0.25, 0.2)  # the roughness of a fire's edge
_UNEXPLAINED_HEAT = (-120.79, 47.70)


@dataclass(frozen=True)
class DemoFire:
    name: str
    origin: tuple[float, float]
    discovered_hours_ago: float
    acres: float | None = None
    percent_contained: int | None = None
    category: str = "WF"
    burnt: BaseGeometry | None = None
    mapped_hours_ago: float = 0


def invent_fires(trail: Trail, rng: Generator) -> list[DemoFire]:
    burn = (-120.66, 47.20)
    return [
        DemoFire("Alder", (-121.296, 47.476), 77, 1200, 10, "WF", _alder(trail, rng), 9),
        DemoFire("Birch", (-121.6245, 47.2846), 1),
        DemoFire("Cedar Flat RX", burn, 52, 180, None, "RX", blob(burn, 180, rng), 26),
        DemoFire("Dogwood", (-121.205, 47.640), -6, 15),  # not reported yet, for a watch to find
    ]


def _alder(trail: Trail, rng: Generator) -> BaseGeometry:
    """Its edge meets the trail at miles 2408 and 2411, and it has an island and a spot fire."""
    enters, leaves = trail.lonlat_at(np.array([2408, 2411]))
    corners = [
        *[(-121.3225, 47.4738), enters, (-121.3205, 47.4785), (-121.311, 47.4815)],
        *[(-121.302, 47.4800), (-121.293, 47.4835), (-121.2875, 47.4770), (-121.2925, 47.4690)],
        *[(-121.2905, 47.4590), (-121.2925, 47.4490), leaves, (-121.2985, 47.4462)],
        *[(-121.3012, 47.4490), (-121.3042, 47.4570), (-121.3095, 47.4640), (-121.3160, 47.4690)],
    ]
    island, spot = blob((-121.2975, 47.4745), 55, rng), blob((-121.2815, 47.4850), 22, rng)
    return outline(corners, rng, _BURNT).difference(island).union(spot)


def a_day_before(fires: list[DemoFire]) -> list[DemoFire]:
    """Since then the wind has driven the Alder Fire south-west, and it has thrown its spot fire."""
    alder, *others = fires
    assert alder.burnt
    front = [(-121.3085, 47.4860), (-121.3075, 47.4730), (-121.3010, 47.4640), (-121.2950, 47.4560)]
    behind = outline([*front, (-121.284, 47.452), (-121.286, 47.490)], default_rng(0), _BURNT)
    burnt = max(shapely.get_parts(alder.burnt.intersection(behind)), key=shapely.area)
    return [replace(alder, burnt=burnt, acres=round(acres_of(burnt), -1)), *others]


def _ms(now: datetime, hours_ago: float) -> int:
    return round((now - timedelta(hours=hours_ago)).timestamp() * 1000)


def _record(fire: DemoFire, now: datetime) -> dict[str, Any]:
    return {
        "IncidentName": fire.name,
        "IrwinID": f"{{{uuid5(NAMESPACE_OID, fire.name)}}}".upper(),
        "UniqueFireIdentifier": f"{now.year}-DEMO-{fire.name[:5].upper()}",
        "IncidentTypeCategory": fire.category,
        "IncidentSize": fire.acres,
        "PercentContained": fire.percent_contained,
        "FireDiscoveryDateTime": _ms(now, fire.discovered_hours_ago),
        "ModifiedOnDateTime_dt": _ms(now, min(2, fire.discovered_hours_ago)),
        "IsCpxChild": 0,
        "POOState": "US-WA",
    }


def incidents(fires: list[DemoFire], now: datetime) -> Feature:
    return collection([feature(shapely.Point(fire.origin), _record(fire, now)) for fire in fires])


def perimeters(fires: list[DemoFire], now: datetime) -> Feature:
    def perimeter(fire: DemoFire, burnt: BaseGeometry) -> Feature:
        properties = {
            "poly_IncidentName": fire.name,
            "poly_GISAcres": round(acres_of(burnt), 1),
            "poly_Acres_AutoCalc": round(acres_of(burnt), 1),
            "poly_PolygonDateTime": _ms(now, fire.mapped_hours_ago),
            "poly_DateCurrent": _ms(now, fire.mapped_hours_ago - 1),
            "poly_MapMethod": "IR Image Interpretation",
            **{f"attr_{name}": value for name, value in _record(fire, now).items()},
        }
        # As WFIGS does: Esri's winding, and separate burn areas as the rings of one Polygon.
        parts = shapely.get_parts(shapely.orient_polygons(burnt, exterior_cw=True))
        first, *others = shapely.get_rings(sorted(parts, key=shapely.area))
        return feature(shapely.Polygon(first, others), properties)

    return collection([perimeter(fire, fire.burnt) for fire in fires if fire.burnt])


def closures(trail: Trail, now: datetime) -> Feature:
    """An area whose boundary meets the trail at miles 2402 and 2425."""
    enters, leaves = trail.lonlat_at(np.array([2402, 2425]))
    corners = [
        *[enters, enters + np.array([-0.014, 0.006]), (-121.385, 47.485), (-121.330, 47.512)],
        *[(-121.250, 47.515), leaves + np.array([-0.008, 0.008]), leaves],
        *[leaves + np.array([0.008, -0.008]), (-121.235, 47.440), (-121.300, 47.422)],
        enters + np.array([0.014, -0.006]),
    ]
    order = {
        "ForestUnit": "Okanogan-Wenatchee National Forest",
        "District": "Cle Elum",
        "FireName": "Alder",
        "ClosureOrderName": "Alder Fire Closure",
        "ClosureOrderNumber": "DEMO-1",
        "ClosureStatus": "Active",
        "ClosureDescription": "All trails and camps in the area are closed.",
        "ClosureStartDate": _ms(now, 48),
        "ClosureEndDate": _ms(now, -47 * 24),
    }
    return collection([feature(shapely.Polygon(corners), order)])


def hotspots_csv(fires: list[DemoFire], now: datetime, rng: Generator) -> str:
    """VIIRS passes over the Alder Fire, and a cluster far from it that no fire explains."""
    alder = next(fire.burnt for fire in fires if fire.burnt)
    west, south, east, north = alder.bounds
    scattered = rng.uniform((west, south), (east, north), (60, 2))
    burning = scattered[shapely.contains_xy(alder.buffer(-0.001), *scattered.T)][:7]
    cluster = _UNEXPLAINED_HEAT + rng.normal(0, 0.2, (4, 2)) / MILES_PER_DEGREE
    passes = [(25.4, "N20"), (11.9, "N21"), (1.7, "N20")]  # hours ago
    seen = [(at, *passes[index % 3]) for index, at in enumerate(burning)]
    lines = [
        "latitude,longitude,bright_ti4,scan,track,acq_date,acq_time,satellite,confidence,version,"
        "bright_ti5,frp,daynight"
    ]
    for (longitude, latitude), hours_ago, satellite in [
        *seen,
        *((at, *passes[2]) for at in cluster),
    ]:
        at, power_mw = now - timedelta(hours=hours_ago), rng.gamma(2, 9)
        confidence = "low" if power_mw < 4 else "high" if power_mw > 30 else "nominal"
        lines.append(
            f"{latitude:.5f},{longitude:.5f},{min(367, 320 + power_mw):.1f},0.41,0.38,"
            f"{at:%Y-%m-%d,%H%M},{satellite},{confidence},2.0NRT,296.0,{power_mw:.1f},"
            f"{'N' if 3 < at.hour < 13 else 'D'}"
        )
    return "\n".join(lines) + "\n"


def smoke_kml(now: datetime, rng: Generator) -> str:
    """Three plumes, one within another, blown south-west from the Alder Fire."""
    source, downwind, across = (-121.28, 47.487), np.array([-0.87, -0.5]), np.array([-0.5, 0.87])
    teardrop = [(-0.06, 0), (0.2, 0.13), (0.7, 0.24), (1, 0), (0.7, -0.24), (0.2, -0.13)]
    placemarks = ""
    for density, miles in (("Light", 42), ("Medium", 22), ("Heavy", 10)):
        corners = np.array(teardrop) @ [downwind, across] * miles / MILES_PER_DEGREE + source
        ring = outline(corners, rng, (0.06, 0.05, 0)).exterior.coords
        start, end = now - timedelta(hours=5), now - timedelta(hours=2)
        placemarks += (
            f"<Placemark><description><![CDATA[<div>Start Time: {start:%Y%j %H%M}UTC<br>"
            f"End Time: {end:%Y%j %H%M}UTC<br>Density: {density}<br>Satellite: GOES-WEST</div>]]>"
            f"</description><styleUrl>#Smoke_{density}_style</styleUrl>"
            "<Polygon><outerBoundaryIs><LinearRing><coordinates>\n"
            + "".join(f"{longitude:.5f},{latitude:.5f},0\n" for longitude, latitude in ring)
            + "</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>\n"
        )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<kml xmlns="http://www.opengis.net/kml/2.2">'
        f"<Document><name>HMS Smoke Mapping-{now:%Y%m%d}</name><Folder>\n{placemarks}"
        "</Folder></Document></kml>\n"
    )
