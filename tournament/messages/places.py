"""Where in an entrant's code something happened, and when."""

from dataclasses import dataclass

from tournament.pig.game import Position


@dataclass(frozen=True)
class Place:
    """A line, as its author would find it."""

    line: int
    file: str = ""  # The name of a helper, if the line is not in the entrant's own file.
    cell: int | None = None  # In a notebook, lines are counted within a cell.

    def __str__(self) -> str:
        if self.file:
            return f"{self.file}:{self.line}"
        if self.cell is not None:
            return f"cell {self.cell}, line {self.line}"
        return f"line {self.line}"


def where(place: Place | None) -> str:
    """Words to follow whatever is at the place, such as " (line 3)"."""
    return f" ({place})" if place else ""


def when(position: Position | None) -> str:
    """Words to follow whatever the entrant did. With no position, it was still loading."""
    return f" at {position}" if position else " while loading"
