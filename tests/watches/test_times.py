from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from trailtext.errors import Invalid
from trailtext.state.watches import Schedule
from trailtext.tools.watches import WatchScope
from trailtext.watches.times import next_due, read_end, read_time
from trailtext.wording.voice import Voice
from trailtext.wording.watches import summary

PACIFIC = ZoneInfo("America/Los_Angeles")
FRIDAY_8PM = datetime(2026, 8, 15, 3, tzinfo=UTC)  # Saturday already, in UTC


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("sunday", "through Sun Aug 16"),
        ("through Sun.", "through Sun Aug 16"),
        ("friday", "through Fri Aug 14"),
        ("fri 6pm", "until Fri Aug 21 6pm PDT"),
        ("next sunday", "through Sun Aug 23"),
        ("monday", "through Mon Aug 17"),
        ("tuesday morning", "until Tue Aug 18 12pm PDT"),
        ("tomorrow night", "through Sat Aug 15"),
        ("the end of the weekend", "through Sun Aug 16"),
        ("noon", "until Sat Aug 15 12pm PDT"),
        ("3 days", "until Mon Aug 17 8pm PDT"),
        ("48h", "until Sun Aug 16 8pm PDT"),
        ("two weeks", "until Fri Aug 28 8pm PDT"),
        ("aug 20th", "through Thu Aug 20"),
        ("Thu, Aug 20", "through Thu Aug 20"),
        ("2 sept", "through Wed Sep 2"),
        ("8/20", "through Thu Aug 20"),
        ("the 3rd", "through Thu Sep 3"),
        ("2026-08-20", "through Thu Aug 20"),
        ("2026-08-20T18:30", "until Thu Aug 20 6:30pm PDT"),
        ("jan 5", "through Tue Jan 5"),
    ],
)
def test_an_end_is_in_the_places_own_time(words, expected):
    end = read_end(words, PACIFIC, FRIDAY_8PM)
    scope = WatchScope(kind="weather", place="camp", ends_at=end, time_zone=PACIFIC.key)
    assert summary(scope, Voice(FRIDAY_8PM)) == f"weather for camp hourly {expected}"


@pytest.mark.parametrize(
    "words",
    [
        "I get home",
        "aug 10",
        "2/30",
        "0 days",
        "25pm",
        "20",
        "the",
        "30 minutes",
        "50 miles",
        "9999-12-31",
    ],
)
def test_an_end_is_never_guessed(words):
    with pytest.raises(Invalid):
        read_end(words, PACIFIC, FRIDAY_8PM)


@pytest.mark.parametrize(
    ("words", "hour", "minute"),
    [
        ("6", 6, 0),
        ("18", 18, 0),
        ("6:30 P.M.", 18, 30),
        ("0630", 6, 30),
        ("530", 5, 30),
        ("12am", 0, 0),
    ],
)
def test_a_time_of_day(words, hour, minute):
    assert read_time(words) == time(hour, minute)


def test_a_report_keeps_to_the_wall_clock_when_summer_time_ends():
    daily = Schedule(every="day", at=time(6), time_zone=PACIFIC.key)
    saturday = datetime(2026, 10, 31, 13, tzinfo=UTC)
    assert next_due(daily, saturday) == datetime(2026, 11, 1, 14, tzinfo=UTC)
    weekly = daily.model_copy(update={"every": "saturday"})
    assert next_due(weekly, saturday) == datetime(2026, 11, 7, 14, tzinfo=UTC)
