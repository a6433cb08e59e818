"""The inverse-gamma model, whose scale grows with the prior mean's distance from the data."""

import math
from functools import cached_property

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.errors import ImpregError
from impreg.parallel import split
from impreg.posterior.box_minimum import minimise_over_box
from impreg.posterior.conjugate.general import ConjugateSet, Goals, over_modes
from impreg.posterior.conjugate.model import ConjugateModel
from impreg.posterior.measures import Between
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import Noise

_BATCH_CELLS = 1_000_000


class InverseGammaSet(ConjugateSet):
    """Here scale² = v·(`floor` + Σ w·e²)/df, where `floor` is 2·b0 + RSS."""

    def __init__(
        self, model: ConjugateModel, quantities: Quantities, floor: float, df: float
    ) -> None:
        super().__init__(model, quantities, Noise(math.sqrt(floor / df), df))
        self._floor = floor
        self._ranged = np.flatnonzero(self.box.radius > 0)
        self._radius = self.box.radius[self._ranged]
        self._to_modes = model.spectrum.to_modes[:, self._ranged]
        self._centre = model.spectrum.to_modes @ self.box.disagreement

    def best_posterior(self, goals: Goals, n0: Floats) -> tuple[Floats, Floats]:
        shape = len(goals.row), n0.shape[1]
        each = goals.select(np.repeat(np.arange(shape[0]), shape[1]))
        strengths = np.broadcast_to(n0, shape).ravel()
        mean, scale = np.empty(len(strengths)), np.empty(len(strengths))
        cells = 2 ** len(self._ranged) + self._to_modes.size + len(self._centre)
        for batch in split(len(strengths), max(1, _BATCH_CELLS // cells)):
            some = each.select(np.arange(batch.start, batch.stop))
            _, mean[batch], scale[batch] = self._solve(some, strengths[batch])
        return mean.reshape(shape), scale.reshape(shape)

    def between(self, window: Between) -> Floats:
        raise ImpregError(
            "With an inverse gamma on σ² and n0, give only one of above and below, or leave sigma "
            "out: the default has no such limit."
        )

    def best_prior_mean(self, sign: float, t: float, n0: float) -> Floats:
        goals = Goals(np.zeros(1, dtype=int), np.array([sign]), np.array([t]))
        away = np.zeros(len(self._centre))
        away[self._ranged] = self._solve(goals, np.array([n0]))[0][0]
        return self.box.means_at(away)

    def scale_bend(self, rows: Integers, n0: Floats, bends: Floats) -> Floats:
        variance, weights = self.variance(rows, n0), self.model.prior_share(n0)
        tiny, farthest = np.finfo(float).tiny, self.farthest**2
        # Bounds on the relative rates at which v, and the sum of squares, can change.
        v_rate = over_modes(self.squares, rows, bends) / np.maximum(variance[:, 1:], tiny)
        sum_rate = np.minimum(
            np.max(bends / np.maximum(weights[:, :-1], 1e-300), axis=2),
            bends @ farthest / self._floor,
        )
        rate = np.minimum(v_rate, 1) + sum_rate
        largest = np.sqrt(variance[:, :-1] * (self._floor + weights[:, 1:] @ farthest) / self.df)
        return largest * (rate / 2 + rate**2 / 4)

    def _solve(self, goals: Goals, n0: Floats) -> tuple[Floats, Floats, Floats]:
        """Return each goal's best offset from the box's centre, with its mean and scale."""
        weights = self.model.prior_share(n0)
        gradient = self.modes[goals.row] * weights @ self._to_modes
        centre, variance = self.central_mean(goals.row, n0[:, None])
        slope, spread = goals.sign[:, None] * gradient, np.sqrt(variance[:, 0] / self.df)
        tau = goals.t * spread
        away = np.where(slope > 0, self._radius, -self._radius)
        if (convex := tau > 0).any():
            corners, squares = self._corners
            lengths = np.sqrt(self._floor + weights[convex] @ squares)
            values = slope[convex] @ corners.T + tau[convex, None] * lengths
            away[convex] = corners[values.argmax(axis=1)]
        if (concave := tau < 0).any():
            roots = np.sqrt(weights[concave])
            away[concave] = minimise_over_box(
                roots[:, :, None] * self._to_modes,
                roots * self._centre,
                np.full(len(roots), self._floor),
                slope[concave] / -tau[concave, None],
                self._radius,
            )
        modes = self._centre + away @ self._to_modes.T
        scale = spread * np.sqrt(self._floor + np.sum(weights * modes**2, axis=1))
        return away, centre[:, 0] + np.sum(gradient * away, axis=1), scale

    @cached_property
    def _corners(self) -> tuple[Floats, Floats]:
        """Each corner's offset (corners, d), and its modes' squares (s, corners)."""
        count = len(self._ranged)
        bits = np.arange(2**count)[:, None] >> np.arange(count) & 1
        corners = (2 * bits - 1) * self._radius
        return corners, ((self._centre + corners @ self._to_modes.T) ** 2).T
