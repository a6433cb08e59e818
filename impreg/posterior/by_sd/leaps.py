"""What each coefficient's prior would gain at the other corners of its own two ranges."""

from collections.abc import Callable

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.by_sd.mixtures import Mixtures
from impreg.posterior.by_sd.replacement import (
    Coefficient,
    Components,
    Step,
    with_each_change,
    with_other_mean,
    with_other_sd,
)
from impreg.posterior.by_sd.space import PriorSpace, SeparateSpace, Updates
from impreg.posterior.by_sd.starts import farther_sides

# Gives the (problems, s) gains in height of mixtures that are (problems, s, nodes).
Judge = Callable[[Mixtures], Floats]


def best_leaps(
    space: PriorSpace, rows: Integers, points: Floats, updates: Updates, judge: Judge
) -> tuple[Floats, Floats]:
    """Return each coordinate's farther side, and its gain if a coefficient's best leap moves it."""
    targets = farther_sides(points)
    of_sd, of_mean, of_both = _gains(space, updates, _steps(space, rows, updates, targets), judge)
    with_sd, with_mean = np.maximum(of_sd, of_both), np.maximum(of_mean, of_both)
    mean_gains = np.where(with_mean > of_sd, with_mean, 0)[:, space.ranged_means]
    if not isinstance(space, SeparateSpace):
        return targets, np.hstack([mean_gains, np.zeros((len(points), 1))])
    return targets, np.hstack([mean_gains, np.where(with_sd > of_mean, with_sd, 0)])


def _steps(space: PriorSpace, rows: Integers, updates: Updates, targets: Floats) -> Step:
    """Return the way from each prior to its targets, as (groups, members, s, 1)."""
    mean_targets, sd_targets = np.split(targets, [len(space.radius)], axis=1)
    shape = *updates.mixtures.means.shape[:2], -1
    other_gaps = space.gaps(space.offsets(mean_targets).reshape(shape))
    precisions = other_precisions = space.precisions(updates.strengths)[:, None]
    if isinstance(space, SeparateSpace):  # sds that move together cannot leap one at a time
        other_precisions = space.strengths(rows[:, None], sd_targets)[0].reshape(shape)
    step = precisions, other_precisions - precisions, other_gaps - space.gaps(updates.offsets)
    return Step(*(each[..., None] for each in step))


def _gains(
    space: PriorSpace, updates: Updates, step: Step, judge: Judge
) -> tuple[Floats, Floats, Floats]:
    """Return the (problems, s) gains from a leap of the sd alone, the mean alone, and both."""
    means, variances, covariances = updates.by_coefficient
    own = Coefficient(space.gaps(updates.offsets)[..., None] - means, variances, covariances)
    log_weight, _, mean, variance = (field[:, :, None] for field in updates.mixtures)
    now = Components(log_weight, mean, variance)

    def gains_with(after: Components) -> Floats:
        least = 1e-14 * now.variance  # rounding may have taken it below zero
        fields = np.broadcast_arrays(
            after.log_weight, after.mean, np.maximum(after.variance, least)
        )
        return judge(Mixtures.of(*(field.reshape(-1, *means.shape[2:]) for field in fields)))

    if not space.ranged_means.size:
        of_sd = gains_with(with_other_sd(now, own, step)[0])
        return of_sd, np.zeros_like(of_sd), np.zeros_like(of_sd)
    if not isinstance(space, SeparateSpace):
        of_mean = gains_with(with_other_mean(now, own, step.precision, step.added_mean))
        return np.zeros_like(of_mean), of_mean, np.zeros_like(of_mean)
    by_sd, by_mean, by_both = with_each_change(now, own, step)
    return gains_with(by_sd), gains_with(by_mean), gains_with(by_both)
