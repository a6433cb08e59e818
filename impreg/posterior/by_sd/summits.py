"""The search for each bound: which climbs it starts, and which it follows to the top."""

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.by_sd import ridges, starts
from impreg.posterior.by_sd.effort import Effort
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.restarts import best_corners
from impreg.posterior.by_sd.sigma_span import coarse_grid
from impreg.posterior.by_sd.space import SeparateSpace
from impreg.posterior.by_sd.walk import walk
from impreg.posterior.search.climbing import Climbers, leap

# Past this many bounded coefficients, there are no walks, and a leap is judged by its slope.
_MOST_FOR_CLOSE_LOOKS = 120
_MOST_SCORED_CLOSELY = 25
_LATTICE_STARTS = 3
_SCATTERED_A_START = 16
_MOST_ROUNDS = 5
_SAME_SUMMIT = 1e-5  # in posterior sds
_FINE_STEP = 0.2  # in log σ


def summits(landscape: Landscape, effort: Effort) -> Climbers:
    """Return the highest point found for each problem."""
    coordinates = np.count_nonzero(landscape.space.varies)
    has_lattice = coordinates <= starts.MOST_IN_A_LATTICE
    if effort.inside_starts:
        climbers = _from_inside(landscape, effort)
        if not has_lattice:
            climbers = Climbers.joined(climbers, _from_corners(landscape, effort))
    else:
        climbers = _from_lattice(landscape) if has_lattice else _from_corners(landscape, effort)
    if coordinates <= 2:
        return _unpinned(landscape, _highest(climbers, 1))
    climbers = _followed(landscape, climbers)
    if _can_walk(landscape, effort) and (effort.inside_starts or not has_lattice):
        climbers = _shaken(landscape, climbers, effort)
    return _unpinned(landscape, climbers)


def _from_lattice(landscape: Landscape) -> Climbers:
    """Climb from the best few points of a lattice that holds every corner."""
    points = starts.lattice(tuple(landscape.space.varies))
    climbers = _at_best(landscape, points, _LATTICE_STARTS, len(points) > _MOST_SCORED_CLOSELY)
    # The landscape is smooth, so a start that is far behind stays so.
    climbers = climbers.take(climbers.lags() <= 2 * climbers.gains.sum(axis=1))
    landscape.climb(climbers)
    return _highest(climbers, 2)


