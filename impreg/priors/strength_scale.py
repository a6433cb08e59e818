"""The strength of a set of priors, in the unit in which the user stated it."""

from typing import Literal, NamedTuple

import numpy as np

from impreg.arguments import Range
from impreg.arrays import Floats
from impreg.errors import ImpregError
from impreg.likelihood.summary import DataSummary
from impreg.posterior.sets import Noise, PriorSet
from impreg.priors.placement import PlacedPrior
from impreg.priors.prior import Prior
from impreg.priors.resolution import scaled_priors
from impreg.priors.sigma import Sigma


class StrengthScale(NamedTuple):
    """A value v on the scale stands for `priors` at the strength `unit`·v to the `power`.

    A value of "sd", "weight" or "n0" is one strength. A "factor" multiplies every range of sds.
    """

    name: Literal["sd", "weight", "n0", "factor"]
    stated: Range  # where the user's own set lies
    priors: PriorSet
    unit: float = 1.0
    power: float = 1.0

    def n0_at(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return self.unit * values**self.power

    def value_at(self, n0: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return (n0 / self.unit) ** (1 / self.power)


def strength_scale(
    prior: Prior,
    placed: list[PlacedPrior],
    priors: PriorSet,
    data: DataSummary,
    sigma: Sigma,
    noise: Noise,
) -> StrengthScale:
    if prior.n0 is not None:
        return StrengthScale("n0", prior.n0, priors)
    weakest, strongest = priors.n0
    if not strongest:
        raise ImpregError("Every prior in this set is flat, so it has no strength to vary.")
    sds = np.array([each.sd for each in placed]).T
    is_weighted = prior.study_weight is not None
    if len(placed) > 1 and not is_weighted:
        scaled = scaled_priors(priors.box, sds, prior.vary, data, sigma, noise)
        return StrengthScale("factor", Range(1.0, 1.0), scaled, strongest, -2)
    narrowest = scaled_priors(priors.box, sds[[0, 0]], "together", data, sigma, noise)
    if prior.study_weight is None:
        return StrengthScale(
            "sd", Range(*sds[:, 0].tolist()), narrowest, strongest * sds[0, 0] ** 2, -2
        )
    stated = Range(prior.study_weight * weakest / strongest, prior.study_weight)
    return StrengthScale("weight", stated, narrowest, strongest / prior.study_weight)
