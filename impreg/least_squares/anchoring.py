"""Finding the first guess that is taken out of the rows before they are summed."""

import numpy as np

from impreg.arrays import Floats
from impreg.design.model_frame import ModelFrame
from impreg.design.rows import take_rows, used_rows
from impreg.design.sample import spread_positions
from impreg.errors import ImpregError
from impreg.least_squares.blocks import Anchor, Layout
from impreg.least_squares.cholesky import decompose
from impreg.least_squares.cross_products import CrossProducts, sum_cross_products
from impreg.least_squares.solution import LeastSquares

_SAMPLE_ROWS = 1024
_HOPELESS_GROWTH = 1e6


def first_anchor(layout: Layout, head: ModelFrame) -> Anchor:
    """Least squares on a sample of the rows."""
    size = max(_SAMPLE_ROWS, 3 * layout.width)
    sample = take_rows(head, spread_positions(head.rows, size)) if head.rows > 3 * size else head
    zeros = np.zeros(layout.width)
    anchor = Anchor(_rough_centre(layout, sample) if layout.lead else zeros, zeros)
    try:
        return improve_anchor(layout, anchor, sum_cross_products(layout, anchor, sample))[0]
    except ImpregError:  # the full pass reports it, with the row's own number
        return Anchor.zero(layout.width)


def _rough_centre(layout: Layout, sample: ModelFrame) -> Floats:
    """One row in use: near enough the middle to find the means without loss."""
    centre, row = np.zeros(layout.width), np.empty((layout.maker.width, 1))
    for position in used_rows(sample)[:1]:
        with np.errstate(invalid="ignore", over="ignore"):
            layout.maker.fill(sample, slice(position, position + 1), row)
        centre[layout.dense[1:]] = np.where(np.isfinite(row[:, 0]), row[:, 0], 0)
    return centre


def anchor_at(solved: LeastSquares, centre: Floats) -> Anchor:
    """Make the anchor that leaves only a solution's residuals in the response."""
    slopes = np.zeros(len(centre))
    slopes[solved.estimable] = solved.coefficients
    slopes[0] += centre @ slopes
    return Anchor(centre, slopes)


def is_past_improving(anchor: Anchor, sums: CrossProducts) -> bool:
    """Tell whether the anchor made the response so much longer that it is quicker to drop it."""
    restoring = np.append(anchor.slopes, 1.0)
    restoring[0] += anchor.level
    response_squares = restoring @ sums.matrix @ restoring
    if not np.isfinite(response_squares):
        return True
    return bool(sums.matrix[-1, -1] > _HOPELESS_GROWTH**2 * response_squares)


def improve_anchor(layout: Layout, anchor: Anchor, sums: CrossProducts) -> tuple[Anchor, bool]:
    """The anchor that these sums suggest, and whether cross-products can succeed with it."""
    matrix, move = sums.matrix, np.zeros(layout.width + 1)
    if not np.isfinite(matrix).all():
        return anchor, False
    if layout.lead and matrix[0, 0] > 0:
        columns = layout.dense[1:]
        means = matrix[0, columns] / matrix[0, 0]
        centre = anchor.centre[columns]
        move[columns] = _useful_centre(
            centre + means, matrix[columns, columns] / matrix[0, 0] - means**2
        )
        move[columns] -= centre
        matrix = matrix - np.outer(move, matrix[0])
        matrix -= np.outer(matrix[:, 0], move)
    level = anchor.level + float(move[:-1] @ anchor.slopes)
    slopes = anchor.slopes.copy()
    solved = decompose(matrix)
    if solved is not None:
        slopes[solved.kept] += solved.step / solved.lengths
    if layout.lead:
        level, slopes[0] = level + slopes[0], 0
    promising = solved is not None and solved.is_well_conditioned
    return Anchor(anchor.centre + move[:-1], slopes, level), promising


def _useful_centre(mean: Floats, variance: Floats) -> Floats:
    """The mean where taking it out matters, else zero, which saves a subtraction."""
    return np.where(mean**2 > variance, mean, 0.0)
