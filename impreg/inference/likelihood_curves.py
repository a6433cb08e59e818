"""Choosing the likelihood curve of each quantity that is asked about."""

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError, warn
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
    if weights is not None:
        for row in untraced:
            _check_nearly_normal(data, row)
    if untraced.size:
        warn(
            "This fit holds no profile likelihood for some of what was asked. That takes the "
            "normal approximation, or under separation gets no answer. A fit made with a prior on "
            "a quantity holds its profile."
        )
    pairs = zip(profiles, rows, strict=True)
    return ProfileCurves([profile or _normal_curve(data, row) for profile, row in pairs])


def untraced_separation(data: DataSummary) -> Mask:
    """Find the estimable coefficients that have neither a finite estimate nor a profile."""
    found = np.zeros(len(data.estimates.coefficients), dtype=bool)
    for name in data.provenance.model.separated if data.provenance.model else ():
        weights = data.coefficients.combination(name)[0]
        found[weights.argmax()] = data.profile_of(weights) is None
    return found


def _check_nearly_normal(data: DataSummary, weights: Floats) -> None:
    """Refuse to take a curve as normal if one of its coefficients shows otherwise."""
    assert data.provenance.model is not None
    names = np.array(data.names)[data.estimates.estimable]
    for position in np.flatnonzero(weights):
        own = data.profile_of(np.eye(len(weights))[position])
        error = data.estimates.unit_errors[position]
        ends = data.estimates.coefficients[position] + error * _CHECKED_ERRORS
        is_poor = own is not None and not is_nearly_normal(own, ends, data)
        if is_poor or names[position] in data.provenance.model.separated:
            raise ImpregError(
                "This fit holds no profile likelihood for that quantity, and the normal "
                f'approximation is poor for "{names[position]}". Make the fit again from the '
                "model, with a prior on that quantity alone."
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
