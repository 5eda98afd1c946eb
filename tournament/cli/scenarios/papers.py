"""`tournament scenario papers`."""

import click

from tournament.cli import shared
from tournament.reports.output import Block, Items, Output, Table, emit


@click.command(short_help="Published results beside ours.")
@shared.format_option
def papers(form: str) -> int:
    """Recompute each published figure. The exit status is 1 if one that should match does not."""
    from tournament.scenarios.published import SOURCES, figures

    found = figures()
    notes = list(dict.fromkeys(figure.note for figure in found if figure.note))
    rows = [
        [
            figure.what,
            f"{figure.published} [{figure.source}]",
            figure.ours_as_published,
            figure.verdict + (f" ({'abcdefgh'[notes.index(figure.note)]})" if figure.note else ""),
        ]
        for figure in found
    ]
    records = [
        {**figure._asdict(), "source": SOURCES[figure.source], "matches": figure.matches}
        for figure in found
    ]
    blocks: list[Block] = [
        Table(
            ["Figure", "Published", "Ours", "Verdict"], rows, left=(0, 3), flexible=0, wraps=True
        ),
        Items([f"({letter}) {note}" for letter, note in zip("abcdefgh", notes, strict=False)]),
        Items([f"[{number}] {source}" for number, source in SOURCES.items()]),
    ]
    emit(Output(blocks, records, {"figures": records}), form)
    return 1 if any(figure.should_match and not figure.matches for figure in found) else 0
