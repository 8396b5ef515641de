"""One call to the Messages API, tried again only while there is time."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread
from typing import Any, Literal

from anthropic import (
    Anthropic,
    AnthropicBedrock,
    APIConnectionError,
    APIError,
    APIStatusError,
    omit,
)
from anthropic.types import Message, MessageParam, ToolParam
from pydantic import Field

from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.retries import retry
from trailtext.settings import Settings
from trailtext.state.tokens import tokens_of

PAUSES_S = (0.3, 1.0)  # before the second try, and the third
SHORTEST_TRY_S = 0.5
_FAILURES = (APIError, TimeoutError, ValueError)
_PASSING_STATUSES = {408, 409, 429}
_NEEDED: dict[str, dict[str, type]] = {
    "text": {"text": str},
    "tool_use": {"id": str, "name": str, "input": object},
}


class ModelSettings(Settings):
    model: str = "claude-sonnet-5-6"
    model_effort: Literal["low", "medium", "high", "xhigh", "max"] = "low"
    model_max_tokens: int = Field(4096, ge=256, le=16_000)  # thinking counts against it
    model_max_calls: int = Field(8, ge=1)  # for one text
    model_timeout_s: float = Field(30, gt=0)  # for one call, with its retries


@dataclass(frozen=True)
class Model:
    # With no retries of its own: it would obey any Retry-After, however long.
    client: Anthropic | AnthropicBedrock
    settings: ModelSettings
    spend: Callable[[int], None] = lambda tokens: None  # told of each response's

    def respond(
        self,
        system: str,
        tools: Sequence[ToolParam],
        messages: Sequence[MessageParam],
        deadline: Deadline,
    ) -> Message:
        """Raises `Unavailable`, whatever went wrong, and no later than the deadline."""
        deadline = deadline.within(self.settings.model_timeout_s)
        if deadline.remaining_s < SHORTEST_TRY_S:
            raise Unavailable("Claude", "timed out")

        is_bedrock = isinstance(self.client, AnthropicBedrock)

        def create() -> Message:
            return self.client.messages.create(
                model=self.settings.model,
                max_tokens=self.settings.model_max_tokens,
                output_config={"effort": self.settings.model_effort},
                # One breakpoint for what every hiker shares, and one that follows the turn.
                system=[{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
                cache_control=omit if is_bedrock else {"type": "ephemeral"},
                tools=tools or omit,
                messages=_with_breakpoint(messages) if is_bedrock else messages,
                timeout=deadline.remaining_s,
            )

        try:
            response = retry(
                lambda: _well_formed(_by(deadline, create)),
                _FAILURES,
                PAUSES_S,
                deadline=deadline.leaving(SHORTEST_TRY_S),
                pause_after=_pause_after,
            )
        except _FAILURES as error:
            raise Unavailable("Claude", type(error).__name__) from error
        self.spend(tokens_of(response.usage))
        return response


def _with_breakpoint(messages: Sequence[MessageParam]) -> Sequence[MessageParam]:
    """On the last block, since Bedrock refuses one at the top of a request."""
    *earlier, last = messages
    if last["role"] != "user":  # a paused turn, whose thinking may not be marked
        return messages
    content = last["content"]
    blocks: list[Any] = (
        [{"type": "text", "text": content}] if isinstance(content, str) else [*content]
    )
    blocks[-1] = blocks[-1] | {"cache_control": {"type": "ephemeral"}}
    return [*earlier, {"role": "user", "content": blocks}]


def _by(deadline: Deadline, create: Callable[[], Message]) -> Message:
    """The client's timeout is for each read, so a response that trickles in would outlast it."""
    future: Future[Message] = Future()

    def run() -> None:
        try:
            future.set_result(create())
        except Exception as error:  # noqa: BLE001 - raised again by result()
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future.result(deadline.remaining_s)


def _well_formed(response: Message) -> Message:
    """The SDK hands over whatever came with a 200, such as a proxy's error page."""
    try:
        tokens_of(response.usage)
        whole = response.role == "assistant" and all(
            isinstance(getattr(block, field), kind)
            for block in response.content
            for field, kind in _NEEDED.get(block.type, {}).items()
        )
    except (AttributeError, TypeError):
        whole = False
    if not whole:
        raise ValueError("The response is not a message")
    return response


def _pause_after(error: Exception, usual_s: float) -> float | None:
    """None if another try would fail in the same way."""
    if isinstance(error, APIConnectionError | ValueError):
        return usual_s
    if not isinstance(error, APIStatusError):
        return None
    if error.status_code < 500 and error.status_code not in _PASSING_STATUSES:
        return None
    try:
        return max(usual_s, float(error.response.headers.get("retry-after", 0)))
    except ValueError:  # a date
        return usual_s
