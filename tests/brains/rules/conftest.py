from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count

import pytest

from infra.local.scenes.demo import demo_scene
from infra.local.stack import LocalStack
from trailtext.brains.answer import answer
from trailtext.brains.situation import Situation
from trailtext.state.conversations import Conversation
from trailtext.text.reading import read_text
from trailtext.text.shaping import shape
from trailtext.wording.fitting import Texts

INREACH = " inreachlink.com/gAb-12_cD  (47.4280, -121.4135)"
_numbers = count(1000)


@dataclass
class Chat:
    """One sender's conversation with the brains and the real tools, without the carrier."""

    stack: LocalStack
    conversation: Conversation = field(default_factory=Conversation)
    later: timedelta = timedelta()
    sender: str = field(default_factory=lambda: f"+1206555{next(_numbers)}")

    def say(self, text, claude=None, pictures_arrive=True):
        toolbox = self.stack.toolbox(self.sender)
        scene = self.stack.scene
        now, texts = scene.now + self.later, Texts(scene.label)
        situation = Situation(now, pictures_arrive, lambda _: b"", texts)
        self.answer = answer(read_text(text), self.conversation, toolbox, claude, situation)
        self.steps = toolbox.steps
        stored = self.answer.conversation.model_dump_json()
        self.conversation = Conversation.model_validate_json(stored)
        self.texts = shape(self.answer.text, scene.label).parts
        return self.answer.text

    @property
    def tools(self):
        return [step.name for step in self.steps]


@pytest.fixture(scope="module")
def running_demo():
    with LocalStack(demo_scene()) as stack:
        yield stack


@pytest.fixture
def chat(running_demo):
    return Chat(running_demo)
