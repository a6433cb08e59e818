"""What goes into the record of a report, from which anyone can recompute it. It holds no rows."""

from collections.abc import Mapping
from dataclasses import replace

from impreg.inference import Inference
from impreg.report import attachment
from impreg.report.results.findings import Findings
from impreg.report.results.focus import report_findings
from impreg.report.results.no_prior import AnyFindings, findings_of
from impreg.report.results.plain_tables import NOT_FOR_SCENARIOS, TABLES, plain_rows, plain_tables
from impreg.report.results.request import ReportRequest
from impreg.storage import conversion, fit_file
from impreg.storage.formats import Json
from impreg.storage.record_file import OpenedRecord, decode_record, encode_record
from impreg.storage.version_2 import Cell, Options, Results

# A record holds these tables for the main prior alone, and all others for each scenario too.
_MAIN_PRIOR_ONLY = ("prior_sensitivity", *NOT_FOR_SCENARIOS)
# This table holds no results. It says which of the others are proven, and which searched, and
# whether the focus was left to the rule.
METHOD_TABLE = "method"
_BY_RULE: dict[str, Cell] = {"chosen": "by rule"}


def recorder(findings: AnyFindings) -> attachment.Recorder:
    """Prepare a record, which lacks only the digest of the pages that will carry it."""
    results = _results(findings)
    if not findings.request.focus:
        results.setdefault(METHOD_TABLE, {})["focus"] = _BY_RULE
    content = {
        "styled_with": styled_with(findings.request),
        "options": _saved_options(findings.request) | {"focus": findings.focus_names},
        "results": results,
        "fit": fit_file.to_json(findings.inference),
    }
    return lambda digest: encode_record({"content_sha256": digest, **content})


def read_record(report: bytes) -> OpenedRecord:
    """Take the record from the bytes of a PDF or HTML report."""
    return decode_record(attachment.record_in(report))


def content_intact(report: bytes, opened: OpenedRecord) -> bool:
    """Tell whether the pages are still those that the record was written with.

    This catches an edit, not a forgery: whoever rewrites the digests as well goes unnoticed.
    """
    return attachment.content_digest(report, opened.version) == opened.record.content_sha256


def styled_with(request: ReportRequest) -> list[str]:
    """Name the options by which the author's own files can change what a report says."""
    files = {"template": request.template, "css": request.css}
    return [option for option, path in files.items() if path]


def recorded_request(options: Options) -> ReportRequest:
    scenarios = {name: conversion.live_prior(prior) for name, prior in options.scenarios.items()}
    return ReportRequest(
        level=options.level,
        threshold=options.threshold,
        lincoms=options.lincoms,
        scenarios=scenarios,
        exponentiate=options.exponentiate,
        focus=options.focus or None,
    )


def authors_request(opened: OpenedRecord) -> ReportRequest:
    """Give the request as it was made, which had no focus if the rule chose one."""
    request = recorded_request(opened.record.options)
    is_by_rule = opened.record.results.get(METHOD_TABLE, {}).get("focus") == _BY_RULE
    return replace(request, focus=None) if is_by_rule else request


def result_tables(inference: Inference, request: ReportRequest) -> Results:
    """Work out what a record's `results` would be for this inference."""
    gather = report_findings if request.focus else findings_of  # A record of 0.1 has no focus.
    return _results(gather(inference, request))


def _saved_options(request: ReportRequest) -> Json:
    threshold = request.threshold
    return {
        "level": request.level,
        "exponentiate": request.exponentiate,
        "threshold": dict(threshold) if isinstance(threshold, Mapping) else threshold,
        "lincoms": {name: dict(weights) for name, weights in request.lincoms.items()},
        "scenarios": {
            name: conversion.saved_prior(prior) for name, prior in request.scenarios.items()
        },
    }


def _results(findings: AnyFindings) -> Results:
    inference = findings.inference
    fit = {"nobs": inference.data.nobs, "sigma": inference.sigma}
    if isinstance(findings, Findings):
        fit["n0_lower"], fit["n0_upper"] = inference.n0
        own = _under_one_prior(findings) | plain_tables(findings, _MAIN_PRIOR_ONLY)
    else:
        own = {"breakdown": plain_rows(findings.breakdown)}
    tables = {"fit": plain_rows({"model": fit}), **own}
    for scenario, other in findings.scenarios.items():
        for name, rows in _under_one_prior(other).items():
            tables[f"scenario {scenario}: {name}"] = rows
    return {name: rows for name, rows in tables.items() if rows}


def _under_one_prior(findings: Findings) -> Results:
    tables = plain_tables(findings, [name for name in TABLES if name not in _MAIN_PRIOR_ONLY])
    priors = tables["prior_summary"]
    tables["prior_summary"] = {each.name: priors[each.name] for each in findings.bounded}
    tables[METHOD_TABLE] = {"results": dict(findings.footing.in_record())}
    return tables
