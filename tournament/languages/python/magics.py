"""Parses code from a notebook, or a script exported from one, without IPython's own commands.

Those commands are called magics. Each is replaced on its own line, so that line numbers stay.
"""

import ast
import re
from collections.abc import Callable
from typing import TypeVar

from tournament.submissions.notebooks import PYTHON_CELL_MAGICS, SAVING_MAGICS, names_defined_in

MAX_MAGICS = 500

_TIMED = re.compile(r"^(?P<before>\s*(?:[\w, ]+=\s*)?)%time\s+(?=\S)")  # x = %time f()
_MAGIC = re.compile(
    r"""^(?P<indent>\s*)
    (?: (?:[\w,\ ]+=\s*)?[%!]       # %matplotlib inline, or files = !ls
      | \?                          # ?print
      | [\w.]+\?+\s*$               # print?
      | (?:pip|conda)\ +install\b
    )""",
    re.VERBOSE,
)
# How a magic looks once the notebook has been exported as a script.
_EXPORTED = re.compile(
    r"^(?P<indent>[ \t]*)(?:\w+ = )?(?P<call>get_ipython\(\)\.\w+\(.*\))[ \t]*$", re.MULTILINE
)
_MAGIC_IN_A_CELL = re.compile(r"^(?P<indent>[ \t]*)[%!][a-z].*", re.MULTILINE)

Parsed = TypeVar("Parsed")


def without_magics(text: str, parse: Callable[[str], Parsed]) -> Parsed:
    """Only a line that is not Python can be a magic, so a `%` within a sum or a string is safe."""
    if "get_ipython" in text:
        text = _EXPORTED.sub(_python_for_exported, text)
    lines = text.split("\n")
    for _ in range(MAX_MAGICS):
        try:
            return parse("\n".join(lines))
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            if not _replace_magic(lines, index):
                raise
    return parse("\n".join(lines))


def statements_in(text: str) -> list[ast.stmt]:
    """There are none if it is not all Python, as a notebook may play with a broken cell."""
    try:
        return without_magics(text, ast.parse).body
    except SyntaxError:
        return []


def _replace_magic(lines: list[str], index: int) -> bool:
    """Turn the magic at this line into Python. Returns False if there is none."""
    line = lines[index]
    if timed := _TIMED.match(line):
        lines[index] = timed["before"] + line[timed.end() :]
        return True
    if magic := _MAGIC.match(line):
        lines[index] = magic["indent"] + "pass"
        while line.endswith("\\") and index + 1 < len(lines):  # It goes on in the next line.
            index += 1
            line = lines[index]
            lines[index] = ""
        return True
    return False


def _python_for_exported(exported: re.Match[str]) -> str:
    """An exported `%%time` holds its cell's code as a string, which must still be run."""
    try:
        call = ast.parse(exported["call"], mode="eval").body
    except SyntaxError:
        return exported[0]
    code = _code_to_run(call, script=exported.string)
    if code is None:
        return exported["indent"] + "pass"
    code = _MAGIC_IN_A_CELL.sub(r"\g<indent>pass", code)
    return exported["indent"] + f"exec({code!r})"


def _code_to_run(call: ast.expr, script: str) -> str | None:
    match call:
        case ast.Call(
            func=ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
            args=[ast.Constant(magic), *options, ast.Constant(str(code))],
        ):
            is_cell_magic = bool(options)
            if magic == "time" or (magic in PYTHON_CELL_MAGICS and is_cell_magic):
                return code
            if magic in SAVING_MAGICS and any(".py" in ast.unparse(option) for option in options):
                # The module that it saves may be the very strategy, but must replace nothing.
                clashes = names_defined_in(code) & names_defined_in(script)
                return None if clashes else code
    return None
