"""The fast way to sum rows: their cross-products."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from impreg.arrays import Floats
from impreg.design.model_frame import ModelFrame
from impreg.least_squares.blocks import Anchor, Block, Counts, Layout


@dataclass(frozen=True)
class CrossProducts:
    """`matrix` is square: the anchored columns, then the anchored response."""

    matrix: Floats
    counts: Counts

    def merge(self, other: "CrossProducts") -> "CrossProducts":
        with np.errstate(invalid="ignore", over="ignore"):
            return CrossProducts(self.matrix + other.matrix, self.counts + other.counts)


def sum_cross_products(layout: Layout, anchor: Anchor, frame: ModelFrame) -> CrossProducts:
    return layout.in_spans(frame, partial(_sum_span, layout, anchor, frame), CrossProducts.merge)


def _sum_span(layout: Layout, anchor: Anchor, frame: ModelFrame, span: slice) -> CrossProducts:
    dense = len(layout.dense) + 1
    starts = np.cumsum([dense, *(factor.levels for factor in layout.tabulated)])
    sums, counts = np.zeros((starts[-1], starts[-1])), Counts()
    with np.errstate(invalid="ignore", over="ignore"):
        for block in layout.blocks(frame, span, anchor):
            # Unlike `@`, `dot` lets other threads run even when its result is small.
            sums[:dense, :dense] += np.dot(block.matrix, block.matrix.T)
            counts += block.counts
            if block.codes:
                _add_by_level(sums, starts.tolist(), block)
        return CrossProducts(_in_design_order(sums, layout, starts.tolist()), counts)


def _add_by_level(sums: Floats, starts: list[int], block: Block) -> None:
    """Add to the upper triangle what one dummy for every level would have added."""
    matrix, root = block.matrix, block.root_weights
    weights = None if root is None else root * root
    if root is not None:
        matrix *= root
    for index, code in enumerate(block.codes):
        levels = np.arange(starts[index], starts[index + 1])
        place = slice(starts[index], starts[index + 1])
        for row, column in zip(sums, matrix, strict=False):
            row[place] += np.bincount(code, column, len(levels))
        sums[levels, levels] += np.bincount(code, weights, len(levels))
        for start, earlier in zip(starts[:index], block.codes, strict=False):
            cells = (start + earlier) * len(sums) + starts[index] + code
            np.add.at(sums.reshape(-1), cells, 1.0 if weights is None else weights)


def _in_design_order(sums: Floats, layout: Layout, starts: list[int]) -> Floats:
    if not layout.tabulated:
        return sums

    def code_rows(matrix: Floats) -> Floats:
        coded = np.empty((layout.width + 1, matrix.shape[1]))
        coded[np.append(layout.dense, layout.width)] = matrix[: starts[0]]
        for factor, start in zip(layout.tabulated, starts, strict=False):
            dummies, coding = matrix[start : start + factor.levels], factor.coding
            coded[factor.place] = (
                dummies[coding] if isinstance(coding, slice) else coding.T @ dummies
            )
        return coded

    return code_rows(code_rows(np.triu(sums) + np.triu(sums, 1).T).T)
