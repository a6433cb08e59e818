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

# Gives the (problems, s) gains in height of mixtures that are (problems, s, nodes).
Judge = Callable[[Mixtures], Floats]


def best_leaps(
    space: PriorSpace, rows: Integers, points: Floats, updates: Updates, judge: Judge
) -> tuple[Floats, Floats]:
    """Return each coordinate's farther side, and its gain if a coefficient's best leap moves it."""
    targets, gains = np.heaviside(0.5 - points, 1), np.zeros(points.shape)
    mean_targets, sd_targets = np.split(targets, [len(space.radius)], axis=1)
    mean_gains, sd_gains = np.split(gains, [len(space.radius)], axis=1)
    shape = *updates.mixtures.means.shape[:2], -1
    gaps, precisions = space.gaps(updates.offsets), space.precisions(updates.strengths)[:, None]
    other_gaps = space.gaps(space.offsets(mean_targets).reshape(shape))

    is_separate = isinstance(space, SeparateSpace)  # sds that move together cannot leap alone
    other_precisions = precisions
    if is_separate:
        other_precisions = space.strengths(rows[:, None], sd_targets)[0].reshape(shape)
    step = Step(
        precisions[..., None],
        (other_precisions - precisions)[..., None],
        (other_gaps - gaps)[..., None],
    )
    means, variances, covariances = updates.by_coefficient
    own = Coefficient(gaps[..., None] - means, variances, covariances)
    log_weight, _, mean, variance = (field[:, :, None] for field in updates.mixtures)
    now = Components(log_weight, mean, variance)

    def gains_with(after: Components) -> Floats:
        fields = after.log_weight, after.mean, np.maximum(after.variance, 1e-14 * now.variance)
        each = (
            field.reshape(len(points), *means.shape[2:]) for field in np.broadcast_arrays(*fields)
        )
        return judge(Mixtures.of(*each))

    of_sd = of_mean = of_both = np.zeros((len(points), len(space.box.bounded)))
    if not is_separate:
        of_mean = gains_with(with_other_mean(now, own, step.precision, step.added_mean))
    elif not space.ranged_means.size:
        of_sd = gains_with(with_other_sd(now, own, step)[0])
    else:
        of_sd, of_mean, of_both = map(gains_with, with_each_change(now, own, step))
    if is_separate:
        sd_gains[:] = np.where(np.maximum(of_sd, of_both) > of_mean, np.maximum(of_sd, of_both), 0)
    of_mean = np.maximum(of_mean, of_both)
    mean_gains[:] = np.where(of_mean > of_sd, of_mean, 0)[:, space.ranged_means]
    return targets, gains
