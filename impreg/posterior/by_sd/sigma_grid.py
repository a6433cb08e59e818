"""The values of σ over which the ordinary posterior is a mixture of normals.

A node is τ² = σ²/σ̂². Nodes are evenly spaced in log τ. Given the coefficients, log τ has a
log-gamma density, so the trapezoid rule has the same small relative error everywhere, whatever
the prior. docs/method.md derives the step and the reach.
"""

import math
from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats

# The log of the weight that may be lost beyond the ends of the grid, besides a quantile's tail.
_LOST = 12.0
# Below this rate of decay in log τ, a tail would need nodes whose squares overflow.
_SLOWEST_DECAY = 0.12
# The greatest critical value for which `mixture_movement` vouches.
_CRITICAL = 3.3
_LEAST_DF = 30


class SigmaGrid(NamedTuple):
    """Each node's τ², and its log weight before any prior on the coefficients."""

    variances: Floats
    log_weights: Floats
    df: float  # of σ, before any such prior
    tempering: float = 1.0  # a power on σ's posterior, with which a search smooths its way

    def tempered(self, power: float) -> "SigmaGrid":
        return self._replace(tempering=min(power, 1))


class Tension(NamedTuple):
    """Ceilings, over a whole set, on how hard its priors can pull against the estimates."""

    bounded: int  # how many coefficients have a prior
    share: float  # the sum over the modes of the prior's precision over the data's
    by_prior: float  # the squared distance from the estimates to the means, in prior sds
    by_data: float  # the same distance, in standard errors


def single_node() -> SigmaGrid:
    return SigmaGrid(np.ones(1), np.zeros(1), math.inf)


def sigma_grid(df: float, tension: Tension, tail: float) -> SigmaGrid:
    """Cover the posterior of σ under every prior in a set, out to a `tail` probability."""
    lost, most_df = _LOST - math.log(tail), df + tension.bounded
    step = 0.785 / math.sqrt(most_df + 8)
    # The priors lower σ at most as far as would one more row, fitted exactly, for each of them.
    drop = lost / most_df
    lowest = -(math.log(most_df / df) + math.log1p(2 * drop + 2 * math.sqrt(drop))) / 2
    # Two degrees of freedom are set aside, so that the posterior variance converges as well.
    decay = max(df - 2, _SLOWEST_DECAY)
    highest = _upper_reach(df + tension.by_data, decay, lost)
    if decay - tension.by_prior / 4 > _SLOWEST_DECAY:
        highest = min(highest, _upper_reach(df, decay - tension.by_prior / 4, lost))
    first, last = math.floor(lowest / step), math.ceil(min(highest, 150) / step)
    return grid_at(df, step * np.arange(first, last + 1, dtype=np.float64))


def grid_at(df: float, logs: Floats) -> SigmaGrid:
    """Put nodes at some evenly spaced values of log τ."""
    return SigmaGrid(np.exp(2 * logs), -df * (logs + np.expm1(-2 * logs) / 2), df)


def _upper_reach(squares: float, decay: float, lost: float) -> float:
    """Find how far log τ can go, if its log density has a slope below `squares`/τ² − `decay`."""
    drop = lost / decay
    return (math.log(squares / decay) + drop + math.sqrt(drop**2 + 4 * drop)) / 2


def mixture_movement(df: float, tension: Tension) -> float:
    """Estimate from above how far the mixture can move a bound from that of σ = σ̂.

    The unit is a posterior sd. The priors shift log σ, and its spread then skews and widens the
    posterior. Each effect is of order 1/df, and vanishes with the priors' share.
    """
    if df < _LEAST_DF or tension.by_prior > df / 2:  # then values of σ far from σ̂ may count
        return math.inf
    share = min(tension.share, tension.bounded)
    pull = min(tension.by_prior * min(tension.share, 0.25), tension.by_data)
    slope = 2 * math.sqrt(pull)
    shift = (slope + _CRITICAL) * (pull + share)
    change = slope + _CRITICAL * min(share, 1)
    return (shift + change * _CRITICAL * (_CRITICAL + change / 2)) / (2 * df)
