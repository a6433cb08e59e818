"""The results in sentences: the one source for the console, R and the reports."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

from impreg.report.numbers import Pair, RatioScale, probabilities, probability, span
from impreg.report.prose.assurance import restriction, scope
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings
from impreg.report.results.quantity import Breakdown, Estimate, Quantity

Judged = Quantity | Breakdown

_COMPATIBLE = "This says only that the prior nearest to the data is compatible with them."
_CAUTION = (
    "The posterior is then a compromise between sources that disagree: check the prior and the "
    "model before relying on it."
)
_LONGEST_SUBJECT = 70
_TALLIES = {
    "above": "lies above {} under every prior",
    "below": "lies below {} under every prior",
    "prior-dependent": "excludes {} under some priors but not others",
    "inconclusive": "includes {} under every prior",
}


def series(items: Iterable[str], room: int = 90, where: str = "") -> str:
    """List the items as "a, b and c".

    Given `where` to find them all, the list is cut short after about `room` characters.
    """
    names = list(items)
    spent = itertools.accumulate(len(name) + 2 for name in names)
    kept = max(len([length for length in spent if length <= room]), 1)
    if where and len(names) > kept + 1:
        names[kept:] = [f"{len(names) - kept:,} more ({where})"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def elsewhere(findings: DataFindings) -> str:
    """Say where every quantity is listed, for a list that is cut short."""
    return "see the summary" if findings.focus_names is None else "“impreg summary” lists all"


def counts(judged: Sequence[Judged]) -> str:
    """Count the verdicts, as in "2 are above 0 and 1 is inconclusive"."""
    is_shared = len({each.threshold for each in judged}) == 1
    threshold = judged[0].threshold_text if is_shared else "the threshold"
    tallied = Counter(each.verdict for each in judged)
    return series(
        f"{count:,} {'is' if count == 1 else 'are'} {key}"
        + (f" {threshold}" if key in ("above", "below") else "")
        for key in _TALLIES
        if (count := tallied[key])
    )


def question(findings: Findings) -> str:
    """Pose a question for a report whose author asked none."""
    names = series(quantity.label for quantity in findings.focus)
    noun = "coefficients" if len(findings.focus) > 1 else "coefficient"
    are_coefficients = all(each.name in findings.inference.data.names for each in findings.focus)
    subject = f"the {noun} of {names}" if are_coefficients else names
    if len(names) > _LONGEST_SUBJECT and len(findings.focus) > 1:
        subject = f"the {len(findings.focus)} quantities below"
    if findings.provenance.formula or (
        findings.provenance.model and findings.provenance.model.outcome
    ):
        response = findings.label(findings.inference.data.design.response)
        subject += f" in the regression for {response}"
    return (
        f"What can be concluded about {subject}, and does the conclusion hold for every prior "
        "within the stated bounds?"
    )


def verdict(findings: Findings, quantity: Quantity) -> str:
    """State the verdict, in words that follow the quantity's name and a colon."""
    interval, threshold = f"{findings.percent} interval", quantity.threshold_text
    in_set = f"in the set{restriction(findings)}"
    if quantity.verdict == "prior-dependent":
        return (
            f"the conclusion depends on the prior, since the {interval} excludes {threshold} "
            f"under only some priors {in_set}."
        )
    if quantity.verdict == "inconclusive":
        return (
            f"inconclusive, since the {interval} includes {threshold} under every prior {in_set}."
        )
    finding = f"the {interval} lies {quantity.verdict} {threshold} under every prior {in_set}"
    if quantity.is_reversed:
        side = "above" if quantity.verdict == "below" else "below"
        finding += f", but the prior reverses the data, which alone put it {side} {threshold}"
    return f"{finding}."


def as_ratio(estimate: Estimate, interval: Pair) -> str:
    """Restate an interval on a logarithmic scale, in a sentence that follows another."""
    if estimate.ratio is None or estimate.is_exponentiated:
        return ""
    ratios = span(RatioScale.like(estimate.scale).pair(interval))
    return f" On the {estimate.ratio} scale, the interval is {ratios}."


def tally(findings: Findings, quantities: Sequence[Quantity]) -> list[str]:
    """Count the verdicts, for when there are too many quantities to take one by one."""
    is_shared = len({quantity.threshold for quantity in quantities}) == 1
    threshold = quantities[0].threshold_text if is_shared else "its threshold"
    sentences = []
    for key, words in _TALLIES.items():
        if names := [quantity.label for quantity in quantities if quantity.verdict == key]:
            sentences.append(
                f"For {len(names):,} of {len(quantities):,} quantities, the {findings.percent} "
                f"interval {words.format(threshold)}{restriction(findings)}: "
                f"{series(names, where=elsewhere(findings))}."
            )
    return sentences


