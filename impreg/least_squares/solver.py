"""The data's own conditioning decides how the rows are summed. docs/method.md lists the steps."""

from functools import partial

import numpy as np

from impreg.arrays import Floats
from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.rows import numeric_arrays
from impreg.errors import ImpregError, listing
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.by_level import ReducedLevels, triangulate_by_level
from impreg.least_squares.cholesky import decompose, trusted_triangle, vanishing_mix
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.cross_products import CrossProducts, sum_cross_products
from impreg.least_squares.decorrelated import reduce_decorrelated
from impreg.least_squares.estimates import LeastSquares
from impreg.least_squares.first_guess import (
    anchor_at,
    first_anchor,
    first_anchor_by_level,
    improve_anchor,
    is_past_improving,
)
from impreg.least_squares.householder import ReducedRows, triangulate
from impreg.least_squares.level_split import split_by_level
from impreg.least_squares.proof import check_magnitudes, may_be_exact, proven_solution
from impreg.least_squares.refinement import gains_from_refinement, refine
from impreg.least_squares.row_blocks import RowCounts
from impreg.least_squares.solution import solve_triangle

_SMALL_WORK = 200_000  # rows × columns²; below this, the safe way costs nothing
_CROSS_PRODUCT_TRIES = 2
_LEVEL_COST = 4  # the dense columns that cost about as much as one that is reflected by level


def solve_least_squares(frames: Frames, tol: float) -> tuple[LeastSquares, RowCounts]:
    """Fit the rows, and count them. `tol` is `lm`'s tolerance for collinear columns."""
    frames.design.check_width()
    with np.errstate(all="ignore"):  # a bad guess may overflow, and then fails its proof
        reduced, anchor = _reduce_from_a_guess(frames, tol)
        triangle, counts = reduced.triangle, reduced.counts
        if not counts.used:
            raise _no_rows(counts, frames.head())
        solution = proven_solution(triangle, anchor, counts.used, tol)
    if solution is None:
        anchor = Anchor.zero(len(anchor.slopes))
        triangle = _reduce_by_householder(frames, anchor).triangle
        check_magnitudes(frames.design, triangle)
        solution = solve_triangle(triangle, anchor, counts.used, tol)
    if may_be_exact(solution, triangle, anchor):
        anchor = anchor_at(solution, anchor.centre)
        triangle = _reduce_by_householder(frames, anchor).triangle
        solution = solve_triangle(triangle, anchor, counts.used, tol)
    if solution.estimable.all() and gains_from_refinement(triangle, anchor, counts.used):
        triangle, anchor = refine(frames, triangle, anchor)
        solution = solve_triangle(triangle, anchor, counts.used, tol)
    return solution, counts


def _reduce_from_a_guess(frames: Frames, tol: float) -> tuple[ReducedRows, Anchor]:
    """Reduce the rows the fast way if that can be trusted, and otherwise the safe way."""
    columns, head = ColumnSplit(frames.design, tabulate=True), frames.head()
    split = split_by_level(frames.design) if len(columns.dense) > _LEVEL_COST else None
    if split and len(columns.dense) > _LEVEL_COST * split.local.width:
        # The factor's interactions would make even cross-products slow.
        anchor = first_anchor_by_level(split, head, tol)
        return _reduce_by_householder(frames, anchor), anchor
    anchor = first_anchor(columns, head)
    if 0 < head.rows * columns.width**2 < _SMALL_WORK:
        return _reduce_by_householder(frames, anchor), anchor
    for _ in range(_CROSS_PRODUCT_TRIES):
        sums = _sum_all_rows(frames, columns, anchor)
        if is_past_improving(anchor, sums):
            anchor = Anchor(anchor.centre, np.zeros(columns.width))
            sums = _sum_all_rows(frames, columns, anchor)
        cholesky = decompose(sums.matrix)
        if cholesky and (triangle := trusted_triangle(sums.matrix, cholesky, anchor)) is not None:
            if not cholesky.suspects.size or _are_collinear(
                frames, columns, anchor.centre, vanishing_mix(triangle, cholesky), tol
            ):
                return ReducedRows(triangle, sums.counts), anchor
            break
        anchor, is_promising = improve_anchor(columns, anchor, sums)
        if not is_promising:
            break
    if len(columns.tabulated) > 1 and (reduced := reduce_decorrelated(frames, columns, anchor)):
        return reduced, anchor
    return _reduce_by_householder(frames, anchor), anchor


def _sum_all_rows(frames: Frames, columns: ColumnSplit, anchor: Anchor) -> CrossProducts:
    return frames.reduce(partial(sum_cross_products, columns, anchor), CrossProducts.merge)


def _reduce_by_householder(frames: Frames, anchor: Anchor) -> ReducedRows:
    if split := split_by_level(frames.design):
        reduced = frames.reduce(partial(triangulate_by_level, split, anchor), ReducedLevels.merge)
        return reduced.in_design_order(split, anchor)
    columns = ColumnSplit(frames.design, tabulate=False)
    return frames.reduce(partial(triangulate, columns, anchor), ReducedRows.merge)


def _are_collinear(
    frames: Frames, columns: ColumnSplit, centre: Floats, mix: Floats, tol: float
) -> bool:
    """Cross-products cannot tell zero from `tol`, so the rows are asked, in one more pass."""
    probe = Anchor(centre, mix, with_response=False)
    mix_squares = _sum_all_rows(frames, columns, probe).matrix[-1, -1]
    return bool(np.sqrt(mix_squares) < 1e-4 * min(tol, 1e-7))


def _no_rows(counts: RowCounts, head: ModelFrame) -> ImpregError:
    if not (counts.missing or counts.zero_weight):
        return ImpregError("The data have no rows.")
    message = (
        f"No rows are left to fit: {counts.missing:,} have a missing value "
        f"and {counts.zero_weight:,} have a weight of zero."
    )
    empty = [name for name, values in numeric_arrays(head) if head.rows and np.isnan(values).all()]
    if empty:
        message += f" Missing throughout: {listing(empty)}."
    return ImpregError(message)
