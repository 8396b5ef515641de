"""Outages, and real fires."""

from datetime import timedelta

import pytest

from infra.local.scenes.scene import load_scene
from tests.brains.rules.conftest import INREACH, Chat


@pytest.mark.parametrize(
    ("feed", "text", "missing"),
    [
        ("perimeters", "fires", "fire perimeters"),
        ("incidents", "fires", "fire incidents"),
        ("hotspots", "fires", "hotspots"),
        ("closures", "anything ahead", "closures"),
        ("smoke", "how is the smoke", "smoke"),
        ("weather", "wx", "weather"),
        ("alerts", "", "weather alerts"),
        ("airQuality", "aqi", "air quality"),
        ("avalanche", "avy", "avalanche"),
    ],
)
def test_the_reply_says_what_is_unavailable(demo, feed, text, missing):
    demo.upstreams.faults[feed] = "error-200"
    reply = Chat(demo).say(text + INREACH).lower()
    assert any(missing in line and "unavailable" in line for line in reply.split(". "))
    assert "no fires" not in reply


def test_with_every_fire_feed_down_nothing_is_ruled_out(demo):
    demo.upstreams.faults |= dict.fromkeys(("perimeters", "incidents", "hotspots"), "error-200")
    for text in (f"fires{INREACH}", "fires near PCT WA section J", "camps 2400 2440 fire?"):
        reply = Chat(demo).say(text)
        assert reply.startswith("Fire data unavailable. That does not mean nothing is burning.")
        assert "Closed: PCT mi 2402-2425" in reply
    assert "no fire named" not in Chat(demo).say(f"how big is the alder fire{INREACH}")


def test_an_old_copy_says_that_newer_fires_would_be_missing(demo):
    Chat(demo).say(f"fires{INREACH}")
    chat = Chat(demo, later=timedelta(hours=1))
    demo.set_now(demo.scene.now + chat.later)
    demo.upstreams.faults |= dict.fromkeys(("perimeters", "incidents"), "error-200")
    reply = chat.say(f"fires{INREACH}")
    assert reply.startswith("Alder Fire 5.3mi NE of you")
    assert "my copy is 1h old, so newer fires would be missing." in reply


def test_section_j_in_2022_leads_with_the_fire_that_had_no_perimeter(open_stack, shared_data):
    stack = open_stack(load_scene(shared_data / "scenes" / "cascades-2022.json"))
    replies = stack.text("fires near PCT Washington section J").replies
    assert len(replies) <= 3
    assert "Hotspots" in replies[0][:70]
    assert "mi 2455" in replies[0][:70]
    whole = " ".join(replies)
    assert "White River Fire 9.8mi" in whole
    assert "Bolt Creek Fire 10mi from PCT mi 2451 (14,821 acres, mapped 24h ago)" in whole
    assert "closures unavailable" in whole
