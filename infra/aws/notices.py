"""A stack's notices, reached from the operator's machine."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Self

from functions._sources import SourceSettings
from infra.aws.deploy.account import Account, DeployedStack
from infra.local.environment import borrowed_environment
from layers_store.features import GeometryKind
from layers_store.geojson import from_geojson
from layers_store.store import LayerStore
from trailtext.clock import Deadline, real_now
from trailtext.errors import Invalid
from trailtext.hazards import notices
from trailtext.hazards.notices import Ground
from trailtext.locate.locator import Locator
from trailtext.sources.addresses import Addresses
from trailtext.sources.cache import Cache
from trailtext.sources.http import Http, new_client
from trailtext.sources.notices import Notice, change_notices, stored_notices
from trailtext.sources.snapshots import ReadOnlySnapshots
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import Upstream
from trailtext.storage import Bucket, Table
from trailtext.tools.call import Context

LOOKUP_S = 120
_OPERATOR = Context(conversation_id="operator", attempt_id="notice", keep_for_s=0)
_SETTINGS = {
    "TRAILTEXT_CONTACT": "Contact",
    "TRAILTEXT_REGIONS": "Regions",
    "TRAILTEXT_TRAILS": "Trails",
}


@dataclass(frozen=True)
class NoticeBoard:
    table: Table
    bucket: Bucket
    now: datetime

    @classmethod
    @contextmanager
    def of(cls, account: Account, stack: DeployedStack) -> Iterator[Self]:
        table = Table(account.client("dynamodb"), stack.outputs["Table"], real_now)
        bucket = Bucket(account.client("s3"), stack.outputs["Bucket"])
        with borrowed_environment({name: stack.parameters[key] for name, key in _SETTINGS.items()}):
            yield cls(table, bucket, real_now())

    def add(self, ground: Ground, title: str, source: str, last_day: date) -> Notice:
        posting = partial(
            notices.posting,
            ground=ground,
            title=title,
            source=source,
            last_day=last_day,
            now=self.now,
        )
        return change_notices(self.bucket, posting).each[-1]

    def end(self, number: int) -> None:
        change_notices(self.bucket, partial(notices.ending, number=number, now=self.now))

    def standing(self) -> list[Notice]:
        return notices.standing(stored_notices(self.bucket), self.now)

    def ground_at(self, place: str, radius_miles: float | None) -> Ground:
        """By the stack's own copy of the trail, so that its miles are the ones hikers get."""
        client = new_client(SourceSettings.from_environment().contact)
        cache = Cache(self.bucket, self.now, is_read_only=True)
        http = Http(client, Deadline.after(LOOKUP_S))
        upstream = Upstream(http, Addresses.from_environment(), self.now, lambda _: None, cache)
        sources = Sources(upstream, ReadOnlySnapshots(upstream, self.bucket, self.table), cache)
        store = LayerStore(self.table, self.bucket, _OPERATOR.conversation_id, timedelta())
        return notices.ground_at(Locator(sources, store, _OPERATOR).resolve(place), radius_miles)

    def ground_in(self, path: Path) -> Ground:
        try:
            read = json.loads(path.read_bytes())
            each = read.get("features", [read if "geometry" in read else {"geometry": read}])
            shape = from_geojson(each)
        except OSError as error:
            raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
        except (ValueError, AttributeError) as error:
            raise Invalid(f"{path} is not GeoJSON in degrees: {error}.") from None
        if not shape or (shape.kinds == GeometryKind.POINT).all():
            raise Invalid(f"{path} holds no area or line.")
        return Ground(f"the area in {path.name}", replace(shape, properties=[{}] * len(shape)))
