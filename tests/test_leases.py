from datetime import timedelta
from unittest.mock import Mock

import pytest

from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.leases import Lease, Rest, leased, wait_for_holder
from trailtext.storage import Key

KEY, MINUTE = Key("feed#test", "lease"), timedelta(minutes=1)
REST = Rest(MINUTE, lambda error: getattr(error, "reason", None))


@pytest.mark.parametrize("rest", [None, REST])
def test_one_holds_it_at_a_time(table, rest):
    with leased(table, KEY, MINUTE, rest) as first:
        with leased(table, KEY, MINUTE, rest) as second:
            assert (first, second) == (True, False)
        assert table.get(KEY, Lease) == Lease()
    assert table.get(KEY, Lease) is None


def test_a_failure_is_left_for_those_who_wait(table):
    with pytest.raises(Unavailable), leased(table, KEY, MINUTE, REST):
        raise Unavailable("feed", "HTTP 429")
    with pytest.raises(Unavailable, match="HTTP 429"):
        wait_for_holder(table, KEY, Lease(), "feed", Deadline.after(10), 0)


def test_an_error_that_calls_for_no_rest_frees_it(table):
    with pytest.raises(KeyError), leased(table, KEY, MINUTE, REST):
        raise KeyError
    assert table.get(KEY, Lease) is None


@pytest.mark.parametrize(("rest", "deletes"), [(None, 1), (REST, 0)])
def test_a_write_that_raised_is_undone_unless_it_guards_an_upstream(rest, deletes):
    table = Mock(put_new=Mock(side_effect=TimeoutError))
    with pytest.raises(TimeoutError), leased(table, KEY, MINUTE, rest):
        pass
    assert (table.delete.call_count, table.put.call_count) == (deletes, 0)
