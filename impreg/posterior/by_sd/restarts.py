"""Round after round of walks over the corners, for as long as a better corner may turn up.

The first round starts from seeded corners. Later ones mostly start from the best corners so far
with a quarter of their coordinates changed, which finds a narrow summit ten times as often.
"""

import numpy as np

from impreg.arrays import Floats, Integers, Mask
from impreg.posterior.by_sd import starts
from impreg.posterior.by_sd.effort import Effort
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.sigma_span import ROUGH, coarse_grid
from impreg.posterior.by_sd.space import PriorSpace
from impreg.posterior.by_sd.walk import Walked, walk

_SAME = 1e-9  # two walks whose heights are this close, relatively, found the same corner
_CHANGED_SHARE = 0.25
_MOST_ROUNDS = 20
# The rank of the corner from which each later walk starts, in turn. -1 is a fresh seeded corner.
_PARENTS = np.array([0, 1, 0, -1, 0, 2, 1, -1])
# A problem ends when its best corner has outlasted some rounds of walks, and more for each rival.
_ROUNDS_UNRIVALLED, _ROUNDS_A_RIVAL, _MOST_ROUNDS_OUTLASTED = 0.75, 1.25, 8


class _Ends:
    """Where each problem's walks ended, as (problems, walks, …)."""

    def __init__(self, problems: int, walks: int, coordinates: int) -> None:
        self.heights = np.full((problems, walks), -np.inf)
        self.points = np.zeros((problems, walks, coordinates))

    def record(self, problems: Integers, walks: Integers, walked: Walked) -> None:
        places, shape = (problems[:, None], walks), (len(problems), len(walks))
        self.heights[places] = np.fmax(walked.heights, -np.inf).reshape(shape)  # NaN is the worst
        self.points[places] = walked.points.reshape(*shape, -1)

    def ranking(self) -> tuple[Integers, Integers]:
        """Order the walks, with a walk to each distinct corner first, and count those corners."""
        order = np.argsort(-self.heights, axis=1, kind="stable")
        ranked = np.take_along_axis(self.heights, order, axis=1)
        is_new = np.ones(ranked.shape, dtype=bool)
        is_new[:, 1:] = np.isfinite(ranked[:, 1:]) & ~_ties(ranked[:, 1:], ranked[:, :-1])
        places = np.argsort(~is_new, axis=1, kind="stable")
        return np.take_along_axis(order, places, axis=1), is_new.sum(axis=1)

    def first_at_best(self) -> Integers:
        return _ties(self.heights, self.heights.max(axis=1, keepdims=True)).argmax(axis=1)


class _Starts:
    """Where each walk starts. The random parts are the same for every problem."""

    def __init__(self, space: PriorSpace, first_round: int) -> None:
        self.count = _MOST_ROUNDS * first_round
        self._fresh = starts.corners(space.varies, len(space.radius), self.count)
        drawn = np.random.default_rng(3).random(self._fresh.shape)
        self._is_changed = (drawn < _CHANGED_SHARE) & space.varies
        self._parents = np.append(np.full(first_round, -1), np.resize(_PARENTS, self.count))

    def of(self, walks: Integers, problems: Integers, ends: _Ends) -> Floats:
        """Return the starts, as (problems, walks, coordinates)."""
        ranks, rows = self._parents[walks], problems[:, None]
        order, distinct = ends.ranking()
        parents = ends.points[rows, order[rows, ranks.clip(0, distinct[rows] - 1)]]
        changed = np.where(self._is_changed[walks], 1 - parents, parents)
        return np.where(ranks[:, None] < 0, self._fresh[walks], changed)


def best_corners(landscape: Landscape, effort: Effort) -> tuple[Integers, Floats]:
    """Return the problem of each finalist, and the finalists: each problem's best few corners."""
    space, live = landscape.space, np.arange(len(landscape.signs))
    grid = coarse_grid(space, effort.span, ROUGH)
    planned = _Starts(space, effort.walks)
    ends, done = _Ends(len(live), planned.count, len(space.varies)), 0
    while live.size and done < planned.count:
        walks = np.arange(done, min(planned.count, done + max(effort.walks, done // 3)))
        points = planned.of(walks, live, ends).reshape(-1, len(space.varies))
        opposites = (1 - points) * space.varies
        ends.record(live, walks, walk(landscape, grid, live.repeat(len(walks)), points, opposites))
        done += len(walks)

        rivals = ends.ranking()[1] - 1
        rounds = np.minimum(_ROUNDS_UNRIVALLED + _ROUNDS_A_RIVAL * rivals, _MOST_ROUNDS_OUTLASTED)
        outlasted = done - 1 - ends.first_at_best()
        live = live[(outlasted < rounds * effort.walks)[live]]
    order, distinct = ends.ranking()
    problems, places = np.nonzero(np.arange(effort.finalists) < distinct[:, None])
    return problems, ends.points[problems, order[problems, places]]


def _ties(lower: Floats, higher: Floats) -> Mask:
    return lower >= higher - _SAME * np.abs(higher)
