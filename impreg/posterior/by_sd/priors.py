"""The sets of priors stated by `sd`, behind the `PriorSet` protocol."""

import math
from functools import cached_property, partial

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.batches import BatchedSet
from impreg.posterior.by_sd.corners import Corners, CornerSet
from impreg.posterior.by_sd.ranges import SdRanges
from impreg.posterior.by_sd.searched import MixtureSet, SearchedSet
from impreg.posterior.by_sd.sigma_grid import mixture_movement
from impreg.posterior.by_sd.tabulated import AngleTable, TabulatedSet
from impreg.posterior.by_sd.tipping import factor_grid, tipping_factors
from impreg.posterior.conjugate.model import ConjugateModel
from impreg.posterior.conjugate.priors import ConjugatePriors
from impreg.posterior.measures import Linear, Measure
from impreg.posterior.outline import mean_outline
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import Noise, PosteriorSet
from impreg.posterior.spectrum import Spectrum, diagonalise_diagonal

_NEGLIGIBLE_MOVEMENT = 1e-5  # of a posterior sd
_MOST_ENUMERATED = 12
_MOST_CORNER_CELLS = 20_000_000
_MOST_SHARE = 1e18  # a prior's precision over the data's, past which corners would lose digits
_MOST_UNTABULATED = 2000
_MOST_SEARCHED_AT_ONCE = 50_000
_BATCH_CELLS = 500_000


