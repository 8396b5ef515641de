"""One text in, one answer out: by Claude if it can, and otherwise by the rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from trailtext.brains import memory
from trailtext.brains.hiker import learn
from trailtext.brains.occasion import Occasion
from trailtext.brains.rules.brain import RuleBrain, RuleReply
from trailtext.brains.rules.follow_ups import resume
from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.understanding import understand
from trailtext.brains.terms import with_terms
from trailtext.state.conversations import Conversation
from trailtext.text.reading import Reading
from trailtext.tools.call import Picture, Step
from trailtext.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from trailtext.brains.claude.brain import Claude


@dataclass(frozen=True)
class Answer:
    text: str  # sentences, without the label
    picture: Picture | None
    brain: Literal["claude", "rules"]
    conversation: Conversation
    tokens: int = 0
    model_failed: bool = False
    model_reason: str = ""  # why the model's answer was not used, in words fit for a log
    more: str = ""  # what did not fit, for a hiker who texts MORE


def answer(
    reading: Reading,
    conversation: Conversation,
    toolbox: Toolbox,
    claude: Claude | None,
    occasion: Occasion,
) -> Answer:
    now, earlier = occasion.now, conversation.hiker
    near = reading.position or earlier.position
    located = bool(reading.position or reading.link)
    request = resume(understand(reading.text, near), conversation.question, near, now, located)

    toolbox.context = toolbox.context.model_copy(
        update={"hiker": earlier.model_copy(update={"position": near})}
    )
    news = learn(earlier, reading, request, Lookups(toolbox), now)
    toolbox.context = toolbox.context.model_copy(update={"hiker": news.for_this_turn})
    present = conversation.model_copy(update={"hiker": news.for_this_turn})
    conversation = conversation.model_copy(update={"hiker": news.hiker})

    draft = claude.draft(reading, present, toolbox, occasion) if claude else None
    if draft and draft.text is not None:
        steps = [one for step in toolbox.steps for one in (*step.outcome.inner_steps, step)]
        reply = RuleReply(with_terms(draft.text, toolbox.steps), topic=memory.topic_of(steps, now))
        conversation = _remember(conversation, reading, reply, steps, occasion)
        return Answer(reply.text, draft.picture, "claude", conversation, draft.tokens)

    if draft:
        _start_afresh(toolbox)
    first_step = len(toolbox.steps)
    link_unread = news.is_unplaced and reading.link is not None
    reply = RuleBrain(present, toolbox, occasion, located, link_unread).reply(request)
    reply = replace(reply, text=with_terms(reply.text, toolbox.steps))  # Claude may have set one
    steps = toolbox.steps[first_step:]
    return Answer(
        text=reply.text,
        picture=next((step.outcome.picture for step in steps if step.outcome.picture), None),
        brain="rules",
        conversation=_remember(conversation, reading, reply, steps, occasion),
        tokens=draft.tokens if draft else 0,
        model_failed=bool(draft and draft.failed),
        model_reason=draft.reason if draft else "",
        more=reply.more,
    )


def _start_afresh(toolbox: Toolbox) -> None:
    """A queue belongs to an attempt, so what Claude queued is left behind with the old one."""
    attempt_id = f"{toolbox.context.attempt_id[:58]}-rules"
    toolbox.context = toolbox.context.model_copy(update={"attempt_id": attempt_id})


def _remember(
    conversation: Conversation,
    reading: Reading,
    reply: RuleReply,
    steps: Sequence[Step],
    occasion: Occasion,
) -> Conversation:
    before, last_map = conversation.topic, conversation.last_map
    if last_map and before and reply.topic and reply.topic.places != before.places:
        last_map = last_map.model_copy(update={"is_the_topic": False})
    return conversation.after(reading.text, reply.text, occasion.now).model_copy(
        update={
            "topic": memory.with_fires(reply.topic, before, steps, reply.text)
            if reply.topic
            else before,
            "question": reply.question,
            "last_map": memory.last_map_of(steps, last_map, occasion.now),
        }
    )
