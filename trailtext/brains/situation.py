"""The circumstances of one turn, which both brains answer within."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Language
from trailtext.tools.call import Picture
from trailtext.wording.fitting import Texts


@dataclass(frozen=True)
class Situation:
    now: datetime
    pictures_arrive: bool
    read_picture: Callable[[Picture], bytes]
    texts: Texts = field(default_factory=Texts)
    language: Language = "en"  # of the last reply
    variables: str = ""  # what earlier code has saved, described for the model
    late_by: timedelta = timedelta(0)  # how long the text has waited, as in an outage
    country: Callable[[], str | None] = lambda: None  # that the sender is likely to be in
    is_a_walk_away: Callable[[Point | None], bool] = lambda position: False  # from the hiker's last

    @property
    def sent_at(self) -> datetime:
        return self.now - self.late_by
