"""The demo's invented weather, air and avalanche files. `now` is local, in the afternoon."""

from datetime import datetime, timedelta
from typing import Any

import numpy as np
import shapely

from infra.local.scenes.demo.sketch import Feature, collection, feature

_STORMS = "Showers and thunderstorms likely after 1pm."
# Temperature, wind direction, speed, gusts, chance of rain, summary, opening sentence.
_PERIODS = (
    (84, "NE", "15 mph", 30, 0, "Areas Of Smoke", "Areas of smoke."),
    (44, "NE", "5 to 10 mph", 20, 0, "Patchy Smoke", "Patchy smoke."),
    (76, "SW", "5 to 10 mph", None, 60, "Showers And Thunderstorms Likely", _STORMS),
    (46, "W", "5 mph", None, 30, "Chance Rain Showers", "A chance of rain showers before 11pm."),
    (68, "W", "5 to 10 mph", None, 10, "Partly Sunny", "Partly sunny."),
    (45, "W", "5 mph", None, None, "Mostly Clear", "Mostly clear."),
    (72, "NW", "5 mph", None, None, "Sunny", "Sunny."),
    (47, "NW", "3 mph", None, None, "Clear", "Clear."),
)


def forecast(now: datetime) -> Feature:
    periods = []
    for index, (degrees, wind_from, wind, gust, chance, summary, opening) in enumerate(_PERIODS):
        start, daytime = now.replace(hour=6) + timedelta(hours=12 * index), index % 2 == 0
        name = f"{start:%A}" if daytime else f"{start:%A} Night"
        gusts = f", with gusts as high as {gust} mph" if gust else ""
        periods.append(
            {
                "number": index + 1,
                "name": ("This Afternoon", "Tonight")[index] if index < 2 else name,
                "startTime": max(start, now).isoformat(),
                "endTime": (start + timedelta(hours=12)).isoformat(),
                "isDaytime": daytime,
                "temperature": degrees,
                "temperatureUnit": "F",
                "probabilityOfPrecipitation": {"unitCode": "wmoUnit:percent", "value": chance},
                "windSpeed": wind,
                "windDirection": wind_from,
                "shortForecast": summary,
                "detailedForecast": f"{opening} {'High' if daytime else 'Low'} near {degrees}. "
                f"{wind_from} wind {wind}{gusts}.",
            }
        )
    properties = {
        "units": "us",
        "updateTime": (now - timedelta(minutes=50)).isoformat(),
        "elevation": {"unitCode": "wmoUnit:m", "value": 960.12},
        "periods": periods,
    }
    return feature(None, properties)


def alerts(now: datetime) -> Feature:
    warning = {
        "event": "Red Flag Warning",
        "areaDesc": "Central Cascades",
        "status": "Actual",
        "messageType": "Alert",
        "severity": "Severe",
        "sent": now.replace(hour=4).isoformat(),
        "onset": now.replace(hour=11).isoformat(),
        "expires": now.replace(hour=17).isoformat(),
        "ends": now.replace(hour=20).isoformat(),
        "description": "Dry north-east wind with gusts to 30 mph. Fires will spread quickly.",
    }
    return collection([feature(None, warning)])


def air_quality(now: datetime) -> dict[str, Any]:
    hours = np.arange(96)
    aqi = np.interp(hours, (0, now.hour, 19, 30, 44, 60, 95), (120, 165, 172, 140, 85, 55, 35))
    times = [f"{now.replace(hour=0) + timedelta(hours=int(hour)):%Y-%m-%dT%H:%M}" for hour in hours]
    return {
        "latitude": 47.4,
        "longitude": -121.4,
        "utc_offset_seconds": int((now.utcoffset() or timedelta()).total_seconds()),
        "timezone": "America/Los_Angeles",
        "current": {"time": times[now.hour], "interval": 3600, "us_aqi": 165, "pm2_5": 76.0},
        "hourly": {"time": times, "us_aqi": aqi.round().astype(int).tolist()},
    }


def avalanche() -> Feature:
    """It is August, so neither zone is rated."""
    zones = {"Snoqualmie Pass": (47.2, 47.58), "Stevens Pass": (47.58, 47.95)}
    common = {
        "center": "Northwest Avalanche Center",
        "center_id": "NWAC",
        "state": "WA",
        "timezone": "America/Los_Angeles",
        "off_season": True,
        "danger": "no rating",
        "danger_level": -1,
        "travel_advice": "No forecast is issued in summer.",
        "link": "https://nwac.us/",
        "start_date": None,
        "end_date": None,
        "warning": {"product": None},
    }
    return collection(
        [
            feature(shapely.box(-121.7, south, -120.9, north), {"name": name, **common})
            for name, (south, north) in zones.items()
        ]
    )
