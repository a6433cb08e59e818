"""A rising map from a quantity's values under a normal curve to those under its real likelihood."""

from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats

_FAR = 1e4  # times the outermost step


class Reshaping(NamedTuple):
    """It joins pairs of `rough` and `real` scores by straight lines.

    Both count sds from the mean of the rough distribution, so the map moves with that.
    """

    rough: Floats
    real: Floats

    @classmethod
    def through(cls, rough: Floats, real: Floats) -> "Reshaping":
        """Continue the outermost lines, so that the map has no flat ends."""
        return cls(_continued(rough), _continued(real))

    def forward(self, scores: Floats) -> Floats:
        return np.interp(scores, self.rough, self.real)

    def backward(self, scores: Floats) -> Floats:
        return np.interp(scores, self.real, self.rough)

    def times(self, factor: float) -> "Reshaping":
        """Return the map of a multiple of the quantity."""
        return self if factor > 0 else Reshaping(-self.rough[::-1], -self.real[::-1])


def _continued(knots: Floats) -> Floats:
    first, last = knots[[0, -1]] + _FAR * (knots[[0, -1]] - knots[[1, -2]])
    return np.concatenate([[first], knots, [last]])
