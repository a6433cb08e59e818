"""Everything that a report shows, as text, tables and pictures for a template to arrange."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from impreg.report.characters import flowing
from impreg.report.figures import figure_data, report_figures
from impreg.report.figures.drawing import Drawing
from impreg.report.figures.svg import PageFigure, page_figure
from impreg.report.prose import (
    description,
    error_model,
    method,
    overturning,
    page_one,
    robustness,
    sentences,
    stated_prior,
)
from impreg.report.prose.method import Reference
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings, NoPriorFindings
from impreg.report.tables import no_prior_tables, tabulation
from impreg.report.tables.full_view import full_tables
from impreg.report.tables.text_table import TextTable


@dataclass(frozen=True)
class Content:
    """A template sees this as `report`. docs/reports.md describes the fields."""

    title: str
    model: str
    date: str
    question: str
    opening: dict[str, str]
    alerts: list[str]
    has_fault: bool
    figures_side_by_side: bool
    findings: list[page_one.Conclusion]
    beyond_focus: str
    sturdiness: str
    basis: str
    conflict: str
    has_conflict: bool
    notes: list[str]
    prior: list[str]
    data: dict[str, str]
    scenarios: list[str]
    figures: dict[str, PageFigure]
    checks: list[str]
    provenance: dict[str, str]
    has_prior: bool = False
    headline: TextTable | None = None
    tables: dict[str, TextTable] = field(default_factory=dict)
    figures_note: str = ""
    robustness: dict[str, str] = field(default_factory=dict)
    caution: str = ""
    method: Sequence[str] = ()

    @property
    def references(self) -> list[Reference]:
        return method.cited(self.method)

    # Templates that were written for impreg 0.1 use these three.
    strength_on_page_one = False

    @property
    def setting(self) -> str:
        return " ".join(self.opening.values())

    @property
    def overall(self) -> list[str]:
        return list(filter(None, [self.beyond_focus, self.sturdiness, self.basis]))


def content(findings: AnyFindings) -> Content:
    return _with_prior(findings) if isinstance(findings, Findings) else _with_no_prior(findings)


def _with_prior(findings: Findings) -> Content:
    stated, source = stated_prior.statement(findings), description.source(findings)
    if source:
        stated += f" Source: {description.cut(source, 160, 'in full under Prior and data')}"
    common = _common(findings, description.HEADING, sentences.question(findings), stated)
    return replace(
        common,
        has_prior=True,
        headline=tabulation.headline(findings),
        prior=[
            f"{description.prior(findings)} {description.flat(findings)}",
            f"Source: {source}" if source else "No source was given for the prior.",
            *common.prior,
        ],
        tables=full_tables(findings),
        figures=_pictures(report_figures.with_prior(findings)) | common.figures,
        figures_note=_figures_note(findings),
        robustness={each.title: robustness.details(findings, each) for each in findings.focus},
        caution=sentences.conflict_statement(findings),
        method=method.method(findings),
    )


def _with_no_prior(findings: NoPriorFindings) -> Content:
    stated = f"{overturning.NO_PRIOR} {overturning.scope(findings)}"
    common = _common(findings, overturning.HEADING, overturning.question(findings), stated)
    return replace(
        common,
        headline=no_prior_tables.breakdown(findings, findings.focus) if findings.focus else None,
        prior=[overturning.without_variance(findings), *common.prior],
        tables=no_prior_tables.full_tables(findings),
        figures=_pictures(report_figures.with_no_prior(findings)) | common.figures,
        robustness={each.title: overturning.limits(each) for each in findings.focus},
        caution=overturning.STRONGER_EVIDENCE,
        method=method.no_prior_method(findings),
    )


def _common(findings: AnyFindings, heading: str, question: str, prior: str) -> Content:
    """Fill in what does not depend on whether there is a prior, and leave the rest empty."""
    request, rows = findings.request, description.rows(findings)
    data = {
        "Rows": rows,
        "Errors": description.sigma(findings),
        "Reference levels": description.reference_levels(findings),
        "Combinations": description.definitions(findings),
        "Columns": description.aliased(findings),
    }
    is_sigma_stated = findings.inference.given_sigma not in (None, "residuals")
    if findings.provenance.is_robust or (is_sigma_stated and findings.scales_with_sigma):
        rows += f" {description.sigma(findings)}"
    opening = {"Data": rows, "Prior": prior, "Scenarios": stated_prior.scenarios(findings)}
    drawings = {"residuals": figure_data.residuals(findings)} if findings.provenance.checks else {}
    conflict = page_one.conflict(findings)
    return Content(
        title=flowing(request.title or heading),
        model=description.cut(description.model(findings), 150, "see Provenance"),
        date=flowing(request.date or ""),
        question=flowing(request.question or "") or question,
        opening={term: text for term, text in opening.items() if text},
        alerts=description.alerts(findings),
        has_fault=description.has_fault(findings),
        figures_side_by_side=report_figures.are_side_by_side(findings),
        findings=page_one.conclusions(findings),
        beyond_focus=page_one.beyond_focus(findings),
        sturdiness=page_one.sturdiness(findings),
        basis=page_one.basis(findings),
        conflict=conflict or page_one.no_conflict(findings),
        has_conflict=bool(conflict),
        notes=[flowing(text) for text in re.split(r"\n\s*\n", request.notes or "") if text.strip()],
        prior=[" ".join(description.scenarios(findings))],
        data={term: text for term, text in data.items() if text},
        scenarios=sentences.scenario_conflicts(findings),
        figures=_pictures(drawings),
        checks=[
            method.checks(findings),
            error_model.unequal_spread(findings),
            description.cross_check(findings) if findings.saw_rows else "",
        ],
        provenance=method.provenance(findings),
    )


def _pictures(drawings: dict[str, Drawing]) -> dict[str, PageFigure]:
    return {name: page_figure(each, name) for name, each in drawings.items()}


def _figures_note(findings: Findings) -> str:
    drawn, featured = len(report_figures.in_curves(findings)), len(findings.featured)
    if drawn == featured:
        return ""
    return (
        f"The figures below show {drawn} of these {featured:,} quantities. From this file, "
        "impreg.load and plot draw any other."
    )
