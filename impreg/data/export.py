"""Whole columns as a pandas frame, for the few uses that need all the rows at once."""

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from impreg.data.coded import read_as
from impreg.data.columns import SECONDS_A_DAY, Chunk, Labels
from impreg.data.levels import recoded
from impreg.data.table import Table

if TYPE_CHECKING:
    import pandas as pd


def to_pandas(
    table: Table, columns: Sequence[str], kinds: Mapping[str, str] | None = None
) -> "pd.DataFrame":
    """Text comes as objects, dates as timestamps without a time zone, and times in UTC.

    `kinds` says how a formula read the columns that can be read in two ways.
    """
    import pandas as pd

    chunks = table.reduce(columns, _listed, operator.add)
    joined = {}
    for name in columns:
        kind = kinds.get(name) if kinds else None
        joined[name] = _join([read_as(chunk.columns[name], kind) for chunk in chunks])
    return pd.DataFrame(joined, index=pd.RangeIndex(sum(chunk.rows for chunk in chunks)))


def _listed(chunk: Chunk) -> list[Chunk]:
    return [chunk]


def _join(parts: Sequence[Any]) -> Any:
    import pandas as pd

    kind = parts[0].kind
    if isinstance(parts[0], Labels):
        starts = np.cumsum([0, *(len(part.levels) for part in parts[:-1])])
        codes = [
            np.where(part.codes < 0, -1, part.codes + start)
            for part, start in zip(parts, starts, strict=True)
        ]
        levels = tuple(level for part in parts for level in part.levels)
        whole = recoded(Labels(np.concatenate(codes), levels), levels)
        if kind == "text":
            return pd.Series(np.array([*whole.levels, None], object)[whole.codes], dtype=object)
        return pd.Categorical.from_codes(whole.codes, pd.Index(whole.levels), kind == "ordered")
    values = np.concatenate([part.values for part in parts])
    if kind == "number":
        return values
    if kind == "logical":
        missing = np.isnan(values)
        return pd.arrays.BooleanArray(values == 1, missing) if missing.any() else values == 1
    microseconds = values.astype(float) * (SECONDS_A_DAY * 1e6 if kind == "date" else 1e6)
    moments = pd.Series(np.rint(microseconds).astype("datetime64[us]"))
    return moments if kind == "date" else moments.dt.tz_localize("UTC")
