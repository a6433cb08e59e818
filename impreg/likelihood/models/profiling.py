"""Tracing a profile likelihood. The model's own package does every refit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.likelihood.models.sparsity import lopsided
from impreg.posterior.profile.curve import Profile


class _Extent(NamedTuple):
    """How far a profile goes: both a `reach` past the values that it must cover, and a `fall`.

    Distances are in units of the linear predictor, and falls in units of log likelihood.
    """

    reach: float
    fall: float
    coarseness: float  # the roughness allowed far out, as a share of the fall


_WHOLE, _SHORT = _Extent(12.0, 60.0, 0.0), _Extent(3.0, 20.0, 0.25)
_LEAST_FALL = 12.0  # a profile that stops short of both this and its reach is of no use
_LEVEL = 2e-6  # a change that counts as none
_ROUGHNESS = 0.006
_MOST_REFITS, _MOST_FAILURES = 120, 4
_SUSPECT_ERROR, _VAST_ERROR = 15.0, 30.0
_CORRELATED = 0.3


class Refit(NamedTuple):
    """A model was fitted with one column's coefficient held fixed, as an offset."""

    log_likelihood: float
    slope: float  # of the log likelihood, in the held coefficient
    coefficients: Floats  # of the free columns
    covariance: Floats


# Takes the held coefficient and starting values, if there are any. It gives None if the fit fails.
Refitter = Callable[[float, Floats | None], Refit | None]


@dataclass(frozen=True, eq=False)
class Refittable:
    """`holding` takes the free columns and the held one, and prepares to refit with them.

    The columns are the model's estimable ones, unless a simpler model stands in for it.
    """

    names: tuple[str, ...]
    columns: Floats  # (rows, names)
    holding: Callable[[Floats, Floats], Refitter]


class _Node(NamedTuple):
    value: float
    refit: Refit


