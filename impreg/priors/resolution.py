"""From a stated prior to the set of priors that computes with it, and back for one member."""

import math
from collections.abc import Sequence

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.errors import ImpregError
from impreg.likelihood.summary import DataSummary
from impreg.limits import (
    MAX_BOUNDED_BESIDE_SEPARATE_RANGES,
    MAX_INVERSE_GAMMA_RANGES,
    MAX_MAGNITUDE,
    MAX_PRIOR_DISTANCE,
    MAX_SEPARATE_RANGES,
)
from impreg.posterior.by_sd.priors import OrdinaryPriors, SdPriors
from impreg.posterior.by_sd.ranges import SdRanges
from impreg.posterior.conjugate.model import ConjugateModel
from impreg.posterior.conjugate.priors import ConjugatePriors, InverseGammaPriors
from impreg.posterior.own_df import OwnDfPriors
from impreg.posterior.prior_box import PriorBox, WeighingBox
from impreg.posterior.profile.priors import ProfileBox, ProfilePriors
from impreg.posterior.sets import Noise, OnePrior, PriorSet
from impreg.posterior.spectrum import Spectrum, diagonalise
from impreg.priors import profiled
from impreg.priors.identification import check_identified, weight_matrix
from impreg.priors.placement import PlacedPrior, place_prior
from impreg.priors.prior import Prior, Vary
from impreg.priors.sigma import InverseGamma, Sigma, learnt_noise, prior_noise


def resolve_prior(
    prior: Prior, data: DataSummary, sigma: Sigma, noise: Noise
) -> tuple[list[PlacedPrior], PriorSet]:
    """Return what the prior bounds, and the set of priors as arrays."""
    placed = place_prior(prior, data.coefficients)
    # An sd that can only be infinite is a flat prior, like that of a coefficient left out.
    proper = [each for each in placed if each.sd is None or each.sd.lower < math.inf]
    placed = proper or placed
    if data.has_likelihood and len(placed) == 1:
        return placed, profiled.profile_priors(prior, placed[0], data)
    if data.has_likelihood:
        profiled.refuse_several_under_separation(placed, data)
    else:
        profiled.check_enough_events(prior, placed, data)
    box = _box(placed, data)

    def with_df(df: float) -> PriorSet:
        return _normal_priors(prior, proper, box, data, sigma, noise._replace(df=df))

    if data.coefficient_df is not None:
        df = data.df_of(weight_matrix(placed, data))
        return placed, OwnDfPriors(with_df, data.coefficient_df, df)
    priors = with_df(noise.df)
    if data.has_likelihood:
        profiled.check_normal_enough(placed, priors, data)
    return placed, priors


def scaled_priors(
    box: PriorBox, sds: Floats, vary: Vary, data: DataSummary, sigma: Sigma, noise: Noise
) -> PriorSet:
    """Make a set like the fit's own, whose narrowest and widest sds are the two rows of `sds`."""
    if isinstance(box, ProfileBox):
        return ProfilePriors(box, sds[:, 0], data.nobs, data.profiles, is_by_sd=True)

    def with_df(df: float) -> PriorSet:
        return sd_priors(box, sds, vary, data, sigma, noise._replace(df=df))

    if data.coefficient_df is None:
        return with_df(noise.df)
    return OwnDfPriors(with_df, data.coefficient_df, noise.df)


def _normal_priors(
    prior: Prior,
    proper: Sequence[PlacedPrior],
    box: PriorBox,
    data: DataSummary,
    sigma: Sigma,
    noise: Noise,
) -> PriorSet:
    """Choose the set for estimates that are normal, given σ."""
    learnt = learnt_noise(data, sigma) if isinstance(sigma, InverseGamma) else noise
    if not proper:
        return ConjugatePriors(ConjugateModel(box, (0, 0), _design(box, data)), learnt)
    if prior.n0 is not None:
        return _conjugate_priors(prior, box, data, sigma, learnt)
    priors = sd_priors(
        box, np.array([each.sd for each in proper]).T, prior.vary, data, sigma, noise
    )
    is_conjugate = prior.vary == "together" and not isinstance(priors, OrdinaryPriors)
    return priors.as_conjugate() if is_conjugate else priors


def sd_priors(
    box: PriorBox, sds: Floats, vary: Vary, data: DataSummary, sigma: Sigma, noise: Noise
) -> SdPriors:
    """Make the set whose narrowest and widest sds are the two rows of `sds`."""
    learnt = learnt_noise(data, sigma) if isinstance(sigma, InverseGamma) else noise
    ranges = SdRanges(box, sds[0], sds[1], vary == "together", learnt.sigma)
    _check_sds(ranges)
    if sigma == "residuals" or learnt.df == math.inf:
        return SdPriors(ranges, learnt.df, noise.sigma, data.nobs)
    _check_distance(ranges)
    return OrdinaryPriors(ranges, learnt.df, noise.sigma, data.nobs)


