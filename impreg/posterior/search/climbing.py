"""Climbing to a local maximum in the unit box, from many starts at once."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from impreg.arrays import Floats, Integers, Mask

# Gains are in the climbers' own units. A move that promises less than this is not tried.
_WORTH_A_MOVE = 1e-8
_MOST_LEAPS = 200
_MOST_SETBACKS = 5  # by then the summit is probably inside the box, where climbing is quicker
_MOST_STEPS = 300
# A climber stops if so many steps gain less than this, or too small a share of its lag.
_PATIENCE, _STALLED, _CATCHING_UP = 8, 1e-7, 0.05
_MEMORY = 8
_FIRST_RADIUS = 0.15
# After a leap fails, only the moves that promised this share of the best one's gain are kept.
_SELECTIVITY = np.array([0.0, 0.25, 0.6, 1.0])


@dataclass
class Climbers:
    """Where `n` climbers stand, in `d` dimensions, and what they see from there."""

    problems: Integers  # (n,) which function each one climbs
    points: Floats  # (n, d)
    heights: Floats  # (n,)
    units: Floats  # (n,) in which a change of height is judged
    slopes: Floats  # (n, d)
    targets: Floats  # (n, d) a side of the box to which each coordinate could move
    gains: Floats  # (n, d) what that move is expected to add to the height

    @classmethod
    def joined(cls, first: Self, second: Self) -> Self:
        names = [field.name for field in fields(cls)]
        return cls(
            *(np.concatenate([getattr(first, name), getattr(second, name)]) for name in names)
        )

    def take(self, which: Integers | Mask) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    def highest(self, most: int) -> Self:
        """Keep each problem's highest climbers, counting those at one height as one."""
        ranked = self.take(np.lexsort((-self.heights, self.problems)))
        is_new = np.diff(ranked.problems, prepend=-1) > 0
        if most == 1:
            return ranked.take(is_new)
        ranked = ranked.take(is_new | (np.diff(ranked.heights, prepend=0) < -1e-7 * ranked.units))
        places = np.arange(len(ranked.problems)) - np.searchsorted(ranked.problems, ranked.problems)
        return ranked.take(places < most)

    def lags(self) -> Floats:
        """Return how far each climber is below the highest one on the same problem."""
        highest = np.full(self.problems.max(initial=0) + 1, -np.inf)
        np.fmax.at(highest, self.problems, self.heights)
        return highest[self.problems] - self.heights

    def put(self, which: Integers, others: Self) -> None:
        for field in fields(self):
            getattr(self, field.name)[which] = getattr(others, field.name)


# Looks around from some points, each for its own problem.
Lookout = Callable[[Integers, Floats], Climbers]


def leap(look: Lookout, climbers: Climbers) -> None:
    """Move coordinates to the sides of the box, many at a time, for as long as that gains."""
    live = np.arange(len(climbers.heights))
    strictness, setbacks = np.zeros((2, len(live)), dtype=int)
    for _ in range(_MOST_LEAPS):
        gains = climbers.gains[live]
        best = gains.max(axis=1)
        is_hopeful = best > _WORTH_A_MOVE * climbers.units[live]
        live, gains, best = live[is_hopeful], gains[is_hopeful], best[is_hopeful, None]
        if not live.size:
            return
        moves = (gains > 0) & (gains >= _SELECTIVITY[strictness[live], None] * best)
        points = np.where(moves, climbers.targets[live], climbers.points[live])
        found = look(climbers.problems[live], points)
        is_better = found.heights > climbers.heights[live]
        climbers.put(live[is_better], found.take(is_better))
        # A failed move is not repeated: the next attempt leaves out at least its weakest part.
        weakest = np.where(moves, gains, np.inf).min(axis=1) / best[:, 0]
        stricter = np.searchsorted(_SELECTIVITY, weakest, side="right")
        strictness[live] = np.where(is_better, np.maximum(strictness[live] - 1, 0), stricter)
        setbacks[live] += ~is_better
        live = live[(strictness[live] < len(_SELECTIVITY)) & (setbacks[live] < _MOST_SETBACKS)]


