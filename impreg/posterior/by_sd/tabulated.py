"""Bounds for very many quantities under a prior on one coefficient, read from a table.

Apart from its estimate and its size, such a quantity is only an angle: how much of its standard
error it shares with the bounded coefficient. So a few thousand searches serve any number of rows.
"""

from collections.abc import Callable

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.measures import Interval, Mean, Measure, Sd
from impreg.posterior.prior_box import PriorBox, Quantities
from impreg.posterior.sets import OnePrior, PosteriorSet

_TOLERANCE = 4e-6  # of a posterior sd, at the middle of a stretch that is then still halved
_FIRST_STRETCHES = 128
_MOST_HALVINGS = 30


class AngleTable:
    """The bounds on the mean and the interval, less the estimate, at a standard error of σ."""

    def __init__(self, search: Callable[[Quantities], PosteriorSet], box: PriorBox) -> None:
        self.search, self._unit_error = search, abs(box.root[0, 0])
        self._tables: dict[Interval, tuple[Floats, Floats]] = {}

    def read(self, quantities: Quantities, interval: Interval) -> Floats:
        if interval not in self._tables:
            self._tables[interval] = self._tabulate(interval)
        knots, values = self._tables[interval]
        shared, own = quantities.loading[:, 0] * self._unit_error, np.sqrt(quantities.flat_variance)
        angles = np.arctan2(shared, own)
        found = np.array([np.interp(angles, knots, each) for each in values])
        return (quantities.estimate + np.hypot(shared, own) * found).reshape(2, 2, -1)

    def _tabulate(self, interval: Interval) -> tuple[Floats, Floats]:
        """Halve each stretch of angles until a straight line fits it."""
        knots = np.linspace(-np.pi / 2, np.pi / 2, _FIRST_STRETCHES + 1)
        values, _ = self._at(knots, interval)
        is_open = np.ones(_FIRST_STRETCHES, dtype=bool)
        for _ in range(_MOST_HALVINGS):
            left = np.flatnonzero(is_open)
            if not left.size:
                break
            middles = (knots[left] + knots[left + 1]) / 2
            found, scales = self._at(middles, interval)
            errors = np.abs(found - (values[:, left] + values[:, left + 1]) / 2).max(axis=0)
            is_open[left] = errors > _TOLERANCE * scales
            is_open = np.insert(is_open, left + 1, is_open[left])
            knots, values = (
                np.insert(knots, left + 1, middles),
                np.insert(values, left + 1, found, 1),
            )
        return knots, values

    def _at(self, angles: Floats, interval: Interval) -> tuple[Floats, Floats]:
        """Return the (4, n) bounds, and a scale for them that is finite even if the sd is not."""
        loading = np.sin(angles)[:, None] / self._unit_error
        quantities = Quantities(np.zeros(len(angles)), np.cos(angles) ** 2, loading)
        means, ends, sds = self.search(quantities).bounds(Mean(), interval, Sd())
        return np.vstack([means, ends]), np.minimum(sds[0], ends[1] - ends[0])


class TabulatedSet:
    """A `PosteriorSet` that reads what a prediction asks from the table, and searches otherwise."""

    def __init__(self, table: AngleTable, quantities: Quantities) -> None:
        self._table, self._quantities = table, quantities

    def bounds(self, *measures: Measure) -> Floats:
        match measures:
            case Mean(), Interval() as interval:
                return self._table.read(self._quantities, interval)
        return self._table.search(self._quantities).bounds(*measures)

    def attaining_prior(self, measure: Measure, side: int) -> OnePrior:
        return self._table.search(self._quantities).attaining_prior(measure, side)
