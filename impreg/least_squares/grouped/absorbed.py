"""Least squares with absorbed effects: they are taken out of every column, and the rest is fitted.

One round is enough while the effects leave a fair share of each column. Otherwise a second round
takes out what the first one's rounding left, and Householder's method replaces cross-products.
"""

import dataclasses
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from impreg.arrays import Floats
from impreg.design.groups import GroupedRows
from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.rows import take_rows
from impreg.design.sample import spread_positions
from impreg.design.tallies import add_each
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.block_products import block_products
from impreg.least_squares.cholesky import decompose, trusted_triangle
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.estimates import LeastSquares
from impreg.least_squares.grouped.blocks import Sweep, add_by_level, add_spans
from impreg.least_squares.grouped.equations import EffectEquations, weigh_pairs
from impreg.least_squares.householder import ReducedRows, triangulate_blocks
from impreg.least_squares.proof import check_magnitudes
from impreg.least_squares.row_blocks import RowCounts, reduce_spans
from impreg.least_squares.solution import solve_triangle

_FIRST_ERROR, _SECOND_ERROR = 1e-10, 1e-14  # as shares of the column that goes into the round
# Links that carry less of a level's weight are ignored. Only very unequal weights make such links,
# and the first round cannot tell them from its own rounding.
_FIRST_LEAST_LINK, _SECOND_LEAST_LINK = 1e-10, 1e-14
_FAIR_SHARE = 1e-2
_ROUNDING = 64 * np.finfo(float).eps
_SAMPLE_ROWS = 1024
_SMALL_WORK = 200_000  # rows × columns²; below this, the safe way costs nothing


class AbsorbedEffects(NamedTuple):
    """Each of the `values` is shaped (columns + 1, levels), with the response last."""

    values: list[Floats]
    equations: EffectEquations

    def fitted(self, slopes: Floats) -> list[Floats]:
        """Give what each level adds to a fitted value."""
        return [table[-1] - slopes @ table[:-1] for table in self.values]


def solve_with_effects(
    rows: GroupedRows, count: int, tol: float
) -> tuple[LeastSquares, RowCounts, AbsorbedEffects]:
    """Fit the rows with their first `count` groupings absorbed.

    A column is collinear by `lm`'s rule, as if the effects' dummies came before it.
    """
    frames, sizes = rows.frames, rows.sizes[:count]
    columns = ColumnSplit(frames.design, tabulate=False)
    sweep = Sweep(columns, [], np.zeros(columns.width))
    counts, squares, *totals = frames.reduce(partial(_first_sums, sweep, sizes), add_each)
    lengths = np.sqrt(squares)
    check_magnitudes(frames.design, lengths[None])
    equations = EffectEquations(sizes, [tally.total() for tally in totals[count:]])
    effects = equations.solve(totals[:count], _FIRST_ERROR * lengths, _FIRST_LEAST_LINK)
    sweep = Sweep(columns, effects, sweep.slopes)

    triangle, anchor = None, Anchor.zero(columns.width)
    if counts.used * columns.width**2 >= _SMALL_WORK:
        triangle, anchor = _by_cross_products(frames, sweep)
    if triangle is None or (np.diag(triangle) <= _FAIR_SHARE * lengths).any():
        _, squares, *sums = frames.reduce(partial(_sum_by_level, sweep, sizes), add_each)
        corrections = equations.solve(sums, _SECOND_ERROR * np.sqrt(squares), _SECOND_LEAST_LINK)
        effects = add_each(effects, corrections)
        sweep = Sweep(columns, effects, sweep.slopes)
        triangle = frames.reduce(partial(_triangulate, sweep), ReducedRows.merge).triangle
        anchor = Anchor.zero(columns.width)

    solution = solve_triangle(triangle, anchor, counts.used, tol, lengths[:-1])
    if np.sqrt(solution.rss) <= _ROUNDING * lengths[-1]:
        solution = dataclasses.replace(solution, exact=True)
    return solution, counts, AbsorbedEffects(effects, equations)


def _first_sums(sweep: Sweep, sizes: list[int], frame: ModelFrame) -> list[Any]:
    return [*_sum_by_level(sweep, sizes, frame), *weigh_pairs(sizes, frame)]


def _sum_by_level(sweep: Sweep, sizes: list[int], frame: ModelFrame) -> list[Any]:
    """Give the rows' counts, the columns' sums of squares, and each effect's weighted sums."""

    def sum_span(span: slice) -> list[Any]:
        counts, squares = RowCounts(), np.zeros(sweep.columns.width + 1)
        sums = [np.zeros((len(squares), size)) for size in sizes]
        for block in sweep.blocks(frame, span):
            matrix = block.matrix
            counts += block.counts
            with np.errstate(over="ignore", invalid="ignore"):  # the magnitudes are checked later
                squares += np.vecdot(matrix, matrix)
                if block.root_weights is not None:
                    matrix *= block.root_weights
                for by_level, codes in zip(sums, frame.groups, strict=False):
                    add_by_level(by_level, codes[block.rows], matrix)
        return [counts, squares, *sums]

    return add_spans(sum_span, frame.rows, sum(sizes))


def _by_cross_products(frames: Frames, sweep: Sweep) -> tuple[Floats | None, Anchor]:
    """Give the triangle, or None if cross-products cannot be trusted with it, and its anchor."""
    head, width = frames.head(), sweep.columns.width
    size = min(head.rows, max(_SAMPLE_ROWS, 3 * width))
    guess = decompose(_cross_products(sweep, take_rows(head, spread_positions(head.rows, size)))[0])
    anchor = Anchor.zero(width)
    if guess is not None:
        anchor.slopes[guess.kept] = guess.step / guess.lengths
    anchored = dataclasses.replace(sweep, slopes=anchor.slopes)
    (sums,) = frames.reduce(partial(_cross_products, anchored), add_each)
    cholesky = decompose(sums)
    if cholesky is None or cholesky.suspects.size:
        return None, anchor
    return trusted_triangle(sums, cholesky, anchor), anchor


def _cross_products(sweep: Sweep, frame: ModelFrame) -> list[Floats]:
    def sum_span(span: slice) -> list[Floats]:
        sums = np.zeros((sweep.columns.width + 1,) * 2)
        for block in sweep.blocks(frame, span):
            sums += block_products(block.matrix)
        return [sums]

    return reduce_spans(sweep.columns, frame, sum_span, add_each)


def _triangulate(sweep: Sweep, frame: ModelFrame) -> ReducedRows:
    def triangulate_span(span: slice) -> ReducedRows:
        return triangulate_blocks(sweep.blocks(frame, span), sweep.columns.width + 1)

    return reduce_spans(sweep.columns, frame, triangulate_span, ReducedRows.merge)
