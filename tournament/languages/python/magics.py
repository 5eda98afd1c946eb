"""Parses code from a notebook, or a script exported from one, without IPython's own commands."""

import ast
import re
from collections.abc import Callable
from typing import TypeVar

from tournament.submissions.notebooks import PYTHON_CELL_MAGICS, SAVING_MAGICS, names_defined_in

MAX_MAGICS = 500

_TIMED = re.compile(r"^(\s*(?:[\w, ]+=\s*)?)%time\s+(?=\S)")
_MAGIC = re.compile(r"^(\s*)(?:(?:[\w, ]+=\s*)?[%!]|\?|[\w.]+\?+\s*$|(?:pip|conda) +install\b).*")
_EXPORTED = re.compile(r"^([ \t]*)(?:\w+ = )?(get_ipython\(\)\.\w+\(.*\))[ \t]*$", re.MULTILINE)


Parsed = TypeVar("Parsed")


def without_magics(text: str, parse: Callable[[str], Parsed]) -> Parsed:
    """Only a line that is not Python can be a magic, so a `%` within a sum or a string is safe."""
    lines = (
        _EXPORTED.sub(_as_python, text).split("\n") if "get_ipython" in text else text.split("\n")
    )
    for _ in range(MAX_MAGICS):
        try:
            return parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            line, timed = _TIMED.subn(r"\1", lines[at])
            if not timed and not _MAGIC.match(line):
                raise
            lines[at] = line if timed else _MAGIC.sub(r"\1pass", line)
            while not timed and line.endswith("\\") and (at := at + 1) < len(lines):
                line, lines[at] = lines[at], ""
    return parse("\n".join(lines))


def _as_python(match: re.Match[str]) -> str:
    """An exported `%%time` holds its cell's code as a string."""
    try:
        call = ast.parse(match[2], mode="eval").body
    except SyntaxError:
        return match[0]
    match call:
        case ast.Call(
            ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
            [ast.Constant(magic), *options, ast.Constant(str(code))],
        ):
            is_run = magic in PYTHON_CELL_MAGICS and (magic == "time" or options)
            is_module = magic in SAVING_MAGICS and ".py" in "".join(map(ast.unparse, options))
            if is_run or (
                is_module and not names_defined_in(code) & names_defined_in(match.string)
            ):
                code = re.sub(r"(?m)^([ \t]*)[%!][a-z].*", r"\1pass", code)
                return f"{match[1]}exec({code!r})"
    return f"{match[1]}pass"
