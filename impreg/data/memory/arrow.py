"""Arrow arrays as columns. Whatever is not a plain NumPy array comes through here."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from impreg.arrays import Reals
from impreg.data.columns import SECONDS_A_DAY, Column, Labels, Numbers
from impreg.data.levels import level_name
from impreg.errors import ImpregError

_TICKS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def from_arrow(array: Any, name: str, *, dates: bool = False) -> Column:
    """Convert an Array or ChunkedArray. `dates` says that its timestamps stand for whole days."""
    kind = array.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return Numbers(to_numpy(array), whole=pa.types.is_integer(kind))
    if is_text(kind):
        return _text_labels(array)
    if pa.types.is_dictionary(kind):
        return _labels(array, "ordered" if kind.ordered else "factor")
    if pa.types.is_boolean(kind):
        return Numbers(to_numpy(array.cast(pa.int8())), "logical")
    if pa.types.is_decimal(kind):
        # By way of text, because the direct cast does not round correctly.
        return Numbers(to_numpy(array.cast(pa.string()).cast(pa.float64())))
    if pa.types.is_null(kind):
        return Numbers(np.full(len(array), np.nan))
    if pa.types.is_date(kind):
        return Numbers(to_numpy(array.cast(pa.date32(), safe=False).cast(pa.int32())), "date")
    if pa.types.is_timestamp(kind):
        seconds = to_numpy(array.cast(pa.int64())) / _TICKS[kind.unit]
        if dates:
            return Numbers(np.rint(seconds / SECONDS_A_DAY), "date")
        return Numbers(seconds, "time")
    if pa.types.is_duration(kind):
        raise ImpregError(
            f'Column "{name}" holds durations, which have no unit as numbers. '
            "Divide it by one, such as a day."
        )
    raise unusable(name, kind)


def unusable(name: str, kind: object) -> ImpregError:
    """Make the error for a column of a type that no model can use."""
    if "pandas.period" in str(kind):
        return ImpregError(
            f'Column "{name}" holds pandas periods, which could be groups or dates. Convert it '
            "with .astype(str) for groups, or with .dt.to_timestamp() for dates."
        )
    if "pandas.interval" in str(kind):
        return ImpregError(
            f'Column "{name}" holds pandas intervals. Convert it with .astype(str) for groups, or '
            "give their midpoints."
        )
    return ImpregError(
        f'Column "{name}" holds values of type {kind}. '
        "A model can use numbers, text, categories, logicals and dates."
    )


def is_text(kind: Any) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def may_be_dates(kind: Any) -> bool:
    """pandas and Excel keep a date as a timestamp at midnight, without a time zone."""
    return pa.types.is_timestamp(kind) and kind.tz is None


def at_midnight(array: Any) -> bool:
    """Tell whether no timestamp has a time of day."""
    day = SECONDS_A_DAY * _TICKS[array.type.unit]
    return not any(
        (to_numpy(piece.drop_null().cast(pa.int64())) % day).any() for piece in _pieces(array)
    )


def to_numpy(array: Any, missing: Any = np.nan) -> Reals:
    """Give integers or floats, as a view if they are in one piece and none is missing.

    This reads the buffers, since Arrow's own conversion spends a third of a second loading pandas.
    """
    dtype = _numpy_type(array.type)
    views = [
        np.frombuffer(piece.buffers()[1], dtype, len(piece), piece.offset * dtype.itemsize)
        for piece in _pieces(array)
    ]
    if not views:
        return np.empty(0, dtype)
    if not array.null_count:
        return views[0] if len(views) == 1 else np.concatenate(views)
    # Floats keep their precision, by which a code that means missing is matched.
    wide_enough = dtype if dtype.kind == "f" else np.result_type(dtype, np.array(missing).dtype)
    values = np.concatenate(views, dtype=wide_enough)
    values[to_numpy(pc.is_null(array).cast(pa.int8())).view(bool)] = missing
    return values


def _numpy_type(kind: Any) -> np.dtype[Any]:
    if pa.types.is_floating(kind):
        return np.dtype(f"float{kind.bit_width}")
    if pa.types.is_unsigned_integer(kind):
        return np.dtype(f"uint{kind.bit_width}")
    return np.dtype(f"int{kind.bit_width}")


def _pieces(array: Any) -> list[Any]:
    pieces = array.chunks if isinstance(array, pa.ChunkedArray) else [array]
    return [piece for piece in pieces if len(piece)]


def _text_labels(array: Any) -> Labels:
    """Arrow gives all the pieces one dictionary, whose values are distinct and never missing."""
    pieces = _pieces(array.dictionary_encode())
    levels = tuple(pieces[-1].dictionary.to_pylist()) if pieces else ()
    indices = pa.chunked_array([piece.indices for piece in pieces], pa.int32())
    codes = to_numpy(indices, np.int8(-1))
    return Labels(codes.astype(np.min_scalar_type(-len(levels) - 1), copy=False), levels)


def _labels(array: Any, kind: Any) -> Labels:
    """Each piece may have a dictionary of its own; levels keep the order that they first have."""
    pieces = _pieces(array)
    places: dict[str, int] = {}
    codes = []
    dictionary, lookup = None, np.empty(0, np.int8)
    for piece in pieces:
        if dictionary is None or not piece.dictionary.equals(dictionary):
            dictionary = piece.dictionary
            lookup = _add_levels(dictionary.to_pylist(), places)
        indices = piece.indices
        if indices.null_count:
            codes.append(lookup[to_numpy(indices.cast(pa.int32()), np.int8(-1))])
        elif len(places) == len(dictionary) and indices.type == pa.int8() and len(pieces) == 1:
            codes.append(to_numpy(indices))
        else:
            codes.append(lookup[to_numpy(indices)])
    joined = codes[0] if len(codes) == 1 else np.concatenate([lookup[:0], *codes])
    return Labels(joined, tuple(places), kind)


def _add_levels(values: list[Any], places: dict[str, int]) -> Any:
    """Add a dictionary's new values to `places`. Give each value's code, and then -1 for null."""
    codes = []
    for value in values:
        is_missing = value is None or value != value  # NaN differs from itself
        codes.append(-1 if is_missing else places.setdefault(level_name(value), len(places)))
    return np.array([*codes, -1], np.min_scalar_type(-len(places) - 1))
