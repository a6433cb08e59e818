"""How widely to search for each bound. The numbers were tuned against far longer searches."""

from typing import NamedTuple

import numpy as np

from impreg.posterior.by_sd.sigma_grid import Tension
from impreg.posterior.by_sd.sigma_span import SigmaSpan, sigma_span
from impreg.posterior.by_sd.space import PriorSpace, SeparateSpace
from impreg.posterior.by_sd.starts import MOST_IN_A_LATTICE

# Past this many bounded coefficients, there are no walks, and a leap is judged by its slope.
MOST_FOR_CLOSE_LOOKS = 120
_FEW_DF = 15
_MOST_CLIMBED = 100  # priors, past which climbs from inside the ranges would take too long
_SLIGHT_SHARE = 0.25  # of all the priors together in the precision, and in the misfit
# Signs that σ may have two modes: how far priors raise its log, and how much they widen it.
_FAR, _FAR_WITH_FEW_DF, _WIDENED = 1.3, 0.4, 1.3
_LONG_RANGE = 8.0  # in the log of a precision; a coarse lattice could step over a summit
_WIDE_SDS = 3.0  # in the same unit; many such ranges make for many summits
_WIDE_MEANS = 0.5  # the misfit that the ranges of means hold, for each degree of freedom


class Effort(NamedTuple):
    """Each number is for one bound."""

    span: SigmaSpan  # which walks over the corners must cover
    inside_starts: int = 0  # climbs that start inside the ranges
    walks: int = 8  # in each round
    finalists: int = 4  # corners that are scored exactly
    margin: float = 0.05  # in posterior sds; a finalist that is further behind is dropped


def effort_for(space: PriorSpace, factor: float) -> Effort:
    """Spend more where a bound may lie far from every corner. That needs a σ that priors move."""
    df, size, tension = space.grid.df, len(space.box.bounded), space.ranges.tension(factor)
    if _hardly_interact(tension, df):
        return Effort(SigmaSpan(), walks=0)
    if len(space.grid.variances) == 1:  # walks are then so cheap that there can be many
        return Effort(SigmaSpan(), walks=16)
    if np.count_nonzero(space.varies) <= MOST_IN_A_LATTICE:
        is_calm = df >= _FEW_DF and min(tension.by_prior / 4, tension.by_data) <= df
        if is_calm and space.log_lengths(space.row_with(factor)).max() < _LONG_RANGE:
            return Effort(SigmaSpan())
        return _thorough(sigma_span(space, factor), size)
    span = sigma_span(space, factor)
    is_far = span.highest > (_FAR_WITH_FEW_DF if df < _FEW_DF else _FAR)
    has_wide_means = _conflict_within_ranges(space, factor) > _WIDE_MEANS * (df + size)
    if is_far or span.widening > _WIDENED or has_wide_means:
        return _thorough(span, size)
    has_wide_sds = space.log_lengths(space.row_with(factor)).mean() > _WIDE_SDS
    return Effort(span, walks=max(_walks(size), 8) if has_wide_sds else _walks(size))


def can_walk(space: PriorSpace, effort: Effort) -> bool:
    is_small = len(space.box.bounded) <= MOST_FOR_CLOSE_LOOKS
    return effort.walks > 0 and is_small and isinstance(space, SeparateSpace)


def _hardly_interact(tension: Tension, df: float) -> bool:
    """Whether the priors are slight beside the data, and too near them to move σ much."""
    added_misfit = tension.share * tension.by_prior
    is_slight = tension.share < _SLIGHT_SHARE and added_misfit < _SLIGHT_SHARE * df
    return is_slight and df >= _FEW_DF and tension.by_prior < 2 * df


def _thorough(span: SigmaSpan, size: int) -> Effort:
    # A climb costs about the square of the number of priors, and so more of them get fewer.
    starts = min(max(8000 // (size + 8) ** 2, 2), 5 * size, 20) if size <= _MOST_CLIMBED else 0
    if span.widening > _WIDENED:  # some summits then lie on the brink of σ's jump
        starts = min(2 * starts, 20)
    return Effort(span, inside_starts=starts, walks=_walks(size), finalists=8, margin=0.4)


def _walks(size: int) -> int:
    """A walk costs about the square of the number of priors."""
    return min(max(160 // size, 4), 12)


def _conflict_within_ranges(space: PriorSpace, factor: float) -> float:
    """The squared misfit that the means can add by going from their centres to their ends."""
    ranges, box = space.ranges, space.box
    given_the_others = ranges.sigma**2 / np.sum(box.factor**2, axis=0)
    return float(np.sum(box.radius**2 / (given_the_others + ranges.narrowest**2 / factor)))
