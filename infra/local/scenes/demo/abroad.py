"""Invented weather and avalanche danger outside the US, and a few real places there."""

from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
import shapely

from infra.local.scenes.demo.sketch import Feature, collection, feature

# Model-written: name, kind, province or country, latitude, longitude.
PLACES = (
    ("Manning Park", "locality", "BC", 49.064, -120.782),
    ("Golden", "town", "BC", 51.299, -116.965),
    ("Banff", "town", "AB", 51.178, -115.571),
    ("Chamonix", "town", "France", 45.924, 6.869),
    ("Perth", "town", "Western Australia", -31.952, 115.861),
    ("Perth", "town", "Scotland", 56.395, -3.431),
)
_BANDS = ("alp", "tln", "btl")


def places_csv() -> str:
    """With no header."""
    return "".join(",".join(map(str, place)) + "\n" for place in PLACES)


def forecast(now: datetime) -> dict[str, Any]:
    """Fair, with storms tomorrow afternoon. `now` is local."""
    hours, midnight = np.arange(8 * 24), now.replace(hour=0, minute=0)
    is_stormy = (hours >= 24 + 14) & (hours < 24 + 18)
    columns = {
        "temperature_2m": ("°F", (59 + 14 * np.cos((hours - 15) * np.pi / 12)).round(1)),
        "weather_code": ("wmo code", np.where(is_stormy, 95, 1)),
        "wind_speed_10m": ("mp/h", np.where(is_stormy, 16, 7)),
        "wind_direction_10m": ("°", np.full(hours.size, 225)),
        "wind_gusts_10m": ("mp/h", np.where(is_stormy, 34, 12)),
        "precipitation_probability": ("%", np.where(is_stormy, 70, 0)),
    }
    times = [f"{midnight + timedelta(hours=hour):%Y-%m-%dT%H:%M}" for hour in hours.tolist()]
    return {
        "utc_offset_seconds": int((now.utcoffset() or timedelta()).total_seconds()),
        "elevation": 1190.0,
        "hourly_units": {name: unit for name, (unit, _) in columns.items()},
        "hourly": {"time": times, **{name: one.tolist() for name, (_, one) in columns.items()}},
    }


def canada_alerts(now: datetime) -> Feature:
    """Over the south of British Columbia."""
    warning = {
        "alert_type": "warning",
        "alert_name_en": "heat warning",
        "risk_colour_en": "yellow",
        "status_en": "issued",
        "validity_datetime": (now - timedelta(hours=4)).astimezone(UTC),
        "event_end_datetime": (now + timedelta(hours=6)).astimezone(UTC),
        "expiration_datetime": (now + timedelta(hours=12)).astimezone(UTC),
    }
    return collection([feature(shapely.box(-122, 49, -119, 50), warning)])


def canada_avalanche(now: datetime, ratings: tuple[str, ...] = ("offseason",) * 3) -> Feature:
    bands = {band: {"rating": {"value": one}} for band, one in zip(_BANDS, ratings, strict=True)}
    report = {
        "id": "invented",
        "forecaster": "Avalanche Canada",
        "title": "Invented",
        "timezone": "America/Vancouver",
        "dateIssued": now.astimezone(UTC),
        "validUntil": (tomorrow := (now + timedelta(days=1)).astimezone(UTC)),
        "dangerRatings": [{"date": {"value": tomorrow}, "ratings": bands}],
    }
    return {"report": report}
