"""The search for each bound: which climbs it starts, and which it follows to the top."""

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.by_sd import starts
from impreg.posterior.by_sd.effort import Effort
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.restarts import best_corners
from impreg.posterior.by_sd.ridges import on_ridges, towards_ridges
from impreg.posterior.by_sd.sigma_span import coarse_grid
from impreg.posterior.by_sd.space import SeparateSpace
from impreg.posterior.by_sd.walk import walk
from impreg.posterior.search.climbing import Climbers, climb, leap

# Past this many bounded coefficients, there are no walks, and a leap is judged by its slope.
_MOST_FOR_CLOSE_LOOKS = 120
_MOST_SCORED_CLOSELY = 25
_LATTICE_STARTS = 3
_SCATTERED_A_START = 16
_MOST_ROUNDS = 5
_RIVALRY = 1.0  # in posterior sds; a second summit this near the first hints at a third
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
        return _highest(climbers, 1)
    climbers = _followed(landscape, climbers)
    if _can_walk(landscape) and (effort.inside_starts or not has_lattice):
        climbers = _shaken(landscape, climbers, effort)
    return climbers


def _from_lattice(landscape: Landscape) -> Climbers:
    """Climb from the best few points of a lattice that holds every corner."""
    points = starts.lattice(tuple(landscape.space.varies))
    climbers = _at_best(landscape, points, _LATTICE_STARTS, len(points) > _MOST_SCORED_CLOSELY)
    # The landscape is smooth, so a start that is far behind stays so.
    hopes = climbers.heights + 2 * climbers.gains.sum(axis=1)
    climbers = climbers.take(hopes >= _leading_heights(climbers))
    climb(landscape.look, climbers)
    return _highest(climbers, 2)


def _from_inside(landscape: Landscape, effort: Effort) -> Climbers:
    """Climb from the best of many seeded points, from some others, and towards ridges."""
    varies, count = tuple(landscape.space.varies), effort.inside_starts
    seeded = starts.scattered(varies, _SCATTERED_A_START * count)
    points = seeded if sum(varies) > 1 else seeded[:0]
    if sum(varies) <= starts.MOST_IN_A_LATTICE:
        points = np.vstack([starts.lattice(varies), points])
    points = np.vstack([points, on_ridges(landscape, points, 2 * count)])
    climbers = _at_best(landscape, points, count // 2 + 1, is_rough=False)
    if sum(varies) <= 2:
        climb(landscape.look, climbers)
        return climbers
    # The highest starts tend to share one summit, so others are taken as they come.
    everyone = np.arange(len(landscape.signs))
    climbers = Climbers.joined(climbers, _at_each(landscape, everyone, seeded[: count // 2]))
    if near_ridges := towards_ridges(landscape, points, max(count // 2, 4)):
        climbers = Climbers.joined(climbers, near_ridges)
    climb(landscape.look, climbers)
    climbers = _highest(climbers, effort.finalists)
    is_rival = _leading_heights(climbers) - climbers.heights < _RIVALRY * climbers.units
    contested = np.flatnonzero(np.bincount(climbers.problems[is_rival]) > 1)
    if contested.size:
        further = _at_each(landscape, contested, seeded[count : 3 * count])
        climb(landscape.look, further)
        climbers = _highest(Climbers.joined(climbers, further), effort.finalists)
    return _within_margin(climbers, effort)


def _from_corners(landscape: Landscape, effort: Effort) -> Climbers:
    """Start from the best corners that walks find, or else from the two extreme ones."""
    if _can_walk(landscape):
        return _within_margin(landscape.look(*best_corners(landscape, effort)), effort)
    space, count = landscape.space, len(landscape.signs)
    corners = starts.corners(space.varies, len(space.radius), 2)
    climbers = _at_each(landscape, np.arange(count), corners)
    leap(landscape.look, climbers)
    return _highest(climbers, 2)


def _followed(landscape: Landscape, live: Climbers) -> Climbers:
    """Leap and climb in turn, until the best climber of each problem gains no more."""
    best = live
    for _ in range(_MOST_ROUNDS):
        before = live.heights.copy()
        _leap_closely(landscape, live)
        climb(landscape.look, live)
        best = _highest(Climbers.joined(best, live), 1)
        has_gained = live.heights > before + 1e-7 * live.units
        leading = best.heights[np.searchsorted(best.problems, live.problems)]
        live = live.take(has_gained & (live.heights >= leading - 0.02 * live.units))
        if not live.problems.size:
            break
    return best


def _shaken(landscape: Landscape, best: Climbers, effort: Effort) -> Climbers:
    """Walk again from each summit and from near it, on a finer grid of σ than before."""
    space, count = landscape.space, effort.walks // 2
    changes = np.random.default_rng(4).random((count, len(space.varies))) < 0.15
    changes[0] = False
    here = best.points.repeat(count, axis=0)
    far, changes = np.heaviside(0.5 - here, 1) * space.varies, np.tile(changes, (len(best.points), 1))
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


def _at_each(landscape: Landscape, problems: Integers, points: Floats) -> Climbers:
    return landscape.look(problems.repeat(len(points)), np.tile(points, (len(problems), 1)))


def _within_margin(climbers: Climbers, effort: Effort) -> Climbers:
    is_far_behind = _leading_heights(climbers) - climbers.heights > effort.margin * climbers.units
    return climbers.take(~is_far_behind)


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


def _can_walk(landscape: Landscape) -> bool:
    return isinstance(landscape.space, SeparateSpace) and _is_small(landscape)


def _leading_heights(climbers: Climbers) -> Floats:
    """Return the height of the highest climber on each climber's problem."""
    return _highest(climbers, 1).heights[climbers.problems]


def _highest(climbers: Climbers, most: int) -> Climbers:
    """Keep each problem's highest climbers, counting those at one height as one."""
    ranked = climbers.take(np.lexsort((-climbers.heights, climbers.problems)))
    is_new = np.diff(ranked.problems, prepend=-1) > 0
    if most == 1:
        return ranked.take(is_new)
    ranked = ranked.take(is_new | (np.diff(ranked.heights, prepend=0) < -1e-7 * ranked.units))
    places = np.arange(len(ranked.problems)) - np.searchsorted(ranked.problems, ranked.problems)
    return ranked.take(places < most)
