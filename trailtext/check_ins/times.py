"""When a check-in is due, by the wall clock where the hiker set it."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from trailtext.errors import Invalid
from trailtext.state.last_seen import POOLED_TRUSTED_FOR
from trailtext.state.watches import Schedule
from trailtext.tools.check_ins import CheckInWish, Terms
from trailtext.watches.times import next_due, read_end, read_time
from trailtext.wording import check_ins as words

LONGEST = timedelta(days=30)
_A_DAY = timedelta(days=1)
_MINUTES = re.compile(r"(?:in )?([1-9]\d{0,3}) ?min(?:ute)?s?")
_HOURS = re.compile(r"(?:in )?(\w+ ?(?:h|hrs?|hours?))")
_PART_OF_DAY = re.compile(r"\b(?:morning|afternoon|evening|night)\b")
_USUAL = {"morning": "9am", "afternoon": "3pm", "evening": "6pm", "night": "9pm"}
_CLOCK = re.compile(
    r"(?<![\d/:-])\b(?:noon|midnight|(?P<hour>\d\d?)(?P<minute>:\d\d)? ?(?P<half>[ap]m)?)\b(?![/-])"
)
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* \d\d?\b(?! ?[:ap])")
_FILLER = re.compile(r"\b(?:by|at|in|every|each|the|this)\b|[.,]")


def read_terms(
    wish: CheckInWish,
    zone: ZoneInfo,
    now: datetime,
    *,
    is_pooled: bool,
    keep_for: timedelta = LONGEST,
) -> Terms:
    """Raises `Invalid` with the reason for the hiker. With no text, sharing lasts `keep_for`."""
    by = (wish.by or "").lower().replace(".", "").strip()
    try:
        terms = _daily(by, wish.until, zone, now) if wish.daily else _once(by, zone, now)
    except (Invalid, ValueError, OverflowError):
        terms = None
    if terms is None:
        raise Invalid(words.UNREADABLE_TIME)
    if is_pooled and not wish.daily and terms.due_at > now + POOLED_TRUSTED_FOR:
        raise Invalid(words.TOO_FAR_FOR_INREACH)
    longest = max(min(LONGEST, keep_for) - _A_DAY, _A_DAY)
    if not wish.daily and terms.due_at > now + longest:  # or nobody would be left to tell
        raise Invalid(words.TOO_FAR(days=longest.days))
    return terms


def next_terms(terms: Terms, after: datetime) -> Terms | None:
    """Those of the first daily one that is due after both that time and these."""
    if terms.daily_at is None or terms.ends_at is None:
        return None
    schedule = Schedule(every="day", at=terms.daily_at, time_zone=terms.time_zone)
    due_at = next_due(schedule, max(after, terms.due_at))
    return terms.model_copy(update={"due_at": due_at}) if due_at <= terms.ends_at else None


def _daily(by: str, until: str | None, zone: ZoneInfo, now: datetime) -> Terms | None:
    clocks, day = _clocks_and_day(by)
    if not clocks or day not in ("", "day"):
        return None
    ends_at = min(read_end(until, zone, now), now + LONGEST) if until else now + LONGEST
    from_now = Terms(
        due_at=now,
        time_zone=zone.key,
        daily_at=read_time(clocks[0]),
        ends_at=ends_at.astimezone(UTC),
    )
    first = last = next_terms(from_now, now)
    while last and (later := next_terms(last, now)):
        last = later
    return first.model_copy(update={"ends_at": last.due_at}) if first and last else None


def _once(by: str, zone: ZoneInfo, now: datetime) -> Terms | None:
    """A day with no time is refused: its last minute would wake the followers at 1am."""
    if minutes := _MINUTES.fullmatch(by):
        return Terms(due_at=now + timedelta(minutes=int(minutes[1])), time_zone=zone.key)
    if hours := _HOURS.fullmatch(by):
        return Terms(due_at=read_end(hours[1], zone, now), time_zone=zone.key)
    clocks, day = _clocks_and_day(by)
    if (
        day and "night" in by and clocks and clocks[0].endswith("am")
    ):  # which is after that day's end
        day = f"{read_end(day, zone, now).date() + _A_DAY}"
    moments = [read_end(f"{day} {one}", zone, now) for one in (clocks[:1] if day else clocks)]
    return Terms(due_at=min(moments).astimezone(UTC), time_zone=zone.key) if moments else None


def _clocks_and_day(by: str) -> tuple[list[str], str]:
    """The times that the words may mean, the likeliest first, and the words that are left."""
    by = re.sub(r"(?<=\d\d-\d\d)t(?=\d)", " ", by).replace("tonight", "today night")
    part = next(iter(_PART_OF_DAY.findall(by)), None)
    date = "".join(_MONTH.findall(by))
    rest = _PART_OF_DAY.sub(" ", _MONTH.sub(" ", by))
    clock = _CLOCK.search(rest)
    day = " ".join(_FILLER.sub(" ", f"{_CLOCK.sub(' ', rest, count=1)} {date}").split())
    if clock is None:
        return [_USUAL[part]] if part else [], day
    if clock["half"] or not clock["hour"]:
        return [clock[0].strip()], day
    hour, figures = int(clock["hour"]), f"{clock['hour']}{clock['minute'] or ':00'}"
    if hour > 12 or figures.startswith("0"):
        return [figures], day
    is_small_hours = part == "night" and hour % 12 < 5
    halves = ["am"] if part == "morning" or is_small_hours else ["pm"] if part else ["pm", "am"]
    return [figures + half for half in halves], day
