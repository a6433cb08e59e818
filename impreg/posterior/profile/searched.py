"""Bounds over a range of prior means and a range of sds, by a grid that closes in on its best."""

import itertools
import math

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.location_scale import BOTH_SIDES
from impreg.posterior.measures import Between, Interval, Mean, Measure, Quantile, Sd, Tail
from impreg.posterior.profile.curve import Profile
from impreg.posterior.profile.marginals import Marginal, Marginals, Question
from impreg.posterior.sets import OnePrior

_LONGEST_SD_STEP = 0.4  # in the log of the sd
_MOST_MEANS, _MOST_SDS = 17, 33
_ZOOMS = 8
_NUDGE = 1e-3  # of a grid's step


class ProfileSet:
    """A `PosteriorSet`. Each quantity of the `marginals` has its own column of (2, q) `sds`.

    A prior is a point in the unit square: its place in the range of means, and in that of sds.
    A prior with an sd of 1 is worth `unit_worth` observations.
    """

    def __init__(
        self, profile: Profile, marginals: Marginals, means: Floats, sds: Floats, unit_worth: float
    ) -> None:
        self._marginals, self._unit_worth = marginals, unit_worth
        self._means, self._sds = means, sds
        # Past this sd a prior hardly counts, so the grid need not follow it far.
        self._reach = 4 * (profile.width + np.abs(means - profile.peak).max())
        if profile.is_separated:
            self._reach *= 1e3
        self._logs = -np.log(sds**-2.0 + self._reach**-2) / 2
        counts = (
            min(2 + np.ptp(means) / min(profile.width, sds.min()), _MOST_MEANS),
            min(2 + np.max(self._logs[1] - self._logs[0]) / _LONGEST_SD_STEP, _MOST_SDS),
        )
        varies = means[0] < means[1], (sds[0] < sds[1]).any()
        self._counts = [
            math.ceil(count) if is_ranged else 1
            for count, is_ranged in zip(counts, varies, strict=True)
        ]

    def bounds(self, *measures: Measure) -> Floats:
        return np.array([self._extremes(measure)[0] for measure in measures])

    def attaining_prior(self, measure: Measure, side: int) -> OnePrior:
        means, sds = self._priors_at(np.zeros(1, dtype=int), self._extremes(measure)[1][side, :1])
        return OnePrior(means, float(self._unit_worth / sds[0] ** 2), sds)

    def _extremes(self, measure: Measure) -> tuple[Floats, Floats]:
        """Return the (2, q) bounds, and the (2, q, 2) points that attain them."""
        count = self._sds.shape[1]
        rows = np.arange(count)
        grid = np.array(list(itertools.product(*(np.linspace(0, 1, n) for n in self._counts))))
        bounds, points = np.empty((2, count)), np.empty((2, count, 2))
        for side, sign in enumerate(BOTH_SIDES[:, 0]):
            question = _question(measure, side, count)
            if not side or isinstance(measure, Interval):
                values = self._values(question, rows, np.tile(grid, (count, 1, 1)))
            best = (sign * values).argmax(axis=1)
            bounds[side], points[side] = values[rows, best], grid[best]
            if len(grid) > 1:
                self._close_in(question, sign, bounds[side], points[side])
        return bounds, points

    def _close_in(self, question: Question, sign: float, bounds: Floats, points: Floats) -> None:
        """Improve the bounds and their points in place."""
        steps = [(-1 / (n - 1), 1 / (n - 1)) if n > 1 else () for n in self._counts]
        moves = np.array([(step, 0) for step in steps[0]] + [(0, step) for step in steps[1]])

        def moved(rows: Integers, share: float) -> Integers:
            around = np.clip(points[rows, None] + share * moves, 0, 1)
            is_new = (around != points[rows, None]).any(axis=2)
            values = np.full(is_new.shape, -np.inf)
            asked = rows[is_new.nonzero()[0]], around[is_new][:, None]
            values[is_new] = sign * self._values(question, *asked)[:, 0]
            best = values.argmax(axis=1)
            gained = np.flatnonzero(values.max(axis=1) > sign * bounds[rows])
            bounds[rows[gained]] = sign * values[gained, best[gained]]
            points[rows[gained]] = around[gained, best[gained]]
            return rows[gained]

        # Most bounds are at a corner, from which no nudge gains anything.
        live = moved(np.arange(len(bounds)), _NUDGE)
        for zoom in range(1, _ZOOMS + 1):
            rows = live
            while rows.size:
                rows = moved(rows, 0.5**zoom)

    def _values(self, question: Question, rows: Integers, points: Floats) -> Floats:
        """Ask about each of `n` quantities at its own (n, k, 2) points."""
        repeated = rows.repeat(points.shape[1])
        priors = self._priors_at(repeated, points.reshape(-1, 2))
        return self._marginals.answers(question, repeated, *priors).reshape(points.shape[:2])

    def _priors_at(self, rows: Integers, points: Floats) -> tuple[Floats, Floats]:
        along_means, along_sds = points.T
        means = (1 - along_means) * self._means[0] + along_means * self._means[1]
        logs = (1 - along_sds) * self._logs[0, rows] + along_sds * self._logs[1, rows]
        inside = np.maximum(np.exp(-2 * logs) - self._reach**-2, 1e-300) ** -0.5
        narrowest, widest = self._sds[:, rows]
        sds = np.select([along_sds == 0, along_sds == 1], [narrowest, widest], inside)
        return means, np.clip(sds, narrowest, widest)


def _question(measure: Measure, side: int, count: int) -> Question:
    def answer(marginal: Marginal, rows: Integers) -> Floats:
        ones = np.ones(len(rows))
        match measure:
            case Mean():
                return marginal.moments()[0]
            case Sd():
                return marginal.moments()[1]
            case Quantile(probability):
                return marginal.quantile(probability * ones)
            case Interval(level):
                return marginal.quantile((1 + BOTH_SIDES[side, 0] * level) / 2 * ones)
            case Tail(threshold, direction):
                below = marginal.cdf(np.broadcast_to(threshold, count)[rows])
                return 1 - below if direction > 0 else below
            case Between():
                return marginal.cdf(measure.below * ones) - marginal.cdf(measure.above * ones)

    return answer
