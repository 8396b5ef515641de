"""The tool for a hiker's check-in. It changes nothing: the turn that words its result does."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Literal

from pydantic import Field

from trailtext.domain.shape import Moment, Shape
from trailtext.tools.call import Step
from trailtext.tools.contract import Arguments, Role, Tool
from trailtext.tools.watches import Words

OPENS_BEFORE = timedelta(hours=2)
GRACE = timedelta(hours=1)

Action = Literal["set", "list", "end"]


class CheckInWish(Arguments):
    action: Action
    by: Words | None = Field(
        default=None, description='In English: "6pm", "sunday noon", "evening" or "3 hours".'
    )
    daily: bool = False
    until: Words | None = Field(default=None, description="The last day, if daily.")


class Terms(Shape):
    due_at: Moment
    time_zone: str
    daily_at: time | None = None
    ends_at: Moment | None = None  # when the last daily one is due

    @property
    def opens_at(self) -> datetime:
        """An earlier OK does not count."""
        return self.due_at - OPENS_BEFORE

    @property
    def overdue_at(self) -> datetime:
        return self.due_at + GRACE


class CheckInResult(Shape):
    status: Literal["ok", "empty"]
    action: Action
    terms: Terms | None = None  # that were set, are in force, or were ended
    replaces: Terms | None = None
    followers: list[str] = Field(default=[])  # the last digits of their numbers
    is_missed: bool = False  # an earlier one was, and no OK has come since
    is_pooled: bool = False


CHECK_IN = Tool(
    "check_in",
    "The sender's own check-in: if they have not texted OK by then, their followers are told.",
    CheckInWish,
    CheckInResult,
    Role.READS_LAYERS,
)


def check_in_that_stands(steps: Sequence[Step]) -> Step | None:
    """The one call of a turn that is worded and takes effect: the last that asks for a change."""
    calls = [step for step in steps if step.name == CHECK_IN.name]
    changes = [one for one in calls if getattr(one.given, "action", "list") != "list"]
    return next(reversed(changes or calls), None)
