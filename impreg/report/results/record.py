"""The record inside a report, from which anyone can recompute it. It holds no data rows."""

from collections.abc import Mapping
from typing import Any

import msgspec

from impreg.errors import ImpregError
from impreg.inference import Inference, storage
from impreg.inference.labelled import plain_value
from impreg.inference.storage import SavedPrior
from impreg.plain import Plain
from impreg.report.results.findings import Findings
from impreg.report.results.request import ReportRequest
from impreg.report.tables import tabulation
from impreg.report.writers import attachment
from impreg.version import VERSION

FORMAT = "impreg-report"
FORMAT_VERSION = 1

# JSON has no infinity, so that is "inf" or "-inf". None is a missing value.
Value = float | str | None
# Table, then row, then column.
Results = dict[str, dict[str, dict[str, Value]]]


class RecordedOptions(Plain, frozen=True):
    """Those options of a report that change its numbers."""

    level: float
    threshold: float | dict[str, float]
    lincoms: dict[str, dict[str, float]]
    scenarios: dict[str, SavedPrior]

    @classmethod
    def of(cls, request: ReportRequest) -> "RecordedOptions":
        threshold = request.threshold
        return cls(
            request.level,
            dict(threshold) if isinstance(threshold, Mapping) else threshold,
            {name: dict(weights) for name, weights in request.lincoms.items()},
            {name: SavedPrior.of(prior) for name, prior in request.scenarios.items()},
        )

    def request(self) -> ReportRequest:
        return ReportRequest(
            level=self.level,
            threshold=self.threshold,
            lincoms=self.lincoms,
            scenarios={name: prior.restore() for name, prior in self.scenarios.items()},
        )


class _Header(msgspec.Struct):
    format: str
    version: int


class ReportRecord(Plain, frozen=True):
    """`fit` is what `save` writes. `content_sha256` covers what the file shows."""

    format: str
    version: int
    impreg_version: str
    content_sha256: str
    options: RecordedOptions
    results: Results
    fit: msgspec.Raw


def recorder(findings: Findings) -> attachment.Recorder:
    options, results = RecordedOptions.of(findings.request), _results(findings)
    fit = msgspec.Raw(storage.dumps(findings.inference).strip())
    return lambda digest: msgspec.json.encode(
        ReportRecord(FORMAT, FORMAT_VERSION, VERSION, digest, options, results, fit)
    )


def read_record(data: bytes) -> ReportRecord:
    """From the bytes of a PDF or HTML report."""
    return _decoded(attachment.opened(data)[0])


def content_intact(data: bytes) -> bool:
    """Whether the pages are still those that the record was written with.

    This catches an edit, not a forgery: whoever rewrites the digest as well goes unnoticed.
    """
    record, digest = attachment.opened(data)
    return _decoded(record).content_sha256 == digest


def result_tables(inference: Inference, options: RecordedOptions) -> Results:
    """What a record's `results` would be for this inference."""
    return _results(Findings(inference, options.request()))


def _decoded(record: bytes) -> ReportRecord:
    try:
        header = msgspec.json.decode(record, type=_Header)
        if header.format != FORMAT:
            raise ImpregError(
                f'The file carries a record of format "{header.format}", not impreg\'s.'
            )
        if header.version != FORMAT_VERSION:
            raise ImpregError(
                f"The report's record has format version {header.version}, and this impreg reads "
                f"version {FORMAT_VERSION}. Upgrade impreg."
            )
        return msgspec.json.decode(record, type=ReportRecord)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ImpregError(f"The report's record is damaged: {error}.") from None


def _results(findings: Findings) -> Results:
    inference = findings.inference
    lower, upper = inference.n0
    fit = {"nobs": inference.nobs, "sigma": inference.sigma, "n0_lower": lower, "n0_upper": upper}
    tables = {
        "fit": {"model": fit},
        **_posterior_tables(findings),
        "prior_sensitivity": findings.sensitivity,
    }
    if tabulation.canonical(findings):
        tables["canonical"] = inference.canonical().to_dict("index")
    for scenario, other in findings.scenarios.items():
        found = _posterior_tables(other)
        tables |= {f"scenario {scenario}: {name}": rows for name, rows in found.items()}
    return {
        name: {row: {key: plain_value(cell) for key, cell in rows[row].items()} for row in rows}
        for name, rows in tables.items()
        if rows
    }


def _posterior_tables(findings: Findings) -> dict[str, Any]:
    return {
        "summary": findings.summary,
        "prior_summary": {
            name: findings.prior_summary[name] for name in findings.inference.bounded
        },
        "joint_conflict": {"joint": findings.joint_conflict._asdict()},
        "lincoms": findings.lincom_summary,
    }
