"""Conjugate posteriors for any prior precision, by a global search over the strength."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impreg.arrays import Floats, Integers
from impreg.parallel import split
from impreg.posterior.conjugate.model import ConjugateModel
from impreg.posterior.conjugate.strength_search import (
    Grid,
    StrengthAxis,
    first_root,
    maximise,
    parabola_ceiling,
)
from impreg.posterior.location_scale import BOTH_SIDES, LocationScaleSet
from impreg.posterior.measures import Between
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import Noise, OnePrior
from impreg.posterior.window import window_ceilings, window_values

_OVERWHELMING = 1e14  # n0·λ at which the data no longer count
_BATCH_CELLS = 500_000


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


class ConjugateSet(LocationScaleSet):
    """The posteriors whose scale does not depend on the prior mean."""

    def __init__(self, model: ConjugateModel, quantities: Quantities, noise: Noise) -> None:
        self.model, self.box, self.quantities = model, model.box, quantities
        self.count = len(quantities.estimate)
        self.sigma, self.df = noise
        self.modes = quantities.loading @ model.spectrum.from_modes
        self._batch_size = _BATCH_CELLS // len(self.box.bounded)

    def support(self, sign: ArrayLike, t: ArrayLike) -> tuple[Floats, Floats]:
        return self._search(sign, t)[:2]

    def best_strength(self, sign: ArrayLike, t: ArrayLike) -> Floats:
        """Return the n0 at which `support` is reached."""
        return self._search(sign, t)[2]

    def supporting_prior(self, sign: float, t: float) -> OnePrior:
        n0 = float(self.best_strength(sign, t)[0])
        return OnePrior(self.best_prior_mean(sign, t, n0), n0)

    def _search(self, sign: ArrayLike, t: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """Return the best mean and scale, and the strength that gives them."""
        goals, shape = self._broadcast(sign, t)
        low, high = self.model.n0
        if low == high:
            return *self.at_strength(sign, t, low), np.full(shape, low)
        # Most bounds are at an end of the range, where all the goals can share the work.
        ends = np.array([[low, high]])
        means, scales = self.best_posterior(goals, ends)

        def survey(grid: Grid) -> tuple[Floats, Floats]:
            is_ends = grid.n0.shape == ends.shape and len(grid.problems) == len(means)
            return self._survey(goals, grid, (means, scales) if is_ends else None)

        n0 = maximise(survey, self.axis(low, high), 1e-12 * scales[:, 1])
        mean, scale = (np.where(n0 == low, each[:, 0], each[:, 1]) for each in (means, scales))
        inside = np.flatnonzero((low < n0) & (n0 < high))
        for batch in split(len(inside), self._batch_size):
            some = inside[batch]
            found = self.best_posterior(goals.select(some), n0[some, None])
            mean[some], scale[some] = (each[:, 0] for each in found)
        return mean.reshape(shape), scale.reshape(shape), n0.reshape(shape)

    def at_strength(self, sign: ArrayLike, t: ArrayLike, n0: ArrayLike) -> tuple[Floats, Floats]:
        """Answer `support` with only the prior mean free to vary."""
        goals, shape = self._broadcast(sign, t, n0)
        strengths = np.asarray(n0, dtype=float)
        if strengths.ndim:
            strengths = np.broadcast_to(strengths, shape)
        mean, scale = self.best_posterior(goals, strengths.reshape(-1, 1))
        return mean.reshape(shape), scale.reshape(shape)

    def between(self, window: Between) -> Floats:
        def survey(grid: Grid) -> tuple[Floats, Floats]:
            side, rows = np.divmod(grid.problems, self.count)
            bend = self.mean_bend(rows, self.mode_bends(grid.n0))
            reaches = []
            for sign in (-1.0, 1.0):
                goals = Goals(rows, np.full(len(rows), sign), np.zeros(len(rows)))
                mean, scale = self.best_posterior(goals, grid.n0)
                reaches.append(sign * mean)
            ceilings = [parabola_ceiling(reach, bend, grid.step) for reach in reaches]
            scales = scale[:, 1:], scale[:, :-1]
            return (
                window_values(window, self.df, BOTH_SIDES[side], reaches, scale),
                window_ceilings(window, self.df, BOTH_SIDES[side], ceilings, scales),
            )

        problems = np.arange(2 * self.count)
        n0 = maximise(survey, self.axis(*self.model.n0), np.zeros(len(problems)), finest=1e-10)
        values, _ = survey(Grid(problems, np.column_stack([n0, n0]), 0.0))
        return np.abs(values[:, 0]).reshape(2, self.count)

    def first_touch(self, sign: Floats, t: float, target: Floats) -> Floats:
        """Find the least n0 ≥ 0 at which `sign·(mean − target) + t·scale` can reach zero."""
        goals, _ = self._broadcast(sign, t)
        start = -sign * target

        def survey(grid: Grid) -> tuple[Floats, Floats]:
            values, ceilings = self._survey(goals, grid)
            return values + start[grid.problems, None], ceilings + start[grid.problems, None]

        limit = _OVERWHELMING / self.model.spectrum.eigenvalues.min()
        return first_root(survey, self.axis(0.0, limit), len(start))

    def best_prior_mean(self, sign: float, t: float, n0: float) -> Floats:
        """Return the point of the box that answers `at_strength` for the first quantity."""
        gradient = self.gradient(np.zeros(1, dtype=int), np.full((1, 1), n0))[0, 0]
        return np.where(sign * gradient > 0, self.box.upper, self.box.lower)

    def axis(self, low: float, high: float) -> StrengthAxis:
        return StrengthAxis(low, high, float(self.model.spectrum.eigenvalues.max()))

    def best_posterior(self, goals: Goals, n0: Floats) -> tuple[Floats, Floats]:
        """Return the best mean and scale at each of some (cells or 1, points) strengths."""
        centre, variance = self.central_mean(goals.row, n0)
        to_modes, weights = self.model.modes_per_side, self.model.prior_share(n0)
        if len(n0) == 1:  # several goals share each quantity
            spreads = [np.abs(self.modes * w @ to_modes).sum(axis=1) for w in weights[0]]
            spread = np.column_stack(spreads).take(goals.row, axis=0)
        else:
            weighted = (self.modes[goals.row, None] * weights).reshape(-1, len(to_modes))
            spread = np.abs(weighted @ to_modes).sum(axis=1).reshape(n0.shape)
        return centre + goals.sign[:, None] * spread, self.sigma * np.sqrt(variance)

    def central_mean(self, rows: Integers, n0: Floats) -> tuple[Floats, Floats]:
        """Return the posterior mean for the centre of the box, and the variance over σ²."""
        pull = over_modes(self._pulls, rows, self.model.prior_share(n0))
        mean = self.quantities.estimate.take(rows)[:, None] + pull
        variance = self.variance(rows, n0)
        # Where the prior all but replaces the estimate, starting from the estimate would cancel.
        replaced = variance < 1e-6 * self._first_variance.take(rows)[:, None]
        if replaced.any():
            back = over_modes(self._pulls, rows, self.model.data_share(n0))
            mean = np.where(replaced, self.limit.take(rows)[:, None] - back, mean)
        return mean, variance

    def gradient(self, rows: Integers, n0: Floats) -> Floats:
        """Return how the posterior mean moves with each prior mean, as (cells, points, s)."""
        weighted = self.modes[rows, None] * self.model.prior_share(n0)
        flat = weighted.reshape(-1, weighted.shape[-1]) @ self.model.spectrum.to_modes
        return flat.reshape(weighted.shape)

    def variance(self, rows: Integers, n0: Floats) -> Floats:
        shared = over_modes(self.squares, rows, self.model.data_share(n0))
        return self.quantities.flat_variance.take(rows)[:, None] + shared

    def mode_bends(self, n0: Floats) -> Floats:
        """Bound the first and second derivative of each mode's weight, between the points."""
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
        if len(grid.n0) > self._batch_size:
            batches = split(len(grid.n0), self._batch_size)
            grids = (Grid(grid.problems[each], grid.n0[each], grid.step) for each in batches)
            parts = [self._survey(all_goals, each) for each in grids]
            return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])
        goals = all_goals.select(grid.problems)
        sign, t = goals.sign[:, None], goals.t[:, None]
        mean, scale = known or self.best_posterior(goals, grid.n0)
        bends = self.mode_bends(grid.n0)
        bend = np.abs(sign) * self.mean_bend(goals.row, bends)
        bend += np.abs(t) * self.scale_bend(goals.row, grid.n0, bends)
        values = sign * mean + t * scale
        return values, parabola_ceiling(values, bend, grid.step)

    def _broadcast(
        self, sign: ArrayLike, t: ArrayLike, n0: ArrayLike = 0
    ) -> tuple[Goals, tuple[int, ...]]:
        rows = np.arange(self.count)
        row, signs, ts, _ = np.broadcast_arrays(rows, sign, t, n0)
        return Goals(row.ravel(), signs.ravel(), ts.ravel()), row.shape

    @cached_property
    def farthest(self) -> Floats:
        """How far each mode's prior mean can be from its estimate."""
        to_modes = self.model.spectrum.to_modes
        return np.abs(to_modes @ self.box.disagreement) + np.abs(to_modes) @ self.box.radius

    @cached_property
    def limit(self) -> Floats:
        """The posterior mean under an overwhelming prior at the centre of the box."""
        return self.box.at_centre(self.quantities)

    @cached_property
    def _first_variance(self) -> Floats:
        return self.quantities.flat_variance + self.squares.sum(axis=1)

    @cached_property
    def _pulls(self) -> Floats:
        return self.modes * (self.model.spectrum.to_modes @ self.box.disagreement)

    @cached_property
    def _reaches(self) -> Floats:
        return np.abs(self.modes) * self.farthest

    @cached_property
    def squares(self) -> Floats:
        return self.modes**2
