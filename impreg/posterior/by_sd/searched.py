"""Bounds by a deterministic search, where no proof is at hand."""

import math
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from impreg.arrays import Floats, Integers, Mask
from impreg.parallel import in_parallel, serial_blas
from impreg.posterior.by_sd.effort import effort_for
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.ranges import SdRanges
from impreg.posterior.by_sd.scoring import Scorer, scorer_for
from impreg.posterior.by_sd.sigma_grid import SigmaGrid, sigma_grid, single_node
from impreg.posterior.by_sd.space import PriorSpace, SeparateSpace, TogetherSpace
from impreg.posterior.by_sd.summits import summits
from impreg.posterior.measures import Interval, Measure, Quantile, Sd
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import OnePrior

_BATCH_CELLS = 60_000
_USUAL_TAIL = 0.005


class SearchedSet:
    """A `PosteriorSet` for the priors of `ranges`, with each quantity's precisions times a factor.

    σ is left as the residuals have it, so each posterior is Student's t with `df` degrees of
    freedom.
    """

    def __init__(
        self, ranges: SdRanges, df: float, quantities: Quantities, factors: Floats
    ) -> None:
        self._ranges, self._df, self._quantities, self._factors = ranges, df, quantities, factors
        self._origins = ranges.origins(quantities)

    def bounds(self, *measures: Measure) -> Floats:
        space, scorers = self._space(measures), self._scorers(measures)
        effort_at = cache(partial(effort_for, space))

        def search(rows: Integers) -> Floats:
            landscape = Landscape(space, scorers, rows)
            if space.varies.any():
                heights = summits(landscape, effort_at(self._factors[rows].max())).heights
            else:
                heights = landscape.heights(np.zeros((1, len(space.varies))), is_rough=False)[:, 0]
            return (landscape.signs * heights).reshape(landscape.shape)

        # A rough count of the numbers that one quantity's climbers hold.
        cells = len(space.varies) * len(space.grid.variances) + len(space.box.bounded) // 32
        if np.ptp(self._factors):
            cells = max(cells, len(space.box.bounded) * len(space.grid.variances) // 16)
        rows = np.arange(len(self._factors))
        count = math.ceil(len(rows) / max(4, _BATCH_CELLS // cells))
        batches = np.array_split(rows, count)
        parts = list(in_parallel(search, batches))
        pairs = zip(scorers, np.concatenate(parts, axis=2), strict=True)
        return np.array([scorer.measure(scores) for scorer, scores in pairs])

    def attaining_prior(self, measure: Measure, side: int) -> OnePrior:
        space = self._space([measure])
        landscape = Landscape(space, self._scorers([measure]), np.zeros(1, dtype=int))
        with serial_blas():
            effort = effort_for(space, self._factors[0])
            return space.prior_at(summits(landscape, effort).points[side])

    def _grid(self, measures: Sequence[Measure]) -> SigmaGrid:
        return single_node()

    def _scorers(self, measures: Sequence[Measure]) -> list[Scorer]:
        return [scorer_for(each, self._origins, self._df) for each in measures]

    def _space(self, measures: Sequence[Measure]) -> PriorSpace:
        kind = TogetherSpace if self._ranges.has_one_strength else SeparateSpace
        return kind(self._ranges, self._grid(measures), self._quantities, self._factors)


class MixtureSet(SearchedSet):
    """The ordinary posteriors, which learn σ too. Each is a mixture of normals over σ."""

    def bounds(self, *measures: Measure) -> Floats:
        found = super().bounds(*measures)
        for bounds, measure in zip(found, measures, strict=True):
            if isinstance(measure, Sd) and self._df <= 2:
                bounds[self._lacks_variance()] = np.inf
        return found

    def _lacks_variance(self) -> Mask:
        """Find the (2, q) bounds whose tails are too heavy. Each proper prior adds one df to σ."""
        is_flat = np.array([np.zeros_like(self._ranges.weakest), self._ranges.weakest == 0])
        scales_with_sigma = self._quantities.flat_variance + is_flat @ self._quantities.loading.T**2
        df = self._df + np.sum(1 - is_flat, axis=1, keepdims=True)
        return (df <= 2) & (scales_with_sigma > 0)

    def _grid(self, measures: Sequence[Measure]) -> SigmaGrid:
        tails = [(1 - each.level) / 2 for each in measures if isinstance(each, Interval)]
        for each in measures:
            if isinstance(each, Quantile):
                tails += [each.probability, 1 - each.probability]
        tension = self._ranges.tension(self._factors.max())
        return sigma_grid(self._df, tension, min(_USUAL_TAIL, *tails, 1))

    def _scorers(self, measures: Sequence[Measure]) -> list[Scorer]:
        return [scorer_for(each, self._origins, math.inf) for each in measures]
