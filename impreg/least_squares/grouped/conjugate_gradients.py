"""Conjugate gradients solve the equations of the absorbed effects, which are singular."""

from collections.abc import Callable

import numpy as np

from impreg import limits
from impreg.arrays import Floats
from impreg.errors import ImpregError

# As a share of the levels' weights, a curvature below this is rounding alone.
_NULL_CURVATURE = 1e-14


def conjugate_gradients(
    multiply: Callable[[Floats], Floats],
    diagonal: Floats,
    weights: Floats,
    targets: Floats,
    allowed: Floats,
    least_share: float,
) -> Floats:
    """Solve for each column of `targets`, until its error is about as small as is `allowed`.

    The matrix has this `diagonal`, and was made by subtracting from the levels' `weights`. A level
    stays at zero if that left no more than `least_share` of its weight.

    Rounding leaves a part of each target that nothing can match. A column that gets down to
    that part starts to drift, so its best solution is kept and not its last.
    """
    is_free = diagonal > least_share * weights
    scaling = np.divide(1, diagonal, out=np.zeros_like(diagonal), where=is_free)[:, None]
    residual, solution, best = targets.copy(), np.zeros_like(targets), np.zeros_like(targets)
    direction = scaling * residual
    squares = smallest = _dots(residual, direction)
    active = np.sqrt(squares) > allowed
    for iteration in range(1, limits.MAX_ITERATIONS + 1):
        if not active.any():
            return best
        image = multiply(direction)
        curvature = _dots(direction, image)
        active &= curvature > _NULL_CURVATURE * (weights @ direction**2)
        step = np.divide(squares, curvature, out=np.zeros_like(squares), where=active)
        solution += step * direction
        residual -= step * image
        scaled = scaling * residual
        previous, squares = squares, _dots(residual, scaled)
        np.copyto(best, solution, where=squares < smallest)
        smallest = np.minimum(smallest, squares)
        # The error exceeds the residual by the root of the condition, and so does the count.
        active &= np.sqrt(squares) * iteration > allowed
        direction *= np.divide(squares, previous, out=np.zeros_like(squares), where=active)
        direction += scaled
    if active.any():
        raise ImpregError(
            f"The absorbed effects did not converge in {limits.MAX_ITERATIONS:,} iterations: few "
            "rows link their levels. Absorb fewer effects, or their combination, as in | a^b."
        )
    return best


def _dots(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->j", first, second)
