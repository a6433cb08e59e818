"""Student's t, with the normal as its case of infinite degrees of freedom."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from impreg.arrays import Floats


def cdf(df: float, x: ArrayLike) -> Floats:
    return special.ndtr(x) if math.isinf(df) else special.stdtr(df, x)


def log_cdf(df: float, x: Floats) -> Floats:
    if math.isinf(df):
        return special.log_ndtr(x)
    probability = special.stdtr(df, x)
    # Where the probability underflows, the density over the distance is a close stand-in.
    far = log_density(df, x) - np.log(np.maximum(-x, 1))
    return np.where(probability > 1e-300, np.log(np.maximum(probability, 1e-300)), far)


def log_density(df: float, x: Floats) -> Floats:
    if math.isinf(df):
        return (x * x + math.log(2 * math.pi)) / -2
    return -(df + 1) / 2 * np.log1p(x * x / df) - special.betaln(0.5, df / 2) - math.log(df) / 2


def quantile(df: float, probability: float) -> float:
    return float(special.ndtri(probability) if math.isinf(df) else special.stdtrit(df, probability))


@lru_cache(maxsize=64)
def critical_value(df: float, level: float) -> float:
    """Return half the width of the equal-tailed interval."""
    least = level * math.sqrt(math.pi / 2)  # a lower bound, for levels that SciPy rounds to 0
    return max(-quantile(df, (1 - level) / 2), least)


def standard_deviation(df: float, scale: Floats) -> Floats:
    if df <= 2:
        return np.full_like(scale, np.inf)
    return scale / math.sqrt(1 - 2 / df)


def f_tail(numerator_df: int, df: float, statistic: float) -> float:
    if math.isinf(df):
        return float(special.chdtrc(numerator_df, numerator_df * statistic))
    return float(special.fdtrc(numerator_df, df, statistic))
