"""Words and figures that did not come straight from a tool. Each is marked for what it is."""

import re
from datetime import timedelta

from trailtext.domain.computed import ComputedRow, ComputedTable
from trailtext.domain.phrase import Phrase
from trailtext.text.gsm import to_gsm
from trailtext.text.shaping import sentences_of
from trailtext.wording.backstop import reassures
from trailtext.wording.fact import Fact, Need
from trailtext.wording.hazard import fire_name, short_name
from trailtext.wording.voice import Voice, sentence

ROWS_NEEDED = 3
FRESH_FOR = timedelta(minutes=15)
MAX_SEEN_CHARACTERS = 200
MAX_QUOTATION_CHARACTERS = 150


def general_facts(answer: str, voice: Voice) -> list[Fact]:
    """An answer from general knowledge. What does not fit waits for MORE, in order."""
    if reassures(answer):
        return [withheld(voice)]
    return quotation_facts(
        Phrase("General advice: {text}"), voice.with_emergency_number(answer), voice
    )


def quotation_facts(mark: Phrase, passage: str, voice: Voice) -> list[Fact]:
    """In pieces that each fit one text with the mark, since a text may be read by itself."""

    def marked(piece: str) -> str:
        return voice.say(mark, text=f'"{piece}"')

    pieces: list[str] = []
    for line in sentences_of(to_gsm(passage).replace('"', "'")):
        if pieces and len(marked(f"{pieces[-1]} {line}")) <= MAX_QUOTATION_CHARACTERS:
            pieces[-1] += f" {line}"
        else:
            pieces.append(line)
    return [Fact(marked(sentence(piece)), series="quotation") for piece in pieces]


def as_title(title: str | None) -> str:
    """With no punctuation, so that it cannot end its brackets and go on as a sentence."""
    return "" if reassures(title or "") else " ".join(re.findall(r"[\w%'/-]+", title or ""))


def seen_fact(text: str, voice: Voice) -> Fact:
    if reassures(text):
        return withheld(voice)
    first = next(iter(sentences_of(text)), "")[:MAX_SEEN_CHARACTERS]
    return Fact(sentence(voice.say("Unchecked, as an AI read it: {text}", text=first)))


def withheld(voice: Voice) -> Fact:
    return Fact(voice.say("I withheld an unchecked answer, as it could read as an all-clear."))


def table_facts(table: ComputedTable, voice: Voice) -> list[Fact]:
    if not table.rows:
        return [Fact(voice.say("Nothing matched in my calculation, which rules nothing out."))]
    heading = voice.say("Computed")
    facts = []
    for number, row in enumerate(table.rows, 1):
        line = f"{number}) {_row(row, voice)}" if len(table.rows) > 1 else _row(row, voice)
        facts.append(
            Fact(
                sentence(f"{heading}: {line}" if number == 1 else line),
                Need.ANSWER if number <= ROWS_NEEDED else Need.WANTED,
                caveats=tuple(map(voice.say, table.guesses)),
                footnotes=_age(table, voice),
                series="table",
                fire=row.texts[0] if row.fire_kind else None,
            )
        )
    if table.more_rows:
        text = voice.say("{count} more rows are not listed.", count=table.more_rows)
        facts.append(Fact(text, Need.WANTED, series="table"))
    return facts


def label_in_words(label: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label).lower()


def _age(table: ComputedTable, voice: Voice) -> tuple[str, ...]:
    """A feed that was fetched just now may hold a report from yesterday."""
    is_told = all(row.reported_at for row in table.rows)
    if table.as_of is None or (is_told and voice.now - table.as_of < FRESH_FOR):
        return ()
    return (voice.say("Feeds as of {age} ago; reports may be older.", age=voice.age(table.as_of)),)


def _row(row: ComputedRow, voice: Voice) -> str:
    say, cells = voice.say, [*map(short_name, row.texts)]
    if row.fire_kind:
        cells[0] = fire_name(row.texts[0], row.fire_kind, voice)
    if row.acres:
        cells.append(voice.area(row.acres))
    if row.percent_contained is not None:
        cells.append(say("{percent}% contained", percent=int(row.percent_contained)))
    if row.aqi is not None:
        cells.append(f"AQI {row.aqi}")
    if row.distance_miles is not None:
        distance = voice.distance(row.distance_miles) if row.distance_miles else "0"
        cells.append(say("{distance} from {place}", distance=distance, place=row.distance_from))
    for label, value in row.computed.items():
        cells.append(
            say(
                "{label} {value} (computed)", label=label_in_words(label), value=voice.number(value)
            )
        )
    if row.reported_at:
        age = voice.age(row.reported_at)
        cells.append(say("mapped {age} ago" if row.is_mapped else "reported {age} ago", age=age))
    return ", ".join(cells)
