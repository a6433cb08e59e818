"""Where the search for each bound starts, and which of its climbs are followed to the top."""

import itertools
from functools import lru_cache

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.search.climbing import Climbers, climb, leap

# The levels of each coordinate in a lattice, by the number of coordinates.
_LEVELS = (1, 9, 5, 4, 3, 3, 2, 2, 2)
_FROM_LATTICE = 3
_SEEDED_STARTS = 4
_FOLLOWED = 2
# Past this many bounded coefficients, a leap is judged by the slope alone.
_MOST_FOR_CLOSE_LOOKS = 150
_MOST_ROUNDS = 5


def summits(landscape: Landscape) -> Climbers:
    """Return the highest point found for each problem."""
    varies = tuple(landscape.space.varies.tolist())
    if sum(varies) < len(_LEVELS):
        climbers = _from_lattice(landscape, _lattice(varies))
        climb(landscape.look, climbers)
        climbers = _highest(landscape, climbers, 1)
        if sum(varies) <= 2:
            return climbers
    else:
        climbers = _from_corners(landscape)
    for _ in range(_MOST_ROUNDS):
        before = climbers.heights.copy()
        _leap_closely(landscape, climbers)
        climb(landscape.look, climbers)
        if np.all(climbers.heights - before < 1e-7 * climbers.units):
            break
        climbers = _highest(landscape, climbers, 1)
    return _highest(landscape, climbers, 1)


def _from_lattice(landscape: Landscape, lattice: Floats) -> Climbers:
    """Start from the best few points of a lattice that holds every corner."""
    best = np.argsort(-landscape.heights(lattice), axis=1, kind="stable")[:, :_FROM_LATTICE]
    return landscape.look(np.arange(len(best)).repeat(best.shape[1]), lattice[best.ravel()])


def _from_corners(landscape: Landscape) -> Climbers:
    """Leap from the weakest priors, from the strongest, and from some seeded corners."""
    space, count = landscape.space, len(landscape.signs)
    starts = np.random.default_rng(0).integers(0, 2, (2 + _SEEDED_STARTS, len(space.varies))) * 1.0
    starts[:2, : len(space.radius)] = 0.5
    starts[:2, len(space.radius) :] = [[0], [1]]
    climbers = landscape.look(np.arange(count).repeat(len(starts)), np.tile(starts, (count, 1)))
    leap(landscape.look, climbers)
    return _highest(landscape, climbers, _FOLLOWED)


def _leap_closely(landscape: Landscape, climbers: Climbers) -> None:
    look = landscape.look_closely
    if len(landscape.space.box.bounded) > _MOST_FOR_CLOSE_LOOKS:
        look = landscape.look
    climbers.put(np.arange(len(climbers.heights)), look(climbers.problems, climbers.points))
    leap(look, climbers)


def _highest(landscape: Landscape, climbers: Climbers, most: int) -> Climbers:
    """Keep each problem's highest climbers, counting those at one height as one."""
    ranked = climbers.take(np.lexsort((-climbers.heights, climbers.problems)))
    is_new = np.diff(ranked.problems, prepend=-1) > 0
    if most == 1:
        return ranked.take(is_new)
    ranked = ranked.take(is_new | (np.diff(ranked.heights, prepend=0) < -1e-9 * ranked.units))
    places = np.arange(len(ranked.problems)) - np.searchsorted(ranked.problems, ranked.problems)
    return ranked.take(places < most)


@lru_cache(maxsize=16)
def _lattice(varies: tuple[bool, ...]) -> Floats:
    levels = np.linspace(0, 1, _LEVELS[sum(varies)])
    return np.array(list(itertools.product(*(levels if each else [0.0] for each in varies))))
