"""The ways in which a search can begin. Each returns a few climbers for every problem."""

import numpy as np

from impreg.arrays import Floats, Integers, Mask
from impreg.posterior.by_sd import ridges, starts
from impreg.posterior.by_sd.effort import Effort, can_walk
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.restarts import best_corners
from impreg.posterior.by_sd.sigma_span import FINE, coarse_grid
from impreg.posterior.search.climbing import Climbers, free_to_rise, leap

_MOST_SCORED_CLOSELY = 25
_LATTICE_STARTS = 3
_SCATTERED_A_START = 16
_SAME_SUMMIT = 1e-5  # in posterior sds


def from_lattice(landscape: Landscape) -> Climbers:
    """Climb from the best few points of a lattice that holds every corner."""
    points = starts.lattice(tuple(landscape.space.varies))
    climbers = landscape.look_at_best(points, _LATTICE_STARTS, len(points) > _MOST_SCORED_CLOSELY)
    spacing = np.diff(np.unique(points)).max(initial=0)
    climbers = climbers.take(_may_win(climbers, spacing))
    landscape.climb(climbers)
    return climbers.highest(2)


def _may_win(climbers: Climbers, spacing: float) -> Mask:
    """Find the starts in a smooth landscape that could end above their problem's best start.

    One whose slopes all lead towards that start would only follow it, unless a summit lies just
    ahead. One that is far behind stays so, whichever way it goes.
    """
    lags, slopes = climbers.lags(), climbers.slopes
    is_free = free_to_rise(climbers.points, slopes)
    ways = climbers.highest(1).points[climbers.problems] - climbers.points
    leads_elsewhere = (is_free & (ways * slopes <= 0)).any(axis=1)
    just_ahead = np.abs(slopes * is_free).sum(axis=1) * spacing / 2
    return (lags <= just_ahead) | (leads_elsewhere & (lags <= 2 * climbers.gains.sum(axis=1)))


def from_corners(landscape: Landscape, effort: Effort) -> Climbers:
    """Start from the best corners that walks find, or else from the two extreme ones."""
    if can_walk(landscape.space, effort):
        climbers = landscape.look(*best_corners(landscape, effort))
        is_far_behind = climbers.lags() > effort.margin * climbers.units
        return climbers.take(~is_far_behind)
    space, count = landscape.space, len(landscape.signs)
    corners = starts.corners(space.varies, len(space.radius), 2)
    climbers = _at_each(landscape, np.arange(count), corners)
    leap(landscape.look, climbers)
    return climbers.highest(2)


def from_inside(landscape: Landscape, effort: Effort) -> Climbers:
    """Climb from the best of many seeded points, from some others, and towards ridges."""
    varies, count = tuple(landscape.space.varies), effort.inside_starts
    seeded = starts.scattered(varies, _SCATTERED_A_START * count)
    points = seeded if sum(varies) > 1 else seeded[:0]
    if sum(varies) <= starts.MOST_IN_A_LATTICE:
        points = np.vstack([starts.lattice(varies), points])
    points = np.vstack([points, ridges.between_extremes(landscape, points, 2 * count)])
    climbers = landscape.look_at_best(points, count // 2 + 1, is_rough=False)
    if sum(varies) <= 2:
        landscape.climb(climbers)
        return climbers
    if sum(varies) > starts.MOST_IN_A_LATTICE:
        leap(landscape.look, climbers)
    # The highest starts tend to share one summit, so others are taken as they come.
    everyone = np.arange(len(landscape.signs))
    climbers = Climbers.joined(climbers, _at_each(landscape, everyone, seeded[: count // 2]))
    if landscape.seeks_greatest_sd.any():
        climbers = Climbers.joined(climbers, _near_ridges(landscape, effort, points))
    landscape.climb(climbers)
    climbers = climbers.highest(effort.finalists)
    # Where there are two summits, there may well be a third.
    is_rival = climbers.lags() > _SAME_SUMMIT * climbers.units
    contested = np.unique(climbers.problems[is_rival])
    # The greatest sd has the most summits, and the narrowest.
    of_sd = np.flatnonzero(landscape.seeks_greatest_sd)
    for problems, batch in (
        (contested, slice(count, 3 * count)),
        (of_sd, slice(3 * count, 6 * count)),
    ):
        if problems.size:
            further = _at_each(landscape, problems, seeded[batch])
            landscape.climb(further)
            climbers = Climbers.joined(climbers, further).highest(effort.finalists)
    return climbers


def _near_ridges(landscape: Landscape, effort: Effort, points: Floats) -> Climbers:
    problems = np.flatnonzero(landscape.seeks_greatest_sd)
    climbers = ridges.by_softening(landscape, problems, points, max(effort.inside_starts // 2, 4))
    if not can_walk(landscape.space, effort):
        return climbers
    grid = coarse_grid(landscape.space, effort.span, FINE)
    others = ridges.towards_extreme_means(landscape, problems, grid)
    return Climbers.joined(climbers, others.highest(4))


def _at_each(landscape: Landscape, problems: Integers, points: Floats) -> Climbers:
    return landscape.look(problems.repeat(len(points)), np.tile(points, (len(problems), 1)))
