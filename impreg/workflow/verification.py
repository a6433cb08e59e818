"""Recomputing a report or a saved fit, and naming what no longer agrees."""

import contextlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from impreg.data import ReadOptions, Table, open_table
from impreg.design.recoding import recoded
from impreg.design.structure import FactorVariable
from impreg.errors import ImpregError, ImpregWarning, listing
from impreg.fitted import Fit
from impreg.fitting import is_report
from impreg.formula import model_frames
from impreg.inference import storage
from impreg.inference.evidence import Evidence, gather_evidence
from impreg.inference.provenance import WEIGHTS_ARRAY, Provenance
from impreg.output import read_file
from impreg.report.results import record
from impreg.report.results.record import RecordedOptions, Results
from impreg.report.results.request import ReportRequest

# Well above what another processor's rounding does, and well below any digit that is printed.
_TOLERANCE = 1e-7
_MOST_SHOWN = 12


@dataclass
class Verification:
    """Both lists are of sentences. The file is verified if there are no `differences`."""

    agreements: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)

    def note(self, agrees: bool, agreement: str, difference: str) -> None:
        (self.agreements if agrees else self.differences).append(
            agreement if agrees else difference
        )

    def compare(self, recorded: Results, found: Results, source: str) -> None:
        cells = list(_differing_cells(recorded, found))
        if len(cells) > _MOST_SHOWN:
            cells[_MOST_SHOWN:] = [f"and {len(cells) - _MOST_SHOWN:,} more"]
        count = sum(len(row) for table in recorded.values() for row in table.values())
        self.note(
            not cells,
            f"All {count:,} recorded results follow from {source}.",
            "\n  ".join([f"The recorded results do not follow from {source}:", *cells]),
        )


def verify(path: Path, data: Path | None = None) -> Verification:
    """Without `data`, the file that the fit names is looked for beside `path`."""
    content, outcome = read_file(path), Verification()
    report = record.read_record(content) if is_report(content) else None
    if report:
        outcome.note(
            record.content_intact(content),
            "The pages are as they were written.",
            "The pages have been changed since the report was written.",
        )
    try:
        fit = Fit(*storage.loads(bytes(report.fit) if report else content))
    except storage.ChangedFileError:
        outcome.differences.append("The saved fit has been changed since it was written.")
        return outcome
    options = report.options if report else RecordedOptions.of(ReportRequest())
    recorded = record.result_tables(fit, options)
    if report:
        outcome.compare(report.results, recorded, "the fit that the report carries")
        recorded = report.results
    if fit.evidence.is_from_estimates and data is None:
        outcome.agreements.append("The fit was made from estimates, so there are no rows to check.")
        return outcome
    provenance = fit.evidence.provenance
    table = open_table(_data_path(path, data, provenance), provenance.read_options)
    table = _with_recorded_factors(table, fit.evidence)
    is_expression = provenance.producer == "r" and provenance.weights not in (None, *table.names)
    if provenance.weights == WEIGHTS_ARRAY or is_expression:
        raise ImpregError(
            f"The fit's weights ({provenance.weights}) are not a column of the data, so it cannot "
            "be repeated. Put them in a column, and fit again."
        )
    try:
        evidence = _recompute(fit.evidence, table)
        _compare_data(outcome, provenance, evidence.provenance, table)
        found = record.result_tables(Fit(evidence, fit.prior, fit.given_sigma), options)
    except ImpregError as error:
        outcome.differences.append(
            f"The recorded analysis cannot be repeated on these data: {error}"
        )
    else:
        outcome.compare(recorded, found, "the data")
    if outcome.differences and provenance.made_with:
        outcome.differences.append(
            f"The fit was made in R with {listing(provenance.made_with)}. Only its contrasts are "
            "repeated here, so the data must already be the rows that were used."
        )
    return outcome


def _data_path(path: Path, data: Path | None, provenance: Provenance) -> Path:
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
    return data


def _with_recorded_factors(table: Table, saved: Evidence) -> Table:
    """A text file does not say that a column of numbers was a factor when the fit was made."""
    factors = {
        each.name.strip("`") for each in saved.design.variables if isinstance(each, FactorVariable)
    }
    if saved.provenance.file or not table.path:
        return table
    with contextlib.suppress(ImpregError):  # other formats do say, and take no such option
        head = table.head([name for name in table.names if name in factors])
        numeric = tuple(name for name, column in head.columns.items() if column.kind == "number")
        return open_table(table.path, ReadOptions(text=numeric))
    return table


def _recompute(saved: Evidence, table: Table) -> Evidence:
    provenance = saved.provenance
    assert provenance.formula is not None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ImpregWarning)  # they were given when the fit was made
        frames = model_frames(provenance.formula, table, provenance.weights)
        blank = Provenance("formula", provenance.formula, provenance.weights)
        return gather_evidence(recoded(frames, saved.design), blank, tol=provenance.tol)


def _compare_data(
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


def _differing_cells(recorded: Results, found: Results) -> Iterator[str]:
    for table in recorded | found:
        before, after = recorded.get(table, {}), found.get(table, {})
        for name in before | after:
            if name not in before or name not in after:
                side = "record" if name in before else "recomputation"
                yield f"{table}, {name}: only in the {side}"
                continue
            for column in before[name] | after[name]:
                old, new = before[name].get(column), after[name].get(column)
                if not _agree(old, new, _unit(column, after[name])):
                    values = f"recorded {_short(old)}, recomputed {_short(new)}"
                    yield f"{table}, {name}, {column}: {values}"


def _unit(column: str, row: dict[str, record.Value]) -> float:
    """The size against which a value near zero is judged."""
    if column.startswith(("prob", "p_", "conflict_p")) or column.endswith("_n0"):
        return 1e-3
    error = row.get("ls_se")
    return error if isinstance(error, float) else 0.0


def _agree(old: record.Value, new: record.Value, unit: float) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return abs(old - new) <= _TOLERANCE * max(abs(old), abs(new), unit)
    return old == new


def _short(value: record.Value) -> str:
    return f"{value:.9g}" if isinstance(value, float) else value or "nothing"
