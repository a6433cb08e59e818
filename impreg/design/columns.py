"""From a model frame to design columns, a block of rows at a time.

Blocks are held transposed, as (columns, rows), so that each column is contiguous.
"""

import functools
from collections.abc import Iterable

import numpy as np

from impreg.arrays import Floats, Mask, Reals
from impreg.design.model_frame import ModelFrame
from impreg.design.structure import Design, FactorVariable, Part, Term


def level_coding(factor: FactorVariable, part: Part) -> slice | Floats:
    """Which levels' dummies the part keeps, or the (levels, columns) matrix that mixes them."""
    if part.full:
        return slice(0, len(factor.levels))
    if factor.contrasts is None:
        return slice(1, len(factor.levels))
    return np.array(factor.contrasts.matrix, dtype=float)


def term_places(design: Design) -> list[slice]:
    """Where each term's columns stand among all the design's."""
    places, start = [], int(design.intercept is not None)
    for term in design.terms:
        places.append(slice(start, start := start + design.width(term)))
    return places


class ColumnMaker:
    """Makes the columns of some of a design's terms, one after another."""

    def __init__(self, design: Design, terms: Iterable[Term]) -> None:
        self._terms: list[tuple[slice, list[tuple[int, slice | Floats | None]]]] = []
        self.width = 0
        for term in terms:
            parts = []
            for part in term.parts:
                variable = design.variables[part.variable]
                is_factor = isinstance(variable, FactorVariable)
                coding = level_coding(variable, part) if is_factor else None  # type: ignore[arg-type]
                parts.append((part.variable, coding))
            start, self.width = self.width, self.width + design.width(term)
            self._terms.append((slice(start, self.width), parts))

    def fill(self, frame: ModelFrame, rows: slice, out: Floats) -> None:
        """Write the columns into `out`. Rows with a missing factor hold arbitrary values."""
        for place, parts in self._terms:
            if len(parts) == 1 and parts[0][1] is None:  # the common case, which wide models feel
                out[place] = frame.values[parts[0][0]][rows].T
                continue
            pieces = [_part_columns(frame.values[index][rows], coding) for index, coding in parts]
            out[place] = functools.reduce(_products, pieces)


def _part_columns(values: Reals, coding: slice | Floats | None) -> Reals:
    if coding is None:
        return values.T
    if isinstance(coding, slice):
        return values == np.arange(coding.start, coding.stop, dtype=np.int16)[:, None]
    return coding.T.take(values, axis=1, mode="clip")


def _products(fast: Reals, slow: Reals) -> Floats:
    products = np.multiply(np.atleast_2d(slow)[:, None], fast, dtype=float)
    return products.reshape(products.shape[0] * products.shape[1], products.shape[2])


def missing_labels(frame: ModelFrame, rows: slice) -> Mask:
    """The missing rows that leave no NaN in the columns."""
    missing = np.zeros(rows.stop - rows.start, dtype=bool)
    if frame.excluded is not None:
        missing |= frame.excluded[rows]
    for variable, values in zip(frame.design.variables, frame.values, strict=True):
        if isinstance(variable, FactorVariable):
            missing |= values[rows] < 0
    return missing


class DesignRows:
    """Makes whole rows of the design matrix, NaN where anything is missing."""

    def __init__(self, design: Design) -> None:
        self._maker = ColumnMaker(design, design.terms)
        self._lead = int(design.intercept is not None)
        self.width = self._lead + self._maker.width

    def __call__(self, frame: ModelFrame, rows: slice) -> Floats:
        block = np.empty((self.width, rows.stop - rows.start))
        block[: self._lead] = 1
        with np.errstate(invalid="ignore", over="ignore"):
            self._maker.fill(frame, rows, block[self._lead :])
        block[:, missing_labels(frame, rows)] = np.nan
        return block.T


def design_matrix(frame: ModelFrame) -> Floats:
    """All the rows at once, shaped (rows, columns)."""
    return DesignRows(frame.design)(frame, slice(0, frame.rows))
