"""Any fitted model's estimates and covariance, standing in for the data."""

import math
from collections.abc import Sequence

import numpy as np

from impreg.arrays import Floats
from impreg.errors import ImpregError
from impreg.frame.design import matrix_design
from impreg.inference.arguments import correlation, number, positive, symmetric_matrix
from impreg.inference.evidence import Evidence
from impreg.inference.provenance import Provenance
from impreg.least_squares import LeastSquares


def evidence_from_estimates(
    names: Sequence[str], estimates: Floats, cov: Floats, nobs: object, df: object
) -> Evidence:
    """A NaN estimate marks an aliased coefficient, which `cov` may leave out."""
    design = matrix_design(list(names))
    design.check_width()
    rows = positive(nobs, "nobs")
    if not rows.is_integer() or rows > 2**53:
        raise ImpregError(f"nobs must be a whole number of observations; got {rows:g}.")
    estimates = np.asarray(estimates, dtype=float)
    estimable = ~np.isnan(estimates)
    for name, estimate in zip(names, estimates, strict=True):
        if not math.isnan(estimate):
            number(float(estimate), f'The estimate of "{name}"')
    if not estimable.any():
        raise ImpregError("estimates must hold at least one number.")
    if np.shape(cov) == (len(names), len(names)):
        cov = np.asarray(cov)[np.ix_(estimable, estimable)]
    covariance = symmetric_matrix(cov, "cov")
    if len(covariance) != estimable.sum():
        raise ImpregError(f"cov has {len(covariance)} rows, but there are {len(names)} estimates.")
    dependencies = np.zeros((len(covariance), len(names) - len(covariance)))
    root = _covariance_root(covariance)
    least_squares = LeastSquares(
        estimates[estimable], root, 0.0, int(rows), estimable, dependencies
    )
    is_normal = df is None or number(df, "df", infinite=True) == math.inf
    if not is_normal and number(df, "df") < 0.5:
        raise ImpregError(f"df must be at least 0.5, or be left out for the normal; got {df}.")
    return Evidence(
        design, least_squares, math.inf if is_normal else number(df, "df"), Provenance("estimates")
    )


def _covariance_root(covariance: Floats) -> Floats:
    """Upper triangular. The covariance may be singular, as it is with few clusters."""
    values, vectors = np.linalg.eigh(correlation(covariance))
    if values[0] < -1e-8 * values[-1]:
        raise ImpregError(
            "cov is not a covariance matrix: some combination of the estimates would have a "
            "negative variance. If it was typed from a table, give more digits."
        )
    root = np.sqrt(np.diag(covariance))[:, None] * vectors * np.sqrt(np.maximum(values, 0))
    return np.ascontiguousarray(np.linalg.qr(root[::-1].T, mode="r").T[::-1, ::-1])
