"""The safe way to sum rows is to update a triangle by Householder reflections."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import lapack

from impreg.arrays import Floats
from impreg.design.model_frame import ModelFrame
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.row_blocks import RowBlock, RowCounts, reduce_spans, row_blocks
from impreg.parallel import split, stop_if_abandoned

_WIDE = 45  # columns; from here on, a leaf has too few rows to gain
_LEAF_CELLS = 8_000  # LAPACK is far quicker on pieces that fit the nearest cache
_MOST_WORK = 4 * 10**9  # rows × columns² in one call to LAPACK, which Ctrl-C cannot stop


@dataclass(frozen=True)
class ReducedRows:
    """`triangle` is square and upper triangular, and has the same cross-products as the rows.

    It holds the anchored columns, and then the anchored response.
    """

    triangle: Floats
    counts: RowCounts

    def merge(self, other: "ReducedRows") -> "ReducedRows":
        return ReducedRows(add_rows(self.triangle, other.triangle), self.counts + other.counts)


def triangulate(columns: ColumnSplit, anchor: Anchor, frame: ModelFrame) -> ReducedRows:
    """Reduce the dense columns and the response."""
    triangulate_span = partial(_triangulate_span, columns, anchor, frame)
    return reduce_spans(columns, frame, triangulate_span, ReducedRows.merge)


def _triangulate_span(
    columns: ColumnSplit, anchor: Anchor, frame: ModelFrame, span: slice
) -> ReducedRows:
    return triangulate_blocks(row_blocks(columns, anchor, frame, span), len(columns.dense) + 1)


def triangulate_blocks(blocks: Iterable[RowBlock], size: int) -> ReducedRows:
    triangle, counts = np.zeros((size, size)), RowCounts()
    for block in blocks:
        triangle = add_rows(triangle, block.matrix.T)
        counts += block.counts
    return ReducedRows(triangle, counts)


def add_rows(triangle: Floats, rows: Floats) -> Floats:
    """Return the triangle that has the cross-products of both this one and these rows."""
    width = len(triangle)
    if width < _WIDE:  # NumPy lets other threads run, and SciPy does not
        return np.linalg.qr(np.vstack([*_condense(rows), triangle]), mode="r")
    panel = 8 if width < 128 else 32
    for part in split(len(rows), _MOST_WORK // width**2):
        stop_if_abandoned()
        triangle = lapack.dtpqrt(0, panel, triangle, rows[part])[0]
    return triangle


def _condense(rows: Floats) -> list[Floats]:
    """Return fewer rows with the same cross-products, where there are enough of them to gain."""
    width = rows.shape[1]
    leaf_rows = _LEAF_CELLS // width
    if len(rows) < 2 * leaf_rows:
        return [rows]
    in_leaves = len(rows) - len(rows) % leaf_rows
    triangles = np.linalg.qr(rows[:in_leaves].reshape(-1, leaf_rows, width), mode="r")
    return [triangles.reshape(-1, width), rows[in_leaves:]]
