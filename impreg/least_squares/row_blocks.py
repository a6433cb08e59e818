"""Both ways of summing take the rows in blocks, anchored and weighted."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Self, TypeVar

import numpy as np

from impreg.arrays import Floats, Integers, Mask
from impreg.design.columns import missing_labels
from impreg.design.model_frame import ModelFrame
from impreg.design.rows import check_finite, has_nan
from impreg.errors import ImpregError
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.block_products import LEAF_ROWS, aligned_room
from impreg.least_squares.column_split import ColumnSplit
from impreg.parallel import in_parallel, split, stop_if_abandoned

T = TypeVar("T")

_BLOCK_CELLS = 500_000  # 4 MB, which stays in cache
_SMALL_BLOCK_CELLS = 100_000  # no table is too small to afford these
_FEWEST_BLOCK_ROWS = 3072
_MOST_BLOCK_ROWS = 32_768
_MOST_BLOCK_WORK = 10**10  # rows × columns²; Ctrl-C waits for the end of a block
_MOST_SPANS = 8


@dataclass(frozen=True)
class RowCounts:
    """Each row is used, or has a missing value, or is complete but has a weight of zero."""

    used: int = 0
    missing: int = 0
    zero_weight: int = 0

    def __add__(self, other: Self) -> "RowCounts":
        return RowCounts(
            self.used + other.used,
            self.missing + other.missing,
            self.zero_weight + other.zero_weight,
        )


class RowBlock(NamedTuple):
    """`matrix` is (dense columns + response, rows), times `root_weights`; unused rows are zero.

    `codes` gives each row's level in each tabulated factor, and `rows` their place in the frame.
    """

    matrix: Floats
    root_weights: Floats | None
    codes: list[Integers]
    counts: RowCounts
    rows: slice

    def weighted(self, values: Floats) -> Floats:
        """Scale further columns as those of the `matrix` are."""
        return values if self.root_weights is None else values * self.root_weights


def reduce_spans(
    columns: ColumnSplit, frame: ModelFrame, work: Callable[[slice], T], merge: Callable[[T, T], T]
) -> T:
    """Share spans of rows among the cores. They depend on the data alone, and so do the bits."""
    table_bytes = sum(values.nbytes for values in frame.values) + 8 * frame.rows
    block_cells = _block_rows(columns, frame) * (len(columns.dense) + 6)
    span_bytes = 8 * (block_cells + 3 * columns.width**2)
    # Each span may have its own buffers at once, and together they stay small beside the table.
    count = min(_MOST_SPANS, table_bytes // (5 * span_bytes))
    count = max(1, count - count % 2)
    spans = split(frame.rows, math.ceil(frame.rows / count)) if frame.rows else [slice(0, 0)]
    return reduce(merge, in_parallel(work, spans))


def row_blocks(
    columns: ColumnSplit, anchor: Anchor, frame: ModelFrame, span: slice
) -> Iterator[RowBlock]:
    """Yield the blocks of a span. Each block is overwritten by the next."""
    assert frame.response is not None
    first_regressor = int(columns.has_intercept)
    centre = anchor.centre[columns.dense, None]
    centred = np.flatnonzero(centre)
    centred_range = slice(centred[0], centred[-1] + 1) if centred.size else slice(0)
    slopes = anchor.slopes[columns.dense]
    without_slope = 1.0 * (slopes == 0)
    without_slope[:first_regressor] = 0
    has_slopes, lacks_slopes = slopes.any(), without_slope.any()
    effects = [factor.effects(anchor.slopes) for factor in columns.tabulated]
    size = _block_rows(columns, frame)
    height = len(columns.dense) + 1
    room = aligned_room(height * min(size, span.stop - span.start))
    for rows in split(span.stop, size, span.start):
        stop_if_abandoned()
        matrix = room[: height * (rows.stop - rows.start)].reshape(height, -1)
        dense, response = matrix[:-1], matrix[-1]
        codes = [
            np.maximum(frame.values[factor.variable][rows], 0, dtype=np.intp)
            for factor in columns.tabulated
        ]
        with np.errstate(invalid="ignore", over="ignore"):
            dense[:first_regressor] = 1
            columns.maker.fill(frame, rows, dense[first_regressor:])
            dense[centred_range] -= centre[centred_range]
            response[:] = frame.response[rows]
            if frame.offset is not None:
                response -= frame.offset[rows]
            if not anchor.with_response:
                response *= 0
            if anchor.level:
                response -= anchor.level
            # This also carries any NaN to the response, but a BLAS may skip zero slopes.
            if has_slopes:
                response -= slopes @ dense
            if lacks_slopes:
                response -= 0 * (without_slope @ dense)
            for effect, code in zip(effects, codes, strict=True):
                response -= effect.take(code)
            root_weights, counts = _weigh(frame, rows, matrix)
        yield RowBlock(matrix, root_weights, codes, counts, rows)


def _block_rows(columns: ColumnSplit, frame: ModelFrame) -> int:
    size = len(columns.dense) + 1
    affordable = max(frame.rows // 10, _SMALL_BLOCK_CELLS // size)
    rows = max(_FEWEST_BLOCK_ROWS, min(affordable, _BLOCK_CELLS // size))
    rows = min(rows, _MOST_BLOCK_ROWS, _MOST_BLOCK_WORK // size**2)
    return rows - rows % LEAF_ROWS or rows


def _weigh(frame: ModelFrame, rows: slice, matrix: Floats) -> tuple[Floats | None, RowCounts]:
    """Scale the block's rows by their root weights, and blank those that are not used."""
    missing = missing_labels(frame, rows)
    is_finite = np.isfinite(matrix[-1])
    if frame.weights is not None:
        weights = np.asarray(frame.weights[rows], dtype=float)
    elif missing.any() or not is_finite.all():
        weights = np.ones(len(missing))
    else:
        return None, RowCounts(used=len(missing))
    not_finite = ~(is_finite & np.isfinite(weights))
    unexplained = np.flatnonzero(not_finite & ~missing)
    missing[unexplained] = has_nan(frame, rows.start + unexplained)
    used: Mask = ~missing & (weights != 0)
    if (negative := used & (weights < 0)).any():
        first = int(negative.argmax())
        raise ImpregError(
            f"weights must not be negative; row {frame.first_row + rows.start + first + 1:,} "
            f"has {weights[first]:g}."
        )
    if (infinite := used & not_finite).any():
        # If the anchor alone overflowed, the sums will show it, and the anchor will be dropped.
        check_finite(frame, rows.start + int(infinite.argmax()))
    matrix[:, np.flatnonzero(~used)] = 0
    root_weights = np.sqrt(np.where(used, weights, 0))
    if frame.weights is not None:
        matrix *= root_weights
    used_count, missing_count = int(np.count_nonzero(used)), int(np.count_nonzero(missing))
    return root_weights, RowCounts(
        used_count, missing_count, len(used) - used_count - missing_count
    )
