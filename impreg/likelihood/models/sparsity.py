"""Finding the coefficients that rest on too few events for a normal curve, without any refit."""

from collections.abc import Callable

import numpy as np

from impreg.arrays import Floats, Mask

MOST_DISAGREEMENT = 0.25  # between the signed root deviance and Wald's z
_Z = 1.96
# A step that moves no linear predictor this far cannot change the curvature by enough to matter.
_SHORT_STEP = 0.6
_LONGEST_STEP = 30.0  # so that nothing overflows


def lopsided(
    columns: Floats, covariance: Floats, errors: Floats, fall: Callable[[Floats], float]
) -> Mask:
    """Step to each end of each Wald interval, and compare the signed root deviances there.

    `fall` gives the log likelihood that a step in the coefficients loses, and `covariance` is that
    likelihood's. `errors` shorten the steps, where they are smaller than its own.
    """
    found = np.zeros(len(errors), dtype=bool)
    for position, error in enumerate(errors):
        variance = abs(covariance[position, position])
        step = _Z * min(error, np.sqrt(variance)) * covariance[position] / variance
        reach = np.abs(columns @ step).max()
        if reach > _SHORT_STEP:
            step *= min(1, _LONGEST_STEP / reach)
            with np.errstate(all="ignore"):
                left, right = np.sqrt(np.maximum([fall(-step), fall(step)], 0))
                found[position] = not _Z * abs(right - left) / (right + left) <= MOST_DISAGREEMENT
    return found
