"""Blocks of rows with the absorbed effects taken out, and their sums by level."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.design.model_frame import ModelFrame
from impreg.design.tallies import add_each
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.row_blocks import RowBlock, row_blocks
from impreg.parallel import in_parallel, split

_MOST_SPANS = 8
_FEWEST_SPAN_ROWS = 50_000


@dataclass(frozen=True)
class Sweep:
    """A sweep takes from each column, and from the response, what the absorbed effects explain.

    `effects` has a table for each of them, shaped (columns + 1, levels). The response also loses
    what the `slopes` explain.
    """

    columns: ColumnSplit
    effects: Sequence[Floats]
    slopes: Floats

    def blocks(self, frame: ModelFrame, span: slice) -> Iterator[RowBlock]:
        anchor = Anchor(np.zeros(self.columns.width), np.zeros(self.columns.width))
        # Slopes on the columns as given would round at the size of what the effects explain.
        if not self.effects:
            anchor = Anchor(anchor.centre, self.slopes)
        for block in row_blocks(self.columns, anchor, frame, span):
            for table, codes in zip(self.effects, frame.groups, strict=False):
                for column, by_level in zip(block.matrix, table, strict=True):
                    explained = by_level.take(codes[block.rows], mode="clip")
                    if block.root_weights is not None:
                        explained *= block.root_weights
                    column -= explained
            if self.effects and self.slopes.any():
                block.matrix[-1] -= np.dot(self.slopes, block.matrix[:-1])
            yield block


def add_by_level(sums: Floats, codes: Integers, matrix: Floats) -> None:
    """Add each row of a block to its level. `sums` is shaped (columns, levels)."""
    for by_level, column in zip(sums, matrix, strict=True):
        np.add.at(by_level, codes, column)


def add_spans(work: Callable[[slice], list[Any]], rows: int, levels: int) -> list[Any]:
    """Share spans of rows among the cores. Each has its own sums, so many levels mean few spans."""
    count = min(_MOST_SPANS, rows // max(4 * levels, _FEWEST_SPAN_ROWS))
    count = max(1, count - count % 2)
    spans = split(rows, math.ceil(rows / count)) if rows else [slice(0, 0)]
    return reduce(add_each, in_parallel(work, spans))
