import json
import socket
import subprocess
import sys

import httpx2
import pytest

from infra.local.phone.handsets import Handsets
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, environment, reply, tool_results, use
from infra.local.server import serving
from tests.infra.cli.conftest import trailtext  # noqa: F401
from tests.trails.made import WALK, gpx

pytestmark = pytest.mark.long

SERVE = [sys.executable, "-c", "from infra.cli.main import main; main()", "serve", "--demo"]
HELP = {"device": "phone", "text": "HELP"}


def test_only_the_page_itself_is_answered(phone_url, demo):
    with httpx2.Client(base_url=phone_url, trust_env=False, timeout=60) as client:
        refused = [
            client.get("/api/state", headers={"Host": "rebound.example"}),
            client.get("/", headers={"Host": "127.0.0.1.rebound.example"}),
            client.post("/api/text", json=HELP, headers={"Origin": "https://other.example"}),
            client.post("/api/text", json=HELP, headers={"Origin": demo.web_url}),
            client.post("/api/text", content=json.dumps(HELP)),
            client.post("/api/text", json=HELP | {"device": "pager"}),
            client.post("/api/text", json={"device": "inreach", "text": "hi", "position": "lost"}),
            client.post("/api/clock", json={"hours": -1}),
            client.get("/%2e%2e/app.py"),
        ]
        assert [one.status_code for one in refused] == [403] * 4 + [415, 400, 400, 400, 404]
        assert demo.carrier.sent == []
        assert client.post("/api/text", json=HELP, headers={"Origin": phone_url}).is_success
        assert len(demo.carrier.sent) == 1


def test_each_silence_has_its_cause(demo):
    handsets = Handsets(demo)
    for text in ("hello", "hello", 'Liked "Any time."', "I'm driving with Do Not Disturb on"):
        handsets.send("home", text, "")
    first, *silences = (one.get("silence") for one in handsets.state()["threads"]["home"])
    assert first is None
    for silence, cause in zip(silences, ("repeats", "reaction", "auto-reply"), strict=True):
        assert cause in silence


def test_the_bytes_shown_are_those_that_claude_was_sent(open_stack):
    code = 'found = await hazards_near(location="Stevens Pass")\nlen(found["fires"])'
    calls = [
        ("retrieve_trail_layer", {"trailName": "PCT WA Section J"}),
        ("run_code", {"code": code}),
    ]
    model = ScriptedClaude(use(*calls), otherwise=reply())
    with serving(model) as url:
        handsets = Handsets(open_stack(demo_scene(), **environment(url)))
        handsets.send("phone", "count them", "")
    layer, program, *own = handsets.state()["threads"]["phone"][0]["calls"]
    results = tool_results(model.requests[1])
    assert "Alder Fire" in " ".join(results[1].pop("facts").values())  # which are not counted
    sent = [len(json.dumps(one, separators=(",", ":"))) for one in results]
    assert "hazards_along_trail" in [one["name"] for one in own]
    assert all(one["own"] and one["keptBytes"] and not one["seenBytes"] for one in own)
    assert [layer["seenBytes"], program["seenBytes"]] == sent
    assert (layer["kept"], program["kept"]) == ("GeoJSON", "results read by code")
    assert layer["keptBytes"] > 100 * layer["seenBytes"]
    assert program["keptBytes"] > 5 * program["seenBytes"]


def test_the_command_serves_a_route_and_stops_cleanly(tmp_path):
    (tmp_path / "walk.gpx").write_text(gpx(WALK), encoding="utf-8")
    command = [*SERVE, "--port", "0", "--route", tmp_path / "walk.gpx"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            asked = {"device": "inreach", "text": "fires along my route"}
            state = httpx2.post(f"{url}/api/text", json=asked, trust_env=False, timeout=60).json()
        finally:
            server.terminate()
    assert url.startswith("http://127.0.0.1:")
    assert "your route mi" in state["threads"]["inreach"][0]["replies"][0]["text"]
    assert server.returncode == 0


def test_a_port_in_use_is_one_line(trailtext):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, _, error = trailtext("serve", "--demo", "--port", port)
    assert code == 1
    assert error.splitlines()[-1].startswith(f"trailtext: Cannot listen on --port {port}")
