"""Builds the brains, and the toolbox for one attempt at a turn."""

from dataclasses import dataclass
from uuid import uuid4

from functions import _aws, _code
from functions._claude import claude
from functions._toolbox import toolbox_of
from trailtext.brains.answer import Answer, answer
from trailtext.brains.occasion import Occasion
from trailtext.clock import Deadline
from trailtext.settings import ReplaySettings
from trailtext.sms.inbound.turn import Question
from trailtext.tools.call import Context, Picture, Step
from trailtext.tools.registry import TOOLS


@dataclass(frozen=True)
class DeployedBrains:
    deadline: Deadline
    with_model: bool

    @property
    def has_model(self) -> bool:
        return self.with_model and claude() is not None

    def answer(self, question: Question, *, use_model: bool) -> tuple[Answer, list[Step]]:
        context = Context(
            conversation_id=question.conversation_id,
            attempt_id=uuid4().hex,
            keep_for_s=int(question.keep_for.total_seconds()),
            pooled=question.pooled,
        )
        toolbox = toolbox_of(TOOLS, context, self.deadline)
        occasion = Occasion(
            now=_aws.now(),
            label=ReplaySettings.from_environment().label,
            pictures_arrive=question.pictures_arrive,
            read_picture=_read_picture,
            text_length=question.text_length,
            variables=_code.notes(context, self.deadline) if use_model else "",
        )
        model = claude() if use_model else None
        return answer(
            question.reading, question.conversation, toolbox, model, occasion
        ), toolbox.steps


def _read_picture(picture: Picture) -> bytes:
    blob = _aws.bucket().get(picture.key)
    return blob.body if blob else b""
