"""What `list` prints."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tournament.entrants.entrant import Entrant
from tournament.entrants.naming import natural_order, told_apart
from tournament.messages.faults import Fault
from tournament.reports.output import Block, Output, Table, titled


class _Listed(NamedTuple):
    """A strategy that could be entered."""

    name: str
    file: str | None
    description: str
    parameters: Mapping[str, object]

    @property
    def settings(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.parameters.items())

    @property
    def full_description(self) -> str:
        details = [detail for detail in (self.file, self.settings) if detail]
        return f"{self.description} ({'; '.join(details)})" if details else self.description


def list_output(entrants: Sequence[Entrant]) -> Output:
    strategies, rejections = [], []
    for entrant in sorted(told_apart(entrants), key=lambda entrant: natural_order(entrant.name)):
        offer = entrant.offer
        if isinstance(offer, Fault):
            rejections.append(entrant.rejection(offer))
        else:
            parameters = {**offer.parameters, **entrant.parameters}
            file = entrant.source.file
            strategies.append(_Listed(entrant.name, file, offer.description, parameters))

    rows = [[strategy.name, strategy.full_description] for strategy in strategies]
    blocks: list[Block] = [
        Table(["Strategy", "Description"], rows, left=(0, 1), flexible=1, wraps=True),
        "hold-at-N and roll-N-times work for any N. NAME:limit=23 sets a parameter.",
        *titled("Rejected:", [str(rejection) for rejection in rejections]),
    ]

    rejected = [rejection.row() for rejection in rejections]
    records = [strategy._asdict() | {"parameters": strategy.settings} for strategy in strategies]
    data = {"strategies": [strategy._asdict() for strategy in strategies], "rejected": rejected}
    return Output(blocks, records + rejected, data)
