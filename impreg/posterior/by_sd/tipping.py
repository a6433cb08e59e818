"""By what factor the prior precisions must be multiplied to bring an interval to a threshold."""

import math
from collections.abc import Callable

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior import student
from impreg.posterior.by_sd.ranges import SdRanges
from impreg.posterior.measures import Interval, Measure
from impreg.posterior.prior_box import Quantities
from impreg.posterior.search.scanning import first_roots
from impreg.posterior.spectrum import strength_grid

# Bounds a measure of each quantity, with the precisions multiplied by its own factor.
BoundsAt = Callable[[Quantities, Floats, Measure], Floats]

_FARTHEST = 1e13  # prior sds from an estimate, past which its rounding could swamp an interval


def tipping_factors(
    bounds_at: BoundsAt,
    ranges: SdRanges,
    df: float,
    quantities: Quantities,
    level: float,
    threshold: Floats,
) -> Floats:
    """Return 0 where the interval holds its threshold without a prior, and infinity if never."""
    shared = ranges.sigma * np.linalg.norm(quantities.loading @ ranges.box.root, axis=1)
    errors = np.sqrt(shared**2 + ranges.sigma**2 * quantities.flat_variance)
    margins = student.critical_value(df, level) * errors
    distances = np.abs(quantities.estimate - threshold)
    # No prior can move a mean, or inflate σ, by more than its distance from the data allows.
    by_data = ranges.tension(1.0).by_data
    reaches = shared * math.sqrt(by_data) + margins * math.sqrt(1 + by_data / df)
    asked = np.flatnonzero(distances <= reaches)

    def overshoot(problems: Integers, factors: Floats) -> Floats:
        rows = asked[problems]
        lower, upper = bounds_at(quantities.take(rows), factors, Interval(level))[0]
        is_above = quantities.estimate[rows] > threshold[rows]
        return np.where(is_above, threshold[rows] - lower, upper - threshold[rows])

    factors = np.full(len(distances), np.inf)
    factors[asked] = first_roots(overshoot, (margins - distances)[asked], factor_grid(ranges, df))
    return factors


def factor_grid(ranges: SdRanges, df: float) -> Floats:
    tension, ratios = ranges.tension(1.0), ranges.weakest / ranges.strongest
    least = ranges.strongest_spectrum.eigenvalues.min() * ratios[ratios > 0].min(initial=1)
    # A prior acts through its precision, through its pull on the mean, and by inflating σ.
    pull = tension.share + math.sqrt(tension.share * tension.by_prior) + tension.by_prior / df
    grid = strength_grid(pull, least)
    return grid[: max(3, np.count_nonzero(grid * tension.by_prior < _FARTHEST**2))]
