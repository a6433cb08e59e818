"""Student's t, with the normal as its case of infinite degrees of freedom."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from impreg.arrays import Floats


def cdf(df: float, x: ArrayLike) -> Floats:
    return special.ndtr(x) if math.isinf(df) else special.stdtr(df, x)


def quantile(df: float, probability: float) -> float:
    return float(special.ndtri(probability) if math.isinf(df) else special.stdtrit(df, probability))


@lru_cache(maxsize=64)
def critical_value(df: float, level: float) -> float:
    """Half the width of the equal-tailed interval."""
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
