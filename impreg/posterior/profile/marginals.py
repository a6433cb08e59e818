"""The posterior of any quantity, when one quantity has a profile likelihood and a normal prior."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from scipy import special

from impreg.arrays import Floats, Integers
from impreg.parallel import split
from impreg.posterior.profile.curve import Companions, Profile
from impreg.posterior.profile.quadrature import PANELS, Posteriors, finite_sds
from impreg.posterior.profile.reshaping import Reshaping

_BATCH_PANELS = 6000
_MOST_DOUBLINGS = 6
_LEEWAYS_IN_A_PANEL = 4
_MOST_ROUNDS = 60
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(7)


class Marginal(Protocol):
    """Each of `n` distributions is that of one quantity under one prior."""

    def moments(self) -> tuple[Floats, Floats]:
        """Return the means and sds."""

    def cdf(self, values: Floats) -> Floats:
        """Return the probability below each one's own value."""

    def quantile(self, probabilities: Floats) -> Floats:
        """Return the value below which each one has its own probability."""


# Gives one number for each distribution, which is that of the quantity in the same row.
Question = Callable[[Marginal, Integers], Floats]


class Marginals:
    """These are the posteriors of the quantities whose weights are the rows of a matrix.

    Each of the `reshapings` corrects some of those rows.
    """

    def __init__(
        self,
        profile: Profile,
        weights: Floats,
        reshapings: Sequence[tuple[Integers, Reshaping]] = (),
    ) -> None:
        self._profile, self._factors = profile, profile.multiples(weights)
        self._companions = Companions(profile, weights)
        self._reshapings = [reshaping for _, reshaping in reshapings]
        self._reshaped_by = np.full(len(weights), -1)
        for number, (rows, _) in enumerate(reshapings):
            self._reshaped_by[rows] = number

    def answers(self, question: Question, rows: Integers, means: Floats, sds: Floats) -> Floats:
        """Ask about the quantity in each of `rows`, under the prior in the same place."""
        found, sds = np.empty(len(rows)), finite_sds(self._profile, means, sds)
        is_own = ~np.isnan(self._factors[rows])
        for part in _batches(np.flatnonzero(is_own), PANELS):
            posteriors = Posteriors(self._profile, means[part], sds[part])
            found[part] = question(_Multiple(posteriors, self._factors[rows[part]]), rows[part])
        for part in _batches(np.flatnonzero(~is_own), PANELS):
            found[part] = self._of_companions(question, rows[part], means[part], sds[part])
        return found

    def _of_companions(
        self, question: Question, rows: Integers, means: Floats, sds: Floats
    ) -> Floats:
        """One that follows the profiled quantity closely needs finer panels than that does."""
        priors, which = np.unique(means + 1j * sds, return_inverse=True)
        usual = Posteriors(self._profile, priors.real, priors.imag)
        leeways = usual.extents[which] / (2 * PANELS * self._companions.leeway[rows])
        needed = np.log2(np.maximum(leeways / _LEEWAYS_IN_A_PANEL, 1))
        doublings = np.minimum(np.ceil(needed), _MOST_DOUBLINGS).astype(int)
        found = np.empty(len(rows))
        for count in np.unique(doublings).tolist():
            panels = PANELS * 2**count
            for part in _batches(np.flatnonzero(doublings == count), panels):
                if count:
                    finer = Posteriors(self._profile, means[part], sds[part], panels)
                    masses, points = finer.masses, finer.points
                else:
                    masses, points = usual.masses[which[part]], usual.points[which[part]]
                mixture = _Mixture(masses, *self._companions.given(rows[part], points))
                found[part] = question(self._reshaped(mixture, rows[part]), rows[part])
        return found

    def _reshaped(self, mixture: "_Mixture", rows: Integers) -> Marginal:
        numbers = self._reshaped_by[rows]
        needed = np.unique(numbers[numbers >= 0]).tolist()
        maps = [(np.flatnonzero(numbers == number), self._reshapings[number]) for number in needed]
        return _Reshaped(mixture, maps) if maps else mixture


