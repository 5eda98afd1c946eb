"""Runs a notebook as its author would: a cell that fails does not stop the ones after it."""

import __future__

import ast
import inspect
import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise
from types import CodeType
from typing import Any

from tournament.languages.python.console import NobodyAnswers
from tournament.languages.python.magics import without_magics
from tournament.languages.python.messages.loading import CellFailed, LineSkipped
from tournament.languages.python.quoting import quoted, without_folders
from tournament.messages.message import Message
from tournament.submissions.sources import FileSource

MAX_WARNINGS = 20

ONLY_IN_NOTEBOOKS = ("google.colab", "IPython", "ipywidgets", "ipykernel")


def comes_from_a_notebook(source: FileSource) -> bool:
    is_exported = any(mark in source.text for mark in ("get_ipython()", "# In[", "google.colab"))
    return bool(source.cells) or is_exported


class Notebook:
    """One run of a notebook, or of a script that was exported from one, which has no cells."""

    def __init__(self, source: FileSource, definition: re.Pattern[str]) -> None:
        """`definition` finds where a text defines a strategy. Raises SyntaxError."""
        self._source = source
        self._definition = definition
        self._lines = source.text.split("\n")
        self._starts = [first for first, _ in source.cells]
        self._skipped: dict[int, Message] = {}  # By line.
        self._unavailable: set[str] = set()  # The names that the skipped lines would have set.
        self.text = self._without_broken_cells()
        self.code = self._compiled(self.text)

    @property
    def warnings(self) -> list[Message]:
        return [self._skipped[line] for line in sorted(self._skipped)[:MAX_WARNINGS]]

    def run(self, namespace: dict[str, Any]) -> None:
        tree = without_magics(self.text, ast.parse)
        namespace["__doc__"] = ast.get_docstring(tree, clean=False)
        # Run by itself, any other string would become the docstring.
        statements = [statement for statement in tree.body if not _is_a_constant(statement)]
        for _, in_cell in groupby(statements, lambda node: self._source.place(node.lineno).cell):
            for statement in in_cell:
                try:
                    self._run_or_skip(statement, namespace)
                except (NobodyAnswers, MemoryError):
                    raise
                except Exception as error:
                    if not self._can_go_on_from(statement.lineno):
                        raise
                    self._note_failure(error, statement.lineno, str(error))
                    break

    def _run_or_skip(self, statement: ast.stmt, namespace: dict[str, Any]) -> None:
        try:
            self._execute(statement, namespace)
        except (ImportError, NameError) as error:
            if not self._needs_a_notebook(statement, error):
                raise
            self._unavailable.update(_names_set_by(statement))
            code = quoted(ast.unparse(statement))
            self._skipped[statement.lineno] = LineSkipped(
                code, self._source.place(statement.lineno)
            )

    def _execute(self, statement: ast.stmt, namespace: dict[str, Any]) -> None:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        flags |= self.code.co_flags & __future__.annotations.compiler_flag
        code = compile(ast.Module([statement], []), self._source.path, "exec", flags)
        outcome = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:  # It has an `await`.
            import asyncio

            asyncio.run(outcome)

    def _needs_a_notebook(self, statement: ast.stmt, error: ImportError | NameError) -> bool:
        """Whether it imports what only a notebook has, or is one line that uses such a thing."""
        if isinstance(error, NameError):
            return isinstance(statement, ast.Expr | ast.Assign) and error.name in self._unavailable
        match statement:
            case ast.Import([alias]):
                return alias.name.startswith(ONLY_IN_NOTEBOOKS)
            case ast.ImportFrom(module, [alias, *_]):
                return f"{module}.{alias.name}".startswith(ONLY_IN_NOTEBOOKS)
        return False

    def _can_go_on_from(self, line: int) -> bool:
        """Whether a strategy is defined before this line, and none in the rest of its cell."""
        if not self._starts:
            return False
        end = min((start for start in self._starts if start > line), default=len(self._lines) + 1)
        return self._defines_strategy(1, line) and not self._defines_strategy(line, end)

    def _defines_strategy(self, start: int, end: int) -> bool:
        return bool(self._definition.search("\n".join(self._lines[start - 1 : end - 1])))

    def _without_broken_cells(self) -> str:
        """The text, with blank lines for each cell that is not Python and can be done without."""
        lines = list(self._lines)
        for start, end in pairwise([*self._starts, len(lines) + 1]):
            try:
                self._compiled("\n".join(lines[start - 1 : end - 1]))
            except SyntaxError as error:
                if self._can_go_on_from(start):
                    self._note_failure(error, start + (error.lineno or 1) - 1, error.msg)
                    lines[start - 1 : end - 1] = [""] * (end - start)
        return "\n".join(lines)

    def _compiled(self, text: str) -> CodeType:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        parse = partial(compile, filename=self._source.path, mode="exec", flags=flags)
        code: CodeType = without_magics(text, parse)
        return code

    def _note_failure(self, error: Exception, line: int, words: str) -> None:
        said = quoted(without_folders(words, [os.getcwd(), os.path.dirname(self._source.path)]))
        self._skipped[line] = CellFailed(type(error).__name__, said, self._source.place(line))


def _is_a_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _names_set_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.alias(name, other_name):
                yield other_name or name.partition(".")[0]
            case ast.Name(name, ast.Store()):
                yield name
