"""The results that a paper quotes: those of some chosen terms, in one fit or in several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from impreg.errors import ImpregError
from impreg.inference import Inference, overturning, tables
from impreg.posterior.summaries import PriorRanges
from impreg.report.characters import flowing
from impreg.report.numbers import PLAIN, Pair, RatioScale, span
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings, NoPriorFindings
from impreg.report.results.quantity import Breakdown, Quantity
from impreg.report.results.request import ReportRequest
from impreg.report.results.rows import Rows, named_rows
from impreg.report.results.table_terms import Term, Weights, by_term, choose_terms

Result = Quantity | Breakdown


class FitResults(NamedTuple):
    """`results` go by the term's name. A term that the fit has, but cannot estimate, has None."""

    title: str
    findings: AnyFindings
    results: dict[str, Result | None]
    unshown: list[str]  # the model's other slopes
    without_posterior: list[str]  # separated terms that the prior leaves free, which have None too


class TableFindings(NamedTuple):
    terms: list[str]
    fits: list[FitResults]
    labels: Mapping[str, str]

    def label(self, name: str) -> str:
        return flowing(self.labels.get(name, name))


class _ChosenFindings(Findings):
    def chosen(self, names: Sequence[str]) -> dict[str, Quantity]:
        """Bound only these quantities, in one pass. The model may have thousands of others."""
        inference, coefficients = self.inference, self.inference.data.coefficients
        weights = np.vstack([coefficients.combination(self.askable[name][0]) for name in names])
        thresholds = np.array([self.askable[name][1] for name in names])
        after = named_rows(names, tables.posterior_rows(inference, weights, self.level, thresholds))
        ranges = PriorRanges.of(inference.priors, weights)
        before = named_rows(names, dict(ranges.summarise(self.level, thresholds)))
        return {
            name: self._quantity(name, "", threshold, after[name], before[name])
            for name, threshold in zip(names, thresholds.tolist(), strict=True)
        }


class _ChosenBreakdowns(NoPriorFindings):
    def chosen(self, names: Sequence[str]) -> dict[str, Breakdown]:
        return {name: self.breakdown_of(name) for name in names if self.has_variance(name)}

    def breakdown_row(self, name: str) -> dict[str, Any]:
        return self._combinations.get(name) or super().breakdown_row(name)

    @cached_property
    def _combinations(self) -> Rows:
        """Break down together all the combinations that share a threshold."""
        groups: dict[float, list[str]] = {}
        for name in filter(self.has_variance, self.request.lincoms):
            groups.setdefault(self.askable[name][1], []).append(name)
        rows: Rows = {}
        for threshold, names in groups.items():
            whats = [self.askable[name][0] for name in names]
            _, columns = overturning.breakdown(self.inference, whats, self.level, threshold)
            rows |= named_rows(names, columns)
        return rows


def table_findings(
    fits: Mapping[str, Inference], terms: Any, request: ReportRequest
) -> TableFindings:
    """Of the request, this reads `level`, `threshold`, `labels` and `exponentiate`."""
    inferences = list(fits.values())
    chosen = choose_terms(inferences, terms)
    labels = by_term(inferences, chosen, request.labels, "labels")
    threshold = request.threshold
    if isinstance(threshold, Mapping):
        threshold = by_term(inferences, chosen, threshold, "threshold")
    shared = ReportRequest(level=request.level, exponentiate=request.exponentiate)
    found = []
    for position, (title, fit) in enumerate(fits.items()):
        own = _own_weights(chosen, position)
        free = [term for term, weights in own.items() if _lacks_posterior(fit, weights)]
        try:
            findings, results = _results(fit, own | {term: {} for term in free}, threshold, shared)
        except ImpregError as error:
            raise ImpregError(f'In "{title}": {error}' if title else str(error)) from None
        shown = {name for weights in own.values() for name in weights} | set(own)
        slopes = (fit.data.names[place] for place in fit.data.coefficients.slopes())
        unshown = [name for name in slopes if name not in shown]
        found.append(FitResults(flowing(title), findings, results, unshown, free))
    return TableFindings([term.name for term in chosen], found, labels)


def is_ratio(findings: AnyFindings, result: Result) -> bool:
    """With an intercept in it, a quantity's exponential is an odds or a rate, and no ratio."""
    coefficients = findings.inference.data.coefficients
    return bool(result.ratio) and set(coefficients.weights(result.what)) <= {*coefficients.slopes()}


def ratio_interval(findings: AnyFindings, result: Result, interval: Pair) -> str:
    """Restate the interval of a log ratio as a ratio, unless it is shown as one already."""
    if result.is_exponentiated or not is_ratio(findings, result):
        return ""
    return span(RatioScale.like(result.scale).pair(interval))


def _lacks_posterior(fit: Inference, weights: Weights) -> bool:
    if not (weights and fit.data.profiles):
        return False
    return bool(fit.is_unbounded(fit.data.coefficients.combination(weights))[0])


def _own_weights(terms: Sequence[Term], position: int) -> dict[str, Weights]:
    return {term.name: own for term in terms if (own := term.weights[position]) is not None}


def _results(
    fit: Inference,
    terms: Mapping[str, Weights],
    threshold: float | Mapping[str, float],
    shared: ReportRequest,
) -> tuple[AnyFindings, dict[str, Result | None]]:
    """Ask one fit about its terms. Its findings know each by the fit's own name for it."""
    names = {term: _name_in(fit, weights) for term, weights in terms.items() if weights}
    coefficients = set(fit.data.names)
    lincoms = {name: terms[term] for term, name in names.items() if name not in coefficients}
    if isinstance(threshold, Mapping):
        threshold = {name: threshold[term] for term, name in names.items() if term in threshold}
    request = replace(shared, threshold=threshold, lincoms=lincoms)
    asked = list(dict.fromkeys(names.values()))
    kind = _ChosenBreakdowns if fit.stated_prior is None else _ChosenFindings
    findings = kind(fit, request, PLAIN)
    answers: Mapping[str, Result] = findings.chosen(asked) if asked else {}
    return findings, {term: answers.get(names.get(term, "")) for term in terms}


def _name_in(fit: Inference, weights: Weights) -> str:
    if list(weights.values()) == [1]:
        return next(iter(weights))
    return fit.data.coefficients.spelled(weights)
