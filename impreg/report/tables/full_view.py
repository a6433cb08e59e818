"""The tables of the full view. One that is listed here reaches the console and the reports."""

from collections.abc import Callable, Collection

from impreg.report.results.findings import Findings
from impreg.report.tables import sensitivity_tables, tabulation
from impreg.report.tables.text_table import TextTable

# Templates know the tables by these names, which docs/reports.md lists.
_TABLES: dict[str, Callable[[Findings], TextTable]] = {
    "prior": lambda findings: tabulation.priors(findings, findings.ever_bounded),
    "comparison": lambda findings: tabulation.comparison(findings, findings.compared),
    "ratios": lambda findings: tabulation.ratios(findings, list(findings.quantities.values())),
    "imprecision": tabulation.imprecision,
    "flat": lambda findings: tabulation.flat(findings, findings.never_bounded),
    "canonical": tabulation.canonical,
    "sensitivity": sensitivity_tables.sensitivity,
    "s_values": sensitivity_tables.s_values,
}


def full_tables(findings: Findings, without: Collection[str] = ()) -> dict[str, TextTable]:
    """Build the tables by name, and keep those that have rows."""
    tables = {name: build(findings) for name, build in _TABLES.items() if name not in without}
    return {name: table for name, table in tables.items() if table.rows}
