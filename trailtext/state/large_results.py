"""A result too large for an invoke goes through S3, and only its id travels."""

import secrets
from collections.abc import Iterator
from typing import Any

import orjson

from trailtext.errors import Unavailable
from trailtext.storage import Bucket, conversation_folder
from trailtext.tools.code import MAX_ROWS

MAX_INVOKE_BYTES = 1_000_000

Result = dict[str, Any]


def wrap(result: Result, bucket: Bucket, conversation_id: str) -> Result:
    """`result` itself if it is small, else its status and the id of a stored copy."""
    body = orjson.dumps(result)
    if len(body) <= MAX_INVOKE_BYTES and all(rows <= MAX_ROWS for rows in _lengths(result)):
        return result
    stored_id = secrets.token_hex(8)
    bucket.put(_key(conversation_id, stored_id), body, "application/json")
    return {"status": result["status"], "parcelId": stored_id}


def unwrap(result: Result, bucket: Bucket, conversation_id: str) -> Result:
    if "parcelId" not in result:
        return result
    blob = bucket.get(_key(conversation_id, result["parcelId"]))
    if blob is None:
        raise Unavailable("a large result", "erased")
    whole: Result = orjson.loads(blob.body)
    return whole


def _lengths(value: Any) -> Iterator[int]:
    if isinstance(value, list):
        yield len(value)
    elif isinstance(value, dict):
        for member in value.values():
            yield from _lengths(member)


def _key(conversation_id: str, stored_id: str) -> str:
    return f"{conversation_folder(conversation_id)}parcels/v1/{stored_id}"
