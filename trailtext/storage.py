"""The only two places where state lives: one DynamoDB table and one S3 bucket."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeVar

from botocore.exceptions import BotoCoreError, ClientError
from pydantic import BaseModel, ConfigDict, ValidationError

from trailtext.clock import pause, real_now

if TYPE_CHECKING:
    from types_boto3_dynamodb import DynamoDBClient
    from types_boto3_s3 import S3Client

AWS_ERRORS = (BotoCoreError, ClientError)
SHORT_LIFE = timedelta(days=1)  # the least that a lifecycle rule can give an object
SHORT_LIVED = "life=short"  # the tag that the rule looks for
MOST_WRITES = 25  # in one BatchWriteItem
THROTTLED_PAUSE_S = 0.1  # when a batch is partly done. If none of it is, DynamoDB raises
_IS_FREE = "attribute_not_exists(pk) OR expiresAt <= :now"


class Record(BaseModel):
    """The body of an item. A subclass whose format changes overrides `version` and migrates."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    version: Literal[1] = 1


R = TypeVar("R", bound=Record)
Item = dict[str, Any]


class Key(NamedTuple):
    partition: str
    sort: str


@dataclass(frozen=True)
class Table:
    """Records that expire. DynamoDB deletes up to two days late, so every read checks the time."""

    client: DynamoDBClient
    name: str
    clock: Callable[[], datetime]
    note_unreadable: Callable[[Exception], None] = lambda error: None
    forgives: bool = False
    _read_ahead: dict[Key, Item | None] = field(default_factory=dict)  # shared with its copies
    _batch: dict[Key, Item | None] | None = None  # what is to be put, or with None deleted

    @property
    def forgiving(self) -> Self:
        """Takes a record that cannot be read to be absent. Only for where that cannot mislead."""
        return replace(self, forgives=True)

    @property
    def in_real_time(self) -> Self:
        return replace(self, clock=real_now)

    @contextmanager
    def reading_ahead(self, keys: Sequence[Key]) -> Iterator[None]:
        """One call for all of them. In the block, it serves each key's first read and no other."""
        found = {_key_of(item): item for item in self._get_many(keys)}
        self._read_ahead.update({key: found.get(key) for key in keys})
        try:
            yield
        finally:
            self._read_ahead.clear()

    @contextmanager
    def batch(self) -> Iterator[Self]:
        """Its `put` and `delete` go in one call as the block ends. An error may leave some done."""
        writes: dict[Key, Item | None] = {}
        yield replace(self, _batch=writes)
        requests = [
            {"PutRequest": {"Item": item}} if item else {"DeleteRequest": {"Key": _key(key)}}
            for key, item in writes.items()
        ]
        for start in range(0, len(requests), MOST_WRITES):
            left: Item = {self.name: requests[start : start + MOST_WRITES]}
            while left := self.client.batch_write_item(RequestItems=left)["UnprocessedItems"]:
                pause(THROTTLED_PAUSE_S)

    def get(self, key: Key, kind: type[R]) -> R | None:
        item = self._get(key)
        return next(self._opened([item], kind), None) if item else None

    def get_many(self, keys: Sequence[Key], kind: type[R]) -> list[R]:
        """Those of up to 100 keys that have a record, in no order."""
        return list(self._opened(self._get_many(keys), kind))

    def query(self, partition: str, prefix: str, kind: type[R]) -> list[R]:
        """The records whose sort key starts with `prefix`, in key order."""
        return list(self._opened(filter(self._alive, self._items(partition, prefix)), kind))

    def keys(self, partition: str, prefix: str) -> list[str]:
        return [item["sk"]["S"] for item in filter(self._alive, self._items(partition, prefix))]

    def first_keys(self, partition: str, count: int) -> list[str]:
        items = filter(self._alive, self._items(partition, "", Limit=count))
        return [item["sk"]["S"] for item in islice(items, count)]

    def put(self, key: Key, record: Record, keep_for: timedelta) -> None:
        self._read_ahead.pop(key, None)
        if self._batch is None:
            self.client.put_item(TableName=self.name, Item=self._item(key, record, keep_for))
        else:
            self._batch[key] = self._item(key, record, keep_for)

    def put_new(self, key: Key, record: Record, keep_for: timedelta) -> bool:
        """Store `record` unless the key is taken. False if it was."""
        now = {":now": {"N": str(self._now_s())}}
        return self._put_if(self._item(key, record, keep_for), _IS_FREE, now)

    def put_existing(self, key: Key, record: Record, keep_for: timedelta) -> bool:
        """Store `record` only in place of another. False if there was none."""
        now = {":now": {"N": str(self._now_s())}}
        return self._put_if(self._item(key, record, keep_for), "expiresAt > :now", now)

    def change(
        self,
        key: Key,
        kind: type[R],
        how: Callable[[R | None], R | None],
        keep_for: Callable[[R], timedelta],
    ) -> R | None:
        """Replace a record, or with None delete it. If another write comes between, start again."""
        while True:
            item = self._get(key)
            before = next(self._opened([item], kind), None) if item else None
            if (after := how(before)) == before:
                return after
            condition, values = (
                ("body = :body", {":body": item["body"]})
                if item
                else (_IS_FREE, {":now": {"N": str(self._now_s())}})
            )
            if after is None:
                if self._delete_if(key, condition, values):
                    return None
            elif self._put_if(self._item(key, after, keep_for(after)), condition, values):
                return after

    def add(self, key: Key, amount: int, keep_for: timedelta) -> int:
        """Add to a counter atomically and return its new total."""
        self._read_ahead.pop(key, None)
        response = self.client.update_item(
            TableName=self.name,
            Key=_key(key),
            UpdateExpression="ADD tally :amount SET expiresAt = :expires, version = :version",
            ExpressionAttributeValues={
                ":amount": {"N": str(amount)},
                ":expires": self._expiry(keep_for),
                ":version": {"N": "1"},
            },
            ReturnValues="ALL_NEW",
        )
        return int(response["Attributes"]["tally"]["N"])

    def raise_to(self, key: Key, total: int, keep_for: timedelta) -> None:
        """Set a counter, unless it is higher already."""
        item = {**_key(key), "expiresAt": self._expiry(keep_for), "tally": {"N": str(total)}}
        self._put_if(
            item, "attribute_not_exists(tally) OR tally < :total", {":total": item["tally"]}
        )

    def totals(self, keys: Sequence[Key]) -> dict[Key, int]:
        """Of those of up to 100 keys that have an item. One that is no counter stands at zero."""
        return {
            _key_of(item): int(item.get("tally", {}).get("N", 0)) for item in self._get_many(keys)
        }

    def delete(self, key: Key) -> None:
        self._read_ahead.pop(key, None)
        if self._batch is None:
            self.client.delete_item(TableName=self.name, Key=_key(key))
        else:
            self._batch[key] = None

    def delete_all(self, partition: str, prefix: str = "") -> None:
        for item in list(self._items(partition, prefix)):
            self.delete(Key(partition, item["sk"]["S"]))

    def _get(self, key: Key) -> Item | None:
        if key in self._read_ahead:
            return next(self._get_many([key]), None)
        response = self.client.get_item(TableName=self.name, Key=_key(key), ConsistentRead=True)
        item = response.get("Item")
        return item if item and self._alive(item) else None

    def _get_many(self, keys: Sequence[Key]) -> Iterator[Item]:
        keys = [*dict.fromkeys(keys)]  # DynamoDB refuses a repeat
        if all(key in self._read_ahead for key in keys):
            yield from filter(None, [self._read_ahead.pop(key) for key in keys])
            return
        asked = [*map(_key, keys)]
        wanted: Item = {self.name: {"Keys": asked, "ConsistentRead": True}}
        while wanted:
            response = self.client.batch_get_item(RequestItems=wanted)
            yield from filter(self._alive, response["Responses"].get(self.name, []))
            if wanted := response.get("UnprocessedKeys", {}):
                pause(THROTTLED_PAUSE_S)

    def _opened(self, items: Iterable[Item], kind: type[R]) -> Iterator[R]:
        for item in items:
            try:
                yield kind.model_validate_json(item["body"]["S"])
            except (KeyError, ValidationError) as error:
                self.note_unreadable(error)
                if not self.forgives:
                    raise

    def _items(self, partition: str, prefix: str, **paging: Any) -> Iterator[Item]:
        condition, values = "pk = :pk", {":pk": {"S": partition}}
        if prefix:
            condition += " AND begins_with(sk, :prefix)"
            values[":prefix"] = {"S": prefix}
        for page in self.client.get_paginator("query").paginate(
            TableName=self.name,
            KeyConditionExpression=condition,
            ExpressionAttributeValues=values,
            ConsistentRead=True,
            **paging,
        ):
            yield from page["Items"]

    def _put_if(self, item: Item, condition: str, values: Item) -> bool:
        self._read_ahead.pop(_key_of(item), None)
        try:
            self.client.put_item(
                TableName=self.name,
                Item=item,
                ConditionExpression=condition,
                ExpressionAttributeValues=values,
            )
        except self.client.exceptions.ConditionalCheckFailedException:
            return False
        return True

    def _delete_if(self, key: Key, condition: str, values: Item) -> bool:
        try:
            self.client.delete_item(
                TableName=self.name,
                Key=_key(key),
                ConditionExpression=condition,
                ExpressionAttributeValues=values,
            )
        except self.client.exceptions.ConditionalCheckFailedException:
            return False
        return True

    def _item(self, key: Key, record: Record, keep_for: timedelta) -> Item:
        body = {"S": record.model_dump_json()}
        return {**_key(key), "expiresAt": self._expiry(keep_for), "body": body}

    def _expiry(self, keep_for: timedelta) -> Item:
        return {"N": str(self._now_s() + int(keep_for.total_seconds()))}

    def _alive(self, item: Item) -> bool:
        return int(item.get("expiresAt", {}).get("N", 0)) > self._now_s()

    def _now_s(self) -> int:
        return int(self.clock().timestamp())


