"""Choosing how much to say, so that what matters most is never what gets cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from trailtext.text.shaping import TEXT_LENGTH, shape

MAX_TEXTS = 3


@dataclass(frozen=True)
class Draft:
    sentences: Sequence[str]
    left_out: Sequence[str] = ()  # for a reader who texts MORE

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.sentences))


@dataclass(frozen=True)
class Passage:
    """One subject at several lengths, shortest first. Each draft is true and whole by itself."""

    drafts: Sequence[Draft]
    wanted: int = 0  # the drafts after this one are not worth another text
    needed: int = 0  # and this one is cut only if that lets every other subject in

    @classmethod
    def of(cls, *needed: str, wanted: Sequence[str] = (), spare: Sequence[str] = ()) -> Self:
        extras = [*wanted, *spare]
        drafts = [Draft([*needed, *extras[:count]]) for count in range(len(extras) + 1)]
        return cls(drafts, len(wanted))

    def qualified(self, caveat: str) -> Self:
        """With the caveat straight after the lead, where it cannot be missed or cut."""

        def add(draft: Draft) -> Draft:
            lines = list(filter(None, draft.sentences))
            return replace(draft, sentences=[*lines[:1], caveat, *lines[1:]])

        return replace(self, drafts=[add(draft) for draft in self.drafts])

    def headed(self, place: str) -> Self:
        """As one run of text under a place's name, for a reply that is about several."""
        drafts = [Draft([f"{place}: {draft.text}" if draft.text else ""]) for draft in self.drafts]
        return replace(self, drafts=drafts)


def fit(passages: Sequence[Passage], label: str, limit: int = TEXT_LENGTH) -> Draft:
    """The wanted drafts, shortened until they fit, then lengthened into room in a short reply."""
    chosen = [passage.wanted for passage in passages]

    def whole() -> Draft:
        drafts = [passage.drafts[index] for passage, index in zip(passages, chosen, strict=True)]
        return Draft(
            list(dict.fromkeys(line for draft in drafts for line in draft.sentences)),
            [line for draft in drafts for line in draft.left_out],
        )

    def texts(draft: Draft | None = None) -> int:
        shaped = shape((draft or whole()).text, label, MAX_TEXTS, limit=limit)
        return len(shaped.parts) + bool(shaped.rest)

    def shorten(floors: Sequence[int]) -> None:
        while texts() > MAX_TEXTS:
            slack = [index - floor for index, floor in zip(chosen, floors, strict=True)]
            if max(slack) <= 0:
                return
            chosen[max(reversed(range(len(slack))), key=slack.__getitem__)] -= 1

    needed = [passage.needed for passage in passages]
    shorten(needed)
    shorten([0] * len(passages))
    if texts() > MAX_TEXTS >= texts(passages[0].drafts[needed[0]]):
        chosen[0] = needed[0]  # later subjects wait for MORE in any case
    room = min(texts(), MAX_TEXTS)
    for position, passage in enumerate(passages):
        best = chosen[position]
        end = len(passage.drafts) if room < MAX_TEXTS else passage.wanted + 1
        for chosen[position] in range(best + 1, end):
            if texts() <= room:
                best = chosen[position]
        chosen[position] = best
    return whole()
