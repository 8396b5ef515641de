from dataclasses import dataclass, replace
from uuid import uuid4

from functions import _aws
from functions._claude import claude
from infra.local.scripted_claude import ScriptedClaude
from infra.local.stack import LocalStack
from trailtext.brains.answer import answer
from trailtext.brains.claude.brain import LEFT_FOR_THE_RULES_S
from trailtext.brains.situation import Situation
from trailtext.clock import Deadline
from trailtext.state.conversations import Conversation
from trailtext.text.reading import read_text

JPEG = b"\xff\xd8 a map"
PASS = "Snoqualmie Pass"
SECTION = "PCT Washington Section J"
SEARCH = ("hazards_near", {"location": PASS})
CROSSING, CLOSED = "crosses PCT mi 2408-2411", "Closed: PCT mi 2402-2425"


@dataclass
class Turns:
    """Answers a text with the real tools and SDK, and Claude's responses scripted."""

    stack: LocalStack
    script: ScriptedClaude

    def __call__(self, text, *responses, after=None, seconds=30, variables="", invoker=None):
        self.script.turns += responses
        toolbox = self.stack.toolbox(uuid4().hex)
        toolbox = replace(
            toolbox,
            invoker=invoker or toolbox.invoker,
            deadline=Deadline.after(LEFT_FOR_THE_RULES_S + seconds),
        )
        situation = Situation(_aws.now(), True, lambda picture: JPEG, variables=variables)
        return answer(read_text(text), after or Conversation(), toolbox, claude(), situation)
