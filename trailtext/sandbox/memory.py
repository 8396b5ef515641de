"""What one run leaves for the next, and its stored form."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

import orjson
import zstandard

from trailtext.sandbox.provenance import NamedRows
from trailtext.state.variables import VariablesLost

MAGIC = b"TTV\x01"


@dataclass(frozen=True)
class Memory:
    dump: bytes | None = None  # the whole interpreter, functions included
    fallback: dict[str, str] = field(default_factory=dict)  # each plain variable, as JSON
    named_rows: NamedRows = field(default_factory=dict)  # what the variables may truly hold

    def to_bytes(self) -> bytes:
        header = orjson.dumps({"fallback": self.fallback, "namedRows": self.named_rows})
        return MAGIC + zstandard.compress(header + b"\n" + (self.dump or b""), 1)

    @classmethod
    def from_bytes(cls, body: bytes) -> Self:
        if not body.startswith(MAGIC):  # a newer release wrote it
            raise VariablesLost
        header, _, dump = zstandard.decompress(body[len(MAGIC) :]).partition(b"\n")
        fields = orjson.loads(header)
        return cls(dump, fields["fallback"], fields["namedRows"])

    def plain_variables(self) -> dict[str, Any]:
        return {name: json.loads(text) for name, text in self.fallback.items()}
