"""The results as the strict JSON that the command line prints."""

import json
import math
from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from impreg.inference import Inference
from impreg.likelihood.meanings import reference_levels
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import NoPriorFindings, findings_of
from impreg.report.results.plain_tables import (
    NOT_FOR_SCENARIOS,
    TABLES,
    plain_rows,
    plain_tables,
    plain_value,
)
from impreg.report.results.request import ReportRequest
from impreg.report.results.rows import Rows

_NOT_IN_JSON = ("canonical",)


def encoded(content: object) -> str:
    return json.dumps(_strict(content), indent=2, allow_nan=False)


def results_json(inference: Inference, request: ReportRequest) -> str:
    """Write the setting, and the tables under the prior and under each scenario."""
    findings, data = findings_of(inference, request), inference.data
    if isinstance(findings, Findings):
        own = _under_one_prior(findings, without=_NOT_IN_JSON)
    else:
        own = _with_no_prior(findings)
    content = {
        "formula": data.provenance.formula,
        "model": msgspec.to_builtins(data.provenance.model),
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
        **own,
        "scenarios": {
            name: _under_one_prior(each, without=NOT_FOR_SCENARIOS)
            for name, each in findings.scenarios.items()
        },
        "cross_check": msgspec.to_builtins(data.cross_check),
    }
    return encoded(content)


def _with_no_prior(findings: NoPriorFindings) -> dict[str, Any]:
    """Keep the keys of a fit that has a prior, so that one script can read both."""
    content: dict[str, Any] = dict.fromkeys(("prior", "vary", "proven", "n0"))
    content |= {name: [] for name in TABLES if name not in _NOT_IN_JSON}
    return content | {"joint_conflict": None, "breakdown": _listed(plain_rows(findings.breakdown))}


def _under_one_prior(findings: Findings, without: Collection[str]) -> dict[str, Any]:
    tables = plain_tables(findings, [name for name in TABLES if name not in without])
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
