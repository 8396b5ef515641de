"""The policy check that `make test-lambda` relies on must be able to fail."""

from contextlib import suppress

import pytest
from botocore.exceptions import ClientError
from botocore.session import Session

from infra.local.cloud import REGION
from tests.infra.aws.audit import Audit
from tests.infra.aws.permissions import Access, allows


@pytest.fixture
def denied(storage):
    """Makes one call as a function, and gives the actions that its policy would refuse."""
    storage.intercept = audit = Audit(storage.known)
    session = Session()

    def call(function, service, operation, **given):
        audit.denied.clear()
        keys = {"aws_access_key_id": function, "aws_secret_access_key": "local"}
        client = session.create_client(service, REGION, endpoint_url=storage.url, **keys)
        with suppress(ClientError):
            getattr(client, operation)(**given)
        return [access.action for _, access in audit.denied]

    return call


def test_a_partition_or_an_action_outside_the_policy_is_caught(denied, storage):
    def item(partition):
        key = {"pk": {"S": partition}, "sk": {"S": "opt-out"}}
        return {"TableName": storage.known["Table"], "Key": key}

    assert denied("view_map", "dynamodb", "get_item", **item("conversation#a")) == []
    assert denied("view_map", "dynamodb", "get_item", **item("standing#a")) == ["dynamodb:GetItem"]
    assert denied("view_map", "dynamodb", "delete_item", **item("conversation#a")) != []
    assert denied("converse", "dynamodb", "scan", TableName=storage.known["Table"]) != []


def test_a_folder_outside_the_policy_and_a_404_without_listing_are_caught(denied, storage):
    def at(key):
        return {"Bucket": storage.known["Bucket"], "Key": key}

    name = "retrieve_satellite_base"
    assert denied(name, "s3", "put_object", **at("conversations/a/layers/b")) == []
    assert denied(name, "s3", "put_object", **at("feeds/v1/perimeters")) == ["s3:PutObject"]
    assert denied(name, "s3", "get_object", **at("gone")) == ["s3:GetObject", "s3:ListBucket"]


def test_a_policy_that_cannot_be_evaluated_is_never_taken_to_allow():
    allow = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}
    for unknown in ({"Effect": "Deny"}, {"Condition": {"Bool": {"aws:SecureTransport": True}}}):
        with pytest.raises(NotImplementedError):
            allows([allow, allow | unknown], Access("s3:GetObject", "arn:aws:s3:::a/b"))
