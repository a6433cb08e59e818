"""Names for the array types, and for a table of arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
# Any real dtype, so that a column is converted a block at a time and never copied whole.
Reals: TypeAlias = NDArray[Any]
# A table as plain arrays of one length, by the name of each column.
Columns: TypeAlias = dict[str, Reals]


def scattered(values: Reals, places: Mask | list[int], size: int) -> Reals:
    """Put the values at their places. Elsewhere a number is NaN, and a word is None."""
    is_words = values.dtype.kind in "UO"
    column = np.empty(size, dtype=object) if is_words else np.full(size, np.nan)
    column[places] = values
    return column
