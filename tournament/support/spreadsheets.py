"""CSV that a spreadsheet opens correctly and safely."""

from typing import TYPE_CHECKING

from tournament.support.text import printable

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(table: "pd.DataFrame") -> str:
    """Return the table as text to be written in UTF-8.

    Excel reads UTF-8 only after a byte order mark, which trips some other programs, so the mark
    is there only when the text is not plain ASCII.
    """
    # Every cell becomes text, or pandas would make floats of whole numbers beside a gap.
    cells = table.astype(object).map(_as_text, na_action="ignore").rename(columns=_as_text)
    text = cells.to_csv(index=False, lineterminator="\n")
    return text if text.isascii() else f"\ufeff{text}"


def _as_text(value: object) -> str:
    """Write one cell, so that a spreadsheet will not run a user's text as a formula."""
    if not isinstance(value, str):
        return str(value)
    text = printable(value)
    if text.lstrip().startswith(_FORMULA_STARTS):
        return f"'{text}"
    return text
