"""The panels that are drawn once for each quantity."""

import math

import numpy as np

from impreg.inference import questions
from impreg.report.figures import axis, curves, drawing
from impreg.report.figures.axis import PlotAxis
from impreg.report.figures.drawing import Mark, Panel, Style, band, mark
from impreg.report.numbers import Pair
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity

# A prior this many times wider than the evidence runs off the axis instead of flattening it.
_WIDEST = 12


def bounds(findings: Findings, quantity: Quantity) -> Panel:
    x = _value_axis(findings, quantity)
    stages = ("Posterior", findings.baseline, "Prior")
    rows = 3 if quantity.prior else 2
    y = PlotAxis("", (-0.6, rows - 0.4), tuple(map(float, range(rows))), stages[:rows])
    marks = [mark(drawing.THRESHOLD, [quantity.threshold] * 2, y.limits)]
    if quantity.prior:
        marks.append(_bar(drawing.PRIOR_INTERVAL, x, quantity.prior.ci, 2))
        marks.append(_bar(drawing.PRIOR_MEAN, x, quantity.prior.mean, 2))
    marks += [
        _bar(drawing.LS_INTERVAL, x, quantity.ls_ci, 1),
        _bar(drawing.POSTERIOR_INTERVAL, x, quantity.posterior.ci, 0),
        _bar(drawing.POSTERIOR_MEAN, x, quantity.posterior.mean, 0),
    ]
    if math.isfinite(quantity.ls):
        marks.insert(-2, mark(drawing.LS_POINT, [quantity.ls], [1]))
    return Panel(quantity.label, quantity.detail, x, y, tuple(marks))


def distribution(findings: Findings, quantity: Quantity) -> Panel:
    x = _value_axis(findings, quantity, "Value", most=5)
    y = PlotAxis("Cumulative probability", (-0.03, 1.03), (0.0, 0.5, 1.0), ("0", "0.5", "1"))
    # A narrow posterior needs points of its own beside a wide prior.
    spread = quantity.posterior.half_width
    lower, upper = quantity.posterior.ci
    near = np.linspace(lower - spread, upper + spread, curves.POINTS)
    near = np.append(near, [lower, upper, quantity.threshold])  # There the band meets the table.
    grid = np.union1d(np.linspace(*x.limits, curves.POINTS), near.clip(*x.limits))
    marks = []
    if quantity.prior:
        before = questions.prior_band(findings.inference, quantity.what, grid)
        marks.append(band(drawing.PRIOR_AREA, grid, *before))
    after = curves.posterior_band(findings, quantity, grid)
    marks.append(band(drawing.POSTERIOR_AREA, grid, *after))
    marks.append(mark(drawing.THRESHOLD, [quantity.threshold] * 2, y.limits))
    return Panel(quantity.label, quantity.detail, x, y, tuple(marks))


def _value_axis(findings: Findings, quantity: Quantity, label: str = "", most: int = 7) -> PlotAxis:
    values = [*quantity.posterior.ci, *filter(math.isfinite, quantity.ls_ci)]
    if quantity.prior:
        values += quantity.prior.mean
        room = _WIDEST * (max(values) - min(values))
        if 2 * quantity.prior.half_width < room:
            values += quantity.prior.ci
    return value_axis(quantity, with_threshold(values, quantity), label, most)


def value_axis(quantity: Quantity, values: list[float], label: str, most: int = 6) -> PlotAxis:
    """Fit an axis to values of a quantity, and name their scale if it is logarithmic."""
    if quantity.ratio is None:
        return axis.linear(quantity.notation, values, label, most)
    if quantity.is_exponentiated:
        return axis.ratios(
            quantity.notation, values, f"{quantity.ratio.capitalize()} (log scale)", most
        )
    return axis.linear(quantity.notation, values, f"Log {quantity.ratio}", most)


def with_threshold(values: list[float], quantity: Quantity) -> list[float]:
    """Add the threshold to the values, unless it is so far off that they could not be seen."""
    low, high = min(values), max(values)
    near = max(low - quantity.threshold, quantity.threshold - high) < 4 * (high - low)
    return [*values, quantity.threshold] if near else values


def _bar(style: Style, x: PlotAxis, ends: Pair, height: float) -> Mark:
    """Make a bar that is wide enough to be seen, even when its ends coincide."""
    low, high = map(x.clipped, ends)
    extra = max((x.limits[1] - x.limits[0]) / 200 - (high - low), 0) / 2
    return mark(style, (low - extra, high + extra), (height, height))
