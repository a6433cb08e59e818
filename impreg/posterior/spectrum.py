"""Coordinates in which both the data's precision and the prior's are diagonal."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve_triangular

from impreg.arrays import Floats

_MILD_SPREAD = 1e4  # of singular values; within it, an ordinary SVD keeps twelve digits
_MILD_EIGENVALUES = 1e6  # within this spread, a symmetric eigensolver keeps ten
_STEP = 0.9  # in the log of a strength, while any mode's weight still bends
_SETTLED = 100  # a prior's precision over the data's, past which the weights only creep
_NEGLIGIBLE = 1e-40  # a prior precision, beside that of the data


@dataclass(frozen=True)
class Spectrum:
    """For `s` bounded coefficients: mode `i` has data precision 1 and prior precision λ_i."""

    eigenvalues: Floats  # (s,) λ
    to_modes: Floats  # (s, s) takes coefficients to modes
    from_modes: Floats  # (s, s) its inverse

    def times(self, strength: float) -> "Spectrum":
        """Return the spectrum of a prior precision that is `strength` times as large."""
        return Spectrum(strength * self.eigenvalues, self.to_modes, self.from_modes)


def diagonalise(root: Floats, factor: Floats, precision: Floats) -> Spectrum:
    """The data's covariance is `root @ root.T`, and `factor` is the inverse of `root`."""
    if len(root) == 1:
        return Spectrum(precision[0] * root[0] ** 2, factor, root)
    # In this order, a precision on a very different scale only scales the rows of `mixed`.
    order = np.argsort(-np.diag(precision) / np.sum(factor**2, axis=0), kind="stable")
    triangle = np.linalg.cholesky(precision[np.ix_(order, order)]).T
    back = np.argsort(order)
    prior_factor = triangle[:, back]
    prior_root = solve_triangular(triangle, np.eye(len(order)))[back]
    prior_side, values, data_side = _graded_svd(prior_factor @ root)
    # Each entry can be had from either side. Rounding is relative to that side's length.
    to_modes = np.where(
        np.outer(values, np.linalg.norm(factor, axis=0)) < np.linalg.norm(prior_factor, axis=0),
        data_side.T @ factor,
        prior_side.T @ prior_factor / values[:, None],
    )
    from_modes = np.where(
        np.outer(np.linalg.norm(prior_root, axis=1), values)
        > np.linalg.norm(root, axis=1)[:, None],
        root @ data_side,
        prior_root @ prior_side * values,
    )
    return Spectrum(values**2, to_modes, from_modes)


def _graded_svd(mixed: Floats) -> tuple[Floats, Floats, Floats]:
    """Return left vectors, values and right vectors, with even the smallest value accurate."""
    left, values, right = np.linalg.svd(mixed)
    if values[0] < _MILD_SPREAD * values[-1]:
        return left, values, right.T
    # One-sided Jacobi, with full pivoting and no value discarded as too small.
    values, right, left, work, _, _ = lapack.dgejsv(mixed.T, joba=2, jobr=0, jobt=0, jobp=0)
    return left, values * (work[0] / work[1]), right


def diagonalise_diagonal(root: Floats, factor: Floats, precisions: Floats) -> Spectrum:
    """Diagonalise independent priors. A flat one is taken to have a negligible precision."""
    negligible = _NEGLIGIBLE / np.vecdot(root, root)
    return diagonalise(root, factor, np.diag(np.maximum(precisions, negligible)))


def diagonalise_each(
    root: Floats, factor: Floats, precisions: Floats
) -> tuple[Floats, Floats, Floats]:
    """Diagonalise each row of (n, s) independent prior precisions.

    Returns the eigenvalues, the matrices `from_modes`, and those times the precisions.
    """
    places: dict[bytes, int] = {}
    back = np.array([places.setdefault(row.tobytes(), len(places)) for row in precisions])
    distinct = np.empty((len(places), len(root)))
    distinct[back] = precisions
    eigenvalues, vectors = np.linalg.eigh(root.T @ (distinct[:, :, None] * root))
    eigenvalues = np.maximum(eigenvalues, 1e-16 * eigenvalues[:, -1:])  # below that is rounding
    from_modes = root @ vectors
    weighted = distinct[:, :, None] * from_modes
    is_graded = eigenvalues[:, -1] > _MILD_EIGENVALUES * np.maximum(eigenvalues[:, 0], 1)
    for index in np.flatnonzero(is_graded):
        spectrum = diagonalise_diagonal(root, factor, distinct[index])
        eigenvalues[index], from_modes[index] = spectrum.eigenvalues, spectrum.from_modes
        weighted[index] = spectrum.to_modes.T * spectrum.eigenvalues
    if len(distinct) == len(precisions):
        return eigenvalues, from_modes, weighted
    return eigenvalues[back], from_modes[back], weighted[back]


def strength_grid(greatest_pull: float, least_eigenvalue: float) -> Floats:
    """Run from no prior at all to one so strong that the data no longer count.

    At a strength of 1, the prior moves a bound by about `greatest_pull` standard errors at most.
    """
    first, settled = 0.05 / greatest_pull, _SETTLED / least_eigenvalue
    bending = np.exp(np.arange(np.log(first), np.log(settled) + _STEP, _STEP))
    return np.concatenate([[0], bending, settled * 100.0 ** np.arange(1, 7)])
