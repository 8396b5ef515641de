"""A code that carries a conversation to another number, since an inReach's number can change."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from trailtext.state.share_codes import digest_of, new_code
from trailtext.storage import Key, Record, Table, conversation_partition

REQUEST = re.compile(r"\W*pair(?:\W+(?P<code>\d[a-z0-9]{7}))?\W*", re.IGNORECASE)
CODES_KEPT = 3  # that vouch for a text: the latest that were issued to a number or sent from it
_CODE = re.compile(r"\b\d[a-z0-9]{7}\b", re.IGNORECASE)


class Pairing(Record):
    conversation_id: str
    digest: str


@dataclass(frozen=True)
class Pairings:
    table: Table

    def new_code(self, conversation_id: str, keep_for: timedelta) -> str:
        self.revoke(conversation_id)
        code = new_code()
        self._put(Pairing(conversation_id=conversation_id, digest=digest_of(code)), keep_for)
        return code

    def renew(self, conversation_id: str, keep_for: timedelta) -> None:
        """A code that outlived a pooled number's trip would open its next holder's."""
        if pairing := self.table.forgiving.get(_own_key(conversation_id), Pairing):
            self._put(pairing, keep_for)
        if used := self.table.forgiving.get(_used_key(conversation_id), Pairing):
            self.table.put(_used_key(conversation_id), used, keep_for)

    def note_used(self, conversation_id: str, code: str, keep_for: timedelta) -> None:
        used = Pairing(conversation_id=conversation_id, digest=digest_of(code))
        self.table.put(_used_key(conversation_id), used, keep_for)

    def digests(self, conversation_id: str) -> list[str]:
        """Of the code that this number was given, and of the one with which it was paired."""
        keys = (_own_key(conversation_id), _used_key(conversation_id))
        return [one.digest for key in keys if (one := self.table.forgiving.get(key, Pairing))]

    def conversation_of(self, code: str) -> str | None:
        pairing = self.table.forgiving.get(_code_key(digest_of(code)), Pairing)
        return pairing.conversation_id if pairing else None

    def revoke(self, conversation_id: str) -> None:
        if pairing := self.table.forgiving.get(_own_key(conversation_id), Pairing):
            self.table.delete(_code_key(pairing.digest))

    def admit(self, conversation_id: str, keep_for: timedelta) -> None:
        """Let a number that is not on the allow-list in."""
        self.table.put(_admitted_key(conversation_id), Record(), keep_for)

    def admitted(self, conversation_id: str) -> bool:
        return self.table.forgiving.get(_admitted_key(conversation_id), Record) is not None

    def _put(self, pairing: Pairing, keep_for: timedelta) -> None:
        self.table.put(_own_key(pairing.conversation_id), pairing, keep_for)
        self.table.put(_code_key(pairing.digest), pairing, keep_for)


def without_codes(text: str, digests: Collection[str]) -> str:
    left = _CODE.sub(lambda code: "" if digest_of(code[0]) in digests else code[0], text)
    return text if left == text else " ".join(left.split()).strip(",;:- ")


def _code_key(digest: str) -> Key:
    return Key(f"pairing#{digest}", "code")


def _own_key(conversation_id: str) -> Key:
    return Key(conversation_partition(conversation_id), "pairing")


def _used_key(conversation_id: str) -> Key:
    return Key(conversation_partition(conversation_id), "paired-with")


def _admitted_key(conversation_id: str) -> Key:
    return Key(conversation_partition(conversation_id), "admitted")
