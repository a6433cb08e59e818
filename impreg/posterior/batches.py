"""A set of posteriors that takes its quantities a few at a time, so that memory stays bounded."""

import dataclasses
from collections.abc import Callable

import numpy as np

from impreg.arrays import Floats
from impreg.parallel import split
from impreg.posterior.measures import Measure, Tail
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import OnePrior, PosteriorSet


class BatchedSet:
    def __init__(
        self, posteriors: Callable[[Quantities], PosteriorSet], quantities: Quantities, size: int
    ) -> None:
        self._posteriors, self._quantities, self._size = posteriors, quantities, size

    def bounds(self, *measures: Measure) -> Floats:
        found = np.empty((len(measures), 2, len(self._quantities.estimate)))
        for batch in split(found.shape[2], self._size):
            asked = [_for_batch(measure, batch) for measure in measures]
            found[:, :, batch] = self._posteriors(self._quantities.take(batch)).bounds(*asked)
        return found

    def attaining_prior(self, measure: Measure, side: int) -> OnePrior:
        first = self._posteriors(self._quantities.take(slice(1)))
        return first.attaining_prior(_for_batch(measure, slice(1)), side)


def _for_batch(measure: Measure, batch: slice) -> Measure:
    if isinstance(measure, Tail) and isinstance(measure.threshold, np.ndarray):
        return dataclasses.replace(measure, threshold=measure.threshold[batch])
    return measure
