"""Several entrants against one opponent, through the tournament's own scheduler."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tournament.entrants.entrant import Entrant, Rejection
from tournament.entrants.venue import Venue
from tournament.runs.field import Field
from tournament.runs.playing import play


class Match(NamedTuple):
    win_rate: float  # The best estimate.
    margin: float  # 0 if it is exact.
    played_first: float  # The rates over the games played from each seat; NaN if there were none.
    played_second: float
    games: int
    draws: int


def against(
    opponent: Entrant, entrants: Sequence[Entrant | Rejection], venue: Venue
) -> list[Match | Rejection]:
    """How each entrant does. Their names must differ. A rejection stays one."""
    admitted = [each for each in entrants if isinstance(each, Entrant)]
    outcomes: dict[str, Match | Rejection] = {}
    if admitted:
        field, columns = play(Field(admitted, opponent), venue)
        outcomes.update({each.name: each for each in field.rejected})
        for values in zip(*(column.tolist() for column in columns.values()), strict=True):
            row = dict(zip(columns, values, strict=True))
            first = row["wins_first"] + row["draws_first"] / 2
            second = row["wins"] + row["draws"] / 2 - first
            per_seat = row["games_first"] or math.nan
            outcomes[row["a"]] = Match(
                row["win_rate"],
                row["margin"],
                first / per_seat,
                second / per_seat,
                row["games"],
                row["draws"],
            )
    return [each if isinstance(each, Rejection) else outcomes[each.name] for each in entrants]
