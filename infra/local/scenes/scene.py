"""A scene: a JSON file that names the data to serve, the time, and any faults."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic.alias_generators import to_camel

from infra.local.scenes.files import BadScene, cache_folder, digest, read_json, read_utf8
from infra.local.scenes.report import Report
from trailtext.sources import catalogue
from trailtext.sources.long_trails import OVERPASS

__all__ = ["BadScene", "Fault", "FeedKey", "Scene", "cache_folder", "load_scene"]

Fault = Literal["http-500", "error-200", "garbage", "timeout"]
# The scene's keys for what is asked one question at a time. The feeds' keys are the catalogue's.
_SERVICES = ("weather", "alerts", "airQuality", "avalanche", "osmTrails", "places", "terrain")
_ABROAD = (
    "canadaAlerts",
    "canadaAvalanche",
    "canadaPlaces",
    "canadaTiles",
    "worldWeather",
    "worldPlaces",
)
HGT_NAME = re.compile(r"([NS])(\d\d)([EW])(\d{3})", re.IGNORECASE)


def _file(kind: str, opening: str = "", name: re.Pattern[str] | None = None) -> AfterValidator:
    """Looks only at how a file opens: reading it all waits until its feed is asked for."""

    def check(path: Path, info: ValidationInfo) -> Path:
        path = (Path(info.context or "") / path.expanduser()).absolute()
        head = read_utf8(path, 4096).decode(errors="replace")
        if not re.match(opening, head) or (name and not name.match(path.name)):
            raise BadScene(f"{path}: not {kind}")
        return path

    return AfterValidator(check)


def _csv(*columns: str) -> AfterValidator:
    header = "".join(rf"(?=.*\b{column}\b)" for column in columns)
    return _file(f"CSV with the columns {', '.join(columns)}", header)


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | Path) else value or ()


def _key(*others: str) -> AfterValidator:
    def check(key: str) -> str:
        # Feeds at one address are served, and fail, together, under the first one's key.
        served = (feed for feed in reversed(catalogue.FEEDS) if feed.on_schedule)
        feeds = {feed.address: feed.key for feed in served}
        feeds.pop(OVERPASS, None)  # which is "osmTrails"
        if key not in (known := sorted({*feeds.values(), *others})):
            raise ValueError(f"should be one of {', '.join(known)}")
        return key

    return AfterValidator(check)


FeedKey = Annotated[str, _key(*_SERVICES, *_ABROAD)]
JsonFile = Annotated[Path, _file("JSON", r'\s*(\[|\{\s*["}])')]
KmlFile = Annotated[Path, _file("KML", r"\s*<")]
HotspotFile = Annotated[Path, _csv("latitude", "longitude", "acq_date", "acq_time")]
MarkerFile = Annotated[Path, _csv("mile", "lon", "lat")]
PlaceFile = Annotated[Path, _csv("name", "kind", "state", "latitude", "longitude")]
OsmFile = Annotated[Path, _file("Overpass JSON or .osm.pbf", r"(?s)\s*[{<]|.{4,8}OSMHeader")]
HgtFile = Annotated[Path, _file("named for its corner, like N47W122.hgt", name=HGT_NAME)]


class _ScenePart(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=to_camel, populate_by_name=True
    )


class TrailFiles(_ScenePart):
    centerline: JsonFile
    markers: MarkerFile


class OtherTrailFiles(_ScenePart):
    centerline: JsonFile
    markers: MarkerFile | None = None  # if its miles are official
    closures: JsonFile | None = None  # the CDT's


class CanadianFiles(_ScenePart):
    incidents: JsonFile | None = None
    estimates: JsonFile | None = None
    bc_incidents: JsonFile | None = None
    bc_perimeters: JsonFile | None = None
    bc_evacuations: JsonFile | None = None


class Scene(_ScenePart):
    label: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
    now: AwareDatetime
    credit: str = ""
    perimeters: JsonFile | None = None
    perimeter_history: dict[AwareDatetime, JsonFile] = Field(default={})
    incidents: JsonFile | None = None
    closures: JsonFile | None = None
    canada: CanadianFiles = CanadianFiles()
    smoke: KmlFile | None = None
    hotspots: Annotated[tuple[HotspotFile, ...], BeforeValidator(_listed)] = ()
    weather: JsonFile | None = None
    alerts: JsonFile | None = None
    air_quality: JsonFile | None = None
    avalanche: JsonFile | None = None
    canada_alerts: JsonFile | None = None
    canada_avalanche: JsonFile | None = None
    world_weather: JsonFile | None = None
    trail: TrailFiles | None = None  # of the catalogue's first trail
    trails: dict[str, OtherTrailFiles] = Field(default={})  # by their keys there
    osm_trails: Annotated[tuple[JsonFile, ...], BeforeValidator(_listed)] = ()
    network: Annotated[tuple[OsmFile, ...], BeforeValidator(_listed)] = ()
    places: PlaceFile | None = None
    terrain: Annotated[tuple[HgtFile, ...], BeforeValidator(_listed)] = ()
    water: JsonFile | None = None
    recordings: dict[Annotated[str, _key()], Annotated[Path, _file("a file")]] = Field(default={})
    report: Report | None = None  # by `doctor --report`
    faults: dict[FeedKey, Fault] = Field(default={})

    @field_validator("perimeter_history")
    @classmethod
    def _is_past(cls, history: dict[datetime, Path], info: ValidationInfo) -> dict[datetime, Path]:
        if "now" in info.data and any(moment > info.data["now"] for moment in history):
            raise ValueError("should have no time after `now`")
        return history

    def fingerprint(self) -> str:
        """Changes when any key does, or the content of any file."""
        return digest(_paths(self), salt=self.model_dump_json())


def _paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict):
        yield from _paths(tuple(value.values()))
    elif isinstance(value, _ScenePart | tuple):
        for part in value:
            yield from _paths(part)


def load_scene(path: Path | str) -> Scene:
    path = Path(path)
    content = read_json(path)
    if not isinstance(content, dict):
        raise BadScene(f"{path}: a scene is a JSON object")
    try:
        return Scene.model_validate(content, context=path.parent)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and is the better clue.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        key = ".".join(str(part) for part in fault["loc"] if part != "[key]")
        cause = {
            "extra_forbidden": "unknown key",
            "missing": "missing",
            "path_type": "should be a file's path",
            "tuple_type": "should be a file's path, or a list of them",
        }.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        raise BadScene(" ".join(f"{path}: {key}: {cause}".split())) from None
