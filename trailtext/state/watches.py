"""Watches, and what each has told its owner so far.

They are kept apart from their conversations, in a few partitions of their own. So the schedule
finds them without a scan, and the role that runs sandboxed code cannot reach them.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import reduce
from typing import Literal, Self
from zlib import crc32

from pydantic import AwareDatetime, ConfigDict, Field

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import DataKind
from trailtext.domain.phrase import Language
from trailtext.domain.place import Spot, is_on_own_route
from trailtext.leases import Lease, leased
from trailtext.state.conversations import RecordPart
from trailtext.state.last_seen import LastSeen
from trailtext.state.outbox import Reply
from trailtext.state.senders import standing_partition
from trailtext.storage import Key, Record, Table, conversation_folder
from trailtext.tools.call import Context, Hiker, Picture
from trailtext.tools.watches import Every, Listed, WatchScope

SHARDS = 16  # changing this loses every watch
HELD_PAST_THE_END = timedelta(days=1)  # by when a daily budget has been renewed
WRITING_LEASE = timedelta(minutes=2)  # longer than a watch's code may run

Span = tuple[float, float]
Box = tuple[float, float, float, float]  # west, south, east, north


class WatchedPlace(RecordPart):
    """Enough to rebuild the area with no geocoding."""

    model_config = ConfigDict(serialize_by_alias=True)

    name: str
    kind: Literal["spot", "trail", "region"]
    point: Point  # the spot, or one inside the extent
    trail: str | None = None
    mile: float | None = None
    trail_miles: Span | None = Field(None, alias="pct_miles")  # a long trail is read from its feed
    geometry_key: str | None = None  # and any other line or outline from the bucket


class Schedule(RecordPart):
    every: Every
    at: time
    time_zone: str


class Fires(RecordPart):
    kind: Literal["fires"] = "fires"
    place: WatchedPlace
    radius_miles: float
    reach: Bounds
    feeds: list[str]  # the keys of those that cover it
    states: list[str]


class Forecast(RecordPart):
    kind: Literal["weather"] = "weather"
    place: WatchedPlace
    schedule: Schedule


class Storms(RecordPart):
    kind: Literal["storms"] = "storms"
    place: WatchedPlace


class Closures(RecordPart):
    """It waits for the orders in its `Progress` to end."""

    kind: Literal["closure"] = "closure"
    place: WatchedPlace
    radius_miles: float
    feeds: list[str]
    others: list[str]  # the ids of those nearby that it was not set for


class WatchedCode(RecordPart):
    kind: Literal["code"] = "code"
    code: str
    title: str | None
    schedule: Schedule
    hiker: Hiker  # as they were when it was set
    keep_for_s: int  # its maps


Task = Fires | Forecast | Storms | Closures | WatchedCode


class Walking(RecordPart):
    """The watch moves with a hiker's `LastSeen`, who need not be its owner."""

    hiker_id: str
    hiker_name: str | None = None  # if its owner is a follower
    ahead_miles: float | None = None  # of their trail; or else it is on their spot
    hiker: Hiker = Hiker()  # these three as they were when it last moved
    spot: Spot | None = None
    uncovered: list[DataKind] = Field(default=[])

    def is_newer_than(self, hiker: Hiker) -> bool:
        own, other = self.hiker.positioned_at, hiker.positioned_at
        return own is not None and (other is None or other < own)


class Known(RecordPart):
    """A fire or a closure, as the hiker last heard of it."""

    ids: list[str]
    name: str
    box: Box
    miles: float
    crossings: list[Span]


class Order(RecordPart):
    id: str
    name: str
    box: Box
    notice: int | None = None  # its number, if the operator posted it
    missing_since: AwareDatetime | None = None  # when a sound source was first read without it


class Told(RecordPart):
    """A hazard stays here after it leaves its feed, so that its return is not news."""

    fires: list[Known] = Field(default=[])
    closures: list[Known] = Field(default=[])
    heat: dict[str, float] = Field(default={})  # by grid cell, the distance last told of it
    hot_miles: list[int] = Field(default=[])  # of the trail, with heat beside them
    red_flags: dict[str, AwareDatetime] = Field(default={})  # by zone, the end last told
    storms: list[str] = Field(default=[])  # periods of the forecast, and alerts

    def plus(self, news: Self) -> "Told":
        def merged(old: list[Known], new: list[Known]) -> list[Known]:
            ids = {key for one in new for key in one.ids}
            return [*(one for one in old if ids.isdisjoint(one.ids)), *new]

        return Told(
            fires=merged(self.fires, news.fires),
            closures=merged(self.closures, news.closures),
            heat=self.heat | news.heat,
            hot_miles=sorted({*self.hot_miles, *news.hot_miles}),
            red_flags=self.red_flags | news.red_flags,
            storms=list(dict.fromkeys([*self.storms, *news.storms])),
        )


