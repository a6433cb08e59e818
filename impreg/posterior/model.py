"""A set of priors laid against least squares: all that the bounds are computed from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.least_squares.solution import LeastSquares, invert_triangle
from impreg.posterior.spectrum import Spectrum, diagonalise


@dataclass(frozen=True)
class PriorSet:
    """`s` coefficients with means in a box. Without `precision`, the design prior."""

    bounded: Integers  # (s,) positions among the estimable coefficients
    lower: Floats  # (s,)
    upper: Floats  # (s,)
    n0: tuple[float, float]
    precision: Floats | None = None  # (s, s) of one pseudo-observation


class Noise(NamedTuple):
    """What stands in for σ: its value, and the degrees of freedom behind it."""

    sigma: float
    df: float


class Quantities(NamedTuple):
    """`q` linear combinations of the coefficients."""

    estimate: Floats  # (q,) by least squares
    flat_variance: Floats  # (q,) what is left when the bounded coefficients are known, over σ²
    loading: Floats  # (q, s) how each moves with the bounded coefficients
    modes: Floats  # (q, s) the same, for the modes

    def unit_errors(self) -> Floats:
        """The least-squares standard errors that σ = 1 would give."""
        return np.sqrt(self.flat_variance + np.einsum("ij,ij->i", self.modes, self.modes))


class Model:
    def __init__(self, least_squares: LeastSquares, priors: PriorSet) -> None:
        self.least_squares, self.priors = least_squares, priors
        bounded, root = priors.bounded, least_squares.root
        self.bounded_estimates = least_squares.coefficients[bounded]
        self.radius = (priors.upper - priors.lower) / 2
        self.disagreement = priors.lower + self.radius - self.bounded_estimates

        directions, triangle = _orthogonalise(root[bounded].T)
        bounded_root, bounded_factor = triangle.T, invert_triangle(triangle).T
        shared = root @ directions
        self._flat_root = root - shared @ directions.T
        self._flat_root[bounded] = 0
        self._loading = shared @ bounded_factor
        self._loading[bounded] = np.eye(len(bounded))

        self.is_proportional = priors.precision is None or len(bounded) == 1
        if priors.precision is None:
            eigenvalues = np.full(len(bounded), 1 / least_squares.rows)
            self.spectrum = Spectrum(eigenvalues, bounded_factor, bounded_root)
        elif len(bounded) == 1:
            eigenvalues = priors.precision[0] * triangle[0] ** 2
            self.spectrum = Spectrum(eigenvalues, bounded_factor, bounded_root)
        else:
            self.spectrum = diagonalise(bounded_root, bounded_factor, priors.precision)

    def quantities(self, combinations: Floats | None = None) -> Quantities:
        """For the rows of a (q, p) matrix, or else for the coefficients themselves."""
        estimate, flat, loading = self.least_squares.coefficients, self._flat_root, self._loading
        if combinations is not None:
            estimate, loading = combinations @ estimate, combinations @ loading
            flat = combinations @ (flat if len(flat) > len(self.radius) else flat[:, :0])
        variance = np.einsum("ij,ij->i", flat, flat)
        return Quantities(estimate, variance, loading, loading @ self.spectrum.from_modes)

    def data_share(self, n0: Floats) -> Floats:
        """1 − w for each mode, on a new last axis."""
        return 1 / (1 + n0[..., None] * self.spectrum.eigenvalues)

    def prior_share(self, n0: Floats) -> Floats:
        """w for each mode, on a new last axis."""
        strength = n0[..., None] * self.spectrum.eigenvalues
        return strength / (1 + strength)

    def prior_variance(self, loading: Floats) -> Floats:
        """Of combinations of the bounded coefficients, at n0 = 1 and σ = 1."""
        return (loading @ self.spectrum.from_modes) ** 2 @ (1 / self.spectrum.eigenvalues)

    def canonical(self, sigma: float) -> tuple[Floats, Floats]:
        """The (2, p) ranges of y0 and y1, for a design prior on every coefficient."""
        factor, rows = self.least_squares.factor, self.least_squares.rows
        translate = factor.T @ factor / (rows * sigma**2)
        on_bounded = translate[:, self.priors.bounded]
        centre = on_bounded @ (self.priors.lower + self.radius)
        y0 = centre + np.outer([-1, 1], np.abs(on_bounded) @ self.radius)
        data = translate @ self.least_squares.coefficients
        y1 = np.array([(n0 * y0 + rows * data) / (n0 + rows) for n0 in self.priors.n0])
        return y0, np.array([y1[:, 0].min(axis=0), y1[:, 1].max(axis=0)])


def _orthogonalise(columns: Floats) -> tuple[Floats, Floats]:
    """Q and R. Most priors bound one coefficient, whose QR is only a length."""
    if columns.shape[1] > 1:
        return np.linalg.qr(columns)
    length = np.sqrt(columns.T @ columns)
    return columns / length, length
