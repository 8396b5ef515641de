"""Watches, and what each has told its owner so far.

They are kept apart from their conversations, in a few partitions of their own. So the schedule
finds them without a scan, and the role that runs sandboxed code cannot reach them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Literal, Self
from zlib import crc32

from pydantic import AwareDatetime, ConfigDict, Field

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.phrase import Language
from trailtext.domain.place import is_on_own_route
from trailtext.leases import Lease, leased
from trailtext.state.conversations import RecordPart
from trailtext.state.outbox import Reply
from trailtext.state.senders import standing_partition
from trailtext.storage import Key, Record, Table, conversation_folder
from trailtext.tools.call import Hiker, Picture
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


class WatchedCode(RecordPart):
    kind: Literal["code"] = "code"
    code: str
    title: str | None
    schedule: Schedule
    hiker: Hiker  # as they were when it was set
    keep_for_s: int  # its maps


class Known(RecordPart):
    """A fire or a closure, as the hiker last heard of it."""

    ids: list[str]
    name: str
    box: Box
    miles: float
    crossings: list[Span]


class Told(RecordPart):
    """A hazard stays here after it leaves its feed, so that its return is not news."""

    fires: list[Known] = Field(default=[])
    closures: list[Known] = Field(default=[])
    heat: dict[str, float] = Field(default={})  # by grid cell, the distance last told of it
    hot_miles: list[int] = Field(default=[])  # of the trail, with heat beside them
    red_flags: dict[str, AwareDatetime] = Field(default={})  # by zone, the end last told


class Outage(RecordPart):
    since: AwareDatetime
    told: bool = False


class Progress(RecordPart):
    told: Told = Told()
    outages: dict[str, Outage] = Field(default={})  # by the feed's name
    due_at: AwareDatetime | None = None  # of the next report; fires are due at every check
    failures: int = 0  # in a row
    finished: bool = False


class WatchAlert(RecordPart):
    """What a check found to say, and where the watch stands once that has been sent."""

    text: str = ""
    more: str = ""
    picture: Picture | None = None
    progress: Progress
    told_with_more: Told | None = None  # once `more` has been sent as well


class Outgoing(RecordPart):
    id: str
    at: AwareDatetime
    alert: WatchAlert
    reply: Reply | None = None  # from when its first part has gone

    @property
    def has_begun(self) -> bool:
        return self.reply is not None


class Rest(RecordPart):
    """What the last alert left for MORE. Its hazards are not yet told, so checks find them."""

    text: str
    at: AwareDatetime
    told: Told | None = None  # once it has been sent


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
    task: Fires | Forecast | WatchedCode = Field(discriminator="kind")
    set_at: AwareDatetime
    ends_at: AwareDatetime
    pooled: bool
    metric: bool
    progress: Progress
    recipient: Recipient | None = None  # until the turn that set it has a reply to send
    outgoing: Outgoing | None = None
    held: bool = False  # an alert is waiting for its turn, or for the budget
    rest: Rest | None = None
    location: str | None = None  # as it was given, if it is on the hiker's route
    route_line_id: str = ""  # of the route as it was when the place was last resolved

    @property
    def address(self) -> str:
        return f"{self.conversation_id}#{self.id}"

    @property
    def language(self) -> Language:
        return self.recipient.language if self.recipient else "en"

    @property
    def follows_route(self) -> bool:
        if isinstance(self.task, WatchedCode):
            return self.scope is not None and is_on_own_route(self.scope.place)
        return is_on_own_route(self.task.place.name)

    @property
    def kept_until(self) -> datetime:
        """An alert that is owed outlives its watch, unless the number may have changed hands."""
        is_owed = self.held or self.outgoing or (self.rest and self.rest.told)
        return self.ends_at + HELD_PAST_THE_END if is_owed and not self.pooled else self.ends_at

    def without_its_trail(self) -> Self:
        """For a spot that lay beside a route which has gone. The spot is still watched."""
        assert isinstance(self.task, Fires)
        spot = self.task.place.model_copy(update=dict.fromkeys(("trail", "mile", "geometry_key")))
        return self.model_copy(update={"task": self.task.model_copy(update={"place": spot})})

    def is_due(self, now: datetime) -> bool:
        due_at = self.progress.due_at
        return self.recipient is not None and (due_at is None or due_at <= now)

    def after_sending(self, outgoing: Outgoing) -> Self:
        alert = outgoing.alert
        rest = (
            Rest(text=alert.more, at=outgoing.at, told=alert.told_with_more) if alert.more else None
        )
        return self.model_copy(
            update={"progress": alert.progress, "outgoing": None, "held": False, "rest": rest}
        )

    def after_more(self, left: str) -> Self:
        assert self.rest
        if left:
            return self.model_copy(update={"rest": self.rest.model_copy(update={"text": left})})
        progress = self.progress.model_copy(update={"told": self.rest.told or self.progress.told})
        return self.model_copy(update={"progress": progress, "rest": None})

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
        """Those that have not ended."""
        found = self.kept_for(conversation_id)
        running = [watch for watch in found if watch.ends_at > self.table.clock()]
        return sorted(running, key=lambda watch: watch.number)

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
        self.table.delete(_key(watch.address))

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
