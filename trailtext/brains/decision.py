"""What a brain hands over. The service does the wording."""

from collections.abc import Sequence
from dataclasses import dataclass

from trailtext.domain.phrase import Phrase
from trailtext.state.conversations import Question, Topic
from trailtext.tools.call import Step
from trailtext.tools.reply import Plan


@dataclass(frozen=True)
class Decision:
    plan: Plan
    steps: Sequence[Step] = ()  # the calls whose results are to be worded
    notes: Sequence[Phrase] = ()  # what the rule brain has to say of the text itself
    topic: Topic | None = None  # None leaves the last one standing
    question: Question | None = None
    own_answers: Sequence[Phrase] = ()  # the rule brain's, to questions that no call answers
    is_understood: bool = True  # or else it may be a question of general knowledge
