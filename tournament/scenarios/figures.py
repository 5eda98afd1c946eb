"""A published figure beside our own: whether they match, and how they are printed."""

from collections.abc import Sequence
from fractions import Fraction
from string import ascii_lowercase
from typing import NamedTuple

from tournament.reports.output import Block, Items, Output, Table

SOURCES = {
    1: 'T. Neller and C. Presser, "Optimal Play of the Dice Game Pig", UMAP Journal 25(1), 2004.',
    2: 'T. Neller and C. Presser, "Practical Play of the Dice Game Pig", 2010, as others quote it.',
    3: 'T. Neller, "The Game of Pig", Nifty Assignments, 2010.',
    4: "F. Crocce and E. Mordecki, arXiv:1808.06707.",
    5: 'P. Winkler, "Puzzled: Tumbling Dice", Communications of the ACM, February 2013.',
    6: "OpenSpiel's value iteration.",
}

_ROUNDING_ERROR = 1e-12
_DECIMALS_BESIDE_A_FRACTION = 8
_EXTRA_DECIMALS = 2


class Figure(NamedTuple):
    """One figure, as it was published and as we work it out."""

    what: str
    published: str  # As printed: 0.5306, 4.2%, 4/7 or >63%.
    source: int  # A key of SOURCES.
    ours: float
    note: str = ""
    should_match: bool = True

    @property
    def matches(self) -> bool:
        """They match if ours rounds to every digit that was printed."""
        theirs = float(Fraction(self.published.strip(">%")))
        ours = 100 * self.ours if self.published.endswith("%") else self.ours
        if self.published.startswith(">"):
            return theirs < ours < theirs + 1
        if "/" in self.published:
            return abs(ours - theirs) <= _ROUNDING_ERROR
        return abs(ours - theirs) <= 0.5 * 10.0**-self._decimals

    @property
    def ours_as_published(self) -> str:
        """Ours is written in the same units as theirs, with a little more precision."""
        if "/" in self.published:
            return f"{self.ours:.{_DECIMALS_BESIDE_A_FRACTION}f}"
        decimals = self._decimals + _EXTRA_DECIMALS
        if self.published.endswith("%"):
            return f"{100 * self.ours:.{decimals}f}%"
        return f"{self.ours:.{decimals}f}"

    @property
    def verdict(self) -> str:
        if self.matches:
            return "matches"
        return "MISMATCH" if self.should_match else "differs"

    @property
    def _decimals(self) -> int:
        after_the_point = self.published.rstrip("%").partition(".")[2]
        return len(after_the_point)


def figures_output(figures: Sequence[Figure]) -> Output:
    """Return a table of the figures, with their notes and sources below it."""
    notes = dict.fromkeys(figure.note for figure in figures if figure.note)
    letters = dict(zip(notes, ascii_lowercase, strict=False))
    rows = [_row(figure, letters) for figure in figures]
    headers = ["Figure", "Published", "Ours", "Verdict"]
    blocks: list[Block] = [
        Table(headers, rows, left=(0, 3), flexible=0, wraps=True),
        Items([f"({letter}) {note}" for note, letter in letters.items()]),
        Items([f"[{number}] {source}" for number, source in SOURCES.items()]),
    ]
    records = [
        {**figure._asdict(), "source": SOURCES[figure.source], "matches": figure.matches}
        for figure in figures
    ]
    return Output(blocks, records, {"figures": records})


def _row(figure: Figure, letters: dict[str, str]) -> list[str]:
    verdict = figure.verdict
    if figure.note:
        verdict += f" ({letters[figure.note]})"
    return [figure.what, f"{figure.published} [{figure.source}]", figure.ours_as_published, verdict]
