"""Which priors would overturn a conclusion: the tables that say so, as plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from impreg.arguments import fraction, positive
from impreg.arrays import Columns, Floats
from impreg.errors import ImpregError, listing
from impreg.inference.core import Inference, Threshold, What
from impreg.inference.likelihood_curves import far_from_normal, profile_curves, untraced_unknown
from impreg.likelihood.robust_support import lacks_variance
from impreg.posterior import student
from impreg.posterior.measures import Interval, Mean
from impreg.posterior.overturning import breakdown as boundaries
from impreg.posterior.overturning.contamination import contamination as withstood_share
from impreg.posterior.overturning.curves import Claims, Curves, ResidualCurves, StudentCurves
from impreg.posterior.overturning.profile_curves import ProfileCurves
from impreg.posterior.overturning.s_values import extreme_bounds
from impreg.posterior.overturning.stretches import verdict_stretches
from impreg.posterior.own_df import least_df
from impreg.posterior.profile.priors import ProfilePriors
from impreg.posterior.summaries import INTERVAL_COLUMNS
from impreg.priors.sigma import InverseGamma, learnt_noise

_USUAL_SDS = 61


def breakdown(
    inference: Inference, what: What | Sequence[What] | None, level: float, threshold: Threshold
) -> tuple[tuple[str, ...], Columns]:
    """Return the names of the rows, and the table."""
    level, data = fraction(level, "level"), inference.data
    if what is None:
        columns = _breakdown(inference, None, level, inference.thresholds(threshold))
        return data.names, inference.on_all_columns(columns)
    asked: list[Any] = list(what) if isinstance(what, list | tuple) and what else [what]
    weights = np.vstack([data.coefficients.combination(each) for each in asked])
    thresholds = np.array([inference.threshold_of(each, threshold) for each in asked])
    names = tuple(data.coefficients.spelled(each) for each in asked)
    return names, _breakdown(inference, weights, level, thresholds)


def verdict_map(
    inference: Inference, what: What, sd: ArrayLike | None, level: float, threshold: Threshold
) -> Columns:
    curves = curves_of(inference, inference.data.coefficients.combination(what))
    level, value = fraction(level, "level"), inference.threshold_of(what, threshold)
    sds = _usual_sds(curves, value) if sd is None else _checked_sds(sd)
    count = len(sds)
    directions = np.repeat([1.0, -1.0], count)
    claims = Claims(np.zeros(2 * count, dtype=int), directions, np.full(2 * count, value), level)
    sds_twice = np.tile(sds, 2)
    # Under a flat prior the mean does not matter: the claim holds for every one, or for none.
    means = -directions * np.copysign(
        np.inf, curves.clearance(claims, claims.thresholds, sds_twice)
    )
    finite = np.flatnonzero(sds_twice < np.inf)
    means[finite] = boundaries.boundary_means(curves, claims.take(finite), sds_twice[finite])
    return {"sd": sds, "mean_above": means[:count], "mean_below": means[count:]}


def tipping(inference: Inference, what: What, level: float, threshold: Threshold) -> Columns:
    scale, quantity = inference.strength_scale, inference.quantity(what)
    level, value = fraction(level, "level"), inference.threshold_of(what, threshold)
    stretches = verdict_stretches(scale.priors, quantity, level, value)
    if scale.power < 0:  # a wider prior is a weaker one
        stretches.reverse()
    ends = np.sort(scale.value_at(np.array([stretch[:2] for stretch in stretches])), axis=1)
    return {
        "scale": np.full(len(stretches), scale.name, dtype=object),
        "lower": ends[:, 0],
        "upper": ends[:, 1],
        "verdict": np.array([stretch.verdict for stretch in stretches], dtype=object),
    }


def scale_curve(inference: Inference, what: What, values: Floats, level: float) -> Columns:
    """Bound the mean and the interval at some values of the fit's `strength_scale`."""
    scale, quantity = inference.strength_scale, inference.quantity(what)
    found = scale.priors.strength_curve(quantity, scale.n0_at(values), Mean(), Interval(level))
    return dict(zip(INTERVAL_COLUMNS, found.reshape(4, -1), strict=True))


def contamination(inference: Inference, level: float, threshold: Threshold) -> Floats:
    """Return a value for each thing that has a prior. It is missing where it is not defined."""
    first, *others = inference.placed
    if others or first.sd is None:
        return np.full(len(inference.placed), np.nan)
    curves = curves_of(inference, inference.data.coefficients.combination(first.name))
    value = inference.threshold_of(first.name, threshold)
    posteriors = inference.priors.posteriors(inference.quantity(first.name))
    lower, upper = posteriors.bounds(Interval(level)).ravel()
    if lower <= value <= upper:
        return np.full(1, np.nan)
    claim = Claims(np.zeros(1, dtype=int), np.sign([lower - value]), np.array([value]), level)
    return np.array([withstood_share(curves, claim, first.mean, first.sd)])


