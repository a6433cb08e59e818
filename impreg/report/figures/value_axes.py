"""The axis along which the values of a quantity run: what it spans, and what it is called."""

import math
from collections.abc import Iterable, Sequence

from impreg.report.characters import display_width
from impreg.report.figures import axis
from impreg.report.figures.axis import PlotAxis
from impreg.report.numbers import Pair
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.quantity import Estimate, Quantity
from impreg.report.results.units import RESPONSE, unit_of

_LONGEST_NAME = 26


def fitted(
    findings: DataFindings,
    estimates: Sequence[Estimate],
    values: list[float],
    most: int = 6,
    *,
    by_name: bool = False,
) -> PlotAxis:
    """Fit an axis to the values of one quantity, or of several that have the same unit.

    It is titled `by_name` where no heading names the quantity.
    """
    first = estimates[0]
    title = first.label if by_name and not first.ratio else _title(findings, estimates)
    if first.is_exponentiated:
        return axis.ratios(first.notation, values, f"{title} (log scale)", most)
    return axis.linear(first.notation, values, title, most)


def in_view(estimate: Estimate, widest: float, intervals: Iterable[Pair] = ()) -> list[float]:
    """List the values that an axis must show, with any further intervals.

    A prior that is over `widest` times as wide as the rest runs off the axis, and flattens nothing.
    """
    ends = [*estimate.ls_ci, *(end for each in intervals for end in each)]
    if isinstance(estimate, Quantity):
        ends += estimate.posterior.ci
    values = list(filter(math.isfinite, ends)) or [estimate.threshold]
    if isinstance(estimate, Quantity) and estimate.prior:
        values += estimate.prior.mean
        if 2 * estimate.prior.half_width < widest * (max(values) - min(values)):
            values += estimate.prior.ci
    return with_threshold(values, estimate)


def with_threshold(values: list[float], estimate: Estimate) -> list[float]:
    """Add the threshold to the values, unless it is so far off that they could not be seen."""
    low, high = min(values), max(values)
    near = max(low - estimate.threshold, estimate.threshold - high) < 4 * (high - low)
    return [*values, estimate.threshold] if near else values


def _title(findings: DataFindings, estimates: Sequence[Estimate]) -> str:
    """Say what the values are. A name too long for an axis is left to the panel's heading."""
    data, first = findings.inference.data, estimates[0]
    name = first.label if len(estimates) == 1 and _is_short(first.label) else ""
    if first.ratio:
        kind = first.ratio.capitalize() if first.is_exponentiated else f"Log {first.ratio}"
        return f"{kind} for {name}" if name else kind
    response = findings.label(data.design.response)
    if findings.provenance.formula is None or not _is_short(response):
        response = "the response"
    if findings.provenance.formula and all(_is_contrast(findings, each) for each in estimates):
        return f"Difference in {response}"
    if len(estimates) > 1:
        return f"Coefficients for {response}"
    if first.name not in data.names:
        return name or "Combination of coefficients"
    return f"Coefficient of {name}" if name else "Coefficient"


def _is_short(name: str) -> bool:
    return display_width(name) <= _LONGEST_NAME


def _is_contrast(findings: DataFindings, estimate: Estimate) -> bool:
    """Tell whether a quantity compares groups, and so is a difference in the response."""
    data = findings.inference.data
    has_baseline = data.design.intercept is not None or bool(data.provenance.absorbed)
    is_level = data.design.intercept is not None and 0 in data.coefficients.weights(estimate.what)
    return has_baseline and not is_level and unit_of(data, estimate.what) == RESPONSE
