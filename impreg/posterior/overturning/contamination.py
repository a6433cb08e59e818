"""How much of a prior's probability could be moved anywhere, with a claim still holding."""

import math

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.overturning.curves import Claims, Curves
from impreg.posterior.search.roots import greatest_values


def contamination(
    curves: Curves, claim: Claims, means: tuple[float, float], sds: tuple[float, float]
) -> float:
    """Return the greatest share that keeps one claim under every prior in a set.

    The worst place for it is where the likelihood is highest against the claim. The worst prior
    has its mean at an end of the range.
    """
    if math.isinf(sds[1]):  # a flat prior has no probability where the data are
        return 0.0
    estimate, tail = curves.estimates[claim.rows], (1 - claim.level) / 2
    is_against = claim.directions * (estimate - claim.thresholds) <= 0
    log_worst = curves.log_heights(claim.rows, np.where(is_against, estimate, claim.thresholds))

    def frailty(ends: Integers, log_sds: Floats) -> Floats:
        """Return minus the log odds of the share that a prior withstands."""
        claims = claim.take(np.zeros(len(ends), dtype=int))
        towards, against = curves.log_masses(claims, np.take(means, ends), np.exp(log_sds))
        spare = tail / (1 - tail) - np.exp(np.minimum(against - towards, 0))
        return log_worst - towards - np.log(np.maximum(spare, 1e-300))

    low, high = (np.full(2, math.log(sd)) for sd in sds)
    worst = greatest_values(frailty, low, high).max()
    return float(np.exp(-np.logaddexp(0, worst))) if worst < 600 else 0.0
