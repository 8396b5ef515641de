"""The loop: Claude calls tools until it has a reply that passes the fact check."""

from dataclasses import dataclass, field, replace

from anthropic.types import Message, MessageParam

from trailtext.brains.claude.messages import (
    correction,
    opening,
    prompt,
    tool_definitions,
    tool_result,
)
from trailtext.brains.claude.model import Model, tokens_of
from trailtext.brains.fact_check.check import check_draft
from trailtext.brains.fact_check.evidence import gather_evidence
from trailtext.brains.fact_check.layers import abridged, look_behind_layers, unseen_heat
from trailtext.brains.occasion import Occasion
from trailtext.brains.terms import crowded_terms
from trailtext.errors import Unavailable
from trailtext.state.conversations import Conversation
from trailtext.text.reading import Reading
from trailtext.tools.call import Call, Picture
from trailtext.tools.toolbox import Toolbox
from trailtext.wording.voice import Voice

LEFT_FOR_THE_RULES_S = 25


@dataclass(frozen=True)
class ClaudeDraft:
    text: str | None  # None when the rule brain has to answer
    picture: Picture | None
    tokens: int
    failed: bool  # the model was down, slow, refusing or cut short, rather than wrong
    reason: str = ""  # why there is no text, in words fit for a log


@dataclass(frozen=True)
class Claude:
    model: Model

    def draft(
        self, reading: Reading, conversation: Conversation, toolbox: Toolbox, occasion: Occasion
    ) -> ClaudeDraft:
        hurried = replace(toolbox, deadline=toolbox.deadline.leaving(LEFT_FOR_THE_RULES_S))
        messages = opening(reading, conversation, toolbox.context.hiker, occasion)
        turn = _Turn(self.model, reading.text, conversation, hurried, occasion, messages)
        try:
            text = turn.run()
        except Unavailable as error:
            return ClaudeDraft(None, None, turn.tokens, failed=True, reason=error.reason)
        if text is None:
            return ClaudeDraft(None, None, turn.tokens, failed=False, reason="fact check")
        pictures = [step.outcome.picture for step in toolbox.steps if step.outcome.picture]
        return ClaudeDraft(text, pictures[-1] if pictures else None, turn.tokens, failed=False)


@dataclass
class _Turn:
    """Messages are only ever appended: the API refuses a thinking block whose past has changed."""

    model: Model
    asked: str
    conversation: Conversation
    toolbox: Toolbox
    occasion: Occasion
    messages: list[MessageParam]
    tokens: int = field(default=0, init=False)

    def run(self) -> str | None:
        """The checked reply, or None if two drafts were wrong."""
        tools = tool_definitions(self.toolbox.tools.values())
        corrected = False
        for calls_left in reversed(range(self.model.settings.model_max_calls)):
            response = self.model.respond(
                prompt("system"), tools, self.messages, self.toolbox.deadline
            )
            self.tokens += tokens_of(response)
            match response.stop_reason:
                case "tool_use":
                    if calls_left:
                        self.messages += [response.to_param(), self._run_tools(response)]
                case "pause_turn":
                    self.messages.append(response.to_param())
                case "schema_enforcement_failed":
                    pass  # discarded with its tool calls, and asked for again
                case "end_turn" | "stop_sequence":
                    text, objection = self._checked(_text_of(response))
                    if objection is None:
                        return text
                    if corrected:
                        return None
                    corrected = True
                    self.messages += [response.to_param(), objection]
                case _:  # refused, or cut short: half a reply may lack the half that matters
                    raise Unavailable("Claude", str(response.stop_reason))
        raise Unavailable("Claude", "too many steps")

    def _run_tools(self, response: Message) -> MessageParam:
        uses = [block for block in response.content if block.type == "tool_use"]
        if not uses:
            raise Unavailable("Claude", "no tool call")
        steps = self.toolbox.run([Call(name=use.name, arguments=use.input) for use in uses])
        results = [
            tool_result(use.id, step, self.occasion.read_picture)
            for use, step in zip(uses, steps, strict=True)
        ]
        return {"role": "user", "content": results}

    def _checked(self, text: str) -> tuple[str, MessageParam | None]:
        """The text to send, and the objection to it if there is one."""
        unseen = look_behind_layers(self.toolbox)
        conversation = self.conversation.model_copy(update={"hiker": self.toolbox.context.hiker})
        evidence = gather_evidence(
            self.toolbox.steps, conversation, self.asked, self.occasion.now, unseen
        )
        faults = check_draft(text, evidence, self.occasion.label)
        faults += crowded_terms(text, self.toolbox.steps, self.occasion)
        if not faults:
            return text, None
        voice = Voice(self.occasion.now, metric=conversation.hiker.units == "metric")
        heat = unseen_heat(unseen, voice)
        if heat and not check_draft(f"{heat} {text}", evidence, self.occasion.label):
            return f"{heat} {text}", None
        return text, correction(faults, [abridged(step) for step in unseen])


def _text_of(response: Message) -> str:
    text = "".join(block.text for block in response.content if block.type == "text").strip()
    if not text:
        raise Unavailable("Claude", "empty reply")
    return text
