"""A real MCP client against the `mcp_server` function on loopback, and against `trailtext mcp`."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import httpx2
import pytest
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth
from mcp.types import METHOD_NOT_FOUND

from infra.local import events
from infra.local.server import serving
from tests.extras import NODE_MODULES, need_extra
from trailtext.tools.contract import Failure
from trailtext.tools.registry import WITHOUT_WATCHES

pytestmark = pytest.mark.long

TOKEN = "server-token-1"
EVENTS = Path(__file__).parents[2] / "infra/aws/events"
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture
def url(stack):
    def function_url(request):
        reply = stack.router.invoke("mcp_server", events.function_url_event(request))
        return events.function_url_response(reply)

    with serving(function_url) as address:
        yield f"{address}/mcp"


def use(client, *calls):
    async def session():
        async with client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(session())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_tools_have_output_schemas_and_a_map_is_an_image(url, setenv, mode):
    setenv({"TRAILTEXT_MCP_TOKEN": TOKEN})
    tools, (near, lost, _, drawn) = use(
        Client(url, auth=BearerAuth(TOKEN), mode=mode),
        ("hazards_near", {"location": "Snoqualmie Pass"}),
        ("locate", {"location": "zzyzzq"}),
        ("retrieve_wildfire_layer", {"location": "Snoqualmie Pass"}),
        ("generate_map", {"style": "plain"}),
    )
    assert [tool.name for tool in tools if tool.output_schema] == list(WITHOUT_WATCHES)
    assert not near.is_error
    assert near.structured_content["fires"][0]["name"] == "Alder"
    assert near.content[-1].text.startswith("DEMO")
    assert (lost.is_error, lost.structured_content["status"]) == (True, "not_found")
    assert b64decode(drawn.content[1].data).startswith(b"\xff\xd8")


def test_the_typescript_client_takes_each_tools_result_and_its_failure(url, setenv):
    sdk = NODE_MODULES / "@modelcontextprotocol/sdk"
    need_extra(shutil.which("node") and sdk.is_dir(), "The MCP client", "install-node-tools")
    setenv({"TRAILTEXT_MCP_TOKEN": TOKEN})
    examples = [
        (name, json.loads((EVENTS / f"{name}.json").read_text())["arguments"])
        for name in WITHOUT_WATCHES
    ]
    refused = [(name, {"colour": "red"}) for name in WITHOUT_WATCHES]
    calls = [*examples, *refused, ("hazards_near", {"location": "Section J"})]
    script = Path(__file__).with_name("client.mjs")
    command = ["node", script, sdk, f"{url}?client=node", TOKEN, json.dumps(calls)]

    ran = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)

    answers = [json.loads(line) for line in ran.stdout.splitlines()]
    assert [one["thrown"] for one in answers if "thrown" in one] == []
    assert sum(one["isError"] for one in answers[: len(examples)]) <= 1  # `view_map` has no map
    *invalid, doubt = (one["structuredContent"] for one in answers[len(examples) :])
    assert {(one["status"], "colour" in one["message"]) for one in invalid} == {("invalid", True)}
    assert (doubt["status"], len(doubt["choices"])) == ("ambiguous", 2)


def test_an_output_schema_lists_the_results_fields_and_admits_a_failure(url, setenv):
    setenv({"TRAILTEXT_MCP_TOKEN": TOKEN})
    failure = Failure(status="ambiguous", message="Which?", choices=["a"], unavailable=["b"])
    failures_fields = Failure.model_json_schema(mode="serialization")["properties"]
    for tool in use(Client(url, auth=BearerAuth(TOKEN)))[0]:
        own = WITHOUT_WATCHES[tool.name].result.model_json_schema(mode="serialization")
        listed, validator = (
            tool.output_schema["properties"],
            Draft202012Validator(tool.output_schema),
        )
        for name in own["properties"].keys() - {"status"}:
            assert listed[name] == own["properties"][name]
            assert listed[name].get("items") == failures_fields.get(name, listed[name]).get("items")
        assert validator.is_valid(failure.to_json()), tool.name
        assert not validator.is_valid({"status": "not_found"})
        assert not validator.is_valid({"status": "sunny", "message": ""})


def test_a_page_in_a_browser_is_refused(url, setenv):
    setenv({"TRAILTEXT_MCP_TOKEN": TOKEN})
    headers = {"Authorization": f"Bearer {TOKEN}", "Origin": "https://example.org"}
    assert httpx2.post(url, json=LIST_TOOLS, headers=headers).status_code == 403


def test_named_clients_have_their_own_layers_and_variables(url, setenv):
    def results(name, *calls):
        _, replies = use(Client(f"{url}?client={name}", auth=BearerAuth(TOKEN)), *calls)
        return [reply.structured_content["status"] for reply in replies]

    setenv({"TRAILTEXT_MCP_TOKEN": TOKEN})
    trail = ("retrieve_trail_layer", {"trailName": "PCT Washington Section J"})
    results("desk", trail, ("run_code", {"code": "camps = 1"}))
    using = ("generate_map", {"style": "plain"}), ("run_code", {"code": "camps"})
    assert results("laptop", *using) == ["empty", "invalid"]
    assert results("desk", *using) == ["ok", "ok"]
    headers = {"Authorization": f"Bearer {TOKEN}"}
    assert httpx2.post(f"{url}?client=a%23b", json=LIST_TOOLS, headers=headers).status_code == 400


def test_it_is_off_without_a_token_and_closed_without_the_right_one(url, setenv):
    def status(authorization):
        headers = {"Authorization": authorization}
        return httpx2.post(url, json=LIST_TOOLS, headers=headers).status_code

    assert status("Bearer") == 404
    setenv({"TRAILTEXT_MCP_TOKEN": TOKEN})
    assert [status(given) for given in ("", "Bearer", f"Bearer {TOKEN}x", TOKEN)] == [401] * 4


def test_the_command_serves_standard_input_and_output():
    command = str(Path(sys.executable).with_name("trailtext"))
    own = {name: value for name, value in os.environ.items() if name.endswith("CACHE_HOME")}
    server = StdioServerParameters(command=command, args=["mcp", "--demo"], env=own)
    _, (ran,) = use(Client(server), ("run_code", {"code": "print('noise')\n6 * 7"}))
    assert ran.structured_content == {"status": "ok", "value": 42, "output": "noise\n"}


def test_no_request_holds_the_invocation_open(url, setenv):
    setenv({"TRAILTEXT_MCP_TOKEN": TOKEN})
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"notifications": {"toolsListChanged": True}, "_meta": meta}
    listen = {**LIST_TOOLS, "method": "subscriptions/listen", "params": params}
    headers = {
        "Authorization": f"Bearer {TOKEN}",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": "subscriptions/listen",
    }
    assert httpx2.get(url, headers=headers).status_code == 405
    assert (
        httpx2.post(url, json=listen, headers=headers).json()["error"]["code"] == METHOD_NOT_FOUND
    )
