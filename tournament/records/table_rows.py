"""The rows that a run lists for its tables of three or more players."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tournament.engine.ndarrays import Floats, Integers, Names


def table_rows(names: Names, games: Integers, win_rates: Floats, margins: Floats) -> pd.DataFrame:
    """Make a row for each table. All but `games` are at [table, side]."""
    return pd.DataFrame(
        {
            "names": names.tolist(),
            "games": games.tolist(),
            "win_rates": win_rates.tolist(),
            "margins": margins.tolist(),
        }
    )


def in_order_of(tables: pd.DataFrame, order: Sequence[str]) -> pd.DataFrame:
    """Sort the sides of each table, and then the tables, so that names come in this order."""
    names = np.array(tables.names.tolist(), object)
    places = pd.Index(order).get_indexer(pd.Index(names.ravel())).reshape(names.shape)

    sides = np.argsort(places, axis=1, kind="stable")
    sorted_places = np.take_along_axis(places, sides, axis=1)
    rows = np.lexsort(sorted_places.T[::-1])  # Its last key counts most.

    rearranged = rows[:, None], sides[rows]
    return table_rows(
        names[rearranged],
        tables.games.to_numpy()[rows],
        np.array(tables.win_rates.tolist())[rearranged],
        np.array(tables.margins.tolist())[rearranged],
    )
