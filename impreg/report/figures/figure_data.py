"""What each kind of figure shows, as plain data and without Matplotlib."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from scipy.special import ndtri

from impreg.errors import ImpregError, shown, unknown_name
from impreg.inference import Inference
from impreg.inference.core import What
from impreg.inference.questions import mean_region
from impreg.limits import MAX_FIGURE_PANELS
from impreg.report.figures import axis, drawing, value_axes
from impreg.report.figures.canonical_set import canonical
from impreg.report.figures.distribution_panel import distribution_panel
from impreg.report.figures.drawing import Drawing, LegendKey, Panel, Style, mark
from impreg.report.figures.forest import forest
from impreg.report.figures.strength_panel import strength_panel
from impreg.report.figures.verdict_map import verdict_map
from impreg.report.numbers import PLAIN, DisplayNotation
from impreg.report.prose import assurance, overturning, page_one
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import findings_of
from impreg.report.results.quantity import Quantity
from impreg.report.results.request import ReportRequest

# A panel's size in inches, by the number of panels in a row.
_SIZES = {1: (4.7, 2.2), 2: (3.3, 2.0), 3: (2.2, 1.85)}
_USUAL_PANELS = 12
_USUAL_MAPS = 4
_STRENGTHS = {
    "sd": "the prior sd",
    "weight": "the weight of the earlier study",
    "n0": "the strength of the prior",
    "factor": "a factor on all the stated sds",
}


def figure_data(inference: Inference, kind: str | None = None, **options: Any) -> dict[str, Any]:
    """Return `drawing_of` as nested dictionaries, tuples, strings and floats, for R."""
    return asdict(drawing_of(inference, kind, PLAIN, **options))


def drawing_of(
    inference: Inference,
    kind: str | None,
    notation: DisplayNotation,
    /,
    coefficients: What | Sequence[What] | None = None,
    **options: Any,
) -> Drawing:
    """Describe a figure of the named coefficients, or of the first twelve bounded ones.

    The options are a report's `level`, `threshold`, `labels`, `lincoms` and `scenarios`. The
    default kind is "bounds", or "map" for a fit that has no prior.
    """
    if kind is None:
        kind = "map" if inference.stated_prior is None else "bounds"
    if not isinstance(kind, str) or kind not in KINDS:
        raise unknown_name("kind of plot", kind, list(KINDS), "impreg")
    known = ("coefficients", "level", "threshold", "labels", "lincoms", "scenarios", "exponentiate")
    for name in options:
        if name not in known:
            raise unknown_name("option", name, known, "A plot")
    request = ReportRequest.of(**options)
    if kind == "map":
        return _map(inference, request, notation, coefficients)
    findings = findings_of(inference, request, notation)
    if kind == "residuals":
        return residuals(findings)
    if not isinstance(findings, Findings):
        raise ImpregError(
            f'kind="{kind}" needs a prior, and the fit has none. Give it one with with_prior, or '
            'use kind="map", which shows the priors that would overturn a result.'
        )
    note = _note(findings, kind)
    if coefficients is not None:
        quantities = _chosen(findings, coefficients)
    elif kind in ("region", "canonical"):
        quantities = findings.bounded[:2]
    else:
        quantities = findings.bounded[:_USUAL_PANELS] + findings.featured[len(findings.bounded) :]
        note += _left_out(len(findings.bounded), _USUAL_PANELS, "quantities with a prior")
    return replace(_UNDER_A_PRIOR[kind](findings, quantities), note=note)


def strength(findings: Findings, quantities: Sequence[Quantity]) -> Drawing:
    scale = findings.inference.strength_scale
    side = "right" if scale.power > 0 else "left"
    caption = (
        f"Posterior bounds against {_STRENGTHS[scale.name]}, on a logarithmic scale, with the "
        f"prior means held to their stated ranges. The prior counts for most on the {side}."
    )
    if any(findings.tipping_points(quantity) for quantity in quantities):
        caption += " The verdict changes at each tipping point."
    if scale.name == "factor":
        caption += " At a factor of 1, the bounds are those of the tables."
        if findings.footing.has_flat_end:
            caption += " A range that ends in a flat prior includes it at every factor."
    elif findings.inference.n0.lower == 0:
        caption += " The flat prior in the set is drawn at the edge."
    if findings.has_dear_tipping and not findings.followed:
        caption += " Only the loss of the data’s own result is marked."
    elif findings.has_dear_tipping and len(quantities) > 1:
        first = findings.label(findings.followed[0])
        caption += f" Except for {first}, only the loss of the data’s own result is marked."
    if findings.is_dear:
        caption += " The curves join about a dozen computed strengths."
    parts = tuple(strength_panel(findings, quantity) for quantity in quantities)
    legend = _legend(
        parts,
        {
            "Posterior means": drawing.POSTERIOR_AREA,
            f"{findings.percent} interval": drawing.INTERVAL_AREA,
            "Stated range": drawing.CHOSEN_AREA,
            "Stated set": drawing.STATED_LINE,
            "Threshold": drawing.THRESHOLD,
            "Tipping point": drawing.TIPPING,
        },
    )
    return Drawing("strength", caption, *_grid(parts), parts, legend)


def distribution(findings: Findings, quantities: Sequence[Quantity]) -> Drawing:
    caption = (
        "Bands of distribution functions. At each value, a band spans the probabilities that the "
        "quantity is at most that value, over the whole set. A steeper band is more certain, and a "
        "thinner one depends less on the choice of prior."
    )
    if findings.footing.has_flat_end:
        caption += " A flat prior counts as 0.5 at every value."
    if findings.is_dear:
        caption += " The posterior band is interpolated between computed values."
    parts = tuple(distribution_panel(findings, quantity) for quantity in quantities)
    keys = {"Prior": drawing.PRIOR_AREA, "Posterior": drawing.POSTERIOR_AREA}
    legend = _legend(parts, {**keys, "Threshold": drawing.THRESHOLD})
    return Drawing("distribution", caption, *_grid(parts), parts, legend)


def region(findings: Findings, quantities: Sequence[Quantity]) -> Drawing:
    means = [each.prior.mean for each in quantities if each.prior and each.conflict]
    if len(quantities) != 2 or len(means) != 2:
        raise ImpregError(
            'kind="region" needs two bounded coefficients; got '
            f"{shown([quantity.name for quantity in quantities])}."
        )
    first, second = quantities
    marks = [drawing.band(drawing.PRIOR_AREA, means[0], [means[1][0]] * 2, [means[1][1]] * 2)]
    marks += [
        mark(drawing.POSTERIOR_SOLID, *polygon.T)
        for polygon in mean_region(findings.inference, first.what, second.what)
    ]
    marks.append(mark(drawing.PRIOR_OUTLINE, marks[0].x, marks[0].y))
    marks.append(mark(drawing.LS_POINT, [first.ls], [second.ls]))
    x = value_axes.fitted(findings, [first], [v for each in marks for v in each.x], by_name=True)
    y = value_axes.fitted(findings, [second], [v for each in marks for v in each.y], by_name=True)
    shape = "the set of" if findings.footing.is_conjugate else "a convex outline round the"
    caption = (
        f"The box of prior means, and {shape} posterior means that it leads to. These are sets of "
        "means, not credible regions."
    )
    legend = (
        LegendKey("Prior means", drawing.PRIOR_AREA),
        LegendKey("Posterior means", drawing.POSTERIOR_SOLID),
        LegendKey(findings.baseline, drawing.LS_POINT),
    )
    return Drawing("region", caption, (4.7, 2.5), 1, (Panel("", "", x, y, tuple(marks)),), legend)


def residuals(findings: DataFindings) -> Drawing:
    checks, notation = findings.provenance.checks, findings.notation
    if checks is None:
        raise ImpregError('kind="residuals" needs residuals, and this fit has none to show.')
    name = "Weighted residual" if findings.provenance.weights else "Residual"
    fitted = [group.fitted for group in checks.bins]
    spreads = [(group.mean - group.sd, group.mean + group.sd) for group in checks.bins]
    x = axis.linear(notation, fitted, "Fitted value", most=5)
    y = axis.linear(notation, [0, *(end for ends in spreads for end in ends)], name)
    marks = (
        mark(drawing.THRESHOLD, x.limits, (0, 0)),
        *(
            mark(drawing.RESIDUAL_SPREAD, (at, at), e)
            for at, e in zip(fitted, spreads, strict=True)
        ),
        mark(drawing.RESIDUAL_POINT, fitted, [group.mean for group in checks.bins]),
    )
    parts = [Panel("Residuals against fitted values", "", x, y, marks)]
    normal = ndtri(checks.probabilities)
    x = axis.linear(notation, normal, "Normal quantile")
    line = [findings.inference.sigma * end for end in x.limits]
    marks = (
        mark(drawing.THRESHOLD, x.limits, line),
        mark(drawing.RESIDUAL_POINT, normal, checks.quantiles),
    )
    y = axis.linear(notation, checks.quantiles, name)
    parts.append(Panel("Normal quantile plot", "", x, y, marks))
    caption = (
        "Least-squares residuals. The first panel gives their mean and one standard deviation on "
        "either side, in groups of neighbouring fitted values: a trend suggests a missing term, "
        "and a fan unequal variances. The second gives means of neighbouring sorted residuals, "
        "which for normal errors would follow the dashed line."
    )
    return Drawing("residuals", caption, *_grid(parts), tuple(parts), ())


_UNDER_A_PRIOR: dict[str, Callable[[Findings, Sequence[Quantity]], Drawing]] = {
    "bounds": forest,
    "strength": strength,
    "distribution": distribution,
    "region": region,
    "canonical": canonical,
}
KINDS = ("map", *_UNDER_A_PRIOR, "residuals")


def _note(findings: Findings, kind: str) -> str:
    """Say what the bounds rest on, a drawn scenario's too if that differs, and any conflict."""
    parts = [assurance.scope(findings)]
    for name, scenario in findings.scenarios.items() if kind == "bounds" else ():
        if assurance.scope(scenario) != parts[0]:
            parts.append(f"Scenario {findings.notation.quoted(name)}: {assurance.scope(scenario)}")
    conflict = page_one.conflict(findings) if kind == "bounds" else ""
    return " ".join(filter(None, [*parts, conflict]))


