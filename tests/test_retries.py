from unittest.mock import Mock

import pytest

from trailtext.clock import Deadline
from trailtext.retries import retry


@pytest.fixture
def slept(monkeypatch):
    pauses = []
    monkeypatch.setattr("trailtext.retries.pause", pauses.append)
    return pauses


def test_it_stops_at_the_first_success(slept):
    assert retry(Mock(side_effect=[OSError, OSError, "done"]), OSError, (1, 2, 4)) == "done"
    assert slept == [1, 2]


def test_the_last_error_is_raised_with_no_pause_after_it(slept):
    with pytest.raises(OSError, match="second"):
        retry(Mock(side_effect=[OSError("first"), OSError("second")]), OSError, (1,))
    assert slept == [1]


def test_another_kind_of_error_is_not_tried_again(slept):
    with pytest.raises(KeyError):
        retry(Mock(side_effect=[KeyError, "done"]), OSError, (1,))
    assert slept == []


@pytest.mark.parametrize(
    ("options", "pauses"),
    [
        ({"deadline": Deadline.after(7000)}, [1]),
        ({"deadline": Deadline.after(0)}, []),
        ({"pause_after": lambda error, usual_s: 5 if usual_s == 1 else None}, [5]),
    ],
)
def test_the_deadline_or_the_error_ends_it_early(slept, options, pauses):
    with pytest.raises(TimeoutError):
        retry(Mock(side_effect=TimeoutError), OSError, (1, 7200), **options)
    assert slept == pauses