class SdPriors:
    """Independent normal priors whose sds lie in `ranges`, with a σ that is not learnt from them.

    σ has `df` degrees of freedom. A strength n0 stands for the whole set with every precision
    multiplied by one factor, such that its narrowest corner is worth n0.
    """

    def __init__(self, ranges: SdRanges, df: float, estimated_sigma: float, rows: int) -> None:
        self.ranges, self.box = ranges, ranges.box
        self._df, self._estimated_sigma, self._rows = df, estimated_sigma, rows
        worth = rows * estimated_sigma**2 / len(ranges.weakest) * ranges.box.unit_variances
        self.n0 = float(worth @ ranges.weakest), float(worth @ ranges.strongest)

    @property
    def is_proven(self) -> bool:
        return self.ranges.is_one_prior or not self._needs_search(1.0)

    def posteriors(self, quantities: Quantities) -> PosteriorSet:
        is_long = len(quantities.estimate) > _MOST_UNTABULATED
        if is_long and len(self.box.bounded) == 1 and self._needs_search(1.0):
            return TabulatedSet(self._angle_table, quantities)
        return self._at(quantities)

    def strength_curve(self, quantity: Quantities, n0: Floats, *measures: Linear) -> Floats:
        return self.bounds_at(quantity.repeated(len(n0)), n0 / self.n0[1], *measures)

    def strength_grid(self) -> Floats:
        return self.n0[1] * factor_grid(self.ranges, self._df)

    def tipping_n0(self, quantities: Quantities, level: float, threshold: Floats) -> Floats:
        if self.ranges.has_one_strength:
            return self.as_conjugate().tipping_n0(quantities, level, threshold)
        return self._scanned_tipping(quantities, level, threshold)

    def mean_region(self, pair: Quantities) -> list[Floats]:
        return [mean_outline(self, pair)]

    def prior_scales(self, loading: Floats) -> tuple[Floats, float]:
        squares, widest = loading**2, self.ranges.widest
        is_flat = squares @ np.isinf(widest) > 0
        greatest = np.where(is_flat, np.inf, squares @ np.where(np.isinf(widest), 0, widest**2))
        least = squares @ self.ranges.narrowest**2
        return np.sqrt([least, greatest]), math.inf

    def bounded_variances(self) -> Floats:
        return (np.array([self.ranges.widest, self.ranges.narrowest]) / self._estimated_sigma) ** 2

    def extreme_spectra(self) -> tuple[Spectrum, Spectrum]:
        ranges, sigma = self.ranges, self._estimated_sigma
        strongest = ranges.strongest_spectrum.times((sigma / ranges.sigma) ** 2)
        if ranges.has_one_strength:
            return strongest.times(self.n0[0] / self.n0[1]), strongest
        weakest = diagonalise_diagonal(self.box.root, self.box.factor, sigma**2 * ranges.weakest)
        return weakest, strongest

    def as_conjugate(self, factor: float = 1.0) -> ConjugatePriors:
        """Sds that have one strength between them make a conjugate set, once σ is fixed."""
        spectrum = self.ranges.strongest_spectrum.times(1 / self.n0[1])
        model = ConjugateModel(self.box, (factor * self.n0[0], factor * self.n0[1]), spectrum)
        return ConjugatePriors(model, Noise(self.ranges.sigma, self._df))

    def bounds_at(self, quantities: Quantities, factors: Floats, *measures: Measure) -> Floats:
        """Bound each quantity, with the precisions multiplied by its own factor."""
        found = np.empty((len(measures), 2, len(factors)))
        is_large = len(factors) * len(self.box.bounded) > _MOST_SEARCHED_AT_ONCE
        distinct = np.unique(factors)
        if self._needs_search(distinct[-1]) and not (is_large and len(distinct) < len(factors) / 4):
            return self._searched(quantities, factors).bounds(*measures)
        for factor in distinct:  # the quantities that share a factor also share most of the work
            rows = np.flatnonzero(factors == factor)
            found[:, :, rows] = self._at(quantities.take(rows), factor).bounds(*measures)
        return found

    def _at(self, quantities: Quantities, factor: float = 1.0) -> PosteriorSet:
        if self._needs_search(factor):
            return self._searched(quantities, np.full(len(quantities.estimate), factor))
        return self._proven(quantities, factor)

    def _needs_search(self, factor: float) -> bool:
        ranges, count = self.ranges, len(self.ranges.ranged)
        return not ranges.has_one_strength and (
            count > _MOST_ENUMERATED
            or 2**count * len(ranges.weakest) ** 2 > _MOST_CORNER_CELLS
            or ranges.tension(factor).share > _MOST_SHARE
        )

    def _searched(self, quantities: Quantities, factors: Floats) -> PosteriorSet:
        return SearchedSet(self.ranges, self._df, quantities, factors)

    def _proven(self, quantities: Quantities, factor: float) -> PosteriorSet:
        if self.ranges.has_one_strength:
            return self.as_conjugate(factor).posteriors(quantities)
        corners = self._corners if factor == 1 else Corners(self.ranges, factor)
        size = max(1, _BATCH_CELLS // corners.precisions.size)
        return BatchedSet(partial(CornerSet, corners, self._df), quantities, size)

    def _scanned_tipping(self, quantities: Quantities, level: float, threshold: Floats) -> Floats:
        asked = quantities, level, threshold
        return self.n0[1] * tipping_factors(self.bounds_at, self.ranges, self._df, *asked)

    @cached_property
    def _angle_table(self) -> AngleTable:
        return AngleTable(self._at, self.box)

    @cached_property
    def _corners(self) -> Corners:
        return Corners(self.ranges, 1.0)


class OrdinaryPriors(SdPriors):
    """The same priors with the ordinary posterior, in which they help to determine σ."""

    def tipping_n0(self, quantities: Quantities, level: float, threshold: Floats) -> Floats:
        ranges = self.ranges
        if ranges.has_one_strength:  # then it is the strongest prior that first touches
            ranges = SdRanges(self.box, ranges.narrowest, ranges.narrowest, True, ranges.sigma)
        priors = OrdinaryPriors(ranges, self._df, self._estimated_sigma, self._rows)
        return priors._scanned_tipping(quantities, level, threshold)

    def _learns_sigma(self, factor: float) -> bool:
        return mixture_movement(self._df, self.ranges.tension(factor)) > _NEGLIGIBLE_MOVEMENT

    def _needs_search(self, factor: float) -> bool:
        return self._learns_sigma(factor) or super()._needs_search(factor)

    def _searched(self, quantities: Quantities, factors: Floats) -> PosteriorSet:
        kind = MixtureSet if self._learns_sigma(factors.max()) else SearchedSet
        return kind(self.ranges, self._df, quantities, factors)
