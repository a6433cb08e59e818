"""Closed forms for a prior precision proportional to the data's, as in the design prior.

All modes share one weight w, so a quantile is `estimate + δ·w + τ·sqrt(v0 + (1 − w)·v1)`.
"""

import numpy as np
from numpy.typing import ArrayLike

from impreg.arrays import Floats
from impreg.posterior.conjugate.general import ConjugateSet
from impreg.posterior.conjugate.model import ConjugateModel
from impreg.posterior.location_scale import BOTH_SIDES
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import Noise


class ProportionalSet(ConjugateSet):
    def __init__(self, model: ConjugateModel, quantities: Quantities, noise: Noise) -> None:
        super().__init__(model, quantities, noise)
        self._rate = float(model.spectrum.eigenvalues[0])
        self._pull = quantities.loading @ self.box.disagreement
        self._spread = np.abs(quantities.loading) @ self.box.radius
        self._v0 = quantities.flat_variance
        self._v1 = np.einsum("ij,ij->i", self.modes, self.modes)

    def support(self, sign: ArrayLike, t: ArrayLike) -> tuple[Floats, Floats]:
        return self.at_strength(sign, t, self.best_strength(sign, t))

    def best_strength(self, sign: ArrayLike, t: ArrayLike) -> Floats:
        low, high = self.model.n0
        sign, tau = np.asarray(sign), self.sigma * np.asarray(t)
        if low == high:
            return np.full(np.broadcast(sign, tau, self._v0).shape, low)
        delta = sign * self._pull + np.abs(sign) * self._spread
        weak, strong = 1 / (1 + low * self._rate), 1 / (1 + high * self._rate)
        ends = np.sqrt(self._v0 + weak * self._v1) + np.sqrt(self._v0 + strong * self._v1)
        slope = tau * self._v1
        n0 = np.where(delta * ends > slope, high, low)
        # With τ > 0 the quantile is concave in w, and may peak between the ends.
        concave = (slope > 0) & (delta > 0)
        if concave.any():
            with np.errstate(all="ignore"):
                peak = ((slope / (2 * delta)) ** 2 - self._v0) / self._v1
                inside = concave & (strong < peak) & (peak < weak)
                n0 = np.where(inside, np.clip((1 / peak - 1) / self._rate, low, high), n0)
        return n0

    def at_strength(self, sign: ArrayLike, t: ArrayLike, n0: ArrayLike) -> tuple[Floats, Floats]:
        strength = np.multiply(n0, self._rate)
        share = 1 / (1 + strength)
        prior_end = self.limit + np.multiply(sign, self._spread)
        mean = share * self.quantities.estimate + strength * share * prior_end
        return mean, self.sigma * np.sqrt(self._v0 + share * self._v1)

    def extreme_scores(self, threshold: Floats | float) -> Floats:
        """The ratio has one stationary point, which is compared with the two ends."""
        low, high = self.model.n0
        with np.errstate(all="ignore"):
            end = self.limit + BOTH_SIDES * self._spread - threshold
            share = end / (end + threshold - self.quantities.estimate) + 2 * self._v0 / self._v1
            stationary = np.fmax(np.fmin((-1 / share - 1) / self._rate, high), low)
        n0 = np.empty((3, *stationary.shape))
        n0[0], n0[1], n0[2] = low, high, stationary
        mean, scale = self.at_strength(BOTH_SIDES, 0.0, n0)
        return (BOTH_SIDES * (mean - threshold) / scale).max(axis=0)

    def first_touch(self, sign: Floats, t: float, target: Floats) -> Floats:
        """Take the larger root in r = 1 − w of (end + δ·r)² = τ²·(v0 + r·v1)."""
        gap, tau2 = sign * (target - self.quantities.estimate), (self.sigma * t) ** 2
        delta = sign * self._pull + self._spread
        end, v0, v1 = gap - delta, tau2 * self._v0, tau2 * self._v1
        linear = v1 - 2 * end * delta
        with np.errstate(all="ignore"):
            radical = np.sqrt(v1**2 + 4 * delta * (delta * v0 - end * v1))
            share = np.where(
                linear > 0,
                (linear + radical) / (2 * delta**2),
                2 * (end**2 - v0) / (linear - radical),
            )
            n0 = np.where((delta > 0) & (share > 0) & (share <= 1), 1 / share - 1, np.inf)
        return np.where(gap <= np.sqrt(v0 + v1), 0.0, n0 / self._rate)
