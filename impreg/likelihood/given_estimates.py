"""Any fitted model's estimates and covariance, standing in for the data."""

import math
from typing import Any

import numpy as np

from impreg.arguments import (
    by_name,
    correlation,
    in_order,
    is_number,
    number,
    positive,
    square_matrix,
    symmetric_matrix,
)
from impreg.arrays import Floats, Mask
from impreg.design.structure import matrix_design
from impreg.errors import ImpregError, listing, shown, warn
from impreg.least_squares import Estimates
from impreg.likelihood.models.description import ModelDescription, ratio_of
from impreg.likelihood.provenance import Provenance
from impreg.likelihood.summary import DataSummary

_NEGATIVE_VARIANCE = (
    "cov is not a covariance matrix: some combination of the estimates would have a negative "
    "variance. Two-way clustering can do that when clusters are few: have it repaired "
    "(fix = TRUE in sandwich), or cluster one way. A typed one needs more digits."
)


def summarise_estimates(
    estimates: object,
    cov: Any,
    nobs: object,
    df: object,
    dependencies: Floats | None = None,
    link: object = None,
) -> DataSummary:
    """Check a model's estimates and their covariance, and make a data summary of them.

    A missing estimate marks an aliased coefficient, which `cov` may leave out. Only a fitted
    model has `dependencies`.
    """
    named = by_name(estimates, "estimates", '{"x": 1.2}')
    design = matrix_design(list(named))
    design.check_width()
    values = {
        name: number(value, f'estimates["{name}"]')
        for name, value in named.items()
        if not _is_missing(value)
    }
    if not values:
        raise ImpregError("estimates must hold at least one number.")
    estimable = np.array([name in values for name in named])
    matrix = square_matrix(in_order(cov, list(values), "cov"), "cov")
    if len(matrix) == len(named):
        matrix = matrix[np.ix_(estimable, estimable)]
    if len(matrix) != len(values):
        raise ImpregError(f"cov has {len(matrix)} rows, but there are {len(named)} estimates.")
    if dependencies is None:
        dependencies = np.zeros((len(values), len(named) - len(values)))
    if np.any(np.diag(matrix) < 0):
        raise ImpregError(_NEGATIVE_VARIANCE)
    root = _covariance_root(symmetric_matrix(matrix, "cov"))
    given = Estimates(
        np.array(list(values.values())), root, _count(nobs), estimable, np.array(dependencies)
    )
    if absent := [name for name in named if name not in values]:
        warn(f"No estimate, and left out: {listing(absent)}.")
    return DataSummary(
        design,
        given,
        _degrees_of_freedom(df),
        Provenance("estimates", model=_linked(link)),
    )


def arbitrary_estimates(estimated: Estimates) -> Mask:
    """Find the estimates that a pseudo-inverse chose, out of many, for collinear columns.

    Its covariance is singular, and so is one from few clusters. But only its estimates are
    exactly at right angles to the directions that have no variance.
    """
    scaled = estimated.root / estimated.unit_errors[:, None]
    if np.abs(np.diag(scaled)).min() > 1e-4:
        return np.zeros(len(scaled), dtype=bool)
    directions, spreads, _ = np.linalg.svd(scaled)
    without_variance = directions[:, spreads < 1e-6]
    scores = estimated.coefficients / estimated.unit_errors
    is_chosen = np.linalg.norm(scores @ without_variance) < 1e-8 * np.linalg.norm(scores)
    return is_chosen & (np.linalg.norm(without_variance, axis=1) > 1e-6)


def _linked(link: object) -> ModelDescription | None:
    if link is None:
        return None
    if not isinstance(link, str) or link not in ("log", "logit"):
        raise ImpregError(f'link must be "log" or "logit", or be left out; got {shown(link)}.')
    return ModelDescription("", link=link, ratio=ratio_of(None, link))


def _is_missing(estimate: object) -> bool:
    """Tell whether an estimate is None or NaN, which is the one number unequal to itself."""
    return estimate is None or (is_number(estimate) and estimate != estimate)


def _count(nobs: object) -> int:
    rows = positive(nobs, "nobs")
    if not rows.is_integer() or rows > 2**53:
        raise ImpregError(f"nobs must be a whole number of observations; got {rows:g}.")
    return int(rows)


def _degrees_of_freedom(df: object) -> float:
    given = math.inf if df is None else number(df, "df", infinite=True)
    if given < 0.5:
        raise ImpregError(f"df must be at least 0.5, or be left out for the normal; got {given:g}.")
    return given


def _covariance_root(covariance: Floats) -> Floats:
    """Return an upper triangular root. With few clusters, the covariance may be singular."""
    values, vectors = np.linalg.eigh(correlation(covariance))
    if values[0] < -1e-8 * values[-1]:
        raise ImpregError(_NEGATIVE_VARIANCE)
    root = np.sqrt(np.diag(covariance))[:, None] * vectors * np.sqrt(np.maximum(values, 0))
    # A QR of the root in reverse order gives an upper triangle U with U @ U.T = covariance.
    return np.ascontiguousarray(np.linalg.qr(root[::-1].T, mode="r").T[::-1, ::-1])
