import httpx2
import pytest

from trailtext.clock import Deadline
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Http
from trailtext.sources.upstream import Upstream


@pytest.fixture
def answered_by(clock):
    """An Upstream whose every request goes to a function, and never to a socket."""

    def build(respond, secrets=None, seconds=30):
        client = httpx2.Client(transport=httpx2.MockTransport(respond))
        http = Http(client, Deadline.after(seconds))
        return Upstream(http, Addresses(), clock.now, (secrets or {}).get)

    return build
