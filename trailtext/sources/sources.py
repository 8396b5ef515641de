"""Everything that a tool reads the outside world through."""

from dataclasses import dataclass, replace
from typing import Self

from trailtext.sources.cache import Cache
from trailtext.sources.snapshots import Snapshots
from trailtext.sources.upstream import Upstream


@dataclass(frozen=True)
class Sources:
    upstream: Upstream
    snapshots: Snapshots
    cache: Cache

    def within(self, seconds: float) -> Self:
        """For what is asked on demand, and is not worth a longer wait."""
        http = replace(self.upstream.http, deadline=self.upstream.http.deadline.within(seconds))
        return replace(self, upstream=replace(self.upstream, http=http))
