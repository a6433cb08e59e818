"""The means and sds that an earlier study's confidence intervals stand for."""

import math
from typing import Any, NamedTuple

from impreg.arguments import Range, fraction, named_ranges, positive_range
from impreg.errors import ImpregError, listing, shown
from impreg.posterior import student


class EarlierStudy(NamedTuple):
    """`weight` is the one that gives the narrowest sds, if a single weight moves them all."""

    mean: dict[str, float]
    sd: dict[str, tuple[float, float]]
    has_one_weight: bool
    weight: float | None
    description: str


def earlier_study(intervals: object, level: float, weight: Any, ratio: bool) -> EarlierStudy:
    if not isinstance(ratio, bool):
        raise ImpregError(f"ratio must be True or False; got {shown(ratio)}.")
    critical = student.critical_value(math.inf, fraction(level, "level"))
    ranges = (
        named_ranges(intervals, "intervals", positive_range)
        if ratio
        else named_ranges(intervals, "intervals")
    )
    has_one_weight = not hasattr(weight, "keys") or set(weight.keys()) == {"lower", "upper"}
    if has_one_weight:
        weights = dict.fromkeys(ranges, _weight_range(weight, "weight"))
    else:
        weights = dict(named_ranges(weight, "weight", _weight_range))
        if unmatched := sorted(weights.keys() ^ ranges.keys()):
            raise ImpregError(
                f"weight and intervals must have the same names; see {listing(unmatched)}."
            )
    mean, sd = {}, {}
    for name, ends in ranges.items():
        lower, upper = map(math.log, ends) if ratio else ends
        if lower == upper:
            raise ImpregError(f'intervals["{name}"] must be (lower, upper), with some width.')
        error = (upper - lower) / 2 / critical
        mean[name] = (lower + upper) / 2
        sd[name] = _sd(error, weights[name].upper), _sd(error, weights[name].lower)

    stated = "; ".join(f"{name} {_span(ends)}" for name, ends in ranges.items())
    first = next(iter(weights.values()))
    is_single = has_one_weight or len(weights) == 1
    trust = f"a weight of {_span(first)}"
    if not is_single:
        trust = "weights of " + "; ".join(f"{_span(weights[name])} for {name}" for name in ranges)
    kind = "interval for the ratio" if ratio else "interval"
    description = f"An earlier study's {100 * level:g}% {kind} ({stated}), with {trust}."
    strongest = first.upper if is_single and first.upper else None
    return EarlierStudy(mean, sd, has_one_weight, strongest, description)


def _weight_range(value: object, argument: str) -> Range:
    return positive_range(value, argument, zero=True)


def _sd(error: float, weight: float) -> float:
    return error / math.sqrt(weight) if weight else math.inf


def _span(ends: Range) -> str:
    return f"{ends.lower:g}" if ends.lower == ends.upper else f"{ends.lower:g} to {ends.upper:g}"
