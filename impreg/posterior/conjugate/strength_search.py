"""Global search over the prior strength, by branch and bound, for many problems at once.

A cell of strengths is dropped only when a proven ceiling shows that it cannot hold the answer.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Integers, Mask

_PIECES = 4
_MOST_CELLS = 1024  # more survive only where the function is flat; the highest are followed


class Grid(NamedTuple):
    """Strengths `n0`, evenly `step` apart on the search axis, for each of some `problems`.

    `n0` has shape (cells, points), or (1, points) when all the problems share it.
    """

    problems: Integers
    n0: Floats
    step: float


# The values at a grid's points, and a ceiling between each two neighbours.
Survey = Callable[[Grid], tuple[Floats, Floats]]


@dataclass(frozen=True)
class StrengthAxis:
    """The search runs on log(1 + rate·n0), where every weight bends gently and 0 is finite."""

    low: float
    high: float
    rate: float

    @property
    def length(self) -> float:
        return math.log1p(self.rate * (self.high - self.low) / (1 + self.rate * self.low))

    def strength(self, fraction: Floats) -> Floats:
        n0 = self.low + (self.low + 1 / self.rate) * np.expm1(fraction * self.length)
        return np.where(fraction < 1, np.minimum(n0, self.high), self.high)


def parabola_ceiling(values: Floats, bend: Floats, step: float) -> Floats:
    """Bound a function between its points, given that its second derivative ≥ −bend."""
    left, right, sag = values[:, :-1], values[:, 1:], bend * step**2 / 2
    excess = np.maximum(sag - np.abs(right - left), 0)
    share = np.divide(excess, 4 * sag, out=np.zeros_like(excess), where=excess > 0)
    return np.maximum(left, right) + excess * share


class _Cells:
    """The parts of the axis that are still in question, as fractions of its length."""

    def __init__(self, axis: StrengthAxis, count: int) -> None:
        self.axis, self.problems = axis, np.arange(count)
        self._starts, self._width = np.zeros(1), 1.0
        self._pieces = 1 << max(0, math.ceil(math.log2(2 * axis.length + 1e-300)))

    def divide(self) -> Grid:
        self._width /= self._pieces
        self._points = self._starts[:, None] + self._width * np.arange(self._pieces + 1)
        self.step = self._width * self.axis.length
        return Grid(self.problems, self.axis.strength(self._points), self.step)

    def keep(self, wanted: Mask, merit: Floats) -> None:
        cell, piece = np.nonzero(wanted)
        if len(cell) > _MOST_CELLS and np.bincount(self.problems[cell]).max() > _MOST_CELLS:
            order = np.lexsort((-merit[cell, piece], self.problems[cell]))
            ranked = self.problems[cell[order]]
            order = order[np.arange(len(order)) - np.searchsorted(ranked, ranked) < _MOST_CELLS]
            cell, piece = cell[order], piece[order]
        self._starts = self._points[cell % len(self._points), piece]
        self.problems, self._pieces = self.problems[cell], _PIECES


def maximise(survey: Survey, axis: StrengthAxis, tolerance: Floats, finest: float = 1e-7) -> Floats:
    """Find the strength at which each problem's function is greatest."""
    count = len(tolerance)
    best, best_n0 = np.full(count, -np.inf), np.full(count, axis.low)
    cells = _Cells(axis, count)
    while cells.problems.size:
        grid = cells.divide()
        values, ceilings = survey(grid)
        index, top = np.arange(len(values)), values.argmax(axis=1)
        highest = values[index, top]
        np.fmax.at(best, grid.problems, highest)
        leads = np.flatnonzero(highest >= best[grid.problems])
        best_n0[grid.problems[leads]] = grid.n0[leads % len(grid.n0), top[leads]]
        if grid.step < finest:
            break
        cells.keep(ceilings > (best + tolerance)[grid.problems, None], ceilings)
    return best_n0


def first_root(survey: Survey, axis: StrengthAxis, count: int) -> Floats:
    """Find the least strength at which each problem's function reaches zero, or else infinity."""
    first = np.full(count, np.inf)
    cells = _Cells(axis, count)
    while cells.problems.size:
        grid = cells.divide()
        values, ceilings = survey(grid)
        np.minimum.at(first, grid.problems, np.where(values >= 0, grid.n0, np.inf).min(axis=1))
        if grid.step < 1e-12:
            break
        earlier = grid.n0[:, :-1] < first[grid.problems, None]
        cells.keep(earlier & (ceilings >= 0), ceilings)
    return first
