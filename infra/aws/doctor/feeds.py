"""A feed's reader forgives a missing field. Missing from every record, it has been renamed."""

from datetime import datetime, timedelta

import numpy as np
from pydantic import TypeAdapter, ValidationError

from infra.aws.doctor.findings import Diagnosis, failed, passed, warned
from layers_store.features import Features, unproject
from trailtext.sources.cells import opened
from trailtext.sources.coverage import NORTH_AMERICA, Coverage
from trailtext.sources.long_trails import TRAIL_FEEDS
from trailtext.sources.properties import SCHEMAS, UNNAMED
from trailtext.sources.snapshots import Feed
from trailtext.sources.trail_packing import read_trail

TOO_MANY_TO_BE_BLANK = 10  # records; in a few, a field may be empty by chance
CELLS_JUDGED = 100
QUIET_FOR = timedelta(days=14)
MEND = "Compare an answer with its reader in trailtext/sources/."


def judge_feed(subject: str, feed: Feed, features: Features, now: datetime) -> Diagnosis:
    if not features:
        fix = "Out of season that is right. Run this again when it has records."
        return warned(subject, "It answers with no records, so its fields are unchecked.", fix)
    if feed.is_in_cells:
        features = opened(features.take(range(min(len(features), CELLS_JUDGED))))
    region = feed.covers if feed.covers.box else NORTH_AMERICA
    if not _lie_in(features, region):
        return failed(subject, f"Its positions are not in {region.name}.", MEND)
    if feed in TRAIL_FEEDS.values():
        trail = read_trail(features, 0, feed.key, feed.credit)
        return passed(subject, f"Miles {trail.first_mile:.0f} to {trail.last_mile:.0f}.")
    rows, schema = features.properties, TypeAdapter[object](SCHEMAS.get(feed.provides, dict))
    try:
        for row in rows:
            schema.validate_python(row, strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        return failed(subject, f"A record's {fault['loc'][0]}: {fault['msg']}.", MEND)
    if blank := [
        theirs
        for ours, theirs in feed.fields.items()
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


def _lie_in(features: Features, region: Coverage) -> bool:
    """Swapped axes, or metres for degrees, put them elsewhere."""
    longitude, latitude = np.median(unproject(features.xy), axis=0)
    box = region.box
    return bool(box and box.west < longitude < box.east and box.south < latitude < box.north)
