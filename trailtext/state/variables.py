"""What code leaves behind for later texts: signed bytes in S3, and a summary in the table."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from pydantic import AwareDatetime, Field

from trailtext.storage import (
    Bucket,
    Key,
    Record,
    Table,
    conversation_folder,
    conversation_partition,
)

if TYPE_CHECKING:
    from types_boto3_kms import KMSClient

DEFAULT_SCOPE = "conversation"
MAX_DESCRIBED = 30
OLD_AFTER = timedelta(hours=1)  # fires and forecasts will have been updated


class SavedVariables(Record):
    object_id: str
    signature: str  # hexadecimal
    saved_at: AwareDatetime
    shapes: dict[str, str]  # by name, least recently changed first
    set_at: dict[str, AwareDatetime] = Field(default={})  # by name, if before `saved_at`

    def when_set(self, name: str) -> datetime:
        return self.set_at.get(name, self.saved_at)

    def holds_data(self, name: str) -> bool:
        return self.shapes[name] not in ("function", "module")

    def age_note(self, name: str, now: datetime) -> str:
        """Empty unless the variable holds data that has grown old."""
        is_old = self.holds_data(name) and now - self.when_set(name) > OLD_AFTER
        return f" (set {self.when_set(name):%Y-%m-%d %H:%M} UTC)" if is_old else ""


class VariablesLost(Exception):
    """The bytes are gone, or are not the ones that were signed for this conversation."""


def describe_variables(table: Table, conversation_id: str, scope: str = DEFAULT_SCOPE) -> str:
    """Names and shapes for the model, never contents. Empty if nothing is saved."""
    saved = table.get(_key(conversation_id, scope), SavedVariables)
    if saved is None or not saved.shapes:
        return ""
    now = table.clock()
    lines = [f"{name}: {shape}{saved.age_note(name, now)}" for name, shape in saved.shapes.items()]
    if len(lines) > MAX_DESCRIBED:
        older = f"({len(lines) - MAX_DESCRIBED} older ones are in locals())"
        lines = [*lines[-MAX_DESCRIBED:], older]
    return "\n".join(["Variables in run_code:", *lines])


@dataclass(frozen=True)
class Signer:
    """An HMAC whose key never leaves KMS, so the function that runs code holds no secret."""

    client: KMSClient
    key_id: str

    def sign(self, message: bytes) -> bytes:
        return self.client.generate_mac(
            KeyId=self.key_id, Message=message, MacAlgorithm="HMAC_SHA_256"
        )["Mac"]

    def verifies(self, message: bytes, signature: bytes) -> bool:
        try:
            self.client.verify_mac(
                KeyId=self.key_id, Message=message, MacAlgorithm="HMAC_SHA_256", Mac=signature
            )
        except self.client.exceptions.KMSInvalidMacException:
            return False
        return True


@dataclass(frozen=True)
class VariableStore:
    table: Table
    bucket: Bucket
    signer: Signer
    conversation_id: str
    scope: str
    keep_for: timedelta

    def summary(self) -> SavedVariables | None:
        return self.table.get(_key(self.conversation_id, self.scope), SavedVariables)

    def load(self, saved: SavedVariables) -> bytes:
        blob = self.bucket.get(self._object_key(saved.object_id))
        signature = bytes.fromhex(saved.signature)
        if blob is None or not self.signer.verifies(self._digest(blob.body), signature):
            raise VariablesLost
        return blob.body

    def save(
        self,
        body: bytes,
        shapes: dict[str, str],
        changed: Collection[str],
        replacing: SavedVariables | None,
    ) -> None:
        """The one write to the table switches over, so an interrupted save changes nothing."""
        earlier = {name: replacing.when_set(name) for name in replacing.shapes} if replacing else {}
        saved = SavedVariables(
            object_id=secrets.token_hex(8),
            signature=self.signer.sign(self._digest(body)).hex(),
            saved_at=self.table.clock(),
            shapes=shapes,
            set_at={
                name: at for name, at in earlier.items() if name in shapes and name not in changed
            },
        )
        self.bucket.put(self._object_key(saved.object_id), body)
        self.table.put(_key(self.conversation_id, self.scope), saved, self.keep_for)
        if replacing:
            self.bucket.delete_all(self._object_key(replacing.object_id))

    def _digest(self, body: bytes) -> bytes:
        """KMS signs 4 KB at most. Naming the owner stops the bytes from serving anyone else."""
        owner = f"variables v1\n{self.conversation_id}\n{self.scope}\n"
        return owner.encode() + hashlib.sha256(body).digest()

    def _object_key(self, object_id: str) -> str:
        return f"{conversation_folder(self.conversation_id)}variables/v1/{object_id}"


def _key(conversation_id: str, scope: str) -> Key:
    return Key(conversation_partition(conversation_id), f"variables#{scope}")
