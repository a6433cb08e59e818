"""Which quantities a report is about, when its author has not said, and which follow them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from impreg.errors import ImpregError
from impreg.inference import Inference
from impreg.limits import MAX_FOCUS
from impreg.report.numbers import TYPESET
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings, NoPriorFindings, findings_of
from impreg.report.results.quantity import Estimate
from impreg.report.results.request import ReportRequest

USUAL_FOCUS = 3
_MOST_ROWS, _ABRIDGED_ROWS = 16, 10
_MOST_COLUMNS = 6  # of a term, beyond which its columns are a nuisance

AnEstimate = TypeVar("AnEstimate", bound=Estimate)


def report_findings(inference: Inference, request: ReportRequest) -> AnyFindings:
    """Gather the findings of a report, which always have a focus."""
    findings = findings_of(inference, request, TYPESET)
    if request.focus:
        names = _asked_for(findings, request.focus)
    elif isinstance(findings, Findings):
        names = [each.name for each in _under_a_prior(findings)]
    else:
        names = [each.name for each in _no_prior(findings)]
    return type(findings)(inference, request, TYPESET, focus=names)


def abridged(
    findings: DataFindings, quantities: Sequence[AnEstimate]
) -> tuple[list[AnEstimate], list[AnEstimate]]:
    """Split the quantities of a report's table into those that get a row, and the rest."""
    if len(quantities) <= _MOST_ROWS:
        return list(quantities), []
    design = findings.inference.data.design
    nuisance = {
        name
        for term in design.terms
        if term.label and design.width(term) > _MOST_COLUMNS
        for name in design.term_names(term)
    }
    wanted = {*(findings.focus_names or ()), *findings.request.lincoms}
    kept = {each.name for each in quantities if each.name in wanted}
    named = _singled_out(findings)
    ranked = sorted(quantities, key=lambda each: (each.name not in named, each.urgency))
    worthy = [each for each in ranked if each.name in named or each.name not in nuisance]
    for each in worthy or ranked:  # A table of one large term shows its most notable columns.
        if len(kept) < _ABRIDGED_ROWS:
            kept.add(each.name)
    return (
        [each for each in quantities if each.name in kept],
        [each for each in quantities if each.name not in kept],
    )


def _asked_for(findings: DataFindings, focus: Sequence[str]) -> list[str]:
    """Name the quantities that the author chose. A term stands for its estimable columns."""
    coefficients, names = findings.inference.data.coefficients, []
    for typed in focus:
        if typed in findings.askable:
            names.append(findings.shown_as(typed))
        elif key := findings.keys.name_of(typed):
            names.append(key)
        elif places := [at for at in coefficients.places(typed) if coefficients.estimable[at]]:
            names += [coefficients.names[place] for place in places]
        else:
            raise ImpregError(
                f'In focus: "{typed}" is collinear with other columns, so it has no estimate. '
                "Leave it out."
            )
    distinct = list(dict.fromkeys(names))
    if isinstance(findings, Findings):
        findings.check_posteriors(distinct)
    if len(distinct) > MAX_FOCUS:
        raise ImpregError(
            f"focus stands for {len(distinct):,} quantities, and the limit is {MAX_FOCUS}. Name "
            "those that the question is about; the tables give the others."
        )
    return distinct


def _under_a_prior(findings: Findings) -> Sequence[Estimate]:
    """Prefer what the author named one by one, and then the results that say most."""
    candidates = findings.candidates
    if len(candidates) <= USUAL_FOCUS:
        return candidates
    bounded = {each.name for each in findings.bounded}
    own_keys = {findings.keys.standard_name(key) for key in findings.inference.prior.mean}
    named = _singled_out(findings)

    def rank(each: Estimate) -> tuple[object, ...]:
        is_named = each.name in own_keys or each.name in named
        return bounded != {each.name}, not is_named, each.name not in named, each.urgency

    return sorted(candidates, key=rank)[:USUAL_FOCUS]


def _no_prior(findings: NoPriorFindings) -> Sequence[Estimate]:
    """Keep the first regressor too, which is by custom the treatment, even if it shows nothing."""
    data = findings.inference.data
    uses = Counter(data.names)  # Coefficients that share a name cannot be asked about by it.
    candidates = [each for each in findings.candidates if uses[each.name.rstrip("'")] < 2]
    if len(candidates) <= USUAL_FOCUS:
        return candidates
    named = _singled_out(findings) | set(findings.in_scenarios)
    first = [data.names[place] for place in data.coefficients.slopes()[:1]]

    def rank(each: Estimate) -> tuple[object, ...]:
        return each.name not in named, each.name not in first, each.urgency

    return sorted(candidates, key=rank)[:USUAL_FOCUS]


def _singled_out(findings: DataFindings) -> set[str]:
    """Name the lincoms, and whatever has a label or a threshold of its own."""
    request = findings.request
    typed = [*request.lincoms, *request.labels]
    if isinstance(request.threshold, Mapping):
        typed += request.threshold
    return {findings.shown_as(findings.keys.standard_name(name)) for name in typed}
