import io
import json
import socket
import sys
from pathlib import Path

import pytest
from PIL import Image

from infra.local.scenes.upstreams import addresses

QUESTION = "Show me fires near PCT Washington section J"


def test_ask_prints_a_line_per_message_and_saves_the_map(trailtext):
    code, out, _ = trailtext("ask", "--demo", "--json", "--out", "here", QUESTION, "HELP")
    answer, helped = map(json.loads, out.splitlines())
    assert code == 0
    assert (answer["text"], answer["brain"]) == (QUESTION, "rules")
    assert "Alder" in answer["replies"][0]
    assert all(reply.startswith("DEMO") for reply in answer["replies"])
    assert "generate_map" in [tool["name"] for tool in answer["tools"]]
    assert Path(answer["map"]).parent.name == "here"
    assert Path(answer["map"]).stat().st_size <= 600_000
    assert Image.open(answer["map"]).format == "JPEG"
    assert (helped["brain"], helped["map"], helped["tools"]) == ("none", None, [])


def test_call_runs_one_turn_on_real_data(trailtext, shared_data):
    code, out, _ = trailtext(
        *("call", "--scene", shared_data / "scenes/cascades-2022.json"),
        *("retrieve_wildfire_layer", '{"location": "Cascades"}'),
        *("retrieve_trail_layer", '{"trailName": "PCT Section J"}'),
        *("generate_map", '{"style": "plain"}'),
    )
    fires, trail, drawn = map(json.loads, out.splitlines())
    assert (code, fires["layerId"], fires["featureCount"]) == (0, "wildfires-0", 6)
    assert (trail["status"], trail["layerId"]) == ("queued", "trail-1")
    assert Path(drawn["mapFile"]).exists()


def test_chat_keeps_one_conversation(trailtext, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("STOP\n\nfires near 47.428,-121.4135\n"))
    code, out, err = trailtext("chat", "--demo")
    assert (code, len(out.splitlines())) == (0, 1)
    assert "(no reply)" in err


def test_with_no_network_a_live_run_says_so_and_points_to_the_demo(trailtext, monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        for name, url in addresses(f"http://127.0.0.1:{unanswered.getsockname()[1]}").items():
            monkeypatch.setenv(name, url)
        code, out, err = trailtext("ask", QUESTION)
    assert code == 1
    assert "unavailable" in out
    assert "--demo" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ask", "--demo"], "TEXT"),
        (["ask", "--scene", "absent.json", "hi"], "absent.json"),
        (["ask", "--demo", "--scene", "absent.json", "hi"], "not both"),
        (["ask", "--demo", "--brain", "claude", "hi"], "ANTHROPIC_API_KEY"),
        (["ask", "--demo", "--brain", "other", "hi"], "--brain"),
        (["call", "--demo", "get_fires", "{}"], "no tool named"),
        (["call", "--demo", "locate"], "needs its arguments"),
        (["call", "--demo", "locate", "{location"], "not JSON"),
        (["call", "--demo", "locate", "[]"], "JSON object"),
    ],
)
def test_a_mistake_gets_one_line_and_a_failing_exit(trailtext, words, cause):
    code, out, err = trailtext(*words)
    assert (bool(code), out, len(err.splitlines())) == (True, "", 1)
    assert cause in err


def test_a_bad_model_setting_gets_one_line_too(trailtext, monkeypatch):
    monkeypatch.setenv("TRAILTEXT_BEDROCK", "yes")
    code, out, err = trailtext("ask", "--demo", "hi")
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert "TRAILTEXT_BEDROCK" in err
