"""Which of the hazards that a new watch finds have to be sent before they count as told. Pure."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from trailtext.domain.hazards import Fire
from trailtext.domain.thresholds import URGENT_MILES
from trailtext.state.watches import Told
from trailtext.watches.changes import Change, Comparison
from trailtext.watches.feeds import Nearby
from trailtext.wording.hazards import name_key

NEAREST_OWED = 12  # a long watch starts with hundreds, and the far, old ones are only counted
NEW_FOR = timedelta(days=1)


@dataclass(frozen=True)
class Inherited:
    """From the watch that is replaced."""

    told: Told = field(default_factory=Told)
    radius_miles: float | None = None

    def still_listed(self, nearby: Nearby) -> Told:
        """Or a watch that is renewed all season would outgrow its item."""
        ids = {key for row in nearby.fires.properties for key in row["ids"]}
        fires = [one for one in self.told.fires if not ids.isdisjoint(one.ids)]
        return self.told.model_copy(update={"fires": fires})

    def would_tell(self, change: Change) -> bool:
        return self.radius_miles is not None and change.hazard.distance_miles <= self.radius_miles


def owed_changes(
    found: Comparison, inherited: Inherited, now: datetime, *, is_region: bool
) -> list[Change]:
    """Everything in a region is at zero miles from it, so nothing there is near."""

    def matters(change: Change) -> bool:
        hazard = change.hazard
        is_near = hazard.distance_miles <= URGENT_MILES and not is_region
        found_at = hazard.discovered if isinstance(hazard, Fire) else None
        is_new = found_at is not None and now - found_at <= NEW_FOR
        return is_near or is_new or bool(hazard.crossings) or inherited.would_tell(change)

    ranked = sorted(found.changes, key=lambda one: one.hazard.distance_miles)
    return [one for at, one in enumerate(ranked) if at < NEAREST_OWED or matters(one)]


def news_by_name(found: Comparison, owed: list[Change]) -> dict[str, Told]:
    """Two that a reply could not tell apart are left for a check."""
    counts = Counter(name_key(one.hazard) for one in found.changes)
    named = ((name_key(one.hazard), one) for one in owed)
    return {name: found.news_of(one, owed) for name, one in named if counts[name] == 1}
