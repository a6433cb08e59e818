"""The convex problem over the box of prior means, by active sets, for many problems at once."""

import numpy as np

from impreg.arrays import Floats, Integers, Mask

_SLACK = 1e-13


def minimise_over_box(
    matrix: Floats, offset: Floats, floor: Floats, slope: Floats, radius: Floats
) -> Floats:
    """Minimise `sqrt(floor + |matrix @ x + offset|²) − slope @ x` subject to `|x| ≤ radius`.

    Shapes: matrix (n, s, d), offset (n, s), floor (n,), slope (n, d), radius (d,); result (n, d).
    """
    lengths = np.linalg.norm(matrix, axis=1)
    lengths[lengths == 0] = 1
    problems = _Problems(
        matrix / lengths[:, None], offset, floor, slope / lengths, radius * lengths
    )
    x, held = np.zeros_like(slope), np.zeros(slope.shape, dtype=bool)
    live = np.arange(len(x) if len(radius) else 0)
    lowest = np.full(len(x), np.inf)
    # Each round holds one more coordinate, or reaches a face whose minimum is the lowest so far.
    while live.size:
        some = problems.select(live)
        x[live], now_held, at_minimum = some.advance(x[live], held[live])
        released = some.wrongly_held(x[live]) & now_held & at_minimum[:, None]
        held[live], value = now_held & ~released, some.objective(x[live])
        improves = at_minimum & released.any(axis=1) & (value < lowest[live])
        lowest[live[improves]] = value[improves]
        live = live[improves | (~at_minimum & np.isfinite(value))]
    return np.clip(x / lengths, -radius, radius)


class _Problems:
    def __init__(
        self, matrix: Floats, offset: Floats, floor: Floats, slope: Floats, radius: Floats
    ) -> None:
        self.matrix, self.offset, self.floor = matrix, offset, floor
        self.slope, self.radius = slope, radius

    def select(self, live: Integers) -> "_Problems":
        fields = self.matrix, self.offset, self.floor, self.slope, self.radius
        return _Problems(*(field[live] for field in fields))

    def residual(self, x: Floats) -> Floats:
        return np.einsum("nsd,nd->ns", self.matrix, x) + self.offset

    def length(self, x: Floats) -> Floats:
        return np.sqrt(self.floor + np.sum(self.residual(x) ** 2, axis=1))

    def objective(self, x: Floats) -> Floats:
        return self.length(x) - np.sum(self.slope * x, axis=1)

    def pushes(self, x: Floats) -> Floats:
        return np.einsum("nsd,ns->nd", self.matrix, self.residual(x))

    def advance(self, x: Floats, held: Mask) -> tuple[Floats, Mask, Mask]:
        """Move towards the best point of the face that `held` defines; say if it is reached."""
        step, unbounded = self._step(x, ~held)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            room = np.where(step != 0, (np.copysign(self.radius, step) - x) / step, np.inf)
        nearest = room.min(axis=1, keepdims=True)
        blocked = (nearest[:, 0] < 1) | unbounded
        hit = blocked[:, None] & (room == nearest)
        moved = np.where(
            hit, np.copysign(self.radius, step), x + np.where(blocked[:, None], nearest, 1) * step
        )
        # Clipping the whole step often settles many coordinates in one round.
        clipped = np.clip(x + step, -self.radius, self.radius)
        leaps = (blocked & (self.objective(clipped) < self.objective(moved)))[:, None]
        return np.where(leaps, clipped, moved), held | np.where(leaps, room < 1, hit), ~blocked

    def wrongly_held(self, x: Floats) -> Mask:
        """Find where moving in from the box's side would lower the objective."""
        length = self.length(x)[:, None]
        return np.sign(x) * (self.pushes(x) - length * self.slope) > _SLACK * length

    def _step(self, x: Floats, free: Mask) -> tuple[Floats, Mask]:
        """Step to the minimum over the free coordinates or, if there is none, downhill."""
        columns = self.matrix * free[:, None]
        gram = columns.swapaxes(1, 2) @ columns
        diagonal = np.arange(x.shape[1])
        gram[:, diagonal, diagonal] = 1 + 1e-14
        targets = np.stack([-self.pushes(x), self.slope], axis=2) * free[:, :, None]
        to_centre, along = np.moveaxis(np.linalg.solve(gram, targets), 2, 0)
        slack = 1 - np.sum(along * self.slope, axis=1)
        unbounded = slack <= 0
        distance = self.length(x + to_centre) / np.sqrt(np.where(unbounded, 1, slack))
        return np.where(unbounded[:, None], along, to_centre + distance[:, None] * along), unbounded
