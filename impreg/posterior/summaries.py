"""The columns of a summary, before the data and after."""

from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Reals
from impreg.posterior import student
from impreg.posterior.measures import Interval, Mean, Measure, Sd, Tail
from impreg.posterior.sets import PosteriorSet, PriorSet

INTERVAL_COLUMNS = ("mean_lower", "mean_upper", "ci_lower", "ci_upper")
BOUND_COLUMNS = (
    *("mean_lower", "mean_upper", "sd_lower", "sd_upper"),
    *("ci_lower", "ci_upper", "prob_lower", "prob_upper"),
)
_UNSETTLED = np.array(["prior-dependent", "inconclusive"], dtype=object)


def summary_measures(level: float, threshold: Floats) -> tuple[Measure, ...]:
    """Return the measure behind each pair of `BOUND_COLUMNS`."""
    return Mean(), Sd(), Interval(level), Tail(threshold)


def summarise(posteriors: PosteriorSet, level: float, threshold: Floats) -> dict[str, Reals]:
    """Return every bound for each quantity, and the verdict."""
    found = posteriors.bounds(*summary_measures(level, threshold))
    columns: dict[str, Reals] = dict(zip(BOUND_COLUMNS, found.reshape(8, -1), strict=True))
    return columns | {"verdict": verdicts(found[2], found[3], level, threshold)}


def verdicts(interval: Floats, probability: Floats, level: float, threshold: Floats) -> Reals:
    """Judge from the (2, q) bounds on the interval, and on the probability above the threshold."""
    # Every interval holds the threshold if every posterior leaves a whole tail on each side of
    # it. The allowance for rounding keeps a single prior from seeming to disagree with itself.
    tail = (1 - level) / 2 * (1 - 1e-9)
    verdict = _UNSETTLED.take((probability[0] >= tail) & (probability[1] <= 1 - tail))
    verdict[interval[0] > threshold] = "above"
    verdict[interval[1] < threshold] = "below"
    return verdict


class PriorRanges(NamedTuple):
    """Bounds under the priors alone. Mean and scale vary separately, so each is at a corner.

    `mean` and `scale` are (2, q), lower then upper, and infinite where nothing bounds them.
    """

    mean: Floats
    scale: Floats
    df: float

    @classmethod
    def of(cls, priors: PriorSet, combinations: Floats) -> "PriorRanges":
        box = priors.box
        combinations = box.in_own_basis(combinations)
        loading = combinations[:, box.bounded]
        is_flat = np.count_nonzero(combinations, axis=1) > np.count_nonzero(loading, axis=1)
        rising, falling = np.maximum(loading, 0), np.minimum(loading, 0)
        least = np.where(is_flat, -np.inf, rising @ box.lower + falling @ box.upper)
        greatest = np.where(is_flat, np.inf, rising @ box.upper + falling @ box.lower)
        scale, df = priors.prior_scales(loading)
        return cls(np.array([least, greatest]), np.where(is_flat, np.inf, scale), df)

    def exceedance(self, threshold: Floats | float) -> Floats:
        """Return the least and greatest probability of exceeding the threshold."""
        gap, is_flat = self.mean - threshold, np.isinf(self.mean)
        scores = np.where(is_flat, 0, gap) / self.scale[:, None]
        extremes = np.array([scores[:, 0].min(axis=0), scores[:, 1].max(axis=0)])
        return student.cdf(self.df, np.where(is_flat, gap, extremes))

    def summarise(self, level: float, threshold: Floats) -> dict[str, Floats]:
        reach = student.critical_value(self.df, level) * self.scale[1]
        sd = student.standard_deviation(self.df, self.scale)
        interval = self.mean[0] - reach, self.mean[1] + reach
        values = *self.mean, *sd, *interval, *self.exceedance(threshold)
        return dict(zip(BOUND_COLUMNS, values, strict=True))
