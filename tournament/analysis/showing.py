"""How a result shows at a prompt, and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from tournament.support.text import percent, printable

if TYPE_CHECKING:  # The commands should not wait for it.
    import pandas as pd


class Summary(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    remarks: Sequence[str] = ()


class Shown(ABC):
    @abstractmethod
    def _summary(self) -> Summary: ...

    def __repr__(self) -> str:
        title, table, remarks = self._printable()
        return "\n".join(
            [title, *([] if table.empty else [table.to_string(index=False)]), *remarks]
        )

    def _repr_html_(self) -> str:
        title, table, remarks = self._printable()
        # Those classes keep a notebook from reading what lies between two $ as mathematics.
        return "".join(
            [
                '<div class="tex2jax_ignore mathjax_ignore">',
                f"<p><strong>{escape(title)}</strong></p>",
                "" if table.empty else table.to_html(index=False),
                *(f"<p>{escape(remark)}</p>" for remark in remarks),
                "</div>",
            ]
        )

    def _printable(self) -> "tuple[str, pd.DataFrame, list[str]]":
        title, headers, rows, remarks = self._summary()
        table = data_frame(rows, [*map(printable, headers)]).map(printable)
        return printable(title), table, [*map(printable, remarks)]


def data_frame(rows: Sequence[Any], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=list(columns))


def rate_text(rate: float, margin: float) -> str:
    return f"{percent(rate)} ± {100 * margin:.2f}" if margin else percent(rate, 4)
