"""What the R package asks about a paper's table. R holds the table, as plain lists of text."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from impreg.fitted import Fit, inference_of
from impreg.paper import inferences_of
from impreg.r.conversions import several_from_r
from impreg.report.results.request import ReportRequest
from impreg.report.tables import paper_table as layout
from impreg.report.tables import summary_cells as modelsummary
from impreg.report.tables.paper_table import PaperTable
from impreg.report.writers import table_formats

Fields = Mapping[str, Any]


def paper_table(fits: Any, terms: Fields | None, options: Fields) -> Fields:
    chosen = None if terms is None else several_from_r(terms)
    table = layout.paper_table(inferences_of(fits), chosen, ReportRequest.of(**options))
    return asdict(table) | {"rows": table.shown_rows}


def typeset_table(fields: Fields) -> Fields:
    table = table_formats.typeset(PaperTable(**fields))
    return asdict(table) | {"first_fact": table.first_fact}


def table_as_latex(fields: Fields, label: str | None) -> str:
    return table_formats.as_latex(PaperTable(**fields), label)


def table_as_markdown(fields: Fields) -> str:
    return table_formats.as_markdown(PaperTable(**fields))


def write_table(fields: Fields, path: str) -> None:
    table_formats.write_table(PaperTable(**fields), path)


def summary_cells(fit: Fit, level: float) -> Fields:
    return modelsummary.summary_cells(inference_of(fit), level)


def summary_facts(fit: Fit) -> Fields:
    return modelsummary.summary_facts(inference_of(fit))


OFFERED = {
    function.__name__: function
    for function in (
        *(paper_table, typeset_table, table_as_latex, table_as_markdown, write_table),
        *(summary_cells, summary_facts),
    )
}
