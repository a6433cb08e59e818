"""Identifiers, such as those of people or firms, become codes that count from zero."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from impreg.arrays import Integers, Mask, Reals
from impreg.data.columns import Labels
from impreg.design.model_frame import Identifiers
from impreg.errors import ImpregError

_LEAST_INEXACT = 2**53  # from here on, neighbouring whole numbers share a double


class Numbering(NamedTuple):
    """Each row has a code, and each code a count of rows.

    `keys` makes the value that each code stands for, by which other frames can be matched.
    """

    codes: Integers
    counts: Integers
    keys: Callable[[], Reals]


def number_identifiers(identifiers: Identifiers, used: Mask | None) -> Numbering:
    """Number the combinations of the columns' values that occur, in the `used` rows or in all."""
    first, *others = (_number_column(each, used, identifiers.name) for each in identifiers.columns)
    for other in others:
        first = _combined(first, other)
    return first


def number_values(values: Reals) -> Numbering:
    """Number the distinct values in their order. None of them may be missing."""
    if values.dtype.kind == "i" and values.size:
        least = int(values.min())
        # Most identifiers are close together, and then a table is far quicker than a sort.
        if int(values.max()) - least < 4 * len(values):
            shifted = np.subtract(values, least, dtype=np.intp) if least else values
            shifted = shifted.astype(np.intp, copy=False)
            counts = np.bincount(shifted)
            present = np.flatnonzero(counts)
            if len(present) < len(counts):
                shifted = (np.cumsum(counts > 0) - 1).take(shifted)
            return Numbering(shifted, counts[present], lambda: present + least)
    keys, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return Numbering(codes, counts, lambda: keys)


def _number_column(column: Reals | Labels, used: Mask | None, name: str) -> Numbering:
    values = column.codes if isinstance(column, Labels) else column
    numbering = number_values(_as_integers(values if used is None else values[used], name))
    if not isinstance(column, Labels):
        return numbering
    return numbering._replace(keys=lambda: _encoded(column.levels, numbering.keys()))


def _encoded(levels: tuple[str, ...], places: Integers) -> Reals:
    """Give some of the levels as bytes, which Arrow takes whatever they hold."""
    encoded = [levels[place].encode("utf-8", "surrogatepass") for place in places.tolist()]
    return np.array(encoded, object)


def _as_integers(values: Reals, name: str) -> Reals:
    """Give signed integers, unless some value is not whole."""
    if values.dtype.kind == "i":
        return values
    if values.dtype.kind != "f" or not values.size:
        return values.astype(np.int64)
    largest = max(float(values.max()), -float(values.min()))
    if largest == np.inf:
        raise ImpregError(f'"{name}" is infinite in some rows. Correct them, or mark them missing.')
    if largest >= _LEAST_INEXACT:
        raise ImpregError(
            f'"{name}" has floating-point numbers as large as {largest:.3g}, which may have lost '
            "their last digits, so different groups could become one. Give identifiers as text; "
            "for a delimited file, name the column in the option text."
        )
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values


def _combined(first: Numbering, second: Numbering) -> Numbering:
    width = len(second.counts)
    both = number_values(first.codes * width + second.codes)

    def keys() -> Reals:
        left, right = np.divmod(both.keys(), max(width, 1))
        joined = np.hstack([_as_bytes(first.keys())[left], _as_bytes(second.keys())[right]])
        return joined.view(f"S{joined.shape[1]}").ravel()

    return both._replace(keys=keys)


def _as_bytes(keys: Reals) -> Reals:
    """Give each key a row of bytes, of one width in every frame. They sort faster than tuples."""
    if keys.dtype.kind == "O":
        digests = [hashlib.sha256(text).digest() for text in keys]
        keys = np.array(digests, "S16")
    elif keys.dtype.kind != "S":
        # A number is an integer in one frame and a float in another, which has fractions.
        whole = keys.astype(np.int64)
        fraction = (keys - whole).astype(float) + 0.0  # The sum turns -0.0 into 0.0.
        keys = np.rec.fromarrays([whole, fraction], formats=">i8,>f8").view("S16", np.ndarray)
    return keys.view(np.uint8).reshape(len(keys), keys.itemsize)
