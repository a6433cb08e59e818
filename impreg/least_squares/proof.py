"""The full sums prove that the anchor cost no digits. docs/method.md derives the test."""

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.design.structure import Design
from impreg.errors import ImpregError
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.estimates import LeastSquares
from impreg.least_squares.solution import solve_triangle
from impreg.limits import MAX_MAGNITUDE

_MOST_GROWTH = 16  # how many times a plain QR's bound on rounding the anchor may add
_SUM_ROUNDING = 1e-12


def proven_solution(triangle: Floats, anchor: Anchor, rows: int, tol: float) -> LeastSquares | None:
    """Solve the anchored triangle, or return None if the anchor may have spoilt it.

    A subtraction rounds in proportion to what it takes away. So whatever the anchor took from a
    column, or from the response, must be no larger than the sizes at which a plain QR rounds.
    """
    plain = anchor.undone(triangle)
    if not _is_in_range(plain).all():
        return None
    lengths = np.linalg.norm(plain, axis=0)
    column_lengths, response_length = lengths[:-1], lengths[-1]
    anchored_lengths = np.linalg.norm(triangle[:, :-1], axis=0)
    intercept_length = anchored_lengths[0]  # without an intercept, centre and level are zero

    taken_from_columns = np.abs(anchor.centre) * intercept_length
    if not (taken_from_columns <= _MOST_GROWTH * column_lengths).all():
        return None

    solution = solve_triangle(triangle, anchor, rows, tol)
    guessed_terms = np.append(anchor.slopes * anchored_lengths, anchor.level * intercept_length)
    fitted_terms = solution.coefficients * column_lengths[solution.estimable]
    plain_size = np.linalg.norm(np.append(fitted_terms, response_length))
    if np.linalg.norm(guessed_terms) <= _MOST_GROWTH * plain_size < np.inf:
        return solution
    return None


def may_be_exact(solution: LeastSquares, triangle: Floats, anchor: Anchor) -> bool:
    """Tell whether the rounding of long sums could be all that keeps the fit from being perfect."""
    lengths = np.linalg.norm(anchor.uncentred(triangle), axis=0)[solution.estimable]
    size = np.linalg.norm(solution.coefficients * lengths)
    return not solution.exact and bool(np.sqrt(solution.rss) < _SUM_ROUNDING * size)


def check_magnitudes(design: Design, triangle: Floats) -> None:
    """Refuse columns that are too large or small to square. The triangle must have no anchor."""
    in_range = _is_in_range(triangle)
    if not in_range.all():
        name = (*design.column_names(), design.response)[int(in_range.argmin())]
        raise ImpregError(
            f'"{name}", times the root of any weights, is outside the range that impreg works in '
            f"({1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}). Change its units."
        )


def _is_in_range(triangle: Floats) -> Mask:
    sizes = np.abs(triangle).max(axis=0)
    return (sizes == 0) | ((sizes > 1 / MAX_MAGNITUDE) & (sizes < MAX_MAGNITUDE))
