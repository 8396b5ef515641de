"""Code calls a real MCP server on loopback."""

import json

import pytest
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from bench._tracker import invented_issues, serving_mcp, tracker
from functions._code import notes
from infra.local.server import HttpResponse, serving
from trailtext.clock import Deadline
from trailtext.sandbox.stubs import function_stub
from trailtext.settings import BadSetting
from trailtext.state.mcp_catalogue import McpSettings
from trailtext.tools.call import ToolRequest

TOKEN = "tracker-token-1"
ISSUES = invented_issues(20, thread_bytes=60_000)
ALLOWED = ["list_issues", "count-words", "complain"]


@pytest.fixture(scope="module")
def tracker_url():
    server = tracker(ISSUES)

    @server.tool(name="count-words", structured_output=False)
    def count_words(text: str) -> str:
        return json.dumps({"words": len(text.split())}) if text else "No words."

    @server.tool()
    def complain(context: Context) -> str:
        raise ToolError(f"refused {context.request_context.request.headers['authorization']}")

    @server.tool()
    def close_all() -> str:
        return "closed"

    with serving_mcp(server) as url:
        yield url


@pytest.fixture
def connect(setenv):
    def to(url):
        servers = json.dumps({"tracker": {"url": url, "tools": ALLOWED}})
        setenv({"TRAILTEXT_MCP_SERVERS": servers, "TRAILTEXT_MCP_TOKEN_TRACKER": TOKEN})

    return to


def notes_for(coder):
    return notes(coder.stack.toolbox(coder.sender).context, Deadline.after(60))


def test_records_over_a_megabyte_are_sorted_whole(coder, stack, connect, tracker_url):
    connect(tracker_url)
    code = """issues = (await mcp_tracker_list_issues(state="open"))["issues"]
[[one["number"], len(one["thread"])] for one in sorted(issues, key=lambda one: one["reactions"])]"""
    in_order = sorted(ISSUES, key=lambda issue: issue.reactions)
    assert coder.value(code) == [[issue.number, 60_000] for issue in in_order]
    assert stack.bucket.keys(f"conversations/{coder.conversation_id}/parcels/")


def test_text_is_parsed_if_it_is_json(coder, connect, tracker_url):
    connect(tracker_url)
    code = "[await mcp_tracker_count_words(text) for text in ('log jam', '')]"
    assert coder.value(code) == [{"words": 2}, "No words."]


def test_the_model_and_the_checker_know_the_signatures(coder, connect, tracker_url):
    connect(tracker_url)
    assert "async def mcp_tracker_list_issues(state: str = ...)" in notes_for(coder)
    assert "'reactions': int" in notes_for(coder)
    code = '(await mcp_tracker_list_issues())["issues"][0]["reaction"]'
    assert 'Not run. line 1: Unknown key "reaction"' in coder.failure(code)


def test_a_tool_off_the_list_is_neither_offered_nor_called(coder, stack, connect, tracker_url):
    connect(tracker_url)
    assert "close_all" not in notes_for(coder)
    assert "not defined" in coder.failure("await mcp_tracker_close_all()")
    request = ToolRequest(
        context=stack.toolbox().context, arguments={"function": "mcp_tracker_close_all"}
    )
    reply = stack.router.invoke("mcp_client", request.model_dump(mode="json"))
    assert reply["result"]["status"] == "not_found"


def test_the_token_is_sent_but_never_comes_back(coder, connect, tracker_url):
    connect(tracker_url)
    message = coder.failure("await mcp_tracker_complain()")
    assert "refused Bearer [token]" in message
    assert TOKEN not in message


def test_a_server_that_is_down_is_named_and_stops_nothing_else(coder, connect):
    with serving(lambda request: HttpResponse(500)) as url:
        connect(f"{url}/mcp")
        assert notes_for(coder) == "The tracker functions are unavailable just now."
        assert coder.value("1 + 1") == 2


@pytest.mark.parametrize(
    "servers",
    [
        "not json",
        '{"a": {"url": "https://tracker.example/mcp"}}',
        '{"a": {"url": "http://tracker.example/mcp", "tools": ["x"]}}',
        '{"A b": {"url": "https://tracker.example/mcp", "tools": ["x"]}}',
        '{"a": {"url": "https://tracker.example/mcp", "tools": ["x-y", "x.y"]}}',
    ],
)
def test_a_bad_setting_is_named(servers):
    with pytest.raises(BadSetting, match="TRAILTEXT_MCP_SERVERS"):
        McpSettings.from_environment({"TRAILTEXT_MCP_SERVERS": servers})


def test_any_schema_gives_a_stub_that_is_python():
    arguments = {
        "properties": {"page": {"type": ["integer", "null"]}, "from": {}, "q": {"enum": ['a"b']}},
        "required": ["q"],
    }
    tree = {"type": "object", "properties": {"a b": {"$ref": "#"}, "c": {"$ref": "#/nowhere"}}}
    stub = function_stub("search", arguments, tree, 'Ends """ here')
    compile(stub, "stub", "exec")
    assert """search(q: Literal['a"b'], page: int | None = ..., **others: Any)""" in stub
