"""A fact is a short sentence made from a typed result. It is true standing alone."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

from trailtext.domain.must_tell import MustTell
from trailtext.tools.reply import Asked


class Need(IntEnum):
    """Facts earn their place in a reply in this order."""

    REQUIRED = 0  # no plan can leave it out
    ANSWER = 1  # the heart of what was asked
    WANTED = 2  # worth another text
    SPARE = 3  # fills room in a text that goes anyway
    LATER = 4  # only for MORE


@dataclass(frozen=True)
class Fact:
    text: str
    need: Need = Need.ANSWER
    id: str = ""  # by which a plan may pick it; one without goes as its need says
    brief: str = ""  # in place of `text`, when the reply is crowded
    bare: str = ""  # the least, when short texts would otherwise lose a required fact
    full: str = ""  # when there is room to spare
    caveats: tuple[str, ...] = ()  # go straight after it, once in a reply
    footnotes: tuple[str, ...] = ()  # go at the end, once in a reply
    implies: tuple[str, ...] = ()  # footnotes that it makes needless
    tells: tuple[MustTell, ...] = ()
    names: tuple[str, ...] = ()  # its hazards, by keys that a new watch knows them by
    is_asked: bool = True  # or else it is left out while the hiker knows all that it tells
    is_urgent: bool = False  # if it is news, it comes before the answer
    is_vital: bool = False  # when required facts do not all fit, it goes before any hazard
    is_raised: bool = False  # an answer made required, which still gives way to a warning
    is_caption: bool = False  # it says how a map was redrawn, so the next redrawing drops it
    series: str = ""  # facts of one series are cut from its end, never from its middle
    hazards: int = 0  # how many it stands for in "3 more"
    miles_off: float = 0  # when required hazards do not all fit, the nearest go
    is_beside_reader: bool = False  # and those near the reader go before any other
    fire: str | None = None  # the one that it names
    subject: Asked | None = None  # what "it" would mean, after a reply that this leads

    def raised(self) -> Self:
        return replace(self, need=Need.REQUIRED, is_raised=True)
