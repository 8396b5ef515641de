"""What the Messages API refuses, by the SDK's types and the documented rules of Sonnet 5.6.

Amazon Bedrock's InvokeModel takes the same body, with the differences in `_bedrock_body`.
"""

import base64
import binascii
import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from infra.local.server import HttpRequest

Json = dict[str, Any]

MAX_BREAKPOINTS = 4
MAX_STRICT_OPTIONALS = 24
MAX_IMAGE_BYTES = 5 * 2**20

_MODEL = re.compile(r"claude-(sonnet|opus|haiku|fable|mythos)-[4-9](-\d+)*")
_INVOKE = re.compile(r"/model/([^/]+)/invoke")
_PROFILE = re.compile(rf"(?:us|eu|global)\.anthropic\.({_MODEL.pattern})")
_BEDROCK_LOGIN = re.compile(r"Bearer \S|AWS4-HMAC-SHA256 Credential=\w+/\d{8}/[\w-]+/bedrock/")
_NOT_ON_BEDROCK = {"model", "stream", "cache_control", "service_tier", "speed", "inference_geo"}
_TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,128}")
_PROPERTY_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_REQUIRED = {"model", "max_tokens", "messages"}
_OPTIONAL = {
    *("system", "tools", "tool_choice", "thinking", "output_config", "cache_control", "stream"),
    *("stop_sequences", "metadata", "service_tier", "speed", "inference_geo", "diagnostics"),
}
_BLOCK_FIELDS = {  # required, optional
    "text": ({"text"}, {"citations", "cache_control"}),
    "image": ({"source"}, {"cache_control"}),
    "thinking": ({"thinking", "signature"}, set()),
    "tool_use": ({"id", "name", "input"}, {"caller", "toolset_name", "cache_control"}),
    "tool_result": ({"tool_use_id"}, {"content", "is_error", "status", "cache_control"}),
}
_BLOCKS_OF_ROLE = {
    "user": {"text", "image", "tool_result"},
    "assistant": {"text", "thinking", "tool_use"},
}
_IMAGE_MAGIC = {
    "image/jpeg": b"\xff\xd8",
    "image/png": b"\x89PNG",
    "image/gif": b"GIF8",
    "image/webp": b"RIFF",
}
_TYPES = {"object", "array", "string", "number", "integer", "boolean", "null"}
_KEYWORDS = {
    *("type", "properties", "required", "additionalProperties", "items", "prefixItems", "enum"),
    *("const", "anyOf", "allOf", "oneOf", "not", "$ref", "$defs", "$schema", "title", "default"),
    *("description", "examples", "format", "pattern", "minLength", "maxLength", "minItems"),
    *("maxItems", "uniqueItems", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    "multipleOf",
}


class Rejected(Exception):
    def __init__(self, reason: str, status: int = 400) -> None:
        super().__init__(reason)
        self.status = status


def check_request(request: HttpRequest) -> Json:
    """The request's body, or `Rejected`."""
    try:
        body = _bedrock_body(request) if is_for_bedrock(request) else _own_body(request)
        _check_settings(body)
        _check_tools(body)
        _check_messages(body)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise Rejected(f"The request is malformed: {error!r}") from error
    return body


def is_for_bedrock(request: HttpRequest) -> bool:
    return request.path.startswith("/model/")


def _own_body(request: HttpRequest) -> Json:
    _require((request.method, request.path) == ("POST", "/v1/messages"), "Not found", 404)
    bearer = request.headers.get("authorization", "").partition("Bearer ")[2]
    _require(bearer or request.headers.get("x-api-key"), "An API key is required", 401)
    _require(request.headers.get("anthropic-version"), "anthropic-version header is required")
    return dict(json.loads(request.body))


def _bedrock_body(request: HttpRequest) -> Json:
    """As it would be sent to Anthropic."""
    if request.method != "POST" or not (invoked := _INVOKE.fullmatch(request.path)):
        raise Rejected("Unknown operation", 404)
    login = request.headers.get("authorization", "")
    _require(_BEDROCK_LOGIN.match(login), "The request is not signed for bedrock", 403)
    if not (profile := _PROFILE.fullmatch(unquote(invoked[1]))):
        raise Rejected("The model identifier is not that of an inference profile")
    body: Json = json.loads(request.body)
    _check_fields(body, {"anthropic_version"}, (_REQUIRED | _OPTIONAL) - _NOT_ON_BEDROCK)
    version = body.pop("anthropic_version")
    _require(version in ("bedrock-2023-05-31", "2026-10-21"), "anthropic_version: not known")
    return body | {"model": profile[1]}


def blocks_of(holder: Json, field: str = "content") -> list[Json]:
    """A string stands for one text block."""
    content = holder.get(field, [])
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def signature(body: Json, message_count: int) -> str:
    """Ties a thinking block to all that came before it. Cache breakpoints are free to move."""
    groups = [body.get("tools", []), blocks_of(body, "system")]
    groups += [blocks_of(message) for message in body["messages"][:message_count]]
    prefix = [[{**block, "cache_control": None} for block in group] for group in groups]
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


def _require(condition: object, reason: str, status: int = 400) -> None:
    if not condition:
        raise Rejected(reason, status)


def _check_fields(holder: Json, required: set[str], optional: set[str]) -> None:
    missing, extra = required - holder.keys(), holder.keys() - required - optional
    _require(not missing, f"{', '.join(sorted(missing))}: Field required")
    _require(not extra, f"{', '.join(sorted(extra))}: Extra inputs are not permitted")


def _check_settings(body: Json) -> None:
    _check_fields(body, _REQUIRED, _OPTIONAL)
    _require(_MODEL.fullmatch(body["model"]), f"model: {body['model']}", 404)
    _require(body["max_tokens"] >= 1, "max_tokens: must be at least 1")
    _require(not body.get("stream"), "stream: the scripted endpoint does not stream")
    choice = body.get("tool_choice", {"type": "auto"})["type"]
    _require(choice in ("auto", "none"), "tool_choice: a tool cannot be forced")
    thinking = body.get("thinking", {"type": "adaptive"})["type"]
    _require(thinking == "adaptive", "thinking: cannot be budgeted or turned off")
    output = body.get("output_config", {})
    _check_fields(output, set(), {"effort", "format"})
    efforts = (None, "low", "medium", "high", "xhigh", "max")
    _require(output.get("effort") in efforts, "output_config.effort: no such level")
    _require("haiku-4" not in body["model"] or "effort" not in output, "effort: not for this model")
    if output.get("format"):
        _check_schema(output["format"]["schema"], strict=True)
    marked = [body, *body.get("tools", []), *blocks_of(body, "system")]
    marked += [block for message in body["messages"] for block in blocks_of(message)]
    breakpoints = [one["cache_control"] for one in marked if one.get("cache_control")]
    _require(len(breakpoints) <= MAX_BREAKPOINTS, "cache_control: at most 4 blocks may have it")
    _require(all(one["type"] == "ephemeral" for one in breakpoints), "cache_control: bad type")


def _check_tools(body: Json) -> None:
    tools = body.get("tools", [])
    _require(len({tool["name"] for tool in tools}) == len(tools), "tools: names must be unique")
    optionals = 0
    for tool in tools:
        extras = {"description", "strict", "cache_control", "input_examples", "type"}
        _check_fields(tool, {"name", "input_schema"}, extras)
        _require(_TOOL_NAME.fullmatch(tool["name"]), f"tools: bad name {tool['name']!r}")
        schema = tool["input_schema"]
        _require(schema.get("type") == "object", "input_schema: type must be 'object'")
        _require(not schema.keys() & {"oneOf", "anyOf", "allOf"}, "input_schema: top-level union")
        _check_schema(schema, strict=tool.get("strict", False))
        if tool.get("strict"):
            optionals += len(schema.get("properties", {}).keys() - schema.get("required", []))
    _require(optionals <= MAX_STRICT_OPTIONALS, "tools: too many optional strict parameters")


def _check_schema(root: Json, strict: bool) -> None:
    definitions = {f"#/$defs/{name}" for name in root.get("$defs", {})}
    for schema in _subschemas(root):
        _check_fields(schema, set(), _KEYWORDS)
        kind = schema.get("type", [])
        _require(({kind} if isinstance(kind, str) else set(kind)) <= _TYPES, "schema: bad type")
        _require(schema.get("$ref") in (None, *definitions), "schema: $ref leads nowhere")
        names = schema.get("properties", {})
        _require(all(map(_PROPERTY_NAME.fullmatch, names)), "schema: bad property name")
        if strict:
            closed = kind != "object" or schema.get("additionalProperties") is False
            _require(closed, "schema: a strict object needs additionalProperties: false")
            _require(not schema.keys() & {"oneOf", "not"}, "schema: oneOf and not are unsupported")
            _require(schema.get("minItems", 0) <= 1, "schema: minItems may only be 0 or 1")


def _subschemas(schema: Json) -> Iterator[Json]:
    yield schema
    inner = [schema.get(key) for key in ("items", "not", "additionalProperties")]
    inner += [one for key in ("properties", "$defs") for one in schema.get(key, {}).values()]
    inner += [one for key in ("anyOf", "allOf", "oneOf") for one in schema.get(key, [])]
    for one in inner:
        if isinstance(one, dict):
            yield from _subschemas(one)


def _check_messages(body: Json) -> None:
    messages = body["messages"]
    _require(messages, "messages: at least one is required")
    _require(messages[0]["role"] == "user", "messages: the first must be the user's")
    for block in blocks_of(body, "system"):
        _check_block(block, {"text"})
    awaited: list[str] = []
    for index, message in enumerate(messages):
        _check_fields(message, {"role", "content"}, set())
        blocks = blocks_of(message)
        _require(blocks, f"messages.{index}: content must be non-empty")
        for block in blocks:
            _check_block(block, _BLOCKS_OF_ROLE[message["role"]])
            if block["type"] == "thinking":
                unchanged = block["signature"] == signature(body, index)
                _require(unchanged, f"messages.{index}: the thinking block's prefix has changed")
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        matched = sorted(answered) == sorted(awaited)
        _require(matched, f"messages.{index}: tool_result and tool_use ids do not match")
        leading = all(block["type"] == "tool_result" for block in blocks[: len(answered)])
        _require(leading, f"messages.{index}: tool_result blocks must come first")
        awaited = [block["id"] for block in blocks if block["type"] == "tool_use"]
    _require(not awaited, "messages: tool_use ids were found without tool_result blocks")
    resumed = blocks_of(messages[-1])[0]["type"] == "thinking"  # a paused turn, sent back
    _require(messages[-1]["role"] == "user" or resumed, "messages: prefill is not supported")


def _check_block(block: Json, allowed: set[str]) -> None:
    kind = block["type"]
    _require(kind in allowed, f"A {kind} block is not allowed here")
    required, optional = _BLOCK_FIELDS[kind]
    _check_fields(block, required | {"type"}, optional)
    if kind == "text":
        _require(block["text"].strip(), "text content blocks must be non-empty")
        block["text"].encode()  # half a surrogate pair is not JSON to the API
    elif kind == "image":
        _check_image(block["source"])
    elif kind == "tool_use":
        _require(isinstance(block["input"], dict), "tool_use.input: must be an object")
    elif kind == "tool_result":
        _require(not {"status", "is_error"} <= block.keys(), "status cannot go with is_error")
        for inner in blocks_of(block):
            _check_block(inner, {"text", "image"})


def _check_image(source: Json) -> None:
    _check_fields(source, {"type", "media_type", "data"}, set())
    try:
        image = base64.b64decode(source["data"], validate=True)
    except binascii.Error as error:
        raise Rejected("image: invalid base64 data") from error
    _require(len(image) <= MAX_IMAGE_BYTES, "image: exceeds 5 MB")
    _require(image.startswith(_IMAGE_MAGIC[source["media_type"]]), "image: wrong media type")
