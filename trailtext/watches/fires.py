"""One fire watch against the feeds, and the text that comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from trailtext.conditions.weather import alert_of
from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind, Gap
from trailtext.domain.hazards import Closure, Fire, Hazard
from trailtext.hazards.match import NO_MATCH, Match
from trailtext.hazards.rows import Survey
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources import red_flags
from trailtext.state.owed import NO_FIRE_MILES
from trailtext.state.watches import Fires, Outage, Progress, Told, Untold, Watch, WatchAlert
from trailtext.text.shaping import sentences_of
from trailtext.tools import conditions
from trailtext.watches.changes import Change, Comparison, News, RedFlag, compare
from trailtext.watches.feeds import FeedsNow
from trailtext.watches.places import Places
from trailtext.wording import watches as words
from trailtext.wording.fact import Fact, Need
from trailtext.wording.fitting import Texts, fit, left_after
from trailtext.wording.gaps import gap_facts
from trailtext.wording.hazard import HazardWording
from trailtext.wording.hazards import rank
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.weather import warning_fact

OUTAGE_AFTER = timedelta(hours=3)
MAX_MORE_CHARACTERS = 4000  # the watch's item must hold them; later checks tell the rest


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

    @property
    def miles(self) -> float | None:
        """To the nearest of what there is to tell, or None if there is nothing."""
        if self._found.changes:
            return min(change.hazard.distance_miles for change in self._found.changes)
        return NO_FIRE_MILES if self._found.red_flags or self._is_blind else None

    @property
    def progress(self) -> Progress:
        """Once all of it has been told."""
        update = {"told": self._found.told, "outages": self._outages}
        return self.watch.progress.model_copy(update=update)

    def alert(self, texts: Texts) -> WatchAlert:
        """Only what fits in it counts as told."""
        if self.miles is None:
            return WatchAlert(progress=self.progress)
        view = Viewpoint(self.places.area(self.task.place).place, self.voice)
        changes = sorted(self._found.changes, key=lambda change: rank(change.hazard))
        news = [self._fact(one, HazardWording(view, self.task.place.trail)) for one in changes]
        warnings = red_flag_alerts(self._found.red_flags, self.task.place.point, self.voice.now)
        flags, gaps = [warning_fact(one, view) for one in warnings], self._gap_facts()
        signature = words.signature(self.watch.number, self.voice, view.name)
        fitted = fit([*news, *flags, *gaps, signature], self.voice, texts)

        def went(*facts: Fact) -> bool:
            return all(any(fact is one for one in fitted.told) for fact in facts)

        before = self.watch.progress
        unsaid = [change for change, fact in zip(changes, news, strict=True) if not went(fact)]
        told = self._found.told_without(unsaid, before.told)
        if not went(*flags):
            told = told.model_copy(update={"red_flags": before.told.red_flags})
        outages = self._outages if not self._is_blind or went(gaps[-1]) else before.outages
        more = _shortened(fitted.more)
        waiting = [
            (left, self._found.news_of(change, unsaid))
            for change, fact in zip(changes, news, strict=True)
            if not went(fact) and (left := left_after(fact, more)) is not None
        ]
        waiting += [
            (left, Told(red_flags=self._found.told.red_flags))
            for fact in flags
            if (left := left_after(fact, more)) is not None
        ]
        return WatchAlert(
            text=fitted.text,
            more=more,
            progress=before.model_copy(update={"told": told, "outages": outages}),
            untold=[Untold(news=told, left_after=left) for left, told in waiting],
        )

    @cached_property
    def _found(self) -> Comparison:
        """Never from the reader's own spot, since they will have moved on."""
        told, nearby = (
            self.watch.progress.told,
            self.feeds_now.near(self.task.reach, self.task.feeds),
        )
        if nearby is None:
            return Comparison([], [], told)
        around = Surroundings(self.places.area(self.task.place), self.task.radius_miles)
        survey = survey_of(around, self.feeds_now.readings.match)
        return compare(told, nearby, survey, self.feeds_now.now)

    @cached_property
    def _outages(self) -> dict[str, Outage]:
        """One that has lasted long enough is told. A feed that is back is forgotten."""
        outages = {}
        for name, last_good in self.feeds_now.down_for(self.task).items():
            outage = self.watch.progress.outages.get(name) or Outage(since=last_good)
            is_long = self.feeds_now.now - outage.since >= OUTAGE_AFTER
            outages[name] = Outage(since=outage.since, told=outage.told or is_long)
        return outages

    @property
    def _is_blind(self) -> bool:
        """And has not yet said so."""
        said = {name for name, outage in self.watch.progress.outages.items() if outage.told}
        return any(outage.told and name not in said for name, outage in self._outages.items())

    def _gap_facts(self) -> list[Fact]:
        every = self.feeds_now.readings_for(self.task).gaps()
        stale = [gap for gap in every if gap.as_of]
        down = self._outages.keys() - {gap.provides for gap in stale}
        gaps = [Gap(provides=kind, state="unavailable") for kind in DataKind if kind in down]
        gaps += [gap for gap in every if gap.country]
        blind = [Fact(self.voice.say(words.BLIND), Need.REQUIRED)] if self._is_blind else []
        return [*gap_facts([*gaps, *stale], self.voice), *blind]

    def _fact(self, change: Change, wording: HazardWording) -> Fact:
        fact = replace(wording.fact(change.hazard), need=Need.REQUIRED, series="changes")
        if isinstance(change.hazard, Closure):
            return fact
        news: words.News = "closer" if change.news is News.CLOSER else "spread"
        if change.news is News.NEW:
            news = "in_range" if _predates(change.hazard, self.watch.set_at) else "new"
        return words.as_news(fact, news, change.was_miles, self.voice)


def _shortened(more: str) -> str:
    if len(more) <= MAX_MORE_CHARACTERS:
        return more
    return " ".join(sentences_of(more[:MAX_MORE_CHARACTERS])[:-1])


def _predates(hazard: Hazard, moment: datetime) -> bool:
    """A report may reach the feed a day after its fire was found."""
    discovered = hazard.discovered if isinstance(hazard, Fire) else None
    return discovered is not None and discovered < moment - timedelta(days=1)
