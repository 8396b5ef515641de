"""Decides which of the type checker's findings stop a run. It also rejects much working code."""

import ast
import builtins
import re
from collections.abc import Collection
from dataclasses import dataclass

from trailtext.sandbox.source import Source

_CALL_FAULTS = ("unknown-argument", "missing-argument", "too-many-positional-arguments")
_USE_FAULTS = ("not-subscriptable", "not-iterable", "unresolved-attribute")
_DYNAMIC_NAMES = re.compile(r"\b(NameError|locals|exec)\b|except\s*(Exception\b|:)|import \*")


@dataclass(frozen=True)
class TypeFault:
    line: int
    rule: str
    message: str

    def __str__(self) -> str:
        advice = " Add `await`." if self.lacks_await else ""
        return f"line {self.line}: {self.sentence}{advice}"

    @property
    def sentence(self) -> str:
        return self.message[:200] + ("" if self.message.endswith("?") else ".")

    @property
    def lacks_await(self) -> bool:
        misused = self.rule in _USE_FAULTS and re.search(r"`(types\.)?CoroutineType", self.message)
        return self.rule == "unused-awaitable" or bool(misused)


def is_certain(finding: TypeFault, source: Source, functions: Collection[str]) -> bool:
    """Whether the line would fail, or do nothing, whatever the data turned out to be."""
    if finding.lacks_await:
        return not re.search(r"create_task|gather|ensure_future", source.line(finding.line))
    if finding.rule == "invalid-key":
        return _is_misspelt_key(finding, source)
    if finding.rule == "unresolved-reference":
        name = _quoted(r"`(\w+)`", finding.message)
        known = hasattr(builtins, name) or name in source.assigned_names
        return not known and not _DYNAMIC_NAMES.search(source.text)
    if _quoted(r"function `(\w+)`", finding.message) not in functions:
        return False
    # Only a literal's type is sure. `str | None` may never be None, and a tuple serves as a list.
    wrong_literal = finding.rule == "invalid-argument-type" and re.search(
        r"found `Literal\[[^`,]*\]`", finding.message
    )
    return finding.rule in _CALL_FAULTS or bool(wrong_literal)


def _is_misspelt_key(finding: TypeFault, source: Source) -> bool:
    """Code may add keys of its own to a row, or test for one before it reads it."""
    key = _quoted(r'Unknown key "([^"]*)"', finding.message)
    subscripts = [node for node in source.nodes if isinstance(node, ast.Subscript)]
    reads = {node.slice for node in subscripts if isinstance(node.ctx, ast.Load)}
    if not key or "KeyError" in source.text:
        return False
    for node in source.nodes:
        if isinstance(node, ast.Constant) and node.value == key and node not in reads:
            return False
    computes_keys = re.search(r"\.update\(|\.setdefault\(|\|=", source.text) or any(
        isinstance(node.ctx, ast.Store) and not isinstance(node.slice, ast.Constant)
        for node in subscripts
    )
    if computes_keys and re.search(rf"\b{re.escape(key)}\s*=", source.text):
        return False
    return "did you mean" in finding.message or not computes_keys


def _quoted(pattern: str, message: str) -> str:
    found = re.search(pattern, message)
    return found[1] if found else ""
