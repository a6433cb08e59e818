"""Choosing, from the data's own conditioning, how the rows are summed."""

from functools import partial

import numpy as np

from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.rows import numeric_arrays
from impreg.errors import ImpregError, listing
from impreg.least_squares.anchoring import (
    anchor_at,
    first_anchor,
    improve_anchor,
    is_past_improving,
)
from impreg.least_squares.blocks import Anchor, Counts, Layout
from impreg.least_squares.cholesky import decompose, trusted_factor, vanishing_mix
from impreg.least_squares.cross_products import (
    CrossProducts,
    sum_cross_products,
)
from impreg.least_squares.householder import Triangle, triangulate
from impreg.least_squares.proof import check_magnitudes, may_be_exact, proven_solution
from impreg.least_squares.refinement import gains_from_refinement, refine
from impreg.least_squares.solution import LeastSquares, solve_factor

_SMALL_WORK = 200_000  # rows × columns²; below this, the safe way costs nothing


def solve_least_squares(frames: Frames, tol: float) -> tuple[LeastSquares, Counts]:
    frames.design.check_width()
    with np.errstate(all="ignore"):  # a bad guess may overflow, and then fails its proof
        triangle, anchor = _reduce(frames, tol)
        counts = triangle.counts
        if not counts.used:
            raise _no_rows(counts, frames.head())
        solved = proven_solution(triangle.factor, anchor, counts.used, tol)
    if solved is None:
        anchor = Anchor.zero(len(anchor.slopes))
        triangle = _reduce_by_householder(frames, anchor)
        check_magnitudes(frames.design, triangle.factor)
        solved = solve_factor(triangle.factor, anchor, counts.used, tol)
    if may_be_exact(solved, triangle.factor, anchor):
        anchor = anchor_at(solved, anchor.centre)
        triangle = _reduce_by_householder(frames, anchor)
        solved = solve_factor(triangle.factor, anchor, counts.used, tol)
    if solved.estimable.all() and gains_from_refinement(triangle.factor, anchor, counts.used):
        solved = solve_factor(*refine(frames, triangle.factor, anchor), counts.used, tol)
    return solved, counts


def _reduce(frames: Frames, tol: float) -> tuple[Triangle, Anchor]:
    layout, head = Layout(frames.design, tabulate=True), frames.head()
    anchor = first_anchor(layout, head)
    is_small = 0 < head.rows * layout.width**2 < _SMALL_WORK
    for _ in range(0 if is_small else 2):
        sums = _sum_all_rows(frames, layout, anchor)
        if is_past_improving(anchor, sums):
            anchor = Anchor(anchor.centre, np.zeros(layout.width))
            sums = _sum_all_rows(frames, layout, anchor)
        solved = decompose(sums.matrix)
        if solved and (factor := trusted_factor(sums.matrix, solved, anchor)) is not None:
            probe = Anchor(anchor.centre, vanishing_mix(factor, solved), with_response=False)
            if not solved.suspects.size or _are_collinear(frames, layout, probe, tol):
                return Triangle(factor, sums.counts), anchor
            break
        anchor, promising = improve_anchor(layout, anchor, sums)
        if not promising:
            break
    return _reduce_by_householder(frames, anchor), anchor


def _sum_all_rows(frames: Frames, layout: Layout, anchor: Anchor) -> CrossProducts:
    return frames.reduce(partial(sum_cross_products, layout, anchor), CrossProducts.merge)


def _reduce_by_householder(frames: Frames, anchor: Anchor) -> Triangle:
    layout = Layout(frames.design, tabulate=False)
    return frames.reduce(partial(triangulate, layout, anchor), Triangle.merge)


def _are_collinear(frames: Frames, layout: Layout, probe: Anchor, tol: float) -> bool:
    """Cross-products cannot tell zero from `tol`, so the rows are asked, in one more pass."""
    matrix = _sum_all_rows(frames, layout, probe).matrix
    return bool(np.sqrt(matrix[-1, -1]) < 1e-4 * min(tol, 1e-7))


def _no_rows(counts: Counts, head: ModelFrame) -> ImpregError:
    if not (counts.missing or counts.zero_weight):
        return ImpregError("The data have no rows.")
    empty = [name for name, values in numeric_arrays(head) if head.rows and np.isnan(values).all()]
    return ImpregError(
        f"No rows are left to fit: {counts.missing:,} have a missing value "
        f"and {counts.zero_weight:,} have a weight of zero."
        + (f" Missing throughout: {listing(empty)}." if empty else "")
    )
