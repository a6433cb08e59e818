"""The safe way to sum rows is to update a triangle by Householder reflections."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from impreg.arrays import Floats
from impreg.design.model_frame import ModelFrame
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.row_blocks import RowBlock, RowCounts, reduce_spans, row_blocks

_LEAF_CELLS = 8_000  # LAPACK is far quicker on pieces that fit the nearest cache


@dataclass(frozen=True)
class ReducedRows:
    """`triangle` is square and upper triangular, and has the same cross-products as the rows.

    It holds the anchored columns, and then the anchored response.
    """

    triangle: Floats
    counts: RowCounts

    def merge(self, other: "ReducedRows") -> "ReducedRows":
        triangle = np.linalg.qr(np.vstack([self.triangle, other.triangle]), mode="r")
        return ReducedRows(triangle, self.counts + other.counts)


def triangulate(columns: ColumnSplit, anchor: Anchor, frame: ModelFrame) -> ReducedRows:
    triangulate_span = partial(_triangulate_span, columns, anchor, frame)
    return reduce_spans(columns, frame, triangulate_span, ReducedRows.merge)


def _triangulate_span(
    columns: ColumnSplit, anchor: Anchor, frame: ModelFrame, span: slice
) -> ReducedRows:
    return triangulate_blocks(row_blocks(columns, anchor, frame, span), columns.width + 1)


def triangulate_blocks(blocks: Iterable[RowBlock], size: int) -> ReducedRows:
    triangle, counts = np.zeros((size, size)), RowCounts()
    for block in blocks:
        triangle = np.linalg.qr(np.vstack([*_condense(block.matrix.T), triangle]), mode="r")
        counts += block.counts
    return ReducedRows(triangle, counts)


def _condense(rows: Floats) -> list[Floats]:
    """Return fewer rows with the same cross-products, where the block is narrow enough to gain."""
    width = rows.shape[1]
    leaf_rows = _LEAF_CELLS // width
    if leaf_rows < 4 * width or len(rows) < 2 * leaf_rows:
        return [rows]
    in_leaves = len(rows) - len(rows) % leaf_rows
    triangles = np.linalg.qr(rows[:in_leaves].reshape(-1, leaf_rows, width), mode="r")
    return [triangles.reshape(-1, width), rows[in_leaves:]]
