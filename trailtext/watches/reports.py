"""What is sent on a schedule: the forecast, or whatever saved code returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from trailtext.conditions.weather import weather
from trailtext.errors import NotCovered, Unavailable
from trailtext.locate.area import Area
from trailtext.sources.sources import Sources
from trailtext.state.watches import Forecast, Progress, Watch, WatchAlert, WatchedCode
from trailtext.tools.call import Context, Hiker, Step
from trailtext.tools.code import RUN_CODE, Ran
from trailtext.tools.reply import Asked, Plan
from trailtext.tools.searches import behind_layers
from trailtext.tools.toolbox import Toolbox
from trailtext.watches.times import next_due
from trailtext.watches.viewpoints import view_of
from trailtext.wording import watches as words
from trailtext.wording.choosing import choose
from trailtext.wording.fact import Fact
from trailtext.wording.findings import Finding, Findings
from trailtext.wording.unchecked import table_facts
from trailtext.wording.voice import Voice
from trailtext.wording.weather import weather_facts

FORECAST_TRIES = 3  # one at each check, before the hiker is told that there is none
MAX_FAILURES = 3
RETRY_CODE_AFTER = timedelta(hours=1)

Word = Callable[[Sequence[Fact], Progress], WatchAlert]  # fits facts to the recipient's texts


def forecast(
    watch: Watch, task: Forecast, sources: Sources, voice: Voice, word: Word
) -> WatchAlert:
    now, place = sources.upstream.now, task.place
    later = Progress(due_at=next_due(task.schedule, now))
    area, signature = Area.at(place.name, place.point), words.signature(watch.number, voice)
    try:
        found = weather(sources, area)
    except (NotCovered, Unavailable):
        failures = watch.progress.failures + 1
        if failures < FORECAST_TRIES:
            return WatchAlert(progress=watch.progress.model_copy(update={"failures": failures}))
        return word([Fact(voice.say(words.NO_FORECAST(place=place.name))), signature], later)
    return word(
        [*weather_facts(found, view_of(watch, area, voice), {Asked.WEATHER}), signature], later
    )


@dataclass(frozen=True)
class CodeRun:
    watch: Watch
    task: WatchedCode
    toolbox_for: Callable[[Context], Toolbox]
    voice: Voice
    word: Word

    def alert(self) -> WatchAlert:
        toolbox = self.toolbox_for(self._context())
        step = toolbox.call(RUN_CODE.name, {"code": self.task.code})
        if not isinstance(ran := step.result, Ran):
            return self._failed()
        done = Progress(due_at=next_due(self.task.schedule, self.voice.now))
        if text := _as_text(ran.value):
            own_words = words.code_facts(self.watch.number, self.task.title, text, self.voice)
        elif ran.table and ran.table.rows:
            signature = words.signature(self.watch.number, self.voice)
            own_words = [*table_facts(ran.table, self.voice), signature]
        else:
            return self._failed() if _went_blind(step) else WatchAlert(progress=done)
        steps = [*step.inner, *toolbox.run(behind_layers([step]))]
        found = Findings([*map(Finding, steps)], Plan(), Hiker(), self.voice)
        required = choose(found.facts(), picks=(), known=())
        return self.word([*required, *own_words], done).model_copy(
            update={"picture": step.outcome.picture}
        )

    def _context(self) -> Context:
        """The same for a repeat of this run, which `run_code` then does not make twice."""
        watch, due_at = self.watch, self.watch.progress.due_at or self.voice.now
        return Context(
            conversation_id=watch.conversation_id,
            attempt_id=f"watch-{watch.id}-{due_at.timestamp():.0f}",
            keep_for_s=max(
                self.task.keep_for_s, int((watch.ends_at - self.voice.now).total_seconds())
            ),
            hiker=self.task.hiker,
            variables_scope=f"watch-{watch.id}",
        )

    def _failed(self) -> WatchAlert:
        failures, now = self.watch.progress.failures + 1, self.voice.now
        if failures >= MAX_FAILURES:
            text = self.voice.say(words.CODE_ENDED(number=self.watch.number, count=MAX_FAILURES))
            return WatchAlert(text=text, progress=Progress(finished=True))
        due_at = min(next_due(self.task.schedule, now), now + RETRY_CODE_AFTER)
        return WatchAlert(progress=Progress(due_at=due_at, failures=failures))


def _went_blind(run: Step) -> bool:
    """Code that shrugs off a failed call has not found that there is nothing to tell."""
    return any(step.outcome.status == "unavailable" for step in run.outcome.inner_steps)


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_as_text(one) or 'unknown'}" for name, one in value.items())
    if isinstance(value, list):
        return "; ".join(filter(None, map(_as_text, value)))
    return "" if value is None else str(value).strip()
