from moto.core.serialize import XFormedAttributePicker

from infra.local import moto_shortcuts


def test_a_response_is_the_same_without_the_remembered_spellings(table, monkeypatch):
    key = {"pk": {"S": "a"}, "sk": {"S": "b"}}
    item = key | {"all": {"M": {"list": {"L": [{"N": "1"}, {"B": b"2"}, {"BOOL": False}]}}}}
    table.client.put_item(TableName=table.name, Item=item)

    def read():
        found = table.client.get_item(TableName=table.name, Key=key)["Item"]
        return found, table.client.describe_table(TableName=table.name)["Table"]

    remembered = read()
    monkeypatch.setattr(XFormedAttributePicker, "get_possible_keys", moto_shortcuts._possible_keys)
    assert read() == remembered
    assert remembered[0] == item
