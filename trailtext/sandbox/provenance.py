"""Where a run's data came from. Code can build any value, so one is told only if it is traced."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from math import inf
from typing import Any, NamedTuple

import orjson

from layers_store.layer import Layer
from trailtext.domain.thresholds import URGENT_MILES
from trailtext.maps.layer_types import CLOSURES, WILDFIRES
from trailtext.tools.call import ROWS_FOR_THE_MODEL, Step

Row = dict[str, Any]
NamedRows = dict[str, list[Row]]  # by the key that results list them under

NAMED_LISTS = ("fires", "closures", "places")
MAX_PASSED_ON = 50  # rows of a kind that must be told, of one call
MAX_REMEMBERED = 10_000
_SAVED_AT = "savedAt"
_LIST_OF_LAYER = {WILDFIRES.name: "fires", CLOSURES.name: "closures"}
_OUR_OWN_PROSE = {"message", "assumption", "caveats", "status"}


class SourceRow(NamedTuple):
    row: Row
    is_fire: bool = False
    place: str | None = None  # what its distance is from, if that is still known

    @property
    def saved_at(self) -> datetime | None:
        """When an earlier run found it. Copying it to a new variable makes it no younger."""
        return datetime.fromisoformat(self.row[_SAVED_AT]) if _SAVED_AT in self.row else None


@dataclass
class Provenance:
    steps: list[Step] = field(default_factory=list)  # each cut to the rows that may have to be told
    earlier: NamedRows = field(default_factory=dict)  # that saved variables may hold
    _rows: list[tuple[str, list[Row], str | None]] = field(default_factory=list)  # list, place
    _data: list[Any] = field(default_factory=list)

    def add_step(self, step: Step) -> None:
        """So that thousands of fires do not travel on with the answer."""
        result = step.outcome.result
        self.steps.append(
            replace(step, outcome=step.outcome.model_copy(update={"result": _trimmed(result)}))
        )
        if step.place and result["status"] in ("ok", "empty"):
            self._data.append(result)
            self._rows.append(("", [result | {"name": step.place.name}], None))
            self._rows += [(key, result.get(key, []), step.place.name) for key in NAMED_LISTS]

    def add_layer(self, layer: Layer, rows: list[Row]) -> None:
        """A title that code gave may name any place, so no distance is told as from there."""
        if key := _LIST_OF_LAYER.get(layer.type):
            self._rows.append((key, rows, None if layer.is_retitled else layer.title or None))

    def add_data(self, data: Any) -> None:
        """From an MCP server."""
        self._data.append(data)

    def rows_named(self) -> dict[str, list[SourceRow]]:
        named: dict[str, list[SourceRow]] = {}
        for key, rows, place in (
            *reversed(self._rows),
            *((key, rows, None) for key, rows in self.earlier.items()),
        ):
            for row in rows:
                name = str(row.get("name") or "").casefold()
                for form in {
                    name,
                    name.partition(",")[0],
                    *([f"{name} fire"] if key == "fires" else []),
                }:
                    named.setdefault(form, []).append(SourceRow(row, key == "fires", place))
        return named

    def texts(self) -> set[str]:
        return {
            text.casefold()
            for text in _texts([self._data, self.earlier, [rows for _, rows, _ in self._rows]])
        }

    def to_remember(self, now: datetime) -> NamedRows:
        """Newest first, so that the oldest are the ones to go."""
        found = [*((key, rows) for key, rows, _ in reversed(self._rows)), *self.earlier.items()]
        return {
            name: _distinct((row for key, rows in found if key == name for row in rows), now)
            for name in NAMED_LISTS
        }


def _trimmed(result: Row) -> Row:
    result = dict(result)
    for key in ("hotspots", *NAMED_LISTS):
        rows = result.get(key, [])
        further = rows[ROWS_FOR_THE_MODEL:]
        if further:
            required = [row for row in further if _must_be_told(row)][:MAX_PASSED_ON]
            more = f"more{key.title()}"
            result[key] = rows[:ROWS_FOR_THE_MODEL] + required
            result[more] = result.get(more, 0) + len(further) - len(required)
    return result


def _must_be_told(row: Row) -> bool:
    return bool(row.get("crossings") or row.get("blockedBy")) or (
        row.get("distanceMiles", inf) <= URGENT_MILES and "position" not in row
    )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from (
            text for key, one in value.items() if key not in _OUR_OWN_PROSE for text in _texts(one)
        )
    elif isinstance(value, list):
        yield from (text for one in value for text in _texts(one))


def _distinct(rows: Iterable[Row], now: datetime) -> list[Row]:
    """The first of each, with the time at which it was first saved."""
    kept: dict[bytes, Row] = {}
    for row in rows:
        kept.setdefault(orjson.dumps({_SAVED_AT: None} | row | {_SAVED_AT: None}), row)
    return [{_SAVED_AT: now.isoformat()} | row for row in list(kept.values())[:MAX_REMEMBERED]]
