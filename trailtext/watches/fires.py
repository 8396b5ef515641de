"""One fire watch against the feeds, and the text that comes of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from trailtext.conditions.weather import alert_of
from trailtext.domain.gaps import FIRE_LISTS
from trailtext.domain.hazards import Closure, Fire, HotspotCluster
from trailtext.hazards.rows import Survey
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources import red_flags
from trailtext.state.watches import Alert, Fires, Outage, Watch, WatchedPlace
from trailtext.tools.hazards import Hazards
from trailtext.watches.changes import Change, Comparison, News, RedFlag, compare
from trailtext.watches.feeds import FeedsNow
from trailtext.watches.places import Places
from trailtext.wording.conditions import alert_line
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.hazard import HazardWording
from trailtext.wording.hazards import HazardReport
from trailtext.wording.passage import Draft, Passage
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

OUTAGE_AFTER = timedelta(hours=3)
BLIND = "Until that data is back, silence tells you nothing."

Fit = Callable[[Sequence[Passage]], Draft]  # to the recipient's texts


def survey_of(around: Surroundings) -> Survey:
    return Survey(around, with_bearings=around.area.point is not None)


def viewpoint(place: WatchedPlace) -> Viewpoint:
    """Never the reader's own, since they will have moved on."""
    return Viewpoint(place.name, place.kind, trail=place.trail, mile=place.mile)


def red_flag_lines(flags: Sequence[RedFlag], place: WatchedPlace, voice: Voice) -> list[str]:
    """One sentence for all the zones that a place lies in."""
    if not flags:
        return []
    starts = min(flag.starts or voice.now for flag in flags)
    alert = alert_of(
        red_flags.EVENT, starts, max(one.ends for one in flags), place.point, voice.now
    )
    return [alert_line(alert, voice)]


@dataclass(frozen=True)
class FireCheck:
    watch: Watch
    task: Fires
    feeds_now: FeedsNow
    places: Places

    def alert(self, fit: Fit) -> Alert:
        found = self._compare()
        outages, is_blind = self._outages()
        progress = self.watch.progress.model_copy(update={"told": found.told, "outages": outages})
        if not (found.changes or found.red_flags or is_blind):
            return Alert(progress=progress)
        draft = fit([self._passage(found, outages, is_blind)])
        return Alert(text=draft.text, more=" ".join(draft.left_out), progress=progress)

    def _compare(self) -> Comparison:
        told, nearby = self.watch.progress.told, self.feeds_now.near(self.task.reach)
        if nearby is None:
            return Comparison([], [], told)
        around = Surroundings(self.places.area(self.task.place), self.task.radius_miles)
        return compare(told, nearby, survey_of(around), self.feeds_now.now)

    def _outages(self) -> tuple[dict[str, Outage], bool]:
        """And whether one has now lasted long enough to tell. A feed that is back is forgotten."""
        outages, is_news = {}, False
        for name, last_good in self.feeds_now.down_for(self.task).items():
            outage = self.watch.progress.outages.get(name) or Outage(since=last_good)
            if not outage.told and self.feeds_now.now - outage.since >= OUTAGE_AFTER:
                outage, is_news = Outage(since=outage.since, told=True), True
            outages[name] = outage
        return outages, is_news

    def _passage(self, found: Comparison, outages: Mapping[str, Outage], is_blind: bool) -> Passage:
        voice, place = Voice(self.feeds_now.now, self.watch.metric), self.task.place
        report = HazardReport(self._as_report(found.changes), viewpoint(place), voice)
        change_of = {id(change.hazard): change for change in found.changes}
        lines = [self._line(change_of[id(hazard)], voice) for hazard in report.ranked]
        gaps = self.feeds_now.readings_for(self.task).gaps()
        stale = {str(gap.provides): gap.as_of for gap in gaps if gap.as_of}
        closing = [
            *feed_gaps([name for name in outages if name not in stale], stale, voice),
            BLIND if is_blind else "",
            f"Watch {self.watch.number}: {place.name}.",
        ]
        flags = red_flag_lines(found.red_flags, place, voice)
        drafts = []
        for count in range(min(1, len(lines)), len(lines) + 1):
            fires = [hazard for hazard in report.ranked[:count] if isinstance(hazard, Fire)]
            more = f"{len(lines) - count} more, text MORE." if lines[count:] else ""
            age = report.age(fires) if fires else ""
            drafts.append(Draft([*lines[:count], more, *flags, age, *closing], lines[count:]))
        return Passage(drafts, wanted=len(drafts) - 1)

    def _as_report(self, changes: Sequence[Change]) -> Hazards:
        hazards = [change.hazard for change in changes]
        return Hazards(
            status="ok",
            place=self.task.place.name,
            radius_miles=self.task.radius_miles,
            as_of=self.feeds_now.readings.as_of(*FIRE_LISTS) or self.feeds_now.now,
            fires=[one for one in hazards if isinstance(one, Fire)],
            hotspots=[one for one in hazards if isinstance(one, HotspotCluster)],
            closures=[one for one in hazards if isinstance(one, Closure)],
        )

    def _line(self, change: Change, voice: Voice) -> str:
        """A bearing names its origin, which a reader would otherwise take to be themselves."""
        place, hazard = self.task.place, change.hazard
        of = place.name if place.kind != "trail" else ""
        words = HazardWording(viewpoint(place), place.trail, voice).describe(hazard, of=of)
        if isinstance(hazard, Closure):
            return words
        if change.news is News.NEW:
            return f"{'Now in range' if _predates(hazard, self.watch.set_at) else 'New'}: {words}"
        if change.news is News.CLOSER and change.was_miles:
            return f"Closer, was {voice.distance(change.was_miles)}: {words}"
        return f"{'Closer' if change.news is News.CLOSER else 'Spread'}: {words}"


def _predates(hazard: object, moment: datetime) -> bool:
    """A report may reach the feed a day after its fire was found."""
    discovered = hazard.discovered if isinstance(hazard, Fire) else None
    return discovered is not None and discovered < moment - timedelta(days=1)
