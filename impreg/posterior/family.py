"""The posteriors of some quantities under every prior in the set.

Each posterior is `mean + scale·T`. Every bound comes from one question, which `support`
answers: how large can `sign·mean + t·scale` be?
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impreg.arrays import Floats, Integers
from impreg.posterior.model import Model, Noise, Quantities
from impreg.posterior.search import Axis, Grid, first_root, maximise, parabola_ceiling

BOTH_SIDES = np.array([[-1.0], [1.0]])
_OVERWHELMING = 1e14  # n0·λ at which the data no longer count


class Attained(NamedTuple):
    """The posterior at which a bound is reached, and its prior's strength."""

    mean: Floats
    scale: Floats
    n0: Floats


class Goals(NamedTuple):
    """Problems of the form: maximise `sign·mean + t·scale` for the quantity `row`."""

    row: Integers
    sign: Floats
    t: Floats

    def select(self, problems: Integers) -> "Goals":
        return Goals(self.row[problems], self.sign[problems], self.t[problems])


def over_modes(per_quantity: Floats, rows: Integers, per_point: Floats) -> Floats:
    """Sum over the modes, (q, s) with (cells or 1, points, s), giving (cells, points)."""
    if len(per_point) == 1:
        return (per_quantity @ per_point[0].T).take(rows, axis=0)
    return np.einsum("cs,cps->cp", per_quantity.take(rows, axis=0), per_point)


