"""Sets in which every posterior is `mean + scale·T`, for one Student's t.

All their bounds come from one question, which `support` answers: how large can
`sign·mean + t·scale` be?
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from impreg.arrays import Floats
from impreg.posterior import student
from impreg.posterior.measures import Between, Interval, Linear, Mean, Measure, Sd, Tail
from impreg.posterior.sets import OnePrior

Support = Callable[[Floats, Floats], tuple[Floats, Floats]]

BOTH_SIDES = np.array([[-1.0], [1.0]])
_MOST_ROUNDS = 500


class LocationScaleSet(ABC):
    """A `PosteriorSet` of `count` quantities, whose T has `df` degrees of freedom."""

    count: int
    df: float

    @abstractmethod
    def support(self, sign: ArrayLike, t: ArrayLike) -> tuple[Floats, Floats]:
        """Return the mean and scale that maximise `sign·mean + t·scale`.

        The arguments broadcast against the quantities, which run along the last axis.
        """

    @abstractmethod
    def supporting_prior(self, sign: float, t: float) -> OnePrior:
        """Return the prior that gives the first quantity its `support`."""

    @abstractmethod
    def between(self, window: Between) -> Floats:
        """Return the least and greatest probability of the window, with shape (2, q)."""

    def bounds(self, *measures: Measure) -> Floats:
        found = np.empty((len(measures), 2, self.count))
        linear: dict[int, Linear] = {}
        for index, measure in enumerate(measures):
            if isinstance(measure, Tail):
                found[index] = self._tail(measure)
            elif isinstance(measure, Between):
                found[index] = self.between(measure)
            else:
                linear[index] = measure
        if linear:
            found[list(linear)] = self.linear_bounds(self.support, *linear.values())
        return found

    def linear_bounds(self, support: Support, *measures: Linear) -> Floats:
        """Ask about all the measures together, since they share most of their work."""
        goals = np.array([self._goals(measure) for measure in measures])
        signs, ts = goals[:, :, :1], goals[:, :, 1:]
        means, scales = support(signs, ts)
        found = means + signs * ts * scales
        for index, measure in enumerate(measures):
            if isinstance(measure, Sd):
                found[index] = student.standard_deviation(self.df, scales[index])
        return found

    def attaining_prior(self, measure: Measure, side: int) -> OnePrior:
        if isinstance(measure, Tail):
            side = side if measure.direction > 0 else 1 - side
            score = self.extreme_scores(measure.threshold)[side, 0]
            return self.supporting_prior(BOTH_SIDES[side, 0], -score)
        assert not isinstance(measure, Between), "No call asks for the prior behind a window."
        return self.supporting_prior(*self._goals(measure)[side])

    def extreme_scores(self, threshold: Floats | float) -> Floats:
        """Return the greatest `∓(mean − threshold)/scale`, with shape (2, q).

        This is Dinkelbach's method: each round is a global maximum, and raises the score faster
        than linearly until it is the best.
        """
        mean, scale = self.support(BOTH_SIDES, 0.0)
        score = BOTH_SIDES * (mean - threshold) / scale
        for _ in range(_MOST_ROUNDS):
            mean, scale = self.support(BOTH_SIDES, -score)
            previous, score = score, BOTH_SIDES * (mean - threshold) / scale
            if not np.any(score - previous > 1e-12 * (1 + np.abs(score))):
                break
        return score

    def _tail(self, tail: Tail) -> Floats:
        scores = BOTH_SIDES * self.extreme_scores(tail.threshold)
        return student.cdf(self.df, scores if tail.direction > 0 else -scores[::-1])

    def _goals(self, measure: Linear) -> list[tuple[float, float]]:
        """Return the `sign` and `t` whose support gives the lower bound, and then the upper."""
        if isinstance(measure, Mean):
            return [(-1.0, 0.0), (1.0, 0.0)]
        if isinstance(measure, Sd):
            return [(0.0, -1.0), (0.0, 1.0)]
        if isinstance(measure, Interval):
            t = student.critical_value(self.df, measure.level)
            return [(-1.0, t), (1.0, t)]
        t = student.quantile(self.df, measure.probability)
        return [(-1.0, -t), (1.0, t)]
