"""The verdict on one quantity as the strength of a set of priors runs over all its values."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.measures import Quantile
from impreg.posterior.prior_box import Quantities
from impreg.posterior.search.scanning import all_roots
from impreg.posterior.sets import PriorSet

_SAME = 1e-6  # strengths this near are one tipping point, found twice


class Stretch(NamedTuple):
    lower: float
    upper: float
    verdict: str


def verdict_stretches(
    priors: PriorSet, quantity: Quantities, level: float, threshold: float
) -> list[Stretch]:
    """Divide the strengths from 0 to infinity wherever the verdict changes."""
    ends = Quantile((1 - level) / 2), Quantile((1 + level) / 2)

    def margins(n0: Floats) -> Floats:
        """Return the least and greatest lower end, and then upper end, less the threshold."""
        distinct, back = np.unique(n0, return_inverse=True)
        return priors.strength_curve(quantity, distinct, *ends).reshape(4, -1)[:, back] - threshold

    def margin(which: Integers, n0: Floats) -> Floats:
        return margins(n0)[which, np.arange(len(n0))]

    grid = priors.strength_grid()
    roots = np.sort(all_roots(margin, grid, margins(grid))[1])
    roots = roots[np.diff(roots, prepend=0) > _SAME * roots]
    edges = np.concatenate([[0], roots, [2 * grid[-1]]])
    # Each stretch is judged near its weak end, where the posterior keeps the most digits.
    inside = np.minimum((edges[:-1] + edges[1:]) / 2, np.maximum(2 * edges[:-1], grid[1]))
    edges[-1] = np.inf
    stretches: list[Stretch] = []
    for (lower, upper), found in zip(pairwise(edges.tolist()), margins(inside).T, strict=True):
        verdict = _verdict(*found)
        if stretches and stretches[-1].verdict == verdict:
            lower = stretches.pop().lower
        stretches.append(Stretch(lower, upper, verdict))
    return stretches


def _verdict(least_lower: float, most_lower: float, least_upper: float, most_upper: float) -> str:
    if least_lower > 0:
        return "above"
    if most_upper < 0:
        return "below"
    return "inconclusive" if most_lower <= 0 <= least_upper else "prior-dependent"
