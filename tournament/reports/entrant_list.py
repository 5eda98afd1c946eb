"""What `list` prints."""

from collections.abc import Sequence

from tournament.entrants.entrant import Entrant
from tournament.entrants.naming import natural_order, told_apart
from tournament.languages.observations import Offer
from tournament.messages.faults import Fault
from tournament.reports.output import Block, Items, Output, Table


def list_output(entrants: Sequence[Entrant]) -> Output:
    ordered = sorted(told_apart(entrants), key=lambda each: natural_order(each.name))
    offered = [(each, each.offer) for each in ordered if isinstance(each.offer, Offer)]
    rejected = [each.rejection(each.offer) for each in ordered if isinstance(each.offer, Fault)]
    rows, records = [], []
    for each, offer in offered:
        file, parameters = each.source.file, {**offer.parameters, **each.parameters}
        written = ", ".join(f"{name}={value}" for name, value in parameters.items())
        details = "; ".join(filter(None, [file, written]))
        rows.append(
            [each.name, f"{offer.description} ({details})" if details else offer.description]
        )
        records.append(
            {
                "name": each.name,
                "file": file,
                "description": offer.description,
                "parameters": written,
            }
        )
    blocks: list[Block] = [
        Table(["Strategy", "Description"], rows, left=(0, 1), flexible=1, wraps=True),
        "hold-at-N and roll-N-times work for any N. NAME:limit=23 sets a parameter.",
    ]
    if rejected:
        blocks += ["Rejected:", Items([*map(str, rejected)], wrap=False)]
    strategies = [
        {**record, "parameters": {**offer.parameters, **each.parameters}}
        for record, (each, offer) in zip(records, offered, strict=True)
    ]
    problems = [each.row() for each in rejected]
    return Output(blocks, [*records, *problems], {"strategies": strategies, "rejected": problems})
