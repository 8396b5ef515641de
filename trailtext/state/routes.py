"""The route that a hiker has uploaded, and the link that lets them upload one."""

from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from layers_store.store import new_link_id
from trailtext.storage import (
    Bucket,
    Key,
    Record,
    Table,
    conversation_folder,
    conversation_partition,
)
from trailtext.trails.route_files.omissions import Omissions

LINK_HOURS = 2


class UploadLink(Record):
    conversation_id: str
    digest: str  # of the token, which is kept only in the reply that carried it
    keep_route_for: timedelta


@dataclass(frozen=True)
class UploadLinks:
    table: Table

    def new_token(self, conversation_id: str, keep_route_for: timedelta) -> str:
        """A conversation has one link at a time."""
        self.revoke(conversation_id)
        token = new_link_id()
        link = UploadLink(
            conversation_id=conversation_id, digest=_digest(token), keep_route_for=keep_route_for
        )
        for key in (_own_key(conversation_id), _token_key(link.digest)):
            self.table.put(key, link, timedelta(hours=LINK_HOURS))
        return token

    def follow(self, token: str) -> UploadLink | None:
        return self.table.get(_token_key(_digest(token)), UploadLink)

    def revoke(self, conversation_id: str) -> None:
        if link := self.table.forgiving.get(_own_key(conversation_id), UploadLink):
            self.table.delete(_token_key(link.digest))


class SavedRoute(Record):
    name: str  # from the file, so it is shown on the upload page and goes nowhere else
    miles: float
    gaps: int
    left_out: int  # lines in the file that only repeat the route
    omissions: Omissions = Omissions()
    line_id: str = ""  # changes when the line does, so that watches and maps can tell


@dataclass(frozen=True)
class RouteStore:
    """One route per conversation. The record says whether there is one; the bucket has its line."""

    table: Table
    bucket: Bucket
    conversation_id: str

    def get(self) -> SavedRoute | None:
        return self.table.get(self._key, SavedRoute)

    def line_id(self) -> str | None:
        """Read it before the line, which is written first: it is then never the newer one."""
        return route.line_id if (route := self.get()) else None

    def packed_line(self) -> bytes | None:
        blob = self.bucket.get(self._line_key) if self.get() else None
        return blob.body if blob else None

    def put(self, route: SavedRoute, packed_line: bytes, keep_for: timedelta) -> None:
        self.bucket.keeping(keep_for).put(self._line_key, packed_line)
        self.table.put(self._key, route, keep_for)

    def delete(self) -> None:
        self.bucket.delete(self._line_key)
        self.table.delete(self._key)

    def copy_to(self, other: "RouteStore", keep_for: timedelta) -> None:
        if (route := self.get()) and (line := self.packed_line()):
            other.put(route, line, keep_for)

    @property
    def _key(self) -> Key:
        return Key(conversation_partition(self.conversation_id), "route")

    @property
    def _line_key(self) -> str:
        return f"{conversation_folder(self.conversation_id)}route"


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def _token_key(digest: str) -> Key:
    return Key(f"upload#{digest}", "link")


def _own_key(conversation_id: str) -> Key:
    return Key(conversation_partition(conversation_id), "upload-link")
