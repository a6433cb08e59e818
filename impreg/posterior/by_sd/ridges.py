"""Priors under which σ has two modes. The posterior sd peaks sharply along a ridge of them."""

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.by_sd import starts
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.scoring import MeanScorer
from impreg.posterior.by_sd.sigma_grid import SigmaGrid
from impreg.posterior.by_sd.walk import walk
from impreg.posterior.search.climbing import Climbers

_HALVINGS = 16
# Tempering leaves σ about this many degrees of freedom, of which priors may have added some.
_SOFT_DF, _ADDED_DF = 8, 20
_WALKS = 4


def between_extremes(landscape: Landscape, points: Floats, count: int) -> Floats:
    """Find ridges between those of some priors that give a low σ, and those that give a high σ."""
    order = np.argsort(landscape.log_sigmas(points))
    # Most pairs come from near the two extremes.
    steps = np.unique((np.linspace(0, 1, count) ** 2 * (len(points) // 2)).astype(int))
    return _jumps(landscape, points[order[steps]], points[order[-1 - steps]])


def by_softening(landscape: Landscape, problems: Integers, points: Floats, count: int) -> Climbers:
    """Climb as if σ had few degrees of freedom. A narrow ridge can then be seen from afar."""
    softened = landscape.tempered(_SOFT_DF / (landscape.space.grid.df + _ADDED_DF))
    climbers = softened.look_at_best(points, count, is_rough=True, among=problems)
    softened.climb(climbers)
    return landscape.look(climbers.problems, climbers.points)


def towards_extreme_means(landscape: Landscape, problems: Integers, grid: SigmaGrid) -> Climbers:
    """Find ridges on the way from the widest priors to those that move each mean the furthest.

    There the posteriors under σ's two modes lie furthest apart.
    """
    space, rows = landscape.space, landscape.rows[problems]
    of_means = Landscape(space, [MeanScorer(np.zeros(1))], rows)
    corners = np.tile(starts.corners(space.varies, len(space.radius), _WALKS), (2 * len(rows), 1))
    aims = np.arange(2 * len(rows)).repeat(_WALKS)
    extremes = walk(of_means, grid, aims, corners, (1 - corners) * space.varies).points
    widest = extremes * (np.arange(extremes.shape[1]) < len(space.radius))
    return landscape.look(problems[aims % len(rows)], _jumps(landscape, widest, extremes))


def _jumps(landscape: Landscape, low: Floats, high: Floats) -> Floats:
    """Halve the way from each prior with a low σ to one with a high σ, to find where σ jumps."""
    at_low, at_high = landscape.log_sigmas(low), landscape.log_sigmas(high)
    for halving in range(_HALVINGS):
        middle = (low + high) / 2
        at_middle = landscape.log_sigmas(middle)
        if halving < 4:  # by then the ends stand on the two sides of any jump
            level = (at_low + at_high) / 2
        is_past = at_middle > level
        high[is_past], at_high[is_past] = middle[is_past], at_middle[is_past]
        low[~is_past], at_low[~is_past] = middle[~is_past], at_middle[~is_past]
    return low
