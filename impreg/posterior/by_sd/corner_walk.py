"""A tabu search over the corners of many priors that vary separately.

Each step moves one coefficient's prior to the best corner of its own two ranges, even downhill,
and then leaves that coefficient alone for some steps. A step is an update of rank one at a few
values of σ, judged by mean and sd alone. That is rough, but it only chooses where to climb from.
"""

import dataclasses
import math

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.parallel import split
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.replacement import replacement
from impreg.posterior.by_sd.sigma_grid import SigmaGrid

_STEPS_A_COEFFICIENT = 1.5
_PIECE_CELLS = 400_000
# Whether each of a coefficient's three moves changes its mean, and whether it changes its sd.
_MOVES = np.array([[True, False], [True, True], [False, True]])


def walked(landscape: Landscape, problems: Integers, corners: Floats, nodes: int) -> Floats:
    """Walk from each corner, and return the best corner that the walk passed."""
    grid, tempering = _coarse_grid(landscape, nodes)
    cells = len(grid.variances) * len(landscape.space.box.bounded) ** 2
    with np.errstate(all="ignore"):  # a step that rounding has spoilt is never the best
        return np.vstack(
            [
                _Walk(landscape, grid, tempering, problems[piece], corners[piece]).best_corners()
                for piece in split(len(problems), max(4, _PIECE_CELLS // cells))
            ]
        )


def _coarse_grid(landscape: Landscape, most: int) -> tuple[SigmaGrid, float]:
    """Choose some nodes of σ, and the power that widens its posterior to their spacing."""
    grid = landscape.space.grid
    if len(grid.variances) == 1:
        return grid, 1.0
    logs, reached = np.log(grid.variances) / 2, landscape.typical_log_sigmas
    first, last = np.searchsorted(logs, [reached.min(), reached.max()])
    stride = max(2, math.ceil((last - first) / (most - 3)))
    nodes = slice(max(first - stride - 1, 0), last + 2 * stride, stride)
    return SigmaGrid(grid.variances[nodes], grid.log_weights[nodes]), (2 / stride) ** 2


class _Walk:
    """Arrays run over (nodes, walkers, coefficients), or over the last two or first two."""

    def __init__(
        self,
        landscape: Landscape,
        grid: SigmaGrid,
        tempering: float,
        problems: Integers,
        corners: Floats,
    ) -> None:
        self._landscape, self._tempering, self._problems = landscape, tempering, problems
        space, rows = landscape.space, landscape.rows[problems, None]
        on_means, on_sds = np.split(corners, [len(space.radius)], axis=1)
        self._corners = corners
        # The prior in force comes first, and then the one at the opposite corner.
        self._gaps = space.gaps(space.offsets(np.array([on_means, 1 - on_means])))
        self._precisions = space.strengths(rows, np.array([on_sds, 1 - on_sds]))[0]
        self._can_move = np.array([space.box.radius > 0, space.weakest < space.strongest])
        self._moves = _MOVES[~(_MOVES & ~self._can_move.any(axis=1)).any(axis=1)]

        updates = dataclasses.replace(space.updates(rows, on_means[:, None], on_sds), grid=grid)
        self._means, self._variances, self._shared = (
            each[:, 0].transpose(2, 0, 1).copy() for each in updates.by_coefficient
        )
        scaled = updates.from_modes * updates.variances.transpose(2, 0, 1)[:, :, None]
        self._covariance = scaled @ updates.from_modes.swapaxes(1, 2)
        self._log_weight, _, self._mean, self._variance = (
            each[:, 0].T.copy() for each in updates.mixtures
        )

    def best_corners(self) -> Floats:
        count, size = self._gaps.shape[1:]
        walkers, is_idle = np.arange(count), (self._moves[:, :, None] & ~self._can_move).any(axis=1)
        best = self._heights(
            self._log_weight[..., None], self._mean[..., None], self._variance[..., None]
        )[:, 0]
        flipped, best_flipped = np.zeros((2, 2, count, size), dtype=bool)
        free_from = np.zeros((count, size), dtype=int)
        movable = np.count_nonzero(self._can_move.any(axis=0))
        for step in range(math.ceil(_STEPS_A_COEFFICIENT * movable)):
            old = self._gaps[0], self._precisions[0]
            new = (
                self._gaps[self._moves[:, 0] * 1, None],
                self._precisions[self._moves[:, 1] * 1, None],
            )
            changes = replacement(self._means, self._variances, old, new)
            heights = self._heights(
                self._log_weight[..., None] + changes.log_weight,
                self._mean[..., None] + self._shared * changes.shift,
                self._variance[..., None] - self._shared**2 * changes.shrinkage,
            )
            is_record = heights > best[:, None] + 1e-9 * np.abs(best[:, None])
            is_allowed = (
                ((free_from <= step) | is_record) & ~is_idle[:, None] & np.isfinite(heights)
            )
            ranked = np.where(is_allowed, heights, -np.inf).swapaxes(0, 1).reshape(count, -1)
            move, site = np.divmod(ranked.argmax(axis=1), size)
            self._apply(site, *(each[move, :, walkers, site].T for each in changes))
            for part, priors in enumerate((self._gaps, self._precisions)):
                moved = walkers[self._moves[move, part]]
                priors[:, moved, site[moved]] = priors[::-1, moved, site[moved]]
                flipped[part, moved, site[moved]] ^= True
            # A rest of varying length keeps a walk from going round in circles.
            free_from[walkers, site] = step + 2 + movable // 3 + step % 3
            winners = np.flatnonzero(is_record[move, walkers, site])
            best[winners] = heights[move, walkers, site][winners]
            best_flipped[:, winners] = flipped[:, winners]
        flips = np.hstack([best_flipped[0][:, self._can_move[0]], best_flipped[1]])
        return np.abs(self._corners - flips)

    def _apply(self, site: Integers, shift: Floats, shrinkage: Floats, log_weight: Floats) -> None:
        walkers = np.arange(len(site))
        column, shared = self._covariance[:, walkers, site], self._shared[:, walkers, site]
        shrunk = shrinkage[..., None] * column
        self._log_weight += log_weight
        self._mean += shift * shared
        self._variance -= shrinkage * shared**2
        self._means += shift[..., None] * column
        self._variances -= shrunk * column
        self._shared -= shrunk * shared[..., None]
        self._covariance -= np.einsum("kni,knj->knij", shrunk, column)

    def _heights(self, log_weights: Floats, means: Floats, variances: Floats) -> Floats:
        """Score mixtures whose last three axes are (nodes, walkers, coefficients)."""
        weights = np.exp(self._tempering * (log_weights - log_weights.max(axis=-3, keepdims=True)))
        weights /= weights.sum(axis=-3, keepdims=True)
        mean = (weights * means).sum(axis=-3, keepdims=True)
        variance = (weights * (variances + self._tempering * (means - mean) ** 2)).sum(axis=-3)
        return self._landscape.rough_heights(self._problems, mean[..., 0, :, :], np.sqrt(variance))
