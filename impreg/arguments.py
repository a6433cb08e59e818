"""Checks on the numbers, ranges and mappings that users pass."""

import math
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from impreg.arrays import Floats
from impreg.errors import ImpregError, listing, shown
from impreg.limits import MAX_MAGNITUDE


class Range(NamedTuple):
    """A range is a pair of numbers, which can be unpacked or read by name.

    Attributes
    ----------
    lower, upper
        The least and the greatest value over the set of priors. They are equal for a single value.

    Examples
    --------
    >>> lower, upper = impreg.Prior(mean={"x": 0}, n0=(5, 20)).n0
    >>> upper
    20.0
    """

    lower: float
    upper: float


def is_number(value: object) -> bool:
    if type(value) in (int, float):  # spares the slow checks below
        return True
    if isinstance(value, np.ndarray):
        return value.ndim == 0 and value.dtype.kind in "fiu"
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def number(value: Any, argument: str, *, infinite: bool = False) -> float:
    if not is_number(value) or value != value:
        raise ImpregError(f"{argument} must be a number; got {shown(value)}.")
    if value in (math.inf, -math.inf):
        if not infinite:
            raise ImpregError(f"{argument} must be finite; got {shown(value)}.")
    elif abs(value) > MAX_MAGNITUDE:
        raise ImpregError(f"{argument} is past the limit of ±{MAX_MAGNITUDE:g}. Change the units.")
    return float(value)


def positive(value: object, argument: str, *, zero: bool = False) -> float:
    size = number(value, argument)
    if size < 0 or (size == 0 and not zero):
        wanted = "must not be negative" if zero else "must be positive"
        raise ImpregError(f"{argument} {wanted}; got {size:g}.")
    if 0 < size < 1 / MAX_MAGNITUDE:
        raise ImpregError(f"{argument} is below the limit of {1 / MAX_MAGNITUDE:g}; got {size:g}.")
    return size


def fraction(value: object, argument: str) -> float:
    share = number(value, argument)
    if not 1 / MAX_MAGNITUDE < share < 1:
        raise ImpregError(
            f"{argument} must lie strictly between 0 and 1, such as 0.95; got {share:g}."
        )
    return share


def number_range(value: Any, argument: str, *, infinite: bool = False) -> Range:
    """Read a number, or (lower, upper)."""
    if is_number(value):
        ends = [value, value]
    elif hasattr(value, "keys") and set(value.keys()) == {"lower", "upper"}:
        ends = [value["lower"], value["upper"]]
    elif getattr(value, "ndim", None) == 1 or (
        isinstance(value, Sequence) and not isinstance(value, str | bytes) and len(value) == 2
    ):
        ends = list(value)
    else:
        ends = []
    if len(ends) != 2 or not all(map(is_number, ends)):
        raise ImpregError(f"{argument} must be a number or (lower, upper); got {shown(value)}.")
    lower, upper = (number(end, argument, infinite=infinite) for end in ends)
    if lower > upper:
        raise ImpregError(
            f"{argument} has its bounds reversed: {lower:g} is above {upper:g}. "
            f"Give the lower first: ({upper:g}, {lower:g})."
        )
    return Range(lower, upper)


def positive_range(
    value: object, argument: str, *, zero: bool = False, infinite: bool = False
) -> Range:
    ends = number_range(value, argument, infinite=infinite)
    return Range(*(end if end == math.inf else positive(end, argument, zero=zero) for end in ends))


def named_ranges(
    value: object, argument: str, read: Callable[[Any, str], Range] = number_range
) -> Mapping[str, Range]:
    """Read a range for each of some names, into a mapping that cannot be changed."""
    named = by_name(value, argument, '{"x": (1, 2)}')
    if not named:
        raise ImpregError(f"{argument} must name at least one coefficient.")
    return MappingProxyType(
        {name: read(ends, f'{argument}["{name}"]') for name, ends in named.items()}
    )


def by_name(value: Any, argument: str, example: str) -> dict[str, Any]:
    """Read a mapping, or a pandas Series, whose keys are coefficients' names."""
    if not (isinstance(value, Mapping) or getattr(value, "ndim", None) == 1) or not hasattr(
        value, "items"
    ):
        raise ImpregError(
            f"{argument} must map coefficients' names to values, like {example}; "
            f"got {shown(value)}."
        )
    named = {}
    for name, entry in value.items():
        if not isinstance(name, str):
            raise ImpregError(f"The names in {argument} must be text; got {shown(name)}.")
        if name in named:
            raise ImpregError(f'{argument} names "{name}" twice.')
        named[str(name)] = entry
    return named


def in_order(matrix: Any, names: list[str], argument: str) -> Any:
    """A pandas frame that is labelled with names is matched by them, and not by position."""
    if not (hasattr(matrix, "loc") and any(isinstance(label, str) for label in matrix.index)):
        return matrix
    labels = set(matrix.index) & set(getattr(matrix, "columns", ()))
    if absent := [name for name in names if name not in labels]:
        raise ImpregError(f"{argument} has no row and column for {listing(absent)}.")
    return matrix.loc[names, names]


def square_matrix(value: Any, argument: str) -> Floats:
    try:
        matrix = np.atleast_2d(np.array(value, dtype=float))
    except (TypeError, ValueError, OverflowError):
        raise ImpregError(f"{argument} must be a matrix of numbers; got {shown(value)}.") from None
    if matrix.shape != (len(matrix), len(matrix)):
        raise ImpregError(f"{argument} must be a square matrix; got shape {matrix.shape}.")
    return matrix


def symmetric_matrix(value: Any, argument: str) -> Floats:
    """Return a copy that has a positive diagonal, and is symmetric to the last bit."""
    matrix = square_matrix(value, argument)
    limit, diagonal = MAX_MAGNITUDE**2, np.diag(matrix)
    if not (np.abs(matrix) < limit).all():
        raise ImpregError(f"{argument} must hold finite numbers, within ±{limit:g}.")
    if diagonal.min() < 1 / limit:
        raise ImpregError(
            f"{argument} must be positive definite, but entry {diagonal.argmin() + 1} "
            f"of its diagonal is {diagonal.min():g}."
        )
    roots = np.sqrt(diagonal)
    if (np.abs(matrix - matrix.T) > 1e-6 * np.outer(roots, roots)).any():
        raise ImpregError(f"{argument} must be symmetric.")
    return (matrix + matrix.T) / 2


def correlation(matrix: Floats) -> Floats:
    roots = np.sqrt(np.diag(matrix))
    return matrix / roots / roots[:, None]


def number_array(values: Any, argument: str) -> Floats:
    """Read one number or several as a flat array."""
    return np.array([number(value, argument) for value in np.ravel(np.array(values, dtype=object))])
