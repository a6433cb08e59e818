"""Putting names on results. pandas loads on first use, so R and the command line can skip it."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from impreg.arrays import Integers, Mask, Reals

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Reals]


class JointConflict(NamedTuple):
    """Tail probabilities under the weakest and the strongest prior. Also readable by key."""

    p_weakest: float
    p_strongest: float
    conflict: str

    def keys(self) -> tuple[str, ...]:
        return self._fields

    def __getitem__(self, key: Any) -> Any:
        return self._asdict()[key] if isinstance(key, str) else tuple(self)[key]


def scatter(values: Reals, places: Mask | Integers, size: int) -> Reals:
    """The values at their places, and missing elsewhere: NaN for numbers, None for words."""
    is_words = values.dtype.kind in "UO"
    column = np.empty(size, dtype=object) if is_words else np.full(size, np.nan)
    column[places] = values
    return column


def table(columns: Mapping[str, Reals], index: Any) -> "pd.DataFrame":
    """A tuple as `index` holds coefficients' names."""
    import pandas as pd

    labels = _index(index, "term").view() if isinstance(index, tuple) else index
    frame = pd.DataFrame(dict(enumerate(columns.values())), index=labels, copy=False)
    frame.columns = _index(tuple(columns), None).view()
    return frame


@lru_cache(maxsize=32)
def _index(labels: tuple[str, ...], name: str | None) -> Any:
    """Making an index of text takes pandas longer than impreg takes to find the bounds."""
    import pandas as pd

    return pd.Index(labels, name=name)


def first_row(columns: Mapping[str, Reals], what: object) -> "pd.Series[Any]":
    import pandas as pd

    row = {name: values.item(0) for name, values in columns.items()}
    return pd.Series(row, name=what if isinstance(what, str) else None)


def plain_value(cell: Any) -> float | str | None:
    """For strict JSON, which has no NaN or infinity: those become None, "inf" and "-inf"."""
    if cell is None or isinstance(cell, str):
        return cell and str(cell)
    if math.isnan(cell):
        return None
    return float(cell) if math.isfinite(cell) else str(float(cell))
