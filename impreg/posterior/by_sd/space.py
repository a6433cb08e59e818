"""A set of priors as a unit box, and the mixture that each of its points gives.

A point's coordinates place first each mean that has a range, and then each strength that has one.
Arrays run over (groups, members, …), where the members of a group share their strengths.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from impreg.arrays import Floats, Integers, Mask
from impreg.posterior.by_sd.mixtures import Mixtures, Slopes
from impreg.posterior.by_sd.ranges import SdRanges
from impreg.posterior.by_sd.sigma_grid import SigmaGrid
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import OnePrior
from impreg.posterior.spectrum import diagonalise_each

_TINY = 1e-300
# A strength whose log is this far above the least that matters all but fixes its coefficient.
# The rest of such a range is squeezed into the last tenth of its coordinate, by this power.
_PINNING, _SQUEEZE = 15.0, 40


@dataclass
class Updates:
    """Some priors in their modes, where each node of σ updates each mode separately."""

    grid: SigmaGrid
    strengths: Floats  # (groups, strengths)
    rates: Floats  # (groups, strengths) how fast they change with their coordinates
    offsets: Floats  # (groups, members, ranged means) from the centre of the box
    eigenvalues: Floats  # (groups, s)
    from_modes: Floats  # (groups or 1, s, s)
    loadings: Floats  # (groups or 1, members, s) of the quantities on the modes
    pulls: Floats  # (groups, members or 1, s) each mode's prior precision times its prior mean
    flat_variance: Floats  # (groups or 1, members)
    # Where means are measured from the box's centre: what the offsets add to each quantity, and
    # the way from the estimates to the prior means, in modes.
    from_centre: tuple[Floats, Floats] | None = None

    @cached_property
    def variances(self) -> Floats:
        """The posterior variance of each mode at each node, as (groups, s, nodes)."""
        return 1 / (1 / self.grid.variances + self.eigenvalues[:, :, None])

    @cached_property
    def mixtures(self) -> Mixtures:
        nodes = self.grid.variances
        data_shares = self.variances / nodes
        misfit = self.pulls**2 / (self.eigenvalues[:, None] + _TINY) @ data_shares
        volume = np.log(data_shares).sum(axis=1, keepdims=True)
        if self.from_centre is None:
            means = self.loadings * self.pulls @ self.variances
        else:
            added, gaps = self.from_centre
            means = added[:, :, None] - self.loadings * gaps @ data_shares
        return Mixtures.of(
            self.grid.tempering * (self.grid.log_weights + (volume - misfit) / 2),
            means,
            self.loadings**2 @ self.variances + self.flat_variance[:, :, None] * nodes,
        )

    def pull_slopes(self, slopes: Slopes) -> Floats:
        """Return a score's derivative in each mode's pull."""
        over_nodes = self.variances.swapaxes(1, 2)
        by_mean = self.loadings * (slopes.means @ over_nodes)
        by_weight = slopes.log_weights * (1 - 1 / self.grid.variances) @ over_nodes
        return by_mean + self.pulls / (1 + self.eigenvalues[:, None]) * by_weight

    @cached_property
    def by_coefficient(self) -> tuple[Floats, Floats, Floats]:
        """Each bounded coefficient's posterior mean, variance, and covariance with the quantity.

        They have shape (groups, members or 1, s, nodes), and the mean is less the estimate.
        """
        from_modes, variances = self.from_modes[:, None], self.variances[:, None]
        return (
            from_modes @ (self.pulls[..., None] * variances),
            from_modes**2 @ variances,
            from_modes @ (self.loadings[..., None] * variances),
        )


class PriorSpace(ABC):
    """The priors of `ranges`, with the precisions for each quantity multiplied by its factor.

    Subclasses say what a strength is. It runs from `weakest` to `strongest`, on a scale that
    is linear where the prior hardly counts and logarithmic where `sensitivity` times it is large.
    """

    weakest: Floats
    strongest: Floats
    sensitivity: Floats

    def __init__(
        self, ranges: SdRanges, grid: SigmaGrid, quantities: Quantities, factors: Floats
    ) -> None:
        self.ranges, self.box, self.grid = ranges, ranges.box, grid
        self.quantities, self.factors = quantities, factors
        self.ranged_means = np.flatnonzero(self.box.radius > 0)
        self.radius = self.box.radius[self.ranged_means]

    def updates(self, rows: Integers, mean_points: Floats, strength_points: Floats) -> Updates:
        """Update the priors at some points. `rows` is (groups or 1, members)."""
        updates = self._in_modes(rows, mean_points, strength_points)
        if self.ranges.pins_a_coefficient:
            factor = self.box.factor / self.ranges.sigma
            gaps = self.gaps(updates.offsets) @ factor.T @ factor @ updates.from_modes
            loading = self.quantities.loading[:, self.ranged_means][rows]
            updates.from_centre = np.vecdot(loading, updates.offsets), gaps
        return updates

    @abstractmethod
    def _in_modes(self, rows: Integers, mean_points: Floats, strength_points: Floats) -> Updates:
        """Diagonalise the priors at some points against the data."""

    @abstractmethod
    def precisions(self, strengths: Floats) -> Floats:
        """Return the (groups, s) prior precisions that some strengths give."""

    @abstractmethod
    def slopes(self, updates: Updates, slopes: Slopes) -> tuple[Floats, Floats]:
        """Return a score's derivatives in the ranged means, and in the strengths.

        The mean of each flat prior in `updates` is moved, as `_turn_flat_means` explains.
        """

    @property
    def varies(self) -> Mask:
        """Which coordinates make a difference. That of an sd without a range makes none."""
        return np.append(np.ones(len(self.radius), dtype=bool), self.weakest < self.strongest)

    def strengths(self, rows: Integers, points: Floats) -> tuple[Floats, Floats]:
        """Return the strengths at some coordinates, and their derivatives in them."""
        weakest, length = self.factors[rows[:, :1]] * self.weakest, self.log_lengths(rows)
        logs, rates = points * length, length
        if length.max() > _PINNING:
            excess = np.maximum(length - _PINNING, 0)
            logs = logs - excess * (points - points**_SQUEEZE)
            rates = rates - excess * (1 - _SQUEEZE * points ** (_SQUEEZE - 1))
        strengths = weakest + (weakest + 1 / self.sensitivity) * np.expm1(logs)
        return strengths, (strengths + 1 / self.sensitivity) * rates

    def short_of_pinning(self, rows: Integers, points: Floats) -> Floats:
        """Draw back each strength's coordinate to where more strength would still be felt."""
        return np.where(self.log_lengths(rows) > _PINNING, np.minimum(points, 0.85), points)

    def log_lengths(self, rows: Integers) -> Floats:
        """Return the length of each range of strengths, on the scale of its coordinate."""
        factors = self.factors[rows[:, :1]]
        start = factors * self.weakest + 1 / self.sensitivity
        return np.log1p(factors * (self.strongest - self.weakest) / start)

    def row_with(self, factor: float) -> Integers:
        """Return the row of a quantity whose precisions have this factor, with shape (1, 1)."""
        return np.argmax(self.factors == factor, keepdims=True)[None]

    def offsets(self, mean_points: Floats) -> Floats:
        return self.radius * (2 * mean_points - 1)

    def gaps(self, offsets: Floats) -> Floats:
        """Return every prior mean less its estimate."""
        gaps = np.tile(self.box.disagreement, (*offsets.shape[:-1], 1))
        gaps[..., self.ranged_means] += offsets
        return gaps

    def prior_at(self, point: Floats) -> OnePrior:
        mean_point, strength_point = np.split(point, [len(self.radius)])
        offsets = np.zeros(len(self.box.radius))
        offsets[self.ranged_means] = self.offsets(mean_point)
        strengths, _ = self.strengths(np.zeros((1, 1), dtype=int), strength_point[None])
        sds = self.ranges.sds_at(self.precisions(strengths)[0])
        return OnePrior(self.box.means_at(offsets), sds=sds)

    def _turn_flat_means(self, updates: Updates, leverage: Floats, is_flat: Mask) -> Floats:
        """A flat prior's mean has no effect, but it decides whether a little precision would help.

        So move it to the side where that would help most, and return what the slope then gains.
        """
        if not is_flat.any():
            return np.zeros_like(leverage)
        before = updates.offsets
        updates.offsets = np.where(is_flat, np.copysign(self.radius, leverage), before)
        return leverage * (updates.offsets - before)

    def _flat_variance(self, rows: Integers) -> Floats:
        return self.ranges.sigma**2 * self.quantities.flat_variance[rows]


