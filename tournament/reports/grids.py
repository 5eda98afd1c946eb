"""Lays out rows of text in columns, and narrows one column so that they fit a screen.

Its libraries are imported on first use, so that `--help` need not wait for them.
"""

import textwrap
from collections.abc import Collection, Sequence

from tournament.support.text import shortened

MIN_FLEXIBLE_WIDTH = 12

# As tabulate lays them out, a column is this much wider than its header, and this far from another.
_HEADER_PADDING = 2
_GAP = 2

Rows = Sequence[Sequence[str]]


def grid(headers: Sequence[str], rows: Rows, left: Collection[int], style: str) -> str:
    """Draw the rows in one of tabulate's styles. Columns that are not `left` align right."""
    from tabulate import tabulate

    alignments = ["left" if column in left else "right" for column in range(len(headers))]
    text = tabulate(
        rows, headers, style, disable_numparse=True, colalign=alignments if rows else None
    )
    return "\n".join(line.rstrip() for line in text.splitlines())


def fitted(
    headers: Sequence[str], rows: Rows, column: int, width: int, *, wraps: bool
) -> list[list[str]]:
    """Return the rows with one column shortened or wrapped, so that they fit within `width`."""
    room = _room_for(column, headers, rows, width)
    cells = [row[column] for row in rows]
    narrow = [shortened(cell, _characters_that_fit(cell, room)) for cell in cells]
    would_look_alike = len(set(narrow)) < len(set(cells))
    if wraps or would_look_alike:
        narrow = [textwrap.fill(cell, _characters_that_fit(cell, room)) for cell in cells]
    return [
        [*row[:column], cell, *row[column + 1 :]] for row, cell in zip(rows, narrow, strict=True)
    ]


def _room_for(column: int, headers: Sequence[str], rows: Rows, width: int) -> int:
    """Return the width that the other columns leave for this one."""
    room = width
    for other, header in enumerate(headers):
        if other != column:
            widest_cell = max(_width_of(row[other]) for row in rows)
            room -= max(widest_cell, _width_of(header) + _HEADER_PADDING) + _GAP
    return max(room, MIN_FLEXIBLE_WIDTH)


def _characters_that_fit(text: str, room: int) -> int:
    if _width_of(text) <= room:
        return len(text) + 1  # All of them. Never 0, which textwrap would refuse.
    has_wide_characters = _width_of(text) > len(text)
    return room // 2 if has_wide_characters else room


def _width_of(text: str) -> int:
    """Measure text as a terminal shows it: a Chinese character counts two, and an accent none."""
    from wcwidth import wcswidth

    return wcswidth(text)
