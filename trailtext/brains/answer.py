"""One text in, one answer out. Claude decides if it can, and otherwise the rules do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from trailtext.brains import memory
from trailtext.brains.decision import Decision
from trailtext.brains.heard import Heard
from trailtext.brains.rules.brain import RuleBrain
from trailtext.brains.searching import OwnSearches
from trailtext.brains.situation import Situation
from trailtext.domain.map_changes import MapChanges
from trailtext.domain.phrase import Language
from trailtext.state.conversations import Conversation
from trailtext.text.reading import Reading
from trailtext.tools.call import Picture, Step
from trailtext.tools.check_ins import CheckInResult, check_in_that_stands
from trailtext.tools.maps import MapLink, MapRequest
from trailtext.tools.reply import Plan, Remark, Sharing
from trailtext.tools.searches import with_inner
from trailtext.tools.toolbox import Toolbox
from trailtext.tools.watches import SET_WATCH
from trailtext.wording.composing import compose
from trailtext.wording.fact import Fact

if TYPE_CHECKING:
    from trailtext.brains.claude.brain import Claude, ClaudeTurn


@dataclass(frozen=True)
class Answer:
    text: str  # sentences, without the label
    conversation: Conversation
    language: Language
    brain: Literal["claude", "rules"]
    more: str = ""  # what did not fit, for a hiker who texts MORE
    sentences: Sequence[str] = ()  # all of both, for the map's page
    told: Sequence[Fact] = ()  # in `text`
    left: Sequence[Fact] = ()  # in `more`
    picture: Picture | None = None
    changes: MapChanges | None = None  # if the picture starts from a map of an earlier turn
    goes_on: bool = False  # from the last answer, whose rest MORE still gives
    is_emergency: bool = False  # Claude heard one
    is_small_talk: bool = False  # so nothing is lost if it is not sent
    is_unplaced: bool = False  # they have left their last position for one that cannot be read
    check_in: CheckInResult | None = None  # what `text` says of one
    steps: Sequence[Step] = ()  # the brain's calls
    own_steps: Sequence[Step] = field(default=())  # and the service's
    model_fault: str = ""  # why the model could not be used, in words fit for a log
    sharing: Sharing | None = None  # a wish that is the service's to grant
    has_content: bool = True  # or else it only acknowledges the text, declines or is puzzled
    is_puzzled: bool = False  # and says nothing else


def answer(
    reading: Reading,
    conversation: Conversation,
    toolbox: Toolbox,
    claude: Claude | None,
    situation: Situation,
) -> Answer:
    heard = Heard.of(reading, conversation, toolbox, situation)
    turn = claude.begin(heard) if claude else None
    decision = turn.decide() if turn else None
    by_claude, first_step = decision is not None, 0
    if decision is None:
        first_step = len(toolbox.steps)
        decision = _by_the_rules(heard, turn)
        if turn and turn.may_answer_generally and not decision.is_understood:
            decision, by_claude = turn.as_a_general_question(), True

    plan, voice = decision.plan, heard.voice(decision.plan.language)
    own = replace(toolbox, steps=list(toolbox.steps))
    places = (turn.named, turn.implied) if turn and by_claude else ()
    searches = OwnSearches(own, voice, heard.words, heard.radius_miles, heard.mentioned, *places)
    findings = searches.findings(decision, toolbox.steps)
    general = turn.general_answer(plan) if turn and by_claude else None
    findings = replace(findings, sure_days=heard.request.days if by_claude else plan.days)
    must_retell = turn and by_claude and turn.must_retell(findings.plan)
    reply = compose(
        findings,
        known=[] if must_retell else conversation.known(situation.now),
        notes=[*decision.notes, *heard.weighed.notes, *searches.unplaced(heard.request.asides)],
        own_answers=decision.own_answers,
        general=general.answer if general else None,
        pictures_arrive=situation.pictures_arrive,
        texts=situation.texts,
    )
    pictures = [step.outcome.picture for step in toolbox.steps[first_step:] if step.outcome.picture]
    check_in = (step := check_in_that_stands(decision.steps)) and step.result
    warns = any(fact.tells for fact in reply.told)  # which now counts as told, so must be sent
    return Answer(
        text=reply.text,
        conversation=memory.after(
            heard, decision, findings, reply, general, toolbox.steps[first_step:]
        ),
        language=voice.language,
        brain="claude" if by_claude else "rules",
        more=reply.more,
        sentences=reply.sentences,
        told=reply.told,
        left=reply.left,
        picture=pictures[-1] if pictures else None,
        changes=_changes(toolbox.steps[first_step:]),
        goes_on=_is_about_the_last_map(heard, decision),
        is_emergency=bool(turn and turn.plan and turn.plan.emergency),
        is_unplaced=heard.update.is_unplaced,
        is_small_talk=plan.remarks == [Remark.WELCOME] and len(reply.told) == 1 and not warns,
        check_in=check_in if isinstance(check_in, CheckInResult) else None,
        steps=toolbox.steps,
        own_steps=[*(turn.located if turn else ()), *own.steps[len(toolbox.steps) :]],
        model_fault=turn.fault if turn else "",
        sharing=_sharing(plan, decision.steps),
        has_content=bool(decision.steps or plan.asked or plan.general or plan.emergency or warns),
        is_puzzled=not (warns or (general if plan.general else decision.is_understood)),
    )


def _changes(steps: Sequence[Step]) -> MapChanges | None:
    """A map that the same turn drew on the way was never sent, and has no answer to keep."""
    links = [one.result for one in with_inner(steps) if isinstance(one.result, MapLink)]
    changes = links[-1].changes if links else None
    for link in reversed(links):
        if changes and changes.from_map == link.map_id:
            changes = link.changes
    return changes


def _is_about_the_last_map(heard: Heard, decision: Decision) -> bool:
    """Whether or not it could be redrawn. "5mi NE of you" does not outlast a new position."""
    is_tried = any(
        (isinstance(step.given, MapRequest) and step.given.from_map)
        or (isinstance(step.result, MapLink) and step.result.changes)
        for step in with_inner(decision.steps)
    )
    is_unclear = heard.request.map.is_change and not (decision.steps or decision.plan.asked)
    has_moved = heard.update.current.position != heard.earlier.hiker.position
    return (is_tried or is_unclear) and not has_moved


def _sharing(plan: Plan, steps: Sequence[Step]) -> Sharing | None:
    """We need not ask a follower where their hiker is. An emergency keeps its own reply."""
    is_of_another = {Remark.ASK_WHERE_THEY_ARE, Remark.OVERDUE_HIKER} & {*plan.remarks}
    return None if plan.emergency else "ask" if is_of_another and not steps else plan.sharing


def _by_the_rules(heard: Heard, turn: ClaudeTurn | None) -> Decision:
    """What Claude queued is left behind with its attempt. A watch that it set is still told of."""
    toolbox = heard.toolbox
    watches = [
        step
        for step in toolbox.steps
        if step.name == SET_WATCH.name and step.outcome.status == "ok"
    ]
    if turn:
        attempt_id = f"{toolbox.context.attempt_id[:58]}-rules"
        toolbox.context = toolbox.context.model_copy(update={"attempt_id": attempt_id})
    decision = RuleBrain(heard).decide()
    return replace(
        decision, steps=[*watches, *(one for one in decision.steps if one not in watches)]
    )
