"""Most columns are written out, but a factor with many levels is summed by level instead."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.design.columns import ColumnMaker, level_coding, term_places
from impreg.design.structure import Design, FactorVariable

TABULATE_FROM = 8  # columns; below this, dummies are quicker than sums by level


class TabulatedFactor(NamedTuple):
    """This factor's dummies are never written out. `place` is where they stand in the design."""

    variable: int
    levels: int
    coding: slice | Floats
    place: slice | Integers

    def effects(self, slopes: Floats) -> Floats:
        """Return what the design's slopes add to a row of each level. They may be a matrix."""
        if not isinstance(self.coding, slice):
            return self.coding @ slopes[self.place]
        effects = np.zeros((self.levels, *slopes.shape[1:]))
        effects[self.coding] = slopes[self.place]
        return effects


class ColumnSplit:
    """This divides a design's `width` columns into `dense` ones and `tabulated` factors.

    `dense` holds positions in the design. The `maker` writes all of them but the intercept.
    The variables that are `kept_dense` are never tabulated.
    """

    def __init__(self, design: Design, tabulate: bool, kept_dense: Container[int] = ()) -> None:
        self.has_intercept = design.intercept is not None
        self.width = int(self.has_intercept)
        self.tabulated: list[TabulatedFactor] = []
        dense_terms = []
        dense = [0] if self.has_intercept else []
        for term, place in zip(design.terms, term_places(design), strict=True):
            self.width = place.stop
            part = term.parts[0]
            variable = design.variables[part.variable]
            is_wide = len(term.parts) == 1 and place.stop - place.start >= TABULATE_FROM
            may_tabulate = tabulate and part.variable not in kept_dense
            if may_tabulate and is_wide and isinstance(variable, FactorVariable):
                coding = level_coding(variable, part)
                factor = TabulatedFactor(part.variable, len(variable.levels), coding, place)
                self.tabulated.append(factor)
            else:
                dense_terms.append(term)
                dense.extend(range(place.start, place.stop))
        self.maker = ColumnMaker(design, dense_terms)
        self.dense = np.array(dense, dtype=np.intp)


def tabulating_the_widest(design: Design) -> ColumnSplit:
    """Split the columns so that no factor is tabulated but the one with the most levels."""
    factors = sorted(ColumnSplit(design, tabulate=True).tabulated, key=lambda each: each.levels)
    return ColumnSplit(design, tabulate=True, kept_dense=[each.variable for each in factors[:-1]])
