"""A row that is alone in a level of an absorbed effect says nothing, and is left out.

That can leave another row alone, and so on. One pass serves for all rounds: it sums the codes of
each level's rows, and the sums of a level with one row left are that row's codes.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.design.groups import GroupedRows, changed_frames, in_use
from impreg.design.model_frame import ModelFrame
from impreg.design.tallies import add_each


def without_singletons(rows: GroupedRows, effects: int) -> GroupedRows:
    """Exclude the singletons of the first `effects` groupings, and drop the emptied levels."""
    if not any((counts == 1).any() for counts in rows.counts[:effects]):
        return rows
    code_sums = rows.frames.reduce(partial(_sum_codes, rows.sizes[:effects]), add_each)
    counts = [each.copy() for each in rows.counts]
    suspects = [np.flatnonzero(each == 1) for each in counts[:effects]]
    while any(levels.size for levels in suspects):
        for effect in range(effects):
            levels = np.unique(suspects[effect])
            alone = code_sums[effect][:, levels[counts[effect][levels] == 1]]
            lone_codes = alone.astype(np.intp)
            for grouping, codes in enumerate(lone_codes):
                np.subtract.at(counts[grouping], codes, 1)
            for other, codes in enumerate(lone_codes[:effects]):
                np.subtract.at(code_sums[other].T, codes, alone.T)
                suspects[other] = np.append(suspects[other], codes)
            suspects[effect] = levels[:0]
    new_codes: list[Integers] = [np.where(each > 0, np.cumsum(each > 0) - 1, -1) for each in counts]
    frames = changed_frames(rows.frames, partial(_exclude, new_codes))
    return GroupedRows(frames, [each[each > 0] for each in counts])


def _sum_codes(sizes: list[int], frame: ModelFrame) -> list[Floats]:
    used = in_use(frame)
    groups = [codes if used is None else codes[used] for codes in frame.groups]
    return [
        np.array([np.bincount(codes, other, size) for other in groups], dtype=float)
        for codes, size in zip(groups, sizes, strict=False)
    ]


def _exclude(new_codes: list[Integers], frame: ModelFrame) -> ModelFrame:
    groups = [new.take(old) for new, old in zip(new_codes, frame.groups, strict=True)]
    excluded = np.logical_or.reduce([codes < 0 for codes in groups])
    if (used := in_use(frame)) is not None:
        excluded &= used
    if frame.excluded is not None:
        excluded |= frame.excluded
    return replace(frame, excluded=excluded, groups=tuple(np.maximum(each, 0) for each in groups))
