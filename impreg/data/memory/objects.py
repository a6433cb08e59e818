"""Lists and arrays of Python objects, whose cells may each have a type of their own."""

import contextlib
import datetime
import decimal
import numbers
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from impreg.data.memory.arrow import unusable
from impreg.errors import ImpregError, shown


def objects_to_arrow(values: Any, name: str) -> Any:
    """None, NaN and pandas' markers are missing. The other cells must be of one kind."""
    with contextlib.suppress(pa.ArrowException, TypeError, ValueError):
        text = pa.array(values, pa.large_string(), from_pandas=True)
        if text.null_count < len(text):
            return text
    if set(map(type, values)) <= {float, int, type(None)}:
        with contextlib.suppress(OverflowError):
            return pa.array(np.array(values, dtype=float))
    pandas = sys.modules.get("pandas")
    markers = (type(None), type(pandas.NA), type(pandas.NaT)) if pandas else (type(None),)
    cells = [None if isinstance(cell, markers) or _is_nan(cell) else cell for cell in values]
    kinds = {_kind(type_, name) for type_ in set(map(type, cells)) - {type(None)}}
    if len(kinds) > 1 and kinds != {"number", "logical"}:
        raise _mixed_kinds_error(cells, name)
    try:
        if kinds == {"logical"}:
            return pa.array(cells, pa.bool_())
        if kinds == {"date"}:
            return _timestamps(cells)
        if kinds == {"text"}:
            return pa.array(cells, pa.large_string())
        return pa.array(np.array(cells, dtype=float))
    except (pa.ArrowException, OverflowError, TypeError, ValueError) as error:
        raise ImpregError(f'Column "{name}" cannot be read: {error}.') from None


def _is_nan(cell: object) -> bool:
    return isinstance(cell, float | np.floating) and bool(cell != cell)


def _kind(type_: type, name: str) -> str:
    if issubclass(type_, bool | np.bool_):
        return "logical"
    if not issubclass(type_, np.timedelta64) and issubclass(type_, numbers.Real | decimal.Decimal):
        return "number"
    if issubclass(type_, str):
        return "text"
    if issubclass(type_, datetime.date | np.datetime64):
        return "date"
    raise unusable(name, type_.__name__)


def _timestamps(cells: Sequence[Any]) -> Any:
    if any(getattr(cell, "tzinfo", None) for cell in cells):
        return pa.array(cells, pa.timestamp("us", "UTC"))
    return pa.array(np.array(cells, dtype="datetime64[us]"), from_pandas=True)


def _mixed_kinds_error(cells: Sequence[object], name: str) -> ImpregError:
    kinds = [None if cell is None else _kind(type(cell), name) for cell in cells]
    usual = max(("number", "date", "logical", "text"), key=kinds.count)
    row = next(row for row, kind in enumerate(kinds) if kind not in (None, usual))
    held = usual if usual == "text" else f"{usual}s"
    return ImpregError(
        f'Column "{name}" holds {held}, but row {row + 1:,} '
        f"has {shown(cells[row])}. Correct that cell, or give the whole column one type."
    )
