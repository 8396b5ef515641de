"""Typed Python signatures from JSON Schemas, for our tools and those of MCP servers alike."""

import keyword
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from trailtext.tools.code import CALLABLE_FROM_CODE, HELPERS
from trailtext.tools.contract import Failure

Schema = Mapping[str, Any]

MAX_DEPTH = 8  # which also ends a schema that refers to itself
MAX_TYPES = 200
_SCALARS = {"string": "str", "number": "float", "integer": "int", "boolean": "bool", "null": "None"}
_HEADER = "from typing import Any, Literal, NotRequired, TypedDict\n"


@cache
def own_stubs() -> str:
    """Any tool may fail, so each result may also have the keys of a failure."""
    failure = Failure.model_json_schema(mode="serialization")["properties"]
    stubs = [_HEADER, HELPERS]
    for tool in CALLABLE_FROM_CODE.values():
        result = tool.result.model_json_schema(mode="serialization")
        result["properties"] = {**failure, **result["properties"], "status": {"type": "string"}}
        stubs.append(function_stub(tool.name, tool.arguments.model_json_schema(), result))
    return "\n".join(stubs)


def function_stub(name: str, arguments: Schema, result: Schema | None, summary: str = "") -> str:
    """The function, after the TypedDicts that it needs. Their names start with its own."""
    declared: dict[str, str] = {}
    returns = _Types(result, declared).of(result, f"{name}_result") if result else "Any"
    types = _Types(arguments, declared, typed_dicts=False)
    properties, required = _properties(arguments), arguments.get("required", ())
    parameters = [
        f"{key}: {types.of(properties[key], key)}" + ("" if key in required else " = ...")
        for key in parameter_names(arguments)
    ]
    if len(parameters) < len(properties) or arguments.get("additionalProperties"):
        parameters.append("**others: Any")
    body = f"\n    {summary!r}" if summary else " ..."
    signature = f"async def {name}({', '.join(parameters)}) -> {returns}:{body}"
    return "\n".join([*declared.values(), signature])


def parameter_names(arguments: Schema) -> list[str]:
    """In the order that they may be given without keywords: the required ones first."""
    names = [
        key for key in _properties(arguments) if key.isidentifier() and not keyword.iskeyword(key)
    ]
    return sorted(names, key=lambda key: key not in arguments.get("required", ()))


def _properties(schema: Schema) -> Schema:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}


@dataclass
class _Types:
    """Whatever it does not understand is `Any`. A schema's own text appears only through repr."""

    root: Schema
    declared: dict[str, str] = field(default_factory=dict)
    typed_dicts: bool = True
    visited: int = 0

    def of(self, schema: Any, name: str, depth: int = 0) -> str:
        self.visited += 1
        if not isinstance(schema, dict) or depth > MAX_DEPTH or self.visited > MAX_TYPES:
            return "Any"
        if "$ref" in schema:
            return self.of(self._follow(str(schema["$ref"])), name, depth + 1)
        choices = [schema["const"]] if "const" in schema else schema.get("enum")
        if choices and all(isinstance(choice, str | int) for choice in choices):
            return f"Literal[{', '.join(map(repr, choices))}]"
        kind = schema.get("type")
        members = schema.get("anyOf") or schema.get("oneOf")
        if isinstance(kind, list):
            members = [{**schema, "type": one} for one in kind]
        if members:
            return " | ".join(dict.fromkeys(self.of(one, name, depth + 1) for one in members))
        if kind == "array":
            return f"list[{self.of(schema.get('items'), name, depth + 1)}]"
        if kind == "object":
            return self._object(schema, name, depth)
        return _SCALARS.get(str(kind), "Any")

    def _object(self, schema: Schema, name: str, depth: int) -> str:
        if not (self.typed_dicts and _properties(schema)) or schema.get("additionalProperties"):
            return "dict[str, Any]"
        while name in self.declared:
            name += "_"
        fields = []
        for key, member in _properties(schema).items():
            kind = self.of(member, f"{name}_{key if key.isidentifier() else 'item'}", depth + 1)
            optional = key not in schema.get("required", ())
            fields.append(f"{key!r}: NotRequired[{kind}]" if optional else f"{key!r}: {kind}")
        self.declared[name] = f"{name} = TypedDict({name!r}, {{{', '.join(fields)}}})"
        return name

    def _follow(self, reference: str) -> Any:
        target: Any = self.root if reference.startswith("#") else None
        for part in reference.split("/")[1:]:
            target = target.get(part) if isinstance(target, dict) else None
        return target
