"""The one form in which a phone number is kept beyond its text."""

from __future__ import annotations

from base64 import b64decode, b64encode
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from types_boto3_kms import KMSClient


@dataclass(frozen=True)
class NumberSeal:
    """Bound to its conversation, so a copy in another's watch does not open."""

    client: KMSClient
    key_id: str

    def seal(self, number: str, conversation_id: str) -> str:
        sealed = self.client.encrypt(
            KeyId=self.key_id,
            Plaintext=number.encode(),
            EncryptionContext={"conversation": conversation_id},
        )
        return b64encode(sealed["CiphertextBlob"]).decode()

    def open(self, sealed: str, conversation_id: str) -> str:
        opened = self.client.decrypt(
            KeyId=self.key_id,
            CiphertextBlob=b64decode(sealed),
            EncryptionContext={"conversation": conversation_id},
        )
        return opened["Plaintext"].decode()
