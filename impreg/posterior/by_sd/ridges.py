"""Priors under which σ has two modes. The posterior sd peaks sharply along a ridge of them."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.by_sd import starts
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.scoring import SdScorer
from impreg.posterior.search.climbing import Climbers, climb

_HALVINGS = 16
_SOFT_DF = 8


def on_ridges(landscape: Landscape, points: Floats, count: int) -> Floats:
    """Halve the way from priors with a low σ to priors with a high σ, to find where σ jumps."""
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


def towards_ridges(landscape: Landscape, points: Floats, count: int) -> Climbers | None:
    """Seek the greatest sds as if σ had few degrees of freedom, which widens every ridge.

    A ridge that is too narrow to hit can then be seen from afar.
    """
    kinds = [kind for kind, each in enumerate(landscape.scorers) if isinstance(each, SdScorer)]
    if not kinds:
        return None
    softened = landscape.tempered(_SOFT_DF / (landscape.space.grid.df + 20))
    upper = np.arange(len(landscape.signs)).reshape(landscape.shape)[kinds, 1].ravel()
    best = starts.best_apart(softened.heights(points, is_rough=True)[upper], points, count)
    places, choices = np.nonzero(best >= 0)
    climbers = softened.look(upper[places], points[best[places, choices]])
    climb(softened.look, climbers)
    return landscape.look(climbers.problems, climbers.points)
