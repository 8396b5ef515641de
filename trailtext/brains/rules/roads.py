"""Roads in a text. We have no data on the state of one."""

import re

from trailtext.brains.rules.words import A_TRAIL

_ROAD = re.compile(
    r"(?P<landmark>\b(?:near|at|by|from|to|of|past|around|hit) (?:the )?"
    r"|\b(?:nearest|closest) (?!\w+ (?:still )?(?:open|closed)))?"
    r"\b(?:(?:highway|hwy|interstate|(?:forest |fs )?(?:road|rd)|state route|(?<!my )route|sr|fr"
    r"|fs|(?-i:US|I))[ -]?\d{1,4}(?![\d.]\d| ?mi)|(?:us|i)-?\d{1,3}"
    r"|highways?|hwy|freeway|(?<!on the )roads?)\b",
    re.IGNORECASE,
)
_STATUS = re.compile(
    r"\b(?:(?:re)?open(?:ed)?|closed|closures?|blocked|passable|drive?able|plowed|status"
    r"|conditions?)\b",
    re.IGNORECASE,
)
_A_TRAIL = re.compile(rf"\b(?:{A_TRAIL}|section|miles?|my route)\b", re.IGNORECASE)


def names_a_road(text: str) -> bool:
    return any(re.search(r"\d", road[0]) for road in _ROAD.finditer(text))


def take_road_question(text: str) -> tuple[str, bool]:
    """The text without it. "Closures near highway 2" is none: that road is only a landmark."""
    roads = list(_ROAD.finditer(text))
    if not _STATUS.search(text) or all(road["landmark"] for road in roads):
        return text, False
    rest = _ROAD.sub(" ", text)
    return rest if _A_TRAIL.search(rest) else _STATUS.sub(" ", rest), True
