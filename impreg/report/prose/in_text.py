"""One result in a few words, to go inside an author's own sentence."""

from typing import Any

from impreg.errors import ImpregError, shown, unknown_name
from impreg.inference import Inference
from impreg.report.numbers import Pair, probabilities, span
from impreg.report.prose import assurance
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings
from impreg.report.results.quantity import Breakdown, Quantity
from impreg.report.results.request import ReportRequest
from impreg.report.results.table_findings import Result, is_ratio, ratio_interval, table_findings
from impreg.report.tables.tabulation import prior_cells

_LIMITS = ("sceptic_sd", "safe_mean")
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
    if name in fit.without_posterior:
        inference.quantity(what)  # This refuses, and says why.
    if result is None:
        raise ImpregError(f'"{name}" has no estimate in this fit, so there is nothing to quote.')
    parts = _parts(fit.findings, result)
    if isinstance(result, Breakdown) and not result.has_result and str(part) in _LIMITS:
        raise ImpregError(
            f'part="{part}" says what would overturn a result, and "{name}" has none: its interval '
            'includes the threshold. Quote its "interval" or "verdict".'
        )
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
    usual_noun = "geometric mean" if quantity.is_exponentiated else "mean"
    noun = f"posterior {_measure(findings, quantity) or usual_noun}"
    after = _as_ratio(findings, quantity, posterior.ci) + assurance.restriction(findings)
    after += _CONFLICTS.get(quantity.conflict, "")
    chances = {side: span(probabilities(posterior.chance(side))) for side in ("above", "below")}
    side = quantity.side or "above"
    parts = {
        "result": f"{noun} {mean}, {findings.percent} credible interval {interval}{after}",
        "estimate": quantity.ls_scale(quantity.ls),
        "mean": mean,
        "interval": interval,
        # The side depends on the result, so the number never comes without it.
        "probability": f"probability {chances[side]} of a value {side} {quantity.threshold_text}",
        "probability_above": chances["above"],
        "probability_below": chances["below"],
        "verdict": quantity.standing,
    }
    if quantity.prior:
        prior_mean, prior_sd, _ = map(span, prior_cells(quantity))
        parts |= {"prior_mean": prior_mean, "prior_sd": prior_sd}
    return parts


def _from_the_data(findings: AnyFindings, result: Breakdown) -> dict[str, str]:
    estimate, interval = result.scale(result.ls), span(result.scale.pair(result.ls_ci))
    noun = _measure(findings, result) or "estimate"
    after = _as_ratio(findings, result, result.ls_ci)
    parts = {
        "result": f"{noun} {estimate}, {findings.percent} confidence interval {interval}{after}",
        "estimate": estimate,
        "interval": interval,
        "verdict": result.standing,
    }
    if result.has_result:
        parts |= {"sceptic_sd": result.sceptic_text, "safe_mean": result.safe_text}
    return parts


def _measure(findings: AnyFindings, result: Result) -> str:
    """Name the ratio or log ratio that is shown, if it is one."""
    if not is_ratio(findings, result):
        return ""
    return f"{result.ratio}" if result.is_exponentiated else f"log {result.ratio}"


def _as_ratio(findings: AnyFindings, result: Result, interval: Pair) -> str:
    ratios = ratio_interval(findings, result, interval)
    return f", or {ratios} on the {result.ratio} scale" if ratios else ""
