"""The figure of Walter's note: the slanted set of canonical parameters, and its update."""

from collections.abc import Sequence

import numpy as np

from impreg.errors import ImpregError, shown
from impreg.inference.walter import check_walters_model
from impreg.posterior.conjugate.canonical import canonical_sets
from impreg.report.figures import axis, drawing
from impreg.report.figures.drawing import Drawing, LegendKey, Panel, Style, band, mark
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity

_RANGES = Style("polygon", drawing.THRESHOLD.colour, 0.8, "dotted")
_POSTERIOR_POINT = Style("points", drawing.POSTERIOR_AREA.colour, 7)
_CAPTION = (
    "The canonical parameter y of Walter (2007). The box of prior means maps to a slanted set, "
    "which the update shrinks towards the point that the data give. The dotted box spans the prior "
    "set’s ranges: translated back, it would give wider bounds than the set does."
)


def canonical(findings: Findings, quantities: Sequence[Quantity]) -> Drawing:
    inference, coefficients = findings.inference, findings.inference.data.coefficients
    check_walters_model(inference, 'kind="canonical"')
    names = [quantity.name for quantity in quantities]
    if len(names) != 2 or len(set(names) & set(coefficients.names)) != 2:
        raise ImpregError(f'kind="canonical" needs two coefficients; got {shown(names)}.')
    pair = coefficients.positions[[coefficients.place(name) for name in names]]
    sets = canonical_sets(inference.priors, inference.data.nobs, inference.noise.sigma, pair)
    (left, bottom), (right, top) = sets.prior.min(axis=0), sets.prior.max(axis=0)
    marks = [
        band(_RANGES, (left, right), (bottom, bottom), (top, top)),
        mark(drawing.PRIOR_AREA, *sets.prior.T),
        mark(drawing.POSTERIOR_AREA, *sets.posterior.T),
        mark(drawing.LS_POINT, *sets.data[:, None]),
    ]
    # A set that is a single point has no outline to be seen by.
    for polygon, style in (sets.prior, drawing.STATED_POINT), (sets.posterior, _POSTERIOR_POINT):
        if not np.ptp(polygon, axis=0).any():
            marks.append(mark(style, *polygon[:1].T))
    x, y = (
        axis.linear(findings.notation, values, f"Canonical y for {quantity.label}")
        for quantity, values in zip(quantities, np.vstack(sets).T, strict=True)
    )
    legend = (
        LegendKey("Prior set, y0", drawing.PRIOR_AREA),
        LegendKey("Posterior set, y1", drawing.POSTERIOR_AREA),
        LegendKey("The data", drawing.LS_POINT),
        LegendKey("Ranges of y0", _RANGES),
    )
    return Drawing(
        "canonical", _CAPTION, (4.7, 3.0), 1, (Panel("", "", x, y, tuple(marks)),), legend
    )
