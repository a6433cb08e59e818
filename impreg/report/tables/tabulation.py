"""The tables that the console, the notebook and the reports share."""

import math
from collections.abc import Sequence
from dataclasses import replace

from impreg.report.characters import harmless
from impreg.report.numbers import RatioScale, Scale, ends, stated
from impreg.report.prose import assurance, description
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Bounds, Estimate, Quantity
from impreg.report.tables.chances import Chances
from impreg.report.tables.text_table import Cell, TableRow, TextTable


def overview(findings: Findings, quantities: Sequence[Quantity]) -> TextTable:
    """Set prior and posterior side by side, with a row for each quantity."""
    rows = [
        TableRow(
            quantity.label,
            (
                _prior_mean(quantity),
                (quantity.ls_scale(quantity.ls),),
                quantity.scale.pair(quantity.posterior.mean),
                quantity.scale.pair(quantity.posterior.ci),
                (quantity.standing,),
            ),
            strong=quantity.conflict is not None,
        )
        for quantity in quantities
    ]
    interval = f"{findings.percent} interval"
    prior_mean = "Prior mean (log)" if findings.request.exponentiate else "Prior mean"
    headings = (prior_mean, findings.baseline, "Posterior mean", interval, "Verdict")
    return TextTable("Prior and posterior bounds", headings, 4, tuple(rows))


def headline(findings: Findings) -> TextTable:
    """Give page one's table, of the quantities in focus."""
    quantities, chances = findings.focus, Chances(findings.focus)
    has_ratios = findings.ratio is not None and not findings.request.exponentiate
    rows = []
    for each in quantities:
        posterior = each.posterior
        cells = [(each.ls_scale(each.ls),), *map(each.scale.pair, (posterior.mean, posterior.ci))]
        if has_ratios:
            cells.append(RatioScale.like(each.scale).pair(posterior.ci))
        cells += [chances.cell(posterior, each), (each.standing,)]
        rows.append(TableRow(findings.short_label(each.name), tuple(cells)))
    headings = [findings.baseline, "Posterior mean", f"{findings.percent} interval"]
    headings += [f"As {findings.ratio}s"] if has_ratios else []
    caption = f"Ranges over every prior in the set{assurance.restriction(findings)}"
    if findings.request.exponentiate:
        caption += f", as {findings.ratio}s"
    return TextTable(
        caption,
        (*headings, chances.heading, "Verdict"),
        len(headings) + 1,
        tuple(rows),
    )


def ratios(findings: Findings, quantities: Sequence[Quantity]) -> TextTable:
    """Restate results on a logarithmic scale as ratios. An intercept is no ratio."""
    intercept = findings.inference.data.design.intercept
    rows = []
    for each in quantities:
        if each.ratio and not each.is_exponentiated and each.name != intercept:
            scale, posterior = RatioScale.like(each.scale), each.posterior
            cells = (scale(each.ls),), scale.pair(posterior.mean), scale.pair(posterior.ci)
            rows.append(TableRow(each.label, cells, strong=each.conflict is not None))
    headings = (findings.baseline, "Geometric mean", f"{findings.percent} interval")
    return TextTable(f"The posterior as {findings.ratio}s", headings, 3, tuple(rows))


def priors(findings: Findings, quantities: Sequence[Quantity]) -> TextTable:
    """Tabulate the priors as stated, with the spread that they imply."""
    rows = []
    for quantity in quantities:
        if findings.scenarios:
            rows.append(TableRow(quantity.full_title))
            rows.append(TableRow("Stated prior", prior_cells(quantity), nested=True, strong=True))
        else:
            rows.append(TableRow(quantity.full_title, prior_cells(quantity)))
        rows += [
            TableRow(harmless(name), prior_cells(scenario.quantities[quantity.name]), nested=True)
            for name, scenario in findings.scenarios.items()
        ]
    headings = ("Prior mean", "Prior sd", f"Prior {findings.percent} interval")
    caption = "The prior, and the spread it implies"
    if findings.request.exponentiate:
        caption += f", as log {findings.ratio}s"
    return TextTable(caption, headings, 3, tuple(rows), description.BOX)


