"""From cross-products to a triangular factor, only where that loses nothing."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from impreg.arrays import Floats, Integers
from impreg.least_squares.blocks import Anchor

# Cross-products give variances a relative error of about 1e-16 times the variance inflation.
_MAX_INFLATION = 1e5
_RIDGE = 1e-11
_EXPLAINED = 1e-8  # a column that keeps less of its sum of squares may be exactly collinear


@dataclass(frozen=True)
class Cholesky:
    """Of the `kept` columns, each divided by its length.

    The others are zero, or are `suspects`: collinear, as far as cross-products can tell.
    """

    kept: Integers
    suspects: Integers
    lengths: Floats
    factor: Floats
    inverse: Floats
    projection: Floats  # of the response

    @property
    def step(self) -> Floats:
        """From the anchor to the answer, on the scaled columns."""
        return self.inverse @ self.projection

    @property
    def inflation(self) -> float:
        return float(np.einsum("ij,ij->i", self.inverse, self.inverse).max())

    @property
    def is_well_conditioned(self) -> bool:
        return self.inflation <= _MAX_INFLATION


def decompose(matrix: Floats) -> Cholesky | None:
    columns = np.flatnonzero(matrix[:-1].any(axis=1))
    lengths = np.sqrt(np.abs(matrix[columns, columns]))
    if not (columns.size and np.isfinite(matrix).all() and lengths.min() > 1e-140):
        return None
    scaled = matrix.take(columns, axis=0).take(columns, axis=1) / lengths / lengths[:, None]
    factor, failed = lapack.dpotrf(scaled)
    free = np.ones(len(columns), dtype=bool)
    if failed or np.diag(factor).min() ** 2 < _EXPLAINED:
        ridged, failed = lapack.dpotrf(scaled + _RIDGE * np.eye(len(columns)))
        if failed:
            return None
        free = np.diag(ridged) ** 2 >= _EXPLAINED
        factor, failed = lapack.dpotrf(scaled[np.ix_(free, free)])
    if failed:
        return None
    kept, lengths, inverse = columns[free], lengths[free], lapack.dtrtri(factor)[0]
    projection = (matrix[kept, -1] / lengths) @ inverse
    return Cholesky(kept, columns[~free], lengths, factor, inverse, projection)


def trusted_factor(matrix: Floats, solved: Cholesky, anchor: Anchor) -> Floats | None:
    """The triangular factor, if it is as accurate as Householder's. Suspects count as collinear."""
    kept, suspects, step = solved.kept, solved.suspects, solved.step
    rss = matrix[-1, -1] - solved.projection @ solved.projection
    size = np.sum((anchor.slopes[kept] * solved.lengths + step) ** 2)
    # Rounding acts only on the step from the anchor to the answer, so that must be short.
    rss_is_safe = step @ step + matrix[-1, -1] <= 100 * rss
    step_is_safe = solved.inflation * (step @ step) <= 100 * (rss + size)
    if not (solved.is_well_conditioned and rss_is_safe and step_is_safe):
        return None
    # What is left of a suspect is dropped, so a slope on it could not be given back in full.
    if anchor.slopes[suspects].any():
        return None
    factor = np.zeros_like(matrix)
    factor[np.ix_(kept, kept)] = solved.factor * solved.lengths
    shared = solved.inverse.T @ (matrix[np.ix_(kept, suspects)] / solved.lengths[:, None])
    factor[np.ix_(kept, suspects)] = shared * (kept[:, None] < suspects)
    factor[kept, -1], factor[-1, -1] = solved.projection, np.sqrt(rss)
    return factor


def vanishing_mix(factor: Floats, solved: Cholesky) -> Floats:
    """Weights on the columns that give zero in every row if the suspects are all collinear.

    Each suspect enters at about length one, and irregularly, so that none can hide another.
    """
    shared = factor[np.ix_(solved.kept, solved.suspects)]
    mix = np.zeros(len(factor) - 1)
    irregular = 1 + np.sqrt(2 + np.arange(len(solved.suspects)) * np.pi) % 1
    mix[solved.suspects] = irregular / np.linalg.norm(shared, axis=0)
    mix[solved.kept] = -(solved.inverse @ (shared @ mix[solved.suspects])) / solved.lengths
    return mix
