"""How far the priors of a set can move σ, and a coarse grid that covers that way."""

import math
from typing import NamedTuple

import numpy as np

from impreg.posterior.by_sd.mixtures import Slopes
from impreg.posterior.by_sd.sigma_grid import SigmaGrid, grid_at
from impreg.posterior.by_sd.space import PriorSpace

_MOST_STEPS = 32
_STARTS, _ROUNDS = 4, 6
_SHARES = np.linspace(0.1, 1, 10)


class Fineness(NamedTuple):
    """How closely a coarse grid follows the posterior of log σ."""

    spacing: float  # of nodes, in the least sd that it can have
    longest_step: float  # where tempering stands in for such close nodes
    tail: float  # covered beyond the span, in its sds


ROUGH, FINE = Fineness(2.2, 0.33, 2), Fineness(1.7, 0.2, 4)


class SigmaSpan(NamedTuple):
    """What a set's priors were seen to do to the posterior of log(σ/σ̂)."""

    lowest: float = 0.0  # of its means
    highest: float = 0.0
    widening: float = 1.0  # its greatest sd, over that without a prior


def sigma_span(space: PriorSpace, factor: float) -> SigmaSpan:
    """Start from the narrowest priors, and turn each range to the side on which it raises σ."""
    logs = np.log(space.grid.variances) / 2
    rows = space.row_with(factor).repeat(_STARTS, axis=0)
    means = np.random.default_rng(2).random((_STARTS, 1, len(space.radius)))
    strengths, reached = np.ones((_STARTS, len(space.weakest))), [np.zeros((_STARTS, 1))]
    for turn in range(_ROUNDS):
        updates = space.updates(rows, means, strengths)
        weights, typical = updates.mixtures.weights, updates.mixtures.average(logs)
        reached.append(typical)
        in_weights = weights * (logs - typical[..., None])
        in_means, in_strengths = space.slopes(updates, Slopes(in_weights, 0 * weights, 0 * weights))
        means = np.heaviside(in_means, 0)
        if turn % 2:  # the means settle first
            strengths = np.heaviside(in_strengths[:, 0], 1)
    # On the way from the widest priors to those, σ may hesitate between two modes.
    on_the_way = np.vstack([share * strengths[:2] for share in _SHARES])
    means = np.tile(means[:2], (len(_SHARES), 1, 1))
    mixtures = space.updates(rows[:1].repeat(len(means), axis=0), means, on_the_way).mixtures
    variances = mixtures.average((logs - mixtures.average(logs)[..., None]) ** 2)
    widening = math.sqrt(variances.max() * 2 * space.grid.df)
    return SigmaSpan(float(np.min(reached)), float(np.max(reached)), widening)


def coarse_grid(space: PriorSpace, span: SigmaSpan, fineness: Fineness) -> SigmaGrid:
    """Cover a span with few nodes, tempered so that σ's posterior is as wide as their spacing."""
    if len(space.grid.variances) == 1:
        return space.grid
    df, length = space.grid.df, span.highest - span.lowest
    untempered_step = fineness.spacing / math.sqrt(2 * (df + len(space.box.bounded)))
    step = max(untempered_step, min(length / 2, fineness.longest_step), length / _MOST_STEPS)
    first = span.lowest - step * fineness.tail / 2
    last = span.highest + max(step, fineness.tail / math.sqrt(2 * df))
    logs = np.linspace(first, last, math.ceil((last - first) / step) + 1)
    return grid_at(df, logs).tempered((untempered_step / (logs[1] - logs[0])) ** 2)
