"""Householder's method beside a factor with many levels, whose dummies are never written out.

Reflections within each level gather all that its rows say about its own columns into a few rows.
What is left of the rows involves only the common columns.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.design.model_frame import ModelFrame
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.householder import ReducedRows, add_rows, triangulate_blocks
from impreg.least_squares.level_split import LevelSplit
from impreg.least_squares.row_blocks import RowBlock, reduce_spans, row_blocks


@dataclass(frozen=True)
class ReducedLevels:
    """Together, these have the same cross-products as the rows.

    `tops` holds the first rows of each level's triangle: (partners, local columns + 1, levels).
    `rest` is the one triangle of what is left of the common columns and the response.
    """

    tops: Floats
    rest: ReducedRows

    def merge(self, other: "ReducedLevels") -> "ReducedLevels":
        partners, _, levels = self.tops.shape
        tops, rows = self.tops.copy(), np.hstack(list(other.tops))
        _reflect(tops, rows, np.tile(np.arange(levels), partners))
        rest = self.rest.merge(other.rest)
        left = rows[partners:].T
        return ReducedLevels(tops, ReducedRows(add_rows(rest.triangle, left), rest.counts))

    def in_design_order(self, split: LevelSplit, anchor: Anchor) -> ReducedRows:
        """Make the triangle of the design's own columns."""
        triangle = np.zeros((split.width + 1, split.width + 1))
        places = np.append(split.common, split.width)
        triangle[np.ix_(places, places)] = self.rest.triangle
        for top in self.tops:
            triangle = add_rows(triangle, split.design_rows(top.T, anchor))
        return ReducedRows(triangle, self.rest.counts)


def triangulate_by_level(split: LevelSplit, anchor: Anchor, frame: ModelFrame) -> ReducedLevels:
    triangulate_span = partial(_triangulate_span, split, *split.local_anchor(anchor), frame)
    return reduce_spans(split.local, frame, triangulate_span, ReducedLevels.merge)


def _triangulate_span(
    split: LevelSplit, anchor: Anchor, level_slopes: Floats, frame: ModelFrame, span: slice
) -> ReducedLevels:
    tops = np.zeros((split.partners, split.local.width + 1, split.levels))

    def what_is_left() -> Iterator[RowBlock]:
        for block in row_blocks(split.local, anchor, frame, span):
            codes = np.maximum(frame.values[split.variable][block.rows], 0, dtype=np.intp)
            with np.errstate(all="ignore"):
                for slopes, partner in zip(level_slopes, block.matrix, strict=False):
                    if slopes.any():
                        block.matrix[-1] -= slopes.take(codes) * partner
            _reflect(tops, block.matrix, codes)
            yield block._replace(matrix=block.matrix[split.partners :])

    return ReducedLevels(tops, triangulate_blocks(what_is_left(), len(split.common) + 1))


@np.errstate(all="ignore")  # the magnitudes are checked later
def _reflect(tops: Floats, matrix: Floats, codes: Integers) -> None:
    """Move the partners' part of the rows into their levels' `tops`. Both arrays are changed.

    Each step is one reflection for every level at once. Its mirror is `head` in the level's top
    row, and `tail` in the level's rows of the `matrix`.
    """
    levels = tops.shape[2]
    for partner, top in enumerate(tops):
        # Each level has its own scale, so that no square overflows or vanishes.
        scale = np.abs(top[partner])
        np.maximum.at(scale, codes, np.abs(matrix[partner]))
        scale[scale == 0] = 1
        pivot, tail = top[partner] / scale, matrix[partner] / scale.take(codes)
        length = np.sqrt(pivot * pivot + np.bincount(codes, tail * tail, levels))
        head = pivot + np.copysign(length, pivot)
        half_squares = np.where(length == 0, 1, length * np.abs(head))
        top[partner] = -np.copysign(length, pivot) * scale
        for in_top, column in zip(top[partner + 1 :], matrix[partner + 1 :], strict=True):
            share = (head * in_top + np.bincount(codes, tail * column, levels)) / half_squares
            in_top -= share * head
            column -= share.take(codes) * tail
