"""Reads the model's code, and bridges two gaps in the interpreter without moving any line."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Source:
    text: str

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self._tree))

    @cached_property
    def closing_name(self) -> str | None:
        """The variable that the last statement assigns, which is then taken for the result."""
        match self._tree.body[-1:]:
            case (
                [ast.Assign(targets=[ast.Name(id=name), *_])]
                | [ast.AugAssign(target=ast.Name(id=name))]
                | [ast.AnnAssign(target=ast.Name(id=name), value=ast.expr())]
            ):
                return name
        return None

    @property
    def assigned_names(self) -> set[str]:
        names = (node for node in self.nodes if isinstance(node, ast.Name))
        return {node.id for node in names if isinstance(node.ctx, ast.Store)}

    @property
    def free_names(self) -> set[str]:
        """Those that it uses and never assigns."""
        return {node.id for node in self.nodes if isinstance(node, ast.Name)} - self.assigned_names

    def line(self, number: int) -> str:
        return "".join(re.split(r"\r\n?|\n", self.text)[number - 1 : number]).strip()

    def runnable(self) -> str:
        text = self._with_iterators()
        return f"{text}\n{self.closing_name}" if self.closing_name else text

    def _with_iterators(self) -> str:
        """The interpreter makes a list of a generator expression, and `next` refuses a list."""
        if not any(isinstance(node, ast.Name) and node.id == "next" for node in self.nodes):
            return self.text
        lines = self.text.encode().splitlines(keepends=True)  # columns count bytes
        insertions = []
        for node in self.nodes:
            if isinstance(node, ast.GeneratorExp) and node.end_lineno and node.end_col_offset:
                first, opening = node.lineno - 1, node.col_offset
                last, closing = node.end_lineno - 1, node.end_col_offset - 1
                # Before Python 3.12, a position inside an f-string may be wrong.
                if lines[first][opening:][:1] + lines[last][closing:][:1] == b"()":
                    insertions += [(first, opening + 1, b"iter("), (last, closing, b")")]
        for row, column, text in sorted(insertions, reverse=True):
            lines[row] = lines[row][:column] + text + lines[row][column:]
        return b"".join(lines).decode()

    @cached_property
    def _tree(self) -> ast.Module:
        """Empty for code that does not parse here: the interpreter has the last word on syntax."""
        try:
            with warnings.catch_warnings(action="ignore"):  # which would put code in the log
                return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return ast.Module(body=[], type_ignores=[])
