"""What is written to the model: prompts, tool definitions, the hiker's texts and tool results."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from anthropic.types import ImageBlockParam, MessageParam, ToolParam, ToolResultBlockParam

from trailtext.brains.occasion import Occasion
from trailtext.state.conversations import Conversation
from trailtext.text.reading import Reading
from trailtext.tools.call import Hiker, Picture, Step
from trailtext.tools.contract import Tool

# Limits are enforced when a call is made, and a refusal explains them. Here they only cost tokens.
_UNSAID = {
    *("title", "minLength", "maxLength"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
}
_FAILURES = {"invalid", "unavailable"}


@cache
def prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.txt").read_text(encoding="utf-8")


def tool_definitions(tools: Iterable[Tool[Any, Any]]) -> list[ToolParam]:
    return [_definition(tool) for tool in tools]


def opening(
    reading: Reading, conversation: Conversation, hiker: Hiker, occasion: Occasion
) -> list[MessageParam]:
    """Earlier texts as plain text, since a thinking block cannot outlive its own request."""
    messages: list[MessageParam] = []
    for exchange in conversation.history:
        if exchange.answered.strip():
            messages.append({"role": "user", "content": _text(exchange.asked, exchange.at)})
            messages.append({"role": "assistant", "content": _encodable(exchange.answered)})
    parts = [f"<situation>\n{_situation(reading, hiker, occasion)}\n</situation>"]
    if occasion.variables:
        parts.append(f"<variables>\n{_as_data(occasion.variables)}\n</variables>")
    parts.append(_text(reading.text, occasion.now))
    return [*messages, {"role": "user", "content": "\n".join(parts)}]


def tool_result(
    call_id: str, step: Step, read_picture: Callable[[Picture], bytes]
) -> ToolResultBlockParam:
    outcome = step.outcome
    text = _compact(outcome.result)
    block: ToolResultBlockParam = {"type": "tool_result", "tool_use_id": call_id, "content": text}
    if outcome.status in _FAILURES:
        block["is_error"] = True
    if outcome.shown and (picture := read_picture(outcome.shown)):
        block["content"] = [{"type": "text", "text": text}, _image(picture)]
    return block


def correction(faults: Sequence[str], unseen: Sequence[dict[str, Any]]) -> MessageParam:
    """`unseen` holds the results that the draft was held to without the model asking for them."""
    note = Template(prompt("retry")).substitute(
        faults="\n".join(f"- {_as_data(fault)}" for fault in faults),
        facts="".join(f"Data from hazards_near: {_as_data(_compact(one))}\n" for one in unseen),
    )
    return {"role": "user", "content": note}


@cache
def _definition(tool: Tool[Any, Any]) -> ToolParam:
    schema = _trimmed(tool.arguments.model_json_schema())
    schema.pop("description", None)  # the class's docstring, which is for programmers
    return {"name": tool.name, "description": tool.description, "input_schema": schema}


def _trimmed(schema: dict[str, Any]) -> dict[str, Any]:
    """An optional argument is simply not required: it needs no null."""
    kept = {key: value for key, value in schema.items() if key not in _UNSAID}
    if kept.get("default") in (None, []):
        kept.pop("default", None)
    if "anyOf" in kept:
        options = [_trimmed(one) for one in kept.pop("anyOf") if one.get("type") != "null"]
        kept = (options[0] if len(options) == 1 else {"anyOf": options}) | kept
    for key in kept.keys() & {"properties", "$defs"}:
        kept[key] = {name: _trimmed(inner) for name, inner in kept[key].items()}
    if "items" in kept:
        kept["items"] = _trimmed(kept["items"])
    return kept


def _situation(reading: Reading, hiker: Hiker, occasion: Occasion) -> str:
    lines = [
        f"Now: {occasion.now:%A} {_moment(occasion.now)}",
        f"Position: {_position(hiker, occasion.now)}",
        f"Direction: {hiker.direction or 'unknown'}",
        f"Units: {hiker.units}",
        f"Pictures arrive: {'yes' if occasion.pictures_arrive else 'no'}",
    ]
    if reading.link and not reading.position:
        lines.append(f"Their device sent this link as its location: {_as_data(reading.link)}")
    return "\n".join(lines)


def _position(hiker: Hiker, now: datetime) -> str:
    if hiker.position is None:
        return "unknown"
    where = f"{hiker.position.latitude:.4f}, {hiker.position.longitude:.4f}"
    if hiker.positioned_at is None:
        return f"{where} (age unknown)"
    minutes = max(0, round((now - hiker.positioned_at).total_seconds() / 60))
    return f"{where} ({f'{minutes} min' if minutes < 120 else f'{minutes // 60} h'} old)"


def _text(words: str, sent: datetime) -> str:
    return f'<text sent="{_moment(sent)}">{_as_data(words)}</text>'


def _moment(moment: datetime) -> str:
    return moment.isoformat(timespec="minutes")


def _as_data(text: str) -> str:
    """No tag can be opened or closed from inside. A link's "&" has to stay as it is."""
    return _encodable(text).replace("<", "&lt;")


def _encodable(text: str) -> str:
    """A carrier can cut an emoji in half, and the API refuses the half."""
    return text.encode(errors="replace").decode()


def _compact(value: Any) -> str:
    return _encodable(json.dumps(value, separators=(",", ":"), ensure_ascii=False))


def _image(picture: bytes) -> ImageBlockParam:
    data = b64encode(picture).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": data}}
