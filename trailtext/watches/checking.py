"""Finding what a batch of watches owes, and later sending it. Safe to run again at any point."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, partial
from typing import Any, Protocol

from trailtext.geo.countries import country_at
from trailtext.sources.sources import Sources
from trailtext.state.map_answers import MapAnswer, save_map_answer
from trailtext.state.outbox import Reply
from trailtext.state.owed import REPORT_MILES, Debt
from trailtext.state.watches import (
    Closures,
    Fires,
    Forecast,
    Outgoing,
    Progress,
    Storms,
    Watch,
    WatchAlert,
    WatchedCode,
    WatchStore,
)
from trailtext.text.shaping import sentences_of
from trailtext.tools.call import Context
from trailtext.tools.toolbox import Toolbox
from trailtext.watches.feeds import FeedsNow
from trailtext.watches.fires import FireCheck
from trailtext.watches.orders import OrderCheck
from trailtext.watches.places import Places
from trailtext.watches.reports import CodeRun, forecast
from trailtext.watches.storms import StormCheck
from trailtext.wording.fact import Fact
from trailtext.wording.fitting import Texts, fit
from trailtext.wording.voice import Voice

FIRES_FRESH_FOR = timedelta(minutes=5)
REPORT_FRESH_FOR = timedelta(minutes=30)  # but code runs only once


class Messenger(Protocol):
    def texts(self, watch: Watch) -> Texts:
        """The room that an alert to its owner has."""

    def may_text(self, watch: Watch) -> bool:
        """Whether the day's budgets allow it."""

    def send(self, watch: Watch, outgoing: Outgoing, record: Callable[[Reply], None]) -> None:
        """Whatever of it has not gone yet. `record` is called after each part."""


@dataclass(frozen=True)
class Checker:
    batch: Sequence[Watch]
    store: WatchStore
    sources: Sources
    places: Places
    messenger: Messenger
    toolbox_for: Callable[[Context], Toolbox]

    def check(self, watch: Watch) -> Debt | None:
        if not watch.is_due(self._now):
            return None  # an earlier delivery of this batch has seen to it
        if not isinstance(watch.task, Fires):
            has_report = self._has_report(watch, watch.task)
            return Debt(REPORT_MILES, watch.address) if has_report else None
        check = self._fire_check(watch, watch.task)
        if check.miles is None and not watch.outgoing:
            self._save(watch, progress=check.progress, held=False, rest=None)
            return None
        self._save(watch, held=True)
        return Debt(check.miles or 0, watch.address)

    def send(self, watch: Watch) -> None:
        """A fire alert is worded only now, and the watch moves on only once it has gone."""
        outgoing = watch.outgoing
        if not (watch.held or outgoing):
            return  # it was in the order twice
        if not ((outgoing and outgoing.has_begun) or self.messenger.may_text(watch)):
            return  # and the next check finds the same
        if not isinstance(watch.task, WatchedCode) and not self._is_fresh(watch):
            outgoing = self._outgoing(watch, self._look(watch, watch.task))
        if outgoing:
            self.messenger.send(watch, outgoing, partial(self._record, watch, outgoing))

    def _has_report(self, watch: Watch, task: Forecast | Storms | Closures | WatchedCode) -> bool:
        """It is made here, as an upstream or code may be slow, and only if it could be sent."""
        if watch.outgoing:
            return True
        if not self.messenger.may_text(watch):
            self._save(watch, held=True)
            return False
        alert = self._run(watch, task) if isinstance(task, WatchedCode) else self._look(watch, task)
        outgoing = alert and self._outgoing(watch, alert)
        return bool(outgoing) and self.store.update(watch.model_copy(update={"outgoing": outgoing}))

    def _look(self, watch: Watch, task: Fires | Forecast | Storms | Closures) -> WatchAlert:
        texts, voice = self.messenger.texts(watch), self._voice(watch)
        if isinstance(task, Fires):
            return self._fire_check(watch, task).alert(texts)
        if isinstance(task, Storms):
            return StormCheck(watch, task, self.sources, voice).alert(texts)
        if isinstance(task, Closures):
            return OrderCheck(watch, task, self.sources, self.places, voice).alert(texts)
        return forecast(watch, task, self.sources, voice, partial(self._word, watch))

    def _run(self, watch: Watch, task: WatchedCode) -> WatchAlert | None:
        table, word = self.store.table, partial(self._word, watch)
        with self.store.writing_for(watch) as may_write:
            if not may_write:
                return None
            alert = CodeRun(watch, task, self.toolbox_for, self._voice(watch), word).alert()
            if alert.picture:
                page = MapAnswer.of(alert.picture, sentences_of(alert.text), watch.language)
                keep_for = timedelta(seconds=task.keep_for_s)
                save_map_answer(table, watch.conversation_id, page, keep_for)
            return alert

    def _word(self, watch: Watch, facts: Sequence[Fact], progress: Progress) -> WatchAlert:
        fitted = fit(facts, self._voice(watch), self.messenger.texts(watch))
        return WatchAlert(text=fitted.text, more=fitted.more, progress=progress)

    def _outgoing(self, watch: Watch, alert: WatchAlert) -> Outgoing | None:
        """With nothing to say, the watch moves on at once."""
        if alert.text:
            return Outgoing(id=secrets.token_hex(8), at=self._now, alert=alert)
        self._save(watch, progress=alert.progress, outgoing=None, held=False, rest=None)
        return None

    def _is_fresh(self, watch: Watch) -> bool:
        """Or else its distances and ages may have become false. A farewell has none."""
        if (outgoing := watch.outgoing) is None:
            return False
        is_farewell = outgoing.alert.progress.finished
        fresh_for = FIRES_FRESH_FOR if isinstance(watch.task, Fires) else REPORT_FRESH_FOR
        return is_farewell or self._now - outgoing.at <= fresh_for

    def _record(self, watch: Watch, outgoing: Outgoing, reply: Reply) -> None:
        if not reply.finished:
            self._save(watch, outgoing=outgoing.model_copy(update={"reply": reply}))
        elif outgoing.alert.progress.finished:
            self.store.end(watch)
        else:
            self.store.update(watch.after_sending(outgoing))

    def _save(self, watch: Watch, **update: Any) -> None:
        """Most checks change nothing, and so write nothing."""
        if any(getattr(watch, name) != value for name, value in update.items()):
            self.store.update(watch.model_copy(update=update))

    def _fire_check(self, watch: Watch, task: Fires) -> FireCheck:
        return FireCheck(watch, task, self._feeds_now, self.places, self._voice(watch))

    def _voice(self, watch: Watch) -> Voice:
        task = watch.task
        point = task.hiker.position if isinstance(task, WatchedCode) else task.place.point
        return Voice(
            self._now, watch.metric, watch.language, lambda: country_at(point) if point else None
        )

    @cached_property
    def _feeds_now(self) -> FeedsNow:
        tasks = [watch.task for watch in self.batch if isinstance(watch.task, Fires)]
        return FeedsNow.read(self.sources, {key for task in tasks for key in task.feeds})

    @property
    def _now(self) -> datetime:
        return self.sources.upstream.now
