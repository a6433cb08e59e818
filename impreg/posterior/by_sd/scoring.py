"""Summaries of mixtures, and how each changes with the mixture's components."""

from typing import Protocol

import numpy as np
from scipy import special

from impreg.arrays import Floats, Integers
from impreg.posterior import student
from impreg.posterior.by_sd.mixtures import Mixtures, Slopes
from impreg.posterior.measures import Between, Interval, Mean, Measure, Quantile, Sd, Tail

_MOST_ROUNDS = 200
_TINY = 1e-300


class Scorer(Protocol):
    """Turns a measure into a score that rises with it.

    Each mixture is that of the quantity in `rows`, and seeks the upper bound if its `sign` is 1
    or the lower if it is -1. Both arrays broadcast against all but the mixtures' last axis.
    """

    def score(self, mixtures: Mixtures, rows: Integers, signs: Floats) -> Floats: ...

    def slopes(
        self, mixtures: Mixtures, rows: Integers, signs: Floats
    ) -> tuple[Floats, Floats, Slopes]:
        """Return the score, the unit in which to judge a change in it, and its derivatives."""

    def proxy(self, mixtures: Mixtures, rows: Integers, signs: Floats, score: Floats) -> Floats:
        """Return a cheap stand-in, which orders mixtures correctly against one with `score`."""

    def rough(self, means: Floats, sds: Floats, rows: Integers, signs: Floats) -> Floats:
        """Return something that rises with the score of a normal posterior."""

    def measure(self, score: Floats) -> Floats:
        """Convert the (2, q) best scores to the bounds themselves."""


def scorer_for(measure: Measure, origins: Floats, df: float) -> Scorer:
    """Each component of the mixtures is Student's t with `df` degrees of freedom."""
    if isinstance(measure, Mean):
        return MeanScorer(origins)
    if isinstance(measure, Sd):
        return SdScorer(df)
    if isinstance(measure, Interval):
        return QuantileScorer(origins, df, (1 - measure.level) / 2, end=None)
    if isinstance(measure, Quantile):
        end = 1.0 if measure.probability > 0.5 else -1.0
        return QuantileScorer(origins, df, min(measure.probability, 1 - measure.probability), end)
    if isinstance(measure, Tail):
        return ProbabilityScorer(df, [(measure.threshold - origins, measure.direction)])
    assert isinstance(measure, Between)
    return ProbabilityScorer(df, [(measure.above - origins, 1), (measure.below - origins, -1)])


class MeanScorer:
    def __init__(self, origins: Floats) -> None:
        self._origins = origins

    def score(self, mixtures: Mixtures, rows: Integers, signs: Floats) -> Floats:
        return mixtures.average(mixtures.means)

    def slopes(
        self, mixtures: Mixtures, rows: Integers, signs: Floats
    ) -> tuple[Floats, Floats, Slopes]:
        mean, weights = mixtures.average(mixtures.means), mixtures.weights
        slopes = Slopes(weights * (mixtures.means - mean[:, None]), weights, 0 * weights)
        return mean, mixtures.typical_scale(), slopes

    def proxy(self, mixtures: Mixtures, rows: Integers, signs: Floats, score: Floats) -> Floats:
        return self.score(mixtures, rows, signs)

    def rough(self, means: Floats, sds: Floats, rows: Integers, signs: Floats) -> Floats:
        return means

    def measure(self, score: Floats) -> Floats:
        return self._origins + score


class SdScorer:
    """The score is the log of the variance."""

    def __init__(self, df: float) -> None:
        self._df = df

    def score(self, mixtures: Mixtures, rows: Integers, signs: Floats) -> Floats:
        return 2 * np.log(mixtures.moments()[1])

    def slopes(
        self, mixtures: Mixtures, rows: Integers, signs: Floats
    ) -> tuple[Floats, Floats, Slopes]:
        away = mixtures.means - mixtures.average(mixtures.means)[:, None]
        squares = mixtures.variances + away**2
        variance = mixtures.average(squares)
        relative = mixtures.weights / variance[:, None]
        slopes = Slopes(relative * squares - mixtures.weights, 2 * relative * away, relative)
        return np.log(variance), np.ones(len(variance)), slopes

    def proxy(self, mixtures: Mixtures, rows: Integers, signs: Floats, score: Floats) -> Floats:
        return self.score(mixtures, rows, signs)

    def rough(self, means: Floats, sds: Floats, rows: Integers, signs: Floats) -> Floats:
        return sds

    def measure(self, score: Floats) -> Floats:
        return student.standard_deviation(self._df, np.exp(score / 2))


