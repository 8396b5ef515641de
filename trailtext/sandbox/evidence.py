"""What the fact check may believe about a run: rows as our own tools gave them, and no others.

Code can build any string, so its result proves nothing. It only selects which true rows are
passed on, which keeps thousands of fires from travelling with every answer.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import orjson

from trailtext.maps.layer_types import CLOSURES, COMPUTED, WILDFIRES
from trailtext.tools.call import ROWS_FOR_THE_MODEL, Outcome, Step
from trailtext.tools.code import EARLIER_ROWS, LAYER_ROWS

Row = dict[str, Any]
NamedRows = dict[str, list[Row]]  # by the key that results list them under

NAMED_LISTS = ("fires", "closures", "places")
CLOSE_MILES = 5  # a reply may not leave these out
MAX_PASSED_ON = 1500  # rows of a kind, shared among the steps
MAX_REMEMBERED = 10_000
_LIST_OF_LAYER = {WILDFIRES.name: "fires", CLOSURES.name: "closures"}


@dataclass
class Evidence:
    earlier: NamedRows = field(default_factory=dict)  # has no keys until real data has been read
    reads_variables: bool = False
    steps: list[Step] = field(default_factory=list)
    from_layers: NamedRows = field(default_factory=dict)

    def add_layer(self, layer_type: str, rows: list[Row]) -> None:
        if layer_type != COMPUTED.name:  # whose rows are whatever code made them
            self.from_layers = self.from_layers or {key: [] for key in NAMED_LISTS}
        if key := _LIST_OF_LAYER.get(layer_type):
            self.from_layers[key] += rows

    def inner_steps(self, shown: str) -> list[Step]:
        """`shown` is all that the model will see of the run."""
        words = _words(shown)
        share = MAX_PASSED_ON // (len(self.steps) + 2)
        steps = [_trimmed(step, words, share) for step in self.steps]
        for name, lists, was_read in (
            (LAYER_ROWS, self.from_layers, True),
            (EARLIER_ROWS, self.earlier, self.reads_variables),
        ):
            named = {key: [rows[i] for i in _named(rows, words)] for key, rows in lists.items()}
            result = {key: rows[:share] for key, rows in named.items() if rows}
            if result or (lists and was_read):
                outcome = Outcome(result={"status": "ok", **result})
                steps.append(Step(name=name, arguments={}, outcome=outcome))
        return steps

    def to_remember(self) -> NamedRows:
        """Newest first, so that the oldest are the ones to go."""
        if not (self.steps or self.from_layers or self.earlier):
            return {}
        found = [*(step.outcome.result for step in reversed(self.steps)), self.from_layers]
        return {
            key: _distinct(row for lists in (*found, self.earlier) for row in lists.get(key, ()))
            for key in NAMED_LISTS
        }


def _trimmed(step: Step, words: str, share: int) -> Step:
    result = dict(step.outcome.result)
    for key in ("hotspots", *NAMED_LISTS):
        rows = result.get(key, ())
        if len(rows) <= ROWS_FOR_THE_MODEL:
            continue
        close = [i for i, row in enumerate(rows) if row["distanceMiles"] <= CLOSE_MILES]
        kept = {*range(ROWS_FOR_THE_MODEL), *_named(rows, words)[:share], *close[:share]}
        result[key] = [rows[index] for index in sorted(kept)]
        more = f"more{key.title()}"
        result[more] = result.get(more, 0) + len(rows) - len(kept)
    return step.model_copy(update={"outcome": step.outcome.model_copy(update={"result": result})})


def _named(rows: list[Row], words: str) -> list[int]:
    """The indices of the rows whose names appear, in the order that they do."""
    places = [words.find(_words(row["name"])) if row.get("name") else -1 for row in rows]
    return sorted((i for i, place in enumerate(places) if place >= 0), key=places.__getitem__)


def _words(text: str) -> str:
    unescaped = text.replace("\\n", " ").replace("\\t", " ")
    return " ".join(["", *re.findall(r"[^\W_]+", unescaped.casefold()), ""])


def _distinct(rows: Iterable[Row]) -> list[Row]:
    return list({orjson.dumps(row): row for row in rows}.values())[:MAX_REMEMBERED]
