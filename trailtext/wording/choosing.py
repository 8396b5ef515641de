"""Which facts a reply holds, and in what order. A plan picks, but cannot drop what must be told."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from trailtext.domain.must_tell import MustTell
from trailtext.wording.fact import Fact, Need


def choose(facts: Sequence[Fact], picks: Sequence[str], known: Collection[MustTell]) -> list[Fact]:
    """`picks` are ids, and `known` is what the hiker has lately been told."""

    def is_news(fact: Fact) -> bool:
        return not _covered(fact, known)

    kept = [
        fact if is_news(fact) or not fact.brief else replace(fact, text=fact.brief, full=fact.text)
        for fact in _picked(facts, picks)
        if fact.is_asked or ((fact.need is Need.REQUIRED or fact.tells) and is_news(fact))
    ]

    def lateness(fact: Fact) -> tuple[bool, bool]:
        is_urgent_news = fact.is_urgent and is_news(fact)
        is_inside = fact.is_beside_reader and fact.miles_off == 0
        return not is_urgent_news, not (is_urgent_news and is_inside)

    return sorted(_without_repeats(kept), key=lateness)


def _picked(facts: Sequence[Fact], picks: Sequence[str]) -> list[Fact]:
    """Picks lead, in their order. The nearest hazard of an answer stays, picked or not."""
    by_id = {fact.id: fact for fact in facts if fact.id}
    ids = [one for one in dict.fromkeys(picks) if one in by_id]
    if not ids:
        return list(facts)
    picked = [
        replace(
            by_id[one],
            need=min(by_id[one].need, Need.WANTED if at else Need.ANSWER),
            is_asked=True,
            series="",
        )
        for at, one in enumerate(ids)
    ]
    return picked + [
        fact if _stays(fact) else replace(fact, need=Need.LATER)
        for fact in facts
        if fact.id not in ids
    ]


def _stays(fact: Fact) -> bool:
    return (
        not fact.id or fact.need is Need.REQUIRED or (fact.need is Need.ANSWER and fact.hazards > 0)
    )


def _without_repeats(facts: Sequence[Fact]) -> list[Fact]:
    """A fact gives way to one that tells as much, which takes the earlier of their places."""
    kept: dict[int, Fact] = {}
    by_weight = sorted(
        enumerate(facts), key=lambda each: (-len(each[1].tells), not each[1].is_asked)
    )
    for at, fact in by_weight:
        told = [one for each in kept.values() for one in each.tells]
        same = next((key for key, each in kept.items() if _repeats(fact, each)), None)
        if same is not None:
            survivor = kept.pop(same)
            tells = tuple(dict.fromkeys((*survivor.tells, *fact.tells)))
            words = (
                survivor.full if fact.is_asked and not survivor.is_asked and survivor.brief else ""
            )
            kept[min(at, same)] = replace(
                survivor,
                text=words or survivor.text,
                need=min(survivor.need, fact.need),
                tells=tells,
                names=(*survivor.names, *fact.names),
            )
        elif not _covered(fact, told):
            kept[at] = fact
    return [kept[at] for at in sorted(kept)]


def _repeats(fact: Fact, other: Fact) -> bool:
    return fact.text == other.text or _covered(fact, other.tells)


def _covered(fact: Fact, known: Collection[MustTell]) -> bool:
    return bool(fact.tells) and all(any(one.covers(each) for one in known) for each in fact.tells)
