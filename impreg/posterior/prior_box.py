"""The box of prior means, and how every other quantity depends on what it bounds."""

from typing import NamedTuple, Self

import numpy as np

from impreg.arrays import Floats, Integers, Reals
from impreg.least_squares.estimates import invert_triangle
from impreg.posterior.basis import Basis


class Quantities(NamedTuple):
    """`q` linear combinations of the coefficients, of which `s` are bounded."""

    estimate: Floats  # (q,) without a prior
    flat_variance: Floats  # (q,) what is left when the bounded coefficients are known, over σ²
    loading: Floats  # (q, s) how each moves with the bounded coefficients
    weights: Floats | None = None  # (q, p) on the coefficients, if a `WeighingBox` gave them

    def take(self, rows: Integers | slice) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return type(self)(
            self.estimate[rows], self.flat_variance[rows], self.loading[rows], weights
        )

    def repeated(self, count: int) -> Self:
        """Return the first quantity `count` times, so that each copy can be asked something."""
        return self.take(np.zeros(count, dtype=np.intp))


class PriorBox:
    """Ranges for the prior means of some coefficients, or of some combinations of them.

    `bounded` holds the coefficients' positions, or a row of weights for each combination.
    `root @ root.T` is the covariance of all the `estimates`, over σ².
    """

    def __init__(
        self, estimates: Floats, root: Floats, bounded: Reals, lower: Floats, upper: Floats
    ) -> None:
        self._basis = Basis(bounded) if bounded.ndim == 2 else None
        if self._basis:
            estimates, root = self._basis.of_estimates(estimates), self._basis.of_estimates(root)
            bounded = self._basis.positions
        self.bounded, self.lower, self.upper = bounded, lower, upper
        self.estimates = estimates[bounded]
        self.radius = (upper - lower) / 2
        self.disagreement = lower + self.radius - self.estimates

        directions, triangle = _orthogonalise(root[bounded].T)
        # The root of the bounded estimates' covariance, and its inverse.
        self.root, self.factor = triangle.T, invert_triangle(triangle).T
        self.unit_variances = np.vecdot(self.root, self.root)
        shared = root @ directions
        self._all_estimates = estimates
        self._flat_root = root - shared @ directions.T
        self._flat_root[bounded] = 0
        self._loading = shared @ self.factor
        self._loading[bounded] = np.eye(len(bounded))

    def quantities(self, combinations: Floats | None = None) -> Quantities:
        """Describe the rows of a (q, p) matrix, or else the coefficients themselves."""
        estimate, flat, loading = self._all_estimates, self._flat_root, self._loading
        if combinations is None and self._basis:
            combinations = np.eye(len(estimate))
        if combinations is not None:
            combinations = self.in_own_basis(combinations)
            estimate, loading = combinations @ estimate, combinations @ loading
            has_flat_part = len(flat) > len(self.bounded)
            flat = combinations @ (flat if has_flat_part else flat[:, :0])
        return Quantities(estimate, np.einsum("ij,ij->i", flat, flat), loading)

    def in_own_basis(self, combinations: Floats) -> Floats:
        """Restate weights so that those at `bounded` fall on what has a prior."""
        return self._basis.of_combinations(combinations) if self._basis else combinations

    def at_centre(self, quantities: Quantities) -> Floats:
        """Return the posterior means under an overwhelming prior at the centre of the box."""
        flat_part = quantities.estimate - quantities.loading @ self.estimates
        return flat_part + quantities.loading @ (self.lower + self.radius)

    def means_at(self, offsets: Floats) -> Floats:
        """Return the prior means at offsets from the centre. A side of the box is hit exactly."""
        inside = np.clip(self.lower + self.radius + offsets, self.lower, self.upper)
        sides = [offsets >= self.radius, offsets <= -self.radius]
        return np.select(sides, [self.upper, self.lower], inside)


class WeighingBox(PriorBox):
    """Its quantities keep their weights, for posteriors that need more than the covariance."""

    def quantities(self, combinations: Floats | None = None) -> Quantities:
        weights = np.eye(len(self._all_estimates)) if combinations is None else combinations
        return super().quantities(combinations)._replace(weights=weights)


def _orthogonalise(columns: Floats) -> tuple[Floats, Floats]:
    """Return Q and R. Most priors bound one coefficient, whose QR is only a length."""
    if columns.shape[1] > 1:
        return np.linalg.qr(columns)
    length = np.sqrt(columns.T @ columns)
    return columns / length, length
