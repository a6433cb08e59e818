"""Roots of many functions of one variable, found together."""

import math
from collections.abc import Callable

import numpy as np

from impreg.arrays import Floats, Integers

# Evaluates some problems' functions, each at its own point.
Functions = Callable[[Integers, Floats], Floats]

_MOST_ROUNDS = 100
_GRID_POINTS, _ZOOMS = 9, 4
_LONGEST_STEP = 0.3
_GOLDEN = (3 - 5**0.5) / 2


def bracketed_roots(
    function: Functions,
    problems: Integers,
    ends: tuple[Floats, Floats],
    values: tuple[Floats, Floats],
    tolerance: Floats | float,
) -> Floats:
    """Find where each function changes sign between two ends, by Anderson and Björck's method."""
    (old, new), (at_old, at_new) = (each.copy() for each in ends), (each.copy() for each in values)
    allowed = np.broadcast_to(tolerance, new.shape)
    live = np.flatnonzero(at_new != 0)
    for turn in range(_MOST_ROUNDS):
        if not live.size:
            break
        width = old[live] - new[live]
        step = width * at_new[live] / (at_new[live] - at_old[live])
        # A function that is nearly a jump would make the secant crawl.
        is_halving = turn > 6 and turn % 2 == 1
        point = new[live] + (width / 2 if is_halving else step)
        value = function(problems[live], point)
        crossed = np.sign(value) != np.sign(at_new[live])
        damping = 1 - value / at_new[live]
        at_old[live] = np.where(
            crossed, at_new[live], at_old[live] * np.where(damping > 0, damping, 0.5)
        )
        old[live] = np.where(crossed, new[live], old[live])
        has_settled = (np.abs(step) < allowed[live]) & (np.abs(value) <= np.abs(at_new[live]) / 2)
        new[live], at_new[live] = point, value
        live = live[~has_settled & (value != 0) & (np.abs(old[live] - point) > allowed[live])]
    return new


def peaks(
    function: Functions, problems: Integers, points: Floats, values: Floats, rounds: int
) -> tuple[Floats, Floats]:
    """Narrow down each function's peak. Of its (3, n) `points`, the middle one is the highest."""
    (left, middle, right), top = points, values[1]
    for _ in range(rounds if problems.size else 0):
        goes_right = right - middle > middle - left
        point = middle + _GOLDEN * (np.where(goes_right, right, left) - middle)
        value = function(problems, point)
        is_higher = value > top
        beaten = np.where(is_higher, middle, point)
        left = np.where(goes_right == is_higher, beaten, left)
        right = np.where(goes_right != is_higher, beaten, right)
        middle, top = np.where(is_higher, point, middle), np.maximum(value, top)
    return middle, top


def rising_roots(function: Functions, guesses: Floats, step: float, tolerance: float) -> Floats:
    """Find where each rising function crosses zero, by walking out from a guess at first."""
    problems = np.arange(len(guesses))
    if not problems.size:
        return guesses
    near, at_near = guesses.copy(), function(problems, guesses)
    far, at_far, live = near.copy(), at_near.copy(), np.flatnonzero(at_near)
    for doubling in range(_MOST_ROUNDS):
        if not live.size:
            break
        near[live], at_near[live] = far[live], at_far[live]
        far[live] -= np.sign(at_far[live]) * step * 2**doubling
        at_far[live] = function(live, far[live])
        live = live[np.sign(at_far[live]) == np.sign(at_near[live])]
    return bracketed_roots(function, problems, (near, far), (at_near, at_far), tolerance)


def greatest_values(function: Functions, low: Floats, high: Floats) -> Floats:
    """Find each smooth function's maximum between two logarithms, on ever finer grids."""
    problems = np.arange(len(low))
    if not problems.size:
        return low
    for _ in range(_ZOOMS):
        count = max(_GRID_POINTS, math.ceil(np.max(high - low) / _LONGEST_STEP))
        grid = np.linspace(low, high, count, axis=1)
        values = function(problems.repeat(count), grid.ravel()).reshape(grid.shape)
        best = values.argmax(axis=1)
        low, high = (grid[problems, np.clip(best + side, 0, count - 1)] for side in (-1, 1))
    # The top of a parabola through the best three points is nearer still.
    middle = np.clip(best, 1, count - 2)
    left, top, right = (values[problems, middle + side] for side in (-1, 0, 1))
    bend = 2 * top - left - right
    is_peak = (middle == best) & (bend > 0)
    return values[problems, best] + is_peak * (right - left) ** 2 / (8 * np.where(is_peak, bend, 1))
