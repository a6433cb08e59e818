"""The normal priors on one quantity at which a claim starts to hold. No prior need be stated."""

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior import student
from impreg.posterior.overturning.curves import Claims, Curves
from impreg.posterior.search.roots import greatest_values, rising_roots

_TOLERANCE = 1e-10


def own_claims(curves: Curves, rows: Integers, level: float, thresholds: Floats) -> Claims:
    """Return the claims that the data make with a flat prior. Some quantities have none."""
    directions = np.where(curves.estimates[rows] > thresholds, 1.0, -1.0)
    claims = Claims(rows, directions, thresholds, level)
    holds = curves.clearance(claims, thresholds, np.full(len(thresholds), np.inf)) > 0
    return claims.take(np.flatnonzero(holds))


def boundary_means(curves: Curves, claims: Claims, sds: Floats) -> Floats:
    """Find the prior mean past which each claim holds. A posterior always rises with that mean."""
    errors = curves.errors[claims.rows]
    scores = claims.directions * (curves.estimates[claims.rows] - claims.thresholds) / errors

    def means(problems: Integers, distances: Floats) -> Floats:
        return claims.thresholds[problems] + claims.directions[problems] * sds[problems] * distances

    def clearance(problems: Integers, distances: Floats) -> Floats:
        return curves.clearance(claims.take(problems), means(problems, distances), sds[problems])

    # This is the answer for a normal curve, in prior sds. A heavy tail brings a far one nearer.
    ratios, critical = sds / errors, student.critical_value(np.inf, claims.level)
    guesses = np.clip(critical * np.hypot(1, ratios) - scores * ratios, -30, 30)
    return means(np.arange(len(sds)), rising_roots(clearance, guesses, 0.5, _TOLERANCE))


def sceptic_sds(curves: Curves, claims: Claims) -> Floats:
    """Find the sd below which a prior that is centred on the threshold overturns each claim."""

    def clearance(problems: Integers, log_sds: Floats) -> Floats:
        some = claims.take(problems)
        return curves.clearance(some, some.thresholds, np.exp(log_sds))

    errors = curves.errors[claims.rows]
    distances = np.abs(curves.estimates[claims.rows] - claims.thresholds)
    guesses = np.log(2 * errors**2 / (errors + distances))
    return np.exp(rising_roots(clearance, guesses, 1.0, _TOLERANCE))


def safe_means(curves: Curves, claims: Claims, sceptics: Floats) -> Floats:
    """Find the prior mean nearest to the threshold that keeps each claim at every sd.

    The hardest sd is below that in `sceptics`, past which even the threshold would do.
    """

    def distances(problems: Integers, log_sds: Floats) -> Floats:
        some = claims.take(problems)
        return some.directions * (boundary_means(curves, some, np.exp(log_sds)) - some.thresholds)

    least = np.minimum(sceptics, np.sqrt(sceptics * curves.errors[claims.rows])) / 8
    farthest = greatest_values(distances, np.log(least), np.log(sceptics))
    return claims.thresholds + claims.directions * farthest
