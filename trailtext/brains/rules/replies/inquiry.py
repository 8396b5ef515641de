"""What every replier is given."""

from dataclasses import dataclass

from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.request import Request
from trailtext.brains.rules.subjects import Subject, Subjects, unsettled
from trailtext.state.conversations import Topic
from trailtext.tools.contract import Failure
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.passage import Passage
from trailtext.wording.voice import Voice


@dataclass(frozen=True)
class Inquiry:
    request: Request
    subjects: list[Subject]  # at least one
    topic: Topic | None
    lookups: Lookups
    places: Subjects
    voice: Voice

    @property
    def subject(self) -> Subject:
        return self.subjects[0]

    def failed(self, subject: Subject, failure: Failure, what: str, caution: str = "") -> Passage:
        """`what` is the data that was wanted: "weather"."""
        if failure.status in ("ambiguous", "not_found") and subject.mention:
            raise unsettled(subject.mention, failure, self.voice)
        if failure.status == "unavailable":
            cause = feed_gaps([what], {}, self.voice)[0]
        else:
            cause = failure.message
        return Passage.of(cause, caution, subject.view.statement(self.voice))
