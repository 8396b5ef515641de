"""Writes docs/tools.md from the tools' contracts: `python -m scripts.tool_reference`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trailtext.tools.contract import Failure, Tool
from trailtext.tools.registry import TOOLS
from trailtext.tools.reply import REPLY

PAGE = Path(__file__).parents[1] / "docs/tools.md"
INTRODUCTION = """\
# Tools

<!-- Written by `python -m scripts.tool_reference` from trailtext/tools/. -->

Try one with `trailtext call --demo hazards_near '{"location": "PCT mile 2396"}'`. A name with `?`
may be left out of the arguments, or be absent from the result. [Locations](locations.md) lists what
a `location` may be. Any tool may return a failure in place of its result:
"""

ONLY_CLAUDE = """\
Only Claude has this tool: `trailtext call`, MCP and `run_code` do not. It has no result.
An argument that cannot be read is left out. The facts that must be told are sent whatever it holds.
"""

Schema = dict[str, Any]


def page() -> str:
    failure = _fields(Failure.model_json_schema(mode="serialization"))
    sections = [INTRODUCTION + f"\n{failure}", *map(_section, TOOLS.values()), _reply()]
    return "\n\n".join(sections) + "\n"


def _reply() -> str:
    plan = REPLY.arguments.model_json_schema()
    lines = [f"- **Arguments:** {_fields(plan)}"] + [
        f"- *{name}:* {_fields(shape) or ' | '.join(shape['enum'])}"
        for name, shape in plan["$defs"].items()
    ]
    return f"## {REPLY.name}\n\n{REPLY.description}\n\n{ONLY_CLAUDE}\n" + "\n".join(lines)


def _section(tool: Tool[Any, Any]) -> str:
    result = tool.result.model_json_schema(mode="serialization")
    lines = [
        f"- **Arguments:** {_fields(tool.arguments.model_json_schema()) or 'none'}",
        f"- **Result:** {_fields(result)}",
        *(f"- *{name}:* {_fields(shape)}" for name, shape in result.get("$defs", {}).items()),
    ]
    summary = tool.description.partition("\n")[0]
    return f"## {tool.name}\n\n{summary}\n\n" + "\n".join(lines)


def _fields(schema: Schema) -> str:
    required = schema.get("required", ())
    return ", ".join(
        " ".join([f"`{name}{'' if name in required else '?'}`", *_notes(field)])
        for name, field in schema.get("properties", {}).items()
    )


def _notes(field: Schema) -> Iterator[str]:
    inner = field.get("anyOf", [field])[0]
    shape = inner.get("items", inner)
    if "$ref" in shape:
        yield f"({'list of ' * ('items' in inner)}*{shape['$ref'].rpartition('/')[2]}*)"
    elif choices := shape.get("enum") or ("const" in shape and [shape["const"]]):
        yield f"({' | '.join(map(str, choices))})"
    if field.get("default") and "$ref" not in shape:
        yield f"= {field['default']}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
