"""What each coefficient's prior would gain at the other corners of its own two ranges."""

from collections.abc import Callable

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.by_sd.mixtures import Mixtures
from impreg.posterior.by_sd.replacement import replacement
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

    def gains_with(new_gaps: Floats, new_precisions: Floats) -> Floats:
        return judge(_replaced(updates, (gaps, precisions), (new_gaps, new_precisions)))

    of_mean = of_sd = of_both = np.zeros((len(points), len(space.box.bounded)))
    if space.ranged_means.size:
        of_mean = gains_with(other_gaps, precisions)
    if isinstance(space, SeparateSpace):  # sds that move together cannot leap one at a time
        other_precisions = space.strengths(rows[:, None], sd_targets)[0].reshape(shape)
        of_sd = gains_with(gaps, other_precisions)
        if space.ranged_means.size:
            of_both = gains_with(other_gaps, other_precisions)
        sd_gains[:] = np.where(np.maximum(of_sd, of_both) > of_mean, np.maximum(of_sd, of_both), 0)
    of_mean = np.maximum(of_mean, of_both)
    mean_gains[:] = np.where(of_mean > of_sd, of_mean, 0)[:, space.ranged_means]
    return targets, gains


def _replaced(updates: Updates, old: tuple[Floats, Floats], new: tuple[Floats, Floats]) -> Mixtures:
    """Replace one coefficient's prior at a time, giving mixtures of shape (problems, s, nodes).

    `old` and `new` each hold the prior means less the estimates, and the precisions.
    """
    means, variances, covariances = updates.by_coefficient
    priors = [(gaps[..., None], precisions[..., None]) for gaps, precisions in (old, new)]
    change = replacement(means, variances, *priors)
    now = Mixtures(*(field[:, :, None] for field in updates.mixtures))
    shape = -1, *means.shape[2:]
    variance = now.variances - covariances**2 * change.shrinkage
    return Mixtures.of(
        (now.log_weights + change.log_weight).reshape(shape),
        (now.means + covariances * change.shift).reshape(shape),
        np.maximum(variance, 1e-14 * now.variances).reshape(shape),
    )
