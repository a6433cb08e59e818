"""The search for each bound: which climbs it starts, and which it follows to the top."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.by_sd import starts
from impreg.posterior.by_sd.corner_walk import walked
from impreg.posterior.by_sd.effort import Effort
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.space import SeparateSpace
from impreg.posterior.search.climbing import Climbers, climb, leap

# Past this many bounded coefficients, there are no walks, and a leap is judged by its slope.
_MOST_FOR_CLOSE_LOOKS = 120
_MOST_SCORED_CLOSELY = 25
_MOST_ROUNDS = 5
_ROUNDS_OF_KICKS = 2
_TRIES_A_KICK = 2


def summits(landscape: Landscape, effort: Effort) -> Climbers:
    """Return the highest point found for each problem."""
    varies = tuple(landscape.space.varies.tolist())
    if sum(varies) <= starts.MOST_IN_A_LATTICE:
        climbers = _from_lattice(landscape, varies, effort)
        if sum(varies) <= 2:
            return _highest(climbers, 1)
    else:
        climbers = _from_corners(landscape, varies, effort)
    climbers = _followed(landscape, _highest(climbers, effort.followed))
    rng = np.random.default_rng(1)
    for _ in range(_ROUNDS_OF_KICKS if effort.kicks else 0):
        kicked = _kicked(landscape, climbers, effort.kicks, rng)
        climbers = _highest(Climbers.joined(climbers, _followed(landscape, kicked)), 1)
    return climbers


def _followed(landscape: Landscape, live: Climbers) -> Climbers:
    """Leap and climb in turn, until the best climber of each problem gains no more."""
    best = live
    for _ in range(_MOST_ROUNDS):
        before = live.heights.copy()
        _leap_closely(landscape, live)
        climb(landscape.look, live)
        best = _highest(Climbers.joined(best, live), 1)
        has_gained = live.heights > before + 1e-7 * live.units
        live = live.take(has_gained & (live.heights >= best.heights[live.problems]))
        if not live.problems.size:
            break
    return best


def _kicked(landscape: Landscape, best: Climbers, count: int, rng: np.random.Generator) -> Climbers:
    """Start afresh near each summit. A higher one is often a few coordinates away."""
    varies = landscape.space.varies
    moves = (rng.random((_TRIES_A_KICK * count, len(varies))) < 3 / varies.sum()) & varies
    points = best.points[:, None]
    points = np.where(moves, np.heaviside(0.5 - points, 1), points).reshape(-1, len(varies))
    kicked = landscape.look(best.problems.repeat(len(moves)), points)
    leap(landscape.look, kicked)
    is_elsewhere = np.abs(kicked.points - best.points[kicked.problems]).max(axis=1) > 0.5
    is_first = np.diff(kicked.problems, prepend=-1) > 0  # which keeps every problem in play
    return _highest(kicked.take(is_elsewhere | is_first), count)


def _from_lattice(landscape: Landscape, varies: tuple[bool, ...], effort: Effort) -> Climbers:
    """Climb from the best few points of a lattice that holds every corner."""
    scattered = starts.scattered(varies, effort.scattered if sum(varies) > 1 else 0)
    climbers = _from_best(landscape, np.vstack([starts.lattice(varies), scattered]), effort)
    if not effort.is_rugged:  # then a start that is far behind stays so
        hopes = climbers.heights + 2 * climbers.gains.sum(axis=1)
        climbers = climbers.take(hopes >= _highest(climbers, 1).heights[climbers.problems])
    climb(landscape.look, climbers)
    return climbers


def _from_corners(landscape: Landscape, varies: tuple[bool, ...], effort: Effort) -> Climbers:
    """Go from the weakest priors, from the strongest, and from some seeded ones."""
    count, means = len(landscape.signs), len(landscape.space.radius)
    corners = starts.scattered(varies, effort.walks).round()
    corners[:2, means:] = np.outer([0, 1], varies[means:])
    problems, points = np.arange(count).repeat(len(corners)), np.tile(corners, (count, 1))
    if isinstance(landscape.space, SeparateSpace) and _is_small(landscape):
        points = walked(landscape, problems, points, effort.nodes)
    climbers = landscape.look(problems, points)
    if effort.scattered:
        others = _from_best(landscape, starts.scattered(varies, effort.scattered), effort)
        climbers = Climbers.joined(climbers, others)
    leap(landscape.look, climbers)
    return climbers


def _from_best(landscape: Landscape, points: Floats, effort: Effort) -> Climbers:
    if effort.scattered:
        points = np.vstack([points, starts.ridges(landscape, points, 2 * effort.starts)])
    is_rough = not effort.is_rugged and len(points) > _MOST_SCORED_CLOSELY
    best = starts.best_apart(landscape.heights(points, is_rough), points, effort.starts)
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


def _highest(climbers: Climbers, most: int) -> Climbers:
    """Keep each problem's highest climbers, counting those at one height as one."""
    ranked = climbers.take(np.lexsort((-climbers.heights, climbers.problems)))
    is_new = np.diff(ranked.problems, prepend=-1) > 0
    if most == 1:
        return ranked.take(is_new)
    ranked = ranked.take(is_new | (np.diff(ranked.heights, prepend=0) < -1e-7 * ranked.units))
    places = np.arange(len(ranked.problems)) - np.searchsorted(ranked.problems, ranked.problems)
    return ranked.take(places < most)
