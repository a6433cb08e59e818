"""The probability that `mean + scale·T` lies in a window, when the mean has a range.

A `sign` of 1 asks for the greatest probability. A `sign` of -1 asks for the least, and gives it
negated, so that both are maximised. `reaches` holds minus the least mean, and the greatest mean.
"""

import math
from collections.abc import Sequence

import numpy as np

from impreg.arrays import Floats
from impreg.posterior import student
from impreg.posterior.measures import Between


def window_values(
    window: Between, df: float, sign: Floats, reaches: Sequence[Floats], scale: Floats
) -> Floats:
    """Take the mean that is nearest to the window's middle, or else the farthest."""
    return sign * _probability(window, df, _distance(window, sign, reaches), scale)


def window_ceilings(
    window: Between, df: float, sign: Floats, reaches: Sequence[Floats], scales: Sequence[Floats]
) -> Floats:
    """Bound `window_values` over every scale from the first of `scales` to the second."""
    distance = _distance(window, sign, reaches)
    best_scale = np.clip(_best_scale(df, distance, (window.below - window.above) / 2), *scales)
    at_ends = [_probability(window, df, distance, scale) for scale in scales]
    return np.where(sign > 0, _probability(window, df, distance, best_scale), -np.minimum(*at_ends))


def _distance(window: Between, sign: Floats, reaches: Sequence[Floats]) -> Floats:
    middle = window.above + (window.below - window.above) / 2
    down, up = reaches[0] + middle, reaches[1] - middle
    return np.where(sign > 0, np.maximum(-np.minimum(down, up), 0), np.maximum(down, up))


def _probability(window: Between, df: float, distance: Floats, scale: Floats) -> Floats:
    half = (window.below - window.above) / 2
    near, far = (half - distance) / scale, (-half - distance) / scale
    return student.cdf(df, near) - student.cdf(df, far)


def _best_scale(df: float, distance: Floats, half: float) -> Floats:
    """Return the scale that puts most mass in the window, for a mean this far from its middle."""
    outside = distance > half
    near = np.where(outside, distance - half, 1.0)
    log_ratio, difference = np.log1p(2 * half / near), 4 * half * (near + half)
    if math.isinf(df):
        variance = difference / (2 * log_ratio)
    else:
        variance = (difference / np.expm1(2 * log_ratio / (df + 1)) - near**2) / df
    return np.where(outside, np.sqrt(np.maximum(variance, 0)), 0.0)
