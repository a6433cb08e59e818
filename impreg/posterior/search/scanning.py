"""The roots of many functions, found by scanning along a grid."""

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.parallel import split
from impreg.posterior.search.roots import Functions, bracketed_roots, peaks

_POINTS_AT_ONCE = 6
_MANY = 200  # functions, which fill a call by themselves
_PEAK_ROUNDS = 20


def first_roots(function: Functions, start: Floats, grid: Floats) -> Floats:
    """Find where each function first rises to zero. `start` is their values at the first point.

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
    values[:, 1:][np.logical_or.accumulate(values >= 0, axis=1)[:, :-1]] = np.nan
    roots = np.where(start < 0, np.inf, grid[0])
    np.minimum.at(roots, *all_roots(function, grid, values))
    return roots


def all_roots(function: Functions, grid: Floats, values: Floats) -> tuple[Integers, Floats]:
    """Return the problem and the place of every root. `values` on the grid are NaN if unknown.

    A function may touch zero only between two points, so each turn that comes near is followed.
    """
    is_known, is_up = ~np.isnan(values), values >= 0
    rows, before = np.nonzero((is_up[:, 1:] != is_up[:, :-1]) & is_known[:, 1:] & is_known[:, :-1])
    brackets = [
        (rows, grid[before], grid[before + 1], values[rows, before], values[rows, before + 1])
    ]

    sizes = np.abs(values)
    left, middle, right = sizes[:, :-2], sizes[:, 1:-1], sizes[:, 2:]
    is_turn = (is_up[:, :-2] == is_up[:, 1:-1]) & (is_up[:, 2:] == is_up[:, 1:-1])
    is_turn &= (middle <= np.minimum(left, right)) & (2 * middle < np.maximum(left, right))
    rows, before = np.nonzero(is_turn)
    around, signs = before + np.arange(3)[:, None], np.where(is_up[rows, before], -1.0, 1.0)

    def towards_zero(turns: Integers, points: Floats) -> Floats:
        return signs[turns] * function(rows[turns], points)

    asked = np.arange(len(rows)), grid[around], signs * values[rows, around]
    places, tops = peaks(towards_zero, *asked, _PEAK_ROUNDS)
    hit = tops > 0
    for side in around[0, hit], around[2, hit]:
        brackets.append(
            (rows[hit], grid[side], places[hit], values[rows[hit], side], (signs * tops)[hit])
        )

    rows, first, last, at_first, at_last = map(np.concatenate, zip(*brackets, strict=True))
    tolerance = 1e-9 * np.maximum(first, last)
    return rows, bracketed_roots(function, rows, (first, last), (at_first, at_last), tolerance)
