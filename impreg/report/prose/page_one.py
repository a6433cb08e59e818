"""The words of a report's first page. Each part has a fixed limit, and points to the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from impreg.report.prose import assurance, overturning, robustness, sentences
from impreg.report.prose.sentences import elsewhere, series
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings, NoPriorFindings
from impreg.report.results.quantity import Estimate, Quantity

_MOST_CONFLICTS = 2  # scenarios whose conflicts are spelt out


@dataclass(frozen=True)
class Conclusion:
    """This is what a report says of one quantity. `verdict` follows `name` and a colon."""

    name: str
    verdict: str
    details: str


def conclusions(findings: AnyFindings) -> list[Conclusion]:
    if isinstance(findings, NoPriorFindings):
        return [
            Conclusion(each.title, overturning.finding(findings, each), overturning.limits(each))
            for each in findings.focus
        ]
    return [
        Conclusion(
            each.title, sentences.verdict(findings, each), sentences.estimate(findings, each)
        )
        for each in findings.focus
    ]


def beyond_focus(findings: AnyFindings) -> str:
    """Sum up the verdicts on the quantities that might have been in focus, and are not."""
    rest = [each for each in findings.candidates if each.name not in (findings.focus_names or ())]
    restriction = assurance.restriction(findings) if isinstance(findings, Findings) else ""
    if not rest:
        return ""
    if len(rest) <= 2:
        verdicts = series(f"{each.label} ({each.standing})" for each in rest)
        return f"Also under Results{restriction}: {verdicts}.{_reversals(findings, rest)}"
    others = (
        f"Of {len(rest):,} other quantities, {sentences.counts(rest)}{restriction}; see Results."
    )
    others += _reversals(findings, rest)
    if findings.request.focus:
        return others
    # A reader must know that the data had a say in what comes first.
    return f"These were chosen by a rule that favours the clearest results. {others}"


def sturdiness(findings: AnyFindings) -> str:
    """Say at which strengths a lone result holds, and what the scenarios change."""
    changes = sentences.scenario_changes(findings, findings.compared)
    if isinstance(findings, Findings) and len(findings.focus) == 1:
        return f"{robustness.tipping(findings, findings.focus[0])} {changes}".strip()
    return changes


def basis(findings: AnyFindings) -> str:
    """Say whether the bounds are proven, those of the scenarios included."""
    main = [findings] if isinstance(findings, Findings) else []
    fits = [*main, *findings.scenarios.values()]
    if len({each.footing.is_proven for each in fits}) <= 1:
        return assurance.basis(fits[0]) if fits else ""
    searched = [
        findings.notation.quoted(name)
        for name, each in findings.scenarios.items()
        if not each.footing.is_proven
    ]
    if main and not main[0].footing.is_proven:
        return assurance.basis(main[0])
    names = series(searched, 60, "see Results")
    return f"The bounds are proven, except that those of {names} were found by search."


def conflict(findings: AnyFindings) -> str:
    """Name each conflict between the data and a prior, the scenarios' too. Else give nothing."""
    parts = []
    if isinstance(findings, Findings) and (own := _conflicts(findings)):
        parts.append(f"Prior and data {own}. The posterior is a compromise between them.")
    found = [(name, _conflicts(each)) for name, each in findings.scenarios.items()]
    found = [(findings.notation.quoted(name), words) for name, words in found if words]
    parts += [
        f"In the scenario {name}, prior and data {words}."
        for name, words in found[:_MOST_CONFLICTS]
    ]
    if rest := [name for name, _ in found[_MOST_CONFLICTS:]]:
        where = "see Results" if findings.focus_names else elsewhere(findings)
        parts.append(f"There is conflict also in {series(rest, 60, where)}.")
    if parts and isinstance(findings, Findings) and not _conflicts(findings):
        parts.append("No conflict was detected under the stated prior.")
    return " ".join(parts)


def no_conflict(findings: AnyFindings) -> str:
    if findings.scenarios:
        where = "the stated prior or any" if isinstance(findings, Findings) else "any"
        return f"No prior-data conflict was detected, under {where} scenario."
    return "No prior-data conflict was detected." if isinstance(findings, Findings) else ""


def _reversals(findings: AnyFindings, rest: Sequence[Estimate]) -> str:
    """Name the verdicts that are the opposite of the data's own, in a sentence after another."""
    reversed_ones = [each for each in rest if isinstance(each, Quantity) and each.is_reversed]
    if not reversed_ones:
        return ""
    names = [findings.short_label(each.name) for each in reversed_ones]
    return f" The prior reverses the data on {series(names, 60, elsewhere(findings))}."


def _conflicts(findings: Findings) -> str:
    """Complete "prior and data"."""
    verbs = {"full": "conflict", "partial": "partly conflict"}
    joint = findings.joint_conflict.conflict if len(findings.bounded) > 1 else "none"
    parts = []
    for degree, verb in verbs.items():
        affected = [each.name for each in findings.bounded if each.conflict == degree]
        names = [findings.short_label(name) for name in affected]
        where = [f"on {series(names, 60, elsewhere(findings))}"] if names else []
        if joint == degree:
            where.append("on the estimates taken together")
        if where:
            parts.append(f"{verb} {', and '.join(where)}")
    return "; they ".join(parts)
