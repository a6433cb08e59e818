"""Choosing the likelihood curve of each quantity that is asked about."""

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError, listing, warn
from impreg.likelihood.summary import DataSummary
from impreg.posterior import student
from impreg.posterior.overturning.profile_curves import ProfileCurves
from impreg.posterior.profile.curve import Profile
from impreg.posterior.profile.quadrature import Posteriors
from impreg.priors.profiled import is_nearly_normal

_CHECKED_ERRORS = np.array([-2.0, 2.0])


def profile_curves(data: DataSummary, weights: Floats | None) -> ProfileCurves:
    """Return the profile of each row of weights, or else of each estimable coefficient."""
    rows = np.eye(len(data.estimates.coefficients)) if weights is None else weights
    profiles = [data.profile_of(row) for row in rows]
    untraced = rows[[profile is None for profile in profiles]]
    if untraced.size:
        if weights is not None:
            _check_nearly_normal(data, untraced)
        warn(
            "This fit holds no profile likelihood for some of what was asked. That takes the "
            "normal approximation, or gets no answer where events are too few for it. A fit made "
            "with a prior on a quantity holds its profile."
        )
    pairs = zip(profiles, rows, strict=True)
    return ProfileCurves([profile or _normal_curve(data, row) for profile, row in pairs])


def far_from_normal(data: DataSummary) -> Mask:
    """Find the estimable coefficients whose real likelihood no normal curve describes."""
    model, estimates = data.provenance.model, data.estimates
    assert model is not None
    found = np.isin(data.estimable_names, model.separated + model.sparse)
    for position, weights in enumerate(np.eye(len(found))):
        if own := data.profile_of(weights):
            reach = estimates.unit_errors[position] * _CHECKED_ERRORS
            found[position] = not is_nearly_normal(
                own, weights @ estimates.coefficients + reach, data
            )
    return found


def untraced_unknown(data: DataSummary) -> Mask:
    """Find the estimable coefficients that have neither a profile nor a normal curve."""
    count = len(data.estimates.coefficients)
    if not data.has_likelihood:
        return np.zeros(count, dtype=bool)
    is_untraced = np.array([data.profile_of(weights) is None for weights in np.eye(count)])
    return is_untraced & far_from_normal(data) if is_untraced.any() else is_untraced


def _check_nearly_normal(data: DataSummary, weights: Floats) -> None:
    """Refuse to take curves as normal if one of their coefficients shows otherwise."""
    if poor := data.estimable_names[weights.any(axis=0) & far_from_normal(data)].tolist():
        raise ImpregError(
            "This fit holds no profile likelihood for that quantity, and the normal approximation "
            f"is poor for {listing(poor)}. Make the fit again from the model, with a prior on that "
            "quantity alone."
        )


def _normal_curve(data: DataSummary, weights: Floats) -> Profile:
    estimate, error = data.estimates.of_combinations(weights[None])
    scores = np.array([-1e3, *range(-4, 5), 1e3])
    return Profile(weights, estimate + error * scores, -(scores**2) / 2, -scores / error)


def likelihood_interval(profile: Profile, level: float) -> tuple[float, float]:
    """Return the interval of the data alone: the credible one under a flat prior.

    Under separation there is none, and the likelihood ratio gives the end that is finite.
    """
    if not profile.is_separated:
        flat = Posteriors(profile, np.full(2, profile.peak), np.full(2, np.inf))
        lower, upper = flat.quantile(np.array([1 - level, 1 + level]) / 2).tolist()
        return lower, upper
    critical = student.critical_value(np.inf, level)
    roots = profile.signed_root_at(profile.fine_values)
    ends = np.interp([-critical, critical], np.maximum.accumulate(roots), profile.fine_values)
    lower, upper = np.where(profile.open_ends, [-np.inf, np.inf], ends).tolist()
    return lower, upper
