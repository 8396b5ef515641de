"""A provider's answer, checked and cut down before it is cached."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources.cache import Cache
from trailtext.sources.upstream import reading


class Report(BaseModel):
    """Changing one's fields means raising the version in its question."""

    model_config = ConfigDict(frozen=True, defer_build=True)


R = TypeVar("R", bound=Report)


class Fetched(NamedTuple, Generic[R]):
    report: R
    fetched_at: datetime
    stale: bool  # its provider is down, and this is the last good answer


class Service(NamedTuple, Generic[R]):
    name: DataKind
    report: type[R]
    fresh_for: timedelta
    usable_for: timedelta  # an older copy would mislead, even with its age

    def ask(self, cache: Cache, question: str, fetch: Callable[[], R]) -> Fetched[R]:
        def checked() -> bytes:
            with reading(self.name):
                return fetch().model_dump_json().encode()

        body, fetched_at, stale = cache.get(question, self.fresh_for, checked)
        if cache.now - fetched_at > self.usable_for:
            raise Unavailable(self.name, "no recent answer")
        with reading(self.name):
            return Fetched(self.report.model_validate_json(body), fetched_at, stale)
