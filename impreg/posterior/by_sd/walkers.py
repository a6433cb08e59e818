"""Many posteriors at once, each of which has one coefficient's prior replaced at every step.

A step costs far less than a new posterior. Arrays run over (nodes, coefficients, walkers), with
the walkers last because NumPy is quickest along a long last axis.
"""

import dataclasses

import numpy as np

from impreg.arrays import Floats, Integers, Mask
from impreg.posterior.by_sd.replacement import (
    Coefficient,
    Components,
    Step,
    with_each_change,
    with_other_mean,
    with_other_sd,
)
from impreg.posterior.by_sd.sigma_grid import SigmaGrid
from impreg.posterior.by_sd.space import PriorSpace, Updates

# For each kind of move, whether it changes the mean, and whether it changes the sd.
CHANGES_MEAN, CHANGES_SD = np.array([False, True, True]), np.array([True, False, True])


class Covariances:
    """The coefficients' covariance, as it was at the start less a term of rank one for each step.

    A step needs only one column, so the matrices are never formed. Here the walkers come first.
    """

    def __init__(self, updates: Updates, most_steps: int) -> None:
        self._from_modes = updates.from_modes
        self._mode_variances = updates.variances.swapaxes(1, 2).copy()
        count, nodes, size = self._mode_variances.shape
        self._columns = np.empty((most_steps, count, nodes, size))
        self._shrinkages = np.empty((most_steps, count, nodes))
        self._steps = 0

    def column(self, sites: Integers) -> Floats:
        """Return the (walkers, nodes, coefficients) covariances with each walker's site."""
        walkers, steps = np.arange(len(sites)), self._steps
        in_modes = self._from_modes[walkers, sites][:, None] * self._mode_variances
        at_start = in_modes @ self._from_modes.swapaxes(1, 2)
        earlier = self._columns[:steps].transpose(1, 2, 0, 3)
        shares = earlier[walkers, :, :, sites] * self._shrinkages[:steps].transpose(1, 2, 0)
        return at_start - (shares[:, :, None] @ earlier)[:, :, 0]

    def shrink(self, column: Floats, shrinkage: Floats) -> None:
        self._columns[self._steps], self._shrinkages[self._steps] = column, shrinkage
        self._steps += 1

    def keep(self, kept: Mask) -> None:
        count, steps = np.count_nonzero(kept), self._steps
        self._from_modes, self._mode_variances = self._from_modes[kept], self._mode_variances[kept]
        self._columns[:steps, :count] = self._columns[:steps, kept]
        self._columns, self._shrinkages = self._columns[:, :count], self._shrinkages[:, kept]


class Walkers:
    """Each stands at one of `points`, and can swap any coordinate for that of its `others`."""

    def __init__(
        self,
        space: PriorSpace,
        nodes: SigmaGrid,
        rows: Integers,
        points: Floats,
        others: Floats,
        most_steps: int,
    ) -> None:
        on_means, on_sds = np.split(np.array([points, others]), [len(space.radius)], axis=2)
        # Rounding would spoil an update from or to a prior that pins its coefficient.
        on_sds = space.short_of_pinning(rows[:, None], on_sds)
        gaps = space.gaps(space.offsets(on_means)).swapaxes(1, 2)
        # The precision in force comes first, and then the other.
        self._precisions = space.strengths(rows[:, None], on_sds)[0].swapaxes(1, 2).copy()
        self._added_means = np.ascontiguousarray(gaps[1] - gaps[0])

        updates = space.updates(rows[:, None], on_means[0, :, None], on_sds[0])
        updates = dataclasses.replace(updates, grid=nodes.tempered(1))
        means, variances, shared = (each[:, 0].T.copy() for each in updates.by_coefficient)
        self._own = Coefficient(np.ascontiguousarray(gaps[0] - means), variances, shared)
        log_weight, _, mean, variance = (each.T.copy() for each in updates.mixtures)
        self.posteriors = Components(log_weight, mean, variance)
        self._covariances = Covariances(updates, most_steps)

    def trials(self) -> tuple[Components, ...]:
        """Return the posteriors after each kind of move, made on each coefficient in turn."""
        present, other = self._precisions
        step = Step(present, other - present, self._added_means)
        if not self._added_means.any():
            return (with_other_sd(self.posteriors, self._own, step)[0],)
        return with_each_change(self.posteriors, self._own, step)

    def move(self, kinds: Integers, sites: Integers) -> None:
        """Make one move for each walker."""
        walkers = np.arange(len(sites))
        present, other = self._precisions[:, sites, walkers]
        new = np.where(CHANGES_SD[kinds], other, present)
        added_mean = CHANGES_MEAN[kinds] * self._added_means[sites, walkers]
        before = Coefficient(*(each[:, None, sites, walkers] for each in self._own))
        by_sd, after = with_other_sd(
            self.posteriors, before, Step(present, new - present, added_mean)
        )
        self.posteriors = with_other_mean(by_sd, after, new, added_mean)

        # Every other coefficient follows this one, in proportion to their covariance.
        kept_share = after.variance / before.variance
        shrinkage = (new - present) * kept_share
        shift = (new - present) * after.away + new * added_mean * kept_share
        column = self._covariances.column(sites)
        self._covariances.shrink(column, shrinkage[:, 0].T)
        column = column.transpose(1, 2, 0).copy()
        shrunk = shrinkage * column
        away, variance, shared = self._own
        away -= shift * column
        variance -= shrunk * column
        shared -= shrunk * before.shared
        away[:, sites, walkers] += added_mean

        self._precisions[:, sites, walkers] = new, np.where(CHANGES_SD[kinds], present, other)
        self._added_means[sites, walkers] -= 2 * added_mean

    def keep(self, kept: Mask) -> None:
        """Drop the other walkers."""
        self._precisions = self._precisions.compress(kept, axis=-1)
        self._added_means = self._added_means.compress(kept, axis=-1)
        self._own = Coefficient(*(each.compress(kept, axis=-1) for each in self._own))
        self.posteriors = Components(*(each.compress(kept, axis=-1) for each in self.posteriors))
        self._covariances.keep(kept)
