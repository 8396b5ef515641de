from functools import partial

import pytest

from infra.local.clocks import SimulatedTime, keeping
from trailtext.clock import Deadline
from trailtext.sms.carriers.carrier import Throttled
from trailtext.sms.outbound.pace import Pace, PaceSettings, Priority

START_S = 1_800_000_000


@pytest.fixture
def time():
    with keeping(kept := SimulatedTime(START_S)):
        yield kept


@pytest.fixture
def pace(table, time):
    return Pace(table.in_real_time, PaceSettings())


def test_emergencies_go_before_answers_and_answers_before_alerts(pace, time):
    sent = []

    def send(priority, count):
        for _ in range(count):
            pace.wait_for_slot(priority, Deadline.after(60))
            sent.append((int(time.time()) - START_S, priority.name))

    time.start(partial(send, Priority.ALERT, 2))
    for _ in range(4):
        time.start(partial(send, Priority.ANSWER, 1), after_s=0.2)
    time.start(partial(send, Priority.EMERGENCY, 1), after_s=0.5)
    time.run()
    order = ["ALERT", "ANSWER", "EMERGENCY", "ANSWER", "ANSWER", "ANSWER", "ALERT"]
    assert sent == list(enumerate(order))


def test_no_slot_is_given_past_the_deadline(pace):
    pace.wait_for_slot(Priority.ANSWER, Deadline.after(0.5))
    with pytest.raises(Throttled):
        pace.wait_for_slot(Priority.ANSWER, Deadline.after(0.5))
