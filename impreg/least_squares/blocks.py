"""Blocks of rows, centred and weighted, as both ways of summing them need them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Self, TypeVar

import numpy as np

from impreg.arrays import Floats, Integers, Mask
from impreg.design.columns import ColumnMaker, level_coding, missing_labels, term_places
from impreg.design.model_frame import ModelFrame
from impreg.design.rows import check_finite, has_nan
from impreg.design.structure import Design, FactorVariable
from impreg.errors import ImpregError
from impreg.parallel import in_parallel, split

T = TypeVar("T")

_BLOCK_CELLS = 500_000  # 4 MB, which stays in cache
_FEWEST_BLOCK_ROWS = 3072
_MOST_BLOCK_ROWS = 32_768
_MOST_SPANS = 8
_TABULATE_FROM = 8  # columns; below this, dummies are quicker than sums by level


@dataclass(frozen=True)
class Anchor:
    """A first guess, taken out of every row so that the sums lose no digits to it.

    Columns are summed as `x - centre`, and the response as `z - level - (x - centre) @ slopes`.
    Any anchor gives the same answer in exact arithmetic. Both arrays have shape (columns,).
    """

    centre: Floats
    slopes: Floats
    level: float = 0.0
    with_response: bool = True  # else z counts as zero, and only says which rows are missing

    @classmethod
    def zero(cls, width: int) -> Self:
        """Make the anchor that leaves the rows as they are."""
        return cls(np.zeros(width), np.zeros(width))


@dataclass(frozen=True)
class Counts:
    used: int = 0
    missing: int = 0
    zero_weight: int = 0

    def __add__(self, other: Self) -> "Counts":
        return Counts(
            self.used + other.used,
            self.missing + other.missing,
            self.zero_weight + other.zero_weight,
        )


class Tabulated(NamedTuple):
    """A factor with many levels, whose dummies are never written out."""

    variable: int
    levels: int
    coding: slice | Floats
    place: slice


class Block(NamedTuple):
    """`matrix` is (dense columns + response, rows), times `root_weights`; unused rows are zero."""

    matrix: Floats
    root_weights: Floats | None
    codes: list[Integers]
    counts: Counts


class Layout:
    """Which of a design's columns are written out, and which are tabulated."""

    def __init__(self, design: Design, tabulate: bool) -> None:
        self.lead = int(design.intercept is not None)
        self.tabulated: list[Tabulated] = []
        dense_terms, dense = [], list(range(self.lead))
        self.width = self.lead
        for term, place in zip(design.terms, term_places(design), strict=True):
            part, self.width = term.parts[0], place.stop
            factor = design.variables[part.variable]
            is_wide = (
                tabulate and len(term.parts) == 1 and place.stop - place.start >= _TABULATE_FROM
            )
            if is_wide and isinstance(factor, FactorVariable):
                coding = level_coding(factor, part)
                self.tabulated.append(Tabulated(part.variable, len(factor.levels), coding, place))
            else:
                dense_terms.append(term)
                dense.extend(range(place.start, place.stop))
        self.maker = ColumnMaker(design, dense_terms)
        self.dense = np.array(dense, dtype=np.intp)

    def _block_rows(self, frame: ModelFrame) -> int:
        fit_in_cache = _BLOCK_CELLS // (len(self.dense) + 1)
        return max(_FEWEST_BLOCK_ROWS, min(_MOST_BLOCK_ROWS, frame.rows // 10, fit_in_cache))

    def in_spans(
        self, frame: ModelFrame, work: Callable[[slice], T], merge: Callable[[T, T], T]
    ) -> T:
        """Share the rows out. The spans depend on the data alone, and so do the bits."""
        table_bytes = sum(values.nbytes for values in frame.values) + 8 * frame.rows
        span_bytes = 8 * (self._block_rows(frame) * (len(self.dense) + 6) + 3 * self.width**2)
        # Each span may have its own buffers at once, and together they stay small beside the table.
        spans = min(_MOST_SPANS, table_bytes // (5 * span_bytes))
        spans = max(1, spans - spans % 2)
        parts = split(frame.rows, max(1, -(-frame.rows // spans))) or [slice(0, 0)]
        return reduce(merge, in_parallel(work, parts))

    def blocks(self, frame: ModelFrame, span: slice, anchor: Anchor) -> Iterator[Block]:
        """Each block is overwritten by the next."""
        assert frame.response is not None
        centre = anchor.centre[self.dense, None]
        moved = np.flatnonzero(centre)
        moved_range = slice(moved[0], moved[-1] + 1) if moved.size else slice(0)
        slopes = anchor.slopes[self.dense]
        idle = self.lead + np.flatnonzero(slopes[self.lead :] == 0)
        effects = [_level_effects(factor, anchor.slopes) for factor in self.tabulated]
        size = self._block_rows(frame)
        buffer = np.empty((len(self.dense) + 1, min(size, span.stop - span.start)))
        for rows in split(span.stop, size, span.start):
            matrix = buffer[:, : rows.stop - rows.start]
            columns, response = matrix[:-1], matrix[-1]
            codes = [
                np.maximum(frame.values[factor.variable][rows], 0, dtype=np.intp)
                for factor in self.tabulated
            ]
            with np.errstate(invalid="ignore", over="ignore"):
                columns[: self.lead] = 1
                self.maker.fill(frame, rows, columns[self.lead :])
                columns[moved_range] -= centre[moved_range]
                response[:] = frame.response[rows]
                if frame.offset is not None:
                    response -= frame.offset[rows]
                if not anchor.with_response:
                    response *= 0
                response -= anchor.level
                # This also carries any NaN to the response, but a BLAS may skip zero slopes.
                response -= slopes @ columns
                if idle.size:
                    response -= 0 * columns[idle].sum(axis=0)
                for effect, code in zip(effects, codes, strict=True):
                    response -= effect.take(code)
                root_weights, counts = _weigh(frame, rows, matrix)
            yield Block(matrix, root_weights, codes, counts)


def _level_effects(factor: Tabulated, slopes: Floats) -> Floats:
    if not isinstance(factor.coding, slice):
        return factor.coding @ slopes[factor.place]
    effects = np.zeros(factor.levels)
    effects[factor.coding] = slopes[factor.place]
    return effects


def _weigh(frame: ModelFrame, rows: slice, matrix: Floats) -> tuple[Floats | None, Counts]:
    """Scale the block's rows by their root weights, and blank those that are not used."""
    missing, broken = missing_labels(frame, rows), ~np.isfinite(matrix[-1])
    weights = None if frame.weights is None else np.asarray(frame.weights[rows], dtype=float)
    if weights is None:
        if not (missing.any() or broken.any()):
            return None, Counts(used=len(missing))
        weights = np.ones(len(missing))
    broken |= ~np.isfinite(weights)
    suspects = np.flatnonzero(broken & ~missing)
    missing[suspects] = has_nan(frame, rows.start + suspects)
    used: Mask = ~missing & (weights != 0)
    if (negative := used & (weights < 0)).any():
        first = int(negative.argmax())
        raise ImpregError(
            f"weights must not be negative; row {frame.first_row + rows.start + first + 1:,} "
            f"has {weights[first]:g}."
        )
    if (infinite := used & broken).any():
        # If the anchor alone overflowed, the sums will show it, and the anchor will be dropped.
        check_finite(frame, rows.start + int(infinite.argmax()))
    matrix[:, np.flatnonzero(~used)] = 0
    root_weights = np.sqrt(np.where(used, weights, 0))
    if frame.weights is not None:
        matrix *= root_weights
    kept, lost = np.count_nonzero(used), np.count_nonzero(missing)
    return root_weights, Counts(int(kept), int(lost), len(used) - int(kept + lost))
