"""Normal priors on one quantity that has a profile likelihood, behind the `PriorSet` protocol."""

import math
from collections.abc import Sequence

import numpy as np

from impreg.arrays import Floats, Integers, Reals
from impreg.posterior import student
from impreg.posterior.measures import Interval, Linear
from impreg.posterior.outline import mean_outline
from impreg.posterior.prior_box import Quantities, WeighingBox
from impreg.posterior.profile.curve import Profile
from impreg.posterior.profile.marginals import Marginals
from impreg.posterior.profile.own_shapes import OwnShapes
from impreg.posterior.profile.quadrature import finite_sds, posterior_modes
from impreg.posterior.profile.searched import ProfileSet
from impreg.posterior.search.scanning import first_roots
from impreg.posterior.sets import PosteriorSet
from impreg.posterior.spectrum import Spectrum, diagonalise_diagonal, strength_grid


class ProfileBox(WeighingBox):
    """A range of prior means for the quantity of `profile`."""

    def __init__(
        self,
        estimates: Floats,
        root: Floats,
        bounded: Reals,
        means: tuple[Floats, Floats],
        profile: Profile,
    ) -> None:
        super().__init__(estimates, root, bounded, *means)
        self.profile = profile


class ProfilePriors:
    """The sd runs between the two `sds`. Wald's error turns an sd into a worth in observations.

    With `is_by_sd`, a strength stands for the whole range of sds, scaled until its narrowest is
    worth that much. Otherwise it stands for one sd. `others` are the fit's other profiles.
    """

    def __init__(
        self, box: ProfileBox, sds: Floats, rows: int, others: Sequence[Profile], *, is_by_sd: bool
    ) -> None:
        self._shapes = OwnShapes(box.profile, others)
        self.box, self.profile, self._sds, self._is_by_sd = box, box.profile, sds, is_by_sd
        self._means = np.concatenate([box.lower, box.upper])
        self._unit_worth = rows * float(box.unit_variances[0])
        self.n0 = float(self._unit_worth / sds[1] ** 2), float(self._unit_worth / sds[0] ** 2)

    @property
    def is_proven(self) -> bool:
        return not (np.ptp(self._means) or self._sds[0] < self._sds[1])

    def posteriors(self, quantities: Quantities) -> PosteriorSet:
        return self._under(quantities, np.tile(self._sds[:, None], len(quantities.estimate)))

    def strength_curve(self, quantity: Quantities, n0: Floats, *measures: Linear) -> Floats:
        widening = self._sds[1] / self._sds[0] if self._is_by_sd else 1.0
        sds = np.outer([1, widening], self._sds_at(n0))
        return self._under(quantity.repeated(len(n0)), sds).bounds(*measures)

    def strength_grid(self) -> Floats:
        width = self.profile.width
        distance = np.abs(self._means - self.profile.peak).max() / width
        # Under separation even a very wide prior decides how far the posterior reaches.
        pull = 1e3 if self.profile.is_separated else 1.0
        return self._unit_worth / width**2 * strength_grid(pull + distance, 1.0)

    def tipping_n0(self, quantities: Quantities, level: float, threshold: Floats) -> Floats:
        """It is missing under separation, where no number of observations describes a prior."""
        if self.profile.is_separated:
            return np.full(len(threshold), np.nan)

        def intervals(rows: Integers, n0: Floats) -> Floats:
            sds = np.tile(self._sds_at(n0), (2, 1))
            return self._under(quantities.take(rows), sds).bounds(Interval(level))[0]

        everything = np.arange(len(threshold))
        lower, upper = intervals(everything, np.zeros(len(threshold)))
        is_above = lower > threshold

        def overshoot(rows: Integers, n0: Floats) -> Floats:
            lower, upper = intervals(rows, n0)
            return np.where(is_above[rows], threshold[rows] - lower, upper - threshold[rows])

        start = np.where(is_above, threshold - lower, upper - threshold)
        return first_roots(overshoot, start, self.strength_grid())

    def mean_region(self, pair: Quantities) -> list[Floats]:
        return [mean_outline(self, pair)]

    def prior_scales(self, loading: Floats) -> tuple[Floats, float]:
        sizes = np.abs(loading[:, 0])
        return np.where(sizes > 0, self._sds[:, None], 0) * sizes, math.inf

    def bounded_variances(self) -> Floats:
        return self._sds[::-1, None] ** 2

    def extreme_spectra(self) -> tuple[Spectrum, Spectrum]:
        weakest, strongest = (
            diagonalise_diagonal(self.box.root, self.box.factor, 1 / variances)
            for variances in self.bounded_variances()
        )
        return weakest, strongest

    def conflict_p(self) -> Floats:
        """Return the (2, 1) tail probabilities of the deviance at which prior and data meet.

        For a normal curve that deviance is the squared distance over the sum of the variances.
        """
        left_open, right_open = self.profile.open_ends
        peak = -np.inf if left_open else np.inf if right_open else self.profile.peak
        means = np.full(2, np.clip(peak, *self._means))
        sds = finite_sds(self.profile, means, self._sds[::-1])
        modes = posterior_modes(self.profile, means, sds)
        deviances = ((modes - means) / sds) ** 2 - 2 * self.profile.height_at(modes)
        return 2 * student.cdf(math.inf, -np.sqrt(np.maximum(deviances, 0)))[:, None]

    def leaves_the_profile(self) -> bool:
        """Tell whether the strongest prior pulls the posterior past the last refit."""
        sds = finite_sds(self.profile, self._means, self._sds[[0, 0]])
        lowest, highest = posterior_modes(self.profile, self._means, sds)
        is_past = np.array([lowest < self.profile.values[0], highest > self.profile.values[-1]])
        return bool((is_past & ~self.profile.open_ends).any())

    def _sds_at(self, n0: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.sqrt(self._unit_worth / n0)

    def _under(self, quantities: Quantities, sds: Floats) -> PosteriorSet:
        weights = quantities.weights
        assert weights is not None
        marginals = Marginals(self.profile, weights, self._shapes.of(weights))
        return ProfileSet(self.profile, marginals, self._means, sds, self._unit_worth)