def comparison(findings: Findings, quantities: Sequence[Quantity]) -> TextTable:
    """Give each quantity rows for its prior, least squares, its posterior and each scenario."""
    rows = []
    fits = [findings, *findings.scenarios.values()]
    chances = Chances([fit.quantities[each.name] for fit in fits for each in quantities])
    for quantity in quantities:
        scale, prior = quantity.ls_scale, quantity.prior
        ls = ((scale(quantity.ls),), (quantity.notation.rough(quantity.ls_se),))
        prior_cells: tuple[Cell, ...] = (("flat",), (), (), ())
        if prior:
            prior_cells = (*_cells(quantity, prior), chances.cell(prior, quantity))
        own_cells = posterior_cells(chances, quantity, quantity)
        rows += [
            TableRow(quantity.title),
            TableRow("Prior", (*prior_cells, ()), nested=True),
            TableRow(findings.baseline, (*ls, scale.pair(quantity.ls_ci), (), ()), nested=True),
            TableRow("Posterior", own_cells, nested=True, strong=True),
        ]
        for name, scenario in findings.scenarios.items():
            cells = posterior_cells(chances, quantity, scenario.quantities[quantity.name])
            rows.append(TableRow(harmless(name), cells, nested=True))
    interval = f"{findings.percent} interval"
    headings = ("Mean", "Sd", interval, chances.heading, "Verdict")
    note = (
        f"Ranges are over all priors in the set{assurance.restriction(findings)}. The "
        f"{findings.estimate} is shown with its standard error and confidence interval."
    )
    if description.sigma_is_from_prior(findings):
        note += " As the model fits exactly, both come from the prior for the error variance."
    note += unnamed_threshold(quantities)
    if findings.scenarios:
        note += " Each named scenario shows the posterior under its own prior."
    return TextTable("Prior against posterior", headings, 4, tuple(rows), note)


def imprecision(findings: Findings) -> TextTable:
    """Tabulate how far the data narrowed the range of means."""
    rows = [
        TableRow(
            each.label, (_width(each, each.prior), _width(each, each.posterior), _change(each))
        )
        for each in findings.featured
        if each.prior
    ]
    note = (
        "The width of the range of means. It can grow when the strength is a range and the "
        "estimate lies outside the prior means, or through correlation with other bounded "
        "coefficients."
    )
    headings: tuple[str, ...] = ("Prior width", "Posterior width", "Change")
    if not any(row.cells[-1] for row in rows):  # Every prior mean is fixed.
        headings, rows = headings[:-1], [replace(row, cells=row.cells[:-1]) for row in rows]
    caption = "Imprecision before and after the data"
    return TextTable(caption, headings, len(headings), tuple(rows), note)


def flat(findings: Findings, quantities: Sequence[Quantity]) -> TextTable:
    """Tabulate the coefficients that have a flat prior."""
    note = (
        f"These move with the prior{assurance.restriction(findings)} through their correlation "
        "with the bounded coefficients."
    )
    return _one_row_each(findings, quantities, "Coefficients with a flat prior", note)


def other_bounded(findings: Findings, quantities: Sequence[Quantity]) -> TextTable:
    note = f"Ranges are over all priors in the set{assurance.restriction(findings)}."
    return _one_row_each(findings, quantities, "The other quantities that have a prior", note)


