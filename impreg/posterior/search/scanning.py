"""The first point at which each of many functions reaches zero from below."""

import numpy as np

from impreg.arrays import Floats
from impreg.parallel import split
from impreg.posterior.search.roots import Functions, bracketed_roots, peaks

_POINTS_AT_ONCE = 6
_MANY = 200  # functions, which fill a call by themselves
_PEAK_ROUNDS = 20


def first_roots(function: Functions, start: Floats, grid: Floats) -> Floats:
    """Scan along a grid, on which each function must bend gently. `start` is their first values.

    A function may touch zero only between two points, so each peak that comes near is climbed.
    Where no root is found, the result is infinite.
    """
    values = np.full((len(start), len(grid)), np.nan)
    values[:, 0] = start
    live = np.flatnonzero(start < 0)
    at_once = _POINTS_AT_ONCE if len(live) < _MANY else 1
    for part in split(len(grid), at_once, start=1):
        if live.size:
            points = np.tile(grid[part], len(live))
            found = function(live.repeat(part.stop - part.start), points)
            values[live, part] = found.reshape(len(live), -1)
            live = live[(values[live, part] < 0).all(axis=1)]
    has_reached = np.logical_or.accumulate(values >= 0, axis=1)
    rows, after = np.nonzero(has_reached[:, 1:] & ~has_reached[:, :-1])
    brackets = np.full((4, len(start)), np.inf)
    brackets[:, rows] = grid[after], grid[after + 1], values[rows, after], values[rows, after + 1]

    left, middle, right = values[:, :-2], values[:, 1:-1], values[:, 2:]
    is_near = (middle >= np.maximum(left, right)) & (2 * middle > np.minimum(left, right))
    rows, before = np.nonzero(is_near & ~has_reached[:, 2:])
    around = before + np.arange(3)[:, None]
    places, tops = peaks(function, rows, grid[around], values[rows, around], _PEAK_ROUNDS)
    for index in np.flatnonzero(tops >= 0)[::-1]:  # a function's earliest peak is written last
        row, point = rows[index], before[index]
        brackets[:, row] = grid[point], places[index], values[row, point], tops[index]

    roots, rows = np.where(start < 0, np.inf, grid[0]), np.flatnonzero(np.isfinite(brackets[0]))
    low, high, at_low, at_high = brackets[:, rows]
    roots[rows] = bracketed_roots(function, rows, (low, high), (at_low, at_high), 1e-9 * high)
    return roots
