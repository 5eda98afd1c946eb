"""A notebook's code, as one script."""

import json
import re
import warnings

# Any other cell magic makes the cell something else than Python.
PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "writefile", "file", "prun")

Cells = tuple[tuple[int, int], ...]  # Each code cell's first line in the script, and its number.


def script_of(notebook: str) -> tuple[str, Cells]:
    """Raises ValueError if it is no notebook."""
    try:
        saved = json.loads(notebook)
        with warnings.catch_warnings(action="ignore"):
            if "cells" not in saved:  # An old format. Only these are worth nbformat's start-up.
                import nbformat

                saved = nbformat.convert(nbformat.reader.reads(notebook), 4)  # type: ignore[no-untyped-call]
        codes = [
            "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            for cell in saved["cells"]
        ]
    except Exception:
        raise ValueError(
            "it is not a whole notebook. Open it in Jupyter, and save it again."
        ) from None
    lines: list[str] = []
    cells = []
    for number, code in enumerate(codes, 1):
        magic = re.match(r"\s*%%(\w+)", code)
        if code.strip() and (not magic or magic[1] in PYTHON_CELL_MAGICS):
            cells.append((len(lines) + 1, number))
            lines += re.split(r"\r\n?|\n", code)
    return "\n".join([*lines, ""]), tuple(cells)