class QuantileScorer:
    """The quantile leaves `tail` above it if `end` is 1, and below it if `end` is -1.

    Without an `end`, each side of the search takes its own end of the interval.
    """

    def __init__(self, origins: Floats, df: float, tail: float, end: float | None) -> None:
        self._origins, self._df, self._tail, self._end = origins, df, tail, end
        self._critical = -student.quantile(df, tail)

    def score(self, mixtures: Mixtures, rows: Integers, signs: Floats) -> Floats:
        ends = self._ends(signs)
        return ends * self._upper_quantile(mixtures, ends[..., None] * mixtures.means)

    def slopes(
        self, mixtures: Mixtures, rows: Integers, signs: Floats
    ) -> tuple[Floats, Floats, Slopes]:
        quantile, ends = self.score(mixtures, rows, signs), self._ends(signs)[:, None]
        scales = np.sqrt(mixtures.variances)
        z = (quantile[:, None] - mixtures.means) / scales
        densities = mixtures.weights * np.exp(student.log_density(self._df, z)) / scales
        density = densities.sum(axis=1, keepdims=True) + 1e-30 / scales[:, :1]
        excess = ends * mixtures.weights * (student.cdf(self._df, -ends * z) - self._tail)
        shares = densities / density
        slopes = Slopes(excess / density, shares, shares * z / (2 * scales))
        return quantile, mixtures.typical_scale(), slopes

    def proxy(self, mixtures: Mixtures, rows: Integers, signs: Floats, score: Floats) -> Floats:
        """Compare the probability beyond the known quantile, which needs no root to be found."""
        ends = self._ends(signs)
        z = ends[..., None] * (mixtures.means - score[..., None]) / np.sqrt(mixtures.variances)
        beyond = mixtures.average(student.cdf(self._df, z))
        return score + ends * (beyond / self._tail - 1) * mixtures.typical_scale()

    def rough(self, means: Floats, sds: Floats, rows: Integers, signs: Floats) -> Floats:
        return means + self._ends(signs) * self._critical * sds

    def measure(self, score: Floats) -> Floats:
        return self._origins + score

    def _ends(self, signs: Floats) -> Floats:
        return signs if self._end is None else np.full_like(signs, self._end)

    def _upper_quantile(self, mixtures: Mixtures, means: Floats) -> Floats:
        """Use Newton's method on the normal score of the tail, and bisect where it overshoots."""
        scales, unit = np.sqrt(mixtures.variances), mixtures.typical_scale()
        own = means + self._critical * scales
        low, high = own.min(axis=-1), own.max(axis=-1)
        if means.shape[-1] == 1:
            return low
        first = np.clip(mixtures.average(means) + 1.02 * self._critical * unit, low, high)
        quantile, heights = first, mixtures.weights / scales
        unit = unit + 1e-9 * np.abs(first)  # a tolerance must be above the rounding
        for _ in range(_MOST_ROUNDS):
            z = (means - quantile[..., None]) / scales
            beyond = np.clip(mixtures.average(special.ndtr(z)), _TINY, 1 - 1e-16)
            score = special.ndtri(beyond)
            density = np.vecdot(heights, np.exp(z * z / -2)) + _TINY
            with np.errstate(over="ignore"):
                step = (score + self._critical) * np.exp(score * score / -2) / density
            if np.all(np.abs(step) < 1e-5 * unit):
                return quantile + step
            low, high = np.where(step > 0, quantile, low), np.where(step > 0, high, quantile)
            quantile = quantile + step
            is_astray = (quantile < low) | (quantile > high)
            if is_astray.any():
                # Heavy tails leave the bracket very wide, so it is halved on a logarithmic scale.
                middle = (np.arcsinh((low - first) / unit) + np.arcsinh((high - first) / unit)) / 2
                quantile = np.where(is_astray, first + unit * np.sinh(middle), quantile)
                if np.all((np.abs(step) < 1e-5 * unit) | (high - low < 1e-9 * unit)):
                    break
        return quantile


