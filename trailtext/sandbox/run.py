"""One run of the model's code: restore, check, run, and save only if all of it went well."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from trailtext.clock import Deadline
from trailtext.domain.computed import ComputedTable
from trailtext.errors import Invalid
from trailtext.sandbox.checking import is_certain
from trailtext.sandbox.host import ToolHost
from trailtext.sandbox.interpreter import (
    DumpRefused,
    Interpreter,
    Output,
    Raised,
    Session,
    Variable,
    interpreter,
)
from trailtext.sandbox.limits import Limits, Stopped
from trailtext.sandbox.memory import Memory
from trailtext.sandbox.source import Source
from trailtext.sandbox.stubs import own_stubs
from trailtext.sandbox.telling import Teller, rows_in
from trailtext.sandbox.values import TooLarge, to_plain
from trailtext.state.variables import SavedVariables, VariablesLost, VariableStore
from trailtext.tools.call import Outcome
from trailtext.tools.code import Ran, RunFailed
from trailtext.tools.conditions import Conditions
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.tools.layers import Queued

MAX_REMARKS = 3  # of one kind
MAX_SHAPE_CHARACTERS = 400
MAX_SHAPES = 500
_NO_HELP = ("invalid-syntax", "import-not-found", "unresolved-reference")  # the error says as much


@dataclass
class Run:
    source: Source
    host: ToolHost
    variables: VariableStore
    limits: Limits
    deadline: Deadline
    now: datetime
    _remarks: list[str] = field(default_factory=list)
    _variables_set_at: list[datetime] = field(default_factory=list)  # of those that it reads

    def outcome(self) -> Outcome:
        output = Output(self.limits.output_characters)
        result: Ran | RunFailed
        try:
            value = self._execute(output)
        except Stopped as stop:
            self.host.helpers.numbers.unqueue()
            message = " ".join([str(stop), *self._caveats(output), "No variable was changed."])
            result = RunFailed(status="invalid", message=message, output=output.text)
        else:
            remarks = " ".join(self._caveats(output))
            result = Ran(
                status="ok",
                value=value,
                output=output.text,
                message=remarks or None,
                table=self._table(value),
            )
        steps = self.host.provenance.steps
        missing = {
            str(gap.provides)
            for step in steps
            for gap in step.outcome.gaps
            if gap.state == "unavailable"
        }
        last_first = [step.outcome for step in reversed(steps)]
        return Outcome.of(
            result.model_copy(update={"unavailable": sorted(missing)}),
            next((one.place for one in last_first if one.place), None),
            picture=self.host.picture if isinstance(result, Ran) else None,
            shown=next((one.shown for one in last_first if one.shown), None),
            inner_steps=steps,
        )

    def _table(self, value: Any) -> ComputedTable | None:
        """What the code told, or else its value if that could have been."""
        helpers, provenance = self.host.helpers, self.host.provenance
        table = helpers.table
        with suppress(Invalid):
            if table is None and (rows := rows_in(value)):
                table = Teller(provenance, helpers.context.hikers_words).table(rows)
                table = table if all(row.texts for row in table.rows) else None
        if table is None:
            return None
        results = [step.result for step in provenance.steps if step.tool]
        times = [one.as_of for one in results if isinstance(one, Hazards | Conditions | Queued)]
        times += [layer.as_of for layer in helpers.tables.layers_read]
        places = [step.place for step in provenance.steps if step.place]
        guesses = dict.fromkeys(
            [*helpers.guesses, *(one for place in places for one in place.guesses)]
        )
        as_of = min(filter(None, [table.as_of, *times, *self._variables_set_at]), default=None)
        return table.model_copy(update={"as_of": as_of, "guesses": list(guesses)[:MAX_REMARKS]})

    def _execute(self, output: Output) -> Any:
        saved = self.variables.summary()
        memory = self._recall(saved)
        saved_names = list(saved.shapes) if saved and memory.dump else []
        self.host.provenance.earlier = memory.named_rows
        read = sorted(self.source.free_names.intersection(saved_names))
        if saved:
            self._warn_of_old(read, saved)
            self._variables_set_at = [
                saved.when_set(name) for name in read if saved.holds_data(name)
            ]
        with interpreter(self.limits, self.deadline, self.now) as monty:
            hints = self._check(monty, saved_names)
            with self._restored(monty, memory) as (session, inputs):
                try:
                    value = session.run(self.source.runnable(), self.host, output, inputs)
                except Raised as error:
                    raise Stopped(self._located(error, hints)) from None
                value = self._fitted(value)
                dump = session.dump()
                variables = session.variables(skip=self.host.names)
        if variables or saved:
            self._save(dump, variables, saved)
        return value

    def _recall(self, saved: SavedVariables | None) -> Memory:
        try:
            return Memory.from_bytes(self.variables.load(saved)) if saved else Memory()
        except VariablesLost:
            self._remarks.append("The saved variables could not be restored, and are gone.")
            return Memory()

    def _warn_of_old(self, names: list[str], saved: SavedVariables) -> None:
        old = [f"`{name}`{note}" for name in names if (note := saved.age_note(name, self.now))]
        if old:
            self._remarks.append(f"Old data was read: {', '.join(_few(old))}.")

    @contextmanager
    def _restored(
        self, monty: Interpreter, memory: Memory
    ) -> Iterator[tuple[Session, dict[str, Any]]]:
        with ExitStack() as open_session:
            try:
                session, inputs = open_session.enter_context(monty.session(memory.dump)), {}
            except DumpRefused:
                session = open_session.enter_context(monty.session())
                inputs = memory.plain_variables()
                self._remarks.append(
                    "Saved variables were restored from JSON: functions and imports are gone, "
                    "tuples are lists, and keys are strings."
                )
            yield session, inputs

    def _check(self, monty: Interpreter, saved_names: list[str]) -> dict[int, str]:
        """Stops at what is certainly wrong. The rest, by line, may explain a failure later."""
        stubs = [own_stubs(), *(function.stub for function in self.host.mcp_functions.values())]
        stubs += [f"{name}: Any" for name in saved_names if name not in self.host.names]
        findings = monty.check(self.source.text, "\n".join(stubs))
        certain = [one for one in findings if is_certain(one, self.source, self.host.names)]
        if certain:
            raise Stopped(" ".join(["Not run.", *map(str, certain[:MAX_REMARKS])]))
        return {one.line: one.sentence for one in reversed(findings) if one.rule not in _NO_HELP}

    def _located(self, error: Raised, hints: dict[int, str]) -> str:
        reason = str(error).rstrip(".") + "."
        if error.line is None:
            return reason
        hint = f" Perhaps: {hints[error.line]}" if error.line in hints else ""
        return f"line {error.line}, `{self.source.line(error.line)[:100]}`: {reason}{hint}"

    def _fitted(self, value: Any) -> Any:
        limit = self.limits.value_characters
        try:
            return to_plain(value, limit)
        except TooLarge:
            if self.source.closing_name is None:
                raise Stopped(
                    f"The result is over the limit of {limit:,} characters. "
                    "Keep it in a variable, and end with a count or the few rows that matter."
                ) from None
        self._remarks.append(f"`{self.source.closing_name}` is saved, but too large to show.")
        return None

    def _save(
        self, dump: bytes, variables: dict[str, Variable], replacing: SavedVariables | None
    ) -> None:
        if len(dump) > self.limits.variables_mb << 20 or len(variables) > MAX_SHAPES:
            raise Stopped(
                f"The variables are over the limit of {self.limits.variables_mb} MB and "
                f"{MAX_SHAPES} names. Set large ones to None, and keep table ids instead."
            )
        earlier = {name: at for at, name in enumerate(replacing.shapes if replacing else ())}
        changed = self.source.assigned_names
        names = sorted(variables, key=lambda name: (name in changed, earlier.get(name, MAX_SHAPES)))
        shapes = {name[:100]: variables[name].shape[:MAX_SHAPE_CHARACTERS] for name in names}
        fallback = {name: one.json for name, one in variables.items() if one.json is not None}
        memory = Memory(dump, fallback, self.host.provenance.to_remember(self.now))
        self.variables.save(memory.to_bytes(), shapes, changed, replacing)

    def _caveats(self, output: Output) -> list[str]:
        """What the tools warned of. Code that passes over a failure must not hide it too."""
        steps = self.host.provenance.steps
        failures = [(step.name, step.result) for step in steps if step.outcome.is_failure]
        failed = [
            f"{name}: {one.status}: {one.message[:200]}"
            for name, one in failures
            if isinstance(one, Failure)
        ]
        searches = [step.result for step in steps if step.tool and isinstance(step.result, Hazards)]
        guesses = [one for step in steps if step.place for one in step.place.guesses]
        stale = [gap for step in steps for gap in step.outcome.gaps if gap.as_of]
        return [
            *self._remarks,
            *([f"{len(failed)} of {len(steps)} tool calls failed."] if failed else []),
            *_few(failed),
            *_few([one for search in searches for one in search.caveats]),
            *_few([f"Assumed: {one}" for one in (*guesses, *self.host.helpers.guesses)]),
            *_few([f"{gap.provides} last updated {gap.to_json()['asOf']}." for gap in stale]),
            *_few(
                [
                    f"A place is not covered by {feed}."
                    for one in searches
                    for feed in one.not_covered
                ]
            ),
            *([f"Output was cut at {output.max_characters:,} characters."] if output.cut else []),
        ]


def _few(remarks: list[str]) -> list[str]:
    return list(dict.fromkeys(remarks))[:MAX_REMARKS]
