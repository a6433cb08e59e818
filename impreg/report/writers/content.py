"""Everything that a report shows, as text, tables and pictures for a template to arrange."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from impreg.limits import MAX_FIGURE_PANELS
from impreg.report.characters import flowing
from impreg.report.figures import figure_data
from impreg.report.figures.drawing import Drawing
from impreg.report.figures.svg import PageFigure, page_figure
from impreg.report.prose import assurance, description, error_model, method, sentences
from impreg.report.prose.method import Reference
from impreg.report.prose.page_one import Conclusion, page_one
from impreg.report.results.findings import Findings
from impreg.report.tables.full_view import full_tables
from impreg.report.tables.text_table import TextTable

_MOST_IN_DETAIL = 6


@dataclass(frozen=True)
class Content:
    """A template sees this as `report`. docs/reports.md describes the fields."""

    title: str
    model: str
    date: str
    question: str
    setting: str
    alerts: list[str]
    findings: list[Conclusion]
    overall: list[str]
    conflict: str
    has_conflict: bool
    notes: list[str]
    prior: list[str]
    data: dict[str, str]
    scenarios: list[str]
    tables: dict[str, TextTable]
    figures: dict[str, PageFigure]
    figures_note: str
    strength_on_page_one: bool
    checks: list[str]
    method: list[str]
    references: Sequence[Reference]
    provenance: dict[str, str]


def content(findings: Findings) -> Content:
    request = findings.request
    title = flowing(request.title or description.HEADING)
    model, date = description.model(findings), flowing(request.date or "")
    question = flowing(request.question or "") or sentences.question(findings)
    rows = description.rows(findings)
    if findings.provenance.is_robust:
        rows += f" {description.sigma(findings)}"
    setting = f"{rows} {description.SET} {description.prior(findings)}"
    alerts = description.alerts(findings)
    conflict = sentences.conflict_statement(findings)
    overall = " ".join([assurance.basis(findings), *sentences.scenario_changes(findings)])
    first_page = page_one(
        findings, title, [model[:200], date, question, setting, *alerts, overall, conflict]
    )
    drawings = _drawings(findings, first_page.panels)
    source = description.source(findings)
    data = {
        "Rows": description.rows(findings),
        "Errors": description.sigma(findings),
        "Reference levels": description.reference_levels(findings),
        "Columns": description.aliased(findings),
    }
    return Content(
        title=title,
        model=model,
        date=date,
        question=question,
        setting=setting,
        alerts=alerts,
        findings=first_page.findings,
        overall=[*first_page.tally, overall],
        conflict=conflict,
        has_conflict=bool(sentences.conflicts(findings)),
        notes=[flowing(text) for text in re.split(r"\n\s*\n", request.notes or "") if text.strip()],
        prior=[
            f"{description.prior(findings)} {description.flat(findings)}",
            f"Source: {source}" if source else "No source was given for the prior.",
            " ".join(description.scenarios(findings)),
        ],
        data={term: text for term, text in data.items() if text},
        scenarios=sentences.scenario_conflicts(findings),
        tables=full_tables(findings),
        figures={name: page_figure(each, name) for name, each in drawings.items()},
        figures_note=_figures_note(len(findings.featured)),
        strength_on_page_one=first_page.has_strength_figure,
        checks=[
            method.checks(findings),
            error_model.unequal_spread(findings),
            description.cross_check(findings),
        ],
        method=method.method(findings),
        references=method.REFERENCES,
        provenance=method.provenance(findings),
    )


def _drawings(findings: Findings, on_page_one: int) -> dict[str, Drawing]:
    featured = findings.featured
    drawings = {
        "bounds": figure_data.bounds(findings, featured[:on_page_one]),
        "strength": figure_data.strength(findings, featured[:_MOST_IN_DETAIL]),
        "distribution": figure_data.distribution(findings, featured[:_MOST_IN_DETAIL]),
    }
    if len(findings.bounded) == 2:
        drawings["region"] = figure_data.region(findings, findings.bounded)
    if findings.provenance.checks:
        drawings["residuals"] = figure_data.residuals(findings)
    if rest := featured[on_page_one:MAX_FIGURE_PANELS]:
        first = drawings["bounds"]
        drawings["bounds"] = replace(first, caption=f"{first.caption} The appendix has the rest.")
        drawings["other_bounds"] = figure_data.bounds(findings, rest)
    return drawings


def _figures_note(count: int) -> str:
    if count <= _MOST_IN_DETAIL:
        return ""
    note = f"The next two figures show the first {_MOST_IN_DETAIL} of {count:,} quantities."
    if count > MAX_FIGURE_PANELS:
        note += f" The bounds of the first {MAX_FIGURE_PANELS} are drawn."
    return note
