"""What is written to the model: prompts, tool definitions, the hiker's texts and tool results."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

from anthropic.types import ImageBlockParam, MessageParam, ToolParam, ToolResultBlockParam

from trailtext.brains.heard import Heard
from trailtext.domain.place import Place, Spot
from trailtext.geo.time_zones import time_zone_at
from trailtext.tools.call import Hiker, Outcome, Picture, Step
from trailtext.tools.contract import LOCATION_FORMS, TRAIL_NAME_FORMS, Tool
from trailtext.wording.ages import age_in_words

# Limits are enforced when a call is made, and a refusal explains them. Here they only cost tokens.
_UNSAID = {
    *("title", "$ref", "additionalProperties", "minLength", "maxLength"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
}
_IN_THE_PROMPT = ("", LOCATION_FORMS, TRAIL_NAME_FORMS)
_FAILURES = {"invalid", "unavailable"}


@cache
def prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.txt").read_text(encoding="utf-8")


def tool_definitions(tools: Iterable[Tool[Any, Any]]) -> list[ToolParam]:
    return [_definition(tool) for tool in tools]


def opening(heard: Heard, located: Sequence[Step], has_position: bool) -> list[MessageParam]:
    """`located` starts with the hiker's own position, if they have one."""
    places = [step.place for step in located if step.place]
    zone = time_zone_at(places[0].bounds.center) if places else None
    earlier = [
        f"{_text(one.asked, one.at, zone)}\n<sent>{as_data(one.answered)}</sent>"
        for one in heard.earlier.history
        if one.answered.strip()
    ]
    parts = {
        "earlier": "\n".join(earlier),
        "situation": "\n".join(_situation(heard, located[0] if has_position else None, zone)),
        "variables": as_data(heard.situation.variables),
    }
    tagged = [f"<{tag}>\n{words}\n</{tag}>" for tag, words in parts.items() if words]
    text = _text(heard.reading.text, heard.situation.now, zone)
    return [{"role": "user", "content": "\n".join([*tagged, text])}]


def tool_result(
    call_id: str,
    outcome: Outcome,
    facts: Mapping[str, str],
    read_picture: Callable[[Picture], bytes],
) -> ToolResultBlockParam:
    text = _compact(outcome.result | ({"facts": facts} if facts else {}))
    block: ToolResultBlockParam = {"type": "tool_result", "tool_use_id": call_id, "content": text}
    if outcome.status in _FAILURES:
        block["is_error"] = True
    if outcome.shown and (picture := read_picture(outcome.shown)):
        block["content"] = [{"type": "text", "text": text}, _image(picture)]
    return block


@cache
def _definition(tool: Tool[Any, Any]) -> ToolParam:
    whole = tool.arguments.model_json_schema()
    # A class's docstring is for programmers.
    types = {name: one | {"description": ""} for name, one in whole.pop("$defs", {}).items()}
    schema = _trimmed(whole | {"description": ""}, types)
    return {"name": tool.name, "description": tool.description, "input_schema": schema}


def _trimmed(schema: dict[str, Any], types: dict[str, Any]) -> dict[str, Any]:
    """An optional argument is simply not required: it needs no null."""
    schema = types.get(schema.get("$ref", "").rpartition("/")[2], {}) | schema
    kept = {key: value for key, value in schema.items() if key not in _UNSAID}
    if kept.get("default") in (None, [], False) or isinstance(kept["default"], dict):
        kept.pop("default", None)
    if kept.get("description") in _IN_THE_PROMPT:
        del kept["description"]
    if "enum" in kept:
        del kept["type"]
    if "anyOf" in kept:
        options = [_trimmed(one, types) for one in kept.pop("anyOf") if one.get("type") != "null"]
        kept = (options[0] if len(options) == 1 else {"anyOf": options}) | kept
    if "properties" in kept:
        kept["properties"] = {
            name: _trimmed(one, types) for name, one in kept["properties"].items()
        }
    if "items" in kept:
        kept["items"] = _trimmed(kept["items"], types)
    return kept


def _situation(heard: Heard, here: Step | None, zone: ZoneInfo | None) -> Iterator[str]:
    hiker, reading, now = heard.update.current, heard.reading, heard.situation.now
    yield f"Now: {_moment(now, zone)}" + ("" if zone else " (their time zone is unknown)")
    is_typed = hiker.position and heard.request.own_place and not heard.is_located
    source = ", read from this text" if is_typed else ""
    yield f"Position: {_position(hiker, here.place if here else None, now)}{source}"
    if hiker.trail:
        yield f"Their trail: {as_data(hiker.trail)}"
    yield f"Direction: {hiker.direction or 'unknown'}"
    yield f"Units: {hiker.units}"
    yield f"Pictures arrive: {'yes' if heard.situation.pictures_arrive else 'no'}"
    if reading.link and not hiker.position:
        yield f"Their device sent this link as its location: {as_data(reading.link)}"
    if (question := heard.earlier.question) and question.choices:
        yield f"Locations that our last question offered: {as_data('; '.join(question.choices))}"


def _position(hiker: Hiker, place: Place | None, now: datetime) -> str:
    if hiker.position is None:
        return "unknown"
    mile = (
        f", {place.trail} mile {place.mile:.1f}" if isinstance(place, Spot) and place.trail else ""
    )
    age = f"{age_in_words(now - hiker.positioned_at)} old" if hiker.positioned_at else "age unknown"
    return f"{hiker.position}{mile} ({age})"


def _text(words: str, sent: datetime, zone: ZoneInfo | None) -> str:
    return f'<text sent="{_moment(sent, zone)}">{as_data(words)}</text>'


def _moment(moment: datetime, zone: ZoneInfo | None) -> str:
    return f"{moment.astimezone(zone or UTC):%A %Y-%m-%d %H:%M %Z}"


def as_data(text: str) -> str:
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
