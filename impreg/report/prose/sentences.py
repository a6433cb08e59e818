"""The results in sentences: the one source for the console, R and the reports."""

import itertools
import math
from collections.abc import Iterable, Sequence

from impreg.report.numbers import Pair, RatioScale, probabilities, probability, span, stated
from impreg.report.prose.assurance import restricting_settings, restriction, scope
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings
from impreg.report.results.quantity import Estimate, Quantity

_NO_CONFLICT = (
    "No prior-data conflict was detected. This says only that the prior nearest to the data is "
    "compatible with them."
)
_CAUTION = (
    "The posterior is then a compromise between sources that disagree: check the prior and the "
    "model before relying on it."
)
_IN_BRIEF = {
    "above": "above {} under every prior",
    "below": "below {} under every prior",
    "prior-dependent": "clear of {} under some priors only",
    "inconclusive": "clear of {} under no prior",
}
_TALLIES = {
    "above": "lies above {} under every prior",
    "below": "lies below {} under every prior",
    "prior-dependent": "excludes {} under some priors but not others",
    "inconclusive": "includes {} under every prior",
}


def series(items: Iterable[str], room: int = 90) -> str:
    """List the items as "a, b and c", cutting the list short after about `room` characters."""
    names = list(items)
    spent = itertools.accumulate(len(name) + 2 for name in names)
    kept = max(len([length for length in spent if length <= room]), 1)
    if len(names) > kept + 1:
        names[kept:] = [f"{len(names) - kept:,} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def question(findings: Findings) -> str:
    """Pose a question for a report whose author asked none."""
    names = series(quantity.label for quantity in findings.bounded)
    noun = "coefficients" if len(findings.bounded) > 1 else "coefficient"
    subject = names if findings.inference.bounded_combinations else f"the {noun} of {names}"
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
            f"the conclusion depends on the prior. The {interval} excludes {threshold} under some "
            f"priors {in_set} and includes it under others."
        )
    if quantity.verdict == "inconclusive":
        return f"inconclusive. The {interval} includes {threshold} under every prior {in_set}."
    finding = f"the {interval} lies {quantity.verdict} {threshold} under every prior {in_set}."
    if is_reversed(quantity):
        side = "above" if quantity.verdict == "below" else "below"
        finding += f" The prior reverses the data, which alone put it {side} {threshold}."
    return finding


def as_ratio(estimate: Estimate, interval: Pair) -> str:
    """Restate an interval on a logarithmic scale, in a sentence that follows another."""
    if estimate.ratio is None or estimate.is_exponentiated:
        return ""
    ratios = span(RatioScale.like(estimate.scale).pair(interval))
    return f" On the {estimate.ratio} scale, the interval is {ratios}."


def verdict_line(findings: Findings, quantity: Quantity) -> str:
    """Condense `verdict` and `estimate`, for when there is room for only a line."""
    posterior, pair = quantity.posterior, quantity.scale.pair
    standing = _IN_BRIEF[quantity.verdict].format(quantity.threshold_text) + restriction(findings)
    if is_reversed(quantity):
        standing += ", reversing the data"
    interval = f"{findings.percent} interval {span(pair(posterior.ci))}"
    return f"{standing}. Mean {span(pair(posterior.mean))}; {interval}."


def tally(findings: Findings, quantities: Sequence[Quantity]) -> list[str]:
    """Count the verdicts, for when there are too many quantities to take one by one."""
    thresholds = {quantity.threshold_text for quantity in quantities}
    threshold = thresholds.pop() if len(thresholds) == 1 else "its threshold"
    sentences = []
    for key, words in _TALLIES.items():
        if names := [quantity.label for quantity in quantities if quantity.verdict == key]:
            sentences.append(
                f"For {len(names):,} of {len(quantities):,} quantities, the {findings.percent} "
                f"interval {words.format(threshold)}{restriction(findings)}: {series(names)}."
            )
    return sentences


def estimate(findings: Findings, quantity: Quantity) -> str:
    """Give the posterior's mean, interval and probability beside the data's own estimate."""
    posterior, scale = quantity.posterior, quantity.scale
    return (
        f"The posterior mean {_ranging(scale.pair(posterior.mean))}, against a "
        f"{findings.estimate} of {quantity.ls_scale(quantity.ls)}. The credible interval is "
        f"{span(scale.pair(posterior.ci))}, and the probability of a value above "
        f"{quantity.threshold_text} {_chance(posterior.prob)}.{as_ratio(quantity, posterior.ci)}"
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
            found.append(
                f"{opening} on {series(quantity.label for quantity in affected)}: each "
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
    return " ".join(conflicts(findings)) or _NO_CONFLICT


def before_data(quantity: Quantity) -> str:
    """Give the prior's mean and interval, or nothing if the prior is flat."""
    if quantity.prior is None:
        return ""
    opening = f"As a log {quantity.ratio}, the" if quantity.is_exponentiated else "The"
    mean = f"{opening} prior mean {_ranging(stated(quantity.notation, quantity.prior.mean))}"
    if math.isinf(quantity.prior.half_width):
        return f"{mean}, and the prior’s spread has no upper bound."
    interval = span(quantity.prior_scale.pair(quantity.prior.ci))
    return f"{mean}, with a prior interval of {interval}."


def scenario_changes(findings: Findings) -> list[str]:
    """Say in one sentence whether the scenarios, if there are any, would conclude otherwise."""
    quoted = findings.notation.quoted
    changes = [
        f"{other.label} in the scenario {quoted(name)} "
        f"({'; '.join([other.standing, *restricting_settings(scenario)])})"
        for name, scenario in findings.scenarios.items()
        for quantity in findings.compared
        if (other := scenario.quantities[quantity.name]).verdict != quantity.verdict
    ]
    if changes:
        return [f"The verdict changes for {series(changes, 150)}."]
    names = series(quoted(name) + restriction(each) for name, each in findings.scenarios.items())
    return [f"No verdict changes under another scenario ({names})."] if names else []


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


def is_reversed(quantity: Quantity) -> bool:
    """Tell whether the data alone put the quantity on the other side of its threshold."""
    lower, upper = quantity.ls_ci
    if quantity.verdict == "below":
        return lower > quantity.threshold
    return quantity.verdict == "above" and upper < quantity.threshold


def _ranging(parts: Sequence[str]) -> str:
    return f"is {parts[0]}" if len(parts) == 1 else f"ranges from {span(parts)}"


def _chance(bounds: Pair) -> str:
    return _ranging([_in_words(text) for text in probabilities(bounds)])


def _in_words(text: str) -> str:
    return text.replace("<", "under ").replace(">", "over ")
