"""Tools that arrange for later texts. Only a hiker's own turn is offered them."""

from datetime import time
from typing import Annotated, Literal

from pydantic import Field

from trailtext.domain.hazards import Closure
from trailtext.domain.shape import Moment, Shape
from trailtext.tools.conditions import Alert, Weather
from trailtext.tools.contract import Arguments, Location, Role, Tool, WithGaps
from trailtext.tools.hazards import Hazards

DEFAULT_RADIUS_MILES = 20
MAX_RADIUS_MILES = 100
MAX_WATCHES = 5  # for one sender
MAX_AHEAD_MILES = 200

WatchKind = Literal["fires", "storms", "closure", "weather", "code"]
SCHEDULED: tuple[WatchKind, ...] = ("weather", "code")  # the others text on a change
MovesWith = Literal["me", "ahead"]
Every = Literal[
    "hour", "day", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
]
Words = Annotated[str, Field(min_length=1, max_length=60)]


class NewWatch(Arguments):
    kind: WatchKind
    location: Location = "me"
    moves_with: MovesWith | None = Field(
        default=None, description='In place of a location, for "near me" or (fires) "ahead".'
    )
    ahead_miles: float | None = Field(default=None, ge=1, le=MAX_AHEAD_MILES)
    radius_miles: float | None = Field(default=None, gt=0, description="For fires.")
    until: Words | None = Field(
        default=None,
        description='In the place\'s local time: "sunday", "fri 6pm", "2026-08-20" or "3 days".',
    )
    every: Every | None = Field(default=None, description='For weather and code. Default "day".')
    at: Words | None = Field(default=None, description='Local time of a report: "6am", "18:30".')
    code: str | None = Field(default=None, min_length=1, max_length=20_000)
    title: Words | None = Field(default=None, description="For code, to know it by in a list.")


class WatchScope(Shape):
    kind: WatchKind
    place: str  # of one that moves, where it is now
    moves_with: MovesWith | None = None
    ahead_miles: float | None = None
    closures: list[str] | None = None  # the names of those whose end it waits for
    radius_miles: float | None = None
    every: Every | None = None
    at: time | None = None
    ends_at: Moment
    time_zone: str


class WatchSet(WithGaps):
    status: Literal["ok"]
    number: int
    terms: str  # the place, the end, how to turn it off, and that delivery is not guaranteed
    scope: WatchScope
    is_pooled: bool = False  # the number passes between people, so the watch is a short one
    end_asked_for: Moment | None = None  # if that is later than it may run
    renews_until: Moment | None = None  # on such a number, with each text known to be theirs
    storms_now: Weather | None = None
    closures_now: list[Closure] = Field(default=[])  # whose end it waits for
    red_flags: list[Alert] = Field(default=[])
    burning_now: Hazards | None = None
    message: str | None = None  # why there is no `burning_now`


class Nothing(Arguments):
    pass


class WhichWatch(Arguments):
    number: int | None = None
    kind: WatchKind | None = None


class Listed(Shape):
    number: int
    kind: WatchKind
    summary: str  # empty, like the rest, for a text that may be from the next holder of a number
    title: str | None = None
    scope: WatchScope | None = None


class Watches(Shape):
    status: Literal["ok", "empty"]
    watches: list[Listed]
    unreadable: int = 0  # these send no alerts, and have to be set again


class Ended(Shape):
    status: Literal["ok", "empty"]
    ended: list[Listed]
    still_on: list[Listed]
    unreadable: int = 0  # these were deleted too


SET_WATCH = Tool(
    "set_watch",
    f"""\
Text the hiker later. Setting the same kind and place again replaces it.
- fires: on a new or closer fire, hotspot or closure within radiusMiles (default \
{DEFAULT_RADIUS_MILES}) of a spot, a stretch of trail or "my route", or a Red Flag Warning.
- storms: on thunderstorms in the forecast.
- closure: when the order that closes `location` ends.
- weather: the forecast, on a schedule.
- code: runs `code` as run_code would, on a schedule, and texts its last expression: a string, or \
None for no text. Its map or chart goes too. It has only its own variables from earlier runs: \
`seen = locals().get("seen", [])`. `location` sets the time zone.""",
    NewWatch,
    WatchSet,
    Role.READS_LAYERS,  # alone, so that two calls cannot take one number
)
LIST_WATCHES = Tool(
    "list_watches", "The hiker's watches and reports.", Nothing, Watches, Role.READS_LAYERS
)
END_WATCH = Tool(
    "end_watch",
    "Turn off one watch by number, those of one kind, or with no argument all of them.",
    WhichWatch,
    Ended,
    Role.READS_LAYERS,
)

TOOLS = (SET_WATCH, LIST_WATCHES, END_WATCH)
