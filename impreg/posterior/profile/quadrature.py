"""The posterior of a profiled quantity, under many normal priors at once."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.profile.curve import Profile

_POINTS, _WEIGHTS = np.polynomial.legendre.leggauss(6)
_POINTS, _WEIGHTS = (_POINTS + 1) / 2, _WEIGHTS / 2
_NEGLIGIBLE = 30.0  # a fall in the log density
# A log-concave posterior is narrower than its prior, so it has faded within 8 prior sds.
_LADDER = 8 * 1.6 ** -np.arange(44.0)
_FLAT_SD = 1e6  # times the curve's width and its distance from the prior mean
_NEWTON_STEPS = 6
PANELS = 6  # on each side of the mode


def finite_sds(profile: Profile, means: Floats, sds: Floats) -> Floats:
    """Replace a flat prior by one too wide to matter, and a point mass by one too narrow to."""
    widest = _FLAT_SD * (profile.width + np.abs(means - profile.peak))
    return np.clip(sds, 1e-12 * (profile.width + np.abs(means)), widest)


def posterior_modes(profile: Profile, means: Floats, sds: Floats) -> Floats:
    """Find where the likelihood's slope balances that of each prior."""
    values, slopes, rows = profile.fine_values, profile.fine_slopes, np.arange(len(means))
    pulls = sds[:, None] ** 2 * slopes + (means[:, None] - values)
    after = np.clip((pulls > 0).sum(axis=1), 1, len(values) - 1)
    left, right = pulls[rows, after - 1], pulls[rows, after]
    share = np.maximum(left, 0) / (np.abs(left) + np.abs(right) + 1e-300)
    inside = values[after - 1] + share * (values[after] - values[after - 1])
    beyond = [means + sds**2 * slopes[0], means + sds**2 * slopes[-1]]
    return np.select([pulls[:, 0] <= 0, pulls[:, -1] > 0], beyond, inside)


class Posteriors:
    """There is one posterior for each prior mean and sd. Gauss's rule integrates it in panels."""

    def __init__(self, profile: Profile, means: Floats, sds: Floats, panels: int = PANELS) -> None:
        self._profile, self._means = profile, means[:, None]
        sds = finite_sds(profile, means, sds)
        self._sds, self._rows = sds[:, None], np.arange(len(means))
        modes = posterior_modes(profile, means, sds)[:, None]
        self._tops = self._log_density(modes)
        steps = np.linspace(0, 1, panels + 1)
        left, right = (modes + self._fading(modes, side) * steps for side in (-1, 1))
        knots = profile.values
        knots = knots[(knots > left[:, -1].min()) & (knots < right[:, -1].max())]
        inner = np.clip(knots, left[:, -1:], right[:, -1:])
        self._edges = np.sort(np.hstack([left[:, 1:], right, inner]), axis=1)
        self.extents = right[:, -1] - left[:, -1]

        widths = np.diff(self._edges, axis=1)[:, :, None]
        self.points = (self._edges[:, :-1, None] + widths * _POINTS).reshape(len(means), -1)
        masses = self._density(self.points) * (widths * _WEIGHTS).reshape(len(means), -1)
        self._totals = masses.sum(axis=1)
        self.masses = masses / self._totals[:, None]
        by_panel = self.masses.reshape(len(means), -1, len(_POINTS)).sum(axis=2)
        self._below = np.hstack([np.zeros_like(modes), by_panel.cumsum(axis=1)])

    @property
    def log_evidence(self) -> Floats:
        """This is the log of the integral of prior times likelihood."""
        return self._tops[:, 0] + np.log(self._totals / (self._sds[:, 0] * np.sqrt(2 * np.pi)))

    def moments(self) -> tuple[Floats, Floats]:
        """Return each posterior's mean and sd."""
        mean = np.vecdot(self.masses, self.points)
        return mean, np.sqrt(np.vecdot(self.masses, (self.points - mean[:, None]) ** 2))

    def cdf(self, values: Floats) -> Floats:
        values = np.clip(values, self._edges[:, 0], self._edges[:, -1])
        panel = (self._edges[:, 1:] < values[:, None]).sum(axis=1)
        start = self._edges[self._rows, panel]
        return np.clip(self._below[self._rows, panel] + self._mass(start, values), 0, 1)

    def quantile(self, probabilities: Floats) -> Floats:
        panel = (self._below[:, 1:-1] < probabilities[:, None]).sum(axis=1)
        start, end = (self._edges[self._rows, panel + side] for side in (0, 1))
        before, after = (self._below[self._rows, panel + side] for side in (0, 1))
        wanted = probabilities - before
        values = start + (end - start) * wanted / np.maximum(after - before, 1e-300)
        for _ in range(_NEWTON_STEPS):
            density = self._density(values[:, None])[:, 0] / self._totals
            step = (wanted - self._mass(start, values)) / np.maximum(density, 1e-200)
            values = np.clip(values + step, start, end)
        return values

    def _mass(self, start: Floats, end: Floats) -> Floats:
        points = start[:, None] + (end - start)[:, None] * _POINTS
        return self._density(points) @ _WEIGHTS * (end - start) / self._totals

    def _fading(self, modes: Floats, side: int) -> Floats:
        """Return the signed distance from each mode at which the density has become negligible."""
        distances = side * self._sds * _LADDER
        has_faded = self._log_density(modes + distances) < self._tops - _NEGLIGIBLE
        return distances[self._rows, np.maximum(has_faded.sum(axis=1) - 1, 0)][:, None]

    def _log_density(self, values: Floats) -> Floats:
        return self._profile.height_at(values) - ((values - self._means) / self._sds) ** 2 / 2

    def _density(self, values: Floats) -> Floats:
        return np.exp(self._log_density(values) - self._tops)
