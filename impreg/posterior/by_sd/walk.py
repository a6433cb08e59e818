"""A tabu search for the best blend of two priors, such as two opposite corners of the set.

Each step gives one coefficient the other prior's mean, sd or both: whichever move is best, even
if it leads downhill. That coefficient is then left alone for some steps. Posteriors are judged by
their mean and sd alone. That is rough, but it only chooses where to climb from.
"""

from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.parallel import split
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.replacement import Components
from impreg.posterior.by_sd.sigma_grid import SigmaGrid
from impreg.posterior.by_sd.walkers import CHANGES_MEAN, CHANGES_SD, Walkers

_STEPS_A_COEFFICIENT = 3
_PATIENCE = 6  # steps without a record, after which a walk ends
_NOTHING = 1e-7  # beside the largest change that a first step could make
_PIECE_CELLS = 60_000


class Walked(NamedTuple):
    """The best point that each walk passed, and its rough height."""

    points: Floats
    heights: Floats


def walk(
    landscape: Landscape, grid: SigmaGrid, problems: Integers, starts: Floats, others: Floats
) -> Walked:
    """Walk from each start, among the points that take each coordinate from it or from `others`."""
    cells = len(grid.variances) * len(landscape.space.box.bounded)
    with np.errstate(all="ignore"):  # a step that rounding has spoilt is never the best
        pieces = [
            _walk_together(landscape, grid, problems[piece], starts[piece], others[piece])
            for piece in split(len(problems), max(16, _PIECE_CELLS // cells))
        ]
    return Walked(*(np.concatenate(each) for each in zip(*pieces, strict=True)))


def _walk_together(
    landscape: Landscape, grid: SigmaGrid, problems: Integers, starts: Floats, others: Floats
) -> Walked:
    space, size = landscape.space, len(landscape.space.box.bounded)
    most_steps = _STEPS_A_COEFFICIENT * size
    walkers = Walkers(space, grid, landscape.rows[problems], starts, others, most_steps)
    live = np.arange(len(problems))

    def heights_of(*posteriors: Components) -> Floats:
        means, sds = np.array([_moments(each, grid.tempering) for each in posteriors]).swapaxes(
            0, 1
        )
        return landscape.rough_heights(problems[live], means, sds)

    heights = heights_of(walkers.posteriors)[0, 0]
    best, best_step = heights.copy(), np.zeros(len(live), dtype=int)
    # Whether each walker has swapped each mean and each sd: now, and when it stood highest.
    swapped, best_swapped = np.zeros((2, len(live), 2, size), dtype=bool)
    free_from = np.zeros((size, len(live)), dtype=int)
    for step in range(most_steps):
        trials = heights_of(*walkers.trials())
        changes = np.abs(trials - heights[live])
        if step == 0:
            nothing = _NOTHING * np.nan_to_num(changes, posinf=0).max(axis=(0, 1))
        is_record = trials > best[live] + nothing[live]
        is_allowed = (is_record | (free_from[:, live] <= step)) & (changes > nothing[live])
        ranked = np.where(is_allowed & (trials < np.inf), trials, -np.inf)
        kinds, sites = np.divmod(ranked.reshape(-1, len(live)).argmax(axis=0), size)
        chosen = kinds, sites, np.arange(len(live))

        walkers.move(kinds, sites)
        heights[live] = trials[chosen]
        swapped[live, 0, sites] ^= CHANGES_MEAN[kinds]
        swapped[live, 1, sites] ^= CHANGES_SD[kinds]
        # A rest of varying length keeps a walk from going round in circles.
        free_from[sites, live] = step + 2 + size // 6 + (step + sites) % 5
        is_going = step - best_step[live] < _PATIENCE
        winners = live[is_going & (ranked[chosen] > best[live] + nothing[live])]
        best[winners], best_step[winners] = heights[winners], step
        best_swapped[winners] = swapped[winners]

        # Dropping walkers takes time, so those that have ended idle until there are many.
        if not is_going.any():
            break
        if is_going.mean() < 0.75:
            walkers.keep(is_going)
            live = live[is_going]
    is_swapped = np.hstack([best_swapped[:, 0, space.ranged_means], best_swapped[:, 1]])
    return Walked(np.where(is_swapped, others, starts), best)


def _moments(posteriors: Components, tempering: float) -> tuple[Floats, Floats]:
    """Return the mean and sd of mixtures whose components run along the first axis."""
    log_weights, means, variances = posteriors
    if len(means) == 1:
        return means[0], np.broadcast_to(np.sqrt(variances[0]), means[0].shape)
    weights = log_weights - log_weights.max(axis=0)
    weights *= tempering
    np.exp(weights, out=weights)
    total = weights.sum(axis=0)
    within = np.einsum("k...,k...->...", weights, variances) / total
    weights *= means
    mean = weights.sum(axis=0) / total
    between = np.einsum("k...,k...->...", weights, means) / total - mean**2
    return mean, np.sqrt(within + tempering * between)  # which undoes the widening of σ