def _from_inside(landscape: Landscape, effort: Effort) -> Climbers:
    """Climb from the best of many seeded points, from some others, and towards ridges."""
    varies, count = tuple(landscape.space.varies), effort.inside_starts
    seeded = starts.scattered(varies, _SCATTERED_A_START * count)
    points = seeded if sum(varies) > 1 else seeded[:0]
    if sum(varies) <= starts.MOST_IN_A_LATTICE:
        points = np.vstack([starts.lattice(varies), points])
    points = np.vstack([points, ridges.between_extremes(landscape, points, 2 * count)])
    climbers = _at_best(landscape, points, count // 2 + 1, is_rough=False)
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
    climbers = _highest(climbers, effort.finalists)
    # Where there are two summits, there may well be a third.
    is_rival = climbers.lags() > _SAME_SUMMIT * climbers.units
    contested = np.unique(climbers.problems[is_rival])
    if contested.size:
        further = _at_each(landscape, contested, seeded[count : 3 * count])
        landscape.climb(further)
        climbers = _highest(Climbers.joined(climbers, further), effort.finalists)
    return climbers


def _near_ridges(landscape: Landscape, effort: Effort, points: Floats) -> Climbers:
    problems = np.flatnonzero(landscape.seeks_greatest_sd)
    climbers = ridges.by_softening(landscape, problems, points, max(effort.inside_starts // 2, 4))
    if not _can_walk(landscape, effort):
        return climbers
    grid = coarse_grid(landscape.space, effort.span, _FINE_STEP)
    others = ridges.towards_extreme_means(landscape, problems, grid)
    return Climbers.joined(climbers, _highest(others, 4))


def _from_corners(landscape: Landscape, effort: Effort) -> Climbers:
    """Start from the best corners that walks find, or else from the two extreme ones."""
    if _can_walk(landscape, effort):
        climbers = landscape.look(*best_corners(landscape, effort))
        is_far_behind = climbers.lags() > effort.margin * climbers.units
        return climbers.take(~is_far_behind)
    space, count = landscape.space, len(landscape.signs)
    corners = starts.corners(space.varies, len(space.radius), 2)
    climbers = _at_each(landscape, np.arange(count), corners)
    leap(landscape.look, climbers)
    return _highest(climbers, 2)


def _followed(landscape: Landscape, live: Climbers) -> Climbers:
    """Leap and climb in turn, for as long as a climber gains enough to catch up with the best."""
    best = live
    for _ in range(_MOST_ROUNDS):
        before = live.heights.copy()
        _leap_closely(landscape, live)
        landscape.climb(live)
        best = _highest(Climbers.joined(best, live), 1)
        lags = best.heights[np.searchsorted(best.problems, live.problems)] - live.heights
        live = live.take(live.heights - before > 1e-7 * live.units + lags / 4)
        if not live.problems.size:
            break
    return best


def _shaken(landscape: Landscape, best: Climbers, effort: Effort) -> Climbers:
    """Walk again from each summit and from near it, on a finer grid of σ than before."""
    space, count = landscape.space, effort.walks // 2
    changes = np.random.default_rng(4).random((count, len(space.varies))) < 0.15
    changes[0] = False
    here = best.points.repeat(count, axis=0)
    far, changes = (
        np.heaviside(0.5 - here, 1) * space.varies,
        np.tile(changes, (len(best.points), 1)),
    )
    ends = np.where(changes, far, here), np.where(changes, here, far)
    origins = best.take(np.arange(len(best.points)).repeat(count))
    grid = coarse_grid(space, effort.span, _FINE_STEP)
    points = walk(landscape, grid, origins.problems, *ends).points
    has_moved = (points != here).any(axis=1)
    if not has_moved.any():
        return best
    origins = origins.take(has_moved)
    found = landscape.look(origins.problems, points[has_moved])
    gains = (found.heights - origins.heights) / origins.units
    found = found.take((gains > -effort.margin) & (np.abs(gains) > 1e-9))
    if not found.problems.size:
        return best
    return _highest(Climbers.joined(best, _followed(landscape, _highest(found, count))), 1)


def _unpinned(landscape: Landscape, best: Climbers) -> Climbers:
    """Climb again from wider sds, where one is so tiny that the ground around it is level."""
    on_means, on_sds = np.split(best.points, [len(landscape.space.radius)], axis=1)
    wider = landscape.space.short_of_pinning(landscape.rows[best.problems, None], on_sds)
    is_pinned = (wider < on_sds).any(axis=1)
    if not is_pinned.any():
        return best
    others = landscape.look(best.problems[is_pinned], np.hstack([on_means, wider])[is_pinned])
    landscape.climb(others)
    return _highest(Climbers.joined(best, others), 1)


def _at_each(landscape: Landscape, problems: Integers, points: Floats) -> Climbers:
    return landscape.look(problems.repeat(len(points)), np.tile(points, (len(problems), 1)))


def _at_best(landscape: Landscape, points: Floats, count: int, is_rough: bool) -> Climbers:
    best = starts.best_apart(landscape.heights(points, is_rough), points, count)
    problems, choices = np.nonzero(best >= 0)
    return landscape.look(problems, points[best[problems, choices]])


def _leap_closely(landscape: Landscape, climbers: Climbers) -> None:
    look = landscape.look
    if _is_small(landscape):
        look = landscape.look_closely
        climbers.put(np.arange(len(climbers.heights)), look(climbers.problems, climbers.points))
    leap(look, climbers)


def _is_small(landscape: Landscape) -> bool:
    return len(landscape.space.box.bounded) <= _MOST_FOR_CLOSE_LOOKS


def _can_walk(landscape: Landscape, effort: Effort) -> bool:
    return effort.walks > 0 and isinstance(landscape.space, SeparateSpace) and _is_small(landscape)


def _highest(climbers: Climbers, most: int) -> Climbers:
    """Keep each problem's highest climbers, counting those at one height as one."""
    ranked = climbers.take(np.lexsort((-climbers.heights, climbers.problems)))
    is_new = np.diff(ranked.problems, prepend=-1) > 0
    if most == 1:
        return ranked.take(is_new)
    ranked = ranked.take(is_new | (np.diff(ranked.heights, prepend=0) < -1e-7 * ranked.units))
    places = np.arange(len(ranked.problems)) - np.searchsorted(ranked.problems, ranked.problems)
    return ranked.take(places < most)
