"""The bounds against the prior's strength, in the unit in which the prior was stated."""

import math
from dataclasses import replace

import numpy as np

from impreg.inference import overturning
from impreg.report.figures import axis, curves, drawing, value_axes
from impreg.report.figures.axis import PlotAxis
from impreg.report.figures.drawing import Mark, Panel, band, mark
from impreg.report.prose.robustness import sd_name
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity


def strength_panel(findings: Findings, quantity: Quantity) -> Panel:
    inference = findings.inference
    stated, tipping = inference.strength_scale.stated, findings.tipping_points(quantity)
    landmarks = [each for each in (*stated, *tipping) if 0 < each < math.inf]
    if math.isfinite(quantity.ls) or not landmarks:
        landmarks.append(_usual_strength(findings))
    powers = [math.log10(each) for each in landmarks if 0 < each < math.inf]
    x = _strength_axis(findings, quantity, min(powers), max(powers))
    grid = np.union1d(np.linspace(*x.limits, curves.strength_points(findings)), powers)
    strengths = 10**grid
    # An edge stands for a flat prior, where the tables include one.
    if stated.lower == 0:
        strengths[0] = 0
    if stated.upper == math.inf:
        strengths[-1] = math.inf
    curve = overturning.scale_curve(inference, quantity.what, strengths, findings.level)
    in_view = np.full(len(grid), True)
    if math.isinf(quantity.ls):
        # Under separation a weak prior lets the interval run away, which would flatten the rest.
        in_view = np.abs(grid - np.clip(grid, min(powers), max(powers))) <= 0.1
    values = [*curve["ci_lower"][in_view], *curve["ci_upper"][in_view]]
    y = value_axes.fitted(findings, [quantity], value_axes.with_threshold(values, quantity))
    marks = [
        _stated_set(findings, x, y),
        band(drawing.INTERVAL_AREA, grid, curve["ci_lower"], curve["ci_upper"]),
        band(drawing.POSTERIOR_AREA, grid, curve["mean_lower"], curve["mean_upper"]),
        mark(drawing.THRESHOLD, x.limits, [quantity.threshold] * 2),
        *(mark(drawing.TIPPING, [math.log10(each)] * 2, y.limits) for each in tipping),
    ]
    return Panel(quantity.label, quantity.detail, x, y, tuple(marks))


def _usual_strength(findings: Findings) -> float:
    """Give a strength to keep in view: one that matches the data, or the prior as it came."""
    inference = findings.inference
    if inference.prior.kind == "design":
        return inference.data.nobs
    if inference.strength_scale.name == "sd":
        return findings.data_width(findings.bounded[0].what, findings.bounded[0].ls_se)
    if inference.prior.kind == "precision" and inference.n0.upper:
        return inference.n0.upper
    return 1


def _strength_axis(
    findings: Findings, quantity: Quantity, least: float, greatest: float
) -> PlotAxis:
    notation, unit = findings.notation, findings.inference.strength_scale.name
    if unit == "weight":
        low, high = least - 1, greatest + 0.5
        in_percent = axis.logarithmic(notation, low + 2, high + 2, "Weight of the earlier study")
        return replace(
            in_percent,
            limits=(low, high),
            ticks=tuple(tick - 2 for tick in in_percent.ticks),
            tick_labels=tuple(f"{label}%" for label in in_percent.tick_labels),
        )
    if unit == "n0":
        is_design = findings.inference.prior.kind == "design"
        label = f"Prior strength ({findings.unit}s)" if is_design else "Prior strength"
        return axis.logarithmic(notation, least - 1.4, greatest + 1.4, label)
    name = sd_name(findings, quantity) if unit == "sd" else "factor on the stated sds"
    label = name[0].upper() + name[1:]
    return axis.logarithmic(notation, least - 0.8, greatest + 0.8, label)


def _stated_set(findings: Findings, x: PlotAxis, y: PlotAxis) -> Mark:
    """Mark where the curves give the table's bounds: over a range of strengths, or at one."""
    stated = findings.inference.strength_scale.stated
    left, right = (x.clipped(math.log10(each)) if each else x.limits[0] for each in stated)
    if left == right:
        return mark(drawing.STATED_LINE, (right, right), y.limits)
    beyond = (2 * y.limits[0] - y.limits[1], 2 * y.limits[1] - y.limits[0])
    return band(drawing.CHOSEN_AREA, (left, right), [beyond[0]] * 2, [beyond[1]] * 2)
