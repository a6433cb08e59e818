"""A robust covariance can support a prior only where the residuals give it some variance."""

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError
from impreg.least_squares.grouped import REPAIRED_EIGENVALUE
from impreg.likelihood.summary import DataSummary

_LEAST_RATIO = 1e-5  # of a robust standard error to the ordinary one


def check_supported(data: DataSummary, bounded: Floats) -> None:
    """Refuse a prior on these combinations, shaped (combinations, estimable coefficients)."""
    provenance = data.provenance
    if provenance.clusters and len(bounded) >= (clusters := provenance.fewest_clusters):
        raise ImpregError(
            f"The prior is on {len(bounded):,} coefficients, but {clusters:,} clusters can support "
            f"at most {clusters - 1:,}. Put the prior on fewer, or cluster by something finer."
        )
    assert data.least_squares is not None and data.residual_sd is not None
    ordinary = np.linalg.qr((bounded @ data.least_squares.root).T, mode="r") * data.residual_sd
    ratios = np.linalg.solve(ordinary.T, bounded @ data.estimates.root)
    has_variance = np.linalg.svd(ratios, compute_uv=False).min() >= _LEAST_RATIO
    if has_variance and not _rests_on_repair(data, bounded):
        return
    cause = "a coefficient rests on a single row"
    if provenance.clusters:
        cause = "there are too few clusters, or a coefficient rests on one or two of them"
    raise ImpregError(
        "The robust covariance gives no variance to a coefficient that has a prior, or to a "
        f"combination of them, as when {cause}. Put the prior on fewer, or use other errors."
    )


def lacks_variance(data: DataSummary, weights: Floats | None) -> Mask:
    """Find the combinations, or else the coefficients, that could not have a prior even alone."""
    errors = data.estimates.of_combinations(weights)[1]
    if not data.provenance.is_robust:
        return errors == 0
    assert data.least_squares is not None and data.residual_sd is not None
    ordinary = data.residual_sd * data.least_squares.of_combinations(weights)[1]
    lacks = errors < _LEAST_RATIO * ordinary
    if data.provenance.covariance_repaired:
        squares = 1 if weights is None else np.vecdot(weights, weights)
        lacks |= errors**2 < 2 * REPAIRED_EIGENVALUE * squares
    return lacks


def _rests_on_repair(data: DataSummary, bounded: Floats) -> bool:
    """Tell whether some combination has only the trace of variance that a repair puts in."""
    if not data.provenance.covariance_repaired:
        return False
    directions = np.linalg.qr(bounded.T)[0].T
    least = np.linalg.svd(directions @ data.estimates.root, compute_uv=False).min()
    return bool(least**2 < 2 * REPAIRED_EIGENVALUE)
