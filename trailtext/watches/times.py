"""When a watch ends and when a report is due, in the place's own time."""

import calendar
import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from trailtext.domain.days import END_OF_DAY, WEEKDAYS
from trailtext.errors import Invalid
from trailtext.state.watches import Schedule
from trailtext.wording import notes

_CLOCK = re.compile(
    r"(?:at )?\b(?:(?P<word>noon|midnight|morning|afternoon|evening)"
    r"|(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::\d\d)?|(?= ?[ap]m)) ?(?P<half>[ap]m)?)\b"
)
_HOUR_OF = {"morning": 6, "noon": 12, "afternoon": 15, "evening": 18, "midnight": 0}
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNTS |= {"seven": 7, "ten": 10}
_LENGTH = re.compile(
    rf"(?:next )?([1-9]\d{{0,3}}|{'|'.join(_COUNTS)}) ?(h(?:ou)?rs?|h|d(?:ays?)?|weeks?|months?)"
)
_HOURS_IN = {"h": 1, "d": 24, "w": 7 * 24, "m": 30 * 24}
_MONTHS = [name.lower() for name in calendar.month_name[1:]]
_FILLER = re.compile(r"\b(?:until|till?|through|thru|for|the|this|on|of|end|night)\b|[,.]")


def read_end(words: str, zone: ZoneInfo, now: datetime) -> datetime:
    """A day with no time runs to its end."""
    text = re.sub(r"(?<=\d\d-\d\d)t(?=\d)", " ", words.lower())
    text = " ".join(_FILLER.sub(" ", text).split())
    if length := _LENGTH.fullmatch(text):
        amount = int(_COUNTS.get(length[1], length[1]))
        return now + timedelta(hours=amount * _HOURS_IN[length[2][0]])
    clock, today = _CLOCK.search(text), now.astimezone(zone).date()
    at = _time(clock) if clock else END_OF_DAY
    at = END_OF_DAY if clock and clock["word"] == "midnight" else at
    at = time(12) if clock and clock["word"] == "morning" else at
    named = _CLOCK.sub("", text).strip()
    if not (named or clock):
        raise Invalid(notes.UNREADABLE_END)
    end = datetime.combine(_day(named, today) if named else today, at, zone)
    if end <= now and (not named or _weekday(named) is not None):
        end += timedelta(days=7 if named else 1)
    if end <= now:
        raise Invalid(notes.END_IS_PAST)
    return end


def read_time(words: str) -> time:
    """A bare hour is on the 24-hour clock."""
    text = words.lower().replace(".", "").strip()
    if bare := re.fullmatch(r"(\d{1,2}?)(\d\d)?", text) if len(text) > 2 else None:
        text = f"{bare[1]}:{bare[2]}"
    if not (clock := _CLOCK.fullmatch(f"{text}:00" if text.isdigit() else text)):
        raise Invalid(notes.UNREADABLE_TIME)
    return _time(clock)


def next_due(schedule: Schedule, after: datetime) -> datetime:
    """By the wall clock, so 6am is still 6am when summer time ends."""
    if schedule.every == "hour":
        return after.astimezone(UTC).replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    zone = ZoneInfo(schedule.time_zone)
    days = (after.astimezone(zone).date() + timedelta(days=count) for count in range(8))
    moments = (
        datetime.combine(day, schedule.at, zone).astimezone(UTC)
        for day in days
        if schedule.every in ("day", WEEKDAYS[day.weekday()])
    )
    return next(moment for moment in moments if moment > after)


def _time(clock: re.Match[str]) -> time:
    if clock["word"]:
        return time(_HOUR_OF[clock["word"]])
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if hour > (12 if clock["half"] else 23) or minute > 59:
        raise Invalid(notes.UNREADABLE_TIME)
    return time(hour % 12 + 12 * (clock["half"] == "pm") if clock["half"] else hour, minute)


def _day(text: str, today: date) -> date:
    if text in ("today", "tonight", "day"):
        return today
    if text in ("tomorrow", "tmrw", "tmr"):
        return today + timedelta(days=1)
    if (weekday := _weekday(text)) is not None:
        # "Next Sunday" may mean either. A watch that runs too long is the smaller harm.
        return today + timedelta(days=(weekday - today.weekday()) % 7 + 7 * text.startswith("next"))
    try:
        return _date(text, today)
    except ValueError:
        raise Invalid(notes.UNREADABLE_END) from None


def _weekday(text: str) -> int | None:
    word = text.removeprefix("next ")
    word = {"weekend": "sun", "week": "sun", "weds": "wed"}.get(word, word)
    return next((at for at, day in enumerate(WEEKDAYS) if word[2:] and day.startswith(word)), None)


def _date(text: str, today: date) -> date:
    """A bare "20th" is the next one, and a January named in December is next year's."""
    if re.fullmatch(r"20\d\d-\d\d-\d\d", text):
        return date.fromisoformat(text)
    words = [word for word in re.findall(r"(?<![\da-z])[a-z]+", text) if _weekday(word) is None]
    months = [at for at, name in enumerate(_MONTHS, 1) for one in words if name.startswith(one)]
    numbers = [*months, *map(int, re.findall(r"\d{1,4}", text))]
    if len(months) != len(words) or not numbers:
        raise ValueError(text)
    if len(numbers) == 1 and re.search(r"\d(?:st|nd|rd|th)\b", text):
        month = today.month if numbers[0] >= today.day else today.month % 12 + 1
        numbers.insert(0, month)
    month, day, *year = numbers
    if year:
        return date(year[0] % 2000 + 2000, month, day)
    found = date(today.year, month, day)
    return found if found > today - timedelta(days=180) else found.replace(year=today.year + 1)
