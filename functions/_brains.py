"""Builds the brains, and the toolbox for one attempt at a turn."""

from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from functions import _aws, _budgets, _code
from functions._claude import claude
from functions._toolbox import toolbox_of
from trailtext.brains.answer import Answer, answer
from trailtext.brains.following.questions import HikerQuestion
from trailtext.brains.following.report import Reported, report
from trailtext.brains.situation import Situation
from trailtext.clock import Deadline
from trailtext.settings import ReplaySettings
from trailtext.sms.inbound.turn import HikerText
from trailtext.state import reports
from trailtext.state.follows import Follow
from trailtext.state.senders import Sender
from trailtext.tools.call import Context, Hiker, Picture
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
            is_a_walk_away=question.is_a_walk_away,
            pictures_arrive=question.sender.takes_pictures,
            read_picture=_read_picture,
            texts=Texts(ReplaySettings.from_environment().label, question.sender.text_length),
            language=question.sender.language,
            variables=_code.notes(context, self.deadline) if use_model else "",
        )
        spend = partial(_budgets.spend_tokens, question.conversation_id)
        model = claude(spend) if use_model else None
        return answer(question.reading, question.conversation, toolbox, model, situation)

    def report(
        self, question: HikerQuestion, follow: Follow, hiker: Hiker, reader: Sender
    ) -> Reported:
        context = Context(
            conversation_id=reports.shared_conversation(follow.hiker_id),
            attempt_id=uuid4().hex,
            keep_for_s=int(reports.KEPT_FOR.total_seconds()),
        )
        situation = Situation(
            now=_aws.now(),
            pictures_arrive=reader.takes_pictures,
            read_picture=_read_picture,
            texts=Texts(ReplaySettings.from_environment().label, reader.text_length),
            language=reader.language,
        )
        toolbox = toolbox_of(TOOLS, context, self.deadline)
        return report(question, follow.hiker_name, hiker, toolbox, situation)


def _read_picture(picture: Picture) -> bytes:
    blob = _aws.bucket().get(picture.key)
    return blob.body if blob else b""
