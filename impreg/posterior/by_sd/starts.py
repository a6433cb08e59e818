"""The points of a space of priors from which a search may start."""

import itertools
from functools import lru_cache

import numpy as np

from impreg.arrays import Floats, Integers, Mask

# The levels of each coordinate in a lattice, by the number of coordinates.
_LEVELS = (1, 9, 5, 4, 3, 3, 2, 2, 2)
MOST_IN_A_LATTICE = len(_LEVELS) - 1
_NEAR = 1 / 14  # the mean squared difference of two points' coordinates


@lru_cache(maxsize=16)
def lattice(varies: tuple[bool, ...]) -> Floats:
    """Return evenly spaced points, which include every corner."""
    levels = np.linspace(0, 1, _LEVELS[sum(varies)])
    return np.array(list(itertools.product(*(levels if each else [0.0] for each in varies))))


@lru_cache(maxsize=16)
def scattered(varies: tuple[bool, ...], count: int) -> Floats:
    """Draw the same points every time. Half of their coordinates lie at a side of the box."""
    return np.clip(np.random.default_rng(0).uniform(-0.5, 1.5, (count, len(varies))), 0, 1) * varies


def corners(varies: Mask, means: int, count: int) -> Floats:
    """Draw the same corners every time. Their shares of narrow sds take turns, starting at none."""
    rng = np.random.default_rng(0)
    drawn = rng.random((count, len(varies)))
    narrow_shares = np.resize([0, 1, 0.5, 0.25, 0.75], count)[:, None]
    is_high = np.hstack([drawn[:, :means] < 0.5, drawn[:, means:] < narrow_shares])
    return (is_high & varies).astype(np.float64)


def farther_sides(points: Floats) -> Floats:
    """Return, for each coordinate, the side of the unit box that is farther from it."""
    return np.heaviside(0.5 - points, 1)


def best_apart(heights: Floats, points: Floats, count: int) -> Integers:
    """Choose each problem's highest points, or -1 when they run out.

    A point is passed over if it is near a higher choice, or ties with it as flat priors do.
    """
    rows, chosen = np.arange(len(heights)), []
    squares = np.vecdot(points, points)
    is_near = squares + squares[:, None] - 2 * points @ points.T < _NEAR * points.shape[1]
    for _ in range(min(count, len(points))):
        best = heights.argmax(axis=1)
        top = heights[rows, best, None]
        chosen.append(np.where(top[:, 0] > -np.inf, best, -1))
        heights = np.where(is_near[best] | (heights >= top), -np.inf, heights)
    return np.column_stack(chosen)
