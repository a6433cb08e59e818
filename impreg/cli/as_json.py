"""Results as strict JSON: missing values are null, and infinities "inf" and "-inf"."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from impreg.fitted import Fit
from impreg.inference import Inference
from impreg.report.results.findings import Findings
from impreg.report.results.plain_values import plain_value
from impreg.report.results.request import ReportRequest


def encoded(content: object) -> str:
    return json.dumps(content, indent=2, allow_nan=False)


def rows(table: Mapping[str, Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [
        {"term": name, **{key: plain_value(cell) for key, cell in row.items()}}
        for name, row in table.items()
    ]


def results(inference: Inference, request: ReportRequest) -> dict[str, Any]:
    findings, provenance, df = (
        Findings(inference, request),
        inference.data.provenance,
        Fit(inference).df_residual,
    )
    fit = Fit(inference)
    return {
        "formula": fit.formula,
        "nobs": fit.nobs,
        "rows_missing": provenance.rows_missing,
        "rows_zero_weight": provenance.rows_zero_weight,
        "df_residual": df if isinstance(df, int) else plain_value(df),
        "sigma": fit.sigma,
        "reference_levels": fit.reference_levels,
        "level": request.level,
        "threshold": request.threshold,
        **_under_one_prior(findings),
        "scenarios": {name: _under_one_prior(each) for name, each in findings.scenarios.items()},
        "cross_check": msgspec.to_builtins(inference.data.cross_check),
    }


def _under_one_prior(findings: Findings) -> dict[str, Any]:
    return {
        "prior": findings.inference.prior.arguments(),
        "n0": findings.inference.n0,
        "summary": rows(findings.summary),
        "prior_summary": rows(findings.prior_summary),
        "prior_sensitivity": rows(findings.sensitivity),
        "joint_conflict": findings.joint_conflict._asdict(),
        "lincoms": rows(findings.lincom_summary),
    }
