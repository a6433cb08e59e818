"""Everything that a report shows, as text, tables and pictures for a template to arrange."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from impreg.limits import MAX_FIGURE_PANELS
from impreg.report.characters import flowing
from impreg.report.figures import figure_data
from impreg.report.figures.drawing import Drawing
from impreg.report.figures.svg import PageFigure, page_figure
from impreg.report.figures.verdict_map import verdict_map
from impreg.report.prose import (
    assurance,
    description,
    error_model,
    method,
    overturning,
    robustness,
    sentences,
)
from impreg.report.prose.method import Reference
from impreg.report.prose.page_one import Conclusion, no_prior_page_one, page_one
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings, NoPriorFindings
from impreg.report.tables import no_prior_tables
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
    notes: list[str]
    prior: list[str]
    data: dict[str, str]
    scenarios: list[str]
    figures: dict[str, PageFigure]
    checks: list[str]
    provenance: dict[str, str]
    has_prior: bool = False
    findings: Sequence[Conclusion] = ()
    overall: Sequence[str] = ()
    conflict: str = ""
    has_conflict: bool = False
    tables: dict[str, TextTable] = field(default_factory=dict)
    figures_note: str = ""
    bounds_on_page_one: bool = False
    strength_on_page_one: bool = False
    map_on_page_one: bool = False
    robustness: Sequence[str] = ()
    method: Sequence[str] = ()
    references: Sequence[Reference] = ()


def content(findings: AnyFindings) -> Content:
    return _with_prior(findings) if isinstance(findings, Findings) else _with_no_prior(findings)


def _with_prior(findings: Findings) -> Content:
    setting = f"{description.SET} {description.prior(findings)}"
    common = _common(findings, description.HEADING, sentences.question(findings), setting)
    conflict = sentences.conflict_statement(findings)
    overall = " ".join([assurance.basis(findings), *sentences.scenario_changes(findings)])
    first_page = page_one(findings, common.title, [*_opening(common), overall, conflict])
    source = description.source(findings)
    return replace(
        common,
        findings=first_page.findings,
        overall=[*first_page.tally, overall],
        conflict=conflict,
        has_conflict=bool(sentences.conflicts(findings)),
        has_prior=True,
        prior=[
            f"{description.prior(findings)} {description.flat(findings)}",
            f"Source: {source}" if source else "No source was given for the prior.",
            *common.prior,
        ],
        tables=full_tables(findings),
        figures=_pictures(_drawings(findings, first_page.panels or _MOST_IN_DETAIL))
        | common.figures,
        figures_note=_figures_note(len(findings.featured)),
        bounds_on_page_one=first_page.panels > 0,
        strength_on_page_one=first_page.second_figure == "strength",
        map_on_page_one=first_page.second_figure == "map",
        robustness=_robustness(findings, first_page.findings),
        method=method.method(findings),
        references=method.REFERENCES,
    )


def _with_no_prior(findings: NoPriorFindings) -> Content:
    setting = f"{overturning.NO_PRIOR} {overturning.scope(findings)}"
    common = _common(findings, overturning.HEADING, overturning.question(findings), setting)
    overall = [" ".join(overturning.scenario_verdicts(findings)), overturning.ADD_A_PRIOR]
    first_page = no_prior_page_one(findings, common.title, [*_opening(common), *overall])
    names = [each.name for each in findings.featured]
    groups = {
        "map": names[: first_page.panels],
        "other_maps": names[first_page.panels : _MOST_IN_DETAIL],
    }
    drawings = {key: verdict_map(findings, group) for key, group in groups.items() if group}
    unworded = findings.featured[len(first_page.findings) : _MOST_IN_DETAIL]
    note = f"The first {_MOST_IN_DETAIL} of {len(names):,} quantities have a map."
    return replace(
        common,
        findings=first_page.findings,
        overall=[*first_page.tally, *overall],
        prior=[overturning.without_variance(findings), *common.prior],
        tables=no_prior_tables.full_tables(findings),
        figures=_pictures(drawings) | common.figures,
        figures_note=note if len(names) > _MOST_IN_DETAIL else "",
        map_on_page_one=bool(names),
        robustness=[overturning.paragraph(findings, each) for each in unworded],
        method=method.no_prior_method(findings),
        references=method.REFERENCES if findings.scenarios else (),
    )


def _common(findings: AnyFindings, heading: str, question: str, setting: str) -> Content:
    """Fill in what does not depend on the prior, and leave the rest empty."""
    request, rows = findings.request, description.rows(findings)
    data = {
        "Rows": rows,
        "Errors": description.sigma(findings),
        "Reference levels": description.reference_levels(findings),
        "Columns": description.aliased(findings),
    }
    if findings.provenance.is_robust:
        rows += f" {description.sigma(findings)}"
    drawings = {"residuals": figure_data.residuals(findings)} if findings.provenance.checks else {}
    return Content(
        title=flowing(request.title or heading),
        model=description.model(findings),
        date=flowing(request.date or ""),
        question=flowing(request.question or "") or question,
        setting=f"{rows} {setting}",
        alerts=description.alerts(findings),
        notes=[flowing(text) for text in re.split(r"\n\s*\n", request.notes or "") if text.strip()],
        prior=[" ".join(description.scenarios(findings))],
        data={term: text for term, text in data.items() if text},
        scenarios=sentences.scenario_conflicts(findings),
        figures=_pictures(drawings),
        checks=[
            method.checks(findings),
            error_model.unequal_spread(findings),
            description.cross_check(findings),
        ],
        provenance=method.provenance(findings),
    )


def _opening(common: Content) -> list[str]:
    """List the paragraphs that come before the findings on page one."""
    return [common.model[:200], common.date, common.question, common.setting, *common.alerts]


def _pictures(drawings: dict[str, Drawing]) -> dict[str, PageFigure]:
    return {name: page_figure(each, name) for name, each in drawings.items()}


def _robustness(findings: Findings, on_page_one: Sequence[Conclusion]) -> list[str]:
    """Say how far each of the first verdicts can be pushed, unless page one says it all."""
    said = {each.name: each.details for each in on_page_one}
    texts = {
        each.title: robustness.details(findings, each)
        for each in findings.featured[:_MOST_IN_DETAIL]
    }
    return [f"{name}. {text}" for name, text in texts.items() if text not in said.get(name, "")]


def _drawings(findings: Findings, in_first_figure: int) -> dict[str, Drawing]:
    featured = findings.featured
    drawings = {
        "bounds": figure_data.bounds(findings, featured[:in_first_figure]),
        "distribution": figure_data.distribution(findings, featured[:_MOST_IN_DETAIL]),
    }
    if len(findings.bounded) == 2:
        drawings["region"] = figure_data.region(findings, findings.bounded)
    if findings.scale:
        drawings["strength"] = figure_data.strength(findings, featured[:_MOST_IN_DETAIL])
    if findings.boxed:
        drawings["map"] = verdict_map(findings, [findings.boxed.name])
    if rest := featured[in_first_figure:MAX_FIGURE_PANELS]:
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