class TogetherSpace(PriorSpace):
    """One strength multiplies all the precisions, so one diagonalisation serves every prior."""

    def __init__(
        self, ranges: SdRanges, grid: SigmaGrid, quantities: Quantities, factors: Floats
    ) -> None:
        super().__init__(ranges, grid, quantities, factors)
        spectrum = ranges.strongest_spectrum
        self._eigenvalues = spectrum.eigenvalues
        self._from_modes = ranges.sigma * spectrum.from_modes[None]
        self._loadings = quantities.loading @ self._from_modes[0]
        to_pulls = spectrum.to_modes.T * (spectrum.eigenvalues / ranges.sigma)
        self._central_pulls = self.box.disagreement @ to_pulls
        self._to_pulls = to_pulls[self.ranged_means]
        self.weakest, self.strongest = ranges.weakest[:1] / ranges.strongest[:1], np.ones(1)
        self.sensitivity = np.array([ranges.strongest @ ranges.reach])

    def _in_modes(self, rows: Integers, mean_points: Floats, strength_points: Floats) -> Updates:
        strengths, rates = self.strengths(rows, strength_points)
        offsets = self.offsets(mean_points)
        return Updates(
            self.grid,
            strengths,
            rates,
            offsets,
            strengths * self._eigenvalues,
            self._from_modes,
            self._loadings[rows],
            strengths[:, None] * (self._central_pulls + _times(offsets, self._to_pulls)),
            self._flat_variance(rows),
        )

    def precisions(self, strengths: Floats) -> Floats:
        return strengths * self.ranges.strongest

    def slopes(self, updates: Updates, slopes: Slopes) -> tuple[Floats, Floats]:
        in_pulls, variances = updates.pull_slopes(slopes), updates.variances.swapaxes(1, 2)
        leverage = _times(in_pulls, self._to_pulls.T)
        loadings, pulls, squares = updates.loadings, updates.pulls, variances**2
        at_estimate = 1 / (1 + updates.eigenvalues[:, None])
        by_fit = slopes.log_weights * (1 - 1 / self.grid.variances)
        in_eigenvalues = (
            loadings * (pulls * (slopes.means @ squares) + loadings * (slopes.variances @ squares))
            + pulls**2 * at_estimate * (by_fit @ squares + at_estimate * (by_fit @ variances)) / 2
            + slopes.log_weights @ variances / 2
        )
        in_strength = in_pulls @ self._central_pulls + np.vecdot(leverage, updates.offsets)
        strengths = updates.strengths[:, None]
        in_strength += self._turn_flat_means(updates, leverage, strengths == 0).sum(axis=2)
        return strengths * leverage, (in_strength - in_eigenvalues @ self._eigenvalues)[..., None]