def stated_member(
    member: OnePrior, prior: Prior, placed: Sequence[PlacedPrior], n0: tuple[float, float]
) -> Prior:
    """State one member of a set in the same terms as the set, whose strengths span `n0`."""
    names = [each.name for each in placed]
    means = dict(zip(names, member.means.tolist(), strict=True))
    if prior.sd is None:
        return Prior(means, member.n0, precision=prior.precision, source=prior.source)
    sds = member.sds
    if sds is None:
        assert member.n0 is not None
        narrowest, widest = np.array([each.sd for each in placed]).T
        widening = math.inf if member.n0 == n0[0] else math.sqrt(n0[1] / member.n0)
        sds = np.minimum(narrowest * widening, widest)
    return Prior(means, sd=dict(zip(names, sds.tolist(), strict=True)), source=prior.source)


def _box(placed: Sequence[PlacedPrior], data: DataSummary) -> PriorBox:
    check_identified(placed, data)
    lower, upper = np.array([each.mean for each in placed]).T
    places = [each.place for each in placed]
    bounded: Floats | Integers
    if None in places:
        bounded = weight_matrix(placed, data)
    else:
        bounded = data.coefficients.positions[np.array(places)]
    kind = PriorBox if data.coefficient_df is None else WeighingBox
    return kind(data.estimates.coefficients, data.estimates.root, bounded, lower, upper)


def _design(box: PriorBox, data: DataSummary) -> Spectrum:
    """In the design prior, one pseudo-observation is like an average row of the data."""
    return Spectrum(np.full(len(box.bounded), 1 / data.nobs), box.factor, box.root)


def _conjugate_priors(
    prior: Prior, box: PriorBox, data: DataSummary, sigma: Sigma, noise: Noise
) -> PriorSet:
    assert prior.n0 is not None
    if prior.precision is None:
        spectrum = _design(box, data)
    elif data.residuals is None:
        source = "robust errors" if data.provenance.is_robust else "estimates"
        raise ImpregError(f"precision is relative to σ, which {source} do not give. Use sd or n0.")
    else:
        spectrum = diagonalise(box.root, box.factor, prior.precision)
    model = ConjugateModel(box, prior.n0, spectrum)
    if not isinstance(sigma, InverseGamma):
        return ConjugatePriors(model, noise)
    _check_for_inverse_gamma(prior.n0.lower, int(np.count_nonzero(box.radius)))
    return InverseGammaPriors(model, noise, prior_noise(sigma))


def _check_sds(ranges: SdRanges) -> None:
    shares = ranges.strongest * ranges.data_variances
    if not MAX_MAGNITUDE**-2 < shares.min() <= shares.max() < MAX_MAGNITUDE**2:
        raise ImpregError("sd is out of all proportion to the standard errors. Check its units.")
    if ranges.has_one_strength:
        return
    if len(ranges.ranged) > MAX_SEPARATE_RANGES:
        problem = f"At most {MAX_SEPARATE_RANGES} sd ranges can vary separately"
        count = len(ranges.ranged)
    elif len(shares) > MAX_BOUNDED_BESIDE_SEPARATE_RANGES:
        problem = (
            "Where sd ranges vary separately, at most "
            f"{MAX_BOUNDED_BESIDE_SEPARATE_RANGES} coefficients can have a prior"
        )
        count = len(shares)
    else:
        return
    raise ImpregError(
        f'{problem}, and this prior has {count:,}. Give vary="together" to move the sds as one, '
        "or give each sd as a single number."
    )


def _check_distance(ranges: SdRanges) -> None:
    if not np.max(ranges.farthest**2 / ranges.data_variances) < MAX_PRIOR_DISTANCE**2:
        raise ImpregError(
            f"A prior mean is more than {MAX_PRIOR_DISTANCE:g} standard errors from its estimate. "
            'Check its units, or give sigma as a number or as "residuals".'
        )


def _check_for_inverse_gamma(weakest: float, ranged: int) -> None:
    if not weakest:
        problem = "needs n0 above 0. Raise its lower bound"
    elif ranged > MAX_INVERSE_GAMMA_RANGES:
        problem = (
            f"allows a range of means for at most {MAX_INVERSE_GAMMA_RANGES} coefficients under "
            f"n0, and this prior has {ranged}. Fix some of the means"
        )
    else:
        return
    raise ImpregError(
        f"An inverse gamma on σ² {problem}, or leave sigma out: the default has no such limit."
    )
