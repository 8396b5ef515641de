"""One batch of due watches, from the store to the carrier. Safe to run again at any point."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Protocol

from trailtext.sources.sources import Sources
from trailtext.state.watches import (
    Fires,
    Forecast,
    Outgoing,
    Progress,
    Watch,
    WatchAlert,
    WatchedCode,
    WatchStore,
)
from trailtext.tools.call import Context
from trailtext.tools.toolbox import Toolbox
from trailtext.watches.feeds import FeedsNow
from trailtext.watches.fires import FireCheck
from trailtext.watches.places import Places
from trailtext.watches.reports import CodeRun, forecast
from trailtext.wording.fact import Fact
from trailtext.wording.fitting import Texts, fit
from trailtext.wording.voice import Voice

WORDED_AFRESH_AFTER = timedelta(minutes=30)


class Messenger(Protocol):
    def texts(self, watch: Watch) -> Texts:
        """The room that an alert to its owner has."""

    def may_text(self, watch: Watch) -> bool:
        """Whether the day's budgets allow it."""

    def has_begun(self, watch: Watch, outgoing: Outgoing) -> bool: ...

    def send(self, watch: Watch, outgoing: Outgoing) -> None:
        """Whatever of it has not gone yet."""


@dataclass(frozen=True)
class Checker:
    batch: Sequence[Watch]
    store: WatchStore
    sources: Sources
    places: Places
    messenger: Messenger
    toolbox_for: Callable[[Context], Toolbox]

    def check(self, watch: Watch) -> None:
        """An alert is stored before it is sent, and the watch moves on only once it has gone."""
        if not watch.is_due(self._now):
            return  # an earlier delivery of this batch has seen to it
        if watch.outgoing and not self._is_overtaken(watch, watch.outgoing):
            self._send(watch, watch.outgoing)
        elif (alert := self._affordable(watch)) is None:
            self._save(watch, held=True)  # and the same changes are found next time
        elif not alert.text:
            self._save(watch, progress=alert.progress, outgoing=None, held=False)
        else:
            outgoing = Outgoing(id=secrets.token_hex(8), at=self._now, alert=alert)
            watch = watch.model_copy(update={"outgoing": outgoing})
            if self.store.update(watch):
                self._send(watch, outgoing)

    def _affordable(self, watch: Watch) -> WatchAlert | None:
        """Code remembers having run, so it runs only when what it says could be sent."""
        if isinstance(watch.task, WatchedCode):
            return self._look(watch) if self.messenger.may_text(watch) else None
        alert = self._look(watch)
        return alert if not alert.text or self.messenger.may_text(watch) else None

    def _look(self, watch: Watch) -> WatchAlert:
        voice = Voice(self._now, watch.metric, watch.language)

        def word(facts: Sequence[Fact], progress: Progress) -> WatchAlert:
            fitted = fit(facts, voice, self.messenger.texts(watch))
            return WatchAlert(text=fitted.text, more=fitted.more, progress=progress)

        match task := watch.task:
            case Fires():
                return FireCheck(watch, task, self._feeds_now, self.places, voice).alert(word)
            case Forecast():
                return forecast(watch, task, self.sources, voice, word)
            case WatchedCode():
                return CodeRun(watch, task, self.toolbox_for, voice, word).alert()

    def _is_overtaken(self, watch: Watch, outgoing: Outgoing) -> bool:
        """The carrier has been down so long that the text's distances and ages would be false."""
        is_old = self._now - outgoing.at > WORDED_AFRESH_AFTER
        can_reword = not isinstance(watch.task, WatchedCode)
        return is_old and can_reword and not self.messenger.has_begun(watch, outgoing)

    def _send(self, watch: Watch, outgoing: Outgoing) -> None:
        self.messenger.send(watch, outgoing)
        if outgoing.alert.progress.finished:
            self.store.end(watch)
        else:
            self._save(watch, progress=outgoing.alert.progress, outgoing=None, held=False)

    def _save(self, watch: Watch, **update: Any) -> None:
        """Most checks change nothing, and so write nothing."""
        if any(getattr(watch, name) != value for name, value in update.items()):
            self.store.update(watch.model_copy(update=update))

    @cached_property
    def _feeds_now(self) -> FeedsNow:
        tasks = [watch.task for watch in self.batch if isinstance(watch.task, Fires)]
        return FeedsNow.read(self.sources, {key for task in tasks for key in task.feeds})

    @property
    def _now(self) -> datetime:
        return self.sources.upstream.now
