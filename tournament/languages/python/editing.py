"""Writes tips for a Python function, in its own names and with its own way of answering."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from tournament.engine.lines import VALUES, TipLine
from tournament.languages.calls import signature_for
from tournament.languages.editing import USUAL_STEP, Editor, Pasted, ToEdit, indent_of
from tournament.languages.python.magics import statements_in
from tournament.pig.answers import meaning_of_word
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.entry import Entry
from tournament.submissions.sources import Source, text_of
from tournament.support.quiet import without_warnings
from tournament.support.text import lines_of_code


@dataclass(frozen=True, kw_only=True)
class PythonEditor(Editor):
    words: tuple[str, str] | None = None  # For rolling and for holding, if it answers in words.
    lines: Sequence[str] = ()  # Those of its file.
    definition: ast.FunctionDef | None = None

    def code(self, line: TipLine) -> list[str]:
        statement = f"return {self._written(line.answer)}"
        if not line.condition.comparisons:
            return [statement]
        return [f"if {self.spelt(str(line.condition))}:", self.step + statement]

    def _written(self, answer: bool | str) -> str:
        roll, hold = (f'"{word}"' for word in self.words) if self.words else ("True", "False")
        if isinstance(answer, bool):
            return roll if answer else hold
        return f"{roll} if {self.spelt(answer)} else {hold}" if self.words else self.spelt(answer)

    def pasted(self, code: Sequence[str], new_values: Sequence[str]) -> Pasted:
        assert self.definition
        lines = list(self.lines)
        first = _first_statement(self.definition)
        row = _first_line_of(first) - 1
        indented = [self.indent + line for line in code]
        if _shares_its_line(first, lines):
            before, statement = _cut(lines[row], first.col_offset)
            lines[row : row + 1] = [before.rstrip("; "), *indented, self.indent + statement]
        else:
            lines[row:row] = indented
        row = self._add_arguments(lines, new_values) if new_values else self.definition.lineno - 1
        return Pasted("\n".join(lines), lines[row].rstrip(), self.definition.lineno)

    def _add_arguments(self, lines: list[str], values: Sequence[str]) -> int:
        """Put them after the last that has no default, and return the row that has changed."""
        assert self.definition
        declared = self.definition.args
        positional = [*declared.posonlyargs, *declared.args]
        required = positional[: len(positional) - len(declared.defaults)]
        names = ", ".join(values)
        if required:
            last = required[-1]
            assert last.end_lineno and last.end_col_offset
            row = last.end_lineno - 1
            before, after = _cut(lines[row], last.end_col_offset)
            lines[row] = f"{before}, {names}{after}"
        else:
            row = self.definition.lineno - 1
            comma = ", " if ast.unparse(declared) else ""
            lines[row] = lines[row].replace("(", f"({names}{comma}", 1)
        return row


def editor_for(strategy: ToEdit) -> PythonEditor:
    entry = strategy.entry if strategy.offer.goes_by_entry else None
    nodes = [] if strategy.source.is_built_in else _nodes_in(strategy.source)  # Nobody edits those.
    definition = _definition_at(strategy.offer.line, nodes)
    if entry:
        names = _names_by_entry(strategy, entry, definition)
        editor = PythonEditor(function=entry.function, names=names, new_names={})
    else:
        names = {value: value for value in VALUES if value in strategy.offer.arguments}
        taken = _names_taken_in(definition) if definition else set(strategy.offer.parameters)
        new_names = {value: value for value in VALUES if value not in {*names, *taken}}
        editor = PythonEditor(function=FUNCTION_NAME, names=names, new_names=new_names)
    if not definition:
        return editor
    editor = replace(editor, is_called=_is_called(definition.name, nodes))
    return _at_the_top_of(definition, editor, strategy)


def _at_the_top_of(
    definition: ast.FunctionDef, editor: PythonEditor, strategy: ToEdit
) -> PythonEditor:
    lines = lines_of_code(text_of(strategy.source))
    first = _first_statement(definition)
    place = strategy.source.place(_first_line_of(first))
    outer = indent_of(lines[definition.lineno - 1])
    indent = indent_of(lines[_first_line_of(first) - 1])
    spot = f"above {place}"
    if _shares_its_line(first, lines):
        spot = f"on new lines before the statement in {place}"
    if len(indent) <= len(outer):  # Its body is on the line of its `def`.
        indent = outer + ("\t" if "\t" in outer else USUAL_STEP)
        spot = f"after moving what follows the colon in {place} to a line of its own"
    return replace(
        editor,
        function=definition.name,
        spot=spot,
        indent=indent,
        step=indent[len(outer) :],
        words=_words_returned_by(definition),
        lines=lines,
        definition=definition,
    )


def _nodes_in(source: Source) -> list[ast.AST]:
    """Each cell of a notebook is parsed alone, since one that is broken does not stop the rest."""
    lines = text_of(source).split("\n")
    starts = [first - 1 for first, _ in source.cells] or [0]
    nodes: list[ast.AST] = []
    for start, stop in pairwise([*starts, len(lines)]):
        in_its_place = "\n" * start + "\n".join(lines[start:stop])
        with without_warnings():
            nodes += [node for each in statements_in(in_its_place) for node in ast.walk(each)]
    return nodes


def _is_called(function: str, nodes: Sequence[ast.AST]) -> bool:
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name == function:
                return True
    return False


def _definition_at(line: int | None, nodes: Sequence[ast.AST]) -> ast.FunctionDef | None:
    """A lambda has none. Nor has a function that is another file's, or in no file at all."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and _first_line_of(node) == line:
            return node
    return None


