"""The results as the strict JSON that the command line prints."""

import json
import math
from collections.abc import Mapping
from typing import Any

import msgspec

from impreg.inference import Inference
from impreg.likelihood.meanings import reference_levels
from impreg.report.results.findings import Findings
from impreg.report.results.plain_tables import TABLES, plain_rows, plain_tables, plain_value
from impreg.report.results.request import ReportRequest
from impreg.report.results.rows import Rows


def encoded(content: object) -> str:
    return json.dumps(_strict(content), indent=2, allow_nan=False)


def results_json(inference: Inference, request: ReportRequest) -> str:
    """Write the setting, and the tables under the prior and under each scenario."""
    findings, data = Findings(inference, request), inference.data
    content = {
        "formula": data.provenance.formula,
        "nobs": data.nobs,
        "rows_missing": data.provenance.rows_missing,
        "rows_zero_weight": data.provenance.rows_zero_weight,
        "rows_singleton": data.provenance.rows_singleton,
        "absorbed": {each.name: each.levels for each in data.provenance.absorbed},
        "vcov": data.provenance.vcov,
        "clusters": {each.name: each.levels for each in data.provenance.clusters},
        "df_residual": int(data.df) if float(data.df).is_integer() else plain_value(data.df),
        "sigma": inference.sigma,
        "sigma_given": msgspec.to_builtins(inference.given_sigma),
        "reference_levels": reference_levels(data.design, data.estimates),
        "level": request.level,
        "threshold": request.threshold,
        **_under_one_prior(findings),
        "scenarios": {name: _under_one_prior(each) for name, each in findings.scenarios.items()},
        "cross_check": msgspec.to_builtins(data.cross_check),
    }
    return encoded(content)


def row_json(term: str, row: dict[str, Any]) -> str:
    """Write one row as it would stand in a table of `results_json`."""
    [listed] = _listed(plain_rows({term: row}))
    return encoded(listed)


def _under_one_prior(findings: Findings) -> dict[str, Any]:
    tables = plain_tables(findings, [name for name in TABLES if name != "canonical"])
    content: dict[str, Any] = {name: _listed(rows) for name, rows in tables.items()}
    content["joint_conflict"] = tables["joint_conflict"]["joint"]  # Its one row has no term.
    prior = findings.inference.prior
    return {
        "prior": prior.arguments(),
        "vary": prior.vary if prior.kind == "sd" else None,
        "proven": findings.footing.is_proven,
        "n0": findings.inference.n0,
        **content,
    }


def _strict(content: object) -> object:
    """Write each infinity, such as the sd of a flat prior, as the tables write it."""
    if isinstance(content, Mapping):
        return {key: _strict(value) for key, value in content.items()}
    if isinstance(content, list | tuple):
        return [_strict(value) for value in content]
    if isinstance(content, float) and not math.isfinite(content):
        return plain_value(content)
    return content


def _listed(rows: Rows) -> list[dict[str, Any]]:
    return [{"term": term, **row} for term, row in rows.items()]
