"""Proven bounds for sds that vary separately, when σ does not depend on the prior.

The sds act only through the gain, which is how far a posterior mean moves with each prior mean.
Changing one sd moves the gain, and the variance, along a straight line. So every bound lies at a
corner of the box of sds, or on one of its edges.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impreg.arrays import Floats, Integers
from impreg.posterior.by_sd.ranges import SdRanges
from impreg.posterior.location_scale import BOTH_SIDES, LocationScaleSet
from impreg.posterior.measures import Between
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import OnePrior
from impreg.posterior.window import window_ceilings, window_values

_TOLERANCE = 1e-12
_MOST_CELLS = 1024  # more survive only where the probability is flat; the highest are followed


class Corners:
    """The posterior covariance at each corner. Bit j of a corner's number narrows ranged sd j."""

    def __init__(self, ranges: SdRanges, factor: float) -> None:
        self.ranges = ranges
        weakest, strongest = factor * ranges.weakest, factor * ranges.strongest
        roots, self.precisions = ranges.sigma * ranges.box.root[None], weakest[None]
        for place in np.flatnonzero(weakest).tolist():
            roots = _informed(roots, place, weakest[place])
        for place in ranges.ranged.tolist():
            narrowed = self.precisions.copy()
            narrowed[:, place] = strongest[place]
            self.precisions = np.concatenate([self.precisions, narrowed])
            added = strongest[place] - weakest[place]
            roots = np.concatenate([roots, _informed(roots, place, added)])
        self.roots = roots
        # Each edge joins a `wide` corner to the `narrow` one that differs from it in one bit.
        bits = 1 << np.arange(len(ranges.ranged))
        self.wide, bit = np.nonzero(np.arange(len(roots))[:, None] & bits == 0)
        self.narrow, self.places = self.wide + bits[bit], ranges.ranged[bit]

    def precisions_along(self, edge: int, share: float) -> Floats:
        """Return the precisions at which the gain has gone a `share` of the way along an edge."""
        wide, place = self.wide[edge], self.places[edge]
        precisions, row = self.precisions[wide].copy(), self.roots[wide, place]
        added = self.precisions[self.narrow[edge], place] - precisions[place]
        precisions[place] += share * added / (1 + (1 - share) * added * (row @ row))
        return precisions


def _informed(roots: Floats, place: int, precision: float) -> Floats:
    """Add prior precision to one coefficient, by Potter's update of the covariance's root."""
    row = roots[:, place]
    shrinkage = np.sqrt(1 + precision * np.vecdot(row, row))[:, None]
    shared = (roots @ row[:, :, None]) * (precision / (shrinkage * (1 + shrinkage)))[:, :, None]
    updated = roots - shared * row[:, None]
    updated[:, place] = row / shrinkage  # the subtraction would cancel under a strong prior
    return updated


class _Stretches(NamedTuple):
    """Parts of edges that may still hold the answer to a problem, from `start` to `end`."""

    problem: Integers
    edge: Integers
    start: Floats
    end: Floats

    def take(self, which: Integers) -> "_Stretches":
        return _Stretches(self.problem[which], self.edge[which], self.start[which], self.end[which])

    def cut_at(self, middle: Floats) -> "_Stretches":
        problem, edge = np.tile(self.problem, 2), np.tile(self.edge, 2)
        return _Stretches(problem, edge, np.append(self.start, middle), np.append(middle, self.end))


class _Best(NamedTuple):
    """For each problem: the best posterior, and the corner or else the edge that gives it."""

    mean: Floats
    scale: Floats
    corner: Integers
    edge: Integers
    share: Floats


