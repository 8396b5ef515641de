"""Everything that a tool reads the outside world through."""

from dataclasses import dataclass

from trailtext.sources.cache import Cache
from trailtext.sources.snapshots import Snapshots
from trailtext.sources.upstream import Upstream


@dataclass(frozen=True)
class Sources:
    upstream: Upstream
    snapshots: Snapshots
    cache: Cache
