"""Exact quantiles in bounded memory.

A pass tallies the distinct values. Where there are too many to merge, it drops their last bits,
which leaves a histogram; the next pass then looks only in the bins that hold a wanted rank.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from impreg.arrays import Floats, Integers
from impreg.formula.evaluation.expressions import Scope
from impreg.formula.transforms.passes import Learner, Question

MOST_BINS = 2**16
_Keys = NDArray[np.int64]


@dataclass(frozen=True)
class _Tally:
    """A tally counts the values in sorted bins, which are keys without their last `shift` bits."""

    bins: _Keys
    counts: Integers
    shift: int = 0

    def merge(self, other: "_Tally") -> "_Tally":
        shift = max(self.shift, other.shift)
        bins = np.concatenate([each.bins >> (shift - each.shift) for each in (self, other)])
        order = np.argsort(bins, kind="stable")
        bins, counts = bins[order], np.concatenate([self.counts, other.counts])[order]
        if not len(bins):
            return self
        # Two neighbours stay apart until their highest differing bit is dropped.
        differences = (bins[1:] ^ bins[:-1]).view(np.uint64)
        dropped = 0
        if len(differences) > MOST_BINS:
            dropped = int(np.partition(differences, -MOST_BINS)[-MOST_BINS]).bit_length()
        starts = np.flatnonzero(np.r_[True, differences >> dropped > 0])
        return _Tally(bins[starts] >> dropped, np.add.reduceat(counts, starts), shift + dropped)


def quantiles(values: Callable[[Scope], Floats], shares: Floats) -> Learner[Floats | None]:
    """Learn R's default quantiles of some finite values, or None if there are none."""
    (tally,) = yield [Question(partial(_tally, values, None, 0), _Tally.merge)]
    count = int(tally.counts.sum())
    if not count:
        return None
    # One-based as in R, since rounding decides whether a knot falls exactly on a value.
    positions = 1 + (count - 1) * shares
    ranks = np.array([np.floor(positions), np.ceil(positions)], dtype=np.int64) - 1
    while True:
        ends = np.cumsum(tally.counts)
        places = np.searchsorted(ends, ranks, side="right")
        if not tally.shift:
            break
        kept = np.unique(places)
        skipped = ends[kept] - np.cumsum(tally.counts[kept])
        ranks -= skipped[np.searchsorted(kept, places)]
        work = partial(_tally, values, tally.bins[kept], tally.shift)
        (tally,) = yield [Question(work, _Tally.merge)]
    below, above = _flip(tally.bins[places]).view(np.float64)
    part = positions % 1
    return np.where(below == above, below, (1 - part) * below + part * above)


def _tally(
    values: Callable[[Scope], Floats], within: _Keys | None, shift: int, scope: Scope
) -> _Tally:
    keys = _flip(values(scope).view(np.int64))
    if within is not None:
        keys = keys[np.isin(keys >> shift, within)]
    return _Tally(*np.unique(keys, return_counts=True))


def _flip(bits: _Keys) -> _Keys:
    """Turn a double's bits into an integer that sorts as the double does, or back again."""
    return bits ^ ((bits >> 63) & (2**63 - 1))
