"""One fire watch against the feeds, and the text that comes of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from trailtext.conditions.weather import alert_of
from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind, Gap
from trailtext.domain.hazards import Closure, Fire, Hazard
from trailtext.hazards.match import NO_MATCH, Match
from trailtext.hazards.rows import Survey
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources import red_flags
from trailtext.state.watches import Fires, Outage, Progress, Watch, WatchAlert
from trailtext.tools import conditions
from trailtext.watches.changes import Change, Comparison, News, RedFlag, compare
from trailtext.watches.feeds import FeedsNow
from trailtext.watches.places import Places
from trailtext.wording import watches as words
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts
from trailtext.wording.hazard import HazardWording
from trailtext.wording.hazards import rank
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.weather import warning_fact

OUTAGE_AFTER = timedelta(hours=3)

Word = Callable[[Sequence[Fact], Progress], WatchAlert]  # fits facts to the recipient's texts


def survey_of(around: Surroundings, match: Match = NO_MATCH) -> Survey:
    return Survey(around, with_bearings=around.area.point is not None, match=match)


def red_flag_alerts(
    flags: Sequence[RedFlag], point: Point, now: datetime
) -> list[conditions.Alert]:
    """One for all the zones that a place lies in."""
    if not flags:
        return []
    starts, ends = min(flag.starts or now for flag in flags), max(flag.ends for flag in flags)
    return [alert_of(red_flags.EVENT, starts, ends, point, now)]


@dataclass(frozen=True)
class FireCheck:
    watch: Watch
    task: Fires
    feeds_now: FeedsNow
    places: Places
    voice: Voice

    def alert(self, word: Word) -> WatchAlert:
        found = self._compare()
        outages, is_blind = self._outages()
        progress = self.watch.progress.model_copy(update={"told": found.told, "outages": outages})
        if not (found.changes or found.red_flags or is_blind):
            return WatchAlert(progress=progress)
        return word(self._facts(found, outages, is_blind), progress)

    def _compare(self) -> Comparison:
        told, nearby = self.watch.progress.told, self.feeds_now.near(self.task.reach)
        if nearby is None:
            return Comparison([], [], told)
        around = Surroundings(self.places.area(self.task.place), self.task.radius_miles)
        survey = survey_of(around, self.feeds_now.readings.match)
        return compare(told, nearby, survey, self.feeds_now.now)

    def _outages(self) -> tuple[dict[str, Outage], bool]:
        """And whether one has now lasted long enough to tell. A feed that is back is forgotten."""
        outages, is_news = {}, False
        for name, last_good in self.feeds_now.down_for(self.task).items():
            outage = self.watch.progress.outages.get(name) or Outage(since=last_good)
            if not outage.told and self.feeds_now.now - outage.since >= OUTAGE_AFTER:
                outage, is_news = Outage(since=outage.since, told=True), True
            outages[name] = outage
        return outages, is_news

    def _facts(
        self, found: Comparison, outages: Mapping[str, Outage], is_blind: bool
    ) -> list[Fact]:
        """Never from the reader's own spot, since they will have moved on."""
        voice, stored = self.voice, self.task.place
        view = Viewpoint(self.places.area(stored).place, voice)
        changes = sorted(found.changes, key=lambda change: rank(change.hazard))
        stale = [gap for gap in self.feeds_now.readings_for(self.task).gaps() if gap.as_of]
        down = outages.keys() - {gap.provides for gap in stale}
        gaps = [Gap(provides=kind, state="unavailable") for kind in DataKind if kind in down]
        return [
            *(self._fact(change, HazardWording(view, stored.trail)) for change in changes),
            *(
                warning_fact(one, view)
                for one in red_flag_alerts(found.red_flags, stored.point, voice.now)
            ),
            *gap_facts([*gaps, *stale], voice),
            *([Fact(voice.say(words.BLIND), Need.REQUIRED)] if is_blind else []),
            words.signature(self.watch.number, voice, view.name),
        ]

    def _fact(self, change: Change, wording: HazardWording) -> Fact:
        fact = replace(wording.fact(change.hazard), need=Need.REQUIRED, series="changes")
        if isinstance(change.hazard, Closure):
            return fact
        news: words.News = "closer" if change.news is News.CLOSER else "spread"
        if change.news is News.NEW:
            news = "in_range" if _predates(change.hazard, self.watch.set_at) else "new"
        return words.as_news(fact, news, change.was_miles, self.voice)


def _predates(hazard: Hazard, moment: datetime) -> bool:
    """A report may reach the feed a day after its fire was found."""
    discovered = hazard.discovered if isinstance(hazard, Fire) else None
    return discovered is not None and discovered < moment - timedelta(days=1)
