"""Keeping a report's tables short, whatever the size of the model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from impreg.report.prose.sentences import counts
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.focus import abridged
from impreg.report.results.quantity import Breakdown, Quantity
from impreg.report.tables.text_table import TextTable

SomeFindings = TypeVar("SomeFindings", bound=DataFindings)
Judged = TypeVar("Judged", Quantity, Breakdown)

WHERE = "The command “impreg summary”, given this file, prints them all."


def within_limit(
    findings: SomeFindings,
    build: Callable[[SomeFindings, Sequence[Judged]], TextTable],
    quantities: Sequence[Judged],
) -> TextTable:
    """Build a table. In a report, all but its most notable rows collapse into one line."""
    if findings.focus_names is None:
        return build(findings, quantities)
    kept, rest = abridged(findings, quantities)
    table = build(findings, kept)
    if not rest:
        return table
    verdicts = f": {counts(rest)}" if "Verdict" in table.headings else ""
    shown = "Named quantities and the clearest results are shown."
    return replace(table, rest=f"{len(rest):,} more{verdicts}. {shown} {WHERE}")
