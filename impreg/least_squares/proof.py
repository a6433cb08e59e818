"""Proving from the full sums that the anchor cost no digits. docs/method.md derives the test."""

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.design.structure import Design
from impreg.errors import ImpregError
from impreg.least_squares.blocks import Anchor
from impreg.least_squares.solution import LeastSquares, solve_factor, uncentred
from impreg.limits import MAX_MAGNITUDE

_MOST_GROWTH = 16  # how many times a plain QR's bound on rounding the anchor may add
_SUM_ROUNDING = 1e-12


def proven_solution(factor: Floats, anchor: Anchor, rows: int, tol: float) -> LeastSquares | None:
    """Solve the anchored factor, or return None if the anchor may have spoilt it.

    A subtraction rounds in proportion to what it takes away. So whatever the anchor took from a
    column, or from the response, must be no larger than the sizes at which a plain QR rounds.
    """
    plain = _without_anchor(factor, anchor)
    if not _is_in_range(plain).all():
        return None
    lengths = np.linalg.norm(plain, axis=0)
    column_lengths, response_length = lengths[:-1], lengths[-1]
    anchored_lengths = np.linalg.norm(factor[:, :-1], axis=0)
    intercept_length = anchored_lengths[0]  # without an intercept, centre and level are zero

    taken_from_columns = np.abs(anchor.centre) * intercept_length
    if not (taken_from_columns <= _MOST_GROWTH * column_lengths).all():
        return None

    solved = solve_factor(factor, anchor, rows, tol)
    guessed_terms = np.append(anchor.slopes * anchored_lengths, anchor.level * intercept_length)
    fitted_terms = solved.coefficients * column_lengths[solved.estimable]
    plain_size = np.linalg.norm(np.append(fitted_terms, response_length))
    if np.linalg.norm(guessed_terms) <= _MOST_GROWTH * plain_size < np.inf:
        return solved
    return None


def may_be_exact(solved: LeastSquares, factor: Floats, anchor: Anchor) -> bool:
    """Tell whether the rounding of long sums could be all that keeps the fit from being perfect."""
    lengths = np.linalg.norm(uncentred(factor, anchor), axis=0)[solved.estimable]
    size = np.linalg.norm(solved.coefficients * lengths)
    return not solved.exact and bool(np.sqrt(solved.rss) < _SUM_ROUNDING * size)


def check_magnitudes(design: Design, factor: Floats) -> None:
    """Refuse columns that are too large or small to square. The factor must have no anchor."""
    in_range = _is_in_range(factor)
    if not in_range.all():
        name = (*design.column_names(), design.response)[int(in_range.argmin())]
        raise ImpregError(
            f'"{name}", times the root of any weights, is outside the range that impreg works in '
            f"({1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}). Change its units."
        )


def _without_anchor(factor: Floats, anchor: Anchor) -> Floats:
    """Return the factor of the columns and the response as they were given."""
    plain = factor.copy()
    plain[:-1, :-1] = uncentred(factor, anchor)
    plain[:, -1] += factor[:, :-1] @ anchor.slopes + factor[:, 0] * anchor.level
    return plain


def _is_in_range(factor: Floats) -> Mask:
    sizes = np.abs(factor).max(axis=0)
    return (sizes == 0) | ((sizes > 1 / MAX_MAGNITUDE) & (sizes < MAX_MAGNITUDE))
