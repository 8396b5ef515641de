"""One thunderstorm watch against the forecast and the official alerts."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from trailtext.conditions.weather import weather
from trailtext.domain.gaps import DataKind, Gap
from trailtext.errors import NotCovered, Unavailable
from trailtext.locate.area import Area
from trailtext.sources.sources import Sources
from trailtext.state.watches import Progress, Storms, Told, Watch, WatchAlert
from trailtext.tools.conditions import Weather
from trailtext.watches.cautions import Cautions
from trailtext.watches.outages import Outages
from trailtext.watches.viewpoints import view_of
from trailtext.wording import watches as words
from trailtext.wording.fact import Fact
from trailtext.wording.fitting import Texts, fit
from trailtext.wording.storms import LIKELY, storm_facts
from trailtext.wording.voice import Voice

EVERY = timedelta(minutes=15)  # so every second run of the schedule


def look_for_storms(sources: Sources, area: Area) -> tuple[Weather | None, list[Gap]]:
    """And what of it is down."""
    try:
        found = weather(sources, area)
    except (NotCovered, Unavailable):
        return None, [Gap(provides=DataKind.FORECAST, state="unavailable")]
    return found, [gap for gap in found.gaps if gap.state in ("unavailable", "stale")]


@dataclass(frozen=True)
class StormCheck:
    watch: Watch
    task: Storms
    sources: Sources
    voice: Voice

    def alert(self, texts: Texts) -> WatchAlert:
        """Only what fits in it counts as told."""
        watch, voice, before = self.watch, self.voice, self.watch.progress
        area = Area.at(self.task.place.name, self.task.place.point)
        found, gaps = look_for_storms(self.sources, area)
        each = storm_facts(found, view_of(watch, area, voice)) if found else []
        news = [fact for fact in each if _is_news(fact, before.told.storms)]
        down: dict[str, datetime] = {gap.provides: gap.as_of or voice.now for gap in gaps}
        outages, cautions = Outages(before.outages, down, voice.now), Cautions(watch, voice)
        signed = [*news, *outages.facts(voice)]
        signed += [words.signature(watch.number, voice)] if signed else []
        fitted = fit([*signed, *cautions.untold], voice, texts)
        told = Told(storms=[name for fact in fitted.told for name in fact.names])
        progress = Progress(
            told=before.told.plus(told),
            outages=outages.after,
            cautions=cautions.keys,
            due_at=voice.now + EVERY,
        )
        return WatchAlert(text=fitted.text, more=fitted.more, progress=progress)


def _is_news(fact: Fact, told: Collection[str]) -> bool:
    return not any(name in told or name + LIKELY in told for name in fact.names)
