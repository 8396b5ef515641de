"""Plays conversations through the whole local stack, from `sms_inbound` to the carrier."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from uuid import uuid4

import httpx2

from functions import _aws
from functions._claude import BrainSettings
from infra.aws.template import Function
from infra.evals.meter import Meter, Usage
from infra.evals.scoring import Check, Observed, score
from infra.evals.suite import Suite, SuiteConversation, SuiteTurn
from infra.local.cloud import REGION
from infra.local.scenes.demo import demo_scene
from infra.local.server import serving
from infra.local.stack import LocalStack, RoundTrip
from layers_store.layer import SavedMap
from layers_store.store import LayerStore
from trailtext.tools.call import Outcome, Step
from trailtext.tools.code import RUN_CODE

ANTHROPIC_URL = "ANTHROPIC_BASE_URL", "https://api.anthropic.com"
BEDROCK_URL = "ANTHROPIC_BEDROCK_BASE_URL", f"https://bedrock-runtime.{REGION}.amazonaws.com"
# The suite is about answers. One that is about a limit sets its own.
NO_LIMITS = {
    f"TRAILTEXT_{whose}_{what}_PER_DAY": str(10**9)
    for whose in ("SENDER", "SERVICE")
    for what in ("TEXTS", "TOKENS")
}

_numbers = (f"+1{area}55501{line:02}" for area in count(201) for line in range(100))


@dataclass(frozen=True)
class Played:
    """One turn, and its score."""

    group: str
    conversation: str
    text: str
    brain: str  # the one that answered
    observed: Observed
    checks: list[Check]
    model_calls: list[Usage]
    jpeg: bytes | None

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


def play(
    suite: Suite, chosen: Sequence[tuple[str, SuiteConversation]], brain: str
) -> Iterator[Played]:
    """Conversations share a stack, each from its own number, unless they change the scene."""
    shared = [one for one in chosen if not one[1].changes_the_scene]
    batches = [shared, *([one] for one in chosen if one[1].changes_the_scene)]
    with _metered(brain) as (meter, settings):
        for batch in filter(None, batches):
            with _stack_for(batch[0][1], settings) as stack:
                from_code = _calls_from_code(stack)
                for group, conversation in batch:
                    meter.down = conversation.model_down
                    yield from _Player(suite, stack, meter, from_code, group, conversation).play()


@contextmanager
def _metered(brain: str) -> Iterator[tuple[Meter, dict[str, str]]]:
    with ExitStack() as running:
        uses_bedrock = BrainSettings.from_environment().uses_bedrock
        variable, usual = BEDROCK_URL if uses_bedrock else ANTHROPIC_URL
        base_url = os.environ.get(variable) or usual
        meter = Meter(running.enter_context(httpx2.Client(base_url=base_url)))
        address = running.enter_context(serving(meter))
        yield meter, NO_LIMITS | {"TRAILTEXT_BRAIN": brain, variable: address}


def _stack_for(conversation: SuiteConversation, settings: Mapping[str, str]) -> LocalStack:
    demo = demo_scene()
    faults = dict.fromkeys(conversation.down, "http-500")
    scene = demo.model_copy(update={"now": conversation.now or demo.now, "faults": faults})
    return LocalStack(scene, {**settings, **conversation.settings})


def _calls_from_code(stack: LocalStack) -> list[Step]:
    """A list that grows as code runs. The stored reply leaves these calls out."""
    steps: list[Step] = []
    run = stack.router.run

    def run_and_note(function: Function, payload: bytes) -> bytes:
        reply = run(function, payload)
        if function.name == RUN_CODE.name:
            steps.extend(Outcome.model_validate_json(reply).inner_steps)
        return reply

    stack.router.run = run_and_note
    return steps


class _Player:
    def __init__(
        self,
        suite: Suite,
        stack: LocalStack,
        meter: Meter,
        from_code: list[Step],
        group: str,
        conversation: SuiteConversation,
    ) -> None:
        self._suite, self._stack, self._meter = suite, stack, meter
        self._from_code = from_code
        self._group, self._conversation = group, conversation
        self._sender, self._message_id = next(_numbers), ""

    def play(self) -> Iterator[Played]:
        for turn in self._conversation.turns:
            self._meter.calls = []
            self._from_code.clear()
            exchanges = [self._take(turn) for _ in range(turn.times)]
            jpeg = next((one.jpeg for one in exchanges if one.jpeg), None)
            saved = self._last_map() if jpeg else None
            observed = Observed(
                replies=[reply for one in exchanges for reply in one.replies],
                steps=[*(step for one in exchanges for step in one.steps), *self._from_code],
                own_steps=[step for one in exchanges for step in one.own_steps],
                map=jpeg is not None,
                layers=[layer.type for layer in saved.layers] if saved else [],
                style=saved.style if saved else None,
            )
            checks = score(self._suite, turn, observed)
            if crashes := self._stack.router.crashes:
                checks.append(Check("form", f"no crash, but {crashes[0]}", False))
                crashes.clear()
            yield Played(
                group=self._group,
                conversation=self._conversation.name,
                text=turn.text or f"({turn.wait_hours:g} h pass)",
                brain=exchanges[0].brain,
                observed=observed,
                checks=checks,
                model_calls=self._meter.calls,
                jpeg=jpeg,
            )

    def _take(self, turn: SuiteTurn) -> RoundTrip:
        if turn.text is None:
            return self._wait(timedelta(hours=turn.wait_hours))
        if turn.stranger:
            self._sender = next(_numbers)
        if not turn.duplicate:
            self._message_id = str(uuid4())
        body = turn.text.replace("<IR>", self._suite.tail).strip()
        exchange = self._stack.text(body, self._sender, self._message_id)
        # The stack finds a duplicate's steps in the first delivery's record.
        return RoundTrip(body, exchange.replies, None, "none", []) if turn.duplicate else exchange

    def _wait(self, time: timedelta) -> RoundTrip:
        self._stack.set_now(_aws.now() + time)
        sent = [one for one in self._stack.run_schedules() if one.to == self._sender]
        jpeg = next((one.image for one in sent if one.image), None)
        return RoundTrip("", [one.text for one in sent if one.text], jpeg, "none", [])

    def _last_map(self) -> SavedMap | None:
        stack = self._stack
        whose = stack.conversation_id(self._sender)
        return LayerStore(stack.table, stack.bucket, whose, timedelta()).last_map()
