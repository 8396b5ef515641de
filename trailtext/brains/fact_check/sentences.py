"""Reads a text into sentences, and works out what each figure is said of."""

from collections.abc import Sequence
from dataclasses import dataclass

from trailtext.brains.fact_check.figures import Figure, Measure, find_figures
from trailtext.brains.fact_check.names import Mention, Names
from trailtext.brains.fact_check.words import Kind, clause_around, pattern, plain, split_sentences

KNOWN, UNKNOWN = "X", "Q"  # what each letter of a name is replaced by

_CAN_HAVE: dict[Measure, set[Kind]] = {
    Measure.DISTANCE: {"fire", "hotspot", "closure", "place"},
    Measure.MILE: {"fire", "hotspot", "closure"},
    Measure.AREA: {"fire"},
    Measure.CONTAINMENT: {"fire"},
}
_LEADS_TO = pattern(
    r"(?: [\w-]+){0,3}?(?::| (?:from|of|to|is|lies|until|before|del?)(?: the| el)?) | "
)
_LISTED_WITH = pattern(r",? (?:and|y|&) (?:the )?|[,/] ?")
_GOES_ON = pattern(r"(?:it|its|it's|edge|size|now|about|cross\w+|contain\w+|tiene|cruza)\b|\d")
_IS_THE_HIKER = pattern(
    r"\b(?:you:?|you're|you are|tu:|estas)(?: at| near| en| la| pct| mi| mile| mm| milla)* ?$"
)


@dataclass(frozen=True)
class Statement:
    """A figure, and what it may be said of: nothing, when the text does not make that plain."""

    figure: Figure
    owners: tuple[Mention, ...]
    before: str  # the rest of its clause, masked
    after: str

    @property
    def clause(self) -> str:
        return f"{self.before} {self.after}"


@dataclass(frozen=True)
class Sentence:
    text: str
    masked: str  # with names blanked, so that "Road 702" is no figure and "Safe Harbor" no verdict
    mentions: tuple[Mention, ...]
    statements: tuple[Statement, ...]
    topic: tuple[Mention, ...]  # its own mentions, or those that its "it" stands for

    def quote(self, part: Figure | Mention) -> str:
        return self.text[part.start : part.end]


def read_sentences(text: str, names: Names, bare_names: bool = False) -> list[Sentence]:
    sentences: list[Sentence] = []
    for words in split_sentences(plain(text)):
        earlier = sentences[-1].topic if sentences else ()
        mentions = tuple(
            mention
            for mention in names.mentions(words, bare_names)
            if not (earlier and _is_only_an_opening_word(mention, words))
        )
        masked = _masked(words, mentions)
        carried = earlier if _GOES_ON.match(masked) else ()
        figures = find_figures(masked)
        statements = tuple(_statement(one, masked, mentions, figures, carried) for one in figures)
        sentences.append(Sentence(words, masked, mentions, statements, mentions or carried))
    return sentences


def _is_only_an_opening_word(mention: Mention, sentence: str) -> bool:
    """After a fire's name, "Spans 3mi" goes on about it. It is not a fire called Spans."""
    bare = not mention.known and "place" in mention.kinds
    if not bare or mention.start or " " in sentence[: mention.end]:
        return False
    figures = find_figures(sentence)
    return not (figures and figures[0].heading and figures[0].heading.isupper())


def _masked(sentence: str, mentions: Sequence[Mention]) -> str:
    letters = list(sentence)
    for mention in mentions:
        if mention.names and (mention.known or "place" not in mention.kinds):
            filler = KNOWN if mention.known else UNKNOWN
            letters[mention.start : mention.end] = filler * (mention.end - mention.start)
    return "".join(letters)


def _statement(
    figure: Figure,
    masked: str,
    mentions: Sequence[Mention],
    figures: Sequence[Figure],
    carried: Sequence[Mention],
) -> Statement:
    start, end = clause_around(masked, figure.start)
    before, after = masked[start : figure.start], masked[figure.end : end]
    if figure.measure is Measure.MILE and _IS_THE_HIKER.search(before):
        return Statement(figure, (Mention(start, start, frozenset({"hiker"})),), before, after)
    kinds = _CAN_HAVE.get(figure.measure, set())
    fitting = [mention for mention in mentions if mention.kinds & kinds]
    previous = [mention for mention in fitting if mention.end <= figure.start]
    following = [mention for mention in fitting if mention.start >= figure.end][:1]
    owners = []
    if (
        following
        and following[0].start < end
        and _introduces(figure, following[0], masked, figures)
    ):
        owners += following
    if previous and previous[-1].start >= start:
        owners += _listed_together(previous, masked)
    elif previous and not any(owner.names for owner in owners):
        # "Alder Fire, inside the closure, 6mi NE" may be about either.
        owners += _listed_together(previous, masked)
        owners += [mention for mention in previous if mention.names and "fire" in mention.kinds][
            -1:
        ]
    elif not owners:
        owners += [mention for mention in carried if mention.kinds & kinds]
    return Statement(figure, tuple(dict.fromkeys(owners)), before, after)


def _introduces(figure: Figure, mention: Mention, masked: str, figures: Sequence[Figure]) -> bool:
    """As in "6mi from Alder Fire" and "the 500-acre Birch Fire"."""
    crowded = any(figure.end <= other.start < mention.start for other in figures)
    return not crowded and bool(_LEADS_TO.fullmatch(masked, figure.end, mention.start))


def _listed_together(previous: Sequence[Mention], masked: str) -> list[Mention]:
    """The last mention, and the Alder of "Alder and Birch are 6mi and 14mi away"."""
    group = [previous[-1]]
    for mention in reversed(previous[:-1]):
        if not _LISTED_WITH.fullmatch(masked, mention.end, group[-1].start):
            break
        group.append(mention)
    return group
