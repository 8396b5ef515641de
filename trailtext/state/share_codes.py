"""The codes that SHARE gives and FOLLOW takes. Only a hash of each is stored."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from pydantic import AwareDatetime

from trailtext.state.last_seen import trip_partition
from trailtext.state.watches import Recipient
from trailtext.storage import Key, Record, Table

LASTS_FOR = timedelta(hours=24)  # no longer than a pooled number is trusted
MAX_CODES = 5  # of one hiker at a time
DIGITS = "23456789"
LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"  # none that reads as another


class ShareCode(Record):
    digest: str
    hiker_id: str
    hiker: Recipient
    hiker_name: str
    until: AwareDatetime


class ShareCodePointer(Record):
    hiker_id: str


@dataclass(frozen=True)
class ShareCodes:
    """A code is valid while it is in its hiker's trip, so its pointer may dangle."""

    table: Table

    def new(self, hiker_id: str, hiker: Recipient, hiker_name: str) -> str:
        for oldest in self.of(hiker_id)[: 1 - MAX_CODES]:
            self.table.delete(_key(hiker_id, oldest.digest))
        code, until = new_code(), self.table.clock() + LASTS_FOR
        self.put(
            ShareCode(
                digest=digest_of(code),
                hiker_id=hiker_id,
                hiker=hiker,
                hiker_name=hiker_name,
                until=until,
            )
        )
        return code

    def put(self, code: ShareCode) -> None:
        keep_for = code.until - self.table.clock()
        self.table.put(_key(code.hiker_id, code.digest), code, keep_for)
        pointer = ShareCodePointer(hiker_id=code.hiker_id)
        self.table.put(_pointer_key(code.digest), pointer, keep_for)

    def get(self, code: str) -> ShareCode | None:
        table, digest = self.table.forgiving, digest_of(code)
        pointer = table.get(_pointer_key(digest), ShareCodePointer)
        return table.get(_key(pointer.hiker_id, digest), ShareCode) if pointer else None

    def of(self, hiker_id: str) -> list[ShareCode]:
        """The oldest first."""
        found = self.table.forgiving.query(trip_partition(hiker_id), "share-code#", ShareCode)
        return sorted(found, key=lambda code: code.until)

    def revoke(self, hiker_id: str) -> None:
        self.table.delete_all(trip_partition(hiker_id), "share-code#")


def new_code() -> str:
    """It starts with a digit, so that "pair crampons" is not taken for one."""
    return secrets.choice(DIGITS) + "".join(secrets.choice(DIGITS + LETTERS) for _ in range(7))


def digest_of(code: str) -> str:
    return sha256(code.upper().encode()).hexdigest()


def _key(hiker_id: str, digest: str) -> Key:
    return Key(trip_partition(hiker_id), f"share-code#{digest}")


def _pointer_key(digest: str) -> Key:
    return Key(f"pairing#{digest}", "share")
