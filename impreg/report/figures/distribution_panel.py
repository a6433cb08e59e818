"""The bands that hold a quantity's distribution functions, before the data and after."""

import numpy as np

from impreg.inference import questions
from impreg.report.figures import curves, drawing, value_axes
from impreg.report.figures.axis import PlotAxis
from impreg.report.figures.drawing import Panel, band, mark
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity


def distribution_panel(findings: Findings, quantity: Quantity) -> Panel:
    x = value_axes.fitted(findings, [quantity], value_axes.in_view(quantity, widest=12), most=5)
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
