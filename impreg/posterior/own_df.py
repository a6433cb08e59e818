"""Priors on a model that gives each coefficient its own degrees of freedom."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.measures import Linear, Measure
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import OnePrior, PosteriorSet, PriorSet


def least_df(coefficient_df: Floats, weights: Floats) -> Floats:
    """Give each row of weights the fewest df of any coefficient in it."""
    return np.where(weights != 0, coefficient_df, coefficient_df.max()).min(axis=1)


class OwnDfPriors:
    """A `PriorSet` that answers for each quantity from the set that `with_df` makes for it."""

    def __init__(
        self, with_df: Callable[[float], PriorSet], coefficient_df: Floats, df: float
    ) -> None:
        self._with_df, self._coefficient_df = cache(with_df), coefficient_df
        usual = self._with_df(df)
        self.box, self.n0, self.is_proven = usual.box, usual.n0, usual.is_proven
        self.strength_grid, self.mean_region = usual.strength_grid, usual.mean_region
        self.prior_scales, self.bounded_variances = usual.prior_scales, usual.bounded_variances
        self.extreme_spectra = usual.extreme_spectra

    def posteriors(self, quantities: Quantities) -> PosteriorSet:
        sets = [(rows, each.posteriors(quantities)) for rows, each in self._groups(quantities)]
        return _Chosen(sets, len(quantities.estimate))

    def strength_curve(self, quantity: Quantities, n0: Floats, *measures: Linear) -> Floats:
        return next(self._groups(quantity))[1].strength_curve(quantity, n0, *measures)

    def tipping_n0(self, quantities: Quantities, level: float, threshold: Floats) -> Floats:
        found = np.empty(len(threshold))
        for rows, priors in self._groups(quantities):
            found[rows] = priors.tipping_n0(quantities.take(rows), level, threshold[rows])
        return found

    def _groups(self, quantities: Quantities) -> Iterator[tuple[Integers, PriorSet]]:
        """Group the quantities by their df, starting with the first one's."""
        assert quantities.weights is not None
        dfs = least_df(self._coefficient_df, quantities.weights)
        for df in dict.fromkeys(dfs.tolist()):
            yield np.flatnonzero(dfs == df), self._with_df(df)


class _Chosen:
    """Every set covers all the quantities, as a measure's thresholds do, but serves only some."""

    def __init__(self, sets: list[tuple[Integers, PosteriorSet]], count: int) -> None:
        self._sets, self._count = sets, count

    def bounds(self, *measures: Measure) -> Floats:
        found = np.empty((len(measures), 2, self._count))
        for rows, posteriors in self._sets:
            found[:, :, rows] = posteriors.bounds(*measures)[:, :, rows]
        return found

    def attaining_prior(self, measure: Measure, side: int) -> OnePrior:
        return self._sets[0][1].attaining_prior(measure, side)
