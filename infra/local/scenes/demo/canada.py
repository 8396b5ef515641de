"""Two fires in Canada's north, too far off to be in any answer about the demo's own ground."""

from datetime import datetime, timedelta

import shapely

from infra.local.scenes.demo.sketch import Feature, collection, feature

_SURVEYED, _ESTIMATED = shapely.Point(-124.6, 58.2), shapely.Point(-115.2, 58.9)


def canadian_layers(now: datetime) -> dict[str, Feature]:
    """By their keys in a scene's `canada`."""
    found, seen = now - timedelta(days=4), now - timedelta(hours=7)
    bc = {"FIRE_NUMBER": "G90001", "FIRE_YEAR": now.year, "FIRE_STATUS": "Being Held"}
    report = {"INCIDENT_NAME": "Tamarack Creek", "CURRENT_SIZE": 200}
    survey = {"FIRE_SIZE_HECTARES": 200, "TRACK_DATE": int(seen.timestamp() * 1000)}
    estimate = {"firstdate": found.isoformat(), "lastdate": seen.isoformat(), "area": 790}
    zone = {
        "EVENT_NAME": "Tamarack Creek Wildfire",
        "ORDER_ALERT_NAME": "Tamarack Valley",
        "ORDER_ALERT_STATUS": "Alert",
        "ISSUING_AGENCY": "Demo District",
    }
    national = {
        "id": 1,
        "agency_code": "AB",
        "agency_fire_id": f"HWF-001-{now.year}",
        "fire_year": now.year,
        "fire_size": 750,
        "stage_of_control_status": "OC",
        "status_date": seen.isoformat(),
        "longitude": _ESTIMATED.x,
        "latitude": _ESTIMATED.y,
        "record_start": found.isoformat(),
        "record_end": f"{now.year}-12-31T23:59:59Z",
    }
    layers = {
        "incidents": feature(_ESTIMATED, national),
        "estimates": feature(_ESTIMATED.buffer(0.02, 3), estimate),
        "bcIncidents": feature(
            _SURVEYED, bc | report | {"IGNITION_DATE": int(found.timestamp() * 1000)}
        ),
        "bcPerimeters": feature(_SURVEYED.buffer(0.01, 3), bc | survey),
        "bcEvacuations": feature(_SURVEYED.buffer(0.08, 1), zone),
    }
    return {key: collection([one]) for key, one in layers.items()}
