"""The forest plot: a row for the prior, the data, the posterior and each scenario."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from impreg.report.characters import harmless, shortened
from impreg.report.figures import drawing, value_axes
from impreg.report.figures.axis import PlotAxis
from impreg.report.figures.drawing import Drawing, LegendKey, Mark, Panel, Style, mark
from impreg.report.numbers import Pair
from impreg.report.results.no_prior import AnyFindings
from impreg.report.results.quantity import Bounds, Estimate, Quantity
from impreg.report.results.units import unit_of, units_added_up

# These are in inches.
_WIDTH, _AXIS_HEIGHT, _ARROW = 4.7, 0.52, 0.035
_USUAL_ROW, _LEAST_ROW, _GREATEST_ROW = 0.22, 0.135, 0.7
_SECOND_LINE, _CHARACTERS = 0.16, 9.5  # of an axis's title, and how many it has in an inch
# Quantities share an axis unless it would be this many times longer than one of them needs.
_MOST_SQUEEZE = 6
_LONGEST_NAME = 16


class _Row(NamedTuple):
    name: str
    interval: Pair
    means: Pair
    styles: tuple[Style, Style]


def forest(
    findings: AnyFindings,
    estimates: Sequence[Estimate],
    scenarios: Sequence[str] | None = None,
    room: Pair | None = None,
) -> Drawing:
    """Draw a panel for each quantity, with the named scenarios or else all of them.

    The rows are spaced to fill the width and height of `room`, if each axis is drawn only once.
    """
    drawn = list(findings.scenarios) if scenarios is None else scenarios
    rows = {each.name: _rows(findings, each, drawn) for each in estimates}
    spans = {each.name: _span(each, rows[each.name]) for each in estimates}
    axes: dict[str, PlotAxis] = {}
    for group in _sharing(findings, estimates, spans):
        values = [value for each in group for value in spans[each.name]]
        axes |= dict.fromkeys(
            [each.name for each in group], value_axes.fitted(findings, group, values)
        )
    most_rows, spacing = max(map(len, rows.values())), _USUAL_ROW
    if room:
        spare = room[1] - _AXIS_HEIGHT * len(set(axes.values()))
        spacing = min(max(spare / (most_rows * len(rows)), _LEAST_ROW), _GREATEST_ROW)
    panels = tuple(_panel(each, axes[each.name], rows[each.name], spacing) for each in estimates)
    caption = (
        f"Thick bars span the means over a set of priors, and thin lines the {findings.percent} "
        "intervals. The dashed line is the threshold."
    )
    if any(_runs_off(axes[name], row) for name in rows for row in rows[name]):
        caption += " An arrow marks an interval that goes on beyond the axis."
    if rest := len(findings.scenarios) - len(drawn):
        caption += f" The tables under Results have {rest:,} more of the scenarios."
    legend = (
        LegendKey("Range of means", drawing.POSTERIOR_MEAN),
        LegendKey(f"{findings.percent} interval", drawing.POSTERIOR_INTERVAL),
        LegendKey("Threshold", drawing.THRESHOLD),
    )
    width, height = room[0] if room else _WIDTH, _AXIS_HEIGHT + spacing * (most_rows + 0.2)
    if any("\n" in x.label or len(x.label) > _CHARACTERS * width for x in axes.values()):
        height += _SECOND_LINE
    size = width, height
    return Drawing("bounds", caption, size, 1, panels, legend)


def _rows(findings: AnyFindings, estimate: Estimate, scenarios: Sequence[str]) -> list[_Row]:
    """List a panel's rows from the top."""

    def row(name: str, bounds: Bounds, *styles: Style) -> _Row:
        return _Row(name, bounds.ci, bounds.mean, (styles[0], styles[1]))

    data_styles = drawing.LS_INTERVAL, drawing.LS_POINT
    rows = [_Row(findings.baseline, estimate.ls_ci, (estimate.ls, estimate.ls), data_styles)]
    if isinstance(estimate, Quantity):
        if estimate.prior:
            rows.insert(0, row("Prior", estimate.prior, drawing.PRIOR_INTERVAL, drawing.PRIOR_MEAN))
        rows.append(
            row("Posterior", estimate.posterior, drawing.POSTERIOR_INTERVAL, drawing.POSTERIOR_MEAN)
        )
    for name in scenarios:
        quantities = findings.scenarios[name].quantities
        if estimate.name not in quantities:  # It is separated, and this scenario leaves it free.
            continue
        posterior = quantities[estimate.name].posterior
        label = findings.notation.quoted(shortened(harmless(name), _LONGEST_NAME))
        rows.append(row(label, posterior, drawing.SCENARIO_INTERVAL, drawing.SCENARIO_MEAN))
    return rows


