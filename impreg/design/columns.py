"""A model frame becomes design columns here, a block of rows at a time.

Blocks are held transposed, as (columns, rows), so that each column is contiguous.
"""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Mask, Reals
from impreg.design.model_frame import ModelFrame
from impreg.design.structure import Design, FactorVariable, Part, Term


def level_coding(factor: FactorVariable, part: Part) -> slice | Floats:
    """Return the levels whose dummies are kept, or the (levels, columns) matrix that mixes them."""
    if part.full:
        return slice(0, len(factor.levels))
    if factor.contrasts is None:
        return slice(1, len(factor.levels))
    return np.array(factor.contrasts.matrix, dtype=float)


def term_places(design: Design) -> list[slice]:
    """Return where each term's columns stand among all the design's."""
    places = []
    start = int(design.intercept is not None)
    for term in design.terms:
        stop = start + design.width(term)
        places.append(slice(start, stop))
        start = stop
    return places


class _CodedPart(NamedTuple):
    """A numeric variable has no `coding`. A factor's is what `level_coding` returns."""

    variable: int
    coding: slice | Floats | None


class ColumnMaker:
    """A maker writes the columns of some of a design's terms, one after another."""

    def __init__(self, design: Design, terms: Iterable[Term]) -> None:
        self._terms: list[tuple[slice, list[_CodedPart]]] = []
        self.width = 0
        for term in terms:
            parts = []
            for part in term.parts:
                variable = design.variables[part.variable]
                coding = None
                if isinstance(variable, FactorVariable):
                    coding = level_coding(variable, part)
                parts.append(_CodedPart(part.variable, coding))
            start = self.width
            self.width += design.width(term)
            self._terms.append((slice(start, self.width), parts))

    def fill(self, frame: ModelFrame, rows: slice, out: Floats) -> None:
        """Write the columns into `out`. Rows with a missing factor hold arbitrary values."""
        for place, parts in self._terms:
            if len(parts) == 1 and parts[0].coding is None:  # a shortcut, which wide models feel
                out[place] = frame.values[parts[0].variable][rows].T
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
    """Multiply every pair of columns, with those of `fast` varying fastest."""
    products = np.multiply(np.atleast_2d(slow)[:, None], fast, dtype=float)
    return products.reshape(products.shape[0] * products.shape[1], products.shape[2])


def missing_labels(frame: ModelFrame, rows: slice) -> Mask:
    """Mark the missing rows that leave no NaN in the columns."""
    missing = np.zeros(rows.stop - rows.start, dtype=bool)
    if frame.excluded is not None:
        missing |= frame.excluded[rows]
    for variable, values in zip(frame.design.variables, frame.values, strict=True):
        if isinstance(variable, FactorVariable):
            missing |= values[rows] < 0
    return missing


class DesignRows:
    """A call makes whole rows of the design matrix, which are NaN where anything is missing."""

    def __init__(self, design: Design) -> None:
        self._maker = ColumnMaker(design, design.terms)
        self._first_regressor = int(design.intercept is not None)
        self.width = self._first_regressor + self._maker.width

    def __call__(self, frame: ModelFrame, rows: slice) -> Floats:
        block = np.empty((self.width, rows.stop - rows.start))
        block[: self._first_regressor] = 1
        with np.errstate(invalid="ignore", over="ignore"):
            self._maker.fill(frame, rows, block[self._first_regressor :])
        block[:, missing_labels(frame, rows)] = np.nan
        return block.T


def design_matrix(frame: ModelFrame) -> Floats:
    """Make all the rows at once, shaped (rows, columns)."""
    return DesignRows(frame.design)(frame, slice(0, frame.rows))
