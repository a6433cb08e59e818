"""One column of any library, held without a copy until some of its rows are asked for."""

import sys
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from impreg.data.columns import Column, Labels, Numbers
from impreg.data.levels import level_names
from impreg.data.memory.arrow import (
    at_midnight,
    from_arrow,
    is_text,
    may_be_dates,
    unusable,
)
from impreg.data.memory.objects import objects_to_arrow
from impreg.errors import ImpregError, shown


@dataclass(frozen=True)
class UnconvertedArray:
    """An Arrow array whose conversion makes a copy, and so is done a slice at a time."""

    array: Any
    name: str
    dates: bool


Vector = Column | UnconvertedArray


def to_column(values: object, name: str) -> Column:
    """Convert an array, Series or list, all at once."""
    vector = to_vector(values, name)
    return rows_of(vector, 0, row_count(vector))


def belongs_to(value: object, module: str, *classes: str) -> bool:
    """Test as `isinstance` does, without importing a library that the user has not."""
    library = sys.modules.get(module)
    return isinstance(value, tuple(getattr(library, name, ()) for name in classes))


def to_vector(values: Any, name: str) -> Vector:
    """Take the values from whichever library holds them. `name` is for messages."""
    if isinstance(values, np.ndarray):
        return _from_numpy(values, name)
    if isinstance(values, Numbers | Labels):
        return values
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return _from_arrow_array(values, name)
    if belongs_to(values, "pandas", "Series", "Index"):
        plain = isinstance(values.dtype, np.dtype)
        return to_vector(values.to_numpy() if plain else values.array, name)
    if belongs_to(values, "pandas.api.extensions", "ExtensionArray"):
        return _from_extension(values, name)
    if belongs_to(values, "polars", "Series"):
        return _from_polars(values, name)
    if isinstance(values, str | bytes | Mapping | Set) or not hasattr(values, "__len__"):
        raise ImpregError(f'"{name}" must be a list or an array of values; got {shown(values)}.')
    if hasattr(values, "__array__"):
        return _from_numpy(np.asarray(values), name)
    return _from_arrow_array(objects_to_arrow(list(values), name), name)


def row_count(vector: Vector) -> int:
    return len(backing_array(vector))


def backing_array(vector: Vector) -> Any:
    """Give the array that holds the rows."""
    if isinstance(vector, UnconvertedArray):
        return vector.array
    return vector.values if isinstance(vector, Numbers) else vector.codes


def rows_of(vector: Vector, start: int, stop: int) -> Column:
    if isinstance(vector, UnconvertedArray):
        return from_arrow(vector.array[start:stop], vector.name, dates=vector.dates)
    if stop - start == row_count(vector):
        return vector
    if isinstance(vector, Numbers):
        return replace(vector, values=vector.values[start:stop])
    return replace(vector, codes=vector.codes[start:stop])


def _from_arrow_array(array: Any, name: str) -> Vector:
    """Convert now if that needs no copy or gives small codes, and otherwise wait."""
    kind = array.type
    in_one_piece = isinstance(array, pa.Array) or array.num_chunks == 1
    numeric = pa.types.is_integer(kind) or pa.types.is_floating(kind)
    # Codes are small, and are worth keeping: a fit may go through the rows more than once.
    gives_codes = is_text(kind) or pa.types.is_dictionary(kind)
    if gives_codes or (numeric and in_one_piece and not array.null_count):
        return from_arrow(array, name)
    return UnconvertedArray(array, name, may_be_dates(kind) and at_midnight(array))


def _from_numpy(values: Any, name: str) -> Vector:
    if values.ndim == 2 and values.shape[1] == 1:
        values = (values if np.ma.isMaskedArray(values) else np.asarray(values))[:, 0]
    if values.ndim != 1:
        raise ImpregError(f'"{name}" must be one column of values; it has shape {values.shape}.')
    kind = values.dtype.kind
    if type(values) is not np.ndarray and np.ma.isMaskedArray(values):
        return _from_arrow_array(objects_to_arrow(values.tolist(), name), name)
    if kind in "fiu":
        return Numbers(values)
    if kind == "b":
        return Numbers(values.view(np.uint8), "logical")
    if kind in "OUST":
        return _from_arrow_array(objects_to_arrow(values.astype(object, copy=False), name), name)
    if kind in "Mm":
        if np.datetime_data(values.dtype)[0] not in ("s", "ms", "us", "ns"):
            values = values.astype(f"{kind}8[us]")
        return _from_arrow_array(pa.array(values, from_pandas=True), name)
    raise unusable(name, values.dtype)


def _from_extension(values: Any, name: str) -> Vector:
    if belongs_to(values, "pandas", "Categorical"):
        levels = level_names(values.categories.tolist(), name)
        return Labels(values.codes, levels, "ordered" if values.ordered else "factor")
    if hasattr(values, "__arrow_array__") or values.dtype.kind == "M":
        try:
            return _from_arrow_array(pa.array(values), name)
        except (pa.ArrowException, UnicodeError) as error:
            raise ImpregError(f'Column "{name}" cannot be read: {error}.') from None
    return _from_numpy(np.asarray(values), name)


def _from_polars(series: Any, name: str) -> Vector:
    polars = sys.modules["polars"]
    if series.dtype == polars.Object:
        return to_vector(series.to_list(), name)
    if series.dtype.is_integer() and str(series.dtype).endswith("128"):
        series = series.cast(polars.Float64)  # Arrow has no such type
    vector = _from_arrow_array(pa.chunked_array(series), name)
    if not isinstance(vector, Labels):
        return vector
    # An Enum declares its levels; a Categorical's order is an accident of its rows.
    return replace(vector, kind="factor" if series.dtype == polars.Enum else "text")
