"""Prints a result in any of the four formats. Users' text is made harmless here.

A command describes what people should see as a list of blocks, and this module writes the blocks
as plain text or as Markdown.
"""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from tournament.reports.grids import fitted, grid
from tournament.support.spreadsheets import to_csv
from tournament.support.text import percent_with_margin, printable, printable_code

FORMATS = ("table", "markdown", "csv", "json")
WIDTH = 80

_MARKDOWN_MARK = re.compile(
    r"""
      [\\|`*\[\]<>&~$]
    | (?<![^\W_]) _  # An underscore is harmless within a word, but not at its start
    | _ (?![^\W_])   # or its end.
    """,
    re.VERBOSE,
)
_HTML_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


@dataclass(frozen=True)
class Table:
    """Rows of text under their headers."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Collection[int] = (0,)  # The columns that hold words rather than numbers.
    flexible: int | None = None  # The column that gives way, so that the table fits the screen.
    wraps: bool = False  # Whether it gives way by wrapping, rather than by shortening.


@dataclass(frozen=True)
class Unwrapped:
    """A line that is never wrapped, so that it can be copied or searched for."""

    text: str
    more: Sequence[str] = ()  # Lines that follow it with no gap.


@dataclass(frozen=True)
class Items:
    """A list. Items that are not wrapped can be searched for, and have no bullets in plain text."""

    items: Sequence[str]
    wrap: bool = True


@dataclass(frozen=True)
class Code:
    """Lines to be pasted into a program, so their indents stay just as they are."""

    lines: Sequence[str]


Block = str | Unwrapped | Code | Items | Table  # A plain string is a paragraph.


@dataclass(frozen=True)
class Output:
    """One result, for people (`blocks`), for spreadsheets (`records`) and for programs (`data`)."""

    blocks: Sequence[Block]
    records: Sequence[Mapping[str, object]]
    data: Mapping[str, object]


def emit(output: Output, form: str) -> None:
    """Print a result in one of the FORMATS."""
    if form == "json":
        print(_as_json(output.data))
    elif form == "csv":
        write_utf8([_as_csv(output.records)])
    else:
        print(as_text(output.blocks, markdown=form == "markdown"))


def write_utf8(pieces: Iterable[str]) -> None:
    """Print data in UTF-8, whatever the terminal's encoding may be."""
    sys.stdout.flush()
    sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    sys.stdout.buffer.flush()


def rate_with_margin(rate: float, margin: float) -> str:
    """Write a win rate with its margin, or say that it is exact."""
    text = percent_with_margin(rate, margin)
    return text if margin else f"{text} (exact)"


def titled(title: str, lines: Sequence[str]) -> list[Block]:
    """Return a title with its lines below it, or nothing if there are no lines."""
    return [title, Items(lines, wrap=False)] if lines else []


def as_text(blocks: Sequence[Block], *, markdown: bool = False) -> str:
    write = _as_markdown if markdown else _as_plain_text
    return "\n\n".join(write(block) for block in blocks)


def _as_json(data: Mapping[str, object]) -> str:
    # JSON has no such numbers as Infinity and NaN, so they are read back as strings.
    valid = json.loads(json.dumps(data), parse_constant=str)
    return json.dumps(valid, indent=2)


def _as_csv(records: Sequence[Mapping[str, object]]) -> str:
    import pandas as pd

    return to_csv(pd.DataFrame(records, dtype=object))


def _as_plain_text(block: Block) -> str:
    match block:
        case Table():
            return _plain_table(block)
        case Unwrapped(text, more):
            return "\n".join(printable(line) for line in [text, *more])
        case Code(lines):
            return "\n".join(printable_code(line) for line in lines)
        case Items(items, wrap=True):
            return "\n".join(_wrapped(item, bullet="- ") for item in items)
        case Items(items):
            return "\n".join(f"  {printable(item)}" for item in items)
        case str():
            return _wrapped(block)


def _plain_table(table: Table) -> str:
    headers = [printable(header) for header in table.headers]
    rows = [[printable(cell) for cell in row] for row in table.rows]
    is_terminal = sys.stdout.isatty()
    # In a file or a pipe, nothing is cut short.
    if rows and table.flexible is not None and (is_terminal or table.wraps):
        width = shutil.get_terminal_size().columns if is_terminal else WIDTH
        rows = fitted(headers, rows, table.flexible, width, wraps=table.wraps)
    return grid(headers, rows, table.left, style="simple")


def _wrapped(text: str, bullet: str = "") -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )


def _as_markdown(block: Block) -> str:
    match block:
        case Table():
            headers = [_escaped(header) for header in block.headers]
            rows = [[_escaped(cell) for cell in row] for row in block.rows]
            return grid(headers, rows, block.left, style="pipe")
        case Unwrapped(text, more):
            return "\n".join(f"    {printable(line)}" for line in [text, *more])
        case Code(lines):
            return "\n".join(f"    {printable_code(line)}" for line in lines)
        case Items(items):
            return "\n".join(f"- {_escaped(item)}" for item in items)
        case str():
            return _escaped(block)


def _escaped(text: str) -> str:
    """Return text that Markdown shows as it is."""

    def escape(mark: re.Match[str]) -> str:
        return _HTML_ENTITIES.get(mark[0], f"\\{mark[0]}")

    return _MARKDOWN_MARK.sub(escape, printable(text))
