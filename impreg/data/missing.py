"""The option `missing`: further words and numbers that stand for a missing value."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from impreg.data.columns import Column, Labels
from impreg.data.levels import recoded
from impreg.data.text.numbers import parse_number


def without_missing(column: Column, words: Sequence[str]) -> Column:
    """Make each cell missing that is one of the words, or the number that one spells."""
    if isinstance(column, Labels):
        if set(words).isdisjoint(column.levels):
            return column
        return recoded(column, (None if level in words else level for level in column.levels))
    codes = np.array([code for word in words if (code := parse_number(word, ".")) is not None])
    if column.kind != "number" or not codes.size:
        return column
    if column.values.dtype.kind == "f":
        # In single precision, -999.9 is stored as -999.900024.
        with np.errstate(over="ignore"):
            stored = codes.astype(column.values.dtype)
        codes = stored[np.isfinite(stored) == np.isfinite(codes)]
    is_code = np.isin(column.values, codes)
    if not is_code.any():
        return column
    return replace(column, values=np.where(is_code, np.nan, column.values), whole=column.is_whole)