class Profiler:
    """It profiles combinations of the coefficients, starting from the model's own `best` fit."""

    def __init__(self, model: Refittable, best: Refit) -> None:
        self._model, self._best = model, best
        # Least squares on the columns tells how far a coefficient moves the linear predictor.
        self._spreading = np.linalg.pinv(model.columns / _sizes(model.columns))
        self._spreading /= _sizes(model.columns)[:, None]

    @cached_property
    def separated(self) -> Mask:
        """Find the coefficients with no finite estimate: moving them on costs no likelihood."""
        each = np.eye(len(self._best.coefficients))
        found = np.array([self._is_suspect(one) and self._never_falls(one) for one in each])
        # Only another vast error can be correlated with a vast one.
        errors = np.sqrt(np.abs(np.diag(self._best.covariance)))
        shared = np.abs(self._best.covariance[found]) > _CORRELATED * np.outer(
            errors[found], errors
        )
        return found | shared.any(axis=0)

    def _never_falls(self, weights: Floats) -> bool:
        """Move a coefficient either way, with the others following as their covariance has it."""
        line, shared = _Line(self._model, weights), self._best.covariance @ weights
        step = 3 * self._unit(weights) * shared / (weights @ shared)
        for moved in self._best.coefficients + step, self._best.coefficients - step:
            value = float(weights @ moved)
            refit = line.refit(value, moved[line.free]) or line.refit(value, None)
            if refit is None or self._fall(refit) < 1e-3:
                return True
        return False

    def sparse(self, errors: Floats) -> Mask:
        """Find the coefficients whose likelihood is far from normal, within `errors`."""
        columns = self._model.columns

        def fall(step: Floats) -> float:
            moved = columns @ (self._best.coefficients + step)
            refit = self._model.holding(columns[:, :0], moved)(1.0, None)
            return np.inf if refit is None else self._fall(refit)

        # An error of zero makes a step of zero, which spares the coefficients that have no peak.
        return lopsided(columns, self._best.covariance, np.where(self.separated, 0, errors), fall)

    def profile(self, weights: Floats, covered: Floats, *, is_whole: bool) -> Profile | None:
        """Trace the profile past the `covered` values, or return None if refits fail too soon.

        A whole profile goes further, in finer steps, and keeps the other coefficients.
        """
        line, unit = _Line(self._model, weights), self._unit(weights)
        origin, step = 0.0, unit / 2
        start: Floats | None = None
        if not self._is_suspect(weights):
            origin = float(weights @ self._best.coefficients)
            step = min(1.5 * self._error(weights), unit)
            start = self._best.coefficients[line.free]
        if (first := line.refit(origin, start)) is None:
            return None
        sides, extent = [], _WHOLE if is_whole else _SHORT
        for side in (-1, 1):
            goal = side * (max(side * origin, *side * covered) + extent.reach * unit)
            nodes = self._walk(line, _Node(origin, first), side * step, goal, extent, unit)
            if nodes is None:
                return None
            sides.append(nodes)
        whole = line.profile([*sides[0][:0:-1], *sides[1]])
        whole = replace(whole, escapes=self._escapes(whole))
        return whole if is_whole else replace(whole, coefficients=None, covariances=None)

    def _escapes(self, profile: Profile) -> Floats | None:
        """Find the directions in which the refits are still separated.

        They are the same at every value of the profiled quantity. Far out, other directions come
        to have vast errors too, so they are read from a refit that has the fewest.
        """
        if not self.separated.any():
            return None
        assert profile.covariances is not None
        columns, likeliest = self._model.columns, np.argsort(-profile.heights)
        fewest = min(_vast_directions(columns, profile.covariances[likeliest]), key=len)
        escapes = fewest * self.separated
        return escapes if escapes.any() else None

    def _walk(
        self, line: "_Line", first: _Node, step: float, goal: float, extent: _Extent, unit: float
    ) -> list[_Node] | None:
        """Step outwards, as far at a time as a cubic can follow the curve."""
        nodes, failures = [first], 0
        for _ in range(_MOST_REFITS):
            last = nodes[-1]
            node = line.next_node(nodes, last.value + step)
            if node is None:
                failures, step = failures + 1, step / 3
                if failures > _MOST_FAILURES:
                    break
                continue
            rise = node.refit.log_likelihood - last.refit.log_likelihood
            # The trapezium rule is exact for a normal curve, so this measures the departure.
            roughness = abs(rise - step * (node.refit.slope + last.refit.slope) / 2)
            nearest = max(min(self._fall(last.refit), self._fall(node.refit)), 0)
            allowed = _ROUGHNESS * (1 + nearest / 2 + (min(nearest, 40) / 8) ** 2)
            if nearest > _LEAST_FALL:
                allowed = max(allowed, extent.coarseness * self._fall(node.refit))
            growth = (allowed / max(roughness, 1e-12)) ** (1 / 3)
            if growth > 0.6:
                nodes.append(node)
                is_level = max(abs(rise), abs(step * node.refit.slope)) < _LEVEL
                if is_level and abs(step) >= 2 * unit and self._fall(node.refit) < 1e-3:
                    nodes[-1] = _Node(node.value, node.refit._replace(slope=0.0))
                    return nodes
                is_falling = step * node.refit.slope < 0
                if (
                    is_falling
                    and self._fall(node.refit) > extent.fall
                    and (node.value - goal) * step > 0
                ):
                    return nodes
            step *= float(np.clip(growth, 0.2, 2 if nearest < _LEAST_FALL else 4))
        value, end = nodes[-1]
        is_far = self._fall(end) > _LEAST_FALL or (value - goal) * step > 0
        return nodes if is_far and step * end.slope < 0 else None

    def _fall(self, refit: Refit) -> float:
        return self._best.log_likelihood - refit.log_likelihood

    def _error(self, weights: Floats) -> float:
        return float(np.sqrt(np.abs(weights @ self._best.covariance @ weights)))

    def _unit(self, weights: Floats) -> float:
        """Return the change in a quantity that moves the linear predictor by about 1."""
        direction = weights @ self._spreading
        return float(direction @ direction / max(np.ptp(direction), np.abs(direction).max()))

    def _is_suspect(self, weights: Floats) -> bool:
        """Tell whether the standard error is so large that the estimate may be infinite."""
        return not 0 < self._error(weights) < _SUSPECT_ERROR * self._unit(weights)