def _names_by_entry(
    strategy: ToEdit, entry: Entry, definition: ast.FunctionDef | None
) -> dict[str, str]:
    """It has only what the entry passes it, perhaps in a field or within a tuple."""
    values = dict(strategy.offer.own_names)
    if definition:
        declared = [each.arg for each in [*definition.args.posonlyargs, *definition.args.args]]
        itself = declared[0] if declared else ""
        is_method = itself in ("self", "cls") or bool(entry.assignments)
        passed = list(takewhile(lambda value: not isinstance(value, ast.Starred), entry.call.args))
        positional = (declared[1:] if is_method else declared)[: len(passed)]
        values = signature_for(entry, positional).values | values
        values = {value: re.sub(r"^self\.", f"{itself}.", name) for value, name in values.items()}
    return {value: values[value] for value in VALUES if value in values}


def _names_taken_in(definition: ast.FunctionDef) -> set[str]:
    """A new argument must not hide a global. A local is harmless, since it is set before use."""
    nodes = list(ast.walk(definition))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    taken = {name.id for name in names} - local
    taken |= {node.arg for node in ast.walk(definition.args) if isinstance(node, ast.arg)}
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal):
            taken.update(node.names)
    return taken


def _words_returned_by(definition: ast.FunctionDef) -> tuple[str, str] | None:
    """The course's own game may understand nothing else."""
    by_meaning: dict[float | None, str] = {}
    for statement in ast.walk(definition):
        if isinstance(statement, ast.Return):
            for word in _texts_that_could_be(statement.value):
                by_meaning.setdefault(meaning_of_word(word), word.strip())
    if 1.0 not in by_meaning and 0.0 not in by_meaning:
        return None
    return by_meaning.get(1.0, "roll"), by_meaning.get(0.0, "hold")


def _texts_that_could_be(value: ast.expr | None) -> list[str]:
    match value:
        case ast.Constant(str(text)):
            return [text]
        case ast.IfExp():
            return _texts_that_could_be(value.body) + _texts_that_could_be(value.orelse)
    return []


def _first_statement(definition: ast.FunctionDef) -> ast.stmt:
    """The docstring has to stay above any tips, or it would no longer describe the strategy."""
    has_docstring = ast.get_docstring(definition) is not None
    return definition.body[1] if has_docstring and definition.body[1:] else definition.body[0]


def _first_line_of(statement: ast.stmt) -> int:
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return decorators[0].lineno if decorators else statement.lineno


def _shares_its_line(statement: ast.stmt, lines: Sequence[str]) -> bool:
    before, _ = _cut(lines[statement.lineno - 1], statement.col_offset)
    return bool(before.strip())


def _cut(line: str, offset: int) -> tuple[str, str]:
    """The parser counts in bytes."""
    encoded = line.encode()
    return encoded[:offset].decode(), encoded[offset:].decode()
