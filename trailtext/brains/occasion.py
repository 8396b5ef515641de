"""The circumstances of one turn, which both brains answer within."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from trailtext.text.shaping import TEXT_LENGTH
from trailtext.tools.call import Picture


@dataclass(frozen=True)
class Occasion:
    now: datetime
    label: str  # starts the reply when the data is not today's, and so takes up room in it
    pictures_arrive: bool
    read_picture: Callable[[Picture], bytes]
    variables: str = ""  # what earlier code has saved, described for the model
    text_length: int = TEXT_LENGTH  # less for a sender who asked for short texts