def climb(look: Lookout, climbers: Climbers, is_slow: Mask) -> None:
    """Take projected quasi-Newton steps, each within a radius that shrinks when a step fails.

    A climber that is not catching up with the best gives up, unless its problem `is_slow`.
    """
    live, radii = np.arange(len(climbers.heights)), np.full(len(climbers.heights), _FIRST_RADIUS)
    history: list[tuple[Floats, Floats]] = []
    earlier = np.full(len(live), -np.inf)
    for count in range(_MOST_STEPS):
        points, slopes = climbers.points[live], climbers.slopes[live]
        is_free = free_to_rise(points, slopes)
        steps = _direction(slopes * is_free, is_free, history, radii)
        is_hopeful = np.vecdot(steps, slopes) > _WORTH_A_MOVE * climbers.units[live]
        if count % _PATIENCE == 0:
            lags = np.where(is_slow[climbers.problems], 0, climbers.lags())
            needed = _STALLED * climbers.units + _CATCHING_UP * lags
            is_hopeful &= (climbers.heights - earlier > needed)[live]
            earlier = climbers.heights.copy()
        if not is_hopeful.any():
            return
        if not is_hopeful.all():
            history = [(moved[is_hopeful], bent[is_hopeful]) for moved, bent in history]
            live, radii = live[is_hopeful], radii[is_hopeful]
            points, slopes, steps = points[is_hopeful], slopes[is_hopeful], steps[is_hopeful]
        found = look(climbers.problems[live], _within_box(points + steps))
        moved = found.points - points
        history = [
            *history[1 - min(_MEMORY, points.shape[1] + 1) :],
            (moved, slopes - found.slopes),
        ]
        is_better = found.heights > climbers.heights[live]
        climbers.put(live[is_better], found.take(is_better))
        lengths = np.abs(steps).max(axis=1)
        radii = np.where(
            is_better, np.clip(3 * lengths, radii, 1), 0.6 * np.minimum(lengths, radii)
        )


def free_to_rise(points: Floats, slopes: Floats) -> Mask:
    """Tell which coordinates can follow their slopes without leaving the box."""
    return np.where(slopes > 0, points < 1, points > 0)


def _within_box(points: Floats) -> Floats:
    """A point that stopped a rounding short of a side would seem free to go on towards it."""
    return np.where(np.abs(points - 0.5) < 0.5 - 1e-10, points, points > 0.5)


def _direction(
    slopes: Floats, is_free: Mask, history: list[tuple[Floats, Floats]], radii: Floats
) -> Floats:
    """Apply the two-loop recursion of L-BFGS to the free coordinates, and cut it to the radius."""
    steps = slopes.copy()
    pairs: list[tuple[Floats, Floats, Floats, Floats]] = []
    softness = _softness(history, is_free)
    scale = radii / (np.abs(softness * slopes).max(axis=1) + 1e-200)
    # Curvature from before a step that found none is stale, and would make the climber creep.
    is_fresh = np.ones(len(slopes), dtype=bool)
    for moved, bent in reversed(history):
        moved, bent = moved * is_free, bent * is_free
        curvature, squares = np.vecdot(moved, bent), np.vecdot(bent, bent)
        is_fresh &= curvature > 1e-6 * np.sqrt(squares * np.vecdot(moved, moved)) + 1e-200
        if not is_fresh.any():
            break
        if not pairs:
            scale = np.where(
                is_fresh, curvature / (np.vecdot(softness * bent, bent) + 1e-300), scale
            )
        inverse = is_fresh / np.where(is_fresh, curvature, 1)
        share = inverse * np.vecdot(moved, steps)
        steps -= share[:, None] * bent
        pairs.append((moved, bent, inverse, share))
    steps *= scale[:, None] * softness
    for moved, bent, inverse, share in reversed(pairs):
        steps += (share - inverse * np.vecdot(bent, steps))[:, None] * moved
    return steps * (radii / np.maximum(np.abs(steps).max(axis=1), radii))[:, None]


def _softness(history: list[tuple[Floats, Floats]], is_free: Mask) -> Floats:
    """Guess each coordinate's inverse curvature from how much its slope has changed lately.

    Their curvatures differ by orders of magnitude, and scaling for that halves the steps.
    """
    if not history or is_free.shape[1] <= 2:
        return np.ones(is_free.shape)
    squares = (np.array([bent for _, bent in history]) * is_free) ** 2
    shares = np.sum(squares / (squares.sum(axis=2, keepdims=True) + 1e-300), axis=0)
    return 1 / np.sqrt(shares + 1e-4 * shares.mean(axis=1, keepdims=True) + 1e-100)
