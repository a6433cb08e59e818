"""Bounds on means, spreads, quantiles and tail probabilities, from a family's support."""

import numpy as np
from numpy.typing import ArrayLike

from impreg.arrays import Floats
from impreg.posterior import student
from impreg.posterior.family import BOTH_SIDES, Family

_UNSETTLED = np.array(["prior-dependent", "inconclusive"], dtype=object)
INTERVAL_COLUMNS = "mean_lower", "mean_upper", "ci_lower", "ci_upper"


def _goal_of(bound: str, t: float) -> tuple[float, float]:
    """The `sign` and `t` whose support gives a bound such as "ci_lower"."""
    kind, _, side = bound.partition("_")
    sign = 1.0 if side == "upper" else -1.0
    return {"mean": (sign, 0.0), "sd": (0.0, sign), "ci": (sign, t)}[kind]


def interval_bounds(family: Family, level: float, n0: ArrayLike | None = None) -> dict[str, Floats]:
    """The mean's bounds and the credible interval, over all strengths or at those given."""
    t = student.critical_value(family.df, level)
    signs, ts = np.tile(BOTH_SIDES, (2, 1)), np.array([[0.0], [0.0], [t], [t]])
    found = family.support(signs, ts) if n0 is None else family.at_strength(signs, ts, n0)
    ends = np.moveaxis(found.mean + signs * ts * found.scale, -2, 0)
    return dict(zip(INTERVAL_COLUMNS, ends, strict=True))


def summarise(family: Family, level: float, threshold: Floats) -> dict[str, Floats]:
    """Every posterior bound for each quantity, and the verdict that the quantiles give."""
    t = student.critical_value(family.df, level)
    names = "mean_lower", "mean_upper", "sd_lower", "sd_upper", "ci_lower", "ci_upper"
    # The last two goals: the lowest upper end, and the highest lower end, of any one interval.
    goals = np.array([*(_goal_of(name, t) for name in names), (-1, -t), (1, -t)])
    signs, ts = goals[:, :1], goals[:, 1:]
    mean, scale, _ = family.support(signs, ts)
    ends = mean + signs * ts * scale
    ends[2:4] = student.standard_deviation(family.df, scale[2:4])
    lower, upper, lowest_upper, highest_lower = ends[4:]
    all_hold = (highest_lower <= threshold) & (threshold <= lowest_upper)
    verdict = _UNSETTLED.take(all_hold)
    verdict[lower > threshold], verdict[upper < threshold] = "above", "below"
    probability = upper_tail(family, threshold)
    return {
        **dict(zip(names, ends, strict=False)),
        "prob_lower": probability[0],
        "prob_upper": probability[1],
        "verdict": verdict,
    }


def upper_tail(family: Family, threshold: Floats | float) -> Floats:
    """The least and greatest probability of exceeding the threshold, on the second-last axis."""
    return student.cdf(family.df, BOTH_SIDES * family.extreme_scores(threshold))


def lower_tail(family: Family, threshold: Floats | float) -> Floats:
    scores = -BOTH_SIDES * family.extreme_scores(threshold)
    return student.cdf(family.df, scores[..., ::-1, :])


def attaining_prior(
    family: Family, bound: str, level: float, threshold: Floats
) -> tuple[Floats, float]:
    """The prior mean and strength at which the first quantity reaches a bound."""
    if bound.startswith("prob"):
        side = int(bound == "prob_upper")
        sign, t = BOTH_SIDES[side, 0], -family.extreme_scores(threshold)[side, 0]
    else:
        sign, t = _goal_of(bound, student.critical_value(family.df, level))
    n0 = float(family.support(sign, t).n0[0])
    return family.best_prior_mean(sign, t, n0), n0


def quantile_bounds(family: Family, probability: float) -> Floats:
    t = student.quantile(family.df, probability)
    found = family.support(BOTH_SIDES, BOTH_SIDES * t)
    return found.mean + t * found.scale


def tipping_n0(family: Family, level: float, threshold: Floats) -> Floats:
    """The least strength at which the credible interval holds the threshold."""
    towards = np.where(family.quantities.estimate > threshold, -1.0, 1.0)
    return family.first_touch(towards, student.critical_value(family.df, level), threshold)
