from dataclasses import replace
from datetime import timedelta

import pytest
from pydantic import ValidationError

from trailtext.storage import Key, Record, Table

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


def test_reading_ahead_serves_only_a_keys_first_read(table):
    counter, elsewhere = Key("partition", "counter"), replace(table, _read_ahead={})
    with table.reading_ahead([KEY, counter]):
        elsewhere.put(KEY, Record(), HOUR)
        elsewhere.add(counter, 1, HOUR)
        assert (table.forgiving.get(KEY, Record), table.totals([counter])) == (None, {})
        assert (table.get(KEY, Record), table.totals([counter])) == (Record(), {counter: 1})


@pytest.mark.parametrize("write", [Table.put, Table.put_new])
def test_what_was_read_ahead_hides_no_write_of_our_own(table, write):
    with table.reading_ahead([KEY]):
        write(table, KEY, Record(), HOUR)
        assert table.get(KEY, Record)
    with table.reading_ahead([KEY]):
        table.delete(KEY)
        assert table.get(KEY, Record) is None


def test_nothing_that_was_read_ahead_outlasts_its_block(table):
    with table.reading_ahead([KEY]):
        replace(table, _read_ahead={}).put(KEY, Record(), HOUR)
    assert table.get(KEY, Record)


def test_a_batch_sends_again_what_a_throttled_table_left(table, monkeypatch):
    write = table.client.batch_write_item

    def all_but_one(RequestItems):  # noqa: N803
        left, *taken = requests = RequestItems[table.name]
        assert len(requests) <= 25
        write(RequestItems={table.name: taken or [left]})
        return {"UnprocessedItems": {table.name: [left]} if taken else {}}

    monkeypatch.setattr(table.client, "batch_write_item", all_but_one)
    table.put(KEY, Record(), HOUR)
    with table.batch() as batch:
        batch.delete(KEY)
        for number in range(30):
            batch.put(Key("partition", f"{number:02}"), Record(), HOUR)
    assert table.keys("partition", "") == [f"{number:02}" for number in range(30)]


def test_an_unchanged_object_is_not_downloaded_again(bucket):
    held = bucket.put("key", b"one")
    assert bucket.get("key", held) is held
    bucket.put("key", b"two")
    assert bucket.get("key", held).body == b"two"
    assert bucket.get("other") is None