def _key(key: Key) -> Item:
    return {"pk": {"S": key.partition}, "sk": {"S": key.sort}}


def _key_of(item: Item) -> Key:
    return Key(item["pk"]["S"], item["sk"]["S"])


class Blob(NamedTuple):
    body: bytes
    metadata: Mapping[str, str]
    etag: str


@dataclass(frozen=True)
class Bucket:
    """Objects expire by the bucket's lifecycle rules, later than any record that names them."""

    client: S3Client
    name: str
    is_short_lived: bool = False

    def keeping(self, keep_for: timedelta) -> Self:
        """For objects whose records last so long. An inReach's then leave with the next sweep."""
        return replace(self, is_short_lived=keep_for < SHORT_LIFE)

    def get(self, key: str, held: Blob | None = None) -> Blob | None:
        """The object, or None. If `held` is still current it is returned, with no download."""
        unless: Item = {"IfNoneMatch": held.etag} if held else {}
        try:
            response = self.client.get_object(Bucket=self.name, Key=key, **unless)
        except ClientError as error:
            code = error.response["Error"]["Code"]
            if code == "304":
                return held
            if code == "NoSuchKey":
                return None
            raise
        return Blob(response["Body"].read(), response["Metadata"], response["ETag"])

    def put(
        self,
        key: str,
        body: bytes,
        content_type: str = "application/octet-stream",
        metadata: Mapping[str, str] | None = None,
    ) -> Blob:
        tags: Item = {"Tagging": SHORT_LIVED} if self.is_short_lived else {}
        response = self.client.put_object(
            Bucket=self.name,
            Key=key,
            Body=body,
            ContentType=content_type,
            Metadata=metadata or {},
            **tags,
        )
        return Blob(body, metadata or {}, response["ETag"])

    def replace(self, key: str, body: bytes, read: Blob | None) -> None:
        """Raises if the object is no longer what was `read`."""
        unchanged: Item = {"IfMatch": read.etag} if read else {"IfNoneMatch": "*"}
        self.client.put_object(Bucket=self.name, Key=key, Body=body, **unchanged)

    def keys(self, prefix: str) -> list[str]:
        paginator = self.client.get_paginator("list_objects_v2")
        pages = paginator.paginate(Bucket=self.name, Prefix=prefix)
        return [entry["Key"] for page in pages for entry in page.get("Contents", [])]

    def delete(self, key: str) -> None:
        self.client.delete_object(Bucket=self.name, Key=key)

    def delete_all(self, prefix: str) -> None:
        for key in self.keys(prefix):
            self.delete(key)

    def uri(self, key: str) -> str:
        return f"s3://{self.name}/{key}"


def conversation_partition(conversation_id: str) -> str:
    """Every item of a conversation lives here, which is what lets FORGET find them all."""
    return f"conversation#{conversation_id}"


def conversation_folder(conversation_id: str) -> str:
    """Likewise for its objects."""
    return f"conversations/{conversation_id}/"
