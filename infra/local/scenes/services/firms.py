"""NASA FIRMS: the key-less bulk files and the area API, each with its own spellings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from infra.local.scenes.files import read_rows
from infra.local.scenes.services.arcgis import Box
from infra.local.server import HttpResponse

_WORLD = (-180, -90, 180, 90)
_REGIONS: dict[str, Box] = {
    "USA_contiguous_and_Hawaii": (-160.5, 17.5, -63.8, 50),
    "Alaska": (-180, 50, -139, 72),
    "Canada": (-150, 40, -49, 79),
    "Global": _WORLD,
}
_BULK_SOURCES = {
    "noaa-20-viirs-c2/csv/J1_VIIRS_C2": "VIIRS_NOAA20_NRT",
    "noaa-21-viirs-c2/csv/J2_VIIRS_C2": "VIIRS_NOAA21_NRT",
    "suomi-npp-viirs-c2/csv/SUOMI_VIIRS_C2": "VIIRS_SNPP_NRT",
    "modis-c6.1/csv/MODIS_C6_1": "MODIS_NRT",
}
_BULK_DAYS_BACK = {"24h": 1, "48h": 2, "7d": 7}
_BULK = re.compile(
    f"/data/active_fire/({'|'.join(_BULK_SOURCES)})_({'|'.join(_REGIONS)})_(24h|48h|7d).csv"
)
_AREA = re.compile(r"/api/area/csv/([^/]*)/([^/]+)/([^/]+)/([^/]+)(?:/([^/]+))?/?")
_COLUMNS = "latitude,longitude,{},scan,track,acq_date,acq_time,satellite,{}confidence,version,{},frp,daynight"  # noqa: E501
_CONFIDENCE_WORDS = {"l": "low", "n": "nominal", "h": "high"}
_API_SATELLITES = {"1": "N20", "2": "N21", "T": "Terra", "A": "Aqua"}


class _Detection(NamedTuple):
    source: str
    at: datetime
    longitude: float
    latitude: float
    row: Mapping[str, str]


class Firms:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._detections = [_detection(row) for path in paths for row in read_rows(path)]

    def answer(self, path: str, now: datetime) -> HttpResponse:
        today = now.astimezone(UTC).date()
        if bulk := _BULK.fullmatch(path):
            source, first = _BULK_SOURCES[bulk[1]], today - timedelta(_BULK_DAYS_BACK[bulk[3]])
            rows = self._rows(source, _REGIONS[bulk[2]], _midnight(first), now)
            return _csv(source, [_as_bulk(row) for row in rows], instrument="")
        if not (area := _AREA.fullmatch(path)):
            return HttpResponse(404, b"Not Found")
        key, source, corners, days, start = area.groups()
        if not key.isalnum():
            return HttpResponse(400, b"Invalid MAP_KEY.")
        if source not in (*_BULK_SOURCES.values(), "LANDSAT_NRT"):
            return HttpResponse(400, b"Invalid source.")
        if days not in ("1", "2", "3", "4", "5"):
            return HttpResponse(400, b"Invalid day range. Expects [1..5].")
        try:
            box = _WORLD if corners == "world" else map(float, corners.split(","))
            west, south, east, north = box
            first = date.fromisoformat(start) if start else today - timedelta(int(days) - 1)
        except ValueError:
            return HttpResponse(400, b"Invalid area or date.")
        until = min(now, _midnight(first) + timedelta(int(days), seconds=-1))
        rows = self._rows(source, (west, south, east, north), _midnight(first), until)
        return _csv(source, [_as_api(row, source) for row in rows], instrument="instrument,")

    def _rows(
        self, source: str, box: Box, since: datetime, until: datetime
    ) -> list[Mapping[str, str]]:
        west, south, east, north = box
        return [
            seen.row
            for seen in self._detections
            if seen.source == source
            and west <= seen.longitude <= east
            and south <= seen.latitude <= north
            and since <= seen.at <= until
        ]


def _detection(row: Mapping[str, str]) -> _Detection:
    # Suomi NPP is retired and nobody asks for it, so a replay's rows from it pass as NOAA-20's.
    source = "VIIRS_NOAA21_NRT" if row.get("satellite") in ("2", "N21") else "VIIRS_NOAA20_NRT"
    return _Detection(
        "MODIS_NRT" if "brightness" in row else source,
        datetime.fromisoformat(f"{row['acq_date']}T{row['acq_time']:0>4}Z"),
        float(row["longitude"]),
        float(row["latitude"]),
        row,
    )


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def _as_bulk(row: Mapping[str, str]) -> Mapping[str, str]:
    confidence = row.get("confidence", "")
    return {
        **row,
        "acq_time": row["acq_time"].zfill(4),
        "confidence": _CONFIDENCE_WORDS.get(confidence, confidence),
    }


def _as_api(row: Mapping[str, str], source: str) -> Mapping[str, str]:
    confidence, satellite = row.get("confidence", ""), row.get("satellite", "")
    return {
        **row,
        "acq_time": str(int(row["acq_time"])),
        "confidence": confidence[0] if confidence.isalpha() else confidence,
        "satellite": _API_SATELLITES.get(satellite, satellite),
        "instrument": source.partition("_")[0],
    }


def _csv(source: str, rows: Sequence[Mapping[str, str]], instrument: str) -> HttpResponse:
    hot, cool = ("brightness", "bright_t31") if "MODIS" in source else ("bright_ti4", "bright_ti5")
    header = _COLUMNS.format(hot, instrument, cool)
    lines = [",".join(row.get(name, "") for name in header.split(",")) for row in rows]
    return HttpResponse(200, "\n".join([header, *lines, ""]).encode(), {"Content-Type": "text/csv"})
