"""Cross-products for nearly collinear columns beside several factors with many levels.

Reflections by level spare the dummies of one factor only. Here the dense columns are reflected by
themselves, and then made orthonormal, after which cross-products may be trusted with everything.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.linalg import blas

from impreg.arrays import Floats
from impreg.design.model_frame import Frames, ModelFrame
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.cholesky import decompose, trusted_triangle
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.cross_products import CrossProducts, sum_blocks
from impreg.least_squares.householder import ReducedRows, triangulate
from impreg.least_squares.row_blocks import RowBlock, reduce_spans, row_blocks

_LEAST_PIVOT = 1e-9  # as a share of its column's length; less may be rounding alone


def reduce_decorrelated(frames: Frames, columns: ColumnSplit, anchor: Anchor) -> ReducedRows | None:
    """Reduce the rows in two passes, or return None if the result could not be trusted."""
    if not columns.dense.size:
        return None
    of_dense = frames.reduce(partial(triangulate, columns, anchor), ReducedRows.merge)
    root = of_dense.triangle[:-1, :-1]
    if not (np.abs(np.diag(root)) > _LEAST_PIVOT * np.linalg.norm(root, axis=0)).all():
        return None
    sums = frames.reduce(partial(_sum_frame, columns, anchor, root), CrossProducts.merge)
    cholesky = decompose(sums.matrix)
    if cholesky is None or cholesky.suspects.size:
        return None
    slopes = anchor.slopes.copy()
    slopes[columns.dense] = root @ slopes[columns.dense]
    triangle = trusted_triangle(sums.matrix, cholesky, replace(anchor, slopes=slopes))
    if triangle is None:
        return None
    # Each dense column is a mix of its own orthonormal one and earlier ones, so this is triangular.
    triangle[:, columns.dense] = triangle[:, columns.dense] @ root
    return ReducedRows(triangle, sums.counts)


def _sum_frame(
    columns: ColumnSplit, anchor: Anchor, root: Floats, frame: ModelFrame
) -> CrossProducts:
    def blocks(span: slice) -> Iterator[RowBlock]:
        for block in row_blocks(columns, anchor, frame, span):
            # Substitution rounds no more than reflections do. A product with the inverse would.
            block.matrix[:-1] = blas.dtrsm(1.0, root, block.matrix[:-1].T, side=1).T
            yield block

    def sum_span(span: slice) -> CrossProducts:
        return sum_blocks(columns, blocks(span))

    return reduce_spans(columns, frame, sum_span, CrossProducts.merge)
