"""A notebook's code, as one script."""

import json
import re
import textwrap
import warnings

# Any other cell magic makes the cell something else than Python, or keeps its names to itself.
PYTHON_CELL_MAGICS = ("time", "capture", "prun")
SAVING_MAGICS = ("writefile", "file")

Cells = tuple[tuple[int, int], ...]  # Each code cell's first line in the script, and its number.

_SAVED = re.compile(rf"\s*%%(?:{'|'.join(SAVING_MAGICS)})\b.*?(\w+)\.py[\"']?[ \t]*\n")
_FUTURE = re.compile(r"^from __future__ import [\w, ]+$", re.MULTILINE)
_SHELL = re.compile(r"\s*(pwd|ls|cd)( +[\w./~-]+)*\s*")


def names_defined_in(code: str) -> set[str]:
    found = re.findall(r"^(?:def +(\w+)|class +(\w+)|(\w+) *=[^=])", code, re.MULTILINE)
    return {"".join(groups) for groups in found}


def script_of(notebook: str) -> tuple[str, Cells]:
    """Raises ValueError if it is no notebook."""
    codes = _as_run([re.sub(r"\r\n?", "\n", code) for code in _code_of(notebook)])
    lines = list(dict.fromkeys(_FUTURE.findall("\n".join(codes))))  # These must come first.
    cells = []
    for number, code in enumerate(codes, 1):
        if code.strip():
            cells.append((len(lines) + 1, number))
            lines += _FUTURE.sub("", textwrap.dedent(code)).split("\n")
    return "\n".join([*lines, ""]), tuple(cells)


def _code_of(notebook: str) -> list[str]:
    try:
        saved = json.loads(notebook)
        with warnings.catch_warnings(action="ignore"):
            if "cells" not in saved:  # An old format. Only these are worth nbformat's start-up.
                import nbformat

                saved = nbformat.convert(nbformat.reader.reads(notebook), 4)  # type: ignore[no-untyped-call]
        return [
            "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            for cell in saved["cells"]
        ]
    except Exception:
        raise ValueError(
            "it is not a whole notebook. Open it in Jupyter, and save it again."
        ) from None


def _as_run(codes: list[str]) -> list[str]:
    """Jupyter does not run a cell that saves a module, but that may be the very strategy. So it
    runs here in place of being imported, unless it would replace something of another cell's."""
    modules = [found[1] if (found := _SAVED.match(code)) else "" for code in codes]
    kept = [code if _is_python(code) else "" for code in codes]
    defined = {module: set[str]() for module in modules} | {"": names_defined_in("\n".join(kept))}
    for module, code in zip(modules, codes, strict=True):
        defined[module] |= names_defined_in(code) if module else set()
    inlined = [
        module
        for module, names in defined.items()
        if module and not names & defined.get("", set())
        if module == "strategy" or not any(names & defined[m] for m in defined if m != module)
    ]
    kept = [
        own if m in inlined else code for m, own, code in zip(modules, codes, kept, strict=True)
    ]
    if inlined:
        imports = re.compile(rf"^from +({'|'.join(inlined)}) +import +(?!.* as )[\w, *]+$", re.M)
        kept = [imports.sub("", code) for code in kept]
    return kept


def _is_python(code: str) -> bool:
    magic = re.match(r"\s*%%(\w+)", code)
    return magic[1] in PYTHON_CELL_MAGICS if magic else not _SHELL.fullmatch(code)
