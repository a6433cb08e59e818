"""Recomputing a report or a saved fit, and naming what differs and what could not be checked."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path

from impreg import storage
from impreg.data import Table, open_table
from impreg.errors import ImpregError, ImpregWarning, listing
from impreg.inference import Inference
from impreg.likelihood.from_rows import TableModel
from impreg.likelihood.provenance import WEIGHTS_ARRAY, Provenance
from impreg.likelihood.specification import ModelSpecification
from impreg.likelihood.summary import DataSummary
from impreg.loading import is_report
from impreg.output import read_file
from impreg.report.attachment import is_pdf
from impreg.report.prose.method import styling_notice
from impreg.report.results import record
from impreg.report.results.request import ReportRequest
from impreg.storage import fit_file
from impreg.storage.record_file import OpenedRecord
from impreg.storage.version_2 import Results
from impreg.workflow.column_types import (
    with_labelled_factors,
    with_recorded_text,
    with_recorded_types,
)
from impreg.workflow.comparison import differing_cells, result_tables_of, same_residuals
from impreg.workflow.estimates_file import EstimatesSpecification

_MOST_SHOWN = 12


@dataclass
class Verification:
    """The lists hold sentences. The file is verified if there are no `differences`."""

    agreements: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)

    def note(self, agrees: bool, agreement: str, difference: str) -> None:
        if agrees:
            self.agreements.append(agreement)
        else:
            self.differences.append(difference)

    def compare(self, recorded: Results, found: Results, source: str) -> None:
        cells = list(differing_cells(recorded, found))
        if len(cells) > _MOST_SHOWN:
            cells[_MOST_SHOWN:] = [
                f"and {len(cells) - _MOST_SHOWN:,} more; impreg summary --json gives every result"
            ]
        tables = result_tables_of(recorded).values()
        count = sum(len(row) for table in tables for row in table.values())
        if not count:
            cells = ["the record holds none"]
        self.note(
            not cells,
            f"All {count:,} recorded results follow from {source}.",
            "\n  ".join([f"The recorded results do not follow from {source}:", *cells]),
        )


def verify(path: Path, data: Path | None = None) -> Verification:
    """Check a report or a saved fit. Without `data`, the recorded file is looked for beside it."""
    content, outcome = read_file(path), Verification()
    opened = record.read_record(content) if is_report(content) else None
    if opened:
        _check_pages(outcome, content, opened)
    try:
        fit = Inference(
            *(fit_file.from_json(opened.record.fit) if opened else storage.loads(content))
        )
    except storage.ChangedFileError:
        outcome.differences.append("The saved fit has been changed since it was written.")
        return outcome
    request = record.recorded_request(opened.record.options) if opened else ReportRequest()
    results = record.result_tables(fit, request)
    if opened:
        outcome.compare(opened.record.results, results, "the fit that the report carries")
        results = opened.record.results
    if fit.data.cross_check:
        outcome.unchecked.append(
            f"The cross-check against R's {fit.data.cross_check.against} was not run again."
        )
    if fit.data.least_squares is None:
        _check_estimates(outcome, fit, path, data, request, results)
    else:
        _check_data(outcome, fit, _open_data(path, data, fit.data.provenance), request, results)
    return outcome


def _check_pages(outcome: Verification, report: bytes, opened: OpenedRecord) -> None:
    is_partial = opened.version == 1 and is_pdf(report)
    covered = "The pages' drawing instructions" if is_partial else "The pages"
    outcome.note(
        record.content_intact(report, opened),
        f"{covered} are as they were written.",
        "The pages have been changed since the report was written.",
    )
    if is_partial:
        outcome.unchecked.append(
            "A PDF from impreg 0.1 has no digest of its fonts, page sizes and graphics settings, "
            "which can change what a page shows. Write the report again to cover them."
        )
    if opened.is_changed:
        outcome.differences.append("The report's record has been changed since it was written.")
    styled_with = opened.record.styled_with
    if styled_with is None:
        outcome.unchecked.append(
            "A report from impreg 0.1 does not say whether its author's own template or CSS "
            "changed its wording."
        )
    elif styled_with:
        outcome.unchecked.append(styling_notice(styled_with))


def _check_estimates(
    outcome: Verification,
    fit: Inference,
    path: Path,
    table: Path | None,
    request: ReportRequest,
    results: Results,
) -> None:
    """Check a fit from estimates against their table, which is given or lies beside it."""
    saved, file, model = fit.data, fit.data.provenance.file, fit.data.provenance.model
    if table is None and file is None:
        outcome.unchecked.append("The fit was made from estimates, so there are no rows to check.")
        return
    if model and model.name:
        raise ImpregError("The fit was made from a fitted model, so no file can repeat it.")
    if table is None and file:
        table = path.parent / Path(file.name).name
        if not table.exists():
            outcome.unchecked.append(
                f'The table of estimates, "{file.name}", is not beside it. Give it with --data.'
            )
            return
    assert table is not None
    found = EstimatesSpecification(saved.nobs, saved.df, model and model.link).summarise(table)
    if file and found.provenance.file:
        outcome.note(
            found.provenance.file.sha256 == file.sha256,
            f"The table of estimates is the recorded one (SHA-256 {file.sha256[:12]}…).",
            f"The table of estimates has changed: its SHA-256 is not {file.sha256}.",
        )
    try:
        again = record.result_tables(Inference(found, fit.stated_prior, fit.given_sigma), request)
    except ImpregError as error:
        outcome.differences.append(f"The analysis cannot be repeated on this table: {error}")
    else:
        outcome.compare(results, again, "the table of estimates")


def _open_data(path: Path, data: Path | None, provenance: Provenance) -> Table:
    """Open the rows, or say why no file can repeat the fit. That is no verdict on it."""
    if provenance.formula is None:
        raise ImpregError("The fit was not made from a formula, so no data file can repeat it.")
    if data is None and provenance.file:
        data = path.parent / Path(provenance.file.name).name
        if not data.exists():
            raise ImpregError(
                f'"{provenance.file.name}" is not beside the report. Give it with --data.'
            )
    if data is None:
        raise ImpregError("The fit was not made from a file. Give a file of its rows with --data.")
    table = open_table(data, provenance.read_options)
    is_expression = provenance.producer == "r" and provenance.weights not in (None, *table.names)
    if provenance.weights == WEIGHTS_ARRAY or is_expression:
        raise ImpregError(
            f"The fit's weights ({provenance.weights}) are not a column of the data, so it cannot "
            "be repeated. Put them in a column, and fit again."
        )
    return table


def _check_data(
    outcome: Verification, fit: Inference, table: Table, request: ReportRequest, results: Results
) -> None:
    provenance, is_intact = fit.data.provenance, not outcome.differences
    try:
        recomputed = _recompute(fit.data, table)
        _compare_checksums(outcome, provenance, recomputed.provenance, table)
        _compare_counts(outcome, fit.data, recomputed)
        _compare_residuals(outcome, fit.data, recomputed)
        found = record.result_tables(
            Inference(recomputed, fit.stated_prior, fit.given_sigma), request
        )
    except ImpregError as error:
        outcome.differences.append(
            f"The recorded analysis cannot be repeated on these data: {error}"
        )
    else:
        outcome.compare(results, found, "the data")
    if outcome.differences and is_intact and _is_recorded_file(table, provenance):
        outcome.differences.append(
            "The data file itself is unchanged. If impreg 0.1 made the fit, it may have misread "
            "the file or lost digits: see the changelog, and fit the model again."
        )
    if outcome.differences and provenance.made_with:
        outcome.differences.append(
            f"The fit was made in R with {listing(provenance.made_with)}. Only its contrasts are "
            "repeated here, so the data must already be the rows that were used."
        )


def _is_recorded_file(table: Table, provenance: Provenance) -> bool:
    if provenance.file is None:
        return False
    file = table.record()
    return file is not None and file.sha256 == provenance.file.sha256


def _recompute(saved: DataSummary, table: Table) -> DataSummary:
    provenance = saved.provenance
    if provenance.file is None:
        table = with_recorded_types(table, saved)
    else:
        table = with_labelled_factors(with_recorded_text(table, saved), saved)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ImpregWarning)  # They were given when the fit was made.
        model = TableModel(ModelSpecification.recorded_in(provenance), table)
        return model.summarise(coded_as=saved.design)


def _compare_checksums(
    outcome: Verification, saved: Provenance, found: Provenance, table: Table
) -> None:
    if saved.file and (file := table.record()):
        outcome.note(
            file.sha256 == saved.file.sha256,
            f"The data file is the recorded one (SHA-256 {file.sha256[:12]}…).",
            f"The data file has changed: its SHA-256 is {file.sha256}, not {saved.file.sha256}.",
        )
    if saved.values_sha256 and found.values_sha256:
        outcome.note(
            saved.values_sha256 == found.values_sha256,
            "The values that the model uses are the recorded ones.",
            "The values that the model uses have changed, or their order has.",
        )
    elif not saved.file:
        outcome.unchecked.append(
            "The table is too large for a checksum of its values, so other rows that give the "
            "same results would pass."
        )


def _compare_counts(outcome: Verification, saved: DataSummary, found: DataSummary) -> None:
    recorded, recomputed = _counts(saved), _counts(found)
    differing = [
        f"{what}: recorded {count:,.0f}, recomputed {recomputed.get(what, 0):,.0f}"
        for what, count in recorded.items()
        if count != recomputed.get(what)
    ]
    outcome.note(
        not differing,
        "The rows used and dropped, and the degrees of freedom, are as recorded.",
        "\n  ".join(["The rows are not as recorded:", *differing]),
    )


def _counts(summary: DataSummary) -> dict[str, float]:
    return {
        "rows used": summary.nobs,
        "rows dropped for missing values": summary.provenance.rows_missing,
        "rows dropped for a weight of zero": summary.provenance.rows_zero_weight,
        "rows dropped as singletons": summary.provenance.rows_singleton,
        "residual degrees of freedom": summary.df,
        **{f'levels of "{each.name}"': each.levels for each in summary.provenance.absorbed},
        **{f'clusters of "{each.name}"': each.levels for each in summary.provenance.clusters},
    }


def _compare_residuals(outcome: Verification, saved: DataSummary, found: DataSummary) -> None:
    recorded, recomputed = saved.provenance.checks, found.provenance.checks
    if recorded is None:
        return
    agrees = same_residuals(recorded, recomputed)
    # Which rows are sampled depends on the pieces in which a table is read.
    is_sampled = recorded.rows < saved.nobs or (
        recomputed is not None and recomputed.rows < found.nobs
    )
    if is_sampled and not agrees:
        outcome.unchecked.append(
            "The residual checks describe a sample of the rows, which could not be drawn again."
        )
    else:
        outcome.note(
            agrees,
            "The residual checks follow from the data.",
            "The residual checks do not follow from the data.",
        )
