"""How long a new watch lasts."""

from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from trailtext.domain.days import END_OF_DAY
from trailtext.state.last_seen import POOLED_TRUSTED_FOR
from trailtext.tools.call import Context
from trailtext.tools.watches import NewWatch
from trailtext.watches.times import read_end

USUAL_DAYS = 7
LONGEST = timedelta(days=30)


class Term(NamedTuple):
    ends_at: datetime
    end_asked_for: datetime | None = None  # if that is later than it can ever run
    renews_until: datetime | None = None  # on a pooled number


def term_of(
    wish: NewWatch, context: Context, zone: ZoneInfo, now: datetime, *, is_renewable: bool
) -> Term:
    if wish.until:
        asked = read_end(wish.until, zone, now)
    else:
        is_slow = wish.kind == "closure" or wish.every not in (None, "hour", "day")
        last_day = now.astimezone(zone).date() + timedelta(USUAL_DAYS * (4 if is_slow else 1))
        asked = datetime.combine(last_day, END_OF_DAY, zone)
    if not context.pooled:
        end = min(asked, now + min(LONGEST, timedelta(seconds=context.keep_for_s)))
        return Term(end, asked if end < asked else None)
    end = min(asked, now + POOLED_TRUSTED_FOR)
    if is_renewable and end < asked:
        return Term(end, renews_until=min(asked, now + LONGEST))
    return Term(end, asked if end < asked and wish.until else None)
