"""Questions about one quantity: its probabilities and quantiles, and the prior behind a bound."""

import math

import numpy as np
from numpy.typing import ArrayLike

from impreg.arguments import Range, fraction, number, number_array
from impreg.arrays import Columns, Floats
from impreg.errors import ImpregError, unknown_name
from impreg.inference.core import Inference, Threshold, What
from impreg.inference.rough_posteriors import warn_if_rough
from impreg.posterior.measures import Interval, Mean, Measure, Quantile, Tail, probability_measure
from impreg.posterior.profile.priors import ProfilePriors
from impreg.posterior.sets import PosteriorSet
from impreg.posterior.summaries import (
    BOUND_COLUMNS,
    INTERVAL_COLUMNS,
    PriorRanges,
    summary_measures,
)
from impreg.priors import Prior
from impreg.priors.resolution import stated_member


def probability(inference: Inference, what: What, above: float, below: float) -> Range:
    posteriors = _posteriors(inference, what)
    above, below = number(above, "above", infinite=True), number(below, "below", infinite=True)
    if above >= below:
        raise ImpregError(f"above must be less than below; got {above:g} and {below:g}.")
    if math.isinf(above) and math.isinf(below):
        return Range(1.0, 1.0)
    return Range(*posteriors.bounds(probability_measure(above, below)).ravel().tolist())


def quantile(inference: Inference, what: What, q: float) -> Range:
    posteriors = _posteriors(inference, what)
    return Range(*posteriors.bounds(Quantile(fraction(q, "q"))).ravel().tolist())


def _posteriors(inference: Inference, what: What) -> PosteriorSet:
    weights = inference.data.coefficients.combination(what)
    quantity = inference.quantities(weights)
    warn_if_rough(inference, weights)
    return inference.priors.posteriors(quantity)


def extreme_prior(
    inference: Inference, what: What, bound: str, level: float, threshold: Threshold
) -> Prior:
    if not isinstance(bound, str) or bound not in BOUND_COLUMNS:
        raise unknown_name("bound", bound, BOUND_COLUMNS, "The summary")
    posteriors = inference.priors.posteriors(inference.quantity(what))
    thresholds = np.array([inference.threshold_of(what, threshold)])
    pair, side = divmod(BOUND_COLUMNS.index(bound), 2)
    measure: Measure = summary_measures(fraction(level, "level"), thresholds)[pair]
    member = posteriors.attaining_prior(measure, side)
    return stated_member(member, inference.prior, inference.placed, inference.priors.n0)


def strength_curve(inference: Inference, what: What, n0: ArrayLike, level: float) -> Columns:
    strengths = number_array(n0, "n0")
    if not (strengths.size and strengths.min() >= 0):
        raise ImpregError("n0 must hold at least one strength, and none that is negative.")
    if isinstance(inference.priors, ProfilePriors) and inference.priors.profile.is_separated:
        raise ImpregError(
            f'The data give "{inference.bounded[0]}" no finite estimate (separation), so n0 has no '
            "meaning for it. Use tipping or verdict_map, which vary the prior sd."
        )
    quantity, level = inference.quantity(what), fraction(level, "level")
    found = inference.priors.strength_curve(quantity, strengths, Mean(), Interval(level))
    return {"n0": strengths, **dict(zip(INTERVAL_COLUMNS, found.reshape(4, -1), strict=True))}


def posterior_band(inference: Inference, what: What, values: Floats) -> Floats:
    """Return the least and greatest probability that the quantity is at most each value."""
    copies = inference.quantity(what).repeated(len(values))
    return inference.priors.posteriors(copies).bounds(Tail(values, direction=-1))[0]


def prior_band(inference: Inference, what: What, values: Floats) -> Floats:
    """Return the same as `posterior_band`, before the data."""
    ranges = PriorRanges.of(inference.priors, inference.data.coefficients.combination(what))
    return 1 - ranges.exceedance(values)[::-1]


def mean_region(inference: Inference, first: What, second: What) -> list[Floats]:
    """Return convex polygons that cover two quantities' posterior means."""
    rows = np.vstack([inference.data.coefficients.combination(what) for what in (first, second)])
    return inference.priors.mean_region(inference.quantities(rows))
