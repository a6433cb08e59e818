"""Mixtures of normals, many at a time."""

from typing import NamedTuple, Self

import numpy as np

from impreg.arrays import Floats, Integers


class Mixtures(NamedTuple):
    """The components run along the last axis. Their means are measured from an origin."""

    log_weights: Floats
    weights: Floats
    means: Floats
    variances: Floats

    @classmethod
    def of(cls, log_weights: Floats, means: Floats, variances: Floats) -> Self:
        """Make mixtures from weights that need not sum to one."""
        log_weights = log_weights - log_weights.max(axis=-1, keepdims=True)
        weights = np.exp(log_weights)
        total = weights.sum(axis=-1, keepdims=True)
        return cls(log_weights - np.log(total), weights / total, means, variances)

    def take(self, which: Integers | slice) -> Self:
        return type(self)(*(field[which] for field in self))

    def average(self, values: Floats) -> Floats:
        return np.vecdot(self.weights, values)

    def moments(self) -> tuple[Floats, Floats]:
        """Return each mixture's mean and sd."""
        mean = self.average(self.means)
        return mean, np.sqrt(self.average(self.variances + (self.means - mean[..., None]) ** 2))

    def typical_scale(self) -> Floats:
        """Return a unit for tolerances. Unlike the sd, it stays small under heavy tails."""
        return self.average(1 / self.variances) ** -0.5


class Slopes(NamedTuple):
    """The derivatives of a score in each component's log weight, mean and variance."""

    log_weights: Floats
    means: Floats
    variances: Floats