class SeparateSpace(PriorSpace):
    """Each sd that has a range has a strength of its own: its precision."""

    def __init__(
        self, ranges: SdRanges, grid: SigmaGrid, quantities: Quantities, factors: Floats
    ) -> None:
        super().__init__(ranges, grid, quantities, factors)
        self.weakest, self.strongest = ranges.weakest, ranges.strongest
        self.sensitivity = ranges.reach

    def _in_modes(self, rows: Integers, mean_points: Floats, strength_points: Floats) -> Updates:
        precisions, rates = self.strengths(rows, strength_points)
        offsets, sigma = self.offsets(mean_points), self.ranges.sigma
        eigenvalues, from_modes, to_pulls = diagonalise_each(
            sigma * self.box.root, self.box.factor / sigma, precisions
        )
        return Updates(
            self.grid,
            precisions,
            rates,
            offsets,
            eigenvalues,
            from_modes,
            self.quantities.loading[rows] @ from_modes,
            self.gaps(offsets) @ to_pulls,
            self._flat_variance(rows),
        )

    def precisions(self, strengths: Floats) -> Floats:
        return strengths

    def slopes(self, updates: Updates, slopes: Slopes) -> tuple[Floats, Floats]:
        means, variances, covariances = updates.by_coefficient
        in_weights, in_means, in_variances = (each[:, :, None] for each in slopes)
        away = means - self.gaps(updates.offsets)[..., None]
        per_precision = np.vecdot(in_means, covariances) + np.vecdot(in_weights, away)
        in_precisions = -(
            np.vecdot(in_means * away + in_variances * covariances, covariances)
            + np.vecdot(in_weights, away**2 + variances) / 2
        )
        ranged = self.ranged_means
        leverage, precisions = per_precision[..., ranged], updates.strengths[:, None, ranged]
        in_precisions[..., ranged] += self._turn_flat_means(updates, leverage, precisions == 0)
        return precisions * leverage, in_precisions


def _times(vectors: Floats, matrix: Floats) -> Floats:
    """Multiply (groups, members, a) by one (a, b) matrix, in a single call of BLAS."""
    groups, members, size = vectors.shape
    return (vectors.reshape(groups * members, size) @ matrix).reshape(groups, members, -1)
