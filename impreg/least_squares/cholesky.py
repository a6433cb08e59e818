"""Cholesky's method turns cross-products into a triangle, where that loses nothing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from impreg.arrays import Floats, Integers
from impreg.least_squares.anchor import Anchor

# Cross-products give variances a relative error of about 1e-16 times the variance inflation.
_MOST_INFLATION = 1e5
_RIDGE = 1e-11
_SUSPECT_SHARE = 1e-8  # a column that keeps less of its sum of squares may be exactly collinear
_SHORTEST_COLUMN = 1e-140  # the squares of a shorter one underflow


@dataclass(frozen=True)
class Cholesky:
    """This decomposes the `kept` columns, each divided by its length.

    The others are zero, or are `suspects`: collinear, as far as cross-products can tell.
    """

    kept: Integers
    suspects: Integers
    lengths: Floats
    triangle: Floats
    inverse: Floats
    projection: Floats  # of the response

    @property
    def step(self) -> Floats:
        """The step leads from the anchor to the answer, on the scaled columns."""
        return self.inverse @ self.projection

    @cached_property
    def inflation(self) -> float:
        """This is the largest variance inflation of any kept column."""
        return float(np.einsum("ij,ij->i", self.inverse, self.inverse).max())

    @property
    def is_well_conditioned(self) -> bool:
        return self.inflation <= _MOST_INFLATION


def decompose(sums: Floats) -> Cholesky | None:
    """Decompose the columns' cross-products, or return None if they are too rounded for that."""
    columns = np.flatnonzero(sums[:-1].any(axis=1))
    lengths = np.sqrt(np.abs(sums[columns, columns]))
    if not (columns.size and np.isfinite(sums).all() and lengths.min() > _SHORTEST_COLUMN):
        return None
    scaled = sums.take(columns, axis=0).take(columns, axis=1) / lengths / lengths[:, None]
    triangle, failed = lapack.dpotrf(scaled)
    is_kept = np.ones(len(columns), dtype=bool)
    if failed or np.diag(triangle).min() ** 2 < _SUSPECT_SHARE:
        # A ridge lets the decomposition run past the suspects, and so find them all.
        ridged, failed = lapack.dpotrf(scaled + _RIDGE * np.eye(len(columns)))
        if failed:
            return None
        is_kept = np.diag(ridged) ** 2 >= _SUSPECT_SHARE
        triangle, failed = lapack.dpotrf(scaled[np.ix_(is_kept, is_kept)])
    if failed:
        return None
    kept, lengths = columns[is_kept], lengths[is_kept]
    inverse = lapack.dtrtri(triangle)[0]
    projection = (sums[kept, -1] / lengths) @ inverse
    return Cholesky(kept, columns[~is_kept], lengths, triangle, inverse, projection)


def trusted_triangle(sums: Floats, cholesky: Cholesky, anchor: Anchor) -> Floats | None:
    """Return the triangle if it is as accurate as Householder's. Suspects count as collinear."""
    kept, suspects, step = cholesky.kept, cholesky.suspects, cholesky.step
    rss = sums[-1, -1] - cholesky.projection @ cholesky.projection
    fitted_squares = np.sum((anchor.slopes[kept] * cholesky.lengths + step) ** 2)
    # Rounding acts only on the step from the anchor to the answer, so that must be short.
    rss_is_safe = step @ step + sums[-1, -1] <= 100 * rss
    step_is_safe = cholesky.inflation * (step @ step) <= 100 * (rss + fitted_squares)
    if not (cholesky.is_well_conditioned and rss_is_safe and step_is_safe):
        return None
    # What is left of a suspect is dropped, so a slope on it could not be given back in full.
    if anchor.slopes[suspects].any():
        return None
    triangle = np.zeros_like(sums)
    triangle[kept[:, None], kept] = cholesky.triangle * cholesky.lengths
    if suspects.size:
        shared = cholesky.inverse.T @ (sums[kept[:, None], suspects] / cholesky.lengths[:, None])
        triangle[kept[:, None], suspects] = np.where(kept[:, None] < suspects, shared, 0)
    triangle[kept, -1] = cholesky.projection
    triangle[-1, -1] = np.sqrt(rss)
    return triangle


def vanishing_mix(triangle: Floats, cholesky: Cholesky) -> Floats:
    """Return weights on the columns that give zero in every row if all suspects are collinear.

    Each suspect enters at about length one, and irregularly, so that none can hide another.
    """
    kept, suspects = cholesky.kept, cholesky.suspects
    shared = triangle[np.ix_(kept, suspects)]
    irregular = 1 + np.sqrt(2 + np.arange(len(suspects)) * np.pi) % 1
    mix = np.zeros(len(triangle) - 1)
    mix[suspects] = irregular / np.linalg.norm(shared, axis=0)
    mix[kept] = -(cholesky.inverse @ (shared @ mix[suspects])) / cholesky.lengths
    return mix
