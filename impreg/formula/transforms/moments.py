"""A column's orthogonal polynomials, as a small summary that merges across chunks.

The recurrence of n polynomials is equivalent to a Gauss rule with n points, which has the
column's moments up to order 2n - 1. So two summaries merge by pooling their rules' points.
"""

from dataclasses import dataclass

import numpy as np

from impreg.arrays import Floats


@dataclass(frozen=True)
class Recurrence:
    """p[k+1] = (x - origin - shifts[k]) p[k] - ratios[k] p[k-1], with ratios[0] the row count.

    `distinct` holds as many different values as there are polynomials: `size`, if the data allow.
    """

    size: int
    distinct: Floats
    origin: float
    shifts: Floats
    ratios: Floats

    def merge(self, other: "Recurrence") -> "Recurrence":
        if not (len(self.distinct) and len(other.distinct)):
            return self if len(self.distinct) else other
        distinct = np.union1d(self.distinct, other.distinct)[: self.size]
        points, weights = np.hstack([self._rule(self.origin), other._rule(self.origin)])
        return Recurrence(
            self.size, distinct, self.origin, *_stieltjes(points, weights, len(distinct))
        )

    def _rule(self, origin: float) -> Floats:
        jacobi = np.diag(self.shifts) + np.diag(np.sqrt(self.ratios[1:]), -1)
        points, vectors = np.linalg.eigh(jacobi)
        return np.array([points + (self.origin - origin), self.ratios[0] * vectors[0] ** 2])


def recurrence(values: Floats, size: int) -> Recurrence:
    """Find the recurrence of up to `size` polynomials that are orthogonal on finite values."""
    distinct = np.unique(values[:1000])
    if len(distinct) < size:
        distinct = np.unique(values)
    distinct = distinct[:size]
    origin = float(values.mean()) if len(values) else 0.0
    weights = np.ones(len(values))
    return Recurrence(size, distinct, origin, *_stieltjes(values - origin, weights, len(distinct)))


def _stieltjes(points: Floats, weights: Floats, size: int) -> tuple[Floats, Floats]:
    shifts, ratios = np.zeros(size), np.zeros(size)
    previous, current = np.zeros(len(points)), np.sqrt(weights)
    for step in range(size):
        ratios[step] = current @ current
        length = np.sqrt(ratios[step])
        current /= length or 1
        following = points * current
        previous *= length
        following -= previous
        shifts[step] = following @ current
        following -= shifts[step] * current
        previous, current = current, following
    return shifts, ratios
