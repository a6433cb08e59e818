"""The points of a space of priors from which a search may start."""

import itertools
from functools import lru_cache

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.by_sd.landscape import Landscape

# The levels of each coordinate in a lattice, by the number of coordinates.
_LEVELS = (1, 9, 5, 4, 3, 3, 2, 2, 2)
MOST_IN_A_LATTICE = len(_LEVELS) - 1
_HALVINGS = 16


@lru_cache(maxsize=16)
def lattice(varies: tuple[bool, ...]) -> Floats:
    """Return evenly spaced points, which include every corner."""
    levels = np.linspace(0, 1, _LEVELS[sum(varies)])
    return np.array(list(itertools.product(*(levels if each else [0.0] for each in varies))))


@lru_cache(maxsize=16)
def scattered(varies: tuple[bool, ...], count: int) -> Floats:
    """Draw the same points every time. Half of their coordinates lie at a side of the box."""
    return np.clip(np.random.default_rng(0).uniform(-0.5, 1.5, (count, len(varies))), 0, 1) * varies


def ridges(landscape: Landscape, points: Floats, count: int) -> Floats:
    """Find priors at which σ jumps from one mode to another. The sd peaks sharply on them.

    Each is found by halving the way from a prior with a low σ to one with a high σ.
    """
    sigmas = landscape.log_sigmas(points)
    order, half = np.argsort(sigmas), len(points) // 2
    # Most pairs come from near the two extremes.
    steps = np.unique((np.linspace(0, 1, count) ** 2 * half).astype(int))
    first, last = order[steps], order[-1 - steps]
    low, high, at_low, at_high = points[first], points[last], sigmas[first], sigmas[last]
    for halving in range(_HALVINGS):
        middle = (low + high) / 2
        at_middle = landscape.log_sigmas(middle)
        if halving < 4:  # by then the ends stand on the two sides of any jump
            level = (at_low + at_high) / 2
        is_past = at_middle > level
        high[is_past], at_high[is_past] = middle[is_past], at_middle[is_past]
        low[~is_past], at_low[~is_past] = middle[~is_past], at_middle[~is_past]
    return low


def best_apart(heights: Floats, points: Floats, count: int) -> Integers:
    """Choose each problem's highest points, or -1 when they run out.

    A point is passed over if it is near a higher choice, or ties with it as flat priors do.
    """
    rows, chosen = np.arange(len(heights)), []
    squares = np.vecdot(points, points)
    is_near = squares + squares[:, None] - 2 * points @ points.T < points.shape[1] / 14
    for _ in range(min(count, len(points))):
        best = heights.argmax(axis=1)
        top = heights[rows, best, None]
        chosen.append(np.where(top[:, 0] > -np.inf, best, -1))
        heights = np.where(is_near[best] | (heights >= top), -np.inf, heights)
    return np.column_stack(chosen)
