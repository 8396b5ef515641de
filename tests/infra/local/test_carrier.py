import pytest

from functions import _aws
from infra.local.cloud import PHONE_NUMBER
from infra.local.stack import HIKER


@pytest.mark.parametrize(
    ("body", "accepted"),
    [
        ("a" * 1530, True),
        ("a" * 1531, False),
        ("[" * 766, False),
        ("°" * 630, True),
        ("°" * 631, False),
        (" ", False),
    ],
    ids=lambda value: f"{value[0]}{len(value)}" if isinstance(value, str) else None,
)
def test_the_local_carrier_holds_texts_to_the_real_limits(demo, body, accepted):
    client = _aws.client("pinpoint-sms-voice-v2")
    if accepted:
        client.send_text_message(DestinationPhoneNumber=HIKER, MessageBody=body)
    else:
        with pytest.raises(client.exceptions.ValidationException):
            client.send_text_message(DestinationPhoneNumber=HIKER, MessageBody=body)
    assert len(demo.carrier.sent) == accepted


def test_it_takes_only_a_small_image_from_the_bucket(demo):
    client = _aws.client("pinpoint-sms-voice-v2")
    demo.bucket.put("large", b"\xff\xd8\xff" + bytes(2_000_000))
    demo.bucket.put("text", b"words")
    for address, reason in [
        ("https://example.org/map.jpg", "FIELD_VALIDATION_FAILED"),
        (demo.bucket.uri("absent"), "RESOURCE_NOT_ACCESSIBLE"),
        (demo.bucket.uri("large"), "MAXIMUM_SIZE_EXCEEDED"),
        (demo.bucket.uri("text"), "MEDIA_TYPE_NOT_SUPPORTED"),
    ]:
        with pytest.raises(client.exceptions.ValidationException) as refusal:
            client.send_media_message(
                DestinationPhoneNumber=HIKER, OriginationIdentity=PHONE_NUMBER, MediaUrls=[address]
            )
        assert refusal.value.response["Reason"] == reason
