"""The PCT's lettered sections, and the ways in which people name a part of the trail."""

import re
from typing import NamedTuple

from trailtext.domain.extent import Bounds, Point
from trailtext.errors import NotFound
from trailtext.text.names import fold
from trailtext.wording import notes

LAST_MILE = 2655.8
CORRIDOR = Bounds(west=-124, south=32, east=-115.5, north=49.5)
STATE_MILES = {"CA": (0.0, 1693.1), "OR": (1693.1, 2150.0), "WA": (2150.0, LAST_MILE)}


class Landmark(NamedTuple):
    name: str
    mile: float
    point: Point  # within a few miles: enough to tell which of two sections is meant


class Section(NamedTuple):
    state: str
    letter: str
    start: Landmark
    end: Landmark


_STARTS = """
    CA A 0      32.6 -116.5 Campo
    CA B 109.5  33.3 -116.6 Warner Springs
    CA C 209.5  33.9 -116.7 San Gorgonio Pass
    CA D 342.0  34.3 -117.5 Cajon Pass
    CA E 454.5  34.5 -118.3 Agua Dulce
    CA F 566.5  35.1 -118.3 Tehachapi Pass
    CA G 653.2  35.7 -118.0 Walker Pass
    CA H 768.2  36.6 -118.4 Crabtree Meadow
    CA I 943.7  37.9 -119.4 Tuolumne Meadows
    CA J 1018.1 38.3 -119.6 Sonora Pass
    CA K 1093.4 38.8 -120.0 Echo Lake
    CA L 1158.1 39.3 -120.3 Donner Summit
    CA M 1196.6 39.6 -120.6 Sierra City
    CA N 1288.6 40.0 -121.3 Belden
    CA O 1420.6 41.0 -121.7 Burney Falls
    CA P 1502.7 41.2 -122.3 Castle Crags
    CA Q 1601.3 41.4 -123.0 Etna Summit
    CA R 1657.5 41.8 -123.2 Seiad Valley
    OR B 1720.4 42.1 -122.6 Siskiyou Summit
    OR C 1774.9 42.4 -122.3 Highway 140
    OR D 1849.4 43.1 -122.1 Highway 138
    OR E 1909.4 43.6 -122.0 Willamette Pass
    OR F 1985.3 44.3 -121.8 McKenzie Pass
    OR G 2094.9 45.3 -121.7 Barlow Pass
    WA H 2150.0 45.7 -121.9 Bridge of the Gods
    WA I 2298.1 46.6 -121.4 White Pass
    WA J 2396.3 47.4 -121.4 Snoqualmie Pass
    WA K 2467.3 47.7 -121.1 Stevens Pass
    WA L 2594.3 48.5 -120.7 Rainy Pass
"""
_ROWS = [line.split(maxsplit=5) for line in _STARTS.strip().splitlines()]
LANDMARKS = [
    *(
        Landmark(name, float(mile), Point(latitude=float(latitude), longitude=float(longitude)))
        for _, _, mile, latitude, longitude, name in _ROWS
    ),
    Landmark("Canada", LAST_MILE, Point(latitude=49.0, longitude=-120.8)),
]
SECTIONS = [Section(row[0], row[1], *LANDMARKS[at : at + 2]) for at, row in enumerate(_ROWS)]
_BY_NAME = {fold(landmark.name): landmark for landmark in LANDMARKS} | {
    **dict.fromkeys(("mexico", "mexican border", "southern terminus"), LANDMARKS[0]),
    **dict.fromkeys(("canadian border", "northern terminus"), LANDMARKS[-1]),
}

MENTION = re.compile(
    r"\b(?:pct|pcnst|p\.? ?c\.? ?t|pacific[\s-]+crest(?:\s+national\s+scenic)?)"
    r"\b\.?(?:\s+trail\b)?",
    re.IGNORECASE,
)
_STATES = {
    **dict.fromkeys(("ca", "cal", "cali", "calif", "california"), "CA"),
    **dict.fromkeys(("or", "ore", "oregon"), "OR"),
    **dict.fromkeys(("wa", "wash", "washington"), "WA"),
}
_LETTERS = r"([a-z](?: (?:(?:to|through|thru|and) )?(?:sec(?:tion)? )?[a-z])*)\b"
_SECTION = re.compile(rf"\b(?:sections?|sect?|segment) {_LETTERS}|\b([a-z]) section\b")
_FILLER = frozenset(
    "across all along and entire full in nobo northbound of on part portion s section sections "  # noqa: SIM905
    "sobo southbound state stretch the through trail whole".split()
)


class Phrase(NamedTuple):
    states: list[str]
    letters: list[str]


def read_phrase(text: str) -> Phrase | None:
    """None unless `text` is the PCT, its part in some states, or some of its sections."""
    rest, mentions = MENTION.subn(" ", text)
    words = fold(f"the the {rest}")  # fold would take a leading "E" for east
    letters = []
    if section := _SECTION.search(words):
        letters = re.findall(r"\b[a-z]\b", section[0])
        words = words.replace(section[0], " ")
    states = [_STATES[word] for word in words.split() if word in _STATES]
    others = [word for word in words.split() if word not in _STATES and word not in _FILLER]
    if not letters and (mentions or states) and re.fullmatch("[a-r]( [a-r])?", " ".join(others)):
        letters, others = others, []  # "PCT WA J"
    if not (mentions or letters) or (others and not (mentions and letters)):
        return None
    if letters and not states:  # "Section J from Snoqualmie Pass"
        named = [landmark for name, landmark in _BY_NAME.items() if name in words]
        near = [one for one in SECTIONS if one.start in named or one.end in named]
        states = [one.state for one in near if one.letter.lower() in letters]
    return Phrase(list(dict.fromkeys(states)), [letter.upper() for letter in letters])


def sections_for(phrase: Phrase) -> list[list[Section]]:
    """Each run of sections that the phrase could mean, from its first letter to its last."""
    first, last = min(phrase.letters), max(phrase.letters)
    if phrase == Phrase(["OR"], ["A"]):  # the older name of the section that crosses the border
        return sections_for(Phrase(["CA"], ["R"]))
    every = [
        run
        for letters in (SECTIONS[:18], SECTIONS[18:])  # the alphabet starts again in Oregon
        if (run := [one for one in letters if first <= one.letter <= last])
        if (run[0].letter, run[-1].letter) == (first, last)
    ]
    runs = [run for run in every if not phrase.states or {s.state for s in run} & {*phrase.states}]
    if not runs:
        raise NotFound(notes.NO_SUCH_SECTION(trail="PCT", sections="CA A-R, OR B-G, WA H-L"))
    return runs


def name_of(run: list[Section]) -> str:
    states = "/".join(dict.fromkeys(section.state for section in run))
    if len(run) == 1:
        return f"PCT {states} Section {run[0].letter}"
    return f"PCT {states} Sections {run[0].letter}-{run[-1].letter}"


def landmark_named(text: str) -> Landmark | None:
    return _BY_NAME.get(fold(text).removeprefix("the "))


def landmark_near(mile: float) -> Landmark:
    return min(LANDMARKS, key=lambda landmark: abs(landmark.mile - mile))