def _left_out(count: int, most: int, noun: str) -> str:
    if count <= most:
        return ""
    return f" The first {most} of {count:,} {noun} are drawn; the summary has them all."


def _map(
    inference: Inference, request: ReportRequest, notation: DisplayNotation, chosen: Any
) -> Drawing:
    """Draw the map. A chosen combination that has no name yet becomes a lincom."""
    findings = findings_of(inference, request, notation)
    note = overturning.scope(findings)
    if chosen is None:
        names = [each.name for each in findings.featured if findings.has_variance(each.name)]
        if not names:
            raise ImpregError("The covariance gives nothing a variance, so there is no map.")
        note += _left_out(len(names), _USUAL_MAPS, "quantities")
        names = names[:_USUAL_MAPS]
    else:
        coefficients, lincoms, names = inference.data.coefficients, dict(request.lincoms), []
        for what in _listed([chosen] if isinstance(chosen, Mapping) else chosen):
            name = findings.keys.standard_name(what) if isinstance(what, str) else ""
            if name not in findings.askable:
                coefficients.combination(what)  # This refuses what the model cannot estimate.
                name = findings.keys.name_of(what) or coefficients.spelled(what)
            if name not in findings.askable:
                lincoms[name] = {name: 1.0} if isinstance(what, str) else what
            names.append(name)
        findings = findings_of(inference, replace(request, lincoms=lincoms), notation)
    return replace(verdict_map(findings, names), note=note)


