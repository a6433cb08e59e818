"""The triangle gives the estimates, once collinear columns are set aside as `lm` does."""

import numpy as np
from scipy.linalg import lapack

from impreg.arrays import Floats, Mask
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.estimates import LeastSquares, invert_triangle

# Residuals this small beside the terms that they are a difference of are rounding alone.
_ROUNDING = 16 * np.finfo(float).eps


def solve_triangle(
    triangle: Floats, anchor: Anchor, rows: int, tol: float, lengths: Floats | None = None
) -> LeastSquares:
    """Solve the triangle of the anchored rows, and give the answer for the rows as they were.

    `lengths` are those of the columns, if something was taken out of them before the triangle.
    """
    if lengths is None:
        lengths = np.linalg.norm(anchor.uncentred(triangle), axis=0)
    triangle, estimable, left_over = _set_aside(triangle, anchor, tol * lengths, rows)
    rank, aliased = int(estimable.sum()), ~estimable
    columns, response = triangle[:rank, :-1], triangle[:, -1]
    kept = columns[:, estimable]
    # The response and the aliased columns are all regressed on the kept columns.
    targets = np.column_stack([response[:rank], columns[:, aliased]])
    regressed = lapack.dtrtrs(kept, targets)[0] if rank else targets
    coefficients = anchor.slopes[estimable] + regressed[:, 0]
    dependencies = regressed[:, 1:]
    root = invert_triangle(kept)
    if rank:  # the intercept takes back the centring
        centre = anchor.centre[estimable]
        coefficients[0] += anchor.level - centre @ coefficients
        dependencies[0] += anchor.centre[aliased] - centre @ dependencies
        root[0] -= centre @ root
    # A column takes part in a dependency if the others could not stand in for it.
    noise = np.minimum(tol * lengths, 10 * left_over + 1e-10 * lengths)[aliased]
    dependencies[np.abs(dependencies) <= np.outer(np.linalg.norm(root, axis=1), noise)] = 0
    residual = np.linalg.norm(response[rank:]) if rows > rank else 0.0
    exact = residual <= _ROUNDING * np.linalg.norm(coefficients * lengths[estimable])
    rss = float(residual) ** 2
    return LeastSquares(coefficients, root, rows, estimable, dependencies, rss, bool(exact))


def _set_aside(
    triangle: Floats, anchor: Anchor, negligible: Floats, rows: int
) -> tuple[Floats, Mask, Floats]:
    """Go through the columns in order, skipping each that those kept so far nearly explain.

    Return a matrix that is triangular in the kept columns, a mask of those, and the length that
    was left of each column.
    """
    left_over = np.abs(np.diag(triangle))[:-1]
    estimable = left_over > negligible
    if estimable.all() and rows >= len(estimable):
        return triangle, estimable, left_over
    triangle, rank = triangle.copy(), 0
    for column in range(len(estimable)):
        rest = triangle[rank : column + 1, column:]
        left_over[column] = np.linalg.norm(rest[:, 0])
        estimable[column] = left_over[column] > negligible[column] and rank < rows
        if not estimable[column]:
            # The anchor's share goes back now, because later reflections skip this column.
            triangle[:, -1] += anchor.slopes[column] * triangle[:, column]
            continue
        if len(rest) > 1:
            mirror = rest[:, 0] / left_over[column]
            mirror[0] += np.copysign(1.0, mirror[0])
            rest -= np.outer(mirror, mirror @ rest / abs(mirror[0]))
            rest[1:, 0] = 0
        rank += 1
    return triangle, estimable, left_over
