"""The table for a paper: one fit with a row for each term, or several with a column each."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from impreg.errors import ImpregError, shown
from impreg.inference import Inference
from impreg.limits import MAX_REPORT_COMPARISONS
from impreg.report.characters import flowing, harmless
from impreg.report.numbers import span
from impreg.report.prose.table_notes import notes
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Breakdown, Quantity
from impreg.report.results.request import ReportRequest
from impreg.report.results.table_findings import (
    FitResults,
    Result,
    TableFindings,
    ratio_interval,
    table_findings,
)
from impreg.report.tables.tabulation import prior_cells

TERM, STATISTIC = "Term", "Statistic"
_LIMITS_NOTE = (
    "A prior centred on the threshold overturns a verdict only if its sd is under the sceptic sd. "
    "One whose mean is beyond the safe mean, towards the estimate, keeps it at any sd."
)

Row = Sequence[str]


@dataclass(frozen=True)
class PaperTable:
    """The first `name_columns` of each row name it. The rest are in plain notation.

    A row whose name is among the `facts` describes the fits, and not a term.
    """

    headings: Row
    rows: Sequence[Row]
    name_columns: int
    facts: Sequence[str] = ()
    notes: Sequence[str] = ()
    caption: str | None = None

    @property
    def first_fact(self) -> int:
        """Find where the facts start, or else give the number of rows."""
        start = len(self.rows)
        while start and self.name_columns and self.rows[start - 1][0] in self.facts:
            start -= 1
        return start

    @property
    def shown_rows(self) -> list[list[str]]:
        """Name a term that has several rows only in the first of them."""
        rows = [list(row) for row in self.rows]
        if self.name_columns > 1:
            for row, above in zip(rows[1:], self.rows, strict=False):
                if row[0] == above[0]:
                    row[0] = ""
        return rows


def paper_table(
    fits: Inference | Mapping[str, Inference], terms: Any, request: ReportRequest
) -> PaperTable:
    """The request's `title` is the caption."""
    titled = {"": fits} if isinstance(fits, Inference) else _checked(fits)
    table = table_findings(titled, terms, request)
    facts, said = _facts(table), notes(table)
    statistics = _statistics(table)
    if "sceptic_sd" in statistics:
        said.append(_LIMITS_NOTE)
    headings, rows = (_across if isinstance(fits, Inference) else _down)(table, statistics)
    name_columns = 1 if isinstance(fits, Inference) else 2
    for name, values in facts.items():
        row = [name, *[""] * (name_columns - 1), *values]
        rows.append(row + [""] * (len(headings) - len(row)))
    caption = flowing(request.title) if request.title else None
    return PaperTable(headings, rows, name_columns, list(facts), said, caption)


def _checked(fits: Mapping[str, Inference]) -> Mapping[str, Inference]:
    if not 0 < len(fits) <= MAX_REPORT_COMPARISONS + 1:
        raise ImpregError(f"fits must hold 1 to {MAX_REPORT_COMPARISONS + 1}; got {len(fits):,}.")
    for title in fits:
        if not isinstance(title, str) or flowing(title) in ("", TERM, STATISTIC):
            raise ImpregError(
                f'Each title in fits must be text other than "{TERM}" and "{STATISTIC}"; got '
                f"{shown(title)}."
            )
    return fits


def _across(table: TableFindings, statistics: Mapping[str, str]) -> tuple[Row, list[Row]]:
    rows: list[Row] = []
    for term in table.terms:
        cells = _cells(table.fits[0], term)
        rows.append([table.label(term), *(cells.get(key, "") for key in statistics)])
    return [TERM, *statistics.values()], rows


def _down(table: TableFindings, statistics: Mapping[str, str]) -> tuple[Row, list[Row]]:
    rows: list[Row] = []
    for term in table.terms:
        columns = [_cells(fit, term) for fit in table.fits]
        for key, heading in statistics.items():
            if any(key in cells for cells in columns):
                rows.append(
                    [table.label(term), heading, *(cells.get(key, "") for cells in columns)]
                )
    return [TERM, STATISTIC, *(fit.title for fit in table.fits)], rows


def _statistics(table: TableFindings) -> dict[str, str]:
    """Choose the statistics, and give each its heading."""
    first = table.fits[0].findings
    log = " (log)" if first.request.exponentiate else ""
    estimate = {"estimate": "Estimate (ratio)" if log else "Estimate (SE)"}
    finding = {"interval": f"{first.percent} interval"}
    if not log and any(fit.findings.ratio for fit in table.fits):
        finding["ratios"] = "As a ratio"
    finding["verdict"] = "Verdict"
    if not any(isinstance(fit.findings, Findings) for fit in table.fits):
        return (
            estimate | finding | {"sceptic_sd": f"Sceptic sd{log}", "safe_mean": f"Safe mean{log}"}
        )
    prior = {"prior_mean": f"Prior mean{log}", "prior_sd": f"Prior sd{log}"}
    return estimate | prior | {"mean": "Posterior mean"} | finding


