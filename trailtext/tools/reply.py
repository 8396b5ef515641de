"""The plan of a reply: what to say, but not in which words. Claude gives it with `reply`."""

from enum import StrEnum, auto
from typing import Any, Literal

from pydantic import (
    ConfigDict,
    Field,
    OnErrorOmit,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticUseDefault

from trailtext.domain.days import Weekday
from trailtext.domain.direction import Direction
from trailtext.domain.phrase import Language
from trailtext.domain.shape import Shape
from trailtext.tools.contract import Arguments, Text, Tool

Day = Literal["today", "tonight", "tomorrow", "overmorrow", "week", "nights", "and_before", Weekday]
Sky = Literal["storms", "rain", "snow", "wind", "frost", "dry"]
Sharing = Literal["share", "list", "ask"]


class Asked(StrEnum):
    """In the order in which they are answered."""

    FIRES = auto()
    GROWTH = auto()
    CLOSURES = auto()
    HOTSPOTS = auto()
    AHEAD = auto()
    COMPARE = auto()
    WAY_OUT = auto()
    OTHER_WAYS = auto()  # than the first
    WARNINGS = auto()
    WEATHER = auto()
    AIR = auto()
    AVALANCHE = auto()
    POSITION = auto()
    NEAREST = auto()
    DISTANCE = auto()
    CLIMB = auto()
    WATER = auto()
    CAMP = auto()
    SHELTER = auto()
    JUNCTION = auto()
    TRAILHEAD = auto()
    ROAD = auto()
    SUN = auto()
    ELEVATION = auto()


ABOUT_HAZARDS = frozenset(
    {
        Asked.FIRES,
        Asked.GROWTH,
        Asked.CLOSURES,
        Asked.HOTSPOTS,
        Asked.AHEAD,
        Asked.COMPARE,
        Asked.WAY_OUT,
    }
)


class Remark(StrEnum):
    """Advice, a question or an acknowledgement. `wording.remarks` has its words and condition."""

    STAY_OUT_OF_CLOSURE = auto()
    DO_NOT_GO_ON = auto()
    SEES_SMOKE = auto()
    UNDER_LIGHTNING = auto()
    CANNOT_JUDGE_RISK = auto()
    SOS_IF_IN_DANGER = auto()
    STORMS_CAN_COME_EARLY = auto()
    KEEP_OFF_RIDGES = auto()
    THEY_MAY_HAVE_MOVED = auto()
    OVERDUE_HIKER = auto()
    NO_CAMPFIRE = auto()
    NO_TRAIL_REPORTS = auto()
    NO_SIDE_TRAIL_DATA = auto()
    NO_ROAD_DATA = auto()
    NO_TOWN_DATA = auto()
    NO_PHONE_NUMBERS = auto()
    NO_PERMIT_DATA = auto()
    NO_FIRE_BAN_DATA = auto()
    NO_EVACUATION_DATA = auto()
    NO_FIRE_CAUSE = auto()
    NO_WILDLIFE_DATA = auto()
    NO_SIGNAL_DATA = auto()
    NO_PICTURES = auto()
    NO_SUCH_ALERT = auto()
    NO_CHECK_INS = auto()
    CANNOT_CONTACT_ANYONE = auto()
    CANNOT_DO_THAT = auto()
    ASK_WHERE = auto()
    ASK_WHERE_THEY_ARE = auto()
    ASK_DIRECTION = auto()
    NOT_UNDERSTOOD = auto()
    NOTED = auto()
    WELCOME = auto()
    INTRODUCTION = auto()


class _Forgiving(Arguments):
    """A reply is never sent back to be corrected, so what cannot be read is left out."""

    model_config = ConfigDict(extra="ignore")

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_its_default(cls, value: Any, read: ValidatorFunctionWrapHandler) -> Any:
        try:
            return read(value)
        except ValidationError:
            raise PydanticUseDefault from None


class AboutTheHiker(_Forgiving):
    position: Text | None = Field(default=None, description="Quoted exactly from their text.")
    not_there: bool = Field(
        default=False, description="The Position read from this text is a plan, or not theirs."
    )
    trail: Text | None = Field(default=None, description="The one they are hiking, quoted.")
    direction: Direction | None = None
    units: Literal["imperial", "metric"] | None = None


class Plan(_Forgiving):
    language: Language | None = Field(default=None, description="The hiker's; en for any other.")
    asked: list[OnErrorOmit[Asked]] = Field(default=[])
    days: list[OnErrorOmit[Day]] = Field(default=[])
    when: Sky | None = Field(default=None, description="What they ask is coming, on any day.")
    fire: Text | None = Field(default=None, description="Its name, if they ask about one fire.")
    facts: list[OnErrorOmit[str]] = Field(default=[], description="Ids from results, in order.")
    remarks: list[OnErrorOmit[Remark]] = Field(
        default=[], description="Up to three. Each is sent only if the data bears it out."
    )
    hiker: AboutTheHiker = Field(
        default=AboutTheHiker(), description="Only what this text says of the sender, now."
    )
    general: Text | None = Field(
        default=None,
        description="Their question of general knowledge, quoted exactly.",
    )
    seen: Text | None = Field(
        default=None, description="One sentence on what view_map or ask_model has shown you."
    )
    sharing: Sharing | None = Field(
        default=None,
        description="share: let someone follow them. list: see or end following. "
        "ask: about another hiker, with no place given.",
    )
    emergency: bool = Field(default=False, description="Someone may be hurt, lost or trapped now.")


REPLY = Tool(
    "reply",
    "End the turn. The service words the results and sends them, with any map.",
    Plan,
    Shape,
)
