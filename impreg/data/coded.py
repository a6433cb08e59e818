"""The second reading of a column that has two: labels or numbers, and periods or dates."""

import numpy as np

from impreg.arrays import Floats
from impreg.data.columns import Column, LabelledNumbers, Numbers, Periods
from impreg.errors import ImpregError

_MONTHS_IN = {"months": 1, "quarters": 3, "half-years": 6}


def read_as(column: Column, kind: str | None) -> Column:
    """Give the column's reading of this kind, if it has one, and otherwise the column itself."""
    if isinstance(column, LabelledNumbers) and kind in ("number", "integer"):
        return Numbers(np.append(column.numbers, np.nan)[column.codes])
    if isinstance(column, Periods) and kind in ("date", "time"):
        return Numbers(_first_days(column), "date")
    return column


def _first_days(periods: Periods) -> Floats:
    """Stata counts periods from January 1960, except that a year is its own number."""
    counts = np.floor(periods.values.astype(float))
    if periods.unit in _MONTHS_IN:
        return _month_starts(counts * _MONTHS_IN[periods.unit])
    if periods.unit == "years":
        return _month_starts(12 * (counts - 1960))
    if periods.unit == "weeks":
        years, weeks = np.divmod(counts, 52)  # the 52nd week takes the rest of its year
        return _month_starts(12 * years) + 7 * weeks
    raise ImpregError(
        "Business days have no dates without Stata's calendar file. Convert them with dofb()."
    )


def _month_starts(months_since_1960: Floats) -> Floats:
    elapsed = np.nan_to_num(months_since_1960).astype(int).astype("timedelta64[M]")
    months = np.datetime64("1960-01") + elapsed
    days = months.astype("datetime64[D]").astype(float)
    return np.where(np.isnan(months_since_1960), np.nan, days)
