"""A profile likelihood, known at some values and interpolated between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from impreg.arrays import Floats, Integers, Mask

_FINE_STEPS = 16
_AT_PEAK = 1e-3  # a log likelihood this near to the greatest is as good as the greatest
_CANCELLED = 1e-3  # a sum this small beside its terms is zero, but for the refits' own error


@dataclass(frozen=True, eq=False)
class Profile:
    """The likelihood of one combination of `p` coefficients, from refits at `n` of its values.

    It is log-concave. Past the last refit its logarithm goes on in a straight line.
    """

    weights: Floats  # (p,) of the combination
    values: Floats  # (n,) rising
    heights: Floats  # (n,) the log likelihood, less its greatest value
    slopes: Floats  # (n,) of the heights; 0 at an end where the likelihood never falls
    coefficients: Floats | None = None  # (n, p) from each refit; a short profile has none
    covariances: Floats | None = None  # (n, p, p) of those, given the value
    escapes: Floats | None = None  # (k, p) directions in which those run off to infinity

    @property
    def open_ends(self) -> Mask:
        """Whether the likelihood stays high for ever towards the left, and towards the right."""
        return self.slopes[[0, -1]] == 0

    @property
    def is_separated(self) -> bool:
        """Whether the quantity has no finite estimate."""
        return bool(self.open_ends.any())

    @cached_property
    def fine_values(self) -> Floats:
        steps = np.linspace(self.values[:-1], self.values[1:], _FINE_STEPS, endpoint=False, axis=1)
        return np.append(steps, self.values[-1])

    @cached_property
    def fine_slopes(self) -> Floats:
        """These are the slopes at `fine_values`."""
        piece, offset = _pieces(self.values, self.fine_values)
        _, linear, square, cube = self._cubics[:, piece]
        return linear + offset * (2 * square + 3 * offset * cube)

    @cached_property
    def peak(self) -> float:
        """This is the estimate or, if there is none, where the likelihood has levelled off."""
        heights = self.height_at(self.fine_values)
        if not self.is_separated:
            return float(self.values[self.heights.argmax()])
        level = self.fine_values[heights > -_AT_PEAK]
        if self.open_ends.all():
            return float(np.median(level))
        return float(level[-1] if self.open_ends[0] else level[0])

    @cached_property
    def width(self) -> float:
        """For a normal curve, this is about the standard error."""
        distances = np.abs(self.fine_values - self.peak)
        fallen = distances[self.height_at(self.fine_values) < -2]
        return float(fallen.min() / 2 if fallen.size else np.diff(self.values).min())

    def height_at(self, values: Floats) -> Floats:
        return _evaluated(self._cubics, *_pieces(self.values, values))

    def signed_root_at(self, values: Floats) -> Floats:
        """Return the signed root of the deviance, which is Wald's z for a normal curve."""
        return np.sign(values - self.peak) * np.sqrt(np.maximum(-2 * self.height_at(values), 0))

    def multiples(self, weights: Floats) -> Floats:
        """Tell what multiple of this quantity each row of weights is, or NaN if it is none."""
        pivot = np.abs(self.weights).argmax()
        factors = weights[:, pivot] / self.weights[pivot]
        is_same = np.isclose(weights, np.outer(factors, self.weights), rtol=1e-12, atol=0)
        return np.where(is_same.all(axis=1) & (factors != 0), factors, np.nan)

    def leaves_unbounded(self, weights: Floats) -> Mask:
        """Tell which rows of weights have no finite estimate even when this quantity is known."""
        if self.escapes is None:
            return np.zeros(len(weights), dtype=bool)
        moves = np.linalg.norm(weights @ self.escapes.T, axis=1)
        return moves > _CANCELLED * np.linalg.norm(np.abs(weights) @ np.abs(self.escapes.T), axis=1)

    def times(self, factor: float) -> "Profile":
        """Return the profile of a multiple of the quantity."""
        if factor == 1:
            return self
        order = slice(None, None, 1 if factor > 0 else -1)
        return Profile(
            factor * self.weights,
            factor * self.values[order],
            self.heights[order],
            self.slopes[order] / factor,
            None if self.coefficients is None else self.coefficients[order],
            None if self.covariances is None else self.covariances[order],
            self.escapes,
        )

    @cached_property
    def _cubics(self) -> Floats:
        return _cubics(self.values, self.heights, self.slopes)


class Companions:
    """Other quantities. Given the profiled one each is normal, as the refits found it."""

    def __init__(self, profile: Profile, weights: Floats) -> None:
        assert profile.coefficients is not None and profile.covariances is not None
        self._values = profile.values
        means = weights @ profile.coefficients.T
        variances = np.vecdot(weights @ profile.covariances, weights).T
        log_sds = np.log(np.maximum(variances, 1e-200)) / 2
        slopes = np.gradient(means, self._values, axis=1, edge_order=2)
        self._means = _cubics(self._values, means, slopes)
        bends = np.gradient(log_sds, self._values, axis=1)
        bends[:, [0, -1]] = 0
        self._log_sds = _cubics(self._values, log_sds, bends)
        # This is how far the profiled quantity must move to shift each of them by its own sd.
        with np.errstate(divide="ignore", over="ignore"):
            self.leeway = (np.exp(log_sds) / np.abs(slopes))[:, profile.heights > -8].min(axis=1)

    def given(self, rows: Integers, values: Floats) -> tuple[Floats, Floats]:
        """Return the means and sds of `n` quantities, each at its own row of (n, k) values."""
        piece, offset = _pieces(self._values, values)
        piece = piece + rows[:, None] * (len(self._values) + 1)
        means = _evaluated(self._means.reshape(4, -1), piece, offset)
        return means, np.exp(_evaluated(self._log_sds.reshape(4, -1), piece, offset))


def _cubics(values: Floats, heights: Floats, slopes: Floats) -> Floats:
    """Return the four coefficients of Hermite's cubic on each piece, with a line at each end."""
    steps = np.diff(values)
    chords, left, right = np.diff(heights) / steps, slopes[..., :-1], slopes[..., 1:]
    cubics = np.zeros((4, *heights.shape[:-1], len(values) + 1))
    cubics[0, ..., 1:], cubics[1, ..., 1:] = heights, slopes
    cubics[:2, ..., 0] = cubics[:2, ..., 1]
    cubics[2, ..., 1:-1] = (3 * chords - 2 * left - right) / steps
    cubics[3, ..., 1:-1] = (left + right - 2 * chords) / steps**2
    return cubics


def _pieces(knots: Floats, values: Floats) -> tuple[Integers, Floats]:
    piece = np.searchsorted(knots, values, side="right")
    return piece, values - knots[np.maximum(piece - 1, 0)]


def _evaluated(cubics: Floats, piece: Integers, offset: Floats) -> Floats:
    constant, linear, square, cube = (each.take(piece) for each in cubics)
    return constant + offset * (linear + offset * (square + offset * cube))
