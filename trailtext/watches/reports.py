"""What is sent on a schedule: the forecast, or whatever saved code returns."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from trailtext.conditions.weather import weather
from trailtext.errors import NotCovered, Unavailable
from trailtext.locate.area import Area
from trailtext.sources.sources import Sources
from trailtext.state.watches import Alert, Code, Forecast, Progress, Watch
from trailtext.tools.call import ROWS_FOR_THE_MODEL, Context, Outcome
from trailtext.tools.code import RUN_CODE
from trailtext.tools.toolbox import Toolbox
from trailtext.watches.fires import Fit, viewpoint
from trailtext.watches.times import next_due
from trailtext.wording.conditions import weather_passage
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.passage import Passage
from trailtext.wording.voice import Voice

FORECAST_TRIES = 3  # one at each check, before the hiker is told that there is none
MAX_FAILURES = 3
RETRY_CODE_AFTER = timedelta(hours=1)

FactCheck = Callable[[str, Toolbox], list[str]]  # why a text may not be sent, given its calls


def forecast(watch: Watch, task: Forecast, sources: Sources, fit: Fit) -> Alert:
    now, place = sources.upstream.now, task.place
    later = Progress(due_at=next_due(task.schedule, now))
    try:
        found = weather(sources, Area.at(place.name, place.point), ROWS_FOR_THE_MODEL)
    except (NotCovered, Unavailable):
        failures = watch.progress.failures + 1
        if failures < FORECAST_TRIES:
            return Alert(progress=watch.progress.model_copy(update={"failures": failures}))
        text = f"Weather unavailable for {place.name}. Text WEATHER to try again."
        return Alert(text=f"{text} Watch {watch.number}.", progress=later)
    passage = weather_passage(found, (), viewpoint(place), Voice(now, watch.metric))
    draft = fit([passage, Passage.of(f"Watch {watch.number}.")])
    return Alert(text=draft.text, more=" ".join(draft.left_out), progress=later)


@dataclass(frozen=True)
class CodeRun:
    watch: Watch
    task: Code
    toolbox_for: Callable[[Context], Toolbox]
    fact_check: FactCheck
    now: datetime

    def alert(self) -> Alert:
        toolbox = self.toolbox_for(self._context())
        outcome = toolbox.call(RUN_CODE.name, {"code": self.task.code}).outcome
        if outcome.status != "ok":
            return self._failed()
        done = Progress(due_at=next_due(self.task.schedule, self.now))
        text = _as_text(outcome.result["value"])
        if not text:
            return self._failed() if _went_blind(outcome) else Alert(progress=done)
        if self.fact_check(text, toolbox):
            # Its variables have moved on, so it may never say this again.
            return self._failed("had something to tell you that failed my fact check")
        gaps = feed_gaps(outcome.result.get("unavailable", ()), {}, Voice(self.now))
        text += "" if text.endswith((".", "!", "?")) else "."
        whole = " ".join([text, *gaps, f"Watch {self.watch.number}."])
        return Alert(text=whole, picture=outcome.picture, progress=done)

    def _context(self) -> Context:
        """The same for a repeat of this run, which `run_code` then does not make twice."""
        watch, due_at = self.watch, self.watch.progress.due_at or self.now
        return Context(
            conversation_id=watch.conversation_id,
            attempt_id=f"watch-{watch.id}-{due_at.timestamp():.0f}",
            keep_for_s=max(self.task.keep_for_s, int((watch.ends_at - self.now).total_seconds())),
            hiker=self.task.hiker,
            variables_scope=f"watch-{watch.id}",
        )

    def _failed(self, worth_saying: str = "") -> Alert:
        failures, name = self.watch.progress.failures + 1, f"Watch {self.watch.number}"
        if failures >= MAX_FAILURES:
            text = f"{name} failed {MAX_FAILURES} times in a row and is now off. Ask for a new one."
            return Alert(text=text, progress=Progress(finished=True))
        due_at = min(next_due(self.task.schedule, self.now), self.now + RETRY_CODE_AFTER)
        text = f"{name} {worth_saying}. Text me for the latest." if worth_saying else ""
        return Alert(text=text, progress=Progress(due_at=due_at, failures=failures))


def _went_blind(outcome: Outcome) -> bool:
    """Code that shrugs off a failed call has not found that there is nothing to tell."""
    return any(step.outcome.status == "unavailable" for step in outcome.inner_steps)


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_as_text(one) or 'unknown'}" for name, one in value.items())
    if isinstance(value, list):
        return "; ".join(filter(None, map(_as_text, value)))
    return "" if value is None else str(value).strip()
