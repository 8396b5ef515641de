"""The reasons why a watch's silence means less than it did. Each is told once while it holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from trailtext.domain.gaps import DataKind
from trailtext.domain.phrase import Phrase
from trailtext.state.watches import Fires, Walking, Watch
from trailtext.wording import watches as words
from trailtext.wording.ages import age_in_words
from trailtext.wording.fact import Fact, Need
from trailtext.wording.voice import Voice

OLD_AFTER = timedelta(hours=24)  # by when they may have walked out of the usual radius
LAPSE_TOLD_BEFORE = timedelta(hours=2)


@dataclass(frozen=True)
class Cautions:
    watch: Watch
    voice: Voice

    @property
    def keys(self) -> list[str]:
        return list(self._holding)

    def as_confirmed(self) -> Watch:
        """The reply that sets a watch tells those that hold already."""
        progress = self.watch.progress.model_copy(update={"cautions": self.keys})
        return self.watch.model_copy(update={"progress": progress})

    @cached_property
    def untold(self) -> list[Fact]:
        told = self.watch.progress.cautions
        new = (phrase for key, phrase in self._holding.items() if key not in told)
        return [Fact(self.voice.say(phrase), Need.REQUIRED) for phrase in new]

    @cached_property
    def _holding(self) -> dict[str, Phrase]:
        watch = self.watch
        holding = dict(self._of_the_walk(watch.walking)) if watch.walking else {}
        left = watch.ends_at - self.voice.now
        can_be_renewed = watch.wanted_until and watch.wanted_until > watch.ends_at
        if can_be_renewed and left <= LAPSE_TOLD_BEFORE:
            holding["lapsing"] = words.LAPSING(number=watch.number, time=age_in_words(left))
        return holding

    def _of_the_walk(self, walking: Walking) -> Iterator[tuple[str, Phrase]]:
        number, is_own = self.watch.number, not self.watch.is_a_followers
        at = walking.hiker.positioned_at
        if at and (age := self.voice.now - at) >= OLD_AFTER:
            old = words.OLD_POSITION(number=number, age=age_in_words(age))
            yield f"old {at.timestamp():.0f}", old if is_own else words.FOLLOWED_MAY_HAVE_MOVED
        if DataKind.PERIMETERS in walking.uncovered:
            is_blind = DataKind.HOTSPOTS in walking.uncovered
            yield (
                f"no fires {is_blind}",
                words.lack_of_fire_data(number if is_own else None, is_blind=is_blind),
            )
        elif DataKind.CLOSURES in walking.uncovered and is_own:
            yield "no closures", words.NO_CLOSURES_THERE(number=number)
        task = self.watch.task
        if walking.ahead_miles and isinstance(task, Fires) and task.place.kind == "spot":
            yield (
                "no trail",
                words.NO_TRAIL_AHEAD(number=number, radius=self.voice.distance(task.radius_miles)),
            )
