"""A small invented world: a PCT of straight lines between its landmarks, and a few names."""

import json

import numpy as np

from trailtext.domain.extent import Point
from trailtext.trails.catalogue import DEFAULT_TRAIL

SNOQUALMIE = Point(latitude=47.4, longitude=-121.4)
SONORA = Point(latitude=38.3, longitude=-119.6)
VERMONT = Point(latitude=44.0, longitude=-72.9)

PLACES = """name,kind,state,latitude,longitude
Snoqualmie Pass,pass,WA,47.401,-121.401
Snoqualmie Pass,town,WA,47.38,-121.41
Stevens Pass,pass,WA,47.7,-121.1
Stevens Pass,pass,ID,46.0,-115.0
Skykomish,town,WA,47.71,-121.36
Easton,town,WA,47.24,-121.18
Easton,town,PA,40.69,-75.22
Mirror Lake,lake,WA,47.33,-121.405
Mirror Lake,lake,WA,47.59,-119.39
Mirror Lake,lake,WA,48.66,-122.22
Mirror Lake,lake,UT,40.7,-110.89
Lake Janus,lake,WA,47.82,-121.05
Lake Washington,lake,WA,47.62,-122.25
Mount Rainier,summit,WA,46.85,-121.76
Mount Rainier,town,MD,38.94,-76.96
Mount Saint Helens,summit,WA,46.19,-122.19
Mount Stuart,summit,WA,47.47,-120.9
Mount Stuart,locality,TX,31.0,-99.0
Stevens,town,PA,40.22,-76.16
Rainier,town,OR,46.09,-122.94
Shelter Cove,town,CA,40.03,-124.07
Skykomish Peak,summit,WA,47.96,-121.13
Leavenworth,town,WA,47.6,-120.66
Leavenworth,town,KS,39.31,-94.92
Cañon City,town,CO,38.44,-105.24
Coeur d'Alene,town,ID,47.68,-116.78
Sedro-Woolley,town,WA,48.5,-122.24
Lolo Pass,pass,ID,46.635,-114.58
Lookout Butte,summit,ID,46.2,-115.6
Mullan,town,ID,47.46,-115.71
Harts Pass,pass,WA,48.72,-120.67
Hole in the Wall,other,WA,47.94,-124.65
The Dalles,town,OR,45.6,-121.18
Indian Trail,town,NC,35.08,-80.67
Stuart Range,range,WA,47.48,-120.85
Yakima River,stream,WA,46.25,-119.23
Bolt Creek,stream,WA,47.73,-121.34
Old Camp (historical),locality,WA,47.0,-121.0
Lake Thirty-Two,lake,WA,48.2,-120.0
Lake Thirty Two,lake,WA,46.6,-122.0
Adak,town,AK,51.88,-176.65
Amchitka,town,AK,51.5,179.2
Plain,locality,WA,47.76,-120.8
Plain,town,WI,43.28,-90.04
Espanola,locality,WA,47.6,-117.7
Española,town,NM,35.99,-106.08
"""


def way(*nodes, role=""):
    geometry = [node and {"lon": node[0], "lat": node[1]} for node in nodes]
    return {"type": "way", "ref": 1, "role": role, "geometry": geometry}


def relation(number, name, *members):
    own = [
        m if isinstance(m, dict) else {"type": "relation", "ref": m, "role": ""} for m in members
    ]
    return {"type": "relation", "id": number, "tags": {"name": name}, "members": own}


ROUTES = [
    relation(1, "North Country National Scenic Trail", 3, 2),
    relation(2, "North Country Trail", way((-72.9, 42.0), (-72.9, 42.5), (-72.9, 43.0))),
    relation(
        3,
        "NCT Vermont",
        way((-72.9, 44.0), (-72.9, 43.5), (-72.9, 43.0)),
        way((-72.9, 43.5), (-70.0, 43.5), role="approach"),
    ),
    relation(4, "Ridge Trail", way((-121.0, 47.0), (-121.0, 47.1))),
    relation(5, "Ridge Trail", way((-105.5, 39.0), (-105.4, 39.0))),
    relation(6, "Ridge Trail", way((10.0, 47.0), (10.0, 47.1))),
    relation(7, "High Sierra Trail", way((-107.9, 37.3), (-105.1, 39.5))),
    relation(8, "Broken Trail", 999),
]


def fire(name, longitude, latitude):
    corners = [(0, 0), (0.05, 0), (0.05, 0.05), (0, 0.05), (0, 0)]
    ring = [[longitude + east, latitude + north] for east, north in corners]
    return {
        "type": "Feature",
        "geometry": {"type": "Polygon", "coordinates": [ring]},
        "properties": {"attr_IncidentName": name, "attr_IrwinID": f"{name}{latitude}"},
    }


def write_scene(folder):
    known = np.array(
        [(at.mile, at.point.longitude, at.point.latitude) for at in DEFAULT_TRAIL.landmarks]
    )
    miles = np.union1d(np.arange(0, 2655, 10), known[:, 0])
    rows = np.stack([np.interp(miles, known[:, 0], column) for column in known.T], 1).tolist()
    line = {"type": "LineString", "coordinates": [row[1:] for row in reversed(rows)]}
    fires = [fire("BOLT CREEK", -121.4, 47.75), fire("Pine", -120, 48), fire("Pine", -111, 34)]
    birch = {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": [-121.7, 47.3]},
        "properties": {"IncidentName": "Birch", "IrwinID": "birch"},
    }
    scene = {
        "label": "TEST",
        "now": "2026-08-14T22:00:00Z",
        "trail": {"centerline": "line.json", "markers": "markers.csv"},
        "places": "places.csv",
        "osmTrails": "osm.json",
        "perimeters": "fires.json",
        "incidents": "incidents.json",
    }
    files = {
        "line.json": _collection({"type": "Feature", "properties": {}, "geometry": line}),
        "markers.csv": "mile,lon,lat\n7.5,,\n" + "".join(f"{m},{x},{y}\n" for m, x, y in rows),
        "places.csv": PLACES,
        "osm.json": json.dumps({"elements": ROUTES}),
        "fires.json": _collection(*fires),
        "incidents.json": _collection(birch),
        "scene.json": json.dumps(scene),
    }
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    return folder / "scene.json"


def _collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})
