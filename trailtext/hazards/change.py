"""How the fires of a result have changed, as seen from its place. Pure."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from math import inf

from layers_store.features import Features
from layers_store.packing import unpack_text
from trailtext.domain.hazards import Change, Fire
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources.properties import FireProperties
from trailtext.sources.shapes import gathered

LEAST_CLOSER_MILES = 0.05  # simplifying an outline can move its edge nearly this far
UNCHANGED_AFTER = timedelta(hours=1)


def with_changes(
    shown: Sequence[Fire],
    every: Sequence[Fire],
    outlines: Features[FireProperties],
    around: Surroundings,
    as_of: datetime,
) -> list[Fire]:
    """`every` and `outlines` are from `Survey.fires`. Only those `shown` are measured again."""
    outlined = (id(fire) for fire in every if not fire.no_outline)
    row_of = dict(zip(outlined, outlines.properties, strict=True))
    rows = {at: row_of[id(fire)] for at, fire in enumerate(shown) if not fire.no_outline}
    changed = [at for at, row in rows.items() if "change" in row]
    earlier = gathered([unpack_text(rows[at]["change"]["earlier"]) for at in changed])
    contacts = around.target.contacts(earlier, inf) if changed else []
    was_miles = {changed[one.feature]: one.distance_miles for one in contacts}
    return [
        _with_change(fire, rows[at], was_miles.get(at, 0), as_of) if at in rows else fire
        for at, fire in enumerate(shown)
    ]


def _with_change(fire: Fire, row: FireProperties, was_miles: float, as_of: datetime) -> Fire:
    if "firstSeenAt" not in row:
        return fire
    came_at = datetime.fromtimestamp(row["firstSeenAt"], UTC)
    if "change" not in row:
        is_unchanged = as_of - came_at >= UNCHANGED_AFTER
        return fire.model_copy(update={"unchanged_since": came_at}) if is_unchanged else fire
    closer_miles = was_miles - fire.distance_miles
    change = Change(
        since=datetime.fromtimestamp(row["change"]["since"], UTC),
        until=came_at,
        acres=row["change"]["acres"],
        closer_miles=round(closer_miles, 2) if closer_miles >= LEAST_CLOSER_MILES else 0,
        toward=row["change"]["toward"],
    )
    return fire.model_copy(update={"change": change})
