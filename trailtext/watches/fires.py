"""One fire watch against the feeds, and the text that comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from trailtext.conditions.weather import alert_of
from trailtext.domain.extent import Point
from trailtext.domain.gaps import FIRE_LISTS, DataKind, Gap
from trailtext.domain.hazards import Closure, Fire, Hazard
from trailtext.hazards.match import NO_MATCH, Match
from trailtext.hazards.rows import Survey
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources import red_flags
from trailtext.state.owed import NO_FIRE_MILES
from trailtext.state.watches import (
    Fires,
    Progress,
    Told,
    Untold,
    Watch,
    WatchAlert,
    WatchedPlace,
)
from trailtext.text.shaping import sentences_of
from trailtext.tools import conditions
from trailtext.watches.cautions import Cautions
from trailtext.watches.changes import Change, Comparison, News, RedFlag, compare
from trailtext.watches.feeds import WATCHED, FeedsNow
from trailtext.watches.outages import Outages
from trailtext.watches.places import Places
from trailtext.watches.viewpoints import signature_of, view_of, walker_of
from trailtext.wording import watches as words
from trailtext.wording.fact import Fact, Need
from trailtext.wording.fitting import Texts, fit, left_after
from trailtext.wording.gaps import gap_facts
from trailtext.wording.hazard import HazardWording
from trailtext.wording.hazards import rank
from trailtext.wording.voice import Voice
from trailtext.wording.weather import warning_fact

MAX_MORE_CHARACTERS = 4000  # the watch's item must hold them; later checks tell the rest


def survey_of(around: Surroundings, match: Match = NO_MATCH) -> Survey:
    return Survey(around, with_bearings=around.area.point is not None, match=match)


def fires_around(around: Surroundings, place: WatchedPlace) -> Fires:
    return Fires(
        place=place,
        radius_miles=around.radius_miles,
        reach=around.reach,
        feeds=[feed.key for feed in around.feeds(*WATCHED)],
        states=sorted(around.states),
    )


def uncovered(around: Surroundings) -> list[DataKind]:
    """The kinds of hazard that no feed has for the place. `PERIMETERS` is any list of fires."""
    kinds = {DataKind.PERIMETERS: FIRE_LISTS, DataKind.HOTSPOTS: (), DataKind.CLOSURES: ()}
    return [kind for kind, alike in kinds.items() if not around.covered(kind, *alike)]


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
        has_more = self._found.red_flags or self._outages.is_news or self._cautions.untold
        return NO_FIRE_MILES if has_more else None

    @property
    def progress(self) -> Progress:
        """Once all of it has been told."""
        update = {"told": self._found.told, "outages": self._outages.after, "has_moved": False}
        return self.watch.progress.model_copy(update={**update, "cautions": self._cautions.keys})

    def alert(self, texts: Texts) -> WatchAlert:
        """Only what fits in it counts as told."""
        if self.miles is None:
            return WatchAlert(progress=self.progress)
        view = view_of(self.watch, self.places.area(self.task.place), self.voice)
        walker = None if view.is_reader else walker_of(self.watch, self.voice)
        wording = HazardWording(view, self.task.place.trail, walker)
        changes = sorted(self._found.changes, key=lambda change: rank(change.hazard))
        news = [self._fact(one, wording) for one in changes]
        warnings = red_flag_alerts(self._found.red_flags, self.task.place.point, self.voice.now)
        flags, gaps = [warning_fact(one, view) for one in warnings], self._gap_facts()
        cautions, signature = self._cautions.untold, signature_of(self.watch, view)
        facts = [*news, *flags, *gaps, *cautions]
        if self.watch.is_a_followers:  # who must never take it to be about their own place
            facts.insert(0, signature)
        elif news or flags or gaps:
            facts.append(signature)
        fitted = fit(facts, self.voice, texts)

        def went(*facts: Fact) -> bool:
            return all(any(fact is one for one in fitted.told) for fact in facts)

        before = self.watch.progress
        unsaid = [change for change, fact in zip(changes, news, strict=True) if not went(fact)]
        told = self._found.told_without(unsaid, before.told)
        if not went(*flags):
            told = told.model_copy(update={"red_flags": before.told.red_flags})
        outages = (
            self._outages.after if not self._outages.is_news or went(gaps[-1]) else before.outages
        )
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
        progress = {
            "told": told,
            "outages": outages,
            "has_moved": before.has_moved and bool(unsaid),
            "cautions": self._cautions.keys if went(*cautions) else before.cautions,
        }
        return WatchAlert(
            text=fitted.text,
            more=more,
            progress=before.model_copy(update=progress),
            untold=[Untold(news=told, left_after=left) for left, told in waiting],
        )

    @cached_property
    def _found(self) -> Comparison:
        told, nearby = (
            self.watch.progress.told,
            self.feeds_now.near(self.task.reach, self.task.feeds),
        )
        if nearby is None:
            return Comparison([], [], told)
        around = Surroundings(self.places.area(self.task.place), self.task.radius_miles)
        survey = survey_of(around, self.feeds_now.readings.match)
        return compare(
            told, nearby, survey, self.feeds_now.now, is_walking=bool(self.watch.walking)
        )

    @cached_property
    def _cautions(self) -> Cautions:
        return Cautions(self.watch, self.voice)

    @cached_property
    def _outages(self) -> Outages:
        down = self.feeds_now.down_for(self.task)
        return Outages(self.watch.progress.outages, down, self.feeds_now.now)

    def _gap_facts(self) -> list[Fact]:
        every = self.feeds_now.readings_for(self.task).gaps()
        stale = [gap for gap in every if gap.as_of]
        down = self._outages.down.keys() - {gap.provides for gap in stale}
        gaps = [Gap(provides=kind, state="unavailable") for kind in DataKind if kind in down]
        gaps += [gap for gap in every if gap.country]
        blind = [Fact(self.voice.say(words.BLIND), Need.REQUIRED)] if self._outages.is_news else []
        return [*gap_facts([*gaps, *stale], self.voice), *blind]

    def _fact(self, change: Change, wording: HazardWording) -> Fact:
        fact = replace(wording.fact(change.hazard), need=Need.REQUIRED, series="changes")
        if isinstance(change.hazard, Closure):
            return fact
        news: words.News = "closer" if change.news is News.CLOSER else "spread"
        if self.watch.progress.has_moved:
            news = self._after_a_move(change)
        elif change.news is News.NEW:
            news = "in_range" if _predates(change.hazard, self.watch.set_at) else "new"
        return words.as_news(fact, news, change.was_miles, self.voice)

    def _after_a_move(self, change: Change) -> words.News:
        """It may be only the hiker that has moved, so nothing is said to have spread."""
        if change.news is News.CLOSER and self.task.place.kind == "spot":
            return "closer"
        is_dated = isinstance(change.hazard, Fire) and change.hazard.discovered
        is_new = is_dated and not _predates(change.hazard, self.voice.now)
        return "new" if is_new and change.news is News.NEW else "in_range"


def _shortened(more: str) -> str:
    if len(more) <= MAX_MORE_CHARACTERS:
        return more
    return " ".join(sentences_of(more[:MAX_MORE_CHARACTERS])[:-1])


def _predates(hazard: Hazard, moment: datetime) -> bool:
    """A report may reach the feed a day after its fire was found."""
    discovered = hazard.discovered if isinstance(hazard, Fire) else None
    return discovered is not None and discovered < moment - timedelta(days=1)