class Untold(RecordPart):
    """A hazard or a warning that waits for MORE."""

    news: Told
    left_after: int  # it has gone once no more characters than these are left


class Outage(RecordPart):
    since: AwareDatetime
    told: bool = False


class Progress(RecordPart):
    told: Told = Told()
    outages: dict[str, Outage] = Field(default={})  # by the feed's name
    due_at: AwareDatetime | None = None  # of the next report; fires are due at every check
    failures: int = 0  # in a row
    finished: bool = False
    orders: list[Order] = Field(default=[])
    has_moved: bool = False  # so a hazard that is news may not itself have changed
    cautions: list[str] = Field(default=[])  # the keys of those that hold, and have been told


class WatchAlert(RecordPart):
    """What a check found to say, and where the watch stands once that has been sent."""

    text: str = ""
    more: str = ""
    picture: Picture | None = None
    progress: Progress
    untold: list[Untold] = Field(default=[])  # in `more`


class Outgoing(RecordPart):
    id: str
    at: AwareDatetime
    alert: WatchAlert
    reply: Reply | None = None  # from when its first part has gone

    @property
    def has_begun(self) -> bool:
        return self.reply is not None


class Rest(RecordPart):
    """What an alert or a confirmation left for MORE. Checks still find its hazards."""

    text: str
    at: AwareDatetime
    untold: list[Untold] = Field(default=[])


class Pending(RecordPart):
    """The reply that confirms the watch has not gone, and may never."""

    attempt_id: str  # only this try at a reply sees the watch
    owed: dict[str, Told] = Field(default={})  # what the reply tells by each of a fact's `names`


class Recipient(RecordPart):
    sealed_number: str
    device: Literal["inreach", "zoleo"] | None  # which a pooled sender's own record forgets sooner
    language: Language = "en"


class Watch(Record):
    conversation_id: str
    id: str
    number: int  # what the hiker calls it
    summary: str
    scope: WatchScope | None = None  # the same as data; the first release stored only the words
    task: Task = Field(discriminator="kind")
    set_at: AwareDatetime
    ends_at: AwareDatetime
    pooled: bool
    metric: bool
    progress: Progress
    recipient: Recipient | None = None  # until the turn that set it has a reply to send
    pending: Pending | None = None
    replaces: list[str] = Field(default=[])  # the ids of those that end when it starts
    outgoing: Outgoing | None = None
    held: bool = False  # an alert is waiting for its turn, or for the budget
    rest: Rest | None = None
    location: str | None = None  # as it was given, if it is on the hiker's route
    route_line_id: str = ""  # of the route as it was when the place was last resolved
    walking: Walking | None = None
    wanted_until: AwareDatetime | None = None  # on a pooled number, how far it can be renewed

    @property
    def address(self) -> str:
        return f"{self.conversation_id}#{self.id}"

    @property
    def language(self) -> Language:
        return self.recipient.language if self.recipient else "en"

    @property
    def hiker_id(self) -> str:
        return self.walking.hiker_id if self.walking else self.conversation_id

    @property
    def is_a_followers(self) -> bool:
        return self.hiker_id != self.conversation_id

    @property
    def follows_route(self) -> bool:
        if isinstance(self.task, WatchedCode):
            return self.scope is not None and is_on_own_route(self.scope.place)
        return is_on_own_route(self.task.place.name)

    @property
    def kept_until(self) -> datetime:
        """An alert that is owed outlives its watch, unless the number may have changed hands."""
        is_owed = self.held or self.outgoing or (self.rest and self.rest.untold)
        return self.ends_at + HELD_PAST_THE_END if is_owed and not self.pooled else self.ends_at

    def without_its_trail(self) -> Self:
        """For a spot that lay beside a route which has gone. The spot is still watched."""
        assert not isinstance(self.task, WatchedCode)
        spot = self.task.place.model_copy(update=dict.fromkeys(("trail", "mile", "geometry_key")))
        return self.model_copy(update={"task": self.task.model_copy(update={"place": spot})})

    def renewed_by(self, last_seen: LastSeen) -> Self:
        """Never by someone who was given the number after it was set."""
        if not self.wanted_until or last_seen.began_at > self.set_at:
            return self
        ends_at = max(self.ends_at, min(self.wanted_until, last_seen.trusted_until))
        scope = self.scope and self.scope.model_copy(update={"ends_at": ends_at})
        return self.model_copy(update={"ends_at": ends_at, "scope": scope})

    def is_due(self, now: datetime) -> bool:
        due_at = self.progress.due_at
        return self.recipient is not None and (due_at is None or due_at <= now)

    def after_sending(self, outgoing: Outgoing) -> Self:
        alert = outgoing.alert
        rest = Rest(text=alert.more, at=outgoing.at, untold=alert.untold) if alert.more else None
        return self.model_copy(
            update={"progress": alert.progress, "outgoing": None, "held": False, "rest": rest}
        )

    def after_more(self, left: str) -> Self:
        assert self.rest
        gone = [one.news for one in self.rest.untold if len(left) <= one.left_after]
        untold = [one for one in self.rest.untold if len(left) > one.left_after]
        rest = Rest(text=left, at=self.rest.at, untold=untold) if left else None
        return self.having_told(gone).model_copy(update={"rest": rest})

    def having_told(self, news: Iterable[Told]) -> Self:
        told = reduce(Told.plus, news, self.progress.told)
        return self.model_copy(update={"progress": self.progress.model_copy(update={"told": told})})

    def listed(self) -> Listed:
        title = self.task.title if isinstance(self.task, WatchedCode) else None
        return Listed(
            number=self.number,
            kind=self.task.kind,
            summary=self.summary,
            title=title,
            scope=self.scope,
        )