class _Line:
    """The model, rewritten so that one combination is a coefficient that can be held fixed."""

    def __init__(self, model: Refittable, weights: Floats) -> None:
        self._weights, self._pivot = weights, int(np.abs(weights).argmax())
        self.free = np.delete(np.arange(len(weights)), self._pivot)
        # This takes the free coefficients to all of them, with the combination at 0.
        self._spread = np.eye(len(weights))[:, self.free]
        self._spread[self._pivot] = -weights[self.free] / weights[self._pivot]
        held = model.columns[:, self._pivot] / weights[self._pivot]
        free_columns = model.columns[:, self.free] - np.outer(held, weights[self.free])
        self.refit = model.holding(free_columns, held)

    def next_node(self, nodes: list[_Node], value: float) -> _Node | None:
        """Refit from where the last nodes point, or else afresh. The curve must stay concave."""
        last, step = nodes[-1].refit, value - nodes[-1].value
        guess = last.coefficients
        if len(nodes) > 1:
            trend = (guess - nodes[-2].refit.coefficients) / (nodes[-1].value - nodes[-2].value)
            guess = guess + step * trend
        for start in (guess, None):
            if (refit := self.refit(value, start)) is not None:
                rise = refit.log_likelihood - last.log_likelihood
                slack = 1e-5 + 1e-3 * abs(rise)
                if step * refit.slope - slack <= rise <= step * last.slope + slack:
                    return _Node(value, refit)
        return None

    def profile(self, nodes: list[_Node]) -> Profile:
        values = np.array([node.value for node in nodes])
        heights, slopes, free, covariances = (
            np.array(part) for part in zip(*(node.refit for node in nodes), strict=True)
        )
        curve = self._weights, values, heights - heights.max(), slopes
        coefficients = free @ self._spread.T
        coefficients[:, self._pivot] += values / self._weights[self._pivot]
        spread = self._spread @ covariances @ self._spread.T
        return Profile(*curve, coefficients, (spread + spread.transpose(0, 2, 1)) / 2)


def checked_refit(
    log_likelihood: float, slope: float, coefficients: object, covariance: object
) -> Refit | None:
    """Shape a package's results, or return None if any is not finite."""
    free = np.array(coefficients, dtype=float).ravel()
    matrix = np.array(covariance, dtype=float).reshape(len(free), len(free))
    if not np.isfinite([log_likelihood, slope, *free, matrix.sum()]).all():
        return None
    return Refit(float(log_likelihood), float(slope), free, matrix)


def _vast_directions(columns: Floats, covariances: Floats) -> Iterator[Floats]:
    """Yield, as rows, the directions in which one error moves the linear predictor vastly."""
    triangle = np.linalg.qr(columns, mode="r")
    for covariance in covariances:
        variances, axes = np.linalg.eigh(triangle @ covariance @ triangle.T)
        steps = np.linalg.solve(triangle, axes * np.sqrt(np.abs(variances)))
        moves = columns @ steps
        # A shift of all rows alike is nothing to a Cox model, and is vast only if it is enormous.
        reaches = np.maximum(np.ptp(moves, axis=0), np.abs(moves[0]) / 1e4)
        vast = steps[:, reaches > _VAST_ERROR]
        # A coefficient that owes little of its variance to these directions is finite.
        own = np.diag(covariance)
        vast[((vast**2).sum(axis=1) < own / 2) | (own == 0)] = 0
        yield (vast / reaches[reaches > _VAST_ERROR]).T


def _sizes(columns: Floats) -> Floats:
    return np.maximum(np.abs(columns).max(axis=0), 1e-300)
