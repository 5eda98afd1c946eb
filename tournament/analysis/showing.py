"""How the result of a public function shows at a prompt, and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from tournament.support.text import percent_with_margin, printable, printable_code

if TYPE_CHECKING:  # The commands should not wait for it.
    import pandas as pd

# These classes keep a notebook from reading what lies between two $ as mathematics.
_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"


class Summary(NamedTuple):
    """A result in brief: a title, a small table, and remarks below it."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    remarks: Sequence[str] = ()
    passages: Sequence["Passage"] = ()  # These come before the remarks.


class Passage(NamedTuple):
    """A paragraph, and any lines of code that follow it."""

    words: str
    code: Sequence[str] = ()


class Shown(ABC):
    """A result that shows as its summary."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    def __repr__(self) -> str:
        summary = _harmless(self._summary())
        lines = [summary.title]
        if summary.rows:
            lines.append(data_frame(summary.rows, summary.headers).to_string(index=False))
        for words, code in summary.passages:
            lines += [words, *code]
        lines += summary.remarks
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        summary = _harmless(self._summary())
        parts = [f"<p><strong>{escape(summary.title)}</strong></p>"]
        if summary.rows:
            parts.append(data_frame(summary.rows, summary.headers).to_html(index=False))
        for words, code in summary.passages:
            parts.append(f"<p>{escape(words)}</p>")
            if code:
                parts.append("<pre>" + escape("\n".join(code)) + "</pre>")
        parts += [f"<p>{escape(remark)}</p>" for remark in summary.remarks]
        return f'<div class="{_NO_MATHEMATICS}">{"".join(parts)}</div>'


def _harmless(summary: Summary) -> Summary:
    """Spell out whatever in an entrant's name or words could steer a terminal."""
    return Summary(
        title=printable(summary.title),
        headers=[printable(header) for header in summary.headers],
        rows=[[printable(cell) for cell in row] for row in summary.rows],
        remarks=[printable(remark) for remark in summary.remarks],
        passages=[
            Passage(printable(words), [printable_code(line) for line in code])
            for words, code in summary.passages
        ],
    )


def data_frame(
    rows: Sequence[Sequence[str] | Mapping[str, object]],
    columns: Sequence[str],
    dtype: type | None = None,
) -> "pd.DataFrame":
    """Make a DataFrame, importing pandas only now."""
    import pandas as pd

    return pd.DataFrame(rows, columns=list(columns), dtype=dtype)


def rate_text(rate: float, margin: float) -> str:
    """Write a win rate with its margin, or with more decimals if it is exact."""
    return percent_with_margin(rate, margin, decimals=2 if margin else 4)
