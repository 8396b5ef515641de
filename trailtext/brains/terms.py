"""A watch's terms are the service's promise, so the service adds them, whichever brain answers."""

from collections.abc import Sequence

from trailtext.brains.occasion import Occasion
from trailtext.text.shaping import shape
from trailtext.tools.call import Step
from trailtext.tools.watches import END_WATCH, SET_WATCH

MIN_ROOM = 100  # characters, in which a hazard can still be told


def terms_of(steps: Sequence[Step]) -> list[str]:
    """Of each watch that the turn has left on."""
    terms: dict[int, str] = {}
    for step in steps:
        result = step.outcome.result
        if step.name == SET_WATCH.name and step.outcome.status == "ok":
            terms[result["number"]] = result["terms"]
        elif step.name == END_WATCH.name:
            for ended in result.get("ended", ()):
                terms.pop(ended["number"], None)
    return list(terms.values())


def with_terms(text: str, steps: Sequence[Step]) -> str:
    return " ".join([text, *(terms for terms in terms_of(steps) if terms not in text)]).strip()


def crowded_terms(text: str, steps: Sequence[Step], occasion: Occasion) -> list[str]:
    """The objection to a draft that would push terms out of the texts, if a shorter would not."""

    def overflows(draft: str) -> bool:
        return bool(shape(with_terms(draft, steps), occasion.label).rest)

    if not terms_of(steps) or not overflows(text) or overflows("x" * MIN_ROOM):
        return []
    return ["The watch's terms are added after your reply, and no longer fit. Say less."]
