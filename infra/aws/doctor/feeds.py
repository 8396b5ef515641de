"""A feed's reader forgives a missing field. Missing from every record, it has been renamed."""

from datetime import datetime, timedelta

import numpy as np

from infra.aws.doctor.findings import Finding, failed, passed, warned
from layers_store.features import Features, unproject
from trailtext.sources.pct import PCT
from trailtext.sources.smoke import COVERAGE as NORTH_AMERICA
from trailtext.sources.snapshots import Feed
from trailtext.sources.trail_packing import read_trail
from trailtext.sources.wfigs import UNNAMED

TOO_MANY_TO_BE_BLANK = 10  # records; in a few, a field may be empty by chance
QUIET_FOR = timedelta(days=14)
MEND = "Compare an answer with its reader in trailtext/sources/."

_FIRE = {
    "name": "IncidentName",
    "ids": "IrwinID",
    "state": "POOState",
    "acres": "IncidentSize",
    "percentContained": "PercentContained",
    "discoveredAt": "FireDiscoveryDateTime",
    "reportedAt": "ModifiedOnDateTime_dt",
}
_HOTSPOT = {"frpMw": "frp", "pixelMiles": "scan"}
# Our property, and the provider's field that it is read from.
_FIELDS = {
    "perimeters": _FIRE | {"mappedAcres": "poly_GISAcres", "mappedAt": "poly_PolygonDateTime"},
    "incidents": _FIRE,
    "hotspots": _HOTSPOT,
    "hotspots-alaska": _HOTSPOT,
    "closures": {"name": "ClosureOrderName", "startsAt": "ClosureStartDate"},
    "smoke": {"seenAt": "End Time"},
}


def judge_feed(subject: str, feed: Feed, features: Features, now: datetime) -> Finding:
    if not features:
        fix = "Out of season that is right. Run this again when it has records."
        return warned(subject, "It answers with no records, so its fields are unchecked.", fix)
    if not _in_north_america(features):
        return failed(subject, "Its positions are not in North America.", MEND)
    if feed is PCT:
        trail = read_trail(features, 0, "PCT", feed.credit)
        return passed(subject, f"Miles {trail.first_mile:.0f} to {trail.last_mile:.0f}.")
    rows = features.properties
    if blank := [
        theirs
        for ours, theirs in _FIELDS.get(feed.key, {}).items()
        if all(row.get(ours) in (None, UNNAMED, []) for row in rows)
    ]:
        sure = len(rows) >= TOO_MANY_TO_BE_BLANK or any("Name" in field for field in blank)
        detail = f"None of its {len(rows)} records has {', '.join(blank)}."
        return (failed if sure else warned)(subject, detail, MEND)
    times = [time for row in rows if (time := row.get("reportedAt") or row.get("seenAt"))]
    if times and abs(now.timestamp() - max(times)) > QUIET_FOR.total_seconds():
        detail = f"Its newest record is not from the last {QUIET_FOR.days} days."
        return warned(subject, detail, "See whether the provider has moved to a new address.")
    return passed(subject, f"Records: {len(rows):,}, with their fields.")


def _in_north_america(features: Features) -> bool:
    """Swapped axes, or metres for degrees, put them elsewhere."""
    longitude, latitude = np.median(unproject(features.xy), axis=0)
    box = NORTH_AMERICA
    return bool(box.west < longitude < box.east and box.south < latitude < box.north)
