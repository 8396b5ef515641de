"""Builds the brains, and the toolbox for one attempt at a turn."""

from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from functions import _aws, _budgets, _code
from functions._claude import claude
from functions._toolbox import toolbox_of
from trailtext.brains.answer import Answer, answer
from trailtext.brains.situation import Situation
from trailtext.clock import Deadline
from trailtext.settings import ReplaySettings
from trailtext.sms.inbound.turn import HikerText
from trailtext.tools.call import Context, Picture
from trailtext.tools.registry import TOOLS
from trailtext.wording.fitting import Texts


@dataclass(frozen=True)
class DeployedBrains:
    deadline: Deadline
    with_model: bool

    @property
    def has_model(self) -> bool:
        return self.with_model and claude() is not None

    def answer(self, question: HikerText, *, use_model: bool) -> Answer:
        context = Context(
            conversation_id=question.conversation_id,
            attempt_id=uuid4().hex,
            keep_for_s=int(question.keep_for.total_seconds()),
            pooled=question.sender.pooled,
            is_vouched=question.is_vouched,
        )
        toolbox = toolbox_of(TOOLS, context, self.deadline)
        situation = Situation(
            now=_aws.now(),
            late_by=question.late_by,
            country=question.country,
            pictures_arrive=question.sender.takes_pictures,
            read_picture=_read_picture,
            texts=Texts(ReplaySettings.from_environment().label, question.sender.text_length),
            language=question.sender.language,
            variables=_code.notes(context, self.deadline) if use_model else "",
        )
        spend = partial(_budgets.spend_tokens, question.conversation_id)
        model = claude(spend) if use_model else None
        return answer(question.reading, question.conversation, toolbox, model, situation)


def _read_picture(picture: Picture) -> bytes:
    blob = _aws.bucket().get(picture.key)
    return blob.body if blob else b""
