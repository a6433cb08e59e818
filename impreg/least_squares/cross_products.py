"""The fast way to sum rows is to add up their cross-products."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from impreg.arrays import Floats
from impreg.design.model_frame import ModelFrame
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.block_products import block_products
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.row_blocks import RowBlock, RowCounts, reduce_spans, row_blocks


@dataclass(frozen=True)
class CrossProducts:
    """`matrix` is square. It holds the anchored columns, and then the anchored response."""

    matrix: Floats
    counts: RowCounts

    def merge(self, other: "CrossProducts") -> "CrossProducts":
        with np.errstate(invalid="ignore", over="ignore"):
            return CrossProducts(self.matrix + other.matrix, self.counts + other.counts)


def sum_cross_products(columns: ColumnSplit, anchor: Anchor, frame: ModelFrame) -> CrossProducts:
    def sum_span(span: slice) -> CrossProducts:
        return sum_blocks(columns, row_blocks(columns, anchor, frame, span))

    return reduce_spans(columns, frame, sum_span, CrossProducts.merge)


def sum_blocks(columns: ColumnSplit, blocks: Iterable[RowBlock]) -> CrossProducts:
    # The sums hold the dense columns, the response, and then every level of each tabulated factor.
    dense = len(columns.dense) + 1
    starts = list(accumulate([dense, *(factor.levels for factor in columns.tabulated)]))
    sums, counts = np.zeros((starts[-1], starts[-1])), RowCounts()
    with np.errstate(invalid="ignore", over="ignore"):
        for block in blocks:
            sums[:dense, :dense] += block_products(block.matrix)
            counts += block.counts
            if columns.tabulated:
                _add_by_level(sums, starts, block)
        if columns.tabulated:
            symmetric = np.triu(sums) + np.triu(sums, 1).T
            half_coded = _in_design_order(symmetric, columns, starts)
            sums = _in_design_order(half_coded.T, columns, starts)
    return CrossProducts(sums, counts)


def _add_by_level(sums: Floats, starts: list[int], block: RowBlock) -> None:
    """Add to the upper triangle what one dummy for every level would have added."""
    matrix, weights = block.matrix, None
    if block.root_weights is not None:
        weights = block.root_weights * block.root_weights
        matrix *= block.root_weights
    for index, code in enumerate(block.codes):
        levels = np.arange(starts[index], starts[index + 1])
        place = slice(starts[index], starts[index + 1])
        for row, column in zip(sums, matrix, strict=False):
            row[place] += np.bincount(code, column, len(levels))
        sums[levels, levels] += np.bincount(code, weights, len(levels))
        for earlier_start, earlier_code in zip(starts[:index], block.codes, strict=False):
            cells = (earlier_start + earlier_code) * len(sums) + starts[index] + code
            np.add.at(sums.reshape(-1), cells, 1.0 if weights is None else weights)


def _in_design_order(sums: Floats, columns: ColumnSplit, starts: list[int]) -> Floats:
    """Turn the rows of the sums into a row for each design column, and one for the response."""
    coded = np.empty((columns.width + 1, sums.shape[1]))
    coded[np.append(columns.dense, columns.width)] = sums[: starts[0]]
    for factor, start in zip(columns.tabulated, starts, strict=False):
        by_level = sums[start : start + factor.levels]
        if isinstance(factor.coding, slice):
            coded[factor.place] = by_level[factor.coding]
        else:
            coded[factor.place] = factor.coding.T @ by_level
    return coded
