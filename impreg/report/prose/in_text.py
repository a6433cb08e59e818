"""One result in a few words, to go inside an author's own sentence."""

from typing import Any

from impreg.errors import ImpregError, shown, unknown_name
from impreg.inference import Inference
from impreg.report.numbers import probabilities, span
from impreg.report.prose import assurance
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings
from impreg.report.results.quantity import Breakdown, Quantity
from impreg.report.results.request import ReportRequest
from impreg.report.results.table_findings import Result, table_findings
from impreg.report.tables.tabulation import prior_cells

_CONFLICTS: dict[str | None, str] = {
    "full": "; prior and data conflict",
    "partial": "; prior and data partly conflict",
}


def in_text(inference: Inference, what: Any, part: object, request: ReportRequest) -> str:
    """Quote a result in plain notation. It holds none of the user's own text."""
    table = table_findings({"": inference}, [what], request)
    if len(table.terms) > 1:
        raise ImpregError(f"what must be one quantity, but stands for {shown(table.terms)}.")
    (fit,), (name,) = table.fits, table.terms
    result = fit.results[name]
    if result is None:
        raise ImpregError(f'"{name}" has no estimate in this fit, so there is nothing to quote.')
    parts = _parts(fit.findings, result)
    if not isinstance(part, str) or part not in parts:
        raise unknown_name("part", part, list(parts), f'The result for "{name}"')
    return parts[part]


def _parts(findings: AnyFindings, result: Result) -> dict[str, str]:
    if isinstance(result, Quantity):
        assert isinstance(findings, Findings)
        return _under_priors(findings, result)
    return _from_the_data(findings, result)


def _under_priors(findings: Findings, quantity: Quantity) -> dict[str, str]:
    posterior, pair = quantity.posterior, quantity.scale.pair
    mean, interval = span(pair(posterior.mean)), span(pair(posterior.ci))
    noun = f"posterior {_ratio(findings, quantity) or 'mean'}"
    if quantity.is_exponentiated and not _ratio(findings, quantity):
        noun = "posterior geometric mean"
    caveats = assurance.restriction(findings) + _CONFLICTS.get(quantity.conflict, "")
    parts = {
        "result": f"{noun} {mean}, {findings.percent} credible interval {interval}{caveats}",
        "estimate": quantity.ls_scale(quantity.ls),
        "mean": mean,
        "interval": interval,
        "probability": span(probabilities(posterior.prob)),
        "verdict": quantity.standing,
    }
    if quantity.prior:
        prior_mean, prior_sd, _ = map(span, prior_cells(quantity))
        parts |= {"prior_mean": prior_mean, "prior_sd": prior_sd}
    return parts


def _from_the_data(findings: AnyFindings, result: Breakdown) -> dict[str, str]:
    estimate, interval = result.scale(result.ls), span(result.scale.pair(result.ls_ci))
    noun = _ratio(findings, result) or "estimate"
    parts = {
        "result": f"{noun} {estimate}, {findings.percent} confidence interval {interval}",
        "estimate": estimate,
        "interval": interval,
        "verdict": result.standing,
    }
    if result.has_result:
        parts |= {"sceptic_sd": result.sceptic_text, "safe_mean": result.safe_text}
    return parts


def _ratio(findings: AnyFindings, result: Result) -> str:
    """Name the ratio that is shown. With an intercept in it, a quantity is an odds or a rate."""
    data = findings.inference.data
    places = data.coefficients.weights(result.what)
    is_difference = set(places) <= set(data.coefficients.slopes())
    return (result.ratio or "") if result.is_exponentiated and is_difference else ""
