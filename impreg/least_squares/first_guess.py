"""The first anchor comes from a sample of the rows, and later ones from all of them."""

import numpy as np

from impreg.arrays import Floats
from impreg.design.model_frame import ModelFrame
from impreg.design.rows import take_rows, used_rows
from impreg.design.sample import spread_positions
from impreg.errors import ImpregError
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.by_level import triangulate_by_level
from impreg.least_squares.cholesky import decompose
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.cross_products import CrossProducts, sum_cross_products
from impreg.least_squares.estimates import LeastSquares
from impreg.least_squares.level_split import LevelSplit
from impreg.least_squares.solution import solve_triangle

_SAMPLE_ROWS = 1024
_HOPELESS_GROWTH = 1e6


def first_anchor(columns: ColumnSplit, head: ModelFrame) -> Anchor:
    """Fit least squares to a sample of the first frame's rows."""
    sample = _sample(head, 3 * columns.width)
    anchor = Anchor.zero(columns.width)
    if columns.has_intercept:
        anchor = Anchor(_rough_centre(columns, sample), anchor.slopes)
    try:
        sums = sum_cross_products(columns, anchor, sample)
    except ImpregError:  # the full pass reports it, with the row's own number
        return Anchor.zero(columns.width)
    return improve_anchor(columns, anchor, sums)[0]


def first_anchor_by_level(split: LevelSplit, head: ModelFrame, tol: float) -> Anchor:
    """Do the same by reflections, on a sample that gives most levels several rows."""
    anchor = split.widened(first_anchor(ColumnSplit(split.common_design, tabulate=True), head))
    try:
        levels = triangulate_by_level(split, anchor, _sample(head, 20 * split.width))
    except ImpregError:  # the full pass reports it
        return anchor
    reduced = levels.in_design_order(split, anchor)
    solution = solve_triangle(reduced.triangle, anchor, reduced.counts.used, tol)
    return _with_level(anchor_at(solution, anchor.centre), split.has_intercept)


def _with_level(anchor: Anchor, has_intercept: bool) -> Anchor:
    """Move the intercept to the level, which is taken first, and so rounds no smaller term."""
    if not has_intercept:
        return anchor
    return Anchor(anchor.centre, np.append(0, anchor.slopes[1:]), anchor.level + anchor.slopes[0])


def _sample(head: ModelFrame, least_rows: int) -> ModelFrame:
    size = max(_SAMPLE_ROWS, least_rows)
    return take_rows(head, spread_positions(head.rows, size)) if head.rows > 3 * size else head


def _rough_centre(columns: ColumnSplit, sample: ModelFrame) -> Floats:
    """Return the first row in use, which is usually near enough the middle to find the means."""
    centre = np.zeros(columns.width)
    used = used_rows(sample)
    if used.size:
        row = np.empty((columns.maker.width, 1))
        columns.maker.fill(sample, slice(used[0], used[0] + 1), row)
        centre[columns.dense[1:]] = np.where(np.isfinite(row[:, 0]), row[:, 0], 0)
    return centre


def improve_anchor(
    columns: ColumnSplit, anchor: Anchor, sums: CrossProducts
) -> tuple[Anchor, bool]:
    """Return the anchor that these sums suggest, and whether cross-products can succeed with it."""
    matrix = sums.matrix
    if not np.isfinite(matrix).all():
        return anchor, False
    move = np.zeros(columns.width + 1)
    total_weight = matrix[0, 0]
    if columns.has_intercept and total_weight > 0:
        regressors = columns.dense[1:]
        centred_means = matrix[0, regressors] / total_weight
        variances = matrix[regressors, regressors] / total_weight - centred_means**2
        means = anchor.centre[regressors] + centred_means
        # A mean that is small beside the spread stays in, which saves a subtraction.
        move[regressors] = np.where(means**2 > variances, means, 0.0) - anchor.centre[regressors]
        matrix = matrix - np.outer(move, matrix[0])
        matrix -= np.outer(matrix[:, 0], move)
    level = anchor.level + float(move[:-1] @ anchor.slopes)
    slopes = anchor.slopes.copy()
    cholesky = decompose(matrix)
    if cholesky is not None:
        slopes[cholesky.kept] += cholesky.step / cholesky.lengths
    is_promising = cholesky is not None and cholesky.is_well_conditioned
    improved = Anchor(anchor.centre + move[:-1], slopes, level)
    return _with_level(improved, columns.has_intercept), is_promising


def is_past_improving(anchor: Anchor, sums: CrossProducts) -> bool:
    """Tell whether the anchor made the response so much longer that it is quicker to drop it."""
    restoring = np.append(anchor.slopes, 1.0)
    restoring[0] += anchor.level
    response_squares = restoring @ sums.matrix @ restoring
    if not np.isfinite(response_squares):
        return True
    return bool(sums.matrix[-1, -1] > _HOPELESS_GROWTH**2 * response_squares)


def anchor_at(solution: LeastSquares, centre: Floats) -> Anchor:
    """Make the anchor that leaves only a solution's residuals in the response."""
    slopes = solution.slopes
    slopes[0] += centre @ slopes
    return Anchor(centre, slopes)