@dataclass(frozen=True)
class WatchStore:
    """A watch that cannot be read is passed over, so that it stops no other."""

    table: Table

    def of(self, conversation_id: str) -> list[Watch]:
        """Those that the sender has set, and that have not ended."""
        found = [one for one in self.kept_for(conversation_id) if not one.is_a_followers]
        running = [watch for watch in found if watch.ends_at > self.table.clock()]
        return sorted(running, key=lambda watch: watch.number)

    def seen_by(self, context: Context) -> list[Watch]:
        """As they will be if this attempt's reply goes."""
        own = [
            one
            for one in self.of(context.conversation_id)
            if not one.pending or context.attempt_id.startswith(one.pending.attempt_id)
        ]
        replaced = {key for one in own for key in one.replaces}
        return [one for one in own if one.id not in replaced]

    def unreadable(self, conversation_id: str) -> list[str]:
        """Their addresses."""
        stored = self.table.keys(_partition(conversation_id), f"{conversation_id}#")
        return sorted({*stored} - {one.address for one in self.kept_for(conversation_id)})

    def kept_for(self, conversation_id: str) -> list[Watch]:
        """With those that have ended but still owe an alert."""
        return self.table.forgiving.query(_partition(conversation_id), f"{conversation_id}#", Watch)

    def in_shard(self, shard: int) -> list[Watch]:
        return self.table.forgiving.query(f"watches#{shard}", "", Watch)

    def at(self, addresses: Sequence[str]) -> list[Watch]:
        return self.table.forgiving.get_many([_key(address) for address in addresses], Watch)

    def add(self, watch: Watch) -> None:
        self.table.put(_key(watch.address), watch, watch.kept_until - self.table.clock())

    def update(self, watch: Watch) -> bool:
        """False if it has been ended meanwhile, which a check must not undo."""
        keep_for = watch.kept_until - self.table.clock()
        return self.table.put_existing(_key(watch.address), watch, keep_for)

    @contextmanager
    def writing_for(self, watch: Watch) -> Iterator[bool]:
        """Whether it may now write to its conversation. If so, FORGET waits for the block's end."""
        key = _writing_key(watch.conversation_id)
        with leased(self.table.in_real_time, key, WRITING_LEASE) as ours:
            yield ours and bool(self.at([watch.address]))

    def is_writing(self, conversation_id: str) -> bool:
        key = _writing_key(conversation_id)
        return self.table.in_real_time.forgiving.get(key, Lease) is not None

    def end(self, watch: Watch) -> None:
        self.delete(watch.address)

    def end_replaced(self, by: Watch) -> None:
        for key in by.replaces:
            self.delete(f"{by.conversation_id}#{key}")

    def delete(self, address: str) -> None:
        self.table.delete(_key(address))

    def end_all(self, conversation_id: str) -> None:
        self.table.delete_all(_partition(conversation_id), f"{conversation_id}#")


def geometry_folder(conversation_id: str) -> str:
    return f"{conversation_folder(conversation_id)}watches/v1/"


def _writing_key(conversation_id: str) -> Key:
    return Key(standing_partition(conversation_id), "watch-writing")


def _partition(conversation_id: str) -> str:
    return f"watches#{crc32(conversation_id.encode()) % SHARDS}"


def _key(address: str) -> Key:
    return Key(_partition(address.partition("#")[0]), address)
