"""Model frames from a design matrix that the user has made."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from impreg.arrays import Reals
from impreg.data.memory.vectors import belongs_to
from impreg.design.model_frame import ModelFrame, SingleFrame
from impreg.design.structure import Design, matrix_design
from impreg.errors import ImpregError, listing, shown


def matrix_frames(matrix: Any, response: Any, names: Any, weights: Any) -> SingleFrame:
    """Check the arguments of `fit_matrix`, and hold them as a model frame."""
    check_same_order(matrix, z=response, weights=weights)
    values = _numbers(matrix, "X")
    if values.ndim == 1:
        values = values[:, None]
    if values.ndim != 2 or not values.shape[1]:
        raise ImpregError(f"X must have rows and at least one column; got shape {values.shape}.")
    rows, width = values.shape
    # Knowing the intercept lets the other columns be centred, which keeps their digits.
    # The first rows are tried alone, since they settle most cases at once.
    has_intercept = bool((values[:16, 0] == 1).all() and (values[:, 0] == 1).all())
    design = matrix_design(_names(names, matrix, width), has_intercept=has_intercept)
    return _frames(design, values, _vector(response, "z", rows), weights)


def matrix_rows(design: Design, data: Any, weights: Any) -> SingleFrame:
    """Read new rows from a matrix in the coefficients' order, or a table with their names."""
    names = design.column_names()
    labels = column_labels(data)
    if labels is not None:
        if absent := [name for name in names if name not in labels]:
            raise ImpregError(
                f"data needs a column for each coefficient; it lacks {listing(absent)}. "
                "For one combination of them, use lincom."
            )
        data = _numbers([_numbers(data[name], f'"{name}"') for name in names], "data").T
    values = _numbers(data, "data")
    if values.ndim < 2:  # A vector is a column if there is one coefficient, and else a row.
        values = values.reshape(-1, 1) if len(names) == 1 else np.atleast_2d(values)
    if values.ndim != 2 or values.shape[1] != len(names):
        raise ImpregError(
            f"data must have one column for each of {listing(names)}; got shape {values.shape}."
        )
    return _frames(matrix_design(names), values, None, weights)


def check_same_order(table: Any, **vectors: Any) -> None:
    """Refuse a pandas index in another order than the table's, since rows match by position."""
    for argument, vector in vectors.items():
        if not all(belongs_to(each, "pandas", "DataFrame", "Series") for each in (table, vector)):
            continue
        ours, theirs = table.index, vector.index
        if len(ours) == len(theirs) and not ours.equals(theirs) and ours.isin(theirs).all():
            raise ImpregError(
                f"{argument} has the data's rows in another order. Reindex it to match, or give "
                f"{argument}.to_numpy() to match by position."
            )


def _frames(design: Design, values: Reals, response: Reals | None, weights: Any) -> SingleFrame:
    regressors = values if design.intercept is None else values[:, 1:]
    columns = (regressors,) if design.variables else ()
    weights = None if weights is None else _vector(weights, "weights", len(values))
    return SingleFrame(ModelFrame(design, len(values), columns, response, weights))


def _numbers(value: Any, argument: str) -> Reals:
    try:
        if np.ma.isMaskedArray(value):
            return np.ma.filled(value.astype(float), np.nan)
        array = np.asarray(value)
        if array.dtype.kind == "O" and hasattr(value, "isna"):  # pandas' own missing values
            return value.to_numpy(dtype=float, na_value=np.nan)
        if array.dtype.kind in "fiubO" and array.ndim:
            return array.astype(float) if array.dtype.kind in "bO" else array
    except (TypeError, ValueError, OverflowError):
        pass
    raise ImpregError(f"{argument} must be a dense array of numbers; got {shown(value)}.")


def _vector(value: Any, argument: str, rows: int) -> Reals:
    array = _numbers(value, argument)
    if array.shape not in ((rows,), (rows, 1)):
        raise ImpregError(
            f"{argument} needs a value for each of the {rows:,} rows; got shape {array.shape}."
        )
    return array.reshape(rows)


def column_labels(data: Any) -> list[str] | None:
    if isinstance(data, dict):
        return list(data)
    labels = list(getattr(data, "column_names", getattr(data, "columns", ())))
    return labels if labels and all(isinstance(label, str) for label in labels) else None


def _names(names: Any, matrix: Any, width: int) -> list[str]:
    if names is None:
        return column_labels(matrix) or [f"x{column + 1}" for column in range(width)]
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else []
    if len(listed) != width or not all(isinstance(name, str) for name in listed):
        raise ImpregError(
            f"names must be a list of {width} names, one a column; got {shown(names)}."
        )
    return [str(name) for name in listed]
