"""The rows' groups are numbered over all frames: the levels of absorbed effects, and clusters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from impreg.arrays import Integers, Mask, Reals
from impreg.design.model_frame import Frames, ModelFrame, SingleFrame
from impreg.design.numbering import Numbering, number_identifiers
from impreg.design.rows import incomplete_rows
from impreg.design.structure import Design
from impreg.design.tallies import KeyedSums, Tally, TextSums, add_each
from impreg.parallel import in_parallel

T = TypeVar("T")
_Finder = Callable[[Reals], Integers]

_THREADS_FROM = 100_000  # rows


class GroupedRows(NamedTuple):
    """The `frames` have their `groups`. Each grouping has the `counts` of its levels' used rows."""

    frames: Frames
    counts: list[Integers]

    @property
    def sizes(self) -> list[int]:
        return [len(each) for each in self.counts]


def number_groups(frames: Frames) -> GroupedRows:
    """Turn the frames' identifiers into codes. Only a level with a row in use gets one."""
    if frames.is_whole:
        frame, used, numberings = _number_frame(frames.head())
        coded = _with_groups(frame, used, [each.codes for each in numberings])
        return GroupedRows(SingleFrame(coded), [each.counts for each in numberings])
    totals = [tally.total() for tally in frames.reduce(_count_levels, add_each)]
    coding = partial(_code_frame, [_finder(total.keys) for total in totals])
    counts: list[Integers] = [total.sums[0].astype(np.intp) for total in totals]
    return GroupedRows(changed_frames(frames, coding), counts)


def in_use(frame: ModelFrame) -> Mask | None:
    """Mark the rows of a grouped frame that count, or return None if all of them do."""
    used = None if frame.excluded is None else ~frame.excluded
    if frame.weights is None or frame.weights.all():
        return used
    return frame.weights != 0 if used is None else used & (frame.weights != 0)


def changed_frames(frames: Frames, change: Callable[[ModelFrame], ModelFrame]) -> Frames:
    """Change each frame as it is gone through, or once and for all if there is just one."""
    if frames.is_whole:
        return SingleFrame(change(frames.head()))
    return _ChangedFrames(frames, change)


@dataclass(frozen=True)
class _ChangedFrames:
    frames: Frames
    change: Callable[[ModelFrame], ModelFrame]
    is_whole = False

    @property
    def design(self) -> Design:
        return self.frames.design

    def head(self) -> ModelFrame:
        return self.change(self.frames.head())

    def reduce(self, work: Callable[[ModelFrame], T], merge: Callable[[T, T], T]) -> T:
        return self.frames.reduce(partial(_change_and_work, self.change, work), merge)


def _change_and_work(
    change: Callable[[ModelFrame], ModelFrame], work: Callable[[ModelFrame], T], frame: ModelFrame
) -> T:
    return work(change(frame))


def _number_frame(frame: ModelFrame) -> tuple[ModelFrame, Mask | None, list[Numbering]]:
    """Exclude the incomplete rows, and number the identifiers in those that are used."""
    incomplete = incomplete_rows(frame)
    frame = replace(frame, excluded=incomplete if incomplete.any() else None)
    used = in_use(frame)
    each = in_parallel if frame.rows >= _THREADS_FROM else map
    return frame, used, list(each(partial(number_identifiers, used=used), frame.identifiers))


def _count_levels(frame: ModelFrame) -> list[Tally]:
    return [Tally((_counts_by_key(numbering),)) for numbering in _number_frame(frame)[2]]


def _counts_by_key(numbering: Numbering) -> KeyedSums | TextSums:
    keys, counts = numbering.keys(), numbering.counts[None].astype(float)
    if keys.dtype.kind == "O":
        return TextSums(pa.array(keys.tolist(), pa.large_binary()), counts)
    order = np.argsort(keys)
    return KeyedSums(keys[order], counts[:, order])


def _finder(keys: Any) -> _Finder:
    """Make the function that gives some keys' places among those of a tally."""
    if isinstance(keys, np.ndarray):
        return keys.searchsorted
    return partial(_look_up, dict(zip(keys.to_pylist(), range(len(keys)), strict=True)))


def _look_up(places: dict[bytes, int], keys: Reals) -> Integers:
    return np.fromiter(map(places.__getitem__, keys), np.intp, len(keys))


def _code_frame(finders: list[_Finder], frame: ModelFrame) -> ModelFrame:
    frame, used, numberings = _number_frame(frame)
    codes: list[Integers] = [
        find(numbering.keys()).take(numbering.codes)
        for find, numbering in zip(finders, numberings, strict=True)
    ]
    return _with_groups(frame, used, codes)


def _with_groups(frame: ModelFrame, used: Mask | None, codes: list[Integers]) -> ModelFrame:
    """Give the used rows their codes, and the others zero."""
    if used is None:
        return replace(frame, identifiers=(), groups=tuple(codes))
    groups = np.zeros((len(codes), frame.rows), np.intp)
    for group, of_used in zip(groups, codes, strict=True):
        group[used] = of_used
    return replace(frame, identifiers=(), groups=tuple(groups))
