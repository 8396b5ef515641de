"""Choosing how much to say, so that what matters most is never what gets cut."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from trailtext.text.gsm import to_gsm
from trailtext.text.shaping import TEXT_LENGTH, shape
from trailtext.wording.fact import Fact, Need
from trailtext.wording.voice import Voice

MAX_TEXTS = 3
HAZARDS_BEFORE_CAVEATS = 2  # when not even the required facts fit

Chosen = Mapping[int, str]  # the wording of each fact that goes, by its place among the facts


@dataclass(frozen=True)
class Fitted:
    text: str
    more: str  # what did not fit, for a hiker who texts MORE
    told: Sequence[Fact]
    left: Sequence[Fact]  # those in `more`
    sentences: Sequence[str]  # all of both, for a page


@dataclass(frozen=True)
class Texts:
    """The room that a reply has."""

    label: str = ""  # starts each one when the data is not today's
    length: int = TEXT_LENGTH

    def holds(self, text: str) -> bool:
        """Whether it is short enough to be one of several."""
        return len(f"{self.label} 1/2 {text}".lstrip()) <= self.length

    def count(self, text: str) -> int:
        shaped = shape(text, self.label, MAX_TEXTS, limit=self.length)
        return len(shaped.parts) + bool(shaped.rest)


def fit(facts: Sequence[Fact], voice: Voice, texts: Texts) -> Fitted:
    """Facts keep their order. They go in briefly, by need, and are then told at more length."""
    fitting = _Fitting(facts, voice, texts)
    by_need = fitting.by_need()
    briefs = {at: facts[at].brief or facts[at].text for at in by_need}
    required = {at: briefs[at] for at in by_need if facts[at].need is Need.REQUIRED}
    chosen = fitting.added({}, required, MAX_TEXTS)
    if texts.length < TEXT_LENGTH and len(chosen) < len(required):
        bare = fitting.added({}, {at: facts[at].bare or briefs[at] for at in required}, MAX_TEXTS)
        chosen = max(chosen, bare, key=len)
    paid_for = {at: briefs[at] for at in by_need if Need.REQUIRED < facts[at].need <= Need.WANTED}
    chosen = fitting.added(chosen, paid_for, MAX_TEXTS)
    if texts.length == TEXT_LENGTH:
        usual = {at: facts[at].text for at in chosen}
        # Details are worth another text, but not if it would hold only a footnote.
        room = fitting.count_without_notes(fitting.reworded(chosen, usual, MAX_TEXTS))
        chosen = fitting.reworded(chosen, usual, max(room, fitting.count(chosen)))
    room = max(1, fitting.count(chosen))
    if room < MAX_TEXTS:  # three texts are enough to read without filling them
        spare = {at: facts[at].text for at in by_need if facts[at].need is Need.SPARE}
        chosen = fitting.added(chosen, spare, room)
        chosen = fitting.reworded(chosen, {at: facts[at].full for at in chosen}, room)
    told = [facts[at] for at in sorted(chosen)]
    waiting = sorted({*range(len(facts))} - {*chosen}, key=lambda at: (_lateness(facts[at]), at))
    left = {at: facts[at].text for at in waiting}
    whole = {at: fact.full or fact.text for at, fact in enumerate(facts)}
    return Fitted(
        text=min(fitting.layouts(chosen), key=fitting.texts_for),
        more=" ".join(fitting.sentences(left, waiting)),
        told=told,
        left=[facts[at] for at in left],
        sentences=fitting.sentences(whole),
    )


def _lateness(fact: Fact) -> int:
    """MORE may be cut too, so it starts with what had to be told."""
    return 0 if fact.is_urgent or fact.need is Need.REQUIRED else 1


def left_after(fact: Fact, more: str) -> int | None:
    """How many characters of `more` remain once the fact has been sent. None if it is not there."""
    _, found, rest = more.partition(fact.text)
    return len(to_gsm(rest)) if found else None


@dataclass(frozen=True)
class _Fitting:
    facts: Sequence[Fact]
    voice: Voice
    texts: Texts

    @cached_property
    def texts_for(self) -> Callable[[str], int]:
        """Most layouts are tried more than once."""
        return cache(self.texts.count)

    def by_need(self) -> list[int]:
        """A missing feed or a watch's terms outlast the third hazard, which is at least counted."""
        facts = self.facts
        required = [at for at, fact in enumerate(facts) if fact.need is Need.REQUIRED]
        required.sort(key=lambda at: (facts[at].is_raised, not facts[at].is_beside_reader))
        hazards = sorted(
            (at for at in required if facts[at].hazards),
            key=lambda at: (not facts[at].is_beside_reader, facts[at].miles_off),
        )
        hazards[HAZARDS_BEFORE_CAVEATS:HAZARDS_BEFORE_CAVEATS] = (
            at for at in required if not facts[at].hazards
        )
        others = (at for at in range(len(facts)) if at not in required)
        hazards.sort(key=lambda at: not facts[at].is_vital)
        return [*hazards, *sorted(others, key=lambda at: facts[at].need)]

    def added(self, chosen: Chosen, wishes: Chosen, room: int) -> Chosen:
        cut = {
            fact.series
            for at, fact in enumerate(self.facts)
            if fact.series and fact.need is Need.REQUIRED and at not in (*chosen, *wishes)
        }
        if not cut and self._fits({**chosen, **wishes}, room):  # fewer would need a cue as well
            return {**chosen, **wishes}
        for at, words in wishes.items():
            series = self.facts[at].series
            if series not in cut and (not chosen or self._fits({**chosen, at: words}, room)):
                chosen = {**chosen, at: words}
            elif series:
                cut.add(series)
        return chosen

    def reworded(self, chosen: Chosen, wishes: Chosen, room: int) -> Chosen:
        for at, words in wishes.items():
            if words and words != chosen[at] and self._fits({**chosen, at: words}, room):
                chosen = {**chosen, at: words}
        return chosen

    def count(self, chosen: Chosen) -> int:
        return min(map(self.texts_for, self.layouts(chosen)))

    def count_without_notes(self, chosen: Chosen) -> int:
        return min(self.texts_for(" ".join(self._body(chosen))), self.count(chosen))

    def sentences(self, chosen: Chosen, order: Sequence[int] = ()) -> list[str]:
        return [*self._body(chosen, order), *self._footnotes(chosen)]

    def layouts(self, chosen: Chosen) -> Iterator[str]:
        """In order, unless footnotes or required facts can save a text by filling earlier ones."""
        body, footnotes, cue = self._body(chosen), self._footnotes(chosen), self._cue(chosen)
        yield " ".join([*body, *footnotes, *cue])
        if cue:  # which gets the first choice of a text, and so is as late as it can be
            yield self._packed(body, [*cue, *footnotes], movable=())
        closing = sorted([*footnotes, *cue], key=len, reverse=True)
        yield self._packed(body, closing, movable=())
        facts = ((self.facts[at], words) for at, words in chosen.items())
        alone = {words for fact, words in facts if fact.tells and not fact.caveats}
        yield self._packed(body, closing, movable=alone)

    def _packed(self, body: Sequence[str], closing: Sequence[str], movable: Collection[str]) -> str:
        texts = list(body[:1]) or [""]
        for line in (*body[1:], *closing):
            first = 0 if line in movable or line in closing else len(texts) - 1
            roomy = [at for at, text in enumerate(texts) if self.texts.holds(f"{text} {line}")]
            if roomy and roomy[-1] >= first:
                texts[roomy[-1]] += f" {line}"
            else:
                texts.append(line)
        return " ".join(texts)

    def _fits(self, chosen: Chosen, room: int) -> bool:
        return any(self.texts_for(one) <= room for one in self.layouts(chosen))

    def _body(self, chosen: Chosen, order: Sequence[int] = ()) -> list[str]:
        order = order or sorted(chosen)
        lines = (line for at in order for line in (chosen[at], *self.facts[at].caveats))
        return list(dict.fromkeys(lines))

    def _footnotes(self, chosen: Chosen) -> list[str]:
        facts = [self.facts[at] for at in sorted(chosen)]
        implied = {one for fact in facts for one in fact.implies}
        footnotes = (one for fact in facts for one in fact.footnotes if one not in implied)
        return list(dict.fromkeys(footnotes))

    def _cue(self, chosen: Chosen) -> list[str]:
        left = [fact for at, fact in enumerate(self.facts) if at not in chosen]
        if count := sum(fact.hazards for fact in left):
            return [self.voice.say("{count} more, text MORE.", count=count)]
        is_cut = any(fact.need <= Need.WANTED for fact in left)
        return [self.voice.say("Text MORE for the rest.")] if is_cut else []
