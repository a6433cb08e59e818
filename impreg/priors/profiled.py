"""Which priors a model's real likelihood can serve, and when its normal approximation will do."""

import math
from collections.abc import Sequence

import numpy as np

from impreg.arrays import Floats
from impreg.errors import ImpregError, listing, warn
from impreg.likelihood.models.sparsity import MOST_DISAGREEMENT
from impreg.likelihood.summary import DataSummary
from impreg.posterior.measures import Interval
from impreg.posterior.profile.curve import Profile
from impreg.posterior.profile.priors import ProfileBox, ProfilePriors
from impreg.posterior.sets import PriorSet
from impreg.priors.identification import check_identified, weight_matrix
from impreg.priors.placement import PlacedPrior, place_prior
from impreg.priors.prior import Prior

_CHECKED_LEVEL = 0.95
_BOUND_ONE = "Put the prior on one coefficient, for which impreg follows the real likelihood."


def quantities_to_profile(prior: Prior | None, data: DataSummary) -> list[tuple[Floats, Floats]]:
    """Return the weights of each quantity that has a prior, with its range of means."""
    if prior is None:
        return []
    placed = place_prior(prior, data.coefficients)
    placed = [each for each in placed if each.sd is None or each.sd.lower < math.inf] or placed
    check_identified(placed, data)
    rows = zip(weight_matrix(placed, data), placed, strict=True)
    return [(weights, np.array(each.mean)) for weights, each in rows]


def profile_priors(prior: Prior, placed: PlacedPrior, data: DataSummary) -> ProfilePriors:
    check_identified([placed], data)
    weights = weight_matrix([placed], data)
    profile = _profile_of(placed.name, weights[0], data, is_whole=True)
    if prior.precision is not None:
        raise ImpregError("precision is relative to σ, which estimates do not give. Use sd or n0.")
    if profile.is_separated and (placed.sd is None or placed.sd.upper == math.inf):
        raise ImpregError(
            f'The data give "{placed.name}" no finite estimate (separation), so n0 has no meaning '
            "for it, and a flat prior has no posterior. State the prior by a finite sd."
        )
    bounded = weights if placed.place is None else weights.argmax(axis=1)
    means = np.array([placed.mean.lower]), np.array([placed.mean.upper])
    box = ProfileBox(data.estimates.coefficients, data.estimates.root, bounded, means, profile)
    if prior.n0 is None:
        sds = np.array(placed.sd)
    else:
        with np.errstate(divide="ignore"):
            sds = np.sqrt(data.nobs * box.unit_variances / np.array(prior.n0[::-1]))
    is_by_sd = prior.n0 is None and sds[0] < math.inf
    priors = ProfilePriors(box, sds, data.nobs, data.profiles, is_by_sd=is_by_sd)
    if priors.leaves_the_profile():
        raise ImpregError(
            f'The prior pulls "{placed.name}" past the range in which its likelihood is known, '
            f"{profile.values[0]:.3g} to {profile.values[-1]:.3g}. A prior is on the coefficient's "
            "own scale, such as log odds: check its units, or fit the model with this prior."
        )
    return priors


def check_normal_enough(placed: Sequence[PlacedPrior], priors: PriorSet, data: DataSummary) -> None:
    """Refuse several priors if the likelihood is far from normal where a posterior lies."""
    weights = weight_matrix(placed, data)
    profiles = [
        _profile_of(each.name, row, data, is_whole=False)
        for each, row in zip(placed, weights, strict=True)
    ]
    ends = priors.posteriors(priors.box.quantities(weights)).bounds(Interval(_CHECKED_LEVEL))[0]
    poor = [
        each.name
        for each, profile, values in zip(placed, profiles, ends.T, strict=True)
        if not is_nearly_normal(profile, values, data)
    ]
    if poor:
        raise ImpregError(
            "A prior on several coefficients needs the normal approximation, which is poor for "
            f"{listing(poor)}: events are too few, or the prior is far from the data. {_BOUND_ONE}"
        )


def refuse_several_under_separation(placed: Sequence[PlacedPrior], data: DataSummary) -> None:
    assert data.provenance.model is not None
    if separated := _with_a_prior(data.provenance.model.separated, placed, data):
        raise ImpregError(
            "A prior on several coefficients needs the normal approximation, but the data give "
            f"{listing(separated)} no finite estimate (separation). {_BOUND_ONE}"
        )


def check_enough_events(prior: Prior, placed: Sequence[PlacedPrior], data: DataSummary) -> None:
    """Check a model that offers only the normal approximation.

    A flat prior only repeats the model's own interval, and a robust covariance belongs to no
    likelihood that could refute it, so those are warned of.
    """
    model = data.provenance.model
    if model is None or not (sparse := _with_a_prior(model.sparse, placed, data)):
        return
    problem = (
        f"Events are too few for the normal approximation to {listing(sparse)}, which is all that "
        "this model or covariance offers."
    )
    remedy = (
        "Fit a plain logistic, Poisson or Cox model, with its own covariance, and put the prior on "
        "one coefficient: impreg then follows the real likelihood."
    )
    if prior.n0 is None:
        is_flat = all(each.sd and each.sd.lower == math.inf for each in placed)
    else:
        is_flat = prior.n0.upper == 0
    if not (is_flat or model.is_robust):
        raise ImpregError(f"{problem} {remedy} To accept the approximation, use from_estimates.")
    warn(f"{problem} {remedy}")


def _with_a_prior(
    names: Sequence[str], placed: Sequence[PlacedPrior], data: DataSummary
) -> list[str]:
    involved = {data.names[place] for each in placed for place, _ in each.weights} if names else ()
    return [name for name in names if name in involved]


def is_nearly_normal(profile: Profile, values: Floats, data: DataSummary) -> bool:
    """Compare the signed root deviance with Wald's z at some values."""
    estimate, error = data.estimates.of_combinations(profile.weights[None])
    disagreement = np.abs(profile.signed_root_at(values) - (values - estimate) / error)
    return not profile.is_separated and bool(disagreement.max() <= MOST_DISAGREEMENT)


def _profile_of(name: str, weights: Floats, data: DataSummary, *, is_whole: bool) -> Profile:
    profile = data.profile_of(weights)
    if profile is None or (is_whole and profile.coefficients is None):
        raise ImpregError(
            f'A prior on "{name}" needs its profile likelihood, which this fit does not hold. Make '
            "the fit again from the model, with this prior. If you just did, the model's refits "
            "did not converge: simplify it."
        )
    return profile