class Family:
    """Any prior precision, with a scale that does not depend on the prior mean."""

    def __init__(self, model: Model, quantities: Quantities, noise: Noise) -> None:
        self.model, self.quantities = model, quantities
        self.sigma, self.df = noise

    def support(self, sign: ArrayLike, t: ArrayLike) -> Attained:
        """`sign` and `t` broadcast against the quantities, which run along the last axis."""
        goals, shape = self._goals(sign, t)
        low, high = self.model.priors.n0
        if low == high:
            return self.at_strength(sign, t, low)
        # Most bounds are at an end of the range, where all the goals can share the work.
        ends = np.array([[low, high]])
        means, scales = self.best_posterior(goals, ends)

        def survey(grid: Grid) -> tuple[Floats, Floats]:
            is_ends = grid.n0.shape == ends.shape and len(grid.problems) == len(means)
            return self._survey(goals, grid, (means, scales) if is_ends else None)

        n0 = maximise(survey, self.axis(low, high), 1e-12 * scales[:, 1])
        mean, scale = (np.where(n0 == low, each[:, 0], each[:, 1]) for each in (means, scales))
        if (inside := np.flatnonzero((low < n0) & (n0 < high))).size:
            found = self.best_posterior(goals.select(inside), n0[inside, None])
            mean[inside], scale[inside] = (each[:, 0] for each in found)
        return Attained(mean.reshape(shape), scale.reshape(shape), n0.reshape(shape))

    def at_strength(self, sign: ArrayLike, t: ArrayLike, n0: ArrayLike) -> Attained:
        """The same question, with only the prior mean free to vary."""
        goals, shape = self._goals(sign, t, n0)
        strengths = np.broadcast_to(np.asarray(n0, dtype=float), shape)
        points = strengths.reshape(-1, 1)[: 1 if np.ndim(n0) == 0 else None]
        mean, scale = self.best_posterior(goals, points)
        return Attained(mean.reshape(shape), scale.reshape(shape), strengths)

    def extreme_scores(self, threshold: Floats | float) -> Floats:
        """The greatest `∓(mean − threshold)/scale`, on the second-last axis.

        By Dinkelbach's method: each round is a global maximum, and raises the score faster than
        linearly until it is the best.
        """
        found = self.at_strength(BOTH_SIDES, 0.0, self.model.priors.n0[1])
        score = BOTH_SIDES * (found.mean - threshold) / found.scale
        for _ in range(500):
            found = self.support(BOTH_SIDES, -score)
            previous, score = score, BOTH_SIDES * (found.mean - threshold) / found.scale
            if not np.any(score - previous > 1e-12 * (1 + np.abs(score))):
                break
        return score

    def first_touch(self, sign: Floats, t: float, target: Floats) -> Floats:
        """The least n0 ≥ 0 at which `sign·(mean − target) + t·scale` can reach zero."""
        goals, _ = self._goals(sign, t)
        start = -sign * target

        def survey(grid: Grid) -> tuple[Floats, Floats]:
            values, ceilings = self._survey(goals, grid)
            return values + start[grid.problems, None], ceilings + start[grid.problems, None]

        limit = _OVERWHELMING / self.model.spectrum.eigenvalues.min()
        return first_root(survey, self.axis(0.0, limit), len(start))

    def best_prior_mean(self, sign: float, t: float, n0: float) -> Floats:
        """The point of the box that answers `at_strength` for the first quantity."""
        gradient = self.gradient(np.zeros(1, dtype=int), np.full((1, 1), n0))[0, 0]
        return np.where(sign * gradient > 0, self.model.priors.upper, self.model.priors.lower)

    def axis(self, low: float, high: float) -> Axis:
        return Axis(low, high, float(self.model.spectrum.eigenvalues.max()))

    def best_posterior(self, goals: Goals, n0: Floats) -> tuple[Floats, Floats]:
        """At each of (cells or 1, points) strengths: the best posterior's mean and scale."""
        centre, variance = self.central_mean(goals.row, n0)
        if len(n0) == 1:  # several goals share each quantity
            modes, to_modes = self.quantities.modes, self.model.spectrum.to_modes
            gradients = (modes @ (w[:, None] * to_modes) for w in self.model.prior_share(n0[0]))
            spreads = [np.abs(gradient) @ self.model.radius for gradient in gradients]
            spread = np.column_stack(spreads).take(goals.row, axis=0)
        else:
            spread = np.abs(self.gradient(goals.row, n0)) @ self.model.radius
        return centre + goals.sign[:, None] * spread, self.sigma * np.sqrt(variance)

    def central_mean(self, rows: Integers, n0: Floats) -> tuple[Floats, Floats]:
        """The posterior mean for the centre of the box, and the variance over σ²."""
        pull = over_modes(self._pulls, rows, self.model.prior_share(n0))
        mean, variance = (
            self.quantities.estimate.take(rows)[:, None] + pull,
            self.variance(rows, n0),
        )
        # Where the prior all but replaces the estimate, starting from the estimate would cancel.
        replaced = variance < 1e-6 * self._first_variance.take(rows)[:, None]
        if replaced.any():
            back = over_modes(self._pulls, rows, self.model.data_share(n0))
            mean = np.where(replaced, self.limit.take(rows)[:, None] - back, mean)
        return mean, variance

    def gradient(self, rows: Integers, n0: Floats) -> Floats:
        """Of the posterior mean in the prior mean, shaped (cells, points, s)."""
        weighted = self.quantities.modes[rows, None] * self.model.prior_share(n0)
        flat = weighted.reshape(-1, weighted.shape[-1]) @ self.model.spectrum.to_modes
        return flat.reshape(weighted.shape)

    def variance(self, rows: Integers, n0: Floats) -> Floats:
        shared = over_modes(self.squares, rows, self.model.data_share(n0))
        return self.quantities.flat_variance.take(rows)[:, None] + shared

    def mode_bends(self, n0: Floats) -> Floats:
        """Bounds on the first and second derivative of each mode's weight, between the points."""
        share, eigenvalues = self.model.data_share(n0), self.model.spectrum.eigenvalues
        growth = eigenvalues * (n0[:, 1:, None] + 1 / eigenvalues.max()) * share[:, 1:]
        return share[:, :-1] * growth

    def mean_bend(self, rows: Integers, bends: Floats) -> Floats:
        return over_modes(self._reaches, rows, bends)

    def scale_bend(self, rows: Integers, n0: Floats, bends: Floats) -> Floats:
        least = np.maximum(self.variance(rows, n0[:, 1:]), np.finfo(float).tiny)
        return 0.75 * self.sigma * over_modes(self.squares, rows, bends) / np.sqrt(least)

    def _survey(
        self, all_goals: Goals, grid: Grid, known: tuple[Floats, Floats] | None = None
    ) -> tuple[Floats, Floats]:
        goals = all_goals.select(grid.problems)
        sign, t = goals.sign[:, None], goals.t[:, None]
        mean, scale = known or self.best_posterior(goals, grid.n0)
        bends = self.mode_bends(grid.n0)
        bend = np.abs(sign) * self.mean_bend(goals.row, bends)
        bend += np.abs(t) * self.scale_bend(goals.row, grid.n0, bends)
        values = sign * mean + t * scale
        return values, parabola_ceiling(values, bend, grid.step)

    def _goals(
        self, sign: ArrayLike, t: ArrayLike, n0: ArrayLike = 0
    ) -> tuple[Goals, tuple[int, ...]]:
        rows = np.arange(len(self.quantities.estimate))
        row, signs, ts, _ = np.broadcast_arrays(rows, sign, t, n0)
        return Goals(row.ravel(), signs.ravel(), ts.ravel()), row.shape

    @cached_property
    def farthest(self) -> Floats:
        """How far each mode's prior mean can be from its estimate."""
        to_modes = self.model.spectrum.to_modes
        return np.abs(to_modes @ self.model.disagreement) + np.abs(to_modes) @ self.model.radius

    @cached_property
    def limit(self) -> Floats:
        """The posterior mean under an overwhelming prior at the centre of the box."""
        model, loading = self.model, self.quantities.loading
        flat_part = self.quantities.estimate - loading @ model.bounded_estimates
        return flat_part + loading @ (model.priors.lower + model.radius)

    @cached_property
    def _first_variance(self) -> Floats:
        return self.quantities.unit_errors() ** 2

    @cached_property
    def _pulls(self) -> Floats:
        return self.quantities.modes * (self.model.spectrum.to_modes @ self.model.disagreement)

    @cached_property
    def _reaches(self) -> Floats:
        return np.abs(self.quantities.modes) * self.farthest

    @cached_property
    def squares(self) -> Floats:
        return self.quantities.modes**2
