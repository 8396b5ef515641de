"""The loop: Claude calls tools, and ends its turn with a plan. Its own words are never sent."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from anthropic.types import Message, MessageParam, ToolResultBlockParam, ToolUseBlock

from trailtext.brains.answering import findings_of
from trailtext.brains.claude import general
from trailtext.brains.claude.messages import opening, prompt, tool_definitions, tool_result
from trailtext.brains.claude.model import Model
from trailtext.brains.claude.places import PlacesCalled
from trailtext.brains.decision import Decision
from trailtext.brains.heard import Heard
from trailtext.brains.rules.follow_ups import complete
from trailtext.brains.rules.meaning import asks_of_growth, vital_remarks
from trailtext.brains.rules.mentions import trail_in
from trailtext.brains.rules.request import Kind, Note, Request
from trailtext.brains.rules.understanding import understand
from trailtext.domain.place import Stretch
from trailtext.domain.thresholds import DEFAULT_RADIUS_MILES
from trailtext.errors import Unavailable
from trailtext.state.conversations import GeneralExchange
from trailtext.text.names import bare_fire_name, quoted
from trailtext.tools.call import Call, Outcome, Step, call_of
from trailtext.tools.check_ins import CheckInWish, check_in_that_stands
from trailtext.tools.code import ASK_MODEL, RUN_CODE, Ran
from trailtext.tools.contract import Failure
from trailtext.tools.places import LOCATE
from trailtext.tools.reply import ABOUT_HAZARDS, REPLY, AboutTheHiker, Asked, Plan, Remark
from trailtext.tools.searches import with_inner
from trailtext.tools.toolbox import Toolbox
from trailtext.tools.watches import TOOLS as WATCH_TOOLS
from trailtext.wording.findings import ANSWERS, Findings, questions_of
from trailtext.wording.limits import ERRANDS

LEFT_FOR_THE_RULES_S = 25
LONGEST_STRETCH_MILES = 200  # "how long is the PCT?" is not about every fire along it
MAX_FACTS_SHOWN = 30  # of one call
_EVERYTHING = Plan(asked=[Asked.FIRES, Asked.WEATHER, Asked.AIR, Asked.AVALANCHE, Asked.NEAREST])


@dataclass(frozen=True)
class Claude:
    model: Model

    def begin(self, heard: Heard) -> "ClaudeTurn":
        return ClaudeTurn(self.model, heard)


@dataclass
class ClaudeTurn:
    model: Model
    heard: Heard
    plan: Plan | None = None
    fault: str = ""  # why the model could not be used, in words fit for a log
    _steps: list[Step] = field(default_factory=list)  # those that stand

    def decide(self) -> Decision | None:
        """None leaves the text to the rule brain."""
        try:
            self._converse()
        except Unavailable as error:
            self.fault = error.reason
            if self.plan is None:
                return None
        plan = self.plan or Plan(days=list(self.heard.request.days))
        fire = plan.fire and quoted(bare_fire_name(plan.fire), self.heard.words)
        has_content = plan.asked or fire or plan.remarks or plan.general or plan.emergency
        if not (self._steps or has_content or plan.sharing):
            return None
        called, request = PlacesCalled(self.heard, self.located, self._steps), self.heard.request
        is_unread = self.heard.weighed.is_unread and not (plan.general or plan.emergency)
        has_ignored = self._has_ignored_a_watch(plan) or self._has_ignored_a_check_in(plan)
        if is_unread or called.has_strayed() or has_ignored:
            called.disown()
            return None
        unplaced = [Remark.ASK_WHERE_THEY_ARE] if plan.sharing == "ask" and not self._steps else []
        completed = {
            "asked": self._with_growth(self._asked(plan)),
            "remarks": [*vital_remarks(request), *plan.remarks, *unplaced],
            "when": plan.when or request.when,
        }
        return Decision(plan.model_copy(update=completed), self._steps, called.unanswered())

    def _has_ignored_a_watch(self, plan: Plan) -> bool:
        """The rules can read a wish to set or end one, and it was neither tried nor declined."""
        is_tried = any(one.tool in WATCH_TOOLS for one in with_inner(self._steps))
        is_declined = {*plan.remarks} & {Remark.NO_SUCH_ALERT, Remark.ASK_WHERE, *ERRANDS}
        return bool(self.heard.request.watch) and not (is_tried or is_declined or plan.emergency)

    def _has_ignored_a_check_in(self, plan: Plan) -> bool:
        """The rules can read a wish about one, and Claude's call was for none or for another."""
        wished, step = self.heard.check_in, check_in_that_stands(self._steps)
        if wished is None or plan.emergency:
            return False
        action = step.given.action if step and isinstance(step.given, CheckInWish) else None
        return action != wished.wish.action

    def _asked(self, plan: Plan) -> list[Asked]:
        """A plan cannot pass over a question about fires or a way out that the rules can read."""
        text = self.heard.reading.text
        request = (
            understand(text.replace(plan.general, " ")) if plan.general else self.heard.request
        )
        if Kind.BAIL in request.kinds and {*plan.asked} & {*ABOUT_HAZARDS, Asked.NEAREST}:
            return list(dict.fromkeys([*plan.asked, Asked.WAY_OUT]))
        answered = {*plan.asked} & ABOUT_HAZARDS
        if Note.CLOSURES not in request.notes:
            answered -= {Asked.CLOSURES}
        is_of_smoke = Note.SMOKE in request.notes and Asked.AIR in plan.asked
        has_rows = any(isinstance(one.result, Ran) and one.result.has_rows for one in self._steps)
        if not _is_of_fires(request) or answered or is_of_smoke or has_rows:
            return plan.asked
        missed = Asked.AHEAD if Kind.AHEAD in request.kinds else Asked.FIRES
        called = (questions_of(one)[0] for one in self._steps if one.name in ANSWERS and one.place)
        others = plan.asked or [one for one in called if one is not Asked.POSITION]
        return list(dict.fromkeys([missed, *others]))

    def _with_growth(self, asked: list[Asked]) -> list[Asked]:
        """It is a question about fires, and is not passed over if the rules can read it."""
        heard = self.heard
        request = complete(heard.request, heard.conversation, heard.situation.now, heard.is_located)
        if Asked.GROWTH not in asked and not (ABOUT_HAZARDS & {*asked} and asks_of_growth(request)):
            return asked
        fires = [] if Asked.AHEAD in asked else [Asked.FIRES]
        return list(dict.fromkeys([*fires, *asked, Asked.GROWTH]))

    @property
    def may_answer_generally(self) -> bool:
        return not self.fault and bool(self.heard.reading.text.strip())

    def as_a_general_question(self) -> Decision:
        return Decision(
            Plan(
                language=self.plan.language if self.plan else None, general=self.heard.reading.text
            )
        )

    def general_answer(self, plan: Plan) -> GeneralExchange | None:
        if not plan.general:
            return None
        try:
            messages = general.messages(plan.general, self.heard.earlier)
            return general.exchange(plan.general, self._respond("general", [], messages))
        except Unavailable as error:
            self.fault = error.reason
            return None

    def must_retell(self, plan: Plan) -> bool:
        """The text speaks of fire and gets some other answer, so what was told is told again."""
        request = self.heard.request
        is_answered = ABOUT_HAZARDS & {*plan.asked} or Note.SMOKE in request.notes
        return _is_of_fires(request) and Note.BURNING in request.notes and not is_answered

    @property
    def named(self) -> list[Step]:
        """The text's places. With none, "near me" names the hiker's own."""
        request = self.heard.request
        if request.places:
            return self._places
        return self.located[: self._has_position] if Note.HERE in request.notes else []

    @property
    def implied(self) -> list[Step]:
        return [] if self.heard.request.places else self._places

    @cached_property
    def located(self) -> list[Step]:
        """Looked up before Claude is asked: the hiker's position first, if it is known."""
        heard, position = self.heard, self.heard.update.current.position
        request = complete(heard.request, heard.conversation, heard.situation.now, heard.is_located)
        places = [
            one
            for one in request.places
            if one.sure and one.form != "fire" and one != request.own_place
        ]
        locations = [*([str(position)] if position else []), *(one.words for one in places)]
        toolbox = replace(self._toolbox, steps=list(heard.toolbox.steps))
        return toolbox.run([call_of(LOCATE, location=one) for one in locations])

    @property
    def _places(self) -> list[Step]:
        return [
            step
            for step in self.located[bool(self._has_position) :]
            if not isinstance(step.place, Stretch)
            or step.place.to_mile - step.place.from_mile <= LONGEST_STRETCH_MILES
        ]

    @cached_property
    def _has_position(self) -> bool:
        return self.heard.update.current.position is not None

    @property
    def _toolbox(self) -> Toolbox:
        toolbox = self.heard.toolbox
        context = toolbox.context.model_copy(update={"hikers_words": self.heard.words})
        return replace(
            toolbox, context=context, deadline=toolbox.deadline.leaving(LEFT_FOR_THE_RULES_S)
        )

    def _converse(self) -> None:
        """Messages are only appended: the API refuses a thinking block whose past has changed."""
        messages = opening(self.heard, self.located, self._has_position)
        tools = tool_definitions([*self.heard.toolbox.tools.values(), REPLY])
        for _ in range(self.model.settings.model_max_calls):
            response = self._respond("system", tools, messages)
            match response.stop_reason:
                case "tool_use":
                    if not (results := self._use_tools(response)):
                        return
                    messages += [response.to_param(), {"role": "user", "content": results}]
                case "pause_turn":
                    messages.append(response.to_param())
                case "schema_enforcement_failed":
                    pass  # discarded with its tool calls, and asked for again
                case "end_turn" | "stop_sequence":
                    return
                case _:  # refused, or cut short: half a plan may lack the half that matters
                    raise Unavailable("Claude", str(response.stop_reason))
        raise Unavailable("Claude", "too many steps")

    def _respond(
        self, system: str, tools: Sequence[Any], messages: Sequence[MessageParam]
    ) -> Message:
        return self.model.respond(prompt(system), tools, messages, self._toolbox.deadline)

    def _use_tools(self, response: Message) -> list[ToolResultBlockParam]:
        """Nothing, if the turn is over."""
        uses = [block for block in response.content if block.type == "tool_use"]
        if not uses:
            raise Unavailable("Claude", "no tool call")
        replies = [use for use in uses if use.name == REPLY.name]
        if replies:
            self._take_plan(replies[-1])
        if self.heard.weighed.is_unread:  # so any place that it calls for is a guess
            return []
        calls = [use for use in uses if use not in replies]
        steps = self._toolbox.run([Call(name=use.name, arguments=use.input) for use in calls])
        corrected = {_family(step) for step in steps}
        self._steps = [
            one
            for one in self._steps
            if not (_needs_another_look(one) and _family(one) in corrected)
        ]
        self._steps += [step for step in steps if step.name in self.heard.toolbox.tools]
        if replies and not any(_needs_another_look(one) or _is_untold(one) for one in steps):
            return []
        read_picture = self.heard.situation.read_picture
        results = [
            tool_result(use.id, step.outcome, self._facts_of(step), read_picture)
            for use, step in zip(calls, steps, strict=True)
        ]
        held = Failure(
            status="invalid",
            message="Not sent yet. Correct the calls, `tell` what code found, or reply alone.",
        )
        return results + [
            tool_result(use.id, Outcome.of(held), {}, read_picture) for use in replies
        ]

    def _take_plan(self, use: ToolUseBlock) -> None:
        """Only the hiker's own words are taken as their position, or as their question."""
        plan, text = (
            Plan.model_validate(use.input if isinstance(use.input, dict) else {}),
            self.heard.reading.text,
        )
        request, said = self.heard.request, plan.hiker
        said = AboutTheHiker(
            position=said.position if quoted(said.position, text) else None,
            not_there=said.not_there,
            trail=trail_in(f"{said.trail} mile 1") if quoted(said.trail, text) else None,
            direction=request.direction or said.direction,
            units=request.units or said.units,
        )
        self.heard.correct(said)
        has_looked = any(
            one.outcome.shown
            or any(each.name == ASK_MODEL.name for each in one.outcome.inner_steps)
            for one in self._steps
        )
        self.plan = plan.model_copy(
            update={
                "hiker": said,
                "general": plan.general if general.is_general(plan.general, text) else None,
                "seen": plan.seen if has_looked else None,
                "emergency": plan.emergency or bool(self.plan and self.plan.emergency),
            }
        )

    def _facts_of(self, step: Step) -> dict[str, str]:
        """In English, whatever the reply's language turns out to be."""
        if step.name not in self.heard.toolbox.tools:
            return {}
        record, radius_miles = (
            self.heard.toolbox.steps,
            self.heard.radius_miles or DEFAULT_RADIUS_MILES,
        )
        each = findings_of([step], record, radius_miles)
        findings = Findings(each, _EVERYTHING, self._toolbox.context.hiker, self.heard.voice("en"))
        shown = [one for one in each if one.answers or one.step is step]
        facts = [fact for one in shown for fact in findings.facts_of(one) if fact.id]
        return {fact.id: fact.text for fact in facts[:MAX_FACTS_SHOWN]}


def _is_of_fires(request: Request) -> bool:
    is_another_wish = request.map.is_change or request.watch
    return bool(request.kinds & {Kind.FIRES, Kind.AHEAD}) and not is_another_wish


def _needs_another_look(step: Step) -> bool:
    failure = step.result
    return isinstance(failure, Failure) and (
        failure.status == "invalid" or failure.is_about_the_place
    )


def _is_untold(step: Step) -> bool:
    """Code gave a value that the service cannot word."""
    ran = step.result
    return (
        isinstance(ran, Ran) and ran.value is not None and not (ran.table or step.outcome.picture)
    )


def _family(step: Step) -> object:
    """A call is corrected by another that gives the same kind of result."""
    return RUN_CODE.result if step.tool is None else step.tool.result
