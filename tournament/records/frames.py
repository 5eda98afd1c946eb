"""Turns a run's rows into the DataFrames that `Results` holds, and back."""

import math
from collections.abc import Sequence
from typing import TypeVar

import pandas as pd
from msgspec import Struct
from msgspec.structs import fields

from tournament.records.rows import Rate

Row = TypeVar("Row", bound=Struct)

# By the type of a field. In a column of floats, None becomes NaN. Other columns hold objects.
_COLUMN_TYPES: dict[object, type] = {
    str: str,
    int: int,
    bool: bool,
    float: float,
    float | None: float,
    Rate: float,
}


def frame_of(rows: Sequence[Row], row_type: type[Row]) -> pd.DataFrame:
    """Make a DataFrame that has a column for each field, even if there are no rows."""
    columns = {}
    for field in fields(row_type):
        values = [getattr(row, field.name) for row in rows]
        columns[field.name] = pd.Series(values, dtype=_COLUMN_TYPES.get(field.type, object))
    return pd.DataFrame(columns)


def rows_of(frame: pd.DataFrame, row_type: type[Row]) -> list[Row]:
    """Return the rows of a DataFrame, with None in place of NaN."""
    columns = [frame[field.name].tolist() for field in fields(row_type)]
    return [row_type(*map(_none_for_nan, values)) for values in zip(*columns, strict=True)]


def _none_for_nan(value: object) -> object:
    return None if isinstance(value, float) and math.isnan(value) else value
