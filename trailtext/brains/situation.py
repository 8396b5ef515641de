"""The circumstances of one turn, which both brains answer within."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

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
