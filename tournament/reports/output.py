"""Prints a result in any of the four formats. Users' text is made harmless here."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tournament.support.spreadsheets import to_csv
from tournament.support.text import percent, printable, shortened

FORMATS = ("table", "markdown", "csv", "json")
WIDTH = 80
MIN_FLEXIBLE_WIDTH = 12

_MARKDOWN_MARKS = re.compile(r"[\\|`*\[\]<>&~$]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Collection[int] = (0,)  # The columns that hold words rather than numbers.
    flexible: int | None = None  # The column that gives way, so that the table fits the screen.
    wraps: bool = False  # Whether it gives way by wrapping, rather than by shortening.


@dataclass(frozen=True)
class Line:
    """A line that is never wrapped, so that it can be copied or searched for."""

    text: str
    more: Sequence[str] = ()  # Lines that follow it with no gap.


@dataclass(frozen=True)
class Items:
    items: Sequence[str]
    wrap: bool = True


Block = str | Line | Items | Table  # A plain string is a paragraph.


@dataclass(frozen=True)
class Output:
    """One result, for people (`blocks`), for spreadsheets (`records`) and for programs (`data`)."""

    blocks: Sequence[Block]
    records: Sequence[Mapping[str, object]]
    data: Any


def emit(output: Output, form: str) -> None:
    if form == "json":
        # JSON has no such numbers as Infinity and NaN, so they become strings.
        print(json.dumps(json.loads(json.dumps(output.data), parse_constant=str), indent=2))
    elif form == "csv":
        import pandas as pd

        write_utf8([to_csv(pd.DataFrame(output.records, dtype=object))])
    else:
        print(as_text(output.blocks, markdown=form == "markdown"))


def write_utf8(pieces: Iterable[str]) -> None:
    """Data is UTF-8, whatever the terminal's encoding may be."""
    sys.stdout.flush()
    sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    sys.stdout.buffer.flush()


def rate_with_margin(rate: float, margin: float) -> str:
    return f"{percent(rate)} ± {100 * margin:.2f}" if margin else f"{percent(rate)} (exact)"


def as_text(blocks: Sequence[Block], *, markdown: bool = False) -> str:
    return "\n\n".join(map(_markdown if markdown else _plain, blocks))


def _plain(block: Block) -> str:
    match block:
        case Table():
            return _grid(block.headers, _fitted(block), block.left, "simple")
        case Line(text, more):
            return "\n".join(map(printable, [text, *more]))
        case Items(items, wrap):
            return "\n".join(
                _wrapped(item, "- ") if wrap else f"  {printable(item)}" for item in items
            )
    return _wrapped(block)


def _markdown(block: Block) -> str:
    match block:
        case Table(headers, rows, left):
            return _grid(
                [*map(_escaped, headers)], [[*map(_escaped, row)] for row in rows], left, "pipe"
            )
        case Line(text, more):
            return "\n".join(f"    {printable(line)}" for line in [text, *more])
        case Items(items):
            return "\n".join(f"- {_escaped(item)}" for item in items)
    return _escaped(block)


def _escaped(text: str) -> str:
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKDOWN_MARKS.sub(lambda mark: entities.get(mark[0], f"\\{mark[0]}"), printable(text))


def _wrapped(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=bullet,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def _grid(
    headers: Sequence[str], rows: Sequence[Sequence[str]], left: Collection[int], style: str
) -> str:
    from tabulate import tabulate

    sides = (
        ["left" if column in left else "right" for column in range(len(headers))] if rows else None
    )
    text = tabulate(rows, [*map(printable, headers)], style, disable_numparse=True, colalign=sides)
    return "\n".join(line.rstrip() for line in text.splitlines())


def _fitted(table: Table) -> list[list[str]]:
    from wcwidth import wcswidth

    rows, column = [[*map(printable, row)] for row in table.rows], table.flexible
    if column is None or not rows or not (table.wraps or sys.stdout.isatty()):
        return rows
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else WIDTH
    # Tabulate makes a column two wider than its header, and leaves two between columns.
    widths = [
        max(wcswidth(h) + 2, *(wcswidth(row[n]) for row in rows))
        for n, h in enumerate(table.headers)
    ]
    room = max(MIN_FLEXIBLE_WIDTH, width - sum(widths) - 2 * (len(widths) - 1) + widths[column])
    texts = [row[column] for row in rows]
    # In characters, of which some take two columns and some none.
    rooms = [room if wcswidth(text) <= len(text) else room // 2 for text in texts]
    rooms = [len(t) + 1 if wcswidth(t) <= room else n for t, n in zip(texts, rooms, strict=True)]
    short = list(map(shortened, texts, rooms))
    if table.wraps or len(set(short)) < len(set(texts)):  # Never let two names look the same.
        short = list(map(textwrap.fill, texts, rooms))
    for row, text in zip(rows, short, strict=True):
        row[column] = text
    return rows
