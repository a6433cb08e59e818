"""From a stated prior to the set of priors that computes with it, and back for one member."""

import math

import numpy as np

from impreg.errors import ImpregError
from impreg.likelihood.summary import DataSummary
from impreg.limits import MAX_INVERSE_GAMMA_RANGES, MAX_MAGNITUDE
from impreg.posterior.conjugate.model import ConjugateModel
from impreg.posterior.conjugate.priors import ConjugatePriors, InverseGammaPriors
from impreg.posterior.prior_box import PriorBox
from impreg.posterior.sets import Noise, OnePrior, PriorSet
from impreg.priors.placement import check_estimable, prior_by_place
from impreg.priors.prior import Prior
from impreg.priors.sigma import InverseGamma, Sigma, learnt_noise, prior_noise


def resolve_prior(
    prior: Prior, data: DataSummary, sigma: Sigma, noise: Noise
) -> tuple[tuple[str, ...], PriorSet]:
    """Return the names of the bounded coefficients, and the set of priors as arrays."""
    means, sds = prior_by_place(prior, data.coefficients)
    places = list(means)
    check_estimable(places, data)
    bounded, estimates = data.coefficients.positions[places], data.estimates
    lower, upper = np.array(list(means.values())).T
    box = PriorBox(estimates.coefficients, estimates.root, bounded, lower, upper)
    n0: tuple[float, float] | None = prior.n0
    precision = prior.precision
    if precision is not None and data.residuals is None:
        raise ImpregError("precision is relative to σ, which estimates do not give. Use sd or n0.")
    if n0 is None:
        narrowest = np.array([sds[place].lower for place in places])
        ratios = noise.sigma * estimates.unit_errors[bounded] / narrowest
        if not 1 / MAX_MAGNITUDE < ratios.min() <= ratios.max() < MAX_MAGNITUDE:
            raise ImpregError(
                "sd is out of all proportion to the standard errors. Check its units."
            )
        strongest, first = data.nobs * float(ratios @ ratios) / len(places), sds[places[0]]
        n0 = strongest * (first.lower / first.upper) ** 2, strongest
        precision = np.diag((noise.sigma / narrowest) ** 2 / strongest)
    names = tuple(data.names[place] for place in places)
    model = ConjugateModel(box, n0, precision, data.nobs)
    if not isinstance(sigma, InverseGamma):
        return names, ConjugatePriors(model, noise)
    _check_for_inverse_gamma(prior, n0[0], int(np.count_nonzero(box.radius)))
    return names, InverseGammaPriors(model, learnt_noise(data, sigma), prior_noise(sigma))


def stated_member(member: OnePrior, prior: Prior, data: DataSummary, priors: PriorSet) -> Prior:
    """State one member of a set in the same terms as the set."""
    places, sds = prior_by_place(prior, data.coefficients)
    names = [data.names[place] for place in places]
    means = dict(zip(names, member.means.tolist(), strict=True))
    if prior.sd is None:
        return Prior(means, member.n0, precision=prior.precision, source=prior.source)
    weakest, strongest = priors.n0
    assert member.n0 is not None
    widening = math.inf if member.n0 == weakest else math.sqrt(strongest / member.n0)
    widths = {data.names[place]: min(sd.upper, sd.lower * widening) for place, sd in sds.items()}
    return Prior(means, sd=widths, source=prior.source)


def _check_for_inverse_gamma(prior: Prior, weakest: float, ranged: int) -> None:
    if prior.sd is not None:
        problem = "does not combine with sd, which is not relative to σ. Use n0"
    elif not weakest:
        problem = "needs n0 above 0. Raise its lower bound"
    elif ranged > MAX_INVERSE_GAMMA_RANGES:
        problem = (
            f"allows a range of means for at most {MAX_INVERSE_GAMMA_RANGES} coefficients, and "
            f"this prior has {ranged}. Fix some of the means"
        )
    else:
        return
    raise ImpregError(
        f"An inverse gamma on σ² {problem}, or leave sigma out: the default has no such limit."
    )