def _cells(fit: FitResults, term: str) -> dict[str, str]:
    if term not in fit.results:
        return {}
    result = fit.results[term]
    if term in fit.without_posterior:
        return {"estimate": "not finite", "prior_mean": "flat", "verdict": "no posterior"}
    if result is None:
        return {"estimate": "not estimable"}
    cells = _posterior_cells(result) if isinstance(result, Quantity) else _data_cells(result)
    interval = result.posterior.ci if isinstance(result, Quantity) else result.ls_ci
    if ratios := ratio_interval(fit.findings, result, interval):
        cells["ratios"] = ratios
    return cells | {"estimate": _estimate(result), "verdict": result.standing}


def _estimate(result: Result) -> str:
    if not math.isfinite(result.ls):
        return "not finite"
    value = (result.ls_scale if isinstance(result, Quantity) else result.scale)(result.ls)
    return value if result.is_exponentiated else f"{value} ({result.notation.rough(result.ls_se)})"


def _posterior_cells(quantity: Quantity) -> dict[str, str]:
    posterior, pair = quantity.posterior, quantity.scale.pair
    mean, sd, _ = map(span, prior_cells(quantity))
    cells = {"mean": span(pair(posterior.mean)), "interval": span(pair(posterior.ci))}
    return cells | {"prior_mean": mean} | ({"prior_sd": sd} if sd else {})


def _data_cells(result: Breakdown) -> dict[str, str]:
    cells = {"interval": span(result.scale.pair(result.ls_ci))}
    if result.has_result:
        cells |= {"sceptic_sd": result.sceptic_text, "safe_mean": result.safe_text}
    return cells


def _facts(table: TableFindings) -> dict[str, list[str]]:
    """Give each fact a value for each fit. Those that would say nothing are left out."""
    own = [facts_of(table, fit) for fit in table.fits]
    names = sorted(dict.fromkeys(name for facts in own for name in facts), key=_fact_order)
    facts = {name: [each.get(name, "") for each in own] for name in names}
    if len(set(facts["Outcome"])) == 1:
        del facts["Outcome"]
    for name, usual in ("Scale", "linear"), ("Standard errors", "model-based"):
        if set(facts[name]) == {usual}:
            del facts[name]
    return facts


def _fact_order(name: str) -> int:
    order = ("Outcome", "Scale", "Rows", "Trials", "Events", "Absorbed", "Standard", "Clusters")
    return next((at for at, start in enumerate(order) if name.startswith(start)), len(order))


def facts_of(table: TableFindings, fit: FitResults) -> dict[str, str]:
    findings, data = fit.findings, fit.findings.inference.data
    provenance, model = data.provenance, data.provenance.model
    counts: dict[str, float | None] = {"Rows": data.nobs}
    if model and model.unit != "observation":
        counts = {"Rows": model.rows}
        if model.unit == "trial" and model.rows != data.nobs:
            counts["Trials"] = data.nobs
    counts["Events"] = model.events if model else None
    for kind, groupings in ("Absorbed", provenance.absorbed), ("Clusters", provenance.clusters):
        counts |= {f"{kind} ({harmless(each.name)})": each.levels for each in groupings}
    has_outcome = provenance.formula or (model and model.outcome)
    errors = "clustered" if provenance.clusters else provenance.vcov
    facts = {
        "Outcome": table.label(data.design.response) if has_outcome else "",
        "Scale": _scale(fit),
        "Standard errors": harmless(errors or (model and model.covariance) or "model-based"),
        **{name: f"{count:,.10g}" for name, count in counts.items() if count is not None},
    }
    if model and model.formula:
        facts |= {f"Absorbed ({harmless(name)})": "yes" for name in _after_bar(model.formula)}
    if isinstance(findings, Findings):
        facts["Bounds"] = "proven" if findings.footing.is_proven else "by search"
    return facts


def _after_bar(formula: str) -> list[str]:
    """Name the effects that another package absorbed. The part with a "~" has instruments."""
    _, effects, *_ = *_split_outside(formula, "|"), ""
    if len(_split_outside(effects, "~")) > 1:
        return []
    return [name for name in map(str.strip, _split_outside(effects, "+")) if name not in ("", "0")]


def _split_outside(formula: str, operator: str) -> list[str]:
    """Split at an operator, but not inside brackets, quotes or a name in backticks."""
    parts, depth = [""], 0
    for token in re.findall(r"""`[^`]*`|"(?:\\.|[^"])*"|'[^']*'|.""", formula, re.DOTALL):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == operator and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def _scale(fit: FitResults) -> str:
    findings, model = fit.findings, fit.findings.provenance.model
    if findings.ratio:
        return findings.ratio if findings.request.exponentiate else f"log {findings.ratio}"
    link = model.link if model else None
    return harmless(link) if link and link != "identity" else "linear"