class CornerSet(LocationScaleSet):
    """Its arrays run over (corners, quantities), and its means are less the origins."""

    def __init__(self, corners: Corners, df: float, quantities: Quantities) -> None:
        self._corners, self.df, self._origins = corners, df, corners.ranges.origins(quantities)
        self.count, self._box = len(quantities.estimate), corners.ranges.box
        shared = corners.roots.swapaxes(1, 2) @ quantities.loading.T
        covariances = corners.roots @ shared
        self._gains = corners.precisions[:, :, None] * covariances
        flat_variance = corners.ranges.sigma**2 * quantities.flat_variance
        self._variances = flat_variance + np.einsum("csq,csq->cq", shared, shared)
        self._scales = np.sqrt(self._variances)
        if corners.ranges.pins_a_coefficient:  # then the data pull the means back from the centre
            factor = self._box.factor / corners.ranges.sigma
            self._centres = -(self._box.disagreement @ factor.T @ factor) @ covariances
        else:
            self._centres = self._box.disagreement @ self._gains
        self._spreads = self._box.radius @ np.abs(self._gains)

    def support(self, sign: ArrayLike, t: ArrayLike) -> tuple[Floats, Floats]:
        signs, ts, origins = np.broadcast_arrays(sign, t, self._origins)
        means, scales = np.empty((2, *signs.shape))
        for goal in np.ndindex(signs.shape[:-1]):
            means[goal], scales[goal] = self._best(signs[goal], ts[goal])[:2]
        return origins + means, scales

    def supporting_prior(self, sign: float, t: float) -> OnePrior:
        best = self._best(np.full(self.count, sign), np.full(self.count, t))
        precisions, gains = (
            self._corners.precisions[best.corner[0]],
            self._gains[best.corner[0], :, 0],
        )
        if best.edge[0] >= 0:
            precisions = self._corners.precisions_along(best.edge[0], best.share[0])
            gains = self._along(np.zeros(1, dtype=int), best.edge[:1], best.share[:1])[0][0]
        means = np.where(sign * gains > 0, self._box.upper, self._box.lower)
        return OnePrior(means, sds=self._corners.ranges.sds_at(precisions))

    def _best(self, signs: Floats, ts: Floats) -> _Best:
        reaches = signs * self._centres + np.abs(signs) * self._spreads
        values = reaches + ts * self._scales
        corner = values.argmax(axis=0)
        at_best = corner * self.count + np.arange(self.count)
        mean, scale = signs * reaches.take(at_best), self._scales.take(at_best)
        best = _Best(mean, scale, corner, np.full(self.count, -1), np.zeros(self.count))
        # Otherwise the goal is convex along every edge, and a corner is best.
        if np.any((ts > 0) & (signs != 0)):
            self._search_edges(best, values.take(at_best), signs, ts, reaches)
        return best

    def _search_edges(
        self, best: _Best, heights: Floats, signs: Floats, ts: Floats, reaches: Floats
    ) -> None:
        """The reach of the mean is convex along an edge, so its chord gives a ceiling."""
        wide, narrow = self._corners.wide, self._corners.narrow
        rise, pull = reaches[narrow] - reaches[wide], ts * self._half_falls
        edge, row = np.nonzero(
            (rise * self._scales[wide] > pull) & (rise * self._scales[narrow] < pull)
        )
        live = _Stretches(row, edge, np.zeros(len(row)), np.ones(len(row)))
        while live.problem.size:
            rows = live.problem
            sign, t = signs[rows], ts[rows]
            first, last = (self._reach(sign, rows, live.edge, at) for at in (live.start, live.end))
            rise, fall = last[0] - first[0], first[1] ** 2 - last[1] ** 2
            with np.errstate(all="ignore"):
                peak = (first[1] ** 2 - (t * fall / (2 * rise)) ** 2) / fall
            peak = np.where((rise > 0) & (fall > 0), peak.clip(0, 1), 0)
            share = live.start + peak * (live.end - live.start)
            reach, scale = self._reach(sign, rows, live.edge, share)
            values, ceilings = reach + t * scale, first[0] + peak * rise + t * scale
            gains = np.flatnonzero(values > heights[rows])
            gains = gains[np.argsort(values[gains])]  # of several for a row, the last is kept
            won = rows[gains]
            heights[won], best.mean[won] = values[gains], (sign * reach)[gains]
            best.scale[won], best.edge[won], best.share[won] = (
                scale[gains],
                live.edge[gains],
                share[gains],
            )
            slack = _TOLERANCE * (scale + np.abs(heights[rows]))
            is_open = (ceilings > heights[rows] + slack) & (live.start < share) & (share < live.end)
            live = live.take(np.flatnonzero(is_open)).cut_at(share[is_open])

    def between(self, window: Between) -> Floats:
        found = [
            self._window_bound(window, row, sign) for sign in (-1, 1) for row in range(self.count)
        ]
        return np.reshape(found, (2, self.count))

    def _window_bound(self, window: Between, row: int, sign: float) -> float:
        """Halve every edge, and drop each stretch whose ceiling is below the best so far."""
        edges = np.arange(len(self._corners.wide))
        live = _Stretches(
            np.full(len(edges), row), edges, np.zeros(len(edges)), np.ones(len(edges))
        )
        best, signs, shift = -np.inf, np.array(sign), BOTH_SIDES * self._origins[row]
        while live.edge.size and live.end[0] - live.start[0] > 1e-12:
            first, last = (self._reach(BOTH_SIDES, live.problem, live.edge, at) for at in live[2:])
            for reaches, scale in (first, last):
                values = window_values(window, self.df, signs, list(reaches + shift), scale)
                best = max(best, values.max())
            farthest = list(np.maximum(first[0], last[0]) + shift)
            ceilings = window_ceilings(window, self.df, signs, farthest, (last[1], first[1]))
            kept = np.argsort(-ceilings)[: np.count_nonzero(ceilings > best * (1 + sign * 1e-10))]
            live = live.take(kept if live.end[0] - live.start[0] > 0.1 else kept[:_MOST_CELLS])
            live = live.cut_at((live.start + live.end) / 2)
        return abs(best)

    def _along(self, rows: Integers, edges: Integers, shares: Floats) -> tuple[Floats, Floats]:
        """Return the (n, s) gains and the variances, part of the way along some edges."""
        wide, narrow, rest = self._corners.wide[edges], self._corners.narrow[edges], 1 - shares
        gains = (
            rest[:, None] * self._gains[wide, :, rows]
            + shares[:, None] * self._gains[narrow, :, rows]
        )
        return gains, rest * self._variances[wide, rows] + shares * self._variances[narrow, rows]

    def _reach(
        self, sign: Floats, rows: Integers, edges: Integers, shares: Floats
    ) -> tuple[Floats, Floats]:
        """Return the greatest `sign·mean` over the box of means, and the scale."""
        gains, variances = self._along(rows, edges, shares)
        wide, narrow = self._corners.wide[edges], self._corners.narrow[edges]
        centres = (1 - shares) * self._centres[wide, rows] + shares * self._centres[narrow, rows]
        reach = sign * centres + np.abs(gains) @ self._box.radius
        return reach, np.sqrt(variances)

    @cached_property
    def _half_falls(self) -> Floats:
        """Half of what the variance loses along each edge."""
        return (self._variances[self._corners.wide] - self._variances[self._corners.narrow]) / 2