class ProbabilityScorer:
    """The probability of a window that has one edge or two.

    An edge is its place for each quantity, and 1 if the window lies above it or else -1. The score
    is the inverse sinh of the log odds, which still has a slope where a probability underflows.
    """

    def __init__(self, df: float, edges: list[tuple[Floats, float]]) -> None:
        self._df, self._edges = df, edges

    def score(self, mixtures: Mixtures, rows: Integers, signs: Floats) -> Floats:
        inside, outside = self._log_masses(mixtures, self._depths(mixtures, rows))
        return np.arcsinh(_log_sum(inside) - _log_sum(outside))

    def slopes(
        self, mixtures: Mixtures, rows: Integers, signs: Floats
    ) -> tuple[Floats, Floats, Slopes]:
        depths = self._depths(mixtures, rows)
        inside, outside = self._log_masses(mixtures, depths)
        log_in, log_out = _log_sum(inside)[:, None], _log_sum(outside)[:, None]
        flattening = 1 / np.hypot(1, log_in - log_out)
        in_means, in_variances = np.zeros((2, *inside.shape))
        for depth, (_, direction) in zip(depths, self._edges, strict=True):
            log_rate = mixtures.log_weights + student.log_density(self._df, depth)
            rate = flattening * np.exp(np.minimum(log_rate - log_in - log_out, 100))
            in_means += direction * rate / np.sqrt(mixtures.variances)
            in_variances -= rate * depth / (2 * mixtures.variances)
        in_weights = flattening * (np.exp(inside - log_in) - np.exp(outside - log_out))
        score = np.arcsinh(log_in - log_out)[:, 0]
        return score, np.ones(len(score)), Slopes(in_weights, in_means, in_variances)

    def proxy(self, mixtures: Mixtures, rows: Integers, signs: Floats, score: Floats) -> Floats:
        """Compare the probabilities themselves. A change that they cannot show does not matter."""
        outside = sum(student.cdf(self._df, -depth) for depth in self._depths(mixtures, rows))
        return score + self.measure(-score) - mixtures.average(np.asarray(outside))

    def rough(self, means: Floats, sds: Floats, rows: Integers, signs: Floats) -> Floats:
        depths = [direction * (means - places[rows]) / sds for places, direction in self._edges]
        return depths[0] if len(depths) == 1 else special.ndtr(depths[0]) - special.ndtr(-depths[1])

    def measure(self, score: Floats) -> Floats:
        return special.expit(np.sinh(score))

    def _depths(self, mixtures: Mixtures, rows: Integers) -> list[Floats]:
        """Return how far inside each edge the components lie, in units of their scales."""
        scales = np.sqrt(mixtures.variances)
        return [
            direction * (mixtures.means - places[rows][..., None]) / scales
            for places, direction in self._edges
        ]

    def _log_masses(self, mixtures: Mixtures, depths: list[Floats]) -> tuple[Floats, Floats]:
        """Return the log of what each component puts inside the window, and outside it."""
        if len(depths) == 1:
            inside, outside = (student.log_cdf(self._df, each * depths[0]) for each in (1, -1))
        else:
            near = np.minimum(*depths)
            past_far = student.log_cdf(self._df, -np.maximum(*depths))
            inside = student.log_cdf(self._df, near)
            inside += np.log(np.maximum(-np.expm1(np.minimum(past_far - inside, 0)), _TINY))
            outside = np.logaddexp(student.log_cdf(self._df, -near), past_far)
        return mixtures.log_weights + inside, mixtures.log_weights + outside


def _log_sum(logs: Floats) -> Floats:
    """Sum over the last axis. SciPy's own takes several times as long on small arrays."""
    top = logs.max(axis=-1)
    return top + np.log(np.exp(logs - top[..., None]).sum(axis=-1))
