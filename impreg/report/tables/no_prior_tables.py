"""The tables of a fit that has no prior."""

from collections.abc import Sequence
from dataclasses import replace

from impreg.priors.sigma import InverseGamma
from impreg.report.characters import harmless
from impreg.report.prose import description
from impreg.report.results.no_prior import NoPriorFindings
from impreg.report.results.quantity import Breakdown
from impreg.report.tables import tabulation
from impreg.report.tables.abridging import within_limit
from impreg.report.tables.chances import Chances
from impreg.report.tables.text_table import Cell, TableRow, TextTable


def full_tables(findings: NoPriorFindings) -> dict[str, TextTable]:
    """Build the tables of the full view by name, and keep those that have rows."""
    tables = {
        "breakdown": within_limit(findings, breakdown, list(findings.breakdowns.values())),
        "prior": within_limit(findings, _scenario_priors, findings.compared),
        "comparison": within_limit(findings, _scenario_posteriors, findings.compared),
    }
    return {name: table for name, table in tables.items() if table.rows}


def breakdown(findings: NoPriorFindings, results: Sequence[Breakdown]) -> TextTable:
    rows = tuple(
        TableRow(
            each.label,
            (*_data_cells(each), *_limit_cells(each), (each.standing,)),
        )
        for each in results
    )
    interval = f"{findings.percent} interval"
    headings = (findings.baseline, "SE", interval, "Sceptic sd", "Safe mean", "Verdict")
    note = (
        "Sceptic sd: a prior centred on the threshold overturns the verdict only if its sd is "
        "under this. Safe mean: a prior whose mean is beyond this, towards the estimate, keeps "
        "the verdict at any sd."
    )
    if isinstance(findings.inference.given_sigma, InverseGamma):
        note += " The intervals take in the prior for the error variance."
    note += tabulation.unnamed_threshold(results)
    return TextTable("The data alone, and what would overturn them", headings, 5, rows, note)


def _data_cells(result: Breakdown) -> tuple[Cell, ...]:
    scale = result.scale
    return (scale(result.ls),), (result.notation.rough(result.ls_se),), scale.pair(result.ls_ci)


def _limit_cells(result: Breakdown) -> tuple[Cell, ...]:
    return ((result.sceptic_text,), (result.safe_text,)) if result.has_result else ((), ())


def _scenario_priors(findings: NoPriorFindings, results: Sequence[Breakdown]) -> TextTable:
    rows, names = [], {each.name for each in results}
    for name, scenario in findings.scenarios.items():
        rows.append(TableRow(harmless(name)))
        bounded = [each for each in scenario.bounded if each.name in names]
        own_rows = tabulation.priors(scenario, bounded).rows
        rows += [replace(row, nested=True) for row in own_rows]
    headings = ("Prior mean", "Prior sd", f"Prior {findings.percent} interval")
    return TextTable("The prior of each scenario", headings, 3, tuple(rows), description.BOX)


def _scenario_posteriors(findings: NoPriorFindings, results: Sequence[Breakdown]) -> TextTable:
    fits = findings.scenarios.values()
    chances = Chances([fit.quantities[each.name] for fit in fits for each in results])
    rows = []
    for result in results:
        rows.append(TableRow(result.title))
        cells = (*_data_cells(result), (), (result.standing,))
        rows.append(TableRow(findings.baseline, cells, nested=True))
        for name, scenario in findings.scenarios.items():
            quantity = scenario.quantities[result.name]
            cells = tabulation.posterior_cells(chances, quantity, quantity)
            rows.append(TableRow(harmless(name), cells, nested=True))
    interval = f"{findings.percent} interval"
    headings = ("Mean", "Sd", interval, chances.heading, "Verdict")
    note = "Each named scenario shows the range of the posterior over its own set of priors."
    return TextTable("The data alone against each scenario", headings, 4, tuple(rows), note)
