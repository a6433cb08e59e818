"""Tables as named rows, which is how the findings hold them."""

from collections.abc import Iterable
from typing import Any

from impreg.arrays import Columns

# The keys are the row, and then the column.
Rows = dict[str, dict[str, Any]]


def named_rows(names: Iterable[str], columns: Columns) -> Rows:
    """Turn columns into named rows, marking a name that repeats an earlier one.

    R's names can clash, as `a1` does with level 1 of `a`.
    """
    found: Rows = {}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    for name, row in zip(names, rows, strict=True):
        while name in found:
            name += "'"
        found[name] = dict(zip(columns, row, strict=True))
    return found


def only_row(columns: Columns) -> dict[str, Any]:
    return {name: values.item(0) for name, values in columns.items()}
