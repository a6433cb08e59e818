"""Estimates with a root of their covariance, from least squares or from anywhere else."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from impreg.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Estimates:
    """This is all that a posterior needs from the data. `p` counts the estimable columns."""

    coefficients: Floats  # (p,)
    root: Floats  # (p, p), upper triangular; root @ root.T is their covariance, over σ²
    rows: int  # those with a positive weight
    estimable: Mask  # (all columns,)
    dependencies: Floats  # (p, aliased): each aliased column as a mix of the others

    @cached_property
    def factor(self) -> Floats:
        """This is the upper triangular R with R'R = X'WX."""
        return invert_triangle(self.root)

    @cached_property
    def unit_errors(self) -> Floats:
        """These are the standard errors that σ = 1 would give."""
        return np.sqrt(np.einsum("ij,ij->i", self.root, self.root))

    @property
    def slopes(self) -> Floats:
        """These are the coefficients of all columns, with zero for an aliased one."""
        slopes = np.zeros(len(self.estimable))
        slopes[self.estimable] = self.coefficients
        return slopes

    def of_combinations(self, weights: Floats | None) -> tuple[Floats, Floats]:
        """Return the estimates and unit errors of rows of weights, or else of the coefficients."""
        if weights is None:
            return self.coefficients, self.unit_errors
        return weights @ self.coefficients, np.linalg.norm(weights @ self.root, axis=1)

    def unestimable(self, rows: Floats) -> Mask:
        """Tell which new rows, shaped (rows, all columns), break a dependency of the data."""
        kept, aliased = rows[:, self.estimable], rows[:, ~self.estimable]
        typical = np.linalg.norm(self.factor, axis=0) / np.sqrt(self.rows)
        size = np.abs(aliased) + (np.abs(kept) + typical) @ np.abs(self.dependencies)
        return (np.abs(aliased - kept @ self.dependencies) > 1e-6 * size).any(axis=1)


@dataclass(frozen=True, eq=False)
class LeastSquares(Estimates):
    """Here `root @ root.T` is the inverse of X'WX."""

    rss: float
    exact: bool  # no residual information is left


def invert_triangle(upper: Floats) -> Floats:
    """Invert an upper triangular matrix, which may be empty."""
    return np.ascontiguousarray(lapack.dtrtri(upper)[0]) if upper.size else upper
