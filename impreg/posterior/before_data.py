"""Bounds under the priors alone. Mean and scale vary separately, so each is at a corner."""

from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats
from impreg.posterior import student
from impreg.posterior.model import Model, Noise


class PriorRanges(NamedTuple):
    """`mean` and `scale` are (2, q), lower then upper, and infinite where nothing bounds them."""

    mean: Floats
    scale: Floats
    df: float

    def exceedance(self, threshold: Floats | float) -> Floats:
        """The least and greatest probability of exceeding the threshold, on the first axis."""
        gap, flat = self.mean - threshold, np.isinf(self.mean)
        scores = np.where(flat, 0, gap) / self.scale[:, None]
        extremes = np.array([scores[:, 0].min(axis=0), scores[:, 1].max(axis=0)])
        return student.cdf(self.df, np.where(flat, gap, extremes))

    def summarise(self, level: float, threshold: Floats) -> dict[str, Floats]:
        reach = student.critical_value(self.df, level) * self.scale[1]
        pairs: dict[str, Floats] = {
            "mean": self.mean,
            "sd": student.standard_deviation(self.df, self.scale),
            "ci": np.array([self.mean[0] - reach, self.mean[1] + reach]),
            "prob": self.exceedance(threshold),
        }
        return {
            f"{name}_{side}": pair[index]
            for name, pair in pairs.items()
            for index, side in enumerate(("lower", "upper"))
        }


def prior_ranges(model: Model, combinations: Floats, noise: Noise) -> PriorRanges:
    """`noise` is the prior's own: an infinite sigma stands for an improper one."""
    priors = model.priors
    loading = combinations[:, priors.bounded]
    flat = np.count_nonzero(combinations, axis=1) > np.count_nonzero(loading, axis=1)
    rising, falling = np.maximum(loading, 0), np.minimum(loading, 0)
    mean = np.array(
        [
            np.where(flat, -np.inf, rising @ priors.lower + falling @ priors.upper),
            np.where(flat, np.inf, rising @ priors.upper + falling @ priors.lower),
        ]
    )
    variance = np.where(flat, np.inf, model.prior_variance(loading))
    with np.errstate(divide="ignore"):
        scale = noise.sigma * np.sqrt(variance / np.array(priors.n0[::-1])[:, None])
    return PriorRanges(mean, scale, noise.df)
