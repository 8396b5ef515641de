"""The tool that runs the model's Python, and the two functions that only such code calls."""

import re
from collections import defaultdict
from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import Field

from trailtext.domain.computed import ComputedTable
from trailtext.domain.hazards import Hazard
from trailtext.domain.shape import Shape
from trailtext.tools import ahead, conditions, hazards, layers, maps, places, ways_out
from trailtext.tools.contract import UNDESCRIBED, Arguments, Beside, Failure, Role, Tool

_SAID_ONCE = {"status", "message", "assumption", "stale", "unavailable"}
MAX_ROWS = 5000  # a longer list stays on the host, and code gets a table id

CALLABLE_FROM_CODE: dict[str, Tool[Any, Any]] = {
    tool.name: tool
    for module in (layers, maps, hazards, places, ahead, conditions, ways_out)
    for tool in module.TOOLS
}

# Both the model's documentation and the type checker's stubs.
HELPERS = '''\
Data = str | list[Any]  # a layerId, a table id, or dicts with `shape` or latitude and longitude
async def sql(query: str, params: list[Any] = [], **tables: Data) -> Any:
    """One SQLite SELECT, giving dicts: sql("SELECT * FROM f WHERE acres > ?", [9], f=layerId).
    Fire layers have name, acres, percentContained, kind, distanceMiles; hotspot layers latitude,
    longitude, ageHours, frpMw, confidence. Select the `shape` column to keep the geometry."""
async def add_distance(data: Data, to: str) -> str:
    """These five return a table id. Adds distanceMiles, edge to edge, to a location or an id."""
async def keep_within(data: Data, miles: float, of: str) -> str: ...
async def add_trail_mile(data: Data, trailName: str = "PCT", withinMiles: float = 50) -> str:
    """Drops rows farther off. Adds mile, offTrailMiles and, on the PCT, section ("WA J")."""
async def buffer_shapes(data: Data, miles: float) -> str: ...
async def intersect_shapes(data: Data, other: str) -> str:
    """The part of each row inside a location or an id. Adds overlapAcres and overlapMiles."""
async def queue_layer(data: Data, title: str = "") -> dict[str, Any]:
    """Queue it for generate_map."""
async def chart(x: list[Any], y: list[Any] | dict[str, Any], kind: str = "line", title: str = "",
                xLabel: str = "", yLabel: str = "") -> dict[str, Any]:
    """A "line" or "bar" picture, sent in place of a map. y may be {series name: values}."""
async def tell(data: Data) -> None:
    """Send up to 10 rows to the hiker, in order, name first. Texts must be as a tool or the hiker
    gave them, and acres, percentContained and aqi the row's own. Other numbers show as computed."""
async def ask_model(prompt: str, schema: dict[str, Any]) -> Any:
    """A small model reads the text in `prompt`, and answers with data that fits a JSON Schema."""
'''

_DESCRIPTION = """\
Run Python that calls the other tools, so that their results stay out of your context. Use it to \
rank, count, join or chart many rows, or for many calls; for one or two, call tools directly. You \
get the last expression as `value` and prints as `output`: keep both small. Variables and \
functions last into later texts, unless the run fails. Saved results grow old: fetch hazards afresh.

Each tool is an async function: `r = await hazards_near(location="me", radiusMiles=20)`. Run many \
at once with `asyncio.gather`. Lists are whole up to {max_rows} rows, and a table id beyond. A \
failed call returns only status and message. Others have status, maybe message, assumption, stale \
and unavailable: [], and these (`?` may be absent, `|None` may be unknown):
{results}

Also async, and raising on failure:
{helpers}
It is a subset of Python, with no files or network. Import asyncio, bisect, collections, csv, \
dataclasses, datetime, decimal, functools, heapq, itertools, json, math, operator, random, re or \
statistics; not numpy or pandas. No del, yield, super(), @property, exception subclasses, re.sub \
with a function or gather(return_exceptions). Generator expressions run to their end. Limits: a \
few seconds of computing, and 100 calls."""


def _keys(annotation: Any) -> str:
    """`[{name,acres|None}]` for a list of shapes. A plain value needs no more than its name."""
    members = get_args(annotation)
    if get_origin(annotation) in (Union, UnionType):
        return "".join(map(_keys, members))
    if get_origin(annotation) is list:
        return f"[{_keys(members[0])}]"
    if not (isinstance(annotation, type) and issubclass(annotation, Shape)):
        return ""
    is_a_hazard = Hazard in annotation.__mro__[1:]
    keys = ["**hazard"] if is_a_hazard else []
    for name, field in annotation.json_fields().items():
        is_said = name in _SAID_ONCE or (is_a_hazard and name in Hazard.json_fields())
        if is_said or UNDESCRIBED in field.metadata:
            continue
        unknown = field.is_required() and NoneType in get_args(field.annotation)
        mark = "?" if field.default is None else "|None" if unknown else ""
        inner = _keys(field.annotation)
        keys.append(name + mark + (f":{inner}" if inner else ""))
    return "{" + ",".join(keys) + "}"


def _tersely(stubs: str) -> str:
    """Without the syntax that only the type checker needs."""
    stubs = re.sub(
        r'async def |: (str|float)\b| -> (None|Any)|\[(str, )?Any\]|: \.\.\.|"""(?=\n)', "", stubs
    )
    return re.sub(r"\n +", " ", stubs.replace(':\n    """', " # ").replace(" = ", "="))


def _results(tools: Iterable[Tool[Any, Any]]) -> str:
    names = defaultdict(list)
    for tool in tools:
        names[tool.result].append("retrieve_*" if tool.role is Role.QUEUES_LAYER else tool.name)
    names[Hazard].append("hazard")
    return "\n".join(
        f"{', '.join(dict.fromkeys(sharing))}: {_keys(result)}" for result, sharing in names.items()
    )


class Code(Arguments):
    code: str = Field(min_length=1, max_length=20_000)


class Ran(Shape):
    status: Literal["ok"]
    value: Any
    output: str
    message: str | None = None
    unavailable: list[str] = Field(default=[])  # feeds that the code's calls went without
    table: Beside[ComputedTable | None] = None  # for the hiker

    @property
    def has_rows(self) -> bool:
        return bool(self.table and self.table.rows)


class RunFailed(Failure):
    output: str = ""


class ModelPrompt(Arguments):
    prompt: str = Field(min_length=1, max_length=100_000)
    answer_schema: dict[str, Any]


class McpCall(Arguments):
    function: str | None = None  # None asks which functions there are
    arguments: dict[str, Any] = Field(default={})


class DataResult(Shape):
    status: Literal["ok"]
    data: Any


RUN_CODE = Tool(
    "run_code",
    _DESCRIPTION.format(
        max_rows=MAX_ROWS, results=_results(CALLABLE_FROM_CODE.values()), helpers=_tersely(HELPERS)
    ),
    Code,
    Ran,
    Role.READS_LAYERS,
)
ASK_MODEL = Tool("ask_model", "Have a small model turn text into data.", ModelPrompt, DataResult)
MCP_CLIENT = Tool(
    "mcp_client", "Call a tool on one of the operator's MCP servers.", McpCall, DataResult
)
