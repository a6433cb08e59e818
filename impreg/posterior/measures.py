"""The summaries of a posterior that a set of posteriors can bound."""

import math
from dataclasses import dataclass

from impreg.arrays import Floats


@dataclass(frozen=True)
class Mean:
    """The posterior mean."""


@dataclass(frozen=True)
class Sd:
    """The posterior standard deviation."""


@dataclass(frozen=True)
class Quantile:
    """The value below which the posterior has this `probability`."""

    probability: float


@dataclass(frozen=True)
class Interval:
    """The equal-tailed interval. Its bounds are the lowest lower end and the highest upper end."""

    level: float


@dataclass(frozen=True)
class Tail:
    """The probability beyond a `threshold`: above it if `direction` is 1, and below it if -1.

    The threshold is one number, or one for each quantity.
    """

    threshold: Floats | float
    direction: float = 1.0


@dataclass(frozen=True)
class Between:
    """The probability of lying between two finite values."""

    above: float
    below: float


Linear = Mean | Sd | Quantile | Interval  # in the mean and scale of a location-scale posterior
Measure = Linear | Tail | Between


def probability_measure(above: float, below: float) -> Tail | Between:
    """Return the measure of `above < value < below`, where at most one end is infinite."""
    if math.isinf(above):
        return Tail(below, -1.0)
    if math.isinf(below):
        return Tail(above)
    return Between(above, below)
