"""One latitude or longitude, in each way that it can be written."""

import re
from dataclasses import dataclass
from enum import Enum, auto


class Notation(Enum):
    DECIMAL = auto()  # 47.4280 and 47,4280
    MARKED = auto()  # 47°25'40.8" and 47 deg 25.68 min
    SPACED = auto()  # 47 25 40.8 and 47 25.680
    JOINED = auto()  # 47-25-40.8 and 47:25:40.8
    PACKED = auto()  # 472540 and 4725.680
    DOTTED = auto()  # 47.25.68 and 47.25.40.8
    POINTLESS = auto()  # 47 25 680, as read off a GPS screen


_D = r"(?P<d>\d{1,3})"
_FRACTION = r"(?:[.,]\d{1,15})"
_M, _DECIMAL_M = r"(?P<m>\d\d?)", rf"(?P<m>\d\d?{_FRACTION}?)"
_S = rf"(?P<s>\d\d?{_FRACTION}?)"
_DEGREES = r"(?: ?(?:[°*^]|deg(?:rees?|s)?(?![a-z])\.?|grados\b)|[do](?=[ \d]))"
_MINUTES = r"(?: ?(?:'(?!')|min(?:utes?|utos|s)?\b\.?)|m(?=[ \dNSEW,]|$))"
_SECONDS = r"(?: ?(?:\"|''|'|sec(?:onds?|s)?\b|seg(?:undos)?\b))"
_END = r"(?!\d|\.\d)"

# The longest reading comes first.
_FORMS = [
    (notation, re.compile(pattern + _END, re.IGNORECASE | re.ASCII))
    for notation, pattern in (
        (Notation.MARKED, rf"{_D}(?:d ?| ?deg ?){_M}m ?{_S}s"),
        (Notation.MARKED, rf"{_D}(?:{_DEGREES},? ?| ){_M}{_MINUTES},? ?{_S}{_SECONDS}?"),
        (Notation.MARKED, rf"{_D}{_DEGREES} ?{_M} {_S}{_SECONDS}?"),
        (Notation.MARKED, rf"{_D}{_DEGREES},? ?{_DECIMAL_M}{_MINUTES}?"),
        (Notation.MARKED, rf"{_D} {_DECIMAL_M} ?'"),
        (Notation.POINTLESS, rf"{_D}{_DEGREES}? {_M} (?P<fraction>\d{{3}})"),
        (Notation.SPACED, rf"{_D} {{1,2}}{_M} {{1,2}}{_S}\"?"),
        (Notation.SPACED, rf"{_D} {{1,2}}{_DECIMAL_M}"),
        (Notation.JOINED, rf"{_D}[-:]{_M}[-:]{_S}"),
        (Notation.JOINED, rf"{_D}, ?{_M}, ?{_S}(?= ?[NSEW]\b)"),
        (Notation.JOINED, rf"{_D}[-:]{_DECIMAL_M}"),
        (Notation.DOTTED, rf"{_D}\.{_M}\.(?P<s>\d\d?\.\d{{1,6}})"),
        (Notation.DOTTED, rf"{_D}[.°]{_M}\.(?P<fraction>\d{{1,6}})'?"),
        (Notation.PACKED, r"(?P<d>\d{2,3})(?P<m>\d\d)(?P<s>\d\d(?:\.\d{1,6})?)"),
        (Notation.PACKED, r"(?P<d>\d{2,3})(?P<m>\d\d\.\d{2,6})(?:,(?=[NSEW]\b))?"),
        (Notation.DECIMAL, rf"(?P<d>\d{{1,3}}{_FRACTION})(?: ?(?:[°*]|deg(?:rees?|s)?\b))?"),
        (Notation.DECIMAL, rf"{_D}(?: ?(?:[°*]|deg(?:rees?|s)?\b))?"),
    )
]


@dataclass(frozen=True)
class Angle:
    """Without its sign or hemisphere."""

    notation: Notation
    figures: tuple[str, ...]  # degrees, then minutes and seconds if given
    end: int

    @property
    def degrees(self) -> float:
        return sum(_number(figure) / 60**place for place, figure in enumerate(self.figures))

    @property
    def overflows(self) -> bool:
        return any(_number(figure) >= 60 for figure in self.figures[1:])

    @property
    def decimals(self) -> int:
        """How many digits follow the point, less what a comma casts doubt on."""
        _, *fraction = re.split("[.,]", self.figures[-1])
        digits = len(fraction[0]) if fraction else 0
        if "," in self.figures[-1] and digits <= 3:  # "12,500" and "40,45" are seldom fractions
            return max(1, digits - 1)
        return digits

    def as_seconds(self) -> "Angle | None":
        """The other reading of "47.25.40", if it has one: 40 seconds, not 0.40 of a minute."""
        if self.notation is not Notation.DOTTED or len(self.figures) != 2:
            return None
        minutes, seconds = self.figures[1].split(".")
        if len(seconds) > 2 or int(seconds) >= 60:
            return None
        return Angle(self.notation, (self.figures[0], minutes, seconds), self.end)


def angles_at(text: str, start: int) -> list[Angle]:
    """Every way to read the figures that begin at `start`, longest first."""
    angles = []
    for notation, form in _FORMS:
        if match := form.match(text, start):
            parts = match.groupdict()
            if fraction := parts.pop("fraction", None):
                parts["m"] += f".{fraction}"
            angles.append(Angle(notation, tuple(parts.values()), match.end()))
    return angles


def _number(figure: str) -> float:
    return float(figure.replace(",", "."))
