"""Whole columns as a pandas frame, for the few uses that need all the rows at once."""

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from impreg.data.coded import read_as
from impreg.data.columns import SECONDS_A_DAY, Chunk, Labels, Numbers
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
    return _join_labels(parts) if isinstance(parts[0], Labels) else _join_numbers(parts)


def _join_labels(parts: Sequence[Labels]) -> Any:
    import pandas as pd

    places: dict[str, int] = {}
    recoded = []
    for part in parts:
        new_codes = [places.setdefault(level, len(places)) for level in part.levels]
        recoded.append(np.array([*new_codes, -1])[part.codes])
    codes, levels = np.concatenate(recoded), list(places)
    if parts[0].kind == "text":
        return pd.Series(np.array([*levels, None], object)[codes], dtype=object)
    return pd.Categorical.from_codes(codes, pd.Index(levels), parts[0].kind == "ordered")


def _join_numbers(parts: Sequence[Numbers]) -> Any:
    import pandas as pd

    kind = parts[0].kind
    values = np.concatenate([part.values for part in parts])
    if kind == "number":
        return values
    if kind == "logical":
        missing = np.isnan(values)
        return pd.arrays.BooleanArray(values == 1, missing) if missing.any() else values == 1
    microseconds = values.astype(float) * (SECONDS_A_DAY * 1e6 if kind == "date" else 1e6)
    moments = pd.Series(np.rint(microseconds).astype("datetime64[us]"))
    return moments if kind == "date" else moments.dt.tz_localize("UTC")
