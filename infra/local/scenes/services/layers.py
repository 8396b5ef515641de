"""A scene's files as the ArcGIS layers of each publisher."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

from infra.local.scenes.files import read_features, read_rows
from infra.local.scenes.services.arcgis import ArcGisLayer, Feature
from trailtext.geo.lands import land_named

_INCIDENT_FIELDS = (
    *("IncidentName", "IrwinID", "UniqueFireIdentifier", "IncidentTypeCategory"),
    *("IsCpxChild", "CpxID", "CpxName", "IncidentSize", "DiscoveryAcres", "PercentContained"),
    *("FireDiscoveryDateTime", "CreatedOnDateTime_dt", "ModifiedOnDateTime_dt"),
    *("ContainmentDateTime", "ControlDateTime", "FireOutDateTime"),
    *("FireBehaviorGeneral", "FireCause", "IncidentShortDescription", "TotalIncidentPersonnel"),
    *("POOState", "POOCounty", "POOCity", "InitialLatitude", "InitialLongitude"),
)
_PERIMETER_FIELDS = (
    *("poly_IncidentName", "poly_IRWINID", "poly_GISAcres", "poly_Acres_AutoCalc"),
    *("poly_PolygonDateTime", "poly_DateCurrent", "poly_CreateDate", "poly_MapMethod"),
    *(f"attr_{name}" for name in _INCIDENT_FIELDS),
)
_CLOSURE_FIELDS = (
    *("ForestUnit", "District", "FireName", "ClosureOrderName", "ClosureOrderNumber"),
    *("ClosureStatus", "ClosureDescription", "ClosureStartDate", "ClosureEndDate"),
    "ClosureURLlink",
)
_CLOSURE_LAYERS = {"Point": 0, "LineString": 1, "Polygon": 2}

GNIS_LAYERS = (1, 2, 3, 5, 6, 7)
_GNIS_FIELDS = ("gaz_id", "gaz_name", "gaz_featureclass", "state_alpha", "county_name")
_GNIS_BY_KIND = {
    "town": (3, "Populated Place"),
    "locality": (3, "Populated Place"),
    "summit": (5, "Summit"),
    "pass": (5, "Gap"),
    "range": (5, "Range"),
    "stream": (6, "Stream"),
    "lake": (7, "Lake"),
    "spring": (7, "Spring"),
}
_GNIS_BY_LAST_WORD = {
    **dict.fromkeys(("Creek", "River", "Fork", "Brook"), (6, "Stream")),
    **dict.fromkeys(("Canyon", "Gulch", "Valley"), (5, "Valley")),
    **{word: (5, word) for word in ("Basin", "Flat", "Island", "Ridge")},
    **{word: (7, word) for word in ("Bay", "Falls", "Glacier", "Reservoir")},
}


def perimeters(path: Path) -> ArcGisLayer:
    return ArcGisLayer(
        read_features(path), _PERIMETER_FIELDS, appears_at="attr_FireDiscoveryDateTime"
    )


def incidents(path: Path) -> ArcGisLayer:
    return ArcGisLayer(read_features(path), _INCIDENT_FIELDS, appears_at="FireDiscoveryDateTime")


def closures(path: Path, number: int) -> ArcGisLayer:
    def layer_of(feature: Feature) -> int:
        kind = feature["geometry"]["type"] if feature["geometry"] else "Polygon"
        return _CLOSURE_LAYERS[kind.removeprefix("Multi")]

    own = [feature for feature in read_features(path) if layer_of(feature) == number]
    return ArcGisLayer(own, _CLOSURE_FIELDS, max_record_count=1000)


def british_columbia(path: Path) -> ArcGisLayer:
    return ArcGisLayer(
        read_features(path), ["FIRE_STATUS"], appears_at="IGNITION_DATE", max_record_count=1000
    )


def cdt_closures(path: Path, kind: str) -> ArcGisLayer:
    features = read_features(path)
    own = [one for one in features if kind in (one["geometry"] or {"type": "Polygon"})["type"]]
    return ArcGisLayer(own, ("Active", "Type", "Milepost"))


def centerline(path: Path, usual: Mapping[str, str]) -> ArcGisLayer:
    """`usual` marks a feature as the trail itself, unless it says otherwise."""
    features = read_features(path)
    return ArcGisLayer(
        [{**one, "properties": {**usual, **(one.get("properties") or {})}} for one in features]
    )


def markers(path: Path, fields: tuple[str, ...], usual: Mapping[str, str]) -> ArcGisLayer:
    def marker(row: Mapping[str, str]) -> Feature:
        lon, lat = (float(row[axis]) if row[axis] else None for axis in ("lon", "lat"))
        return {
            "geometry": None if lon is None else {"type": "Point", "coordinates": [lon, lat]},
            "properties": {name: row.get(name) or value for name, value in usual.items()}
            | dict(zip(fields, (float(row["mile"]), lon, lat), strict=False)),
        }

    return ArcGisLayer([marker(row) for row in read_rows(path)], fields)


def gazetteer(places: Callable[[], Sequence[Mapping[str, str]]], number: int) -> ArcGisLayer:
    return ArcGisLayer(list(_gazetteer_features(places(), number)), _GNIS_FIELDS, encoding="json")


def _gazetteer_features(places: Sequence[Mapping[str, str]], number: int) -> Iterator[Feature]:
    for index, place in enumerate(places):
        if land_named(place["state"].lower()):  # it is in another country's gazetteer
            continue
        if not (entry := _gazetteer_entry(place["name"], place["kind"], number)):
            continue
        at = [float(place["longitude"]), float(place["latitude"])]
        geometry: dict[str, Any] = {"type": "MultiPoint", "coordinates": [at]}
        if number <= 2:
            geometry = {"type": "Point", "coordinates": at}
        values = (index * 10 + number, *entry, place["state"], None)
        feature = {"geometry": geometry, "properties": dict(zip(_GNIS_FIELDS, values, strict=True))}
        yield feature
        if place["kind"] in ("pass", "range"):  # listed once for each county that it lies in
            yield feature


def _gazetteer_entry(name: str, kind: str, number: int) -> tuple[str, str] | None:
    """A place's name and class in one layer. A town is in two: by its legal name, and plainly."""
    if number > 2:
        layer, feature_class = _GNIS_BY_KIND.get(kind) or _GNIS_BY_LAST_WORD.get(
            name.rpartition(" ")[2], (5, "Area")
        )
        return (name, feature_class) if layer == number else None
    if kind != "town":
        return None
    # The file does not say how a town is governed, so each form is given to a third of them.
    layer, form, feature_class = (
        (1, "City of {}", "Civil"),
        (1, "Town of {}", "Civil"),
        (2, "{} Census Designated Place", "Census"),
    )[crc32(name.encode()) % 3]
    return (form.format(name), feature_class) if layer == number else None