def _listed(coefficients: Any) -> Sequence[Any]:
    names = [coefficients] if isinstance(coefficients, str) else coefficients
    if not hasattr(names, "__len__") or not 0 < len(names) <= MAX_FIGURE_PANELS:
        raise ImpregError(
            f"coefficients must be 1 to {MAX_FIGURE_PANELS} names; got {shown(coefficients)}."
        )
    return list(names)


def _chosen(findings: Findings, coefficients: Any) -> list[Quantity]:
    names = _listed(coefficients)
    standard_name = findings.keys.standard_name
    names = [standard_name(name) if isinstance(name, str) else name for name in names]
    findings.check_posteriors(name for name in names if isinstance(name, str))
    for name in names:
        if not isinstance(name, str) or name not in findings.quantities:
            raise unknown_name("estimable coefficient", name, list(findings.quantities), "The fit")
    return [findings.quantities[name] for name in names]


def _grid(parts: Sequence[Panel]) -> tuple[tuple[float, float], int]:
    """Return the size of each panel, and how many go in a row."""
    columns = 2 if len(parts) == 4 else min(len(parts), 3)
    return _SIZES[columns], columns


def _legend(parts: Sequence[Panel], keys: Mapping[str, Style]) -> tuple[LegendKey, ...]:
    """Keep the keys of the marks that can be seen; a far threshold is off the axes."""
    styles = {
        each.style
        for panel in parts
        for each in panel.marks
        if panel.x.meets(each.x) and panel.y.meets(each.y)
    }
    return tuple(LegendKey(label, style) for label, style in keys.items() if style in styles)
