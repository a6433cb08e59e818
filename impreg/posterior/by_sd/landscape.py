"""What climbers see in a space of priors: scores, slopes, and the worth of a leap."""

import copy
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.parallel import split
from impreg.posterior.by_sd.leaps import best_leaps
from impreg.posterior.by_sd.mixtures import Mixtures, Slopes
from impreg.posterior.by_sd.scoring import Scorer, SdScorer
from impreg.posterior.by_sd.space import PriorSpace, SeparateSpace, Updates
from impreg.posterior.by_sd.starts import best_apart
from impreg.posterior.location_scale import BOTH_SIDES
from impreg.posterior.search.climbing import Climbers, climb

_PIECE_CELLS = 200_000


class Landscape:
    """The heights that a search climbs, over a space of priors.

    A *problem* is one bound: a measure, a side and a quantity in `rows`, numbered in that order.
    Its *height* at a prior is the measure's score there, negated for a lower bound, so that every
    problem seeks its highest point.
    """

    def __init__(self, space: PriorSpace, scorers: Sequence[Scorer], rows: Integers) -> None:
        self.space, self.scorers, self._quantities = space, scorers, rows
        self.shape = len(scorers), 2, len(rows)
        self._kinds, sides, positions = np.indices(self.shape).reshape(3, -1)
        self.signs, self.rows = BOTH_SIDES[sides, 0], rows[positions]
        is_sd = np.array([isinstance(scorer, SdScorer) for scorer in scorers])
        self.seeks_greatest_sd = is_sd[self._kinds] & (self.signs > 0)
        self._size, self._means = len(space.box.bounded), len(space.radius)

    def heights(self, points: Floats, is_rough: bool) -> Floats:
        """Score every problem at the same points, with shape (problems, points).

        A rough score treats each posterior as normal, and costs far less.
        """
        space, count, signs = self.space, self.shape[2], BOTH_SIDES[:, None]
        heights = np.empty((*self.shape, len(points)))
        cells = count * max(len(space.grid.variances), self._size)
        has_own_strengths = np.ptp(space.factors[self._quantities]) > 0
        if has_own_strengths:
            cells = count * self._cells()
        for piece in split(len(points), max(1, _PIECE_CELLS // max(cells, self._cells()))):
            rows, some = self._quantities[None], points[piece]
            if has_own_strengths:
                rows, some = np.tile(rows.T, (len(some), 1)), some.repeat(count, axis=0)
            updates = space.updates(rows, some[:, None, : self._means], some[:, self._means :])
            mixtures = updates.mixtures
            means, sds = mixtures.moments()
            for kind, scorer in enumerate(self.scorers):
                if is_rough:
                    found = signs * scorer.rough(means, sds, rows, signs)
                else:
                    found = signs * scorer.score(mixtures, rows, signs)
                heights[kind, :, :, piece] = found.reshape(2, -1, count).swapaxes(1, 2)
        return heights.reshape(-1, len(points))

    def rough_heights(self, problems: Integers, means: Floats, sds: Floats) -> Floats:
        """Score posteriors as if they were normal. The problems run along the last axis."""
        heights = np.empty_like(means)
        for scorer, which in self._by_scorer(problems):
            rows, signs = self.rows[problems[which]], self.signs[problems[which]]
            found = scorer.rough(means[..., which], sds[..., which], rows, signs)
            heights[..., which] = signs * found
        return heights

    def tempered(self, power: float) -> "Landscape":
        """Return the same problems, with each posterior of σ raised to a power."""
        space = copy.copy(self.space)
        space.grid = space.grid.tempered(power)
        return Landscape(space, self.scorers, self._quantities)

    def log_sigmas(self, points: Floats) -> Floats:
        """Return the posterior mean of log σ at each point, less that of log σ̂."""
        found = np.empty(len(points))
        for piece, updates in self._pieces(np.zeros(len(points), dtype=int), points):
            found[piece] = updates.mixtures.average(np.log(self.space.grid.variances) / 2).ravel()
        return found

    def climb(self, climbers: Climbers) -> None:
        """The way up to a greatest sd may lead along a narrow ridge, where progress is slow."""
        climb(self.look, climbers, is_slow=self.seeks_greatest_sd)

    def look(self, problems: Integers, points: Floats) -> Climbers:
        """Judge each leap by the slope alone."""
        return self._look(problems, points, is_thorough=False)

    def look_at_best(
        self, points: Floats, count: int, is_rough: bool, among: Integers | None = None
    ) -> Climbers:
        """Look from the best few of the points, for the problems in `among`, or else for all."""
        problems = np.arange(len(self.signs)) if among is None else among
        best = best_apart(self.heights(points, is_rough)[problems], points, count)
        places, choices = np.nonzero(best >= 0)
        return self.look(problems[places], points[best[places, choices]])

    def look_closely(self, problems: Integers, points: Floats) -> Climbers:
        """Judge each leap by the mixture to which it leads."""
        return self._look(problems, points, is_thorough=True)

    def _look(self, problems: Integers, points: Floats, is_thorough: bool) -> Climbers:
        heights, units = np.empty((2, len(problems)))
        slopes, targets, gains = np.empty((3, *points.shape))
        points = points.copy()
        for piece, updates in self._pieces(problems, points):
            some = problems[piece]
            scores, units[piece], in_mixtures = self._score(some, updates)
            in_means, in_strengths = self.space.slopes(updates, in_mixtures)
            in_coordinates = 2 * self.space.radius * in_means, updates.rates[:, None] * in_strengths
            heights[piece] = self.signs[some] * scores
            slopes[piece] = np.concatenate(in_coordinates, axis=2).reshape(len(some), -1)
            offsets = updates.offsets.reshape(len(some), -1)
            points[piece, : self._means] = (1 + offsets / self.space.radius) / 2
            if is_thorough:
                asked = self.rows[some], points[piece], updates, partial(self._gains, some, scores)
                targets[piece], gains[piece] = best_leaps(self.space, *asked)
        if not is_thorough:
            targets = np.heaviside(slopes, 0)
            gains = slopes * (targets - points)
        return Climbers(problems, points, heights, units, slopes, targets, gains)

    def _cells(self) -> int:
        """Count the cells of the largest array that one prior needs."""
        matrix = self._size if isinstance(self.space, SeparateSpace) else 0
        return self._size * max(len(self.space.grid.variances), matrix)

    def _pieces(
        self, problems: Integers, points: Floats
    ) -> Iterator[tuple[Integers | slice, Updates]]:
        """Update the priors a piece at a time. Those with the same strengths share work."""
        rows, size = self.rows[problems], max(32, _PIECE_CELLS // self._cells())
        means, strengths = points[:, : self._means], points[:, self._means :]
        if len(problems) <= size:
            yield slice(None), self.space.updates(rows[:, None], means[:, None], strengths)
            return
        keys = np.column_stack([strengths, self.space.factors[rows]])
        order = np.lexsort(keys.T)
        for part in split(len(order), size):
            piece = order[part]
            if np.array_equal(keys[piece[0]], keys[piece[-1]]):
                asked = rows[None, piece], means[None, piece], strengths[piece[:1]]
            else:
                asked = rows[piece, None], means[piece, None], strengths[piece]
            yield piece, self.space.updates(*asked)

    def _by_scorer(self, problems: Integers) -> Iterator[tuple[Scorer, Integers]]:
        kinds = self._kinds[problems]
        for kind, scorer in enumerate(self.scorers):
            which = np.flatnonzero(kinds == kind)
            if which.size:
                yield scorer, which

    def _score(self, problems: Integers, updates: Updates) -> tuple[Floats, Floats, Slopes]:
        """Return the scores, their units, and the slopes of the heights."""
        shape = updates.mixtures.means.shape
        mixtures = Mixtures(*(field.reshape(-1, shape[2]) for field in updates.mixtures))
        rows, signs = self.rows[problems], self.signs[problems]
        scores, units = np.empty((2, len(problems)))
        slopes = np.empty((3, len(problems), shape[2]))
        for scorer, which in self._by_scorer(problems):
            found = scorer.slopes(mixtures.take(which), rows[which], signs[which])
            scores[which], units[which], slopes[:, which] = found
        slopes[0] *= self.space.grid.tempering
        return scores, units, Slopes(*(signs[:, None] * slopes).reshape(3, *shape))

    def _gains(self, problems: Integers, scores: Floats, others: Mixtures) -> Floats:
        """Return how much higher each problem's other mixtures are than its present `scores`."""
        gains = np.empty(others.means.shape[:2])
        for scorer, which in self._by_scorer(problems):
            rows, signs = self.rows[problems[which], None], self.signs[problems[which], None]
            now = scores[which, None]
            gains[which] = signs * (scorer.proxy(others.take(which), rows, signs, now) - now)
        return gains
