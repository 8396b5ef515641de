"""Builds the library's upstream adapters from the function's environment."""

from functools import cache

from functions import _aws
from functions._secrets import secret
from trailtext.clock import Deadline, real_now
from trailtext.settings import Settings
from trailtext.sources.addresses import Addresses
from trailtext.sources.cache import Cache
from trailtext.sources.http import Http, new_client
from trailtext.sources.snapshots import ReadOnlySnapshots, Snapshots
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import Upstream


class SourceSettings(Settings):
    contact: str = ""  # an address at which a provider can reach the operator


_client = cache(new_client)


def sources(deadline: Deadline, *, is_read_only: bool = False, is_patient: bool = False) -> Sources:
    """Read-only for a function that is not trusted with what other hikers are told."""
    http = Http(_client(SourceSettings.from_environment().contact), deadline, is_patient)
    bucket, now, leases = _aws.bucket(), _aws.now(), _aws.table(real_now)
    answers = Cache(bucket, now, is_read_only)
    upstream = Upstream(http, Addresses.from_environment(), now, secret, answers, leases)
    snapshots_as = ReadOnlySnapshots if is_read_only else Snapshots
    snapshots = snapshots_as(upstream, bucket, leases)
    return Sources(upstream, snapshots, answers)
