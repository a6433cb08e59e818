"""Taking climbers to the very top, and looking around their summits for higher ones."""

import numpy as np

from impreg.posterior.by_sd.effort import MOST_FOR_CLOSE_LOOKS, Effort, can_walk
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.sigma_span import FINE, coarse_grid
from impreg.posterior.by_sd.starts import farther_sides
from impreg.posterior.by_sd.walk import walk
from impreg.posterior.search.climbing import Climbers, leap

_MOST_ROUNDS = 5
_SHAKEN_SHARE = 0.15  # of the coordinates


def followed(landscape: Landscape, live: Climbers) -> Climbers:
    """Leap and climb in turn, and return the best climber of each problem."""
    best = live
    for _ in range(_MOST_ROUNDS):
        before = live.heights.copy()
        _leap_closely(landscape, live)
        landscape.climb(live)
        best = Climbers.joined(best, live).highest(1)
        # A climber goes on if, at this pace, it could catch up in the rounds that are left.
        lags = best.heights[np.searchsorted(best.problems, live.problems)] - live.heights
        live = live.take(live.heights - before > 1e-7 * live.units + lags / (_MOST_ROUNDS - 1))
        if not live.problems.size:
            break
    return best


def shaken(landscape: Landscape, best: Climbers, effort: Effort) -> Climbers:
    """Walk again from each summit and from near it, on a finer grid of σ than before."""
    space, count = landscape.space, effort.walks // 2
    if not can_walk(space, effort):
        return best
    changes = np.random.default_rng(4).random((count, len(space.varies))) < _SHAKEN_SHARE
    changes[0] = False
    changes = np.tile(changes, (len(best.points), 1))
    origins = best.take(np.arange(len(best.points)).repeat(count))
    here, far = origins.points, farther_sides(origins.points) * space.varies
    starts, others = np.where(changes, far, here), np.where(changes, here, far)
    grid = coarse_grid(space, effort.span, FINE)
    points = walk(landscape, grid, origins.problems, starts, others).points

    has_moved = (points != here).any(axis=1)
    if not has_moved.any():
        return best
    origins = origins.take(has_moved)
    found = landscape.look(origins.problems, points[has_moved])
    gains = (found.heights - origins.heights) / origins.units
    found = found.take((gains > -effort.margin) & (np.abs(gains) > 1e-9))
    if not found.problems.size:
        return best
    return Climbers.joined(best, followed(landscape, found.highest(count))).highest(1)


def unpinned(landscape: Landscape, best: Climbers) -> Climbers:
    """Climb again from wider sds, where one is so tiny that the ground around it is level."""
    on_means, on_sds = np.split(best.points, [len(landscape.space.radius)], axis=1)
    wider = landscape.space.short_of_pinning(landscape.rows[best.problems, None], on_sds)
    is_pinned = (wider < on_sds).any(axis=1)
    if not is_pinned.any():
        return best
    others = landscape.look(best.problems[is_pinned], np.hstack([on_means, wider])[is_pinned])
    landscape.climb(others)
    return Climbers.joined(best, others).highest(1)


def _leap_closely(landscape: Landscape, climbers: Climbers) -> None:
    look = landscape.look
    if len(landscape.space.box.bounded) <= MOST_FOR_CLOSE_LOOKS:
        look = landscape.look_closely
        climbers.put(np.arange(len(climbers.heights)), look(climbers.problems, climbers.points))
    leap(look, climbers)
