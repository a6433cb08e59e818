"""The tables of the full view. One that is listed here reaches the console and the reports."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity
from impreg.report.tables import sensitivity_tables, tabulation
from impreg.report.tables.abridging import WHERE, within_limit
from impreg.report.tables.text_table import Cell, TableRow, TextTable


def _compared(findings: Findings) -> Sequence[Quantity]:
    return findings.beside_focus(findings.ever_bounded + findings.implied)


def _priors(findings: Findings) -> TextTable:
    """Tabulate the priors. In a report, many that are alike share a row."""
    table = within_limit(findings, tabulation.priors, findings.ever_bounded)
    if not table.rest or findings.scenarios:
        return table
    alike: dict[tuple[Cell, ...], list[TableRow]] = {}
    for row in tabulation.priors(findings, findings.ever_bounded).rows:
        alike.setdefault(row.cells, []).append(row)
    if len(alike) > len(table.rows):
        return table
    rows = [
        replace(first, name=f"{first.name} and {len(others):,} more") if others else first
        for first, *others in alike.values()
    ]
    return replace(table, rows=tuple(rows), rest=WHERE)


def _other_bounded(findings: Findings) -> TextTable:
    """Give one row each to the quantities with a prior that are too many to be compared."""
    compared = {each.name for each in _compared(findings)}
    rest = [each for each in findings.compared if each.name not in compared]
    return within_limit(findings, tabulation.other_bounded, rest)


def _flat(findings: Findings) -> TextTable:
    compared = {each.name for each in findings.compared}
    rest = [each for each in findings.flat if each.name not in compared]
    return within_limit(findings, tabulation.flat, rest)


def _ratios(findings: Findings) -> TextTable:
    every = [each for name, each in findings.quantities.items() if findings.shown_as(name) == name]
    return within_limit(findings, tabulation.ratios, every)


# Templates know the tables by these names, which docs/reports.md lists.
_TABLES: dict[str, Callable[[Findings], TextTable]] = {
    "prior": _priors,
    "comparison": lambda findings: tabulation.comparison(findings, _compared(findings)),
    "other_bounded": _other_bounded,
    "ratios": _ratios,
    "imprecision": tabulation.imprecision,
    "flat": _flat,
    "canonical": lambda findings: within_limit(findings, tabulation.canonical, findings.bounded),
    "sensitivity": sensitivity_tables.sensitivity,
    "s_values": lambda findings: within_limit(
        findings, sensitivity_tables.s_values, findings.bounded
    ),
}


def full_tables(findings: Findings, without: Collection[str] = ()) -> dict[str, TextTable]:
    """Build the tables by name, and keep those that have rows."""
    tables = {name: build(findings) for name, build in _TABLES.items() if name not in without}
    return {name: table for name, table in tables.items() if table.rows}
