"""Turns the rows that code hands over into a table for the hiker, or says why it cannot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from trailtext.domain.computed import ComputedRow, ComputedTable
from trailtext.errors import Invalid
from trailtext.sandbox.provenance import Provenance, Row, SourceRow
from trailtext.text.names import quoted
from trailtext.wording.backstop import reassures
from trailtext.wording.unchecked import label_in_words

MAX_ROWS = 10
MAX_CELLS = 5
MAX_NUMBER = 1e15
_LABEL = re.compile(r"[A-Za-z][A-Za-z _]{0,23}")
_UNLABELLED = "value"
_OWN_LABELS = {"acres": "acres", "percentContained": "percent_contained", "aqi": "aqi"}
_SPELT_ANYHOW = {key.lower(): key for key in (*_OWN_LABELS, "distanceMiles")}
_UNSAID = {"shape", "kind"}  # geometry, and what a fire's name already says


def refuse_reassurance(*titles: str) -> None:
    if any(map(reassures, titles)):
        raise Invalid("A title or label may not say that anything is safe, open or absent.")


def rows_in(value: Any) -> list[Row]:
    """A run's value as rows, if it has the look of a table."""
    if isinstance(value, dict) and all(isinstance(one, int | float) for one in value.values()):
        return [{"name": name, _UNLABELLED: one} for name, one in value.items()]
    if not isinstance(value, list):
        return []
    lists = [one if isinstance(one, list | dict) else [one] for one in value[: MAX_ROWS * 100]]
    return [
        dict(zip(("name", _UNLABELLED), one, strict=False)) if isinstance(one, list) else one
        for one in lists
    ]


@dataclass(frozen=True)
class Teller:
    provenance: Provenance
    hikers_words: str

    def table(self, rows: Sequence[Row]) -> ComputedTable:
        told = [self._row(row) for row in rows[:MAX_ROWS]]
        return ComputedTable(
            rows=[row for row, _ in told],
            more_rows=len(rows) - len(told),
            as_of=min((one.saved_at for _, one in told if one and one.saved_at), default=None),
        )

    def _row(self, row: Row) -> tuple[ComputedRow, SourceRow | None]:
        cells = {_label(key): one for key, one in row.items() if one is not None}
        cells = {key: one for key, one in cells.items() if key not in _UNSAID}
        if not (0 < len(cells) <= MAX_CELLS and all(map(_is_cell, cells.values()))):
            raise Invalid(
                f"A row may have {MAX_CELLS} cells, each a text or a number. "
                "Select the columns to tell."
            )
        texts = {key: one for key, one in cells.items() if isinstance(one, str)}
        numbers = {key: one for key, one in cells.items() if not isinstance(one, str)}
        name = next(iter(texts.values()), "")
        sources = self._rows.get(name.casefold(), []) if name else []
        for at, (key, text) in enumerate(texts.items()):
            # Beside a name, a word from "is the PCT open?" would read as the answer.
            if at or not (sources or (numbers and quoted(text, self.hikers_words))):
                self._trace(key, text, sources)
        refuse_reassurance(" ".join(texts.values()))
        source = max(
            sources,
            key=lambda one: sum(_has(one, key, cell) for key, cell in numbers.items()),
            default=None,
        )
        given: Row = {"texts": [*texts.values()], "computed": {}}
        if source and source.is_fire:
            given["texts"][0] = source.row["name"]
            given["fire_kind"] = source.row.get("kind", "wildfire")
            given["reported_at"] = source.row.get("asOf")
            given["is_mapped"] = not source.row.get("noOutline")
        for key, number in numbers.items():
            given = self._with_number(given, key, number, source)
        if source and source.is_fire and given["computed"]:  # which could pass for these
            given["acres"] = source.row.get("acres")
            given["percent_contained"] = source.row.get("percentContained")
        return ComputedRow.model_validate(given), source

    def _trace(self, key: str, text: str, sources: Sequence[SourceRow]) -> None:
        own = [one.row[key] for one in sources if key in one.row]
        if not (text in own if own else text.casefold() in self._texts):
            raise Invalid(
                f"{text[:40]!r} is not as a tool gave it. Pass texts on unchanged. "
                "Only the name of a row of numbers may be the hiker's words."
            )

    def _with_number(self, given: Row, key: str, number: float, source: SourceRow | None) -> Row:
        if source and key == _UNLABELLED:
            labels = (*_OWN_LABELS, "distanceMiles")
            key = next((label for label in labels if _has(source, label, number)), key)
        is_own = source is not None and _has(source, key, number)
        if source and is_own and key in _OWN_LABELS:
            return given | {_OWN_LABELS[key]: source.row[key]}
        if source and is_own and key == "distanceMiles" and source.place:
            return given | {"distance_miles": source.row[key], "distance_from": source.place}
        if key in _OWN_LABELS or not _LABEL.fullmatch(key):
            raise Invalid(
                f"{key[:30]!r} must be a named row's own value. "
                "Give another number a short label of its own."
            )
        refuse_reassurance(f"{label_in_words(key)} {number:g}")
        return given | {"computed": given["computed"] | {key: number}}

    @cached_property
    def _rows(self) -> dict[str, list[SourceRow]]:
        return self.provenance.rows_named()

    @cached_property
    def _texts(self) -> set[str]:
        return self.provenance.texts()


def _label(key: str) -> str:
    """`percent_contained` reads just as the schema's label does, and so is held to its rule."""
    return _SPELT_ANYHOW.get(re.sub(r"[ _]", "", key).lower(), key)


def _is_cell(value: Any) -> bool:
    """No True or False, which would be the code's verdict on whatever its label says."""
    return isinstance(value, str) or (type(value) in (int, float) and abs(value) < MAX_NUMBER)


def _has(source: SourceRow, key: str, number: float) -> bool:
    """Rounding is allowed, and the true value is what is told."""
    own = source.row.get(key)
    return isinstance(own, int | float) and any(
        number == round(own, digits) for digits in (0, 1, 2, 9)
    )
