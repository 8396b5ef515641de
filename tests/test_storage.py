from datetime import timedelta

import pytest
from pydantic import ValidationError

from trailtext.storage import Key, Record

KEY = Key("partition", "sort")
HOUR = timedelta(hours=1)


def test_an_expired_item_is_gone_though_dynamodb_still_holds_it(table, clock):
    table.put(KEY, Record(), HOUR)
    assert not table.put_new(KEY, Record(), HOUR)
    clock.now += HOUR
    assert table.get(KEY, Record) is None
    assert table.query("partition", "", Record) == []
    assert table.put_new(KEY, Record(), HOUR)


def test_a_record_of_a_later_version_is_refused_and_not_misread(table):
    class Later(Record):
        version: int = 2

    table.put(KEY, Later(), HOUR)
    with pytest.raises(ValidationError, match="version"):
        table.get(KEY, Record)


def test_an_unchanged_object_is_not_downloaded_again(bucket):
    held = bucket.put("key", b"one")
    assert bucket.get("key", held) is held
    bucket.put("key", b"two")
    assert bucket.get("key", held).body == b"two"
    assert bucket.get("other") is None
