"""Round after round of walks over the corners, for as long as a better corner may turn up.

The first round starts from seeded corners. Later ones mostly start from the best corners so far
with a quarter of their coordinates changed, which finds a narrow summit ten times as often.
"""

import numpy as np

from impreg.arrays import Floats, Integers, Mask
from impreg.posterior.by_sd import starts
from impreg.posterior.by_sd.effort import Effort
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.sigma_span import coarse_grid
from impreg.posterior.by_sd.walk import walk

_STEP = 0.33  # between nodes, in log σ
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


def best_corners(landscape: Landscape, effort: Effort) -> tuple[Integers, Floats]:
    """Return the problem of each finalist, and the finalists: each problem's best few corners."""
    space, count = landscape.space, len(landscape.signs)
    grid = coarse_grid(space, effort.span, _STEP)
    fresh = starts.corners(space.varies, len(space.radius), _MOST_ROUNDS * effort.walks)
    changes = (np.random.default_rng(3).random(fresh.shape) < _CHANGED_SHARE) & space.varies
    parents = np.append(np.full(effort.walks, -1), np.resize(_PARENTS, len(fresh)))
    ends, live, done = _Ends(count, *fresh.shape), np.arange(count), 0
    order, distinct = ends.ranking()
    while live.size and done < len(fresh):
        walks = np.arange(done, min(len(fresh), done + max(effort.walks, done // 3)))
        rows, done = live[:, None], walks[-1] + 1
        chosen = order[rows, parents[walks].clip(0, distinct[rows] - 1)]
        changed = np.abs(ends.points[rows, chosen] - changes[walks])
        points = np.where(parents[walks, None] < 0, fresh[walks], changed).reshape(
            -1, fresh.shape[1]
        )
        walked = walk(landscape, grid, live.repeat(len(walks)), points, (1 - points) * space.varies)
        ends.heights[rows, walks] = np.fmax(walked.heights, -np.inf).reshape(len(live), -1)
        ends.points[rows, walks] = walked.points.reshape(changed.shape)

        order, distinct = ends.ranking()
        rounds = _ROUNDS_UNRIVALLED + _ROUNDS_A_RIVAL * (distinct - 1)
        needed = effort.walks * np.minimum(rounds, _MOST_ROUNDS_OUTLASTED)
        live = live[(walks[-1] - ends.first_at_best() < needed)[live]]
    problems, places = np.nonzero(np.arange(effort.finalists) < distinct[:, None])
    return problems, ends.points[problems, order[problems, places]]


def _ties(lower: Floats, higher: Floats) -> Mask:
    return lower >= higher - _SAME * np.abs(higher)