def _one_row_each(
    findings: Findings, quantities: Sequence[Quantity], caption: str, note: str
) -> TextTable:
    chances = Chances(quantities)
    rows = [
        TableRow(
            quantity.full_title,
            (
                (quantity.ls_scale(quantity.ls),),
                (quantity.notation.rough(quantity.ls_se),),
                quantity.scale.pair(quantity.posterior.mean),
                quantity.scale.pair(quantity.posterior.ci),
                chances.cell(quantity.posterior, quantity),
                (quantity.standing,),
            ),
        )
        for quantity in quantities
    ]
    interval = f"{findings.percent} interval"
    headings = (
        findings.baseline,
        "SE",
        "Posterior mean",
        interval,
        chances.heading,
        "Verdict",
    )
    return TextTable(caption, headings, 5, tuple(rows), note + unnamed_threshold(quantities))


def canonical(findings: Findings, quantities: Sequence[Quantity]) -> TextTable:
    """Tabulate Walter's y0 and y1."""
    rows = []
    names = {each.name for each in quantities}
    for name, row in findings.canonical.items():
        if name not in names:
            continue
        pairs = [(row[f"{stage}_lower"], row[f"{stage}_upper"]) for stage in ("y0", "y1")]
        scale = Scale.of(findings.notation, [*pairs[0], *pairs[1]], pairs[1][1] - pairs[1][0])
        rows.append(TableRow(findings.label(name), tuple(map(scale.pair, pairs))))
    note = (
        "The box of prior means maps to a slanted set of canonical parameters. These are its "
        "coordinate ranges, for display only: translated back, they would give far wider bounds."
    )
    headings = ("Prior, y0", "Posterior, y1")
    return TextTable(
        "Ranges of the canonical parameter of Walter (2007)", headings, 2, tuple(rows), note
    )


def _prior_mean(quantity: Quantity) -> Cell:
    prior = quantity.prior
    return stated(quantity.notation, prior.mean, prior.sd[0]) if prior else ("flat",)


def prior_cells(quantity: Quantity) -> tuple[Cell, ...]:
    prior = quantity.prior
    if prior is None:
        return _prior_mean(quantity), (), ()
    # An sd that six digits hold was typed by the user, and is shown as typed.
    short = [float(f"{sd:.6g}") for sd in prior.sd]
    typed = all(math.isclose(*pair) for pair in zip(short, prior.sd, strict=True))
    sd = ends(*map(quantity.notation.exact, short)) if typed else _sd(quantity, prior.sd)
    return _prior_mean(quantity), sd, quantity.prior_scale.pair(prior.ci)


def _sd(quantity: Quantity, bounds: tuple[float, float]) -> Cell:
    return ends(*(quantity.notation.rough(value) for value in bounds))


def _cells(quantity: Quantity, bounds: Bounds) -> tuple[Cell, ...]:
    scale = quantity.scale_of(bounds)
    return (
        scale.pair(bounds.mean),
        _sd(quantity, bounds.sd),
        scale.pair(bounds.ci),
    )


def posterior_cells(chances: Chances, beside: Quantity, quantity: Quantity) -> tuple[Cell, ...]:
    """Write the posterior of `quantity`, rounded like that of `beside`."""
    chance = chances.cell(quantity.posterior, quantity, beside)
    return (*_cells(beside, quantity.posterior), chance, (quantity.standing,))


def _width(quantity: Quantity, bounds: Bounds) -> Cell:
    return (quantity.notation.rough(bounds.imprecision),)


def _change(quantity: Quantity) -> Cell:
    if not quantity.prior or not quantity.prior.imprecision:
        return ()
    ratio = quantity.posterior.imprecision / quantity.prior.imprecision
    if ratio == 0 or 0.01 < ratio < 10:
        return (quantity.notation.signed(f"{ratio - 1:+z.0%}"),)
    return (f"{quantity.notation.rough(ratio, 2)} times",)


def unnamed_threshold(quantities: Sequence[Estimate]) -> str:
    """Say what a row's threshold is, where neither the heading nor the verdict gives it."""
    thresholds = {quantity.threshold for quantity in quantities}
    if len(thresholds) > 1 and 0 in thresholds:
        return f" Where a verdict names no threshold, it is {int(quantities[0].is_exponentiated)}."
    return ""