def _span(estimate: Estimate, rows: Sequence[_Row]) -> list[float]:
    scenarios = [row.interval for row in rows if drawing.SCENARIO_INTERVAL in row.styles]
    return value_axes.in_view(estimate, widest=2, intervals=scenarios)


def _sharing(
    findings: AnyFindings, estimates: Sequence[Estimate], spans: dict[str, list[float]]
) -> list[list[Estimate]]:
    """Group the quantities whose units agree, and which are not dwarfed by each other."""

    def length(group: Sequence[Estimate]) -> float:
        values = [value for each in group for value in spans[each.name]]
        return max(values) - min(values)

    groups: list[tuple[set[Hashable], list[Estimate]]] = []
    for estimate in estimates:
        units = _units(findings, estimate)
        for shared, group in groups:
            joined = [*group, estimate]
            shortest = min(length([each]) for each in joined)
            if shared & units and length(joined) <= _MOST_SQUEEZE * shortest:
                shared &= units
                group.append(estimate)
                break
        else:
            groups.append((units, [estimate]))
    return [group for _, group in groups]


def _units(findings: AnyFindings, estimate: Estimate) -> set[Hashable]:
    """Give the unit that the model implies. Equal prior sds also say that units are alike."""
    if estimate.ratio:
        return {estimate.ratio}
    inference = findings.inference
    keys = zip(findings.keys.bounded_by(inference), inference.placed, strict=True)
    sds = [("sd", each.sd) for name, each in keys if name == estimate.name and each.sd]
    data, what = inference.data, estimate.what
    return {unit_of(data, what), *units_added_up(data, what), *sds}


def _panel(estimate: Estimate, x: PlotAxis, rows: Sequence[_Row], spacing: float) -> Panel:
    upwards = rows[::-1]
    heights = tuple(map(float, range(len(rows))))
    y = PlotAxis("", (-0.6, len(rows) - 0.4), heights, tuple(row.name for row in upwards))
    marks = [mark(drawing.THRESHOLD, [estimate.threshold] * 2, y.limits)]
    for height, row in zip(heights, upwards, strict=True):
        thin, thick = row.styles
        marks += [
            _bar(thin, x, row.interval, height),
            *_arrows(thin, x, row.interval, height, _ARROW / spacing),
        ]
        if thick.shape == "line":
            marks.append(_bar(thick, x, row.means, height))
        elif math.isfinite(row.means[0]):
            marks.append(mark(thick, row.means[:1], [height]))
    return Panel(estimate.label, estimate.detail, x, y, tuple(marks))


def _runs_off(x: PlotAxis, row: _Row) -> bool:
    return any(x.clipped(end) != end for end in row.interval)


def _bar(style: Style, x: PlotAxis, ends: Pair, height: float) -> Mark:
    """Make a bar that is wide enough to be seen, even when its ends coincide."""
    low, high = map(x.clipped, ends)
    extra = max((x.limits[1] - x.limits[0]) / 80 - (high - low), 0) / 2
    return mark(style, (low - extra, high + extra), (height, height))


def _arrows(style: Style, x: PlotAxis, ends: Pair, height: float, rise: float) -> list[Mark]:
    """Mark each end that is cut off, so that the interval does not look shorter than it is."""
    step = (x.limits[1] - x.limits[0]) / 55
    return [
        mark(style, (edge + back, edge, edge + back), (height - rise, height, height + rise))
        for end, edge, back in zip(ends, x.limits, (step, -step), strict=True)
        if (edge - end) * back > 0
    ]