def s_values(inference: Inference, level: float, threshold: Threshold) -> Columns:
    fraction(level, "level")
    if inference.prior.sd is None:
        raise ImpregError(
            "s_values needs a prior that is stated by sd. Give one with with_prior, or use "
            "tipping for a prior that is stated by n0."
        )
    if ranged := [each.name for each in inference.placed if each.mean.lower < each.mean.upper]:
        raise ImpregError(
            f"s_values needs fixed prior means, but {listing(ranged)} has a range. Fix each mean "
            "with with_prior, or use summary, whose bounds cover ranges of means."
        )
    weakest, strongest = inference.n0
    if weakest == strongest:
        raise ImpregError(
            "s_values compares the priors between a narrowest and a widest sd, but these sds have "
            "no range. Give ranges with with_prior, or use summary for this one prior."
        )
    if isinstance(inference.priors, ProfilePriors):
        raise ImpregError(
            "s_values needs a normal likelihood, and this fit follows the model's own. Use "
            "summary, which bounds each posterior mean over the same range of sds."
        )
    middles, halves = extreme_bounds(inference.priors, inference.coefficients)
    with np.errstate(divide="ignore", invalid="ignore"):
        sturdiness = (middles - inference.thresholds(threshold)) / halves
    columns = {"extreme_lower": middles - halves, "extreme_upper": middles + halves}
    return inference.on_all_columns(columns | {"s_value": sturdiness})


def sceptic_n0(
    inference: Inference,
    weights: Floats | None,
    errors: Floats,
    level: float,
    thresholds: Floats,
    estimates: Floats,
) -> Floats:
    """Return the strength of the design prior, centred on the threshold, that just overturns.

    The quantities are the rows of `weights`, or else the coefficients. One with no finite estimate
    has no such strength.
    """
    data = inference.data
    critical: Floats | float = student.critical_value(inference.noise.df, level)
    if data.coefficient_df is not None:
        dfs = data.coefficient_df if weights is None else least_df(data.coefficient_df, weights)
        critical = np.array([student.critical_value(df, level) for df in dfs.tolist()])
    worths = np.maximum(0, data.nobs * (((estimates - thresholds) / errors / critical) ** 2 - 1))
    if data.has_likelihood:
        is_poor = far_from_normal(data)
        for row, own in enumerate(np.eye(len(errors)) if weights is None else weights):
            if profile := data.profile_of(own):
                curves = ProfileCurves([profile])
                claims = boundaries.own_claims(
                    curves, np.zeros(1, dtype=int), level, thresholds[[row]]
                )
                sd = boundaries.sceptic_sds(curves, claims).min(initial=np.inf)
                worths[row] = (
                    np.nan if profile.is_separated else data.nobs * (errors[row] / sd) ** 2
                )
            elif own[is_poor].any():
                worths[row] = np.nan
    return worths


def curves_of(inference: Inference, weights: Floats | None) -> Curves:
    """Return the likelihood of each row of weights, or else of each estimable coefficient."""
    if inference.data.has_likelihood:
        return profile_curves(inference.data, weights)
    sigma, noise = inference.given_sigma, inference.noise
    if weights is not None and inference.data.coefficient_df is not None:
        noise = noise._replace(df=inference.data.df_of(weights))
    if isinstance(sigma, InverseGamma):
        noise = learnt_noise(inference.data, sigma)
    if weights is not None and lacks_variance(inference.data, weights).any():
        raise ImpregError(
            "The covariance gives this quantity no variance, as when it rests on one or two "
            "clusters, so nothing can be said of priors on it. Use other errors."
        )
    estimates, unit_errors = inference.data.estimates.of_combinations(weights)
    kind = ResidualCurves if sigma == "residuals" else StudentCurves
    return kind(estimates, noise.sigma * unit_errors, noise.df)


def _breakdown(
    inference: Inference, weights: Floats | None, level: float, thresholds: Floats
) -> Columns:
    if inference.data.coefficient_df is not None and len(thresholds) > 1:  # each has its own t
        singles = np.eye(len(thresholds)) if weights is None else weights
        pairs = zip(singles[:, None], thresholds[:, None], strict=True)
        parts = [_breakdown(inference, row, level, threshold) for row, threshold in pairs]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    estimates, unit_errors = inference.data.estimates.of_combinations(weights)
    errors = inference.noise.sigma * unit_errors
    curves = curves_of(inference, weights)
    is_unknown = lacks_variance(inference.data, weights)
    if weights is None:
        is_unknown = is_unknown | untraced_unknown(inference.data)
    rows = np.flatnonzero(~is_unknown)
    claims = boundaries.own_claims(curves, rows, level, thresholds[rows])
    sceptic_sd, worth, safe_mean = np.full((3, len(thresholds)), np.nan)
    sceptic_sd[rows] = np.inf
    sceptic_sd[claims.rows] = boundaries.sceptic_sds(curves, claims)
    safe_mean[claims.rows] = boundaries.safe_means(curves, claims, sceptic_sd[claims.rows])
    asked = np.eye(len(errors))[rows] if weights is None else weights[rows]
    worth[rows] = sceptic_n0(
        inference, asked, errors[rows], level, thresholds[rows], estimates[rows]
    )
    return {
        "ls": estimates.copy(),
        "ls_se": errors,
        "sceptic_sd": sceptic_sd,
        "sceptic_n0": worth,
        "safe_mean": safe_mean,
    }


def _usual_sds(curves: Curves, threshold: float) -> Floats:
    """Run from a prior that all but decides the matter to one that hardly counts."""
    error, distance = curves.errors[0], abs(curves.estimates[0] - threshold)
    return np.geomspace(error**2 / (10 * error + 4 * distance), 10 * error + distance, _USUAL_SDS)


def _checked_sds(sd: ArrayLike) -> Floats:
    sds = [
        each if each == np.inf else positive(each, "sd")
        for each in np.ravel(np.array(sd, dtype=object))
    ]
    if not sds:
        raise ImpregError("sd must hold at least one value, or be left out.")
    return np.array(sds, dtype=float)
