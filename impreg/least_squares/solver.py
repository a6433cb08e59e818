"""Choosing, from the data's own conditioning, how the rows are summed."""

from functools import partial

import numpy as np

from impreg.arrays import Floats
from impreg.errors import ImpregError, listing
from impreg.frame.design import Design
from impreg.frame.model_frame import Frames, ModelFrame
from impreg.frame.rows import numeric_arrays, take_rows, used_rows
from impreg.frame.sample import spread_positions
from impreg.least_squares.blocks import Anchor, Counts, Layout
from impreg.least_squares.cross_products import (
    CrossProducts,
    improve_anchor,
    sum_cross_products,
    trusted_factor,
)
from impreg.least_squares.householder import Triangle, triangulate
from impreg.least_squares.refinement import gains_from_refinement, refine
from impreg.least_squares.solution import LeastSquares, solve_factor, uncentred
from impreg.limits import MAX_MAGNITUDE

_SMALL_WORK = 200_000  # rows × columns²; below this, the safe way costs nothing


def solve_least_squares(frames: Frames, tol: float) -> tuple[LeastSquares, Counts]:
    frames.design.check_width()
    triangle, anchor = _reduce(frames)
    counts = triangle.counts
    if not counts.used:
        raise _no_rows(counts, frames.head())
    _check_magnitudes(frames.design, triangle, anchor)
    solved = solve_factor(triangle.factor, anchor, counts.used, tol)
    if solved.estimable.all() and gains_from_refinement(triangle.factor, counts.used):
        solved = solve_factor(*refine(frames, triangle.factor, anchor), counts.used, tol)
    return solved, counts


def _reduce(frames: Frames) -> tuple[Triangle, Anchor]:
    layout, head = Layout(frames.design, tabulate=True), frames.head()
    anchor = _first_anchor(layout, head)
    is_small = 0 < head.rows * layout.width**2 < _SMALL_WORK
    for _ in range(0 if is_small else 2):
        sums = frames.reduce(partial(sum_cross_products, layout, anchor), CrossProducts.merge)
        factor = trusted_factor(sums, anchor)
        if factor is not None:
            return Triangle(factor, sums.counts), anchor
        anchor, promising = improve_anchor(layout, anchor, sums)
        if not promising:
            break
    if layout.tabulated:
        layout = Layout(frames.design, tabulate=False)
    return frames.reduce(partial(triangulate, layout, anchor), Triangle.merge), anchor


def _first_anchor(layout: Layout, head: ModelFrame) -> Anchor:
    """Least squares on a sample of the rows."""
    size = max(1024, 3 * layout.width)
    sample = take_rows(head, spread_positions(head.rows, size)) if head.rows > 3 * size else head
    zeros = np.zeros(layout.width)
    anchor = Anchor(_rough_centre(layout, sample) if layout.lead else zeros, zeros)
    try:
        return improve_anchor(layout, anchor, sum_cross_products(layout, anchor, sample))[0]
    except ImpregError:  # the full pass reports it, with the row's own number
        return Anchor(zeros, zeros)


def _rough_centre(layout: Layout, sample: ModelFrame) -> Floats:
    """One row in use: near enough the middle to find the means without loss."""
    centre, row = np.zeros(layout.width), np.empty((layout.maker.width, 1))
    for position in used_rows(sample)[:1]:
        with np.errstate(invalid="ignore", over="ignore"):
            layout.maker.fill(sample, slice(position, position + 1), row)
        centre[layout.dense[1:]] = np.where(np.isfinite(row[:, 0]), row[:, 0], 0)
    return centre


def _no_rows(counts: Counts, head: ModelFrame) -> ImpregError:
    if not (counts.missing or counts.zero_weight):
        return ImpregError("The data have no rows.")
    empty = [name for name, values in numeric_arrays(head) if head.rows and np.isnan(values).all()]
    return ImpregError(
        f"No rows are left to fit: {counts.missing:,} have a missing value "
        f"and {counts.zero_weight:,} have a weight of zero."
        + (f" Missing throughout: {listing(empty)}." if empty else "")
    )


def _check_magnitudes(design: Design, triangle: Triangle, anchor: Anchor) -> None:
    with np.errstate(invalid="ignore", over="ignore"):
        sizes = np.abs(uncentred(triangle.factor, anchor)).max(axis=0)
        response = np.abs(triangle.factor[:, -1]).max() + abs(anchor.level * triangle.factor[0, 0])
        sizes = np.append(sizes, response + np.abs(anchor.slopes) @ sizes)
    fine = (sizes == 0) | ((sizes > 1 / MAX_MAGNITUDE) & (sizes < MAX_MAGNITUDE))
    if not fine.all():
        name = (*design.column_names(), design.response)[int(fine.argmin())]
        raise ImpregError(
            f'"{name}", times the root of any weights, is outside the range that impreg works in '
            f"({1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}). Change its units."
        )
