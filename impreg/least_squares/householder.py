"""The safe way to sum rows: a triangular factor, updated by Householder reflections."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from impreg.arrays import Floats
from impreg.design.model_frame import ModelFrame
from impreg.least_squares.blocks import Anchor, Counts, Layout

_LEAF_CELLS = 8_000  # LAPACK is far quicker on pieces that fit the nearest cache


@dataclass(frozen=True)
class Triangle:
    """`factor` is square and upper triangular: the anchored columns, then the response."""

    factor: Floats
    counts: Counts

    def merge(self, other: "Triangle") -> "Triangle":
        factor = np.linalg.qr(np.vstack([self.factor, other.factor]), mode="r")
        return Triangle(factor, self.counts + other.counts)


def triangulate(layout: Layout, anchor: Anchor, frame: ModelFrame) -> Triangle:
    return layout.in_spans(frame, partial(_triangulate_span, layout, anchor, frame), Triangle.merge)


def _triangulate_span(layout: Layout, anchor: Anchor, frame: ModelFrame, span: slice) -> Triangle:
    size = layout.width + 1
    factor, counts = np.zeros((size, size)), Counts()
    for block in layout.blocks(frame, span, anchor):
        factor = np.linalg.qr(np.vstack([*_condense(block.matrix.T), factor]), mode="r")
        counts += block.counts
    return Triangle(factor, counts)


def _condense(rows: Floats) -> list[Floats]:
    """Fewer rows with the same cross-products, where the block is narrow enough to gain."""
    size = rows.shape[1]
    leaf = _LEAF_CELLS // size
    leaves = len(rows) // leaf if leaf >= 4 * size else 0
    if leaves < 2:
        return [rows]
    factors = np.linalg.qr(rows[: leaves * leaf].reshape(leaves, leaf, size), mode="r")
    return [factors.reshape(-1, size), rows[leaves * leaf :]]
