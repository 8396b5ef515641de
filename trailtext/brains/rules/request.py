"""What a text asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal

from trailtext.domain.direction import Direction
from trailtext.state.conversations import Mention
from trailtext.tools.ahead import LANDMARK_KINDS
from trailtext.tools.reply import Asked, Day, Remark, Sky
from trailtext.tools.watches import Every, WatchKind


class Kind(StrEnum):
    """In the order in which they are answered. A new kind needs a cue, its calls and `ASKED_BY`."""

    FAMILY = auto()
    BRIEFING = auto()
    FIRES = auto()
    AHEAD = auto()
    BAIL = auto()
    WEATHER = auto()
    AIR = auto()
    AVALANCHE = auto()
    WHERE = auto()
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
    WATCH = auto()


LANDMARKS = frozenset(map(Kind, LANDMARK_KINDS))
ALONG_THE_TRAIL = LANDMARKS | {Kind.CLIMB}  # for which "the next 10 miles" is no radius
ASKED_BY = {
    Kind.BRIEFING: (Asked.FIRES, Asked.WARNINGS),
    Kind.FIRES: (Asked.FIRES,),
    Kind.AHEAD: (Asked.AHEAD,),
    Kind.BAIL: (Asked.WAY_OUT,),
    Kind.WEATHER: (Asked.WEATHER,),
    Kind.AIR: (Asked.AIR,),
    Kind.AVALANCHE: (Asked.AVALANCHE,),
    Kind.WHERE: (Asked.POSITION,),
    Kind.NEAREST: (Asked.NEAREST,),
    Kind.DISTANCE: (Asked.DISTANCE,),
    **{kind: (Asked(kind),) for kind in (*sorted(ALONG_THE_TRAIL), Kind.SUN, Kind.ELEVATION)},
}


class Note(StrEnum):
    """Something in the wording that changes how a kind is answered."""

    BURNING = auto()  # flames or hotspots
    FLAMES = auto()
    CLOSURES = auto()
    FIRE_CLOSURE = auto()  # of one fire
    HOTSPOTS = auto()
    SMOKE = auto()
    SIGHTING = auto()  # they can see or smell it
    JUDGEMENT = auto()  # "is it safe?"
    DETAILS = auto()  # of one fire
    EXTENT = auto()  # "how big?", which is of a fire even after news of a closure
    PAST = auto()
    MOVEMENT = auto()  # of a fire
    OVER = auto()  # "has it stopped?", of whatever was last asked about
    AT_THEM = auto()  # "toward me"
    EASING = auto()  # "will it clear up?"
    LIGHTNING = auto()  # over them now
    OVERDUE = auto()
    THE_TRAIL = auto()  # with no name
    STORMS = auto()
    WARNINGS = auto()
    HERE = auto()
    THERE = auto()
    FOLLOW_UP = auto()
    AGAIN = auto()
    BETWEEN = auto()
    TO_A_PLACE = auto()  # which is then where a walk ends
    TO_THE_END = auto()  # of the trail or route
    TO_THE_START = auto()
    LOOKING_BACK = auto()
    EITHER_WAY = auto()  # "nearest", unlike "next"
    PROFILE = auto()
    ANOTHER_WAY = auto()
    NUMBERED_ROAD = auto()
    MORE_OF_THE_WALK = auto()  # "after that?", "how long will it take?"
    SOMEONE_ELSE = auto()
    ABOUT_THEM = auto()  # the question itself is about that person
    THEIR_PLACE = auto()  # a place is said to be that person's
    LATER = auto()  # "tell me when"
    FIRST_AID = auto()
    MOVED = auto()  # by a distance, from wherever they were
    QUESTION = auto()
    OPEN_QUESTION = auto()  # which no yes or no can answer
    THANKS = auto()
    GREETING = auto()
    EMERGENCY = auto()


TO_AN_END = frozenset({Note.TO_A_PLACE, Note.TO_THE_END, Note.TO_THE_START})
WAY_OF_LOOKING = frozenset({Note.LOOKING_BACK, Note.EITHER_WAY})
MANNER_OF_A_WALK = TO_AN_END | WAY_OF_LOOKING | {Note.PROFILE}  # which a follow-up keeps


@dataclass(frozen=True)
class MapWish:
    asked: bool = False  # for a map in so many words
    declined: bool = False
    zoom: float | None = None
    zoom_by: float | None = None
    style: Literal["topo", "satellite", "plain"] | None = None
    recenter: bool = False
    add: tuple[str, ...] = ()  # layer types
    drop: tuple[str, ...] = ()
    named: tuple[str, ...] = ()  # every layer type mentioned, but for those to drop

    @property
    def is_change(self) -> bool:
        moves = self.zoom is not None or self.zoom_by or self.recenter
        return bool(moves or self.style or self.add or self.drop)


@dataclass(frozen=True)
class WatchWish:
    action: Literal["set", "list", "end", "other"]  # "other" is an alert that we do not offer
    kinds: tuple[WatchKind, ...] = ()
    until: str | None = None  # these three as `set_watch` takes them
    every: Every | None = None
    at: str | None = None
    ahead: bool = False  # the trail in front of them, not the spot
    stays: bool = False  # on this very spot, wherever they walk
    asks_more: bool = False  # than a fire watch covers
    is_vague: bool = False  # it does not say what to watch for
    numbers: tuple[int, ...] = ()  # these two say which to end
    about: str = ""


@dataclass(frozen=True)
class Request:
    text: str
    kinds: frozenset[Kind] = frozenset()
    notes: frozenset[Note] = frozenset()
    places: tuple[Mention, ...] = ()
    stray_names: tuple[Mention, ...] = ()  # `places` leaves these out if it has a surer one
    own_place: Mention | None = None  # where the sender says that they are
    own_trail: str | None = None  # and the trail that they say they are hiking
    asides: tuple[Mention, ...] = ()  # places that are only mentioned, such as tonight's camp
    elsewhere: tuple[Mention, ...] = ()  # every place that is plainly not where they are now
    kinds_at: Mapping[Mention, frozenset[Kind]] = field(default_factory=dict)  # if each has its own
    limits: tuple[Remark, ...] = ()  # what is asked for that the service cannot do
    unanswered: tuple[str, ...] = ()  # the unknown words of questions that get no answer
    passed_over: tuple[str, ...] = ()  # and of those that do
    terms: tuple[str, ...] = ()  # whose meaning is asked
    when: Sky | None = None
    radius_miles: float | None = None
    days: tuple[Day, ...] = ()
    place_kind: str = "town"  # for the nearest one
    ordinal: int | None = None  # "the second one" is 1
    map: MapWish = field(default_factory=MapWish)
    watch: WatchWish | None = None
    direction: Direction | None = None
    units: Literal["imperial", "metric"] | None = None
    is_terse: bool = False  # little or nothing besides the places

    @property
    def search_miles(self) -> float | None:
        """The radius, unless it is a length of trail."""
        return None if self.kinds & {Kind.AHEAD, *ALONG_THE_TRAIL} else self.radius_miles

    @property
    def is_declined(self) -> bool:
        """Some of it cannot be answered, so no other answer may stand in for that."""
        is_noted = self.notes & {Note.FIRST_AID, Note.MOVED}
        return bool(self.limits or self.unanswered or self.terms or is_noted)
