"""One step of refinement in extended precision, for small problems that are ill conditioned."""

from functools import partial
from operator import add

import numpy as np
from scipy.linalg import solve_triangular

from impreg.arrays import Floats, Reals
from impreg.design.columns import design_matrix
from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.rows import take_rows, used_rows
from impreg.least_squares.blocks import Anchor

_HAS_EXTENDED_PRECISION = np.finfo(np.longdouble).eps < np.finfo(float).eps
_MOST_CELLS = 50_000  # extended precision is slow


def gains_from_refinement(factor: Floats, anchor: Anchor, rows: int) -> bool:
    """Whether the columns before it nearly explain some column, or the response."""
    squares = np.sum(factor**2, axis=0)
    squares[-1] += anchor.slopes**2 @ squares[:-1]
    is_affordable = _HAS_EXTENDED_PRECISION and rows * len(factor) <= _MOST_CELLS
    return bool(is_affordable and (np.diag(factor) ** 2 < 1e-3 * squares).any())


def refine(frames: Frames, factor: Floats, anchor: Anchor) -> tuple[Floats, Anchor]:
    """The factor of the same columns, with the anchor moved to the answer so far."""
    triangle = factor[:-1, :-1]
    slopes = anchor.slopes + solve_triangular(triangle, factor[:-1, -1])
    anchor = Anchor(anchor.centre, slopes, anchor.level)
    sums = frames.reduce(partial(_residual_products, anchor), add).astype(float)
    projection = solve_triangular(triangle, sums[:-1], trans="T")
    refined = factor.copy()
    refined[:, -1] = *projection, np.sqrt(max(sums[-1] - projection @ projection, 0))
    return refined, anchor


def _residual_products(anchor: Anchor, frame: ModelFrame) -> Reals:
    frame = take_rows(frame, used_rows(frame))
    columns = design_matrix(frame).astype(np.longdouble) - anchor.centre
    response = np.asarray(frame.response, np.longdouble) - (
        0 if frame.offset is None else frame.offset
    )
    residuals = response - anchor.level - columns @ anchor.slopes
    weighted = residuals if frame.weights is None else residuals * frame.weights
    return np.append(weighted @ columns, weighted @ residuals)
