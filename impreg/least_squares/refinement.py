"""Small problems that are ill conditioned get one step of refinement in extended precision."""

from functools import partial
from operator import add

import numpy as np
from scipy.linalg import solve_triangular

from impreg.arrays import Floats, Reals
from impreg.design.columns import design_matrix
from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.rows import take_rows, used_rows
from impreg.least_squares.anchor import Anchor

_HAS_EXTENDED_PRECISION = np.finfo(np.longdouble).eps < np.finfo(float).eps
_MOST_CELLS = 50_000  # extended precision is slow


def gains_from_refinement(triangle: Floats, anchor: Anchor, rows: int) -> bool:
    """Tell whether the rows are few, and earlier columns nearly explain one, or the response."""
    if not _HAS_EXTENDED_PRECISION or rows * len(triangle) > _MOST_CELLS:
        return False
    squares = np.sum(triangle**2, axis=0)
    squares[-1] += anchor.slopes**2 @ squares[:-1]
    return bool((np.diag(triangle) ** 2 < 1e-3 * squares).any())


def refine(frames: Frames, triangle: Floats, anchor: Anchor) -> tuple[Floats, Anchor]:
    """Move the anchor to the answer so far, and return the triangle under it, with that anchor."""
    of_columns = triangle[:-1, :-1]
    slopes = anchor.slopes + solve_triangular(of_columns, triangle[:-1, -1])
    anchor = Anchor(anchor.centre, slopes, anchor.level)
    sums = frames.reduce(partial(_residual_products, anchor), add).astype(float)
    projection = solve_triangular(of_columns, sums[:-1], trans="T")
    refined = triangle.copy()
    refined[:-1, -1] = projection
    refined[-1, -1] = np.sqrt(max(sums[-1] - projection @ projection, 0))
    return refined, anchor


def _residual_products(anchor: Anchor, frame: ModelFrame) -> Reals:
    """Return the residuals' weighted products with each centred column, and with themselves."""
    frame = take_rows(frame, used_rows(frame))
    columns = design_matrix(frame).astype(np.longdouble) - anchor.centre
    response = np.asarray(frame.response, np.longdouble)
    if frame.offset is not None:
        response = response - frame.offset
    residuals = response - anchor.level - columns @ anchor.slopes
    weighted = residuals if frame.weights is None else residuals * frame.weights
    return np.append(weighted @ columns, weighted @ residuals)
