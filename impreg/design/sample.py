"""A bounded sample of the rows is gathered during a pass that is being made anyway."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.rows import join_rows, take_rows
from impreg.design.structure import Design

T = TypeVar("T")

SAMPLE_ROWS = 1000
_WHOLE_CELLS = 250_000  # a table up to this size is kept whole
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, and fall in step with no period


def spread_positions(rows: int, count: int) -> Integers:
    """Return positions of which every leading run is spread evenly over the rows."""
    return (_spread_ranks(count) * rows).astype(np.intp)


def _spread_ranks(count: int) -> Floats:
    multiples = np.arange(count, dtype=float) * _GOLDEN
    multiples -= np.floor(multiples)  # many times quicker than `% 1`
    return multiples


def _most_rows(frame: ModelFrame) -> int:
    cells = 1 + sum(values.shape[1] if values.ndim == 2 else 1 for values in frame.values)
    return max(3 * SAMPLE_ROWS, _WHOLE_CELLS // cells)


@dataclass(frozen=True)
class RowSample:
    """A `whole` sample has all the rows in order. Any other has those of lowest rank in [0, 1)."""

    frame: ModelFrame
    ranks: Floats
    whole: bool

    @classmethod
    def of(cls, frame: ModelFrame) -> "RowSample":
        if frame.rows <= _most_rows(frame):
            return cls(frame, _spread_ranks(frame.rows), whole=True)
        chosen = take_rows(frame, spread_positions(frame.rows, SAMPLE_ROWS))
        return cls(chosen, (np.arange(SAMPLE_ROWS) + 0.5) / frame.rows, whole=False)

    def merge(self, other: "RowSample") -> "RowSample":
        ranks = np.concatenate([self.ranks, other.ranks])
        both = RowSample(join_rows(self.frame, other.frame), ranks, self.whole and other.whole)
        if both.whole and len(ranks) <= _most_rows(both.frame):
            return both
        return both.thinned()

    def thinned(self) -> "RowSample":
        kept = _lowest(self.ranks, min(SAMPLE_ROWS, len(self.ranks)))
        return RowSample(take_rows(self.frame, kept), self.ranks[kept], whole=False)


def _lowest(ranks: Floats, count: int) -> Integers:
    """Give the positions of the lowest ranks, in order. Of equal ranks, the earlier come first."""
    highest = np.partition(ranks, count - 1)[count - 1]
    is_kept = ranks < highest
    is_kept[np.flatnonzero(ranks == highest)[: count - np.count_nonzero(is_kept)]] = True
    return np.flatnonzero(is_kept)


class SampledFrames:
    """These frames leave their `sample` behind the first time that they are gone through."""

    def __init__(self, frames: Frames) -> None:
        self._frames = frames
        self.is_whole = frames.is_whole
        self.sample: RowSample | None = None

    @property
    def design(self) -> Design:
        return self._frames.design

    def head(self) -> ModelFrame:
        return self._frames.head()

    def reduce(self, work: Callable[[ModelFrame], T], merge: Callable[[T, T], T]) -> T:
        if self.sample is not None:
            return self._frames.reduce(work, merge)
        result, self.sample = self._frames.reduce(
            partial(_work_and_sample, work), partial(_merge_both, merge)
        )
        return result


def _work_and_sample(work: Callable[[ModelFrame], T], frame: ModelFrame) -> tuple[T, RowSample]:
    return work(frame), RowSample.of(frame)


def _merge_both(
    merge: Callable[[T, T], T], first: tuple[T, RowSample], second: tuple[T, RowSample]
) -> tuple[T, RowSample]:
    first_result, first_sample = first
    second_result, second_sample = second
    return merge(first_result, second_result), first_sample.merge(second_sample)