class _Multiple:
    """A multiple of the profiled quantity itself."""

    def __init__(self, posteriors: Posteriors, factors: Floats) -> None:
        self._posteriors, self._factors = posteriors, factors

    def moments(self) -> tuple[Floats, Floats]:
        mean, sd = self._posteriors.moments()
        return self._factors * mean, np.abs(self._factors) * sd

    def cdf(self, values: Floats) -> Floats:
        return self._mirrored(self._posteriors.cdf(values / self._factors))

    def quantile(self, probabilities: Floats) -> Floats:
        return self._factors * self._posteriors.quantile(self._mirrored(probabilities))

    def _mirrored(self, probabilities: Floats) -> Floats:
        return np.where(self._factors > 0, probabilities, 1 - probabilities)


class _Mixture:
    """A mixture of normals, with a component for each point along the profile."""

    def __init__(self, masses: Floats, means: Floats, sds: Floats) -> None:
        self._masses, self._means, self._sds = masses, means, sds

    def moments(self) -> tuple[Floats, Floats]:
        mean = np.vecdot(self._masses, self._means)
        squares = self._sds**2 + (self._means - mean[:, None]) ** 2
        return mean, np.sqrt(np.vecdot(self._masses, squares))

    def nodes(self, places: Integers) -> tuple[Floats, Floats]:
        """Return the masses and values of a quadrature rule for each of some of the mixtures."""
        values = self._means[places, :, None] + self._sds[places, :, None] * _NODES
        masses = self._masses[places, :, None] * _NODE_WEIGHTS / _NODE_WEIGHTS.sum()
        return masses.reshape(len(places), -1), values.reshape(len(places), -1)

    def cdf(self, values: Floats) -> Floats:
        scores = (values[:, None] - self._means) / self._sds
        return np.minimum(np.vecdot(self._masses, special.ndtr(scores)), 1)

    def quantile(self, probabilities: Floats) -> Floats:
        """Take Newton's steps, within a bracket that starts as Cantelli's inequality has it."""
        mean, sd = self.moments()
        odds = np.sqrt(probabilities / (1 - probabilities))
        low, high = mean - sd / odds, mean + sd * odds
        values, live = mean + sd * special.ndtri(probabilities), np.arange(len(mean))
        for _ in range(_MOST_ROUNDS):
            at, masses, sds = values[live], self._masses[live], self._sds[live]
            scores = (at[:, None] - self._means[live]) / sds
            excess = np.vecdot(masses, special.ndtr(scores)) - probabilities[live]
            density = np.vecdot(masses, np.exp(-(scores**2) / 2) / sds) / np.sqrt(2 * np.pi)
            low[live] = np.where(excess < 0, at, low[live])
            high[live] = np.where(excess > 0, at, high[live])
            stepped = at - excess / np.maximum(density, 1e-200)
            is_inside = (low[live] <= stepped) & (stepped <= high[live])
            values[live] = np.where(is_inside, stepped, (low[live] + high[live]) / 2)
            tail = np.minimum(probabilities[live], 1 - probabilities[live])
            live = live[~is_inside | (np.abs(excess) > 1e-4 * tail)]
            if not live.size:
                break
        return values


class _Reshaped:
    """Mixtures of normals, with the values of those in some places mapped."""

    def __init__(self, mixture: _Mixture, maps: Sequence[tuple[Integers, Reshaping]]) -> None:
        self._mixture, self._maps = mixture, maps
        self._centres, self._spreads = mixture.moments()

    def moments(self) -> tuple[Floats, Floats]:
        means, sds = self._centres.copy(), self._spreads.copy()
        for places, reshaping in self._maps:
            masses, values = self._mixture.nodes(places)
            values = self._mapped(reshaping.forward, places, values.T).T
            means[places] = np.vecdot(masses, values)
            sds[places] = np.sqrt(np.vecdot(masses, (values - means[places, None]) ** 2))
        return means, sds

    def cdf(self, values: Floats) -> Floats:
        rough = values.astype(float)
        for places, reshaping in self._maps:
            rough[places] = self._mapped(reshaping.backward, places, values[places])
        return self._mixture.cdf(rough)

    def quantile(self, probabilities: Floats) -> Floats:
        values = self._mixture.quantile(probabilities)
        for places, reshaping in self._maps:
            values[places] = self._mapped(reshaping.forward, places, values[places])
        return values

    def _mapped(self, move: Callable[[Floats], Floats], places: Integers, values: Floats) -> Floats:
        centres, spreads = self._centres[places], self._spreads[places]
        return centres + spreads * move((values - centres) / spreads)


def _batches(places: Integers, panels: int) -> list[Integers]:
    return [places[part] for part in split(len(places), _BATCH_PANELS // panels) if places.size]
