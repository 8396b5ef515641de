"""A watch that cannot see says so, once, when that has lasted."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from trailtext.domain.gaps import DataKind, Gap
from trailtext.state.watches import Outage
from trailtext.wording import watches as words
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts
from trailtext.wording.voice import Voice

OUTAGE_AFTER = timedelta(hours=3)


@dataclass(frozen=True)
class Outages:
    before: Mapping[str, Outage]
    down: Mapping[str, datetime]  # by name, when each was last good
    now: datetime

    @cached_property
    def after(self) -> dict[str, Outage]:
        """Once they have been told. A feed that is back is forgotten."""
        outages = {}
        for name, last_good in self.down.items():
            outage = self.before.get(name) or Outage(since=last_good)
            is_long = self.now - outage.since >= OUTAGE_AFTER
            outages[name] = Outage(since=outage.since, told=outage.told or is_long)
        return outages

    @property
    def is_news(self) -> bool:
        said = {name for name, outage in self.before.items() if outage.told}
        return any(outage.told and name not in said for name, outage in self.after.items())

    def facts(self, voice: Voice) -> list[Fact]:
        if not self.is_news:
            return []
        gaps = [Gap(provides=kind, state="unavailable") for kind in DataKind if kind in self.down]
        return [*gap_facts(gaps, voice), Fact(voice.say(words.BLIND), Need.REQUIRED)]
