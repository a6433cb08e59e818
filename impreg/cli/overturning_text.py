"""The answers of `impreg.cli.overturning` as rounded tables, each with a note on how to read it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from impreg.arguments import Range
from impreg.inference import Inference
from impreg.inference.core import Threshold, What
from impreg.report.numbers import PLAIN, Scale, ends, is_typed, percent, span
from impreg.report.prose import overturning
from impreg.report.results.no_prior import NoPriorFindings
from impreg.report.results.request import ReportRequest
from impreg.report.tables import no_prior_tables
from impreg.report.tables.text_table import Cell, TableRow, TextTable
from impreg.report.writers import console

Rows = Sequence[Mapping[str, Any]]

_SCALE_HEADINGS = {
    "sd": "Prior sd",
    "weight": "Weight of the earlier study",
    "n0": "Worth in observations (n0)",
    "factor": "Factor on all the prior sds",
}


def breakdown(
    inference: Inference, named: Mapping[str, What], level: float, threshold: Threshold
) -> str:
    """Write the rows that a fit with no prior prints, for some quantities or else for all."""
    data = inference.data
    if named and isinstance(threshold, Mapping):
        threshold = {name: inference.threshold_of(what, threshold) for name, what in named.items()}
    lincoms = {name: what for name, what in named.items() if name not in data.names}
    request = ReportRequest.of(lincoms=lincoms, level=level, threshold=threshold)
    findings = NoPriorFindings(inference, request)
    results = [findings.breakdown_of(name) for name in named or findings.breakdown]
    table = _laid_out(no_prior_tables.breakdown(findings, results))
    return f"{table}\n{console.paragraph(overturning.scope(findings))}"


def verdict_map(rows: Rows, term: str, level: float, threshold: float) -> str:
    value = _written(threshold)
    table = TextTable(
        f"The verdict on {term} under each normal prior ({percent(level)}, threshold {value})",
        ("Prior sd", f"Below {value} for means under", f"Above {value} for means over"),
        numeric=3,
        rows=tuple(TableRow("", _map_cells(row, threshold)) for row in rows),
        note="For prior means between the two, the verdict is inconclusive.",
    )
    return _laid_out(table)


def tipping(rows: Rows, stated: Range, term: str, level: float, threshold: float) -> str:
    value, scale = _written(threshold), rows[0]["scale"]
    lines = []
    for row in rows:
        has_side = row["verdict"] in ("above", "below")
        verdict = f"{row['verdict']} {value}" if has_side else row["verdict"]
        lines.append(TableRow("", (_stretch(scale, row["lower"], row["upper"]), (verdict,))))
    table = TextTable(
        f"The verdict on {term} at each strength ({percent(level)}, threshold {value})",
        (_SCALE_HEADINGS[scale], "Verdict"),
        numeric=1,
        rows=tuple(lines),
        note=f"On this scale you stated {span(_stretch(scale, *stated))}. The prior means keep "
        "their stated ranges throughout.",
    )
    return _laid_out(table)


def s_values(rows: Rows, threshold: Threshold) -> str:
    table = TextTable(
        f"Leamer's bounds ({_against(threshold)})",
        ("Posterior mean", "S-value"),
        numeric=2,
        rows=tuple(TableRow(row["term"], _s_value_cells(row)) for row in rows),
        note="The bounds are over every prior covariance between that of the narrowest sds and "
        "that of the widest. With an S-value above 1 or below -1, the posterior mean is on the "
        "same side of the threshold under all those priors.",
    )
    return _laid_out(table)


def _map_cells(row: Mapping[str, Any], threshold: float) -> tuple[Cell, ...]:
    cells = [(PLAIN.rough(row["sd"]),)]
    for mean in (row["mean_below"], row["mean_above"]):
        cells.append((Scale.of(PLAIN, [mean], abs(mean - threshold))(mean),))
    return tuple(cells)


def _stretch(scale: str, lower: float, upper: float) -> Cell:
    def written(value: float) -> str:
        if scale == "weight" and math.isfinite(value):
            return f"{PLAIN.rough(100 * value)}%"
        return PLAIN.rough(value)

    return ends(written(lower), written(upper))


def _s_value_cells(row: Mapping[str, Any]) -> tuple[Cell, ...]:
    lower, upper = row["extreme_lower"], row["extreme_upper"]
    if math.isnan(lower):
        return ("aliased",), ()
    written = Scale.of(PLAIN, (lower, upper), upper - lower)
    s_value = () if math.isnan(row["s_value"]) else (PLAIN.rough(row["s_value"]),)
    return written.pair((lower, upper)), s_value


def _written(threshold: float) -> str:
    """Give a threshold as typed, or rounded if it was calculated."""
    return PLAIN.exact(threshold) if is_typed(threshold) else PLAIN.rough(threshold)


def _against(threshold: Threshold) -> str:
    if not isinstance(threshold, Mapping):
        return f"threshold {_written(threshold)}"
    named = ", ".join(f"{_written(value)} for {name}" for name, value in threshold.items())
    return f"threshold {named}, otherwise 0"


def _laid_out(table: TextTable) -> str:
    caption, note = console.paragraph(f"{table.caption}:"), console.paragraph(table.note)
    return "\n".join([caption, console.aligned_table(table), note])
