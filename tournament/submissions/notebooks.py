"""Turns a Jupyter notebook into one script, which does what running its cells would do."""

import json
import re
import textwrap
from collections import Counter, defaultdict
from typing import NamedTuple

from tournament.support.quiet import without_warnings

NOTEBOOK_ENDING = ".ipynb"
# Any other cell magic makes the cell something else than code, or keeps its names to itself.
PYTHON_CELL_MAGICS = ("time", "capture", "prun")
SAVING_MAGICS = ("writefile", "file")

Cells = tuple[tuple[int, int], ...]  # Each code cell's first line in the script, and its number.

_SAVES_MODULE = re.compile(rf"\s*%%(?:{'|'.join(SAVING_MAGICS)})\b.*?\b(\w+)\.py[\"']?[ \t]*\n")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_SHELL_COMMAND = re.compile(r"\s*(pwd|ls|cd)( +[\w./~-]+)*\s*")
_FUTURE_IMPORT = re.compile(r"^from __future__ import [\w, ]+$", re.MULTILINE)
_FROM_IMPORT = re.compile(r"^from +(?P<module>\w+) +import (?P<names>[\w, *]+)$", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def +(\w+)|class +(\w+)|(\w+) *=[^=])", re.MULTILINE)


class NotANotebook(ValueError):
    pass


class Script(NamedTuple):
    text: str
    cells: Cells


def names_defined_in(code: str) -> set[str]:
    """Finds the functions, classes and variables that code defines at its top level."""
    return {"".join(groups) for groups in _DEFINITION.findall(code)}


def script_of(notebook: str) -> Script:
    """Raises NotANotebook if the text is not a whole notebook."""
    codes = _code_that_runs([re.sub(r"\r\n?", "\n", code) for code in _code_by_cell(notebook)])
    # A script may have these only at its top.
    lines = list(dict.fromkeys(_FUTURE_IMPORT.findall("\n".join(codes))))
    cells = []
    for number, code in enumerate(codes, 1):
        if code.strip():
            cells.append((len(lines) + 1, number))
            lines += _FUTURE_IMPORT.sub("", textwrap.dedent(code)).split("\n")
    return Script("\n".join([*lines, ""]), tuple(cells))


def _code_by_cell(notebook: str) -> list[str]:
    """A cell of prose gives "", so that the others keep their numbers."""
    try:
        saved = json.loads(notebook)
        if "cells" not in saved:  # An old format. Only these are worth nbformat's start-up.
            with without_warnings():
                import nbformat

                saved = nbformat.convert(nbformat.reader.reads(notebook), 4)  # type: ignore[no-untyped-call]
        return [
            "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            for cell in saved["cells"]
        ]
    except Exception:  # It may be any JSON at all, and nbformat raises errors of many kinds.
        raise NotANotebook from None


def _code_that_runs(codes: list[str]) -> list[str]:
    """Empties the cells that are not to run.

    Jupyter does not run a cell that saves a module, but that may be the very strategy. So such a
    cell runs here, and the lines that import from its module are dropped.
    """
    inlined = _modules_to_inline(codes)
    kept = [code if _runs(code) or _module_saved_by(code) in inlined else "" for code in codes]

    def unless_inlined(line: re.Match[str]) -> str:
        return "" if line["module"] in inlined and " as " not in line["names"] else line[0]

    return [_FROM_IMPORT.sub(unless_inlined, code) for code in kept]


def _modules_to_inline(codes: list[str]) -> set[str]:
    """A saved module must not replace what another cell defines. Of two, `strategy` is chosen."""
    in_notebook = names_defined_in("\n".join(filter(_runs, codes)))
    in_module: defaultdict[str, set[str]] = defaultdict(set)
    for code in codes:
        if module := _module_saved_by(code):
            in_module[module] |= names_defined_in(code)
    modules_defining = Counter(name for names in in_module.values() for name in names)
    inlined = set()
    for module, names in in_module.items():
        has_rival = any(modules_defining[name] > 1 for name in names)
        if names.isdisjoint(in_notebook) and (module == "strategy" or not has_rival):
            inlined.add(module)
    return inlined


def _module_saved_by(code: str) -> str | None:
    match = _SAVES_MODULE.match(code)
    return match[1] if match else None


def _runs(code: str) -> bool:
    """Says whether Jupyter would run a cell as the notebook's own code."""
    if magic := _CELL_MAGIC.match(code):
        return magic[1] in PYTHON_CELL_MAGICS
    return not _SHELL_COMMAND.fullmatch(code)