def estimate(findings: Findings, quantity: Quantity) -> str:
    """Give the posterior's mean, interval and probability beside the data's own estimate."""
    posterior, scale, side = quantity.posterior, quantity.scale, quantity.side or "above"
    return (
        f"The posterior mean {_ranging(scale.pair(posterior.mean))}, against a "
        f"{findings.estimate} of {quantity.ls_scale(quantity.ls)}. The credible interval is "
        f"{span(scale.pair(posterior.ci))}, and the probability of a value {side} "
        f"{quantity.threshold_text} {_chance(posterior.chance(side))}."
        f"{as_ratio(quantity, posterior.ci)}"
    )


def conflicts(findings: Findings) -> list[str]:
    """Describe each conflict, alone or joint, and end with a caution. Return [] if none."""
    found = []
    for degree, opening, under in (
        ("full", "Prior and data conflict", "every prior in the set"),
        ("partial", "Prior and data partly conflict", "the strongest priors, but not the weakest"),
    ):
        affected = [quantity for quantity in findings.bounded if quantity.conflict == degree]
        if len(affected) == 1:
            only = affected[0]
            side = "above" if only.prior and only.ls > only.prior.mean[1] else "below"
            estimate = only.ls_scale(only.ls)
            if only.is_exponentiated:  # The prior means are stated as logarithms.
                estimate = f"{estimate} as a ratio"
            found.append(
                f"{opening} on {only.label}: the {findings.estimate}, {estimate}, "
                f"lies far enough {side} the prior means to be surprising under {under}."
            )
        elif affected:
            names = series((each.label for each in affected), where=elsewhere(findings))
            found.append(
                f"{opening} on {names}: each "
                f"estimate lies far enough from its prior means to be surprising under {under}."
            )
    if len(findings.bounded) > 1 and findings.joint_conflict.conflict != "none":
        found.append(joint_conflict(findings))
    return [*found, _CAUTION] if found else []


def joint_conflict(findings: Findings) -> str:
    joint = findings.joint_conflict
    weakest, strongest = (_in_words(probability(p)) for p in (joint.p_weakest, joint.p_strongest))
    tails = (
        f"tail probability {weakest}"
        if weakest == strongest
        else f"tail probability {weakest} for the weakest prior and {strongest} for the strongest"
    )
    finding = {
        "full": "conflict with every prior in the set",
        "partial": "conflict with the strongest priors, but not the weakest",
        "none": "show no conflict with the nearest prior",
    }[joint.conflict]
    return f"Taken jointly, the estimates of the bounded coefficients {finding} ({tails})."


def conflict_statement(findings: Findings) -> str:
    under = " under the stated prior" if findings.scenarios else ""
    none = f"No prior-data conflict was detected{under}. {_COMPATIBLE}"
    return " ".join(conflicts(findings)) or none


def scenario_changes(findings: AnyFindings, judged: Sequence[Judged]) -> str:
    """Say in one sentence whether the scenarios, if there are any, would conclude otherwise."""
    changes = []
    for name, scenario in findings.scenarios.items():
        others = [(scenario.quantities[each.name], each.verdict) for each in judged]
        changed = [
            f"{findings.short_label(each.name)} ({each.standing})"
            for each, usual in others
            if each.verdict != usual
        ]
        if changed:
            named = findings.notation.quoted(name) + restriction(scenario)
            changes.append(
                f"in the scenario {named} for {series(changed, 90, elsewhere(findings))}"
            )
    if changes:
        return f"The verdict changes {series(changes, 200, elsewhere(findings))}."
    return "No scenario changes a verdict in the table." if findings.scenarios else ""


def scenario_conflicts(findings: AnyFindings) -> list[str]:
    """Say for each scenario whether its bounds are proven, and whether it is in conflict."""
    paragraphs = []
    for name, scenario in findings.scenarios.items():
        found = [sentence for sentence in conflicts(scenario) if sentence != _CAUTION]
        statement = " ".join(found) or "No prior-data conflict was detected."
        paragraphs.append(
            f"Scenario {findings.notation.quoted(name)}. {scope(scenario)} {statement}"
        )
    return paragraphs


def _ranging(parts: Sequence[str]) -> str:
    return f"is {parts[0]}" if len(parts) == 1 else f"ranges from {span(parts)}"


def _chance(bounds: Pair) -> str:
    return _ranging([_in_words(text) for text in probabilities(bounds)])


def _in_words(text: str) -> str:
    return text.replace("<", "under ").replace(">", "over ")
