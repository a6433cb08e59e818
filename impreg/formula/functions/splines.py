"""The bases of R's `bs` and `ns`, evaluated as piecewise polynomials."""

import math

import numpy as np

from impreg.arrays import Floats
from impreg.formula.evaluation.values import Misuse, Numeric, Value, floats
from impreg.formula.functions.polynomials import basis
from impreg.formula.functions.settings import Setting, flag, numbers, whole
from impreg.limits import MAX_KNOTS, MAX_SPLINE_DEGREE

_BLOCK_CELLS = 32_768


def spline_degree(degree: Setting = (3,)) -> int:
    return whole(degree, "degree", 1, MAX_SPLINE_DEGREE)


def bs(
    x: Value,
    boundary_knots: Setting,
    df: Setting = (),
    knots: Setting = (),
    degree: Setting = (3,),
    intercept: Setting = (False,),
) -> Numeric:
    """Give B-splines, whose outer pieces go on past the boundary. `df` is by now in `knots`."""
    breaks, pieces = _pieces(knots, boundary_knots, spline_degree(degree))
    return _evaluate(x, breaks, _with_or_without_first(pieces, intercept))


def ns(
    x: Value,
    boundary_knots: Setting,
    df: Setting = (),
    knots: Setting = (),
    intercept: Setting = (False,),
) -> Numeric:
    """Give the cubic splines that have no curvature at the boundary, and are straight beyond it."""
    breaks, pieces = _pieces(knots, boundary_knots, 3)
    if breaks[-1] in knots:
        raise Misuse(f"needs its knots below the upper boundary knot, {breaks[-1]:g}.")
    pieces = _with_or_without_first(pieces, intercept)
    curvatures = pieces[2, [0, -1]]
    # Householder reflections, as in R, so that the columns themselves agree, not just their span.
    pieces = pieces @ np.linalg.qr(curvatures.T, mode="complete").Q[:, 2:]
    pieces[2:, [0, -1]] = 0
    return _evaluate(x, breaks, pieces)


def _pieces(knots: Setting, boundary: Setting, degree: int) -> tuple[Floats, Floats]:
    """Give the breaks, and the coefficients by power, piece and B-spline.

    There is a piece before the first break, and one from each break on. Each is written about
    its break, so that a B-spline that ends there is exactly zero.
    """
    from scipy.interpolate import BSpline

    low, high = sorted(numbers(boundary, "Boundary.knots", 2))
    inner = sorted(numbers(knots, "knots"))
    if len(inner) > MAX_KNOTS:
        raise Misuse(f"has {len(inner):,} knots, and the limit is {MAX_KNOTS}.")
    if low == high:
        raise Misuse(f"needs a range of values, but both boundary knots are {low:g}.")
    if inner and not low <= inner[0] <= inner[-1] <= high:
        raise Misuse(f"needs its knots between the boundary knots, {low:g} and {high:g}.")
    inside = [knot for knot in inner if low < knot < high]
    sequence = np.array([low] * (degree + 1) + inside + [high] * (degree + 1))
    # A knot on the boundary only adds a column of zeros on that side.
    columns = np.eye(len(inside) + degree + 1, len(inner) + degree + 1, k=inner.count(low))
    splines = BSpline(sequence, columns, degree)
    breaks = np.unique(sequence)
    origins = np.r_[low, breaks]
    pieces = np.array(
        [splines(origins, nu=power) / math.factorial(power) for power in range(degree + 1)]
    )
    if not np.isfinite(pieces).all():
        raise Misuse("has knots too close together or too far apart. Rescale the column.")
    return breaks, pieces


def _with_or_without_first(pieces: Floats, intercept: Setting) -> Floats:
    """Leave out the first B-spline, unless the basis is to span the intercept."""
    return pieces if flag(intercept, "intercept") else pieces[..., 1:]


def _evaluate(x: Value, breaks: Floats, pieces: Floats) -> Numeric:
    """Apply Horner's rule in blocks, which on long columns is faster than calling `BSpline`."""
    values = floats(x, dates=True)
    if not values.ndim:
        return basis(values)
    origins = np.r_[breaks[0], breaks]
    pieces = np.ascontiguousarray(pieces.transpose(0, 2, 1))
    columns = np.empty((pieces.shape[1], len(values)))
    step = _BLOCK_CELLS // len(columns)
    for start in range(0, len(values), step):
        block = values[start : start + step]
        piece = np.searchsorted(breaks, block, side="right")
        distance = block - origins[piece]
        total = pieces[-1].take(piece, axis=1)
        for coefficients in pieces[-2::-1]:
            total *= distance
            total += coefficients.take(piece, axis=1)
        columns[:, start : start + step] = total
    return basis(columns.T)
